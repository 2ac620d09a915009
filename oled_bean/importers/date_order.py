"""Choosing between day-first, month-first and year-first dates, and giving a year to dates that print none."""

import datetime
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

from oled_bean.errors import InputRequired, Invalid
from oled_bean.importers.dates import Stamp, full_year
from oled_bean.importers.statement import DateOrder

ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
_YEAR_FIRST = {"ja", "zh", "ko", "hu", "sv", "lt", "JP", "CN", "TW", "KR", "JPY", "CNY", "TWD", "KRW"}
# Where both orders are in everyday use, or, for the dollar, where the account could be anywhere.
_EITHER = {"", "en", "CA", "CAD", "PH", "PHP", "USD", "$"}


class Clues(NamedTuple):
    """What a file offers besides the dates of its rows."""

    others: Sequence[Stamp] = ()  # the period and other labelled dates
    period: tuple[Stamp | None, Stamp | None] = (None, None)
    anchor: Stamp | None = None  # any date with a year, for rows that print none
    second: Sequence[tuple[Stamp, Stamp]] = ()  # each row's two dates
    language: str = ""
    country: str | None = None
    currency: str | None = None
    one_period: bool = False  # a printed statement, whose rows lie close together


_NO_CLUES = Clues()


class Calendar(NamedTuple):
    order: DateOrder
    language: str = ""
    start: datetime.date | None = None
    end: datetime.date | None = None

    def date(self, stamp: Stamp | None) -> datetime.date | None:
        parts = stamp and stamp.under(self.order)
        if not parts:
            return None
        year, month, day = parts
        if year is not None:
            return _day(full_year(year, self.language), month, day)
        if not self.end:
            return None
        start, end = self.start or self.end - datetime.timedelta(240), self.end
        days = filter(None, (_day(year, month, day) for year in range(end.year + 1, start.year - 2, -1)))
        return min(days, key=lambda found: max((start - found).days, (found - end).days, 0), default=None)

    def loosely(self, stamp: Stamp | None) -> datetime.date | None:
        """For a date outside the table, which may be printed in another order than the rows."""
        days = (self._replace(order=order).date(stamp) for order in (self.order, *ORDERS))
        return next(filter(None, days), None)

    def around(self, clues: Clues) -> Calendar:
        """The same order, with years taken from this period."""
        first, last = clues.period
        end = self._replace(end=None).loosely(last) or self._replace(end=None).loosely(clues.anchor)
        if end and last and not last.has_year:
            end = self._replace(start=None, end=end).loosely(last)
        start = self._replace(start=end and end - datetime.timedelta(364), end=end).loosely(first)
        return self._replace(start=start if start and end and start <= end else None, end=end)


def choose(
    stamps: Sequence[Stamp], clues: Clues = _NO_CLUES, given: DateOrder | None = None
) -> tuple[Calendar, InputRequired | None]:
    """The order that the evidence leaves standing; where it leaves two, the first of them and the question."""
    stamps = [stamp for stamp, previous in zip(stamps, [None, *stamps], strict=False) if stamp != previous]
    distinct = set(stamps)
    possible = [order for order in ORDERS if all(stamp.under(order) for stamp in distinct)]
    if not possible:
        raise Invalid(
            "the dates are not all in one order: some can only be day-first, and some only month-first",
            "download the file again; a spreadsheet program may have rewritten some of its dates",
        )
    calendars = {order: Calendar(order, clues.language).around(clues) for order in possible}
    if given in calendars:
        return calendars[given], None
    readings = {order: [day for day in map(calendars[order].date, stamps) if day] for order in possible}

    def narrow(test: Callable[[DateOrder], object]) -> None:
        if len(possible) > 1:
            possible[:] = [order for order in possible if test(order)] or possible

    def span(order: DateOrder) -> int:
        return (max(readings[order]) - min(readings[order])).days if readings[order] else 0

    custom = _custom(clues)
    narrow(lambda order: all(stamp.under(order) for stamp in clues.others))
    narrow(lambda order: _in_period(readings[order], calendars[order]) if clues.period[1] else True)
    shortest = min(map(span, possible))
    narrow(lambda order: span(order) <= max(4 * shortest, 730))
    narrow(lambda order: max(readings[order], default=datetime.date.min).year <= datetime.date.today().year + 1)
    narrow(lambda order: (order == "ymd") == (custom == "ymd"))
    narrow(lambda order: _lags_are_short(clues.second, calendars[order]))
    narrow(lambda order: order != "mdy" or not any(stamp.dotted for stamp in distinct) or custom == "mdy")
    narrow(lambda order: len(distinct) > 3 and _in_sequence(readings[order]))
    narrow(lambda order: order == custom)
    narrow(lambda order: _in_sequence(readings[order]) and len(distinct) > 2)
    narrow(lambda order: clues.one_period and len(distinct) > 2 and span(order) <= 35)
    first = possible[0]
    rivals = [order for order in possible if order == first or readings[order] != readings[first]]
    return calendars[first], _question(rivals, readings) if len(rivals) > 1 else None


def _custom(clues: Clues) -> DateOrder | None:
    for clue in (clues.country, clues.language, clues.currency):
        if clue == "US":
            return "mdy"
        if clue in ("CA", "PH"):
            return None
        if clue and clue not in _EITHER:
            return "ymd" if clue in _YEAR_FIRST else "dmy"
    return None


def _in_period(days: Sequence[datetime.date], calendar: Calendar) -> bool:
    if not calendar.end:
        return False
    start = calendar.start or calendar.end - datetime.timedelta(95)
    return all((start - day).days <= 10 and (day - calendar.end).days <= 5 for day in days)


def _lags_are_short(pairs: Sequence[tuple[Stamp, Stamp]], calendar: Calendar) -> bool:
    days = ((calendar.date(first), calendar.date(second)) for first, second in set(pairs))
    return all(abs((first - second).days) < 20 for first, second in days if first and second)


def _in_sequence(days: Sequence[datetime.date]) -> bool:
    return all(a <= b for a, b in pairwise(days)) or all(a >= b for a, b in pairwise(days))


def _question(orders: Sequence[DateOrder], readings: dict[DateOrder, list[datetime.date]]) -> InputRequired:
    spans = {order: f"{min(readings[order])} to {max(readings[order])}" for order in orders if readings[order]}
    return InputRequired(
        "the dates read two ways: " + ", or ".join(f"{span} ({order})" for order, span in spans.items()),
        "add " + " or ".join(f"--date-order {order}" for order in orders),
        {"ask": "date_order", "options": list(orders), "readings": spans},
    )


def _day(year: int, month: int, day: int) -> datetime.date | None:
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None
