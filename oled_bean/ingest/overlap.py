"""How a new file lies over an account's earlier ones: which of its rows they ought to have, and it of theirs."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from oled_bean.books.statements import DAY, Covered
from oled_bean.importers.statement import Row
from oled_bean.ingest import periods
from oled_bean.ingest.candidates import DRIFT, Candidate
from oled_bean.ingest.lags import Dated, Days, Lags


class Overlap:
    def __init__(self, new: Covered, rows: Sequence[Row], found: list[Candidate], *, is_card: bool) -> None:
        self.new, self.rows, self.found, self.is_card = new, rows, found, is_card
        # Rows whose amount picks them out show how the files relate.
        self._amounts = Counter(row.amount for row in rows) + Counter(item.amount for item in found)
        single = {row.amount: row for row in rows if self._amounts[row.amount] == 2}
        pairs = ((single[item.amount], item) for item in found if item.files and item.amount in single)
        twins = [(row, item) for row, item in pairs if abs((row.date - min(item.dates)).days) <= DRIFT]
        self._lags = Lags(new.layout, [(row, _sightings(item)) for row, item in twins])
        self._files = {covered for item in found for covered in item.files}
        self._stretches = periods.joined(self._files)
        # How many such rows each file shares with the new one, and the files that may share none.
        self.shared = Counter(covered for _, item in twins for covered in item.files)
        self.apart = self._cut_by_another_date() - self.shared.keys()

    def recurs(self, amount: Decimal) -> bool:
        return self._amounts[amount] > 2

    def is_another_day(self, row: Row, candidate: Candidate) -> bool:
        """A recurring amount is another event if the two files never date one row so differently."""
        return self.recurs(row.amount) and self._lags.rule_out(row, _sightings(candidate))

    def posted_elsewhere(self, row: Row, candidate: Candidate) -> bool:
        """Whether either's posting date lies outside a proved statement that the other is on."""
        proofs = filter(periods.is_proved, candidate.files)
        sides = [(self._lags.ours(row, proof.layout).posted, proof) for proof in proofs]
        if periods.is_proved(self.new):
            sides += [(self._lags.theirs(dated).posted, self.new) for dated in _sightings(candidate)]
        return any(date and not proof.holds(date) for date, proof in sides)

    def expects(self, candidate: Candidate) -> bool:
        """Whether the new file covers the candidate's day, and so ought to have it."""
        return any(map(self.new.holds, candidate.dates))

    def is_expected(self, row: Row, candidate: Candidate) -> bool:
        """Whether a file that vouches for the candidate covers the row's day, and so ought to have had the row."""
        return any(covered.holds(date) for covered in candidate.files for date in (row.date, row.posted or row.date))

    def is_due(self, row: int, at: int) -> bool:
        return self.expects(self.found[at]) or self.is_expected(self.rows[row], self.found[at])

    def may_be_shared(self, row: int, at: int) -> bool:
        """Where one export has only purchase dates, nothing shows just which like rows it shares with another."""
        candidate = self.found[at]
        if self.rows[row].posted or any(map(periods.is_proved, (self.new, *candidate.files))):
            return False
        return not any(dated.posted for dated in _sightings(candidate)) and any(
            self._lags.differ(covered.layout) for covered in candidate.files
        )

    def must_be_there(self, row: Row, drift: int) -> bool:
        """Whether an earlier file has the row, however that was cut, if posting takes `drift` days at most."""
        return any(self._has(covered, self._lags.ours(row, covered.layout), drift) for covered in self._stretches)

    def must_be_here(self, candidate: Candidate, drift: int) -> bool:
        # An entry that the statement before this one lacked has been moved to after it.
        date = candidate.entry.date
        moved = [Days(date, None)] if "purchased" in candidate.entry.meta and self.new.firm_start else []
        views = [*map(self._lags.theirs, _sightings(candidate)), *moved]
        return any(self._has(self.new, days, drift) for days in views)

    def _has(self, covered: Covered, days: Days, drift: int) -> bool:
        if days.posted and self.is_card and covered.firm_start and covered.firm_end:
            return covered.holds(days.posted)
        # An export's first purchases may be only those that were slow to post.
        first = days.printed if covered.firm_start else min(days.printed, (days.posted or days.printed) - DAY * drift)
        return covered.start <= first and (days.posted or days.printed + DAY * drift) < covered.end

    def _cut_by_another_date(self) -> set[Covered]:
        """Card exports of purchase dates may be cut by posting date, which leaves each ragged where they meet."""
        if not self.is_card:
            return set()
        new, ragged = self.new, set()
        here, there = {row.amount for row in self.rows}, {item.amount for item in self.found}
        only_here = {row.date for row in self.rows if row.amount not in there}
        only_there = [item for item in self.found if item.amount not in here]
        for covered in self._files:
            if covered.layout == new.layout and not periods.is_proved(covered):
                lacked = only_here.union(min(item.dates) for item in only_there if covered in item.files)
                if any(max(covered.start, new.start) <= date < min(covered.end, new.end) for date in lacked):
                    ragged.add(covered)
        return ragged


def _sightings(candidate: Candidate) -> list[Dated]:
    layouts = {covered.file: covered.layout for covered in candidate.files}
    return [Dated(layouts[s.file], s.date, s.posted) for s in candidate.sources if s.file in layouts]
