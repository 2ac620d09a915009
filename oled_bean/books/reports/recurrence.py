"""Finding the charges that repeat among one merchant's."""

import datetime
import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.books.reports.periods import month_end, month_start
from oled_bean.contract.reports import Cadence


class Charge(NamedTuple):
    day: int  # the date's ordinal
    number: Decimal
    entry: int


class Rhythm(NamedTuple):
    name: Cadence
    days: float
    slack: float  # weekends and the lengths of months move a charge by this many days
    fewest: int  # charges in a row that make it believable
    months: int = 0

    @property
    def per_year(self) -> int:
        return round(365 / self.days)

    def fits(self, gap: int, beats: int = 1) -> bool:
        return abs(gap - self.days * beats) <= self.slack

    def after(self, charges: Sequence[Charge]) -> datetime.date:
        """When the next one is due."""
        recent = [datetime.date.fromordinal(charge.day) for charge in charges[-3:]]
        if not self.months:
            return recent[-1] + datetime.timedelta(self.days)
        # A charge on the 31st falls on the 28th in February, and goes back afterwards.
        day = max(date.day for date in recent) if recent[-1] == month_end(recent[-1]) else recent[-1].day
        month = month_end(month_start(recent[-1], self.months))
        return month.replace(day=min(day, month.day))


class Series(NamedTuple):
    rhythm: Rhythm
    charges: list[Charge]  # oldest first
    variable: bool = False


_RHYTHMS = (
    Rhythm("weekly", 7, 1, 4),
    Rhythm("fortnightly", 14, 2, 4),
    Rhythm("four-weekly", 28, 0, 4),
    Rhythm("monthly", 30.4, 5.5, 3, 1),
    Rhythm("bimonthly", 60.9, 6, 3, 2),
    Rhythm("quarterly", 91.3, 7, 3, 3),
    Rhythm("half-yearly", 182.6, 7, 3, 6),
    Rhythm("yearly", 365.25, 4, 2, 12),
)
_BY_GAP = {gap: [rhythm for rhythm in _RHYTHMS if rhythm.fits(gap)] for gap in range(371)}
_LARGEST_RISE = Decimal("1.35")
_WIDEST_SWING = 4  # between a bill's smallest and largest amounts


def series_in(charges: list[Charge]) -> Iterator[Series]:
    """`charges` are in date order. Either the latest all keep one rhythm, or some of one price do, among others."""
    if (run := _run(charges)) and (judged := _judged(run, len(charges))):
        yield judged
        return
    by_price = defaultdict(list)
    for charge in charges:
        by_price[charge.number].append(charge)
    taken: set[Charge] = set()
    for same in sorted((same for same in by_price.values() if len(same) >= 3), key=len, reverse=True):
        run = _run([charge for charge in same if charge not in taken])
        # A coffee bought on most days also has stretches that look regular.
        if run and len(run.charges) >= max(3, len(same) / 2):
            run = _across_rises(run, [charge for charge in charges if charge not in taken])
            taken.update(run.charges)
            yield run


def _run(charges: list[Charge]) -> Series | None:
    """The charges, back from the last, that keep a rhythm. One may be skipped now and then."""
    gaps = [later.day - earlier.day for later, earlier in itertools.pairwise(reversed(charges[-3:]))]
    for rhythm in (rhythm for gap in gaps for rhythm in _BY_GAP.get(gap, ())):
        start, on_beat = len(charges) - 1, 0
        while start:
            gap = charges[start].day - charges[start - 1].day
            if not rhythm.fits(gap) and not rhythm.fits(gap, 2):
                break
            start, on_beat = start - 1, on_beat + rhythm.fits(gap)
        if on_beat + 1 >= rhythm.fewest and on_beat >= (len(charges) - 1 - start) * 2 / 3:
            return Series(rhythm, charges[start:])
    return None


def _judged(run: Series, all_charges: int) -> Series | None:
    numbers = [charge.number for charge in run.charges]
    steps = list(itertools.pairwise(numbers))
    if run.rhythm.months == 12 and len(numbers) == all_charges:
        # So few charges say little, so the price has to be the same or a little higher each year.
        return run if all(old <= new <= old * _LARGEST_RISE for old, new in steps) else None
    if len(numbers) >= 3 and sum(old == new for old, new in steps) * 2 >= len(steps):
        return run
    is_bill = run.rhythm.months and len(numbers) >= 4 and max(numbers) <= min(numbers) * _WIDEST_SWING
    return run._replace(variable=True) if is_bill else None


def _across_rises(run: Series, others: list[Charge]) -> Series:
    """Follow a series both ways through changes of price, while exactly one charge fits each beat."""
    charges, rhythm = list(run.charges), run.rhythm
    for end, direction in ((-1, 1), (0, -1)):
        while True:
            edge = charges[end]
            due = [other for other in others if rhythm.fits((other.day - edge.day) * direction)]
            fitting = [other for other in due if other.number == edge.number] or [
                other
                for other in due
                if 1 < (other.number / edge.number) ** direction <= _LARGEST_RISE
                and abs(abs(other.day - edge.day) - rhythm.days) < 2.5
            ]
            if len(fitting) != 1:
                break
            charges.insert(len(charges) if direction > 0 else 0, fitting[0])
    return Series(rhythm, charges)
