"""Finding the line, or the stack of lines, that heads a table on a page."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from oled_bean.importers import currencies
from oled_bean.importers.document import Cell
from oled_bean.importers.pages.lines import PageLine, Word, cell_of
from oled_bean.importers.tables import headings
from oled_bean.importers.vocabulary import FLOW, HEADINGS, LABELS

_LINKS = {"and", "or", "of", "in", "after", "und", "et", "de", "du", "y", "e", "en", "na", "nach", "po"}
_NUMBERED = re.compile(r"\d{5}")  # a line about the account
_COLUMNS = {"date", "amount", "debit", "credit", "balance", "description", "reference", "cheque"}


class Header(NamedTuple):
    first: int  # line
    last: int
    cells: Sequence[Cell]

    @property
    def panes(self) -> list[Sequence[Cell]]:
        """Tables that stand side by side repeat their headings."""
        texts = [cell.text for cell in self.cells]
        for width in range(2, len(texts) // 2 + 1):
            if len(texts) % width == 0 and texts == texts[:width] * (len(texts) // width):
                return [self.cells[at : at + width] for at in range(0, len(texts), width)]
        return [self.cells]


def find(lines: Sequence[PageLine]) -> dict[int, Header]:
    """By first line."""
    found: dict[int, Header] = {}
    floor = 0
    for at, line in enumerate(lines):
        if at < floor or not _is_words(line) or (len(line.pieces) == 1 and _NUMBERED.search(line.pieces[0].cell.text)):
            continue
        cells = _cells(line)
        if not _has_date(cells):
            # "Valuta" is a currency in some languages, and the value date where a table has no other.
            cells = [c._replace(text="Value date") if "or_date" in HEADINGS.whole(c.text) else c for c in cells]
            if not _has_date(cells):
                continue
        first = last = at
        while last - at < 3 and last + 1 < len(lines) and _stacks(lines[last + 1], lines[last], cells):
            last += 1
            cells = _stacked(cells, _cells(lines[last]))
        while at - first < 2 and first > floor and _stacks(lines[first - 1], lines[first], cells):
            first -= 1
            cells = _stacked(_cells(lines[first]), cells)
        roles = [headings.role(cell.text) for cell in cells if HEADINGS.find(cell.text).unknown < 14]
        if {"amount", "debit", "credit", "balance", "payment"} & set(roles) and 2 * sum(map(bool, roles)) >= len(cells):
            found[first] = Header(first, last, cells)
            floor = last + 1
    return found


def _has_date(cells: Sequence[Cell]) -> bool:
    return any(headings.role(cell.text) in ("date", "time") and len(cell.text) < 45 for cell in cells)


def _is_words(line: PageLine) -> bool:
    return not line.having("date", "money") and sum(map(len, line.phrases)) < 40


def _cells(line: PageLine) -> list[Cell]:
    return [cell for phrase in line.phrases for cell in _parted(phrase)]


def _parted(words: Sequence[Word]) -> list[Cell]:
    """Headings of narrow columns stand a space apart: a phrase that names two columns is two headings."""
    if len(words) > 8 or HEADINGS.find(cell_of(words).text).unknown > 2:
        return [cell_of(words)]
    for cut in range(1, len(words)):
        left, right = cell_of(words[:cut]), cell_of(words[cut:])
        if len(HEADINGS.find(cell_of(words).text).phrases) < len(HEADINGS.find(left.text).phrases) + len(
            HEADINGS.find(right.text).phrases
        ):
            continue  # the cut would break a known phrase
        before, after = HEADINGS(left.text) & _COLUMNS, HEADINGS(words[cut].text) & _COLUMNS
        after = after or (HEADINGS(right.text) & _COLUMNS if HEADINGS(words[cut].text) else frozenset())
        languages = HEADINGS.find(left.text).languages | HEADINGS.find(right.text).languages
        one_thing = (after == {"amount"} and before & {"debit", "credit", "balance"}) or (
            before <= {"cheque", "reference"} and after <= {"cheque", "reference", "date"}
        )
        joined = left.text[-1] in "/&-," or words[cut - 1].text.lower() in _LINKS
        translated = before == after and len(languages) > 1
        if before and after and not (one_thing or joined or translated):
            return [left, *_parted(words[cut:])]
    return [cell_of(words)]


def _stacks(line: PageLine, neighbour: PageLine, cells: Sequence[Cell]) -> bool:
    near = abs(line.middle - neighbour.middle) < 1.45 * min(line.height, neighbour.height) + 1
    if line.page != neighbour.page or not near or not _is_words(line) or line.having("number"):
        return False
    own = _cells(line)
    if own == _cells(neighbour) or any(_NUMBERED.search(cell.text) for cell in own):
        return False
    if len(own) == 1 and "daily" in LABELS(own[0].text):
        return False
    if len(own) == 1 and FLOW(own[0].text) & {"in", "out"} and not any(own[0].overlap(cell) > 0 for cell in cells):
        return False  # a title set in the middle of the page
    if any(
        sum(cell.overlap(other) > 2 for other in cells) > 2 or len(cell.text) > 40 or cell.text.count(" ") > 4
        for cell in own
    ):
        return False
    if (
        own[0].left < cells[0].right
        and len(line.phrases[0]) > 2
        and FLOW(cell_of(line.phrases[0]).text) & {"in", "out"}
    ):
        return False  # a section's title
    known = sum(bool(HEADINGS(cell.text) or currencies.unit_in(cell.text)) for cell in own)
    if len(line.phrases) == 1 and own[0].left < cells[min(1, len(cells) - 1)].right:  # else it is a section's title
        if (
            "cheque" in HEADINGS(own[0].text)
            and headings.role(cells[0].text) == "date"
            and own[0].left < cells[0].right
        ):
            return False
        return bool(
            HEADINGS.whole(own[0].text) & {"date", "transaction", "posted", "description", "type", "cheque"}
        ) and (len(line.phrases[0]) == 1)
    return 2 * known >= len(own) or len(own) >= 3


def _stacked(upper: Sequence[Cell], lower: Sequence[Cell]) -> list[Cell]:
    cells = []
    taken = set()
    for cell in lower:
        over = [other for other in upper if other.overlap(cell) > 0]
        taken.update(over)
        own = [other for other in over if sum(other.overlap(under) > 0 for under in lower) == 1]
        text = " ".join(part.text for part in (*over, cell))
        cells.append(Cell(text, min(part.left for part in (*own, cell)), max(part.right for part in (*own, cell))))
    return sorted([*cells, *(cell for cell in upper if cell not in taken)], key=lambda cell: cell.left)
