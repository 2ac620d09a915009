"""Splitting a file into its statements: one account, in one currency, over one period."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from oled_bean.importers import currencies
from oled_bean.importers.tables.entries import DATED, SAME_DAY, Entry
from oled_bean.importers.tables.figures import Figure, carried
from oled_bean.importers.tables.identity import Mention
from oled_bean.importers.tables.period import Period


class Part(NamedTuple):
    entries: Sequence[Entry]
    lines: range


def by_position(
    entries: Sequence[Entry],
    figures: Sequence[Figure],
    numbers: Sequence[Mention],
    periods: Sequence[tuple[int, Period]],
    length: int,
) -> list[Part]:
    """A statement begins where, between two rows, a new opening balance, account number or period is printed."""
    rows = sorted({entry.line for entry in entries if entry.standing == DATED})
    marks = [(figure.line, "opening", abs(figure.amount.number)) for figure in _openings(figures, rows)]
    news: list[tuple[int, str, object]] = [*marks, *((at, "period", period) for at, period in periods)]
    news += [(mention.line, "number", re.sub(r"\D", "", mention.value)[-4:]) for mention in numbers]
    gaps = defaultdict(list)
    for line, what, value in sorted(news, key=lambda item: item[0]):
        gaps[bisect_right(rows, line)].append((line, what, value))
    cuts = [0]
    current: dict[str, object] = {}
    for gap in sorted(gaps):
        latest = {what: value for _, what, value in gaps[gap]}
        known = {what for _, what, value in gaps[gap] if current.get(what) == value}
        changed = {what for what, value in latest.items() if what in current and current[what] != value}
        if "opening" in latest and "opening" not in current and gap:
            changed.add("opening")
        if 0 < gap < len(rows) and changed - (known & {"period"}):
            before = [f.line for f in figures if f.role != "opening"] + [
                e.line for e in entries if e.standing == SAME_DAY
            ]
            closed = [line for line in before if rows[gap - 1] < line < gaps[gap][0][0]]
            cuts.append(max([rows[gap - 1], *closed]) + 1)
            current.pop("opening", None)
        current.update(latest)
    parts = [range(start, stop) for start, stop in pairwise([*cuts, length])]
    found = defaultdict(list)
    for entry in entries:
        found[bisect_right(cuts, entry.line) - 1].append(entry)
    return [Part(found[at], lines) for at, lines in enumerate(parts)]


def _openings(figures: Sequence[Figure], rows: Sequence[int]) -> list[Figure]:
    """A balance brought forward opens a statement too, if the last has just closed, or was in another currency."""

    def unit(figure: Figure) -> str | None:
        return figure.amount.unit or currencies.unit_in(figure.label)

    ends = sorted([*(f for f in figures if f.role == "closing"), *carried(figures)], key=lambda figure: figure.line)
    reopened = [
        second
        for first, second in pairwise(ends)
        if second.role == "carried"
        and (first.role == "closing" or len({unit(first), unit(second)} & currencies.CODES) == 2)
        and 0 < bisect_right(rows, first.line) == bisect_right(rows, second.line)
        and abs(first.amount.number) != abs(second.amount.number)
    ]
    return [figure for figure in figures if figure.role == "opening"] + reopened


def by_columns(part: Part, paged: bool) -> list[Part]:
    """An export may mix accounts or currencies row by row."""
    codes = [entry.unit for entry in part.entries if entry.unit in currencies.CODES]
    usual = max(set(codes), key=codes.count, default=None)
    groups = defaultdict(list)
    for entry in part.entries:
        groups[None if paged else entry.account, entry.unit if entry.unit in currencies.CODES else usual].append(entry)
    # Pending rows alone make no statement.
    found = sorted(groups.values(), key=lambda entries: all(entry.pending for entry in entries))
    while len(found) > 1 and all(entry.pending for entry in found[-1]):
        found[0] += found.pop()
    return [Part(entries, part.lines) for entries in found]
