"""Pages of positioned words into a reading."""

from collections.abc import Sequence

from oled_bean.errors import Usage
from oled_bean.importers.document import Document, Line, Record, Table
from oled_bean.importers.pages import blocks, records
from oled_bean.importers.pages.lines import Word, lines_of
from oled_bean.importers.statement import Hints, Reading
from oled_bean.importers.tables.interpret import interpret


def read_words(pages: Sequence[Sequence[Word]], hints: Hints, format: str) -> Reading:
    lines = [line for number, words in enumerate(pages, 1) for line in lines_of(words, number)]
    if not lines:
        raise Usage("the pages hold no text", "check that it is a bank or card statement")
    # A table that carries on under the same headings is one table.
    tables: dict[tuple[str, ...], list[Record]] = {}
    for table in filter(None, map(records.table, blocks.cut(lines))):
        tables.setdefault(tuple(table.headings), []).extend(table.records)
    text = [Line([piece.cell for piece in line.pieces], line.page) for line in lines]
    return interpret(Document(format, text, [Table(*table) for table in tables.items()]), hints)


def read_pdf(content: bytes, pages: Sequence[Sequence[Word]], hints: Hints) -> Reading:
    """A PDF with a text layer. Where its words do not tie, its ruled tables get a second opinion."""
    try:
        reading = read_words(pages, hints, "pdf")
    except Usage:
        if second := _second_opinion(content, pages, hints):
            return second
        raise
    return reading if _ties(reading) else _second_opinion(content, pages, hints) or reading


def _second_opinion(content: bytes, pages: Sequence[Sequence[Word]], hints: Hints) -> Reading | None:
    from oled_bean.importers.pages import ruled

    reading = ruled.read(content, pages, hints)
    return reading if reading and _ties(reading) else None


def _ties(reading: Reading) -> bool:
    return all(statement.proof == "tied" for statement in reading.statements)
