"""A second opinion on tables with ruled cells, from pdfplumber. It is slow, so it is asked only when words fail."""

import io
from collections.abc import Iterator, Sequence
from typing import Any

from oled_bean.importers import grid
from oled_bean.importers.grid import Grid
from oled_bean.importers.pages.lines import Word, lines_of
from oled_bean.importers.statement import Hints, Reading
from oled_bean.importers.tables.interpret import interpret

MOST_PAGES = 30


def read(content: bytes, pages: Sequence[Sequence[Word]], hints: Hints) -> Reading | None:
    if len(pages) > MOST_PAGES or not any(pages):
        return None
    import logging

    import pdfplumber

    logging.getLogger("pdfminer").setLevel(logging.CRITICAL)
    try:
        with pdfplumber.open(io.BytesIO(content), password=hints.password) as document:
            found = [(page, page.find_tables(), words) for page, words in zip(document.pages, pages, strict=False)]
            if not any(tables for _, tables, _ in found):
                return None  # without their places on the page, the words of each line are no columns
            grids = [Grid(list(_rows(*page)), at) for at, page in enumerate(found, 1)]
    except Exception:  # pdfminer has no one class for a file that it cannot parse, and the first reading stands
        return None
    return interpret(grid.document("pdf", grids, hints.columns), hints)


def _rows(page: Any, tables: Sequence[Any], words: Sequence[Word]) -> Iterator[list[str]]:
    """Each table's rows, and in their places the lines of text around them."""
    placed = [(table.bbox[1], [[cell or "" for cell in row] for row in table.extract()]) for table in tables]
    for line in lines_of(words, page.page_number):
        if not any(table.bbox[1] <= line.middle <= table.bbox[3] for table in tables):
            placed.append((line.middle, [[piece.cell.text for piece in line.pieces]]))
    for _, rows in sorted(placed, key=lambda item: item[0]):
        yield from rows
