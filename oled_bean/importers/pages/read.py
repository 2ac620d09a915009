"""Pages of positioned words into a reading."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

from oled_bean.errors import Invalid, Usage
from oled_bean.importers.document import Document, Line, Record, Table
from oled_bean.importers.pages import bare_dates, blocks, headers, records, ruled, sidebar
from oled_bean.importers.pages.lines import PageLine, Word, lines_of
from oled_bean.importers.statement import Hints, Reading
from oled_bean.importers.tables.headings import meanings
from oled_bean.importers.tables.interpret import interpret

type _Parting = Callable[[Sequence[Word], int], list[PageLine] | None]


def read_words(pages: Sequence[Sequence[Word]], hints: Hints, format: str) -> Reading:
    lines = [line for number, words in enumerate(pages, 1) for line in lines_of(words, number)]
    if not lines:
        raise Usage("the pages hold no text", "check that it is a bank or card statement")
    apart = (partial(_read_apart, pages, part, hints, format) for part in (sidebar.parted, sidebar.halved))
    return _first_that_ties([partial(_read_lines, lines, hints, format), *apart], past_unread=True)


def _read_apart(pages: Sequence[Sequence[Word]], part: _Parting, hints: Hints, format: str) -> Reading | None:
    parted = [part(words, number) for number, words in enumerate(pages, 1)]
    if not any(parted):
        return None
    lines = [line for at, words in enumerate(pages) for line in parted[at] or lines_of(words, at + 1)]
    return _read_lines(lines, hints, format)


def _read_lines(lines: Sequence[PageLine], hints: Hints, format: str) -> Reading:
    found = headers.find(lines)
    lines = bare_dates.completed(lines, found)
    text = [Line([piece.cell for piece in line.pieces], line.page) for line in lines]
    proposals = _proposals(lines, found)
    return _first_that_ties(partial(interpret, Document(format, text, tables), hints) for tables in proposals)


def _proposals(lines: Sequence[PageLine], found: Mapping[int, headers.Header]) -> Iterator[list[Table]]:
    """The tables under headers; with them the dated figures under none, mostly a summary; or columns by place alone."""
    tables = _tables(lines, found)
    headed = [table for table in tables if any(table.headings)]
    if 0 < len(headed) < len(tables):
        yield headed
    yield tables
    if found and not any("goods" in meanings(cell.text) for header in found.values() for cell in header.cells):
        yield _tables(lines, {})


def _tables(lines: Sequence[PageLine], found: Mapping[int, headers.Header]) -> list[Table]:
    """A table that carries on under the same headings is one table."""
    tables: dict[tuple[str, ...], list[Record]] = {}
    for table in records.tables(blocks.cut(lines, found)):
        tables.setdefault(tuple(table.headings), []).extend(table.records)
    return [Table(*table) for table in tables.items()]


def read_pdf(content: bytes, pages: Sequence[Sequence[Word]], hints: Hints) -> Reading:
    """A PDF with a text layer. Where its words do not tie, its ruled tables get a second opinion."""
    return _first_that_ties([partial(read_words, pages, hints, "pdf"), partial(ruled.read, content, pages, hints)])


def _first_that_ties(attempts: Iterable[Callable[[], Reading | None]], past_unread: bool = False) -> Reading:
    """Failing that, the first that reads anything. `past_unread`: a tie that leaves lines unread yields to a fuller."""
    readings, errors = [], []
    partly: Reading | None = None
    for attempt in attempts:
        try:
            reading = attempt()
        except (Usage, Invalid) as error:
            errors.append(error)
            continue
        if reading and reading.ties and (not partly or _size(reading) > _size(partly)):
            if not (past_unread and reading.doubt and (reading.doubt.details or {}).get("ask") == "line"):
                return reading
            partly = reading
        readings += [reading] if reading else []
    if not readings:
        raise errors[0]
    return partly or readings[0]


def _size(reading: Reading) -> int:
    return sum(len(statement.rows) for statement in reading.statements)
