"""Finding the tables in a grid of cells: a CSV file, a sheet, or what OCR made of a page."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from oled_bean.importers import amounts, dates, limits
from oled_bean.importers.document import Cell, Document, Line, Record, Table
from oled_bean.importers.tables import legs
from oled_bean.importers.tables.headings import MONEY, heads_a_table, role
from oled_bean.importers.tables.pins import are_headings, translated
from oled_bean.importers.vocabulary import FLOW, HEADINGS

_DATE_PARTS = [re.compile(f"(?i)(?:^| |（)(?:{part})）?$") for part in ("year|年", "month|月", "day|日")]
_SPLIT_AMOUNT = re.compile(r"\D*[\d.]*\d\n\d[\d.]{0,5}\D*")


class Grid(NamedTuple):
    """A sheet or a page. Text around its tables is rows of one cell."""

    rows: Sequence[Sequence[str]]
    page: int | None = None


def document(format: str, grids: Iterable[Grid], pins: Mapping[str, str] = {}) -> Document:
    lines: list[Line] = []
    rows: list[list[str]] = []
    for grid in grids:
        for number, raw in enumerate(grid.rows, 1):
            row = [" ".join(text.split()) for text in raw]
            while row and not row[-1]:
                row.pop()
            if row:
                limits.check(len(row), limits.COLUMNS, "columns")
                rows.append(row)
                lines.append(Line([Cell(text, at, at + 1) for at, text in enumerate(row) if text], grid.page, number))
        limits.check(len(rows), limits.ROWS, "rows")
    rows = _with_whole_dates(rows)
    headed = _headed(rows, pins)
    tables = _headless(rows) if headed is None else headed
    return Document(format, lines, [legs.signed(translated(table, pins)) for table in tables])


def _with_whole_dates(rows: list[list[str]]) -> list[list[str]]:
    """Some exports give the year, the month and the day a column each."""
    for at, row in enumerate(rows[:40]):
        parts = [[c for c, text in enumerate(row) if pattern.search(text)] for pattern in _DATE_PARTS]
        if all(parts) and not any(dates.parse(text) for below in rows[at + 1 : at + 3] for text in below):
            year, month, day = (found[0] for found in parts)
            row[day] = "date"
            for below in rows[at + 1 :]:
                if len(below) > max(year, month, day) and below[day].isdigit():
                    below[day] = f"{below[year]}年{below[month]}月{below[day]}日"
                    below[year] = below[month] = ""
            break
    return rows


def _headed(rows: Sequence[list[str]], pins: Mapping[str, str]) -> list[Table] | None:
    """None if there is no header. One with no rows is a quiet month, whose preamble must not be taken for rows."""
    tables: dict[tuple[str, ...], list[Record]] = {}
    headings: tuple[str, ...] = ()
    section = ""
    summary = False
    used = -1
    for at, row in enumerate(rows):
        if at <= used:
            continue
        if wordy := _is_words(row):
            below = rows[at + 1] if at + 1 < len(rows) else []
            stacked = _stacked(row, below) if _continues(row, below) else row
            if heads_a_table(stacked) or are_headings(row, pins):
                headings, used, summary = tuple(stacked), at + (stacked is not row), False
                continue
        if len(row) == 1 and wordy:
            section = "".join(row)
        # The undated figures under some other header are a summary.
        if wordy and len(row) > 2 and tables and all(HEADINGS(text) for text in row):
            summary = True
        summary = summary and not any(dates.parse(text, len(text) > 5) for text in row)
        if headings and not summary:
            tables.setdefault(headings, []).append(Record(row, at, section))
    found = [_table(headings, records) for headings, records in tables.items()]
    filled = [table for table in found if any(_is_record(record.cells, True) for record in table.records)]
    return [table if pins else _without_false_headings(table) for table in filled] if headings else None


def _without_false_headings(table: Table) -> Table:
    """A header with cells of its own in front stands over the wrong columns: no date or amount is where it says."""
    roles = [role(heading) for heading in table.headings]
    rows = [record.cells for record in table.records[:50] if _is_record(record.cells, True)]
    fits = any(
        dates.parse(text, True) if named in ("date", "time") else amounts.parse(text)
        for row in rows
        for named, text in zip(roles, row, strict=True)
        if named in ("date", "time", *MONEY)
    )
    return table if fits or not rows else table._replace(headings=[""] * len(roles))


def _headless(rows: Sequence[list[str]]) -> list[Table]:
    """No heading is known, but the line above the first row may still be one, in another language."""
    dated = [at for at, row in enumerate(rows) if _is_record(row)]
    if not dated:
        return []
    widths = sorted(len(rows[at]) for at in dated)
    first = next(at for at in dated if len(rows[at]) >= widths[len(widths) // 2] - 2 or len(rows[at]) > 3)
    places = [_first_date(rows[at]) for at in dated if at >= first][:20]
    if (
        len(places) > 2
        and places[0] > places[1]
        and len(set(places[1:])) == 1
        and _names_account(rows[first][places[1]])
    ):
        # A line about the account, with the day of the download where no row has its date.
        return [_table((), [Record(rows[at], at) for at in range(first + 1, len(rows))])]
    above = rows[first - 1] if first else []
    headed = sum(map(bool, above)) >= max(2, sum(map(bool, rows[first])) - 1) and _is_words(above)
    while not headed and first and len(rows[first - 1]) >= widths[0] > 2:  # pending rows, or ones with a broken date
        first -= 1
    return [_table(above if headed else (), [Record(rows[at], at) for at in range(first, len(rows))])]


def _table(headings: Sequence[str], records: Sequence[Record]) -> Table:
    records = _realigned(headings, records)
    width = max(len(headings), *(len(record.cells) for record in records))
    padded = [record._replace(cells=[*record.cells, *[""] * (width - len(record.cells))]) for record in records]
    return Table([*headings, *[""] * (width - len(headings))], padded)


def _realigned(headings: Sequence[str], records: Sequence[Record]) -> list[Record]:
    """A delimiter inside a description, with no quotes around it, pushes the rest of its row to the right."""
    rows = [record.cells for record in records[:500] if _is_record(record.cells, True)]
    widths = Counter(map(len, rows))
    width = len(headings) or max(widths, key=lambda size: (widths[size], -size), default=0)
    fitting = [row for row in rows if len(row) <= width]
    figures = [at for at in range(width) if any(_is_figure(row[at]) for row in fitting if at < len(row))]
    figures = figures or [at for at, heading in enumerate(headings) if role(heading) in MONEY]

    def mend(record: Record) -> Record:
        cells, extra = record.cells, len(record.cells) - width
        if extra <= 0 or not _is_record(cells, True):
            return record
        if all(amounts.is_blank(cells[at]) or _is_figure(cells[at]) for at in figures):
            # "-4,50" or "1,234.00" with no quotes leaves a piece of itself in the next cell.
            pieces = (
                f"{cells[at]}\n{cells[at + 1]}"
                for at in range(len(cells) - 1)
                if role("".join(headings[at : at + 1])) in MONEY
            )
            return record._replace(slipped=any(_SPLIT_AMOUNT.fullmatch(piece) for piece in pieces))
        for at in range(width):
            joined = [*cells[:at], ", ".join(cells[at : at + extra + 1]), *cells[at + extra + 1 :]]
            if _is_words(cells[at : at + extra + 1]) and all(_is_figure(joined[c]) or not joined[c] for c in figures):
                return record._replace(cells=joined)
        return record

    return [mend(record) for record in records]


def _first_date(row: Sequence[str]) -> int:
    return next(at for at, text in enumerate(row) if dates.parse(text))


def _names_account(text: str) -> bool:
    """Words or a long number, and neither a pending mark nor a broken date."""
    named = len(text) > 12 if text.isdigit() else len(text) > 3 and not any(map(str.isdigit, text))
    return named and "unsettled" not in FLOW(text)


def _is_figure(text: str) -> bool:
    return bool(amounts.parse(text) or dates.parse(text))


def _is_words(row: Sequence[str]) -> bool:
    return not any(text and (dates.parse(text) or amounts.parse(text)) for text in row)


def _is_record(row: Sequence[str], expected: bool = False) -> bool:
    dated = next((at for at, text in enumerate(row) if dates.parse(text, expected)), None)
    return dated is not None and any(amounts.parse(text) for at, text in enumerate(row) if at != dated)


def _continues(row: Sequence[str], below: Sequence[str]) -> bool:
    """Whether the second line carries on the headings of the first."""
    filled = [text for text in below if text]
    if len(filled) < 2 or sum(map(bool, row)) < 2 or not _is_words(below) or below == row:
        return False
    if heads_a_table(below) and not heads_a_table(row):
        return False
    return 2 * sum(bool(HEADINGS.whole(text)) for text in filled) > len(filled)


def _stacked(row: Sequence[str], below: Sequence[str]) -> list[str]:
    width = max(len(row), len(below))
    return [" ".join([*row[at : at + 1], *below[at : at + 1]]).strip() for at in range(width)]
