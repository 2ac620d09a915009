"""How two files date one row. Rows whose amount picks them out show it, and it then tells recurring ones apart."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from oled_bean.importers.statement import Row

_ENOUGH = 3  # rows, to show a habit


class Dated(NamedTuple):
    """The days that a file of some layout gives to a posting."""

    layout: str
    date: datetime.date
    posted: datetime.date | None


class Days(NamedTuple):
    printed: datetime.date
    posted: datetime.date | None  # where it is known


class _View(NamedTuple):
    """Which of a row's dates is set against which of another layout's."""

    layout: str
    our_posted: bool
    their_posted: bool


class Lags:
    def __init__(self, layout: str, known: Iterable[tuple[Row, Sequence[Dated]]]) -> None:
        """`known` are rows of a file of that layout, each with the dates of the posting that it surely is."""
        self._layout = layout
        self._seen: dict[_View, Counter[int]] = defaultdict(Counter)
        for row, dates in known:
            for view, days in {offset for dated in dates for offset in _offsets(row, dated)}:
                self._seen[view][days] += 1
        # A few rows may be dated alike by chance, but one that is not shows which date is which.
        self._differing = {view.layout for view, seen in self._seen.items() if any(seen)}

    def rule_out(self, row: Row, dates: Sequence[Dated]) -> bool:
        """Whether the row is dated earlier, or later, than these two files are ever seen to differ."""
        # Other formats' rows may have been paired with a like one of another day.
        own = [dated for dated in dates if self._layout and dated.layout == self._layout]
        return any(self._is_odd(row, dated) for dated in own or dates)

    def ours(self, row: Row, layout: str) -> Days:
        """A row's only date is its posting date if files of that other layout are seen to give earlier ones."""
        return _days(row.date, row.posted, self._lead(layout))

    def theirs(self, dated: Dated) -> Days:
        return _days(dated.date, dated.posted, -self._lead(dated.layout))

    def differ(self, layout: str) -> bool:
        return layout in self._differing

    def _is_odd(self, row: Row, dated: Dated) -> bool:
        odd = [
            bool(habit := self._habit(view)) and ((days < 0 <= min(habit)) or (days > 0 >= max(habit)))
            for view, days in _offsets(row, dated)
        ]
        # Until a row shows which of one file's two dates the other gives, either will do.
        return all(odd) if bool(row.posted) != bool(dated.posted) and not self.differ(dated.layout) else any(odd)

    def _lead(self, layout: str) -> int:
        habit = self._habit(_View(layout, False, False))
        return any(days > 0 for days in habit) - any(days < 0 for days in habit)

    def _habit(self, view: _View) -> Collection[int]:
        seen = self._seen[view]
        same_format = self._layout and view.layout == self._layout and view.our_posted == view.their_posted
        if same_format or (view.our_posted and view.their_posted):
            return seen or [0]  # these agree, until they are seen not to
        return seen if seen.total() >= _ENOUGH or view.layout in self._differing else ()


def _days(date: datetime.date, posted: datetime.date | None, lead: int) -> Days:
    return Days(date, posted or (date if lead > 0 else None))


def _offsets(row: Row, dated: Dated) -> Iterator[tuple[_View, int]]:
    for our_posted, ours in ((False, row.date), (True, row.posted)):
        for their_posted, theirs in ((False, dated.date), (True, dated.posted)):
            if ours and theirs and (our_posted == their_posted or not (row.posted and dated.posted)):
                yield _View(dated.layout, our_posted, their_posted), (ours - theirs).days
