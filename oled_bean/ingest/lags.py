"""How two files date one row. Rows whose amount picks them out show it, and it then tells recurring ones apart."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from oled_bean.importers.statement import Row

_ENOUGH = 3  # rows, to show a habit


class Dated(NamedTuple):
    """The day that files of some layout give to a posting, or that the bank posted it."""

    layout: str | None  # None for the posting date
    date: datetime.date


class Lags:
    def __init__(self, layout: str, known: Iterable[tuple[Row, Sequence[Dated]]]) -> None:
        """`known` are rows of a file of that layout, each with the dates of the posting that it surely is."""
        seen: dict[tuple[bool, str | None], list[int]] = defaultdict(list)
        for row, dates in known:
            for view, days in set(_offsets(row, dates)):
                seen[view].append(days)
        self._seen = {view: days for view, days in seen.items() if len(days) >= _ENOUGH}
        if layout:  # one format dates its rows alike, until it is seen not to
            self._seen[False, layout] = seen[False, layout] or [0]

    def rule_out(self, row: Row, dates: Sequence[Dated]) -> bool:
        """Whether the row is dated earlier, or later, than these two files are ever seen to differ."""
        return any(
            (days < 0 <= min(self._seen[view])) or (days > 0 >= max(self._seen[view]))
            for view, days in _offsets(row, dates)
            if view in self._seen
        )


def _offsets(row: Row, dates: Sequence[Dated]) -> Iterator[tuple[tuple[bool, str | None], int]]:
    for layout, date in dates:
        yield (False, layout), (row.date - date).days
        if row.posted:
            yield (True, layout), (row.posted - date).days
