"""Where a block's columns stand on the page, and which column each piece is in."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import pstdev
from typing import NamedTuple

from oled_bean.importers import amounts
from oled_bean.importers.document import Cell
from oled_bean.importers.pages.blocks import Block, Strip
from oled_bean.importers.pages.lines import Piece
from oled_bean.importers.tables import headings
from oled_bean.importers.vocabulary import LABELS

_MONEY = (*headings.MONEY, "payment", "direction")
ENDS = {"total", "opening", "closing"}
SIDES = ("CR", "DR")
_YEAR = re.compile(r"(?:20|25)\d\d")


class Placed(NamedTuple):
    strip: Strip
    cells: list[str]
    dated: bool
    paid: bool  # it has a figure in a column of money
    inside: bool  # its words keep to the columns of text


class Layout:
    """The columns of a block, as its dated lines show them."""

    def __init__(self, block: Block) -> None:
        self.columns = list(block.headings)
        self.roles = [headings.role(cell.text) for cell in self.columns]
        self.headed = bool(self.columns)
        rows = [strip.pieces for strip in block.strips if self._date_of(strip.pieces)]
        days: list[Sequence[Piece]] = []
        if not self.headed:
            rows = [row for row in rows if any(piece.kind in ("money", "number") for piece in row[1:])]
            rows = rows or (days := _under_days(block.strips))
            self._invent(rows)
        self.dates = {at for at, role in enumerate(self.roles) if role in ("date", "time")} if rows else set()
        self.edge = 0 if days else _middle([found.cell.right for row in rows if (found := self._date_of(row))])
        # A dash far from its amount fills an empty column, unless other rows have a plus there.
        self.far_signs = any(a.cell.text == "+" and b.kind == "money" for row in rows for a, b in pairwise(row))
        self.money: list[tuple[Cell, int]] = []
        figures = [piece for row in rows for piece in row if self._is_figure(piece)]
        if 5 * sum(piece.kind == "number" for piece in figures) < len(figures):
            figures = [piece for piece in figures if piece.kind == "money"]
        for cluster in _clusters([piece.cell for piece in figures if not piece.glued]):
            self._adopt(cluster)
        # A column may be used only by lines with no date of their own, or only by amounts that touch their text.
        rest = [
            p.cell for strip in block.strips for p in strip.pieces if p.kind == "money" and self._money_at(p) is None
        ]
        for cell in rest if self.headed else ():
            at = self._heading_of([cell])
            if self.roles[at] in _MONEY and (self.columns[at].overlap(cell) > 0 or at not in dict(self.money).values()):
                self.money.append((cell, at))
                self.money = list({cell[1:]: (cell, at) for cell, at in self.money}.values())

    def place(self, strip: Strip) -> Placed:
        cells = [""] * len(self.columns)
        dated = paid = False
        inside = True
        for piece in _with_signs(strip.pieces) if self.far_signs else strip.pieces:
            at = self._money_at(piece)
            if at is not None and not cells[at]:
                paid = True
            elif piece.cell.text in SIDES and len(strip.pieces) <= 2 and (at := self._under(piece.cell)) is not None:
                pass  # it has wrapped from the amount above
            elif piece.kind == "date" and (at := self._date_at(piece, cells)) is not None:
                dated = True
            elif _YEAR.fullmatch(piece.cell.text) and (at := self._date_at(piece, cells)) is not None:
                pass  # it has wrapped from the date above
            else:
                at = self._text_at(piece.cell)
                crosses = any(piece.cell.overlap(zone) > 0 for zone, _ in self.money)
                inside &= not (
                    piece.cell.left < self.edge - 2 < piece.cell.right - 12 and self.edge < self._text_left()
                )
                inside &= not (crosses and len(piece.cell.text) > 12 and piece.cell.left > self._text_left() + 60)
            if at is not None:
                cells[at] = f"{cells[at]} {piece.cell.text}".strip()
        return Placed(strip, cells, dated, paid, inside)

    def _date_of(self, pieces: Sequence[Piece]) -> Piece | None:
        if not self.headed:
            lead = next((piece for piece in pieces if piece.kind != "number"), None)
            return lead if lead and lead.kind == "date" else None
        return next(
            (p for p in pieces if p.kind == "date" and self._date_at(p, [""] * len(self.roles)) is not None), None
        )

    def _date_at(self, piece: Piece, cells: Sequence[str]) -> int | None:
        free = [at for at, role in enumerate(self.roles) if role in ("date", "time") and not cells[at]]
        best = max(free, key=lambda at: self.columns[at].overlap(piece.cell), default=None)
        if best is None:
            return None
        fit = self.columns[best].overlap(piece.cell)
        rivals = (
            cell.overlap(piece.cell) for at, cell in enumerate(self.columns) if self.roles[at] not in ("date", "time")
        )
        return best if fit > -25 and (fit > 0 or fit >= max(rivals, default=fit)) else None

    def _is_figure(self, piece: Piece) -> bool:
        if piece.kind == "number":
            return len(piece.cell.text) < 10 and self.headed and self.roles[self._heading_of([piece.cell])] in _MONEY
        return piece.kind == "money"

    def _adopt(self, cluster: Sequence[Cell]) -> None:
        at = self._heading_of(cluster)
        if self.roles[at] == "date" or (self.roles[at] in ("description", "party") and at + 1 < len(self.roles)):
            # Figures in a description are only text, unless no heading stands over the column that they form.
            following = self.roles[at + 1 : at + 2]
            if not (following and following[0] in _MONEY and self.columns[at + 1].left - cluster[0].right < 12):
                return
            at += 1
        zone = Cell("", _middle([cell.left for cell in cluster]), _middle([cell.right for cell in cluster]))
        self.money.append((zone, at))

    def _heading_of(self, cluster: Sequence[Cell]) -> int:
        zone = _span(cluster)
        best = max(range(len(self.columns)), key=lambda at: self.columns[at].overlap(zone))
        if self.columns[best].overlap(zone) > 0:
            return best
        # Figures set flush right lie beyond a heading that is set flush left.
        flush_left = pstdev(cell.left for cell in cluster) + 0.5 < pstdev(cell.right for cell in cluster)
        before = [at for at, cell in enumerate(self.columns) if cell.left <= zone.left]
        return before[-1] if before and not flush_left and self.roles[before[-1]] in _MONEY else best

    def _money_at(self, piece: Piece) -> int | None:
        if piece.kind not in ("money", "number") or not self.money:
            return None
        zone, at = max(self.money, key=lambda item: item[0].overlap(piece.cell))
        if piece.kind == "number" and ((self.headed and self.roles[at] not in _MONEY) or len(piece.cell.text) > 9):
            return None
        return (
            at
            if zone.overlap(piece.cell) > 0 and (not piece.glued or abs(zone.right - piece.cell.right) < 14)
            else None
        )

    def _under(self, cell: Cell) -> int | None:
        return next((at for zone, at in self.money if zone.overlap(cell) > 0), None)

    def _text_at(self, cell: Cell) -> int | None:
        taken = {at for _, at in self.money}
        free = [at for at, role in enumerate(self.roles) if at not in taken and role not in (*_MONEY[:-1], "date")]
        if amounts.is_blank(cell.text) and not any(self.columns[at].overlap(cell) > 0 for at in free):
            return None
        before = [at for at in free if self.columns[at].left <= cell.left + 4]
        best = max(
            free,
            key=lambda at: self.columns[at].overlap(cell._replace(right=min(cell.right, cell.left + 40))),
            default=None,
        )
        if best is None or (cell.right <= self.edge + 2 and self.edge < self._text_left() and cell.text[0].isdigit()):
            return None  # a time or a year under the date
        if self.columns[best].overlap(cell) > 0 or not before:
            return best
        return before[-1] if self.roles[before[-1]] in ("description", "party", "") else best

    def _text_left(self) -> float:
        texts = (
            cell.left for cell, role in zip(self.columns, self.roles, strict=True) if role in ("description", "party")
        )
        return next(texts, self.edge + 1)

    def _invent(self, rows: Sequence[Sequence[Piece]]) -> None:
        """With no header: a column for each stack of dates or of figures, and one for the words between."""
        stamps = _clusters([piece.cell for row in rows for piece in row[:3] if piece.kind == "date"])
        figures = [piece.cell for row in rows for piece in row if piece.kind == "money" and not piece.glued]
        figures = figures or [row[-1].cell for row in rows if row[-1].kind in ("money", "number")]
        zones = [(_span(stack), "date") for stack in stamps] + [(_span(stack), "") for stack in _clusters(figures)]
        if zones:
            left = _span(max(stamps, key=len)).right + 1
            zones.append((Cell("", left, left + 1), "description"))
        zones.sort(key=lambda zone: zone[0].left)
        self.columns, self.roles = [zone for zone, _ in zones], [role for _, role in zones]


def _with_signs(pieces: Sequence[Piece]) -> list[Piece]:
    found: list[Piece] = []
    for piece in pieces:
        if found and found[-1].cell.text in ("+", "-") and piece.kind == "money":
            piece = piece._replace(cell=piece.cell._replace(text=found.pop().cell.text + piece.cell.text))
        found.append(piece)
    return found


def _under_days(strips: Sequence[Strip]) -> list[Sequence[Piece]]:
    """Where each day's date is a line to itself: the row below each, with that date before it."""
    rows: list[Sequence[Piece]] = [
        [*day.pieces, *row.pieces]
        for day, row in pairwise(strips)
        if [piece.kind for piece in day.pieces] == ["date"]
        if (row.pieces[0].kind, row.pieces[-1].kind) == ("text", "money") and not LABELS(row.pieces[0].cell.text) & ENDS
    ]
    return rows if len(rows) > 1 else []


def _middle(values: Sequence[float]) -> float:
    return sorted(values)[len(values) // 2] if values else 0


def _span(cells: Sequence[Cell]) -> Cell:
    return Cell("", min(cell.left for cell in cells), max(cell.right for cell in cells))


def _clusters(cells: Sequence[Cell]) -> list[list[Cell]]:
    """Cells that stand over one another. However a column is aligned, its shortest cell overlaps all the others."""
    stacks: list[list[Cell]] = []
    for cell in sorted(cells, key=lambda cell: cell.right - cell.left):
        stack = max(stacks, key=lambda stack: stack[0].overlap(cell), default=None)
        if stack and stack[0].overlap(cell) > 0:
            stack.append(cell)
        else:
            stacks.append([cell])
    return stacks
