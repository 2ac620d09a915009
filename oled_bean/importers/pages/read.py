"""Pages of positioned words into a reading."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from oled_bean.errors import Invalid, Usage
from oled_bean.importers.document import Document, Line, Record, Table
from oled_bean.importers.pages import blocks, records, ruled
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
    found = [Table(*table) for table in tables.items()]
    # Dated figures under no header are mostly a summary. They count only if the headed tables alone do not tie.
    headed = [table for table in found if any(table.headings)]
    attempts = [headed, found] if 0 < len(headed) < len(found) else [found]
    return _first_that_ties(partial(interpret, Document(format, text, chosen), hints) for chosen in attempts)


def read_pdf(content: bytes, pages: Sequence[Sequence[Word]], hints: Hints) -> Reading:
    """A PDF with a text layer. Where its words do not tie, its ruled tables get a second opinion."""
    return _first_that_ties([partial(read_words, pages, hints, "pdf"), partial(ruled.read, content, pages, hints)])


def _first_that_ties(attempts: Iterable[Callable[[], Reading | None]]) -> Reading:
    """Failing that, the first that reads anything."""
    readings, errors = [], []
    for attempt in attempts:
        try:
            reading = attempt()
        except (Usage, Invalid) as error:
            errors.append(error)
            continue
        if reading and reading.ties:
            return reading
        readings += [reading] if reading else []
    if not readings:
        raise errors[0]
    return readings[0]
