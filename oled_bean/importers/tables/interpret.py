"""From a document's tables to a reading."""

import zlib
from collections.abc import Sequence
from itertools import accumulate

from oled_bean.errors import Usage
from oled_bean.importers import amounts, currencies, dates
from oled_bean.importers.document import Document
from oled_bean.importers.statement import Hints, Reading
from oled_bean.importers.tables import accounts, doubts, entries, figures, holder, identity, period
from oled_bean.importers.tables.assemble import Assembled, assemble, quiet
from oled_bean.importers.tables.columns import Columns
from oled_bean.importers.tables.context import File
from oled_bean.importers.tables.entries import Entry
from oled_bean.importers.tables.figures import Figure
from oled_bean.importers.tables.proposals import propose
from oled_bean.importers.tables.summaries import BALANCES
from oled_bean.importers.vocabulary import LABELS, fold
from oled_bean.money import ZERO, places

_MOST_PROPOSALS = 8
_MOST_QUIET_LINES = 600


def interpret(document: Document, hints: Hints) -> Reading:
    """The first proposal of columns that ties; failing that, the likeliest."""
    proposals = [propose(table, hints.columns, document.is_page) for table in document.tables]
    readings = []
    for rank in range(min(max(map(len, proposals), default=0), _MOST_PROPOSALS)):
        chosen = {at: found[min(rank, len(found) - 1)] for at, found in enumerate(proposals) if found}
        if reading := _read(document, chosen, hints):
            if reading.ties:
                return reading
            readings.append(reading)
    if not readings:
        if reading := _quiet(document, hints):
            return reading
        raise Usage(
            "no transactions were found: there is no table with dates and amounts",
            "check that it is a bank or card statement"
            + ("" if document.is_page else "; rules.yaml can pin its columns"),
        )
    return max(readings, key=lambda reading: sum(statement.proof == "tied" for statement in reading.statements))


def _read(document: Document, chosen: dict[int, Columns], hints: Hints) -> Reading | None:
    lines, paged = document.lines, document.is_page
    headings = [heading for at in chosen for heading in document.tables[at].headings if heading]
    mark = _decimal_mark(document, chosen, hints)
    found = [entries.read(document.tables[at], at, choice, mark, paged) for at, choice in chosen.items()]
    listed = sorted((entry for some in found for entry in some.entries), key=lambda entry: entry.line)
    rows = {entry.line for entry in listed if entry.standing <= entries.SAME_DAY}
    listed = [entry for entry in listed if "daily" not in LABELS(entry.group[1])]
    if not any(entry.stamp for entry in listed):
        return None
    context = [at for at in range(len(lines)) if at not in rows]
    file = File(
        document,
        chosen,
        hints,
        context,
        _figures(document, chosen, rows | {e.line for e in listed if e.standing == entries.LOOKALIKE}, mark),
        identity.numbers(lines, context),
        period.ranges(lines, context),
        identity.language(headings) or identity.script([entry.description for entry in listed[:20]]),
        mark,
    )
    parts = accounts.by_position(listed, file.figures, file.numbers, file.periods, len(lines))
    results = _assemble(file, parts)
    if len(parts) > 1 and not all(result.sealed for result in results):
        whole = _assemble(file, [accounts.Part(listed, range(len(lines)))])
        results = whole if _all_tied(whole) and all(result.sealed for result in whole) else results
    unread = [line for some in found for line in some.unread]
    raised = [result.doubt for result in results if result.doubt]
    doubt = next(iter(raised), None)
    tabled = {record.line for at in chosen for record in document.tables[at].records}
    # In an export, rows may stand above the first header that is known, and be another account's.
    outside = [] if paged else sorted(set(_strays(file, listed, 0)) - tabled)
    if not all(result.sealed for result in results):
        unread += _strays(file, listed, min(tabled)) if paged else outside
        # Running balances show that a line with no amount moved no money only if they stand on both sides of it.
        vouched = range(listed[0].line, listed[-1].line) if _all_tied(results) else ()
        unread += [line for some in found for line in some.blank if line not in vouched]
        if unread:
            doubt = doubts.about_line(lines[unread[0]], "looks like a transaction, but cannot be read", len(unread))
    elif unread := outside or (
        unread + _strays(file, listed, 0) if paged and _has_other_balances(file, results) else []
    ):
        doubt = doubts.about_line(
            lines[unread[0]], "looks like a transaction that the balances do not account for", len(unread)
        )
    if (
        paged
        and _all_tied(results)
        and not any(figure.role in ("closing", "balance", "total") for figure in file.figures)
    ):
        doubt = doubt or doubts.about_missing_pages(lines)
    # A question that a flag answers comes first, since --accept for any other would post its guess unseen.
    doubt = next((question for question in raised if "options" in (question.details or {})), doubt)
    statements = [result.statement for result in results]
    return Reading(
        document.format,
        statements,
        _layout(document, chosen),
        doubt,
        holder.find(lines[: min(rows)], statements[0].institution),
    )


