"""Which rows are postings that the ledger has already. One row, one posting; amounts are always exact."""

import bisect
import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.books import statements
from oled_bean.books.company import hooks
from oled_bean.books.statements import Covered, Source
from oled_bean.importers.statement import Row
from oled_bean.ingest import assignment, periods, wording
from oled_bean.ingest.lags import Dated, Lags
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Directive, Entry, Transaction

DRIFT = 7  # days between a purchase and its posting, or between two formats' dates for one row
_TYPED_EARLY = 45  # days that a cheque entered by hand may take to clear
_TYPED_CLOSE = 3
_MOST_RIVALS = 40  # candidates weighed for one row; more than that within days of it are interchangeable anyway


class Candidate(NamedTuple):
    """A posting, or the tombstone of one, that a row might be."""

    entry: Entry
    position: int
    amount: Decimal
    dates: frozenset[datetime.date]
    text: str
    reference: str | None
    sources: list[Source]
    files: list[Covered]  # the statements that vouch for it; none if a person wrote it


class Matches(NamedTuple):
    sure: dict[int, Candidate]  # by the row's position
    doubtful: dict[int, Candidate]  # these rows post, with a question
    settled: dict[int, Candidate]  # the same purchase, once pending and once at its final amount


class _Edge(NamedTuple):
    rank: tuple[int, ...]  # the lowest is the best
    row: int
    candidate: int
    sure: bool


def candidates(index: Index, new: Covered, apart: set[int]) -> list[Candidate]:
    """What could be on this statement. `apart` are statements known to share no row with it."""
    slack = datetime.timedelta(DRIFT)
    known = statements.of_account(index, new.account, new.currency)
    by_file: dict[str, list[Covered]] = defaultdict(list)
    for covered in known:
        by_file[covered.file].append(covered)
    near = {covered.file for covered in known if covered.overlaps(new, slack) and covered.key not in apart}
    # By source as well as by date, because a person may have re-dated an entry by months.
    entries = {e.key: e for file in near for e in index.marked("source", file + " ", prefix=True)}
    query = "SELECT entry FROM postings WHERE account = ? AND date BETWEEN ? AND ?"
    window = (str(new.start - datetime.timedelta(_TYPED_EARLY)), str(new.end + slack))
    entries |= {e.key: e for e in index.transactions(f"e.key IN ({query})", new.account, *window)}
    found = []
    for entry in entries.values():
        for position, amount, meta, text in _parts(entry, new):
            sources = statements.sources(meta)
            files = [covered for source in sources for covered in _statement_of(source, by_file[source.file])]
            if any(covered.key in apart or covered.key == new.key for covered in files):
                continue
            dates = {source.date for source in sources} or {entry.date}
            dates |= {date for date in [model.day(entry.meta, "posted")] if date}
            reference = model.text(meta, "ref")
            found.append(Candidate(entry, position, amount, frozenset(dates), text, reference, sources, files))
    cancelled = hooks.cancelled([(item.entry, item.position) for item in found if isinstance(item.entry, Transaction)])
    return [item for item in found if (item.entry.key, item.position) not in cancelled]


def match(index: Index, new: Covered, rows: Sequence[Row], found: list[Candidate]) -> Matches:
    judge = _Judge(index, new, rows, found)
    edges = sorted(judge.edges())
    taken: dict[int, int] = {}  # candidate → row
    placed: set[int] = set()
    for edge in edges:
        if edge.sure and edge.row not in placed and edge.candidate not in taken:
            taken[edge.candidate] = edge.row
            placed.add(edge.row)
    sure = [edge for edge in edges if edge.sure]
    assignment.shift_chains([(edge.row, edge.candidate) for edge in sure], taken, judge.is_due)
    taken = _prefer_needed(judge, sure, taken)
    placed = set(taken.values())
    matches = Matches({row: found[candidate] for candidate, row in taken.items()}, {}, {})
    for edge in edges:
        if edge.row not in placed and edge.candidate not in taken:
            taken[edge.candidate] = edge.row
            placed.add(edge.row)
            matches.doubtful[edge.row] = found[edge.candidate]
    left: dict[tuple[str, ...], list[Candidate]] = defaultdict(list)
    for at, item in enumerate(found):
        if at not in taken and item.files and not _is_transfer(item.entry):
            left[wording.words(item.text)[:2]].append(item)
    sharing = {covered.file for item in matches.sure.values() for covered in item.files}
    for position, row in enumerate(rows) if left else ():
        namesakes = [] if position in placed else left.get(wording.words(row.description)[:2], [])
        changed = (
            item for item in namesakes if _is_settlement(new, row, item) or _is_restated(new, row, item, sharing)
        )
        if earlier := next(changed, None):
            namesakes.remove(earlier)
            matches.settled[position] = earlier
    return matches


