"""HTML tables, which many banks send under the name .xls, and Excel's XML of 2003, which has the same shape."""

from html.parser import HTMLParser

from oled_bean.importers import limits
from oled_bean.importers.grid import Grid

_ROWS, _CELLS = ("tr", "row"), ("td", "th", "cell")
_BREAKS = ("p", "div", "br", "table", "caption", "li", "h1", "h2", "h3", "h4", "h5", "h6")


def grid(text: str) -> Grid:
    parser = _Parser()
    parser.feed(text.replace("<![", "<!-"))  # the parser gives up on a marked section that it does not know
    parser.close()
    return Grid(parser.rows)


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = [[""]]
        self._in_cell = self._hidden = False
        self._span = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden = tag in ("script", "style")
        if tag in _ROWS:
            limits.check(len(self.rows), 4 * limits.ROWS, "lines")
            self.rows.append([])
            self._in_cell, self._span = False, 0
        elif tag in _CELLS:
            numbers = {name: int(value[:3]) for name, value in attrs if value and value.isdecimal()}
            row = self.rows[-1]
            row += [""] * (max(self._span, numbers.get("ss:index", 0) - len(row) - 1) + 1)
            limits.check(len(row), 8 * limits.COLUMNS, "columns")
            self._in_cell, self._span = True, numbers.get("ss:mergeacross", numbers.get("colspan", 1) - 1)
        elif tag in _BREAKS:
            self._break()

    def handle_endtag(self, tag: str) -> None:
        self._hidden = False
        if tag in (*_CELLS, "table"):
            self._in_cell = False
        if tag in _BREAKS:
            self._break()

    def handle_data(self, data: str) -> None:
        if self.rows[-1] and not self._hidden:
            self.rows[-1][-1] += data

    def _break(self) -> None:
        if self._in_cell:
            self.handle_data(" ")
        else:
            self.rows.append([""])
