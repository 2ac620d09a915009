"""Which days and which branch a list or a report is about."""

import datetime
import re
from typing import NamedTuple

from oled_bean.books.company import lookups
from oled_bean.errors import NotFound, Usage
from oled_bean.plugins import records
from oled_bean.store.index import FIRST_DAY, LAST_DAY, Index

NO_BRANCH = "none"  # entries that name no branch, unless a branch has this id


class Span(NamedTuple):
    start: datetime.date
    end: datetime.date
    branch: str | None  # empty for entries that name none


class Scope(NamedTuple):
    period: str | None = None  # a period's id, a month or a year
    start: datetime.date | None = None
    end: datetime.date | None = None
    branch: str | None = None

    def resolved(self, index: Index) -> Span:
        start, end = self.start or FIRST_DAY, self.end or LAST_DAY
        if self.period is not None:
            if self.start or self.end:
                raise Usage("a period and dates exclude each other", "give --period, or the dates")
            start, end = _days_of(index, self.period)
        if start > end:
            raise Usage(f"the range from {start} to {end} is empty", "put the earlier date first")
        known = [record.id for record in index.directives("custom", records.BRANCH)]
        if self.branch not in (None, NO_BRANCH, *known):
            hint = f"the branches are {', '.join(known)}" if known else "this ledger has none; leave --branch out"
            raise NotFound(f"there is no branch {self.branch!r}", hint)
        return Span(start, end, "" if self.branch == NO_BRANCH and NO_BRANCH not in known else self.branch)


def _days_of(index: Index, id: str) -> tuple[datetime.date, datetime.date]:
    if period := next((found for found in lookups.periods_in(index) if found.id == id), None) or lookups.month(id):
        return period.start, period.end
    if re.fullmatch(r"[1-9][0-9]{3}", id):
        return datetime.date(int(id), 1, 1), datetime.date(int(id), 12, 31)
    raise NotFound(f"there is no period {id!r}", "give a period's id, a month such as 2026-05, or a year")
