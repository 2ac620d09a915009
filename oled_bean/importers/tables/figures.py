"""The labelled balances and totals that a file prints outside its rows."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from oled_bean.importers import amounts, currencies, dates
from oled_bean.importers.amounts import Amount
from oled_bean.importers.document import Cell, Line
from oled_bean.importers.tables.content import side
from oled_bean.importers.vocabulary import LABELS

_ROLES = ("opening", "closing", "carried", "balance", "total")


class Figure(NamedTuple):
    role: str  # one of _ROLES
    amount: Amount
    line: int
    label: str
    under_amounts: bool = False  # it stands in a table, in a column of the rows' amounts


def find(lines: Sequence[Line], rows: Container[int], mark: str, paged: bool) -> list[Figure]:
    """A label stands before its figure, or above it."""
    found = []
    for at, line in enumerate(lines):
        if at in rows:
            continue
        on_line = list(_amounts(line, mark))
        for beside, amount, cell in on_line:
            if amount.bare and any(other.mark and label == beside for label, other, _ in on_line):
                continue  # a document's number
            if paged and mark and amount.number and not (amount.mark or amount.unit):
                continue  # points or a count, where money has decimals
            label = beside
            if not _role(beside) and not (LABELS(beside) & {"aside", "number"}):
                label = _strongest(above(lines, at, _with_its_unit(line, cell), rows))
                if beside and _role(label) not in ("opening", "closing"):
                    continue
            elif _role(beside) == "total" and len(line.cells) > 2:
                heading = _strongest(above(lines, at, cell, rows))
                if _role(heading) in ("opening", "closing"):
                    found.append(Figure("balance", amount, at, heading))
            if role := _role(label):
                found.append(Figure(role, amount, at, label))
    return found


def carried(found: Sequence[Figure]) -> list[Figure]:
    """The balances carried forward, without the totals that stand before them on their lines."""
    return list({figure.line: figure for figure in found if figure.role == "carried"}.values())


def above(lines: Sequence[Line], at: int, cell: Cell, rows: Container[int] = ()) -> Iterator[str]:
    """The words over a cell, taking in one more line each time. Other figures in its column are passed over."""
    text = ""
    taken = 0
    for up in range(at - 1, max(at - 9, -1), -1):
        if up in rows or lines[up].page != lines[at].page or taken == 3:
            return
        over = max(lines[up].cells, key=cell.overlap)
        if over.overlap(cell) <= 0:
            continue
        if amounts.parse(over.text):
            if text:
                return
            continue
        text, taken, cell = f"{over.text} {text}".strip(), taken + 1, over
        yield text


def _with_its_unit(line: Line, cell: Cell) -> Cell:
    """A label may stand over the currency, at the other end of the box from its figure."""
    before = line.cells[line.cells.index(cell) - 1]
    return cell._replace(left=before.left) if before.left < cell.left and currencies.unit(before.text) else cell


def _strongest(labels: Iterable[str]) -> str:
    """Of "balance" and, with the line above it, "Beginning balance", the second."""
    ranked = [(_ROLES.index(role), at, label) for at, label in enumerate(labels) if (role := _role(label))]
    return min(ranked)[2] if ranked else ""


def _role(label: str) -> str | None:
    found = LABELS.find(label)
    if "aside" in found.meanings or found.unknown > (8 if label.isascii() else 14):
        return None
    return next((role for role in _ROLES if role in found.meanings), None)


def _amounts(line: Line, mark: str) -> Iterator[tuple[str, Amount, Cell]]:
    """Each amount with the words before it. One label serves a run of amounts."""
    label = ""
    spent = False
    is_sum = len(line.cells) > 2 and "=" in line.text  # in "10.00 - 4.00 + 1.00 = 7.00" no figure is negative
    for at, cell in enumerate(line.cells):
        words, amount = _split(cell.text.removesuffix(" -") if is_sum else cell.text, mark)
        if words and not currencies.unit(words) and not dates.parse(words) and not side(words):
            keep = not spent and _role(label) and not _role(words) and LABELS.find(words).unknown <= 1
            label, spent = (f"{label} {words}" if keep else words), False
        if amount:
            spent = True
            following = line.cells[at + 1].text if at + 1 < len(line.cells) else ""
            if not amount.side and len(following) <= 2 and following.isalpha():
                amount = amount._replace(side=side(following))
            yield label, amount, cell


def _split(text: str, mark: str) -> tuple[str, Amount | None]:
    if amount := amounts.parse(text, mark):
        return ("", amount) if not (amount.bare and len(text) > 7) else (text, None)
    if not dates.parse(text):
        for start in re.finditer(r"[\s:：]+", text[-40:]):
            cut = max(len(text) - 40, 0) + start.end()
            amount = amounts.parse(text[cut:], mark)
            if amount and not amount.bare and not any(end > cut for _, _, end in dates.find(text)):
                return text[:cut].strip(), amount
    return text, None
