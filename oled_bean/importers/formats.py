"""Which reader a file's content calls for. Its name is never trusted."""

from oled_bean.errors import Usage
from oled_bean.importers import delimited, grid
from oled_bean.importers.statement import Hints, Reading
from oled_bean.importers.tables.interpret import interpret

SUPPORTED = "give a statement as PDF, CSV, XLS or XLSX"


def read(content: bytes, hints: Hints) -> Reading:
    if b"%PDF-" in content[:1024]:
        from oled_bean.importers import pdf
        from oled_bean.importers.pages.read import read_words

        with pdf.opened(content, hints.password) as document:
            return read_words(pdf.words(document), hints, "pdf")
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from oled_bean.importers import spreadsheets

        return spreadsheets.read(content, hints)
    text = delimited.decode(content)
    if text is None:
        raise Usage("this is not a kind of file that can be read", SUPPORTED)
    if text.lstrip().startswith("<") and "<table" in text.lower():
        from oled_bean.importers import markup

        return interpret(grid.document("html", [markup.grid(text)], hints.columns), hints)
    return interpret(grid.document("csv", [delimited.grid(text)], hints.columns), hints)
