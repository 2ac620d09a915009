"""Whether one row and one posting of the same amount are the same event."""

import bisect
import datetime
import enum
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from oled_bean.importers.statement import Row
from oled_bean.ingest import periods, wording
from oled_bean.ingest.candidates import DRIFT, TYPED_EARLY, USUAL_DRIFT, Candidate
from oled_bean.ingest.overlap import Overlap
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
    def __init__(self, index: Index, overlap: Overlap) -> None:
        self._overlap = overlap
        new, rows, found = self.new, self.rows, self.found = overlap.new, overlap.rows, overlap.found
        assertions = index.directives("balance", new.account)
        self._reconciled = [entry.date for entry in assertions if not model.text(entry.meta, "source")]
        counts = Counter(row.reference for row in rows)
        self._references = {row.reference: row for row in rows if row.reference and counts[row.reference] == 1}
        # Some banks number rows afresh in each download, so references count only where they are seen to agree.
        agreeing = [self._references[c.reference].amount == c.amount for c in found if c.reference in self._references]
        self._references_hold = bool(agreeing) and all(agreeing)
        with_reference = [item for item in found if item.reference and self._overlap.expects(item)]
        self._references_untried = not agreeing and len(with_reference) == 1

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
                days = min(
                    abs(date - own).days for date in candidate.dates for own in (row.date, row.posted or row.date)
                )
                if days <= TYPED_EARLY and (verdict := self._verdict(row, candidate, days)):
                    yield Edge(self._rank(row, candidate, days), position, at, verdict)

    def _rank(self, row: Row, candidate: Candidate, days: int) -> tuple[int, ...]:
        by_reference = self._references_hold and row.reference and row.reference == candidate.reference
        same_words = wording.same(row.description, candidate.text)
        words = 0 if same_words else 2 - wording.alike(row.description, candidate.text)
        nearness = 0 if by_reference else 1 + (words == 2) + 2 * bool(days)
        other_day = not any(source.date == row.date for source in candidate.sources)
        return nearness, days, other_day, self._overlap.posted_elsewhere(row, candidate), words

    def _verdict(self, row: Row, candidate: Candidate, days: int) -> Verdict | None:
        alike = wording.alike(row.description, candidate.text)
        if not candidate.files:
            return self._typed_verdict(row, candidate, days, alike)
        new, overlap, files = self.new, self._overlap, candidate.files
        whole_days = periods.is_proved(new) or (new.firm_start and new.firm_end)
        if whole_days and not all(new.overlaps(f) for f in files if periods.is_proved(f)):
            return None
        own_format = [covered for covered in files if covered.layout == new.layout]
        recurs = overlap.recurs(row.amount)
        interchangeable = recurs and not own_format and (alike or any(map(periods.is_proved, (new, *files))))
        at_need = Verdict.AT_NEED if interchangeable else None
        if days > DRIFT:
            # Within a proved period the count of like fares is known, whichever stands for which.
            proofs = filter(periods.is_proved, (new, *files))
            counted = any(proof.holds(row.date) and proof.holds(candidate.entry.date) for proof in proofs)
            return at_need if alike and counted else None
        same_format = len(own_format) == len(files)
        proved_twice = periods.is_proved(new) and any(map(periods.is_proved, files))
        if same_format and row.reference in self._references and candidate.reference:
            if self._references_hold:
                return Verdict.SAME if row.reference == candidate.reference else None
            if self._references_untried and not proved_twice:
                return None if days else Verdict.PERHAPS
        if overlap.is_another_day(row, candidate):
            return Verdict.PERHAPS if self._may_have_been_pending(row, candidate) else at_need
        if overlap.posted_elsewhere(row, candidate) and (days or (recurs and overlap.is_card)):
            return at_need
        if not days:
            # Where two exports only touch, each may have its own part of the day.
            touching = all(covered.end == new.start or covered.start == new.end for covered in files)
            if recurs and not row.posted and own_format and overlap.apart.issuperset(own_format):
                return Verdict.PERHAPS
            return _sure_if(alike or proved_twice or not (touching and same_format))
        expected = (overlap.expects(candidate), overlap.is_expected(row, candidate))
        if not any(new.overlaps(covered) for covered in files) or not (all if same_format else any)(expected):
            # A card's purchase dates may end before the other format's posting dates begin.
            shared = max(overlap.shared[covered] for covered in files)
            if shared and alike and overlap.is_card and not own_format:
                return _sure_if(shared > 1 and not recurs)
            return at_need
        return _sure_if(alike or (all(expected) and (new.tied or any(covered.tied for covered in files))))

    def _may_have_been_pending(self, row: Row, candidate: Candidate) -> bool:
        """What was pending when an export was taken may be given a later day in the next."""
        if row.posted or (any(covered.tied for covered in candidate.files) and len(candidate.dates) == 1):
            return False
        return (
            self._overlap.expects(candidate)
            and self._overlap.is_expected(row, candidate)
            and any(
                not earlier.tied and 0 <= (earlier.end - min(row.date, *candidate.dates)).days <= USUAL_DRIFT
                for covered in candidate.files
                if covered.layout == self.new.layout
                for earlier in [min(covered, self.new, key=lambda item: item.end)]
            )
        )

    def _typed_verdict(self, row: Row, candidate: Candidate, days: int, alike: bool) -> Verdict | None:
        date = candidate.entry.date
        if any(date < asserted <= row.date or row.date < asserted <= date for asserted in self._reconciled) and (
            not self._overlap.expects(candidate)
        ):
            return None  # the person's own assertion says that it had cleared by then
        if date > row.date and days > DRIFT:
            return None
        if self._overlap.expects(candidate) and (periods.is_proved(self.new) or days <= DRIFT):
            return Verdict.SAME
        if days <= USUAL_DRIFT or (alike and days <= DRIFT):
            return Verdict.SAME
        return Verdict.PERHAPS if days <= DRIFT or (alike and days <= 2 * DRIFT) else None


def _sure_if(condition: bool) -> Verdict:
    return Verdict.SAME if condition else Verdict.PERHAPS
