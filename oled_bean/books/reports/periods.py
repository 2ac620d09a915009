"""The days that a report covers."""

import datetime
import re
from typing import NamedTuple

from oled_bean.contract.reports import Span
from oled_bean.errors import Invalid, Usage
from oled_bean.store.index import FIRST_DAY, LAST_DAY, Index

DAY = datetime.timedelta(1)


class Period(NamedTuple):
    """Both days are included."""

    start: datetime.date
    end: datetime.date

    @property
    def span(self) -> Span:
        return {"from": self.start.isoformat(), "to": self.end.isoformat()}

    @property
    def days(self) -> int:
        return max(0, (self.end - self.start).days + 1)

    @property
    def is_whole_months(self) -> bool:
        return self.start.day == 1 and self.end == month_end(self.end)

    @property
    def month_count(self) -> int:
        return (self.end.year - self.start.year) * 12 + self.end.month - self.start.month + 1

    def overlap(self, other: Period) -> Period:
        """It has no days if there is none."""
        return Period(max(self.start, other.start), min(self.end, other.end))

    def before(self) -> Period | None:
        """As many whole months, or else as many days, just before. None at the calendar's beginning."""
        if self.start == FIRST_DAY:
            return None
        if self.is_whole_months:
            return Period(month_start(self.start, -self.month_count), self.start - DAY)
        return Period(datetime.date.fromordinal(max(1, self.start.toordinal() - self.days)), self.start - DAY)

    def split(self, months: int = 1) -> list[Period]:
        """Its calendar months, quarters (3) or years (12); the first and the last may be cut."""
        skipped = (self.start.month - 1) % months
        steps = range(-skipped, self.month_count, months) if self.days else ()
        return [self.overlap(calendar_unit(month_start(self.start, step), months)) for step in steps]


class Asked(NamedTuple):
    """A period as it was asked for. The ledger supplies what is left out."""

    start: datetime.date | None = None
    end: datetime.date | None = None

    def settled(self, index: Index, months: int | None = 1) -> Period:
        """With neither end given: the ledger's latest `months`, or all of it for None."""
        if self.start and self.end:
            if self.start > self.end:
                raise Invalid(f"the period ends on {self.end}, before it begins on {self.start}", "swap the two dates")
            return Period(self.start, self.end)
        whole = extent(index)
        if self.start:
            return Period(self.start, max(whole.end, month_end(self.start)))
        if self.end:
            return Period(min(whole.start, month_start(self.end)), self.end)
        end = month_end(latest_day(index))
        return Period(max(whole.start, month_start(end, 1 - months)) if months else whole.start, end)


LATEST = Asked()


def month(text: str) -> Asked:
    """`2026-03`, `this` or `last`."""
    if text in ("this", "last"):
        return Asked(*calendar_unit(month_start(datetime.date.today(), -(text == "last")), 1))
    if not (match := re.fullmatch(r"(?!0000)(\d{4})-(0?[1-9]|1[0-2])", text, re.ASCII)):
        raise Usage(f"{text!r} is not a month", "write one such as 2026-03, or `this` or `last`")
    return Asked(*calendar_unit(datetime.date(int(match[1]), int(match[2]), 1), 1))


def year(text: str) -> Asked:
    """`2026`, `this` or `last`."""
    if text in ("this", "last"):
        text = str(datetime.date.today().year - (text == "last"))
    if not re.fullmatch(r"(?!0000)\d{4}", text, re.ASCII):
        raise Usage(f"{text!r} is not a year", "write one such as 2026, or `this` or `last`")
    return Asked(*calendar_unit(datetime.date(int(text), 1, 1), 12))


def extent(index: Index) -> Period:
    """The months from the first transaction to the last."""
    days = (_transaction_day(index, end, LAST_DAY) or datetime.date.today() for end in ("min", "max"))
    return Period(month_start(next(days)), month_end(next(days)))


def latest_day(index: Index) -> datetime.date:
    """The day of the last transaction, passing over those that are entered ahead of time."""
    today = datetime.date.today()
    return _transaction_day(index, "max", today) or _transaction_day(index, "min", LAST_DAY) or today


def calendar_unit(day: datetime.date, months: int) -> Period:
    """The month, quarter (3) or year (12) that holds the day."""
    start = month_start(day, -((day.month - 1) % months))
    return Period(start, month_end(month_start(start, months - 1)))


def month_start(day: datetime.date, later: int = 0) -> datetime.date:
    number = min(max(day.year * 12 + day.month - 1 + later, 12), LAST_DAY.year * 12 + 11)
    return datetime.date(number // 12, number % 12 + 1, 1)


def month_end(day: datetime.date) -> datetime.date:
    return day.replace(day=31) if day.month == 12 else month_start(day, 1) - DAY


def _transaction_day(index: Index, end: str, until: datetime.date) -> datetime.date | None:
    query = f"SELECT {end}(date) FROM entries WHERE kind = 'transaction' AND date <= ?"
    found = index.sql(query, until.isoformat())[0][0]
    return datetime.date.fromisoformat(found) if found else None
