"""A summary box beside a table shares its lines, and would lend the rows its own figures."""

from collections.abc import Sequence

from oled_bean.importers.pages.lines import PageLine, Word, cell_of, lines_of
from oled_bean.importers.tables import headings
from oled_bean.importers.vocabulary import HEADINGS

_GUTTER = 10  # points between the outermost heading and where the box may begin


def parted(words: Sequence[Word], page: int) -> list[PageLine] | None:
    """The page's lines, with the box's before the table's. None if there is no such box."""
    for line in lines_of(words, page):
        cells = [cell_of(phrase) for phrase in line.phrases]
        roles = [headings.role(cell.text) if HEADINGS.find(cell.text).unknown <= 1 else "" for cell in cells]
        money = [at for at, role in enumerate(roles) if role in headings.MONEY and "date" in roles[:at]]
        if not money:
            continue
        last = money[-1]
        # A figure on this line is the box's, and so is the label before it.
        figures = [piece.cell for piece in line.having("money", "number") if piece.cell.left > cells[money[0]].right]
        if figures:
            last = max(
                (at for at in money if at + 1 < len(cells) and cells[at + 1].right < figures[0].left), default=money[0]
            )
        first = roles.index("date")
        while first and roles[first - 1] in ("reference", "description", "cheque"):
            first -= 1
        left, right, top = cells[first].left - _GUTTER, cells[last].right + _GUTTER, line.middle - 3 * line.height
        above = [word for word in words if word.bottom <= top]
        below = [word for word in words if word.bottom > top]
        boxes = [word for word in below if word.right < left], [word for word in below if word.left > right]
        if any(boxes):
            table = [word for word in below if word.right >= left and word.left <= right]
            return [found for part in (above, *boxes, table) for found in lines_of(part, page)]
    return None


def halved(words: Sequence[Word], page: int) -> list[PageLine] | None:
    """The lines of a page whose rows run down one half and on into the other. None if they do not."""
    lines = lines_of(words, page)
    starts = [
        line.pieces[at].cell.left
        for line in lines
        for at in range(1, len(line.pieces) - 2)
        if [piece.kind for piece in line.pieces[at - 1 : at + 2]] == ["money", "date", "text"]
        and line.pieces[-1].kind == "money"
    ]
    if not starts:
        return None
    edge = min(starts) - _GUTTER / 2
    shift = min(starts) - min((line.pieces[0].cell.left for line in lines if line.pieces[0].kind == "date"), default=0)
    first = [word for word in words if word.left < edge]
    second = [word._replace(left=word.left - shift, right=word.right - shift) for word in words if word.left >= edge]
    return lines_of(first, page) + lines_of(second, page)
