"""Which reader a file's content calls for. Its name is never trusted."""

from oled_bean.errors import Usage
from oled_bean.importers import delimited, grid
from oled_bean.importers.exchange.read import read_archive, read_exchange
from oled_bean.importers.ocr import pictures
from oled_bean.importers.statement import Hints, Reading
from oled_bean.importers.tables.interpret import interpret

SUPPORTED = "give a statement as PDF, CSV, XLS, XLSX, OFX, QIF, MT940, CAMT.053, PNG, JPEG or WebP"


def read(content: bytes, hints: Hints) -> Reading:
    if kind := pictures.media_type(content):
        from oled_bean.importers.ocr.read import read_scan

        return read_scan([pictures.Photo(content, kind)], [[]], hints)
    if b"%PDF-" in content[:1024]:
        return _read_pdf(content, hints)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from oled_bean.importers import spreadsheets

        return read_archive(content) or spreadsheets.read(content, hints)
    text = delimited.decode(content)
    if text is None:
        raise Usage("this is not a kind of file that can be read", SUPPORTED)
    if reading := read_exchange(text, hints):
        return reading
    if text.lstrip().startswith("<") and "<table" in text.lower():
        from oled_bean.importers import markup

        return interpret(grid.document("html", [markup.grid(text)], hints.columns), hints)
    return interpret(grid.document("csv", [delimited.grid(text)], hints.columns), hints)


def _read_pdf(content: bytes, hints: Hints) -> Reading:
    from oled_bean.importers import pdf
    from oled_bean.importers.pages.read import read_pdf

    with pdf.opened(content, hints.password) as document:
        words = pdf.words(document)
        if not (scanned := pdf.scanned(document, words)):
            return read_pdf(content, words, hints)
        from oled_bean.importers.ocr.read import read_with_scans

        return read_with_scans(content, document, words, scanned, hints)
