"""Splitting a file into its statements: one account, in one currency, over one period."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from oled_bean.importers import currencies
from oled_bean.importers.tables.entries import DATED, SAME_DAY, Entry
from oled_bean.importers.tables.figures import Figure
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
    marks = [(figure.line, "opening", abs(figure.amount.number)) for figure in figures if figure.role == "opening"]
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


def by_columns(part: Part, paged: bool) -> list[Part]:
    """An export may mix accounts or currencies row by row."""
    codes = [entry.unit for entry in part.entries if entry.unit in currencies.CODES]
    usual = max(set(codes), key=codes.count, default=None)
    groups = defaultdict(list)
    for entry in part.entries:
        groups[None if paged else entry.account, entry.unit if entry.unit in currencies.CODES else usual].append(entry)
    return [Part(entries, part.lines) for entries in groups.values()]
