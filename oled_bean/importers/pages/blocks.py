"""Cutting pages into blocks: runs of lines under one header, each line with the title that it stands under."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from oled_bean.importers import dates
from oled_bean.importers.document import Cell
from oled_bean.importers.pages import headers
from oled_bean.importers.pages.lines import PageLine, Piece
from oled_bean.importers.tables import headings
from oled_bean.importers.vocabulary import FLOW, LABELS


class Strip(NamedTuple):
    """A line, or the part of it in one of several tables side by side."""

    at: int
    line: PageLine
    pieces: Sequence[Piece]
    section: str


class Block(NamedTuple):
    headings: Sequence[Cell]  # none, if no header was recognised
    strips: list[Strip]


def cut(lines: Sequence[PageLine], found: Mapping[int, headers.Header]) -> list[Block]:
    blocks = [Block((), [])]
    panes = blocks[:]
    section = ""
    used = True  # else the title stands at the foot of a page, and its table begins on the next
    resume = 0
    margin = None  # where the dates of the rows begin
    for at, line in enumerate(lines):
        if header := found.get(at):
            same = [cell.text for cell in header.panes[0]] == [cell.text for cell in panes[0].headings]
            title = _title_above(lines, at, resume)
            # A page's own heading does not end the section that runs on to it.
            runs_on = same and (
                not title or (says_something(section) and not says_something(title) and _is_top(lines, at))
            )
            stranded = not used and says_something(section) and not says_something(title) and _is_top(lines, at)
            section = section if runs_on or stranded else title
            panes = [Block(cells, []) for cells in header.panes]
            blocks += panes
            resume, margin = header.last + 1, None
        if at < resume:
            continue
        titled = _is_title(line, margin, panes[0].headings) or _heads_with_a_sum(line, lines[at + 1 : at + 2])
        if titled and not _is_page_furniture(lines, at):
            section, used = _continued(line.pieces[0].cell.text, section), False
        for pane, pieces in zip(panes, _divided(line.pieces, panes), strict=True):
            if pieces := _with_dotted_dates(pieces, pane.headings):
                pane.strips.append(Strip(at, line, pieces, section))
        used |= bool(line.having("money"))
        if line.having("date") and line.having("money"):
            margin = line.pieces[0].cell.right
    return [block for block in blocks if block.strips]


def says_something(text: str) -> bool:
    """Whether words could be the title of a section of rows."""
    flow, labels = FLOW.find(text), LABELS.find(text)
    if not text or labels.meanings & {"total", "aside"} or text.endswith(".") or text[0].islower():
        return False
    return (bool(flow.meanings & {"in", "out", "payments"}) and flow.unknown <= 4) or (
        bool(labels.meanings & {"daily", "pending", "cheques"}) and labels.unknown <= 4
    )


def _is_title(line: PageLine, margin: float | None, cells: Sequence[Cell]) -> bool:
    first = line.pieces[0]
    if first.kind != "text" or line.having("date") or len(line.pieces) > 2 or len(first.cell.text) > 70:
        return False
    described = [cell for cell in cells if headings.role(cell.text) in ("description", "party")]
    outdented = first.cell.left < (margin or (described[0].left - 4 if described else first.cell.left + 1))
    if outdented and not line.having("money"):
        return says_something(first.cell.text) or (bool(cells) and _names_rows(first.cell.text))
    # Among the descriptions, only what could not be one: capitals over nothing, or words that name no row.
    plural = first.cell.text.lower().rstrip(":").endswith(("s", "summary", "charged"))
    return (
        len(line.pieces) == 1 and plural and says_something(first.cell.text) and FLOW.find(first.cell.text).unknown <= 2
    )


def _heads_with_a_sum(line: PageLine, following: Sequence[PageLine]) -> bool:
    """A title with its section's total, which starts where the dates of the rows below it do."""
    if [piece.kind for piece in line.pieces] != ["text", "money"] or LABELS(line.pieces[0].cell.text) - {"filler"}:
        return False
    below = [other.pieces[0] for other in following if other.having("money")]
    return any(first.kind == "date" and line.pieces[0].cell.left < first.cell.left + 2 for first in below)


def _names_rows(text: str) -> bool:
    return headings.role(text) == "description" and "transaction" in headings.meanings(text) and len(text) < 40


def _is_top(lines: Sequence[PageLine], at: int) -> bool:
    return at < 6 or lines[at - 6].page != lines[at].page


def _is_page_furniture(lines: Sequence[PageLine], at: int) -> bool:
    """A page's own heading, such as "Debit Card Statement", is at the same height on the page before."""
    line = lines[at]
    earlier = (other for other in lines[max(at - 120, 0) : at] if other.page == line.page - 1)
    return _is_top(lines, at) and any(
        abs(other.middle - line.middle) < 1 and other.pieces == line.pieces for other in earlier
    )


def _title_above(lines: Sequence[PageLine], at: int, floor: int) -> str:
    nearest = ""
    for up in range(at - 1, max(at - 5, floor - 1, -1), -1):
        line = lines[up]
        if line.page != lines[at].page or lines[at].middle - line.middle > 6 * lines[at].height:
            break
        text = line.pieces[0].cell.text
        if line.having("money") and (line.having("date") or "total" in LABELS(text)):
            break
        if says_something(text) and len(text) < 70 and (up == at - 1 or not line.having("money") or _has_total(line)):
            return _continued(text, "")
        close = up == at - 1 and lines[at].middle - line.middle < 3 * lines[at].height
        if close and len(line.pieces) == 1 and len(text) < 50 and "continued" not in LABELS(text):
            nearest = text
    return nearest


def _has_total(line: PageLine) -> bool:
    return any("total" in LABELS(piece.cell.text) for piece in line.pieces[1:])


def _continued(title: str, section: str) -> str:
    """A title without its "(continued)"."""
    if "continued" not in LABELS(title):
        return title
    words = [word for word in title.split() if "continued" not in LABELS(word)]
    return " ".join(words).strip(" -–,(") or section


def _divided(pieces: Sequence[Piece], panes: Sequence[Block]) -> Iterator[Sequence[Piece]]:
    if len(panes) == 1:
        yield pieces
        return
    edges = [(a.headings[-1].right + b.headings[0].left) / 2 for a, b in pairwise(panes)]
    for left, right in zip([-1e9, *edges], [*edges, 1e9], strict=True):
        yield [piece for piece in pieces if left <= (piece.cell.left + piece.cell.right) / 2 < right]


def _with_dotted_dates(pieces: Sequence[Piece], cells: Sequence[Cell]) -> list[Piece]:
    """02.10 and 20250102 are dates under a date's heading; with no headings, 02.10 is one at the head of a row."""
    found: list[Piece] = []
    for piece in pieces:
        if piece.kind in ("money", "number") and dates.parse(piece.cell.text, bool(cells)):
            over = max(cells, key=piece.cell.overlap, default=None)
            leads = all(other.kind == "date" for other in found) and any(p.kind == "text" for p in pieces[len(found) :])
            if (over and over.overlap(piece.cell) > 0 and headings.role(over.text) == "date") or (leads and not cells):
                piece = piece._replace(kind="date")
        found.append(piece)
    return found