class _Judge:
    def __init__(self, index: Index, new: Covered, rows: Sequence[Row], found: list[Candidate]) -> None:
        self.new, self.rows, self.found = new, rows, found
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
        twins = [(single[item.amount], item) for item in found if item.files and item.amount in single]
        near = [(row, _dates(item)) for row, item in twins if abs((row.date - min(item.dates)).days) <= DRIFT]
        self._lags = Lags(new.layout, near)

    def _is_another_day(self, row: Row, candidate: Candidate) -> bool:
        """A recurring amount is another event if the two files never date one row so differently."""
        if self._amounts[row.amount] <= 2 or not self._lags.rule_out(row, _dates(candidate)):
            return False
        if any(covered.tied for covered in candidate.files) and len(candidate.dates) == 1:
            return True
        # What was pending when an export was taken may be given a later day in the next.
        return not any(
            not earlier.tied
            and not row.posted
            and 0 <= (earlier.end - min(row.date, *candidate.dates)).days <= _TYPED_CLOSE
            for covered in candidate.files
            if covered.layout == self.new.layout
            for earlier in [min(covered, self.new, key=lambda item: item.end)]
        )

    def _posted_elsewhere(self, row: Row, candidate: Candidate) -> bool:
        """Whether either's posting date lies outside a proved statement that the other is on."""
        sides = [(row.posted, covered) for covered in candidate.files]
        sides.append((model.day(candidate.entry.meta, "posted"), self.new))
        return any(date and periods.is_proved(covered) and not covered.holds(date) for date, covered in sides)

    def expects(self, candidate: Candidate) -> bool:
        """Whether the new file covers the candidate's day, and so ought to have it."""
        return any(map(self.new.holds, candidate.dates))

    def is_expected(self, row: Row, candidate: Candidate) -> bool:
        """Whether a file that vouches for the candidate covers the row's day, and so ought to have had the row."""
        return any(covered.holds(date) for covered in candidate.files for date in (row.date, row.posted or row.date))

    def is_due(self, row: int, at: int) -> bool:
        return self.expects(self.found[at]) or self.is_expected(self.rows[row], self.found[at])

    def edges(self) -> Iterator[_Edge]:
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
                days = min(
                    abs(date - own).days for date in candidate.dates for own in (row.date, row.posted or row.date)
                )
                if days <= _TYPED_EARLY and (sure := self._verdict(row, candidate, days)) is not None:
                    by_reference = self._references_hold and row.reference and row.reference == candidate.reference
                    words = (
                        0
                        if wording.same(row.description, candidate.text)
                        else 2 - wording.alike(row.description, candidate.text)
                    )
                    nearness = 0 if by_reference else 1 + (words == 2) + 2 * bool(days)
                    other_day = not any(source.date == row.date for source in candidate.sources)
                    rank = (nearness, days, other_day, self._posted_elsewhere(row, candidate), words)
                    yield _Edge(rank, position, at, sure)

    def _verdict(self, row: Row, candidate: Candidate, days: int) -> bool | None:
        """True for the same event, False for perhaps, None for no."""
        alike = wording.alike(row.description, candidate.text)
        if not candidate.files:
            return self._typed_verdict(row, candidate, days, alike)
        new, files = self.new, candidate.files
        whole_days = periods.is_proved(new) or (new.firm_start and new.firm_end)
        if days > DRIFT or (whole_days and not all(new.overlaps(f) for f in files if periods.is_proved(f))):
            return None
        same_format = all(covered.layout == new.layout for covered in files)
        proved_twice = periods.is_proved(new) and any(map(periods.is_proved, files))
        if same_format and row.reference in self._references and candidate.reference:
            if self._references_hold:
                return row.reference == candidate.reference or None
            if self._references_untried and not proved_twice:
                return None if days else False
        if self._is_another_day(row, candidate) or (days and self._posted_elsewhere(row, candidate)):
            return None
        if not days:
            # Where two exports only touch, each may have its own part of the day.
            touching = all(covered.end == new.start or covered.start == new.end for covered in files)
            return alike or proved_twice or not (touching and same_format)
        expected = (self.expects(candidate), self.is_expected(row, candidate))
        if not any(new.overlaps(covered) for covered in files) or not (all if same_format else any)(expected):
            return None
        return alike or (all(expected) and (new.tied or any(covered.tied for covered in files)))

    def _typed_verdict(self, row: Row, candidate: Candidate, days: int, alike: bool) -> bool | None:
        date = candidate.entry.date
        if any(date < asserted <= row.date or row.date < asserted <= date for asserted in self._reconciled) and (
            not self.expects(candidate)
        ):
            return None  # the person's own assertion says that it had cleared by then
        if date > row.date and days > DRIFT:
            return None
        if self.expects(candidate) and (periods.is_proved(self.new) or days <= DRIFT):
            return True
        if days <= _TYPED_CLOSE or (alike and days <= DRIFT):
            return True
        return False if days <= DRIFT or (alike and days <= 2 * DRIFT) else None


