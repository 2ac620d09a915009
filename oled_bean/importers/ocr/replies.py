"""A vision model's transcript of a page, in Markdown or HTML or both, as a grid."""

import html
import re

from oled_bean.importers import markup
from oled_bean.importers.grid import Grid

_HTML_TABLE = re.compile(r"(<table\b.*?</table\s*>)", re.IGNORECASE | re.DOTALL)
_ASIDES = re.compile(r"<(figure|page_number)>[^<]*</\1>|^```.*", re.MULTILINE)
_TAG = re.compile(r"</?(?:br|b|i|u|p|em|strong|su[bp]|span|div|center|h\d|figure)\b[^<>]*>", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<![*\w])(\*\*|__|`)(?=[^\s*])([^*`\n]+)\1(?![*\d])")  # but not the mask of **** 4417
_DIVIDER = re.compile(r"[\s|:]*-[-\s|:]*")
_BAR = re.compile(r"(?<!\\)\|")


def grid(text: str, page: int) -> Grid:
    rows: list[list[str]] = []
    for at, part in enumerate(_HTML_TABLE.split(_ASIDES.sub("", text))):
        if at % 2:
            rows += [[_plain(cell) for cell in row] for row in markup.grid(part).rows]
        else:
            rows += [_cells(line.strip()) for line in part.splitlines() if not _DIVIDER.fullmatch(line)]
    return Grid(rows, page)


def _cells(line: str) -> list[str]:
    cells = _BAR.split(re.sub(r"^(?:\||#+ |[-*>] (?![\d$]))", "", line))
    return [html.unescape(_plain(_TAG.sub(" ", cell))) for cell in cells]


def _plain(cell: str) -> str:
    return re.sub(r"\\([^\w\s])", r"\1", _EMPHASIS.sub(r"\2", cell)).strip()
