"""With no balance to prove an export's rows: what in its table is not understood, and could change them.

The evidence is the table's shape, so it holds in a language that has no word list.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import NamedTuple

from oled_bean.errors import InputRequired
from oled_bean.importers import amounts, currencies
from oled_bean.importers.document import Document
from oled_bean.importers.tables import doubts, headings
from oled_bean.importers.tables.columns import Columns
from oled_bean.importers.tables.entries import Entry
from oled_bean.importers.tables.signs import flow
from oled_bean.importers.tables.solve import Solution
from oled_bean.importers.vocabulary import FLOW
from oled_bean.redact import shortened

_MOST_SORTS = 4  # a column with more values than this says what was bought, not how it was booked
_MOST_STATUSES = 12
_MOST_PARTS = 50


class _Row(NamedTuple):
    entry: Entry
    move: Decimal
    cells: Sequence[str]


def questions(document: Document, number: int, columns: Columns, solution: Solution) -> Iterator[InputRequired]:
    names, records = document.tables[number]
    cells = {record.line: record.cells for record in records}
    moved = zip(solution.entries, solution.moves, strict=True)
    rows = [_Row(entry, move, cells[entry.line]) for entry, move in moved if move and entry.line in cells]
    if len(rows) < 2:
        return
    if solution.verdict.proof == "tied":
        yield from _about_first_row(names, columns, rows)
        return
    count = sum(bool(row.entry.balance) for row in rows)
    if 2 <= count < len(rows) and all(row.entry.balance for row in rows[:count]):
        problem = "lacks the balance that every earlier row has, so it may be pending"
        yield doubts.about_line(document.lines[rows[count].entry.line], problem, len(rows) - count)
    rows.sort(key=lambda row: row.entry.line)
    for at, values in _sorting_columns(names, columns, rows):
        typed = bool(headings.role(names[at]))
        if _names_a_failure(values, typed) or (not typed and _parts_twins(at, values, rows)):
            yield doubts.about_file(
                f"{_named(names, at, values)} may say that some rows did not go through, and no balance shows it",
                "in rules.yaml, pin it as `status` and list those values as `left_out`, or pin it as `ignore`",
            )
        elif _may_give_direction(at, values, columns, rows):
            yield _about_direction(names, at, values)
    if waiting := _lack_second_date(columns, rows):
        problem = "lacks the second date that the other rows have, so it may be pending, or a balance"
        yield doubts.about_line(document.lines[waiting[0].entry.line], problem, len(waiting))
    if leaving := _in_from_own_account(names, rows):
        problem = "is printed as money in, but comes from the account that pays the other rows"
        yield doubts.about_line(document.lines[leaving.entry.line], problem)
    if summing := _sum_of_others(rows):
        problem = "is the sum of rows beside it, so it may be a total or a balance"
        yield doubts.about_line(document.lines[summing.entry.line], problem)


def _about_first_row(names: Sequence[str], columns: Columns, rows: Sequence[_Row]) -> Iterator[InputRequired]:
    """Running balances that only rise do not vouch for the direction of the row that they start from."""
    if rows[0].entry.balance and all(row.move > 0 for row in rows):
        for at, values in _sorting_columns(names, columns, rows):
            if len(values) == 2 and values[rows[0].cells[at]] == 1 and _may_give_direction(at, values, columns, rows):
                yield _about_direction(names, at, values)


def _about_direction(names: Sequence[str], at: int, values: Counter[str]) -> InputRequired:
    return doubts.about_file(
        f"no amount has a sign, and {_named(names, at, values)} may say which way each went",
        "in rules.yaml, pin it as `direction` and list its `money_in` values, or pin it as `ignore`",
    )


def _named(names: Sequence[str], at: int, values: Counter[str]) -> str:
    listed = ", ".join(repr(shortened(value, 20)) for value in list(values)[:_MOST_SORTS])
    return f"column {shortened(names[at], 40) or at + 1!r} ({listed})"


def _sorting_columns(
    names: Sequence[str], columns: Columns, rows: Sequence[_Row]
) -> Iterator[tuple[int, Counter[str]]]:
    """Those with no role that sort the rows into a few kinds, each with its values."""
    for at, name in enumerate(names):
        role = headings.role(name)
        if role not in ("", "type", "direction") or at in columns.taken or columns.description == (at,):
            continue
        values = Counter(row.cells[at] for row in rows)
        if not 1 < len(values) <= _MOST_STATUSES or not all(map(_is_term, values)):
            continue
        if role or len(values) < len(rows) or all(len(value.encode()) <= 3 for value in values):
            yield at, values


def _is_term(text: str) -> bool:
    """A word or two, a one-digit code, or nothing."""
    return len(text) < 30 and sum(map(str.isdigit, text)) <= 1 and text not in currencies.CODES


def _names_a_failure(values: Counter[str], typed: bool) -> bool:
    """Among types it must say nothing else, since "Scheduled transfer" went through."""
    return any(
        found.meanings & {"unsettled", "undone"} and not found.meanings & {"in", "out", "payments"}
        for found in map(FLOW.find, values)
        if found.unknown <= (not typed)
    )


def _parts_twins(at: int, values: Counter[str], rows: Sequence[_Row]) -> bool:
    """Rows of one day, amount and wording that differ here are what a failed attempt and its retry look like."""
    if len(values) > _MOST_SORTS:
        return False
    seen = defaultdict(set)
    for entry, move, cells in rows:
        seen[entry.stamp, move, entry.description.replace(cells[at], "").strip()].add(cells[at])
    return any(len(found) > 1 for found in seen.values())


def _may_give_direction(at: int, values: Counter[str], columns: Columns, rows: Sequence[_Row]) -> bool:
    if len(values) > _MOST_SORTS or len(columns.money) > 1 or columns.direction is not None:
        return False
    printed = filter(None, (amounts.parse(row.cells[columns.money[0]]) for row in rows))
    if any(amount.number < 0 or amount.plus or amount.side for amount in printed):
        return False
    if at not in columns.kinds and len({row.move > 0 for row in rows}) > 1:  # something else has told them apart
        return False
    ways = [(flow(row.entry.words, "card") or flow(row.cells[at], "card")) * row.move for row in rows]
    unknown = {row.cells[at] for row, way in zip(rows, ways, strict=True) if not way}
    if min(ways) < 0 < max(ways):
        return True
    # Where the rarer kinds are all understood, the commonest is the ordinary row.
    return len(unknown) > 1 or any(values[value] < max(values.values()) for value in unknown)


def _lack_second_date(columns: Columns, rows: Sequence[_Row]) -> list[_Row]:
    """The newest rows, if they alone have none. Under a heading that is known they were left out before now."""
    if columns.posted is None or columns.status is not None:
        return []
    blank = [amounts.is_blank(row.cells[columns.posted]) for row in rows]
    count = sum(blank)
    if not count or 2 * count >= len(rows):
        return []
    edge = rows[:count] if all(blank[:count]) else rows[-count:] if all(blank[-count:]) else []
    return [row for row in edge if not row.entry.unbooked and not row.entry.balance]


def _in_from_own_account(names: Sequence[str], rows: Sequence[_Row]) -> _Row | None:
    """Where each row names a source and a target, a transfer between the holder's accounts is one row for two."""
    says = [headings.meanings(name) for name in names]
    if not any({"target", "party"} <= some for some in says):
        return None
    for at in (at for at, some in enumerate(says) if {"source", "party"} <= some):
        paying = {row.cells[at] for row in rows if row.move < 0} - {""}
        return next((row for row in rows if row.move > 0 and row.cells[at] in paying), None)
    return None


def _sum_of_others(rows: Sequence[_Row]) -> _Row | None:
    """A total or a closing balance at either end of the table, or a batch that is followed by its own parts."""
    for *others, edge in (rows, rows[::-1]):
        # Up to two lines of totals may stand between the rows and their balance.
        if edge.move % 5 and edge.move in list(accumulate(row.move for row in others))[2:][-3:]:
            return edge
    for at, (row, following) in enumerate(pairwise(rows)):
        if row.entry.stamp == following.entry.stamp and _is_made_of(row, rows[at + 1 : at + _MOST_PARTS]):
            return row
    return None


def _is_made_of(whole: _Row, following: Sequence[_Row]) -> bool:
    """Round sums add up by chance, and so do fares of which one is double."""
    left = whole.move
    for count, part in enumerate(following, 1):
        if part.entry.stamp != whole.entry.stamp or (part.move > 0) != (left > 0) or abs(part.move) > abs(left):
            break
        if not (left := left - part.move):
            return bool(whole.move % 1) and len({row.move for row in following[:count]}) > 1
    return False