def _quiet(document: Document, hints: Hints) -> Reading | None:
    lines = document.lines
    every = range(len(lines))
    if len(lines) > _MOST_QUIET_LINES:
        return None
    found = figures.find(lines, (), "", document.is_page)
    file = File(document, {}, hints, every, found, identity.numbers(lines, every), period.ranges(lines, every), "", "")
    statement = None if _strays(file, [], 0) else quiet(file)
    return statement and Reading(document.format, [statement], holder=holder.find(lines, statement.institution))


def _figures(document: Document, chosen: dict[int, Columns], rows: set[int], mark: str) -> list[Figure]:
    """Those that stand in a table take meaning from their column, and a table of daily balances gives none."""
    records = {r.line: (r, at) for at, table in enumerate(document.tables) for r in table.records if r.line not in rows}
    found = []
    for figure in figures.find(document.lines, rows, mark, document.is_page):
        record, table = records.get(figure.line, (None, -1))
        if record and table not in chosen and figure.role == "balance":
            continue
        if record and (choice := chosen.get(table)):
            under = [at for at in choice.money if amounts.parse(record.cells[at], mark) == figure.amount]
            figure = figure._replace(under_amounts=bool(under))
            in_pair = bool(under) and choice.amount is None and choice.balance is None and not choice.guessed
            if in_pair and document.is_page and len(choice.money) == 2:
                side = figure.amount.side or (-1 if under[0] == choice.debit or figure.amount.number < 0 else 1)
                figure = figure._replace(amount=figure.amount._replace(side=side))
        found.append(figure)
    return found


def _strays(file: File, listed: Sequence[Entry], start: int) -> list[int]:
    """Lines of a page that begin with a date and hold an amount, yet are no row, no balance and no daily balance."""
    lines = file.document.lines
    known = {figure.line for figure in file.figures} | {entry.line for entry in listed}
    for at, table in enumerate(file.document.tables):
        known |= {r.line for r in table.records if (listed and at not in file.columns) or "daily" in LABELS(r.section)}
    return [
        at
        for at in file.context
        if at >= start and at not in known and dates.parse(lines[at].cells[0].text)
        if any(
            (amount := amounts.parse(cell.text)) and amount.number and not amount.bare for cell in lines[at].cells[1:]
        )
        if not LABELS(lines[at].text) & BALANCES
    ]


def _has_other_balances(file: File, results: Sequence[Assembled]) -> bool:
    """Whether the page opens on no balance, or on one that no statement reaches, so that the seals cover a part."""
    reached = {
        abs(balance)
        for result in results
        for balance in accumulate(
            (row.amount for row in result.statement.rows), initial=result.statement.opening or ZERO
        )
    }
    starts = [figure for figure in file.figures if figure.role == "opening"] + figures.carried(file.figures)
    return not starts or any(figure.amount.number and abs(figure.amount.number) not in reached for figure in starts)


def _assemble(file: File, parts: Sequence[accounts.Part]) -> list[Assembled]:
    pieces = [piece for part in parts for piece in accounts.by_columns(part, file.document.is_page)]
    return [assemble(file, piece, alone=len(pieces) == 1) for piece in pieces]


def _all_tied(results: Sequence[Assembled]) -> bool:
    return all(result.statement.proof == "tied" for result in results)


def _decimal_mark(document: Document, chosen: dict[int, Columns], hints: Hints) -> str:
    texts = [
        record.cells[at]
        for table, choice in chosen.items()
        for record in document.tables[table].records[:2000]
        for at in (*choice.money, choice.balance)
        if at is not None
    ]
    if mark := amounts.decimal_mark(texts):
        return mark
    # Only in a currency with three decimals is a lone 1.234 less than two.
    units = (currencies.unit_in(line.text) for line in document.lines[:60])
    unit = next((unit for unit in units if unit in currencies.CODES), hints.currency)
    marks = [mark for mark in ".," if any(mark in text for text in texts)]
    if unit and places(unit) == 3 and marks:
        return marks[0]
    # Amounts that all read two ways are written as the table's other numbers are, such as its exchange rates.
    if all(amount.unsure for amount in map(amounts.parse, texts) if amount and amount.number):
        records = (record for table in chosen for record in document.tables[table].records[:200])
        return amounts.decimal_mark(text for record in records for text in record.cells if not dates.parse(text))
    return ""


def _layout(document: Document, chosen: dict[int, Columns]) -> str:
    """The same for next month's file: the headings, or with none the places of the date and the money."""
    at = max(chosen, key=lambda table: len(document.tables[table].records))
    headings = [fold(heading) for heading in document.tables[at].headings if heading]
    shape = "|".join(headings) or f"{chosen[at].date} {chosen[at].money} {len(document.tables[at].headings)}"
    return f"{document.format}-{zlib.crc32(shape.encode(errors='replace')):08x}"
