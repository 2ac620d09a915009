"""Where every table-shaped format meets: lines of text, and the tables found among them."""

from collections.abc import Sequence
from typing import NamedTuple


class Cell(NamedTuple):
    """A phrase on a page, between two x positions; or a cell of a grid, between two column numbers."""

    text: str
    left: float
    right: float

    def overlap(self, other: Cell) -> float:
        return min(self.right, other.right) - max(self.left, other.left)


class Line(NamedTuple):
    cells: Sequence[Cell]
    page: int | None = None
    number: int = 0  # in the file or sheet, for messages

    @property
    def text(self) -> str:
        return " ".join(cell.text for cell in self.cells)

    @property
    def place(self) -> str:
        return f"page {self.page}" if self.page else f"line {self.number}"


class Record(NamedTuple):
    """What may be one transaction."""

    cells: Sequence[str]  # one for each of the table's columns
    line: int  # its place in Document.lines
    section: str = ""  # the title that it stands under
    adrift: bool = False  # it has no date, and a total or a title parts it from the last one
    slipped: bool = False  # it has more cells than the table has columns


class Table(NamedTuple):
    headings: Sequence[str]  # empty strings where there are none
    records: Sequence[Record]


class Document(NamedTuple):
    format: str
    lines: Sequence[Line]
    tables: Sequence[Table]

    @property
    def is_page(self) -> bool:
        return self.format in ("pdf", "scan")