def _dates(candidate: Candidate) -> list[Dated]:
    layouts = {covered.file: covered.layout for covered in candidate.files}
    dates = [Dated(layouts[source.file], source.date) for source in candidate.sources if source.file in layouts]
    posted = model.day(candidate.entry.meta, "posted")
    return [*dates, Dated(None, posted)] if posted else dates


def _prefer_needed(judge: _Judge, edges: list[_Edge], taken: dict[int, int]) -> dict[int, int]:
    """What lies inside a proved period must be on its statement, so it goes before a namesake just outside."""
    if periods.is_proved(judge.new):
        inside = {at for at, item in enumerate(judge.found) if judge.expects(item)}
        taken = assignment.displace([(edge.candidate, edge.row) for edge in edges], taken, inside)
    proofs = {covered for item in judge.found for covered in item.files if periods.is_proved(covered)}
    inside = {at for at, row in enumerate(judge.rows) if any(proof.holds(row.posted or row.date) for proof in proofs)}
    by_row = {row: at for at, row in taken.items()}
    by_row = assignment.displace([(edge.row, edge.candidate) for edge in edges], by_row, inside)
    return {at: row for row, at in by_row.items()}


def _is_transfer(entry: Entry) -> bool:
    """Whether another bank vouches for the amount too."""
    return isinstance(entry, Transaction) and (
        any(link.startswith("transfer-") for link in entry.links)
        or sum("source" in posting.meta for posting in entry.postings) > 1
    )


def _is_restated(new: Covered, row: Row, candidate: Candidate, sharing: set[str]) -> bool:
    """One day's row at two amounts, in files that are seen to overlap: a hold has settled, or a person changed it."""
    if row.date not in candidate.dates or not wording.same(row.description, candidate.text):
        return False
    old = max(candidate.files, key=lambda covered: covered.end)
    earlier, later = sorted((old, new), key=lambda covered: covered.end)
    return (
        old.file in sharing
        and row.amount * candidate.amount > 0
        and isinstance(candidate.entry, Transaction)
        and not earlier.tied
        and later.start < row.date < later.end
        and (earlier.start < row.date or earlier is old)
    )


def _is_settlement(new: Covered, row: Row, candidate: Candidate) -> bool:
    """A bill that was still pending at the end of one unproven export, and has its tip in a later file."""
    old = max(candidate.files, key=lambda covered: covered.end)
    earlier, date = (old, min(candidate.dates)) if old.end < new.end else (new, row.date)
    pending, final = (candidate.amount, row.amount) if earlier is old else (row.amount, candidate.amount)
    return (
        old.end != new.end
        and not earlier.tied
        and (earlier.end - date).days <= _TYPED_CLOSE
        and all(abs(other - row.date).days <= _TYPED_CLOSE for other in candidate.dates)
        and (new if earlier is old else old).start < date
        and pending < 0
        and 1 < final / pending <= Decimal("1.4")
    )


def _parts(entry: Entry, new: Covered) -> Iterator[tuple[int, Decimal, model.Meta, str]]:
    if isinstance(entry, Transaction) and "balancing" not in entry.meta:
        for position, posting in enumerate(entry.postings):
            if (posting.account, posting.currency) == (new.account, new.currency):
                text = model.text(posting.meta, "descriptor") or model.text(entry.meta, "descriptor") or entry.narration
                typed = "" if "source" in posting.meta else entry.payee or ""
                yield position, posting.number, posting.meta, f"{typed} {text}"
    elif (
        isinstance(entry, Directive)
        and entry.subject == statements.DELETED
        and entry.meta.get("account") == new.account
    ):
        amount = entry.values[-1]
        if isinstance(amount, model.Amount) and amount.currency == new.currency:
            yield 0, amount.number, entry.meta, entry.id


def _statement_of(source: Source, in_file: list[Covered]) -> list[Covered]:
    """Of a file's several months for one account, the one that a row is from. Rows are numbered through the file."""
    last = 0
    for covered in in_file:
        last += covered.rows
        if source.row <= last:
            return [covered]
    return in_file[-1:]
