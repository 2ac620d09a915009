"""CSV, TSV and their like."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from oled_bean.errors import Invalid
from oled_bean.importers import dates, limits, plain_text
from oled_bean.importers.grid import Grid

_DELIMITERS = "\t;,|~"
_FORMULA = re.compile(r'^="(.*)"$')  # how exports stop a spreadsheet from reformatting a cell


def decode(content: bytes) -> str | None:
    """The text of a file, or None if it is not text."""
    import chardet

    eras = ~chardet.EncodingEra.MAINFRAME  # markup with a stray accent scores as well in EBCDIC
    encoding = chardet.detect(content, encoding_era=eras, max_bytes=len(content) or 1)["encoding"]
    return content.decode(encoding, "replace").removeprefix("\ufeff") if encoding else None


def grid(text: str) -> Grid:
    limits.check(text.count("\n"), 4 * limits.ROWS, "lines")
    text = text.replace("\0", "").rstrip("\x1a")
    try:
        text = _unwrapped(text)
        delimiter = max(_DELIMITERS, key=lambda candidate: _steadiness(text[:50_000], candidate))
        if not _steadiness(text[:50_000], delimiter)[0] and (padded := plain_text.rows(text)) and _are_dated(padded):
            return Grid(padded)
        rows = list(_rows(text, delimiter))
    except csv.Error as error:
        raise Invalid(f"the file is damaged: {error}", "look for a quote that is never closed") from None
    _refuse_swallowed_rows(rows, delimiter)
    return Grid([[_FORMULA.sub(r"\1", cell) if cell[:1] == "=" else cell for cell in row] for row in rows])


def _unwrapped(text: str) -> str:
    """A spreadsheet that took each line for one cell saves it in quotes."""
    head = [row for row in islice(_rows(text[:50_000], ","), 20) if row]
    if head and all(len(row) == 1 and row[0].count(",") > 1 and not set(row[0]) & set(";\t|") for row in head):
        return "\n".join(map(",".join, _rows(text, ",")))
    return text


def _rows(text: str, delimiter: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)


def _steadiness(text: str, delimiter: str) -> tuple[int, int, int]:
    """The right delimiter leaves dates alone in their cells, and gives most rows one width."""
    rows = [row for row in islice(_rows(text, delimiter), 120) if len(row) > 1]
    dated = _are_dated(rows)
    ((width, count),) = Counter(map(len, rows)).most_common(1) or [(0, 0)]
    return dated, count if width > 2 else 0, width


def _are_dated(rows: list[list[str]]) -> int:
    return sum(any(dates.parse(cell.strip()) for cell in row[:40]) for row in rows[:120] if len(row) > 1)


def _refuse_swallowed_rows(rows: list[list[str]], delimiter: str) -> None:
    """A quote that is never closed takes the rows after it into one cell, where they would vanish."""
    for number, row in enumerate(rows, 1):
        for cell in row:
            for line in cell.split("\n")[1:] if "\n" in cell else ():
                fields = [field.strip('" ') for field in line.split(delimiter)]
                if len(fields) >= max(len(row) - 1, 2) and any(dates.parse(field) for field in fields):
                    raise Invalid(
                        f"a quote on line {number} is never closed, and swallows the rows after it",
                        "close or remove that quote, or download the file again",
                    )
