"""Whether one row and one posting of the same amount are the same event, and whether either must have a partner."""

import bisect
import datetime
import enum
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.books.statements import DAY, Covered
from oled_bean.importers.statement import Row
from oled_bean.ingest import periods, wording
from oled_bean.ingest.candidates import DRIFT, TYPED_EARLY, USUAL_DRIFT, Candidate
from oled_bean.ingest.lags import Dated, Days, Lags
from oled_bean.store import model
from oled_bean.store.index import Index

_MOST_RIVALS = 40  # candidates weighed for one row; more than that within days of it are interchangeable anyway


class Verdict(enum.IntEnum):
    SAME = enum.auto()
    PERHAPS = enum.auto()
    AT_NEED = enum.auto()  # another day's, which will do where one of the two must have a partner


class Edge(NamedTuple):
    rank: tuple[int, ...]  # the lowest is the best
    row: int
    candidate: int
    verdict: Verdict


class Judge:
    def __init__(self, index: Index, new: Covered, rows: Sequence[Row], found: list[Candidate]) -> None:
        self.new, self.rows, self.found = new, rows, found
        self._is_card = model.is_within(new.account, index.roots.liabilities)
        assertions = index.directives("balance", new.account)
        self._reconciled = [entry.date for entry in assertions if not model.text(entry.meta, "source")]
        counts = Counter(row.reference for row in rows)
        self._references = {row.reference: row for row in rows if row.reference and counts[row.reference] == 1}
        # Some banks number rows afresh in each download, so references count only where they are seen to agree.
        agreeing = [self._references[c.reference].amount == c.amount for c in found if c.reference in self._references]
        self._references_hold = bool(agreeing) and all(agreeing)
        with_reference = [item for item in found if item.reference and self.expects(item)]
        self._references_untried = not agreeing and len(with_reference) == 1
        self._amounts = Counter(row.amount for row in rows) + Counter(item.amount for item in found)
        single = {row.amount: row for row in rows if self._amounts[row.amount] == 2}
        pairs = ((single[item.amount], item) for item in found if item.files and item.amount in single)
        twins = [(row, item) for row, item in pairs if abs((row.date - min(item.dates)).days) <= DRIFT]
        self._lags = Lags(new.layout, [(row, _sightings(item)) for row, item in twins])
        self._files = {covered for item in found for covered in item.files}
        self._stretches = periods.joined(self._files)
        self._shared = Counter(covered for _, item in twins for covered in item.files)
        self._apart = self._cut_by_another_date() - self._shared.keys()

    def edges(self) -> Iterator[Edge]:
        by_amount: dict[Decimal, list[tuple[datetime.date, int]]] = defaultdict(list)
        for position, candidate in enumerate(self.found):
            by_amount[candidate.amount].append((min(candidate.dates), position))
        for rivals in by_amount.values():
            rivals.sort()
        seen: Counter[tuple[Decimal, datetime.date]] = Counter()
        for position, row in enumerate(self.rows):
            rivals = by_amount.get(row.amount, [])
            middle = bisect.bisect_left(rivals, (row.date, 0)) + seen[row.amount, row.date]
            seen[row.amount, row.date] += 1
            for _, at in rivals[max(0, middle - _MOST_RIVALS // 2) : middle + _MOST_RIVALS // 2]:
                candidate = self.found[at]
                days = min(abs(date - own).days for date in candidate.dates for own in _dates(row))
                if days <= TYPED_EARLY and (verdict := self._verdict(row, candidate, days)):
                    yield Edge(self._rank(row, candidate, days), position, at, verdict)

    def recurs(self, edge: Edge) -> bool:
        candidate = self.found[edge.candidate]
        return bool(candidate.files) and self._amounts[candidate.amount] > 2

    def expects(self, candidate: Candidate) -> bool:
        """Whether the new file covers the candidate's day, and so ought to have it."""
        return any(map(self.new.holds, candidate.dates))

    def is_expected(self, row: Row, candidate: Candidate) -> bool:
        """Whether a file that vouches for the candidate covers the row's day, and so ought to have had the row."""
        return any(covered.holds(date) for covered in candidate.files for date in _dates(row))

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
        if days.posted and self._is_card and covered.firm_start and covered.firm_end:
            return covered.holds(days.posted)
        # An export's first purchases may be only those that were slow to post.
        first = days.printed if covered.firm_start else min(days.printed, (days.posted or days.printed) - DAY * drift)
        return covered.start <= first and (days.posted or days.printed + DAY * drift) < covered.end

    def _cut_by_another_date(self) -> set[Covered]:
        """Card exports of purchase dates may be cut by posting date, which leaves each ragged where they meet."""
        new, ragged = self.new, set()
        rows, there = {row.amount for row in self.rows}, {item.amount for item in self.found}
        for covered in self._files if self._is_card else ():
            if covered.layout == new.layout and not periods.is_proved(covered):
                lacked = [min(c.dates) for c in self.found if c.amount not in rows and covered in c.files]
                lacked += [row.date for row in self.rows if row.amount not in there]
                if any(max(covered.start, new.start) <= date < min(covered.end, new.end) for date in lacked):
                    ragged.add(covered)
        return ragged

    def _rank(self, row: Row, candidate: Candidate, days: int) -> tuple[int, ...]:
        by_reference = self._references_hold and row.reference and row.reference == candidate.reference
        same_words = wording.same(row.description, candidate.text)
        words = 0 if same_words else 2 - wording.alike(row.description, candidate.text)
        nearness = 0 if by_reference else 1 + (words == 2) + 2 * bool(days)
        other_day = not any(source.date == row.date for source in candidate.sources)
        return nearness, days, other_day, self._posted_elsewhere(row, candidate), words

    def _verdict(self, row: Row, candidate: Candidate, days: int) -> Verdict | None:
        alike = wording.alike(row.description, candidate.text)
        if not candidate.files:
            return self._typed_verdict(row, candidate, days, alike)
        new, files = self.new, candidate.files
        whole_days = periods.is_proved(new) or (new.firm_start and new.firm_end)
        if whole_days and not all(new.overlaps(f) for f in files if periods.is_proved(f)):
            return None
        own_format = [covered for covered in files if covered.layout == new.layout]
        recurs = self._amounts[row.amount] > 2
        if days > DRIFT:
            # Within a proved period the count of like fares is known, whichever stands for which.
            proofs = filter(periods.is_proved, (new, *files))
            counted = any(proof.holds(row.date) and proof.holds(candidate.entry.date) for proof in proofs)
            return Verdict.AT_NEED if recurs and alike and counted and not own_format else None
        same_format = len(own_format) == len(files)
        proved_twice = periods.is_proved(new) and any(map(periods.is_proved, files))
        if own_format and row.reference in self._references and candidate.reference:
            if self._references_hold and same_format:
                return Verdict.SAME if row.reference == candidate.reference else None
            if self._references_untried and not proved_twice and same_format:
                return None if days else Verdict.PERHAPS
        if recurs and self._lags.rule_out(row, _sightings(candidate)):
            if not own_format:
                return Verdict.AT_NEED
            return Verdict.PERHAPS if self._may_have_been_pending(row, candidate) else None
        if self._posted_elsewhere(row, candidate) and (days or (recurs and self._is_card)):
            return Verdict.AT_NEED if recurs and not own_format else None
        if not days:
            # Where two exports only touch, each may have its own part of the day.
            touching = all(covered.end == new.start or covered.start == new.end for covered in files)
            if recurs and not row.posted and own_format and self._apart.issuperset(own_format):
                return Verdict.PERHAPS
            return _sure_if(alike or proved_twice or not (touching and same_format))
        expected = (self.expects(candidate), self.is_expected(row, candidate))
        if not any(new.overlaps(covered) for covered in files) or not (all if same_format else any)(expected):
            if own_format:
                return None
            # A card's purchase dates may end before the other format's posting dates begin.
            if alike and self._is_card and (shared := max(self._shared[covered] for covered in files)):
                return _sure_if(shared > 1 and not recurs)
            return Verdict.AT_NEED if recurs else None
        return _sure_if(alike or (all(expected) and (new.tied or any(covered.tied for covered in files))))

    def _may_have_been_pending(self, row: Row, candidate: Candidate) -> bool:
        """What was pending when an export was taken may be given a later day in the next."""
        if row.posted or (any(covered.tied for covered in candidate.files) and len(candidate.dates) == 1):
            return False
        return (
            self.expects(candidate)
            and self.is_expected(row, candidate)
            and any(
                not earlier.tied and 0 <= (earlier.end - min(row.date, *candidate.dates)).days <= USUAL_DRIFT
                for covered in candidate.files
                if covered.layout == self.new.layout
                for earlier in [min(covered, self.new, key=lambda item: item.end)]
            )
        )

    def _posted_elsewhere(self, row: Row, candidate: Candidate) -> bool:
        """Whether either's posting date lies outside a proved statement that the other is on."""
        sides = [(self._lags.ours(row, covered.layout).posted, covered) for covered in candidate.files]
        sides += [(self._lags.theirs(dated).posted, self.new) for dated in _sightings(candidate)]
        return any(date and periods.is_proved(covered) and not covered.holds(date) for date, covered in sides)

    def _typed_verdict(self, row: Row, candidate: Candidate, days: int, alike: bool) -> Verdict | None:
        date = candidate.entry.date
        if any(date < asserted <= row.date or row.date < asserted <= date for asserted in self._reconciled) and (
            not self.expects(candidate)
        ):
            return None  # the person's own assertion says that it had cleared by then
        if date > row.date and days > DRIFT:
            return None
        if self.expects(candidate) and (periods.is_proved(self.new) or days <= DRIFT):
            return Verdict.SAME
        if days <= USUAL_DRIFT or (alike and days <= DRIFT):
            return Verdict.SAME
        return Verdict.PERHAPS if days <= DRIFT or (alike and days <= 2 * DRIFT) else None


def _sure_if(condition: bool) -> Verdict:
    return Verdict.SAME if condition else Verdict.PERHAPS


def _dates(row: Row) -> tuple[datetime.date, datetime.date]:
    return row.date, row.posted or row.date


def _sightings(candidate: Candidate) -> list[Dated]:
    layouts = {covered.file: covered.layout for covered in candidate.files}
    return [Dated(layouts[s.file], s.date, s.posted) for s in candidate.sources if s.file in layouts]
