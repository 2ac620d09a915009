"""A summary box beside a table shares its lines, and would lend the rows its own figures."""

from collections.abc import Sequence

from oled_bean.importers.pages.lines import PageLine, Word, cell_of, lines_of
from oled_bean.importers.tables import headings

_GUTTER = 10  # points between the last column's heading and where the box may begin


def parted(words: Sequence[Word], page: int) -> list[PageLine] | None:
    """The page's lines, with the box's before the table's. None if there is no such box."""
    for line in lines_of(words, page):
        cells = [cell_of(phrase) for phrase in line.phrases]
        roles = [headings.role(cell.text) for cell in cells]
        if "amount" not in roles or "date" not in roles[: roles.index("amount")]:
            continue
        edge, top = cells[roles.index("amount")].right + _GUTTER, line.middle - 3 * line.height
        # Further columns have headings on this line; only a box has a figure there.
        if any(piece.cell.left > edge for piece in line.having("money")):
            box = [word for word in words if word.left > edge and word.bottom > top]
            above = [word for word in words if word.bottom <= top]
            table = [word for word in words if word.left <= edge and word.bottom > top]
            return [found for part in (above, box, table) for found in lines_of(part, page)]
    return None
