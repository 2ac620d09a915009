"""Any statement file as something that an agent can read: aligned text or, only when asked, page images."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from oled_bean.errors import InputRequired, Usage
from oled_bean.importers import dates, delimited, grid
from oled_bean.importers.document import Cell, Line
from oled_bean.importers.ocr import languages, pictures
from oled_bean.importers.ocr.text import Transcript, page_texts
from oled_bean.importers.statement import Hints
from oled_bean.importers.tables import holder

DPI = 200
_WIDEST_COLUMN = 60


class Extracted(NamedTuple):
    source: Literal["text-layer", "ocr", "raster", "original"]
    text_layer: Literal["none", "partial", "complete"]
    texts: Sequence[str] = ()  # one for each page
    images: Sequence[bytes] = ()
    failed: Sequence[int] = ()  # pages that could not be read
    transcript: Transcript | None = None


def is_page(content: bytes) -> bool:
    return b"%PDF-" in content[:1024] or bool(pictures.media_type(content))


def extract(content: bytes, hints: Hints, *, rescan: bool, images: bool) -> Extracted:
    """`images` hands over a scan's pages as they are. `rescan` takes every PDF for a scan."""
    if pictures.media_type(content):
        if not images:
            return _by_ocr(content, hints, [""], [0])
        with pictures.opened(content, None):
            return Extracted("original", "none", images=[content])
    if is_page(content):
        return _pdf(content, hints, rescan=rescan, images=images)
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from oled_bean.importers import spreadsheets

        return Extracted("text-layer", "complete", [_aligned(sheet) for sheet in spreadsheets.grids(content)])
    text = delimited.decode(content) if content.strip() else None
    if text is None:
        raise Usage("this is not a kind of file that can be read", "give a statement as a PDF, a picture or an export")
    return Extracted("text-layer", "complete", ["\n".join(text.splitlines())])


def holder_in(text: str) -> list[str]:
    """The name and address block of a first page, for when the reader could make nothing of it."""
    lines = []
    for printed in text.splitlines()[:60]:
        if re.search(r"\d[.,]\d\d\b(?![./-])", printed) and any(dates.find(printed)):
            break  # the rows have begun
        phrases = re.finditer(r"[^\s|*#<>]+(?: [^\s|*<>]+)*", re.sub(r"</?\w+>", "  ", printed))
        lines.append(Line([Cell(found[0], *found.span()) for found in phrases], page=1))
    return holder.find(lines, None)


def _pdf(content: bytes, hints: Hints, *, rescan: bool, images: bool) -> Extracted:
    from oled_bean.importers import pdf
    from oled_bean.importers.pages import text as layout

    with pdf.opened(content, hints.password) as document:
        words = pdf.words(document)
        scanned = list(range(len(words))) if rescan else pdf.scanned(document, words)
        if scanned and images:
            pages = [
                pdf.render(document, sheet.number - 1, DPI) for sheet in pictures.sheets(document, range(len(words)))
            ]
            return Extracted("raster", "none" if len(scanned) == len(words) else "partial", images=pages)
    texts = layout.page_texts(words)
    return _by_ocr(content, hints, texts, scanned) if scanned else Extracted("text-layer", "complete", texts)


def _by_ocr(content: bytes, hints: Hints, texts: list[str], scanned: list[int]) -> Extracted:
    """Pages that have text of their own keep it, since that is exact."""
    partly = len(scanned) < len(texts)
    if hints.ocr or languages.installed():
        transcript = page_texts(content, hints.password, hints.ocr)
        mixed = [transcript.pages[at].text if at in scanned else text for at, text in enumerate(texts)]
        failed = [page for page in transcript.failed_pages if page - 1 in scanned]
        return Extracted("ocr", "partial" if partly else "none", mixed, failed=failed, transcript=transcript)
    if partly:
        mixed = [f"[page {at + 1}: a picture, and no OCR]" if at in scanned else text for at, text in enumerate(texts)]
        return Extracted("text-layer", "partial", mixed, failed=[at + 1 for at in scanned])
    raise InputRequired(
        "this is a scan, and no OCR is set up",
        f"{languages.HOW_TO_INSTALL}, or name an endpoint with `oled config --ocr-base-url URL`;"
        " or add --no-ocr to get page images, which cannot be masked",
        {"ask": "ocr"},
    )


def _aligned(sheet: grid.Grid) -> str:
    rows = [[" ".join(cell.split()) for cell in row] for row in sheet.rows if any(row)]
    widths: dict[int, int] = {}
    for row in rows:
        for at, cell in enumerate(row):
            widths[at] = max(widths.get(at, 0), min(len(cell), _WIDEST_COLUMN))
    return "\n".join("  ".join(cell.ljust(widths[at]) for at, cell in enumerate(row)).rstrip() for row in rows)
