"""The one doorway to PyMuPDF: decrypting, words with their places, and pictures of pages."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pymupdf

from oled_bean.errors import InputRequired, Invalid
from oled_bean.importers import limits
from oled_bean.importers.pages.lines import Word

_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_PRESERVE_WHITESPACE
_DAMAGE = (RuntimeError, pymupdf.mupdf.FzErrorBase)
_AGAIN = "download it again"


@contextmanager
def opened(content: bytes, password: str | None = None) -> Iterator[pymupdf.Document]:
    """Decrypted in memory only."""
    pymupdf.TOOLS.mupdf_display_errors(False)  # they would go to standard output
    pymupdf.TOOLS.mupdf_display_warnings(False)
    try:
        with pymupdf.open(stream=content, filetype="pdf") as document:
            # Asking `needs_pass` again after this would undo the decryption.
            if document.needs_pass and not (password and document.authenticate(password)):
                raise InputRequired(
                    "the password is wrong" if password else "the PDF is locked with a password",
                    "give it with --password-stdin or --password",
                    {"ask": "password"},
                )
            if document.is_repaired and b"%%EOF" not in content[-4096:]:
                raise Invalid("the PDF is cut short", _AGAIN)
            if not document.page_count:
                raise Invalid("the PDF is damaged: it has no pages", _AGAIN)
            limits.check(document.page_count, limits.PAGES, "pages")
            yield document
    except _DAMAGE as error:
        raise Invalid(f"the PDF is damaged: {error}", _AGAIN) from None
    finally:
        pymupdf.TOOLS.reset_mupdf_warnings()


def words(document: pymupdf.Document) -> list[list[Word]]:
    """A list for each page, empty where it has no text layer."""
    try:
        return [page_words(page, page.get_textpage(flags=_FLAGS)) for page in document.pages()]
    except (ValueError, IndexError) as error:  # a broken tree of pages
        raise Invalid(f"the PDF is damaged: {error}", _AGAIN) from None


def page_words(page: pymupdf.Page, textpage: pymupdf.TextPage) -> list[Word]:
    """Upright, and without what runs across the page's main direction: watermarks and notes in the margin."""
    found = textpage.extractWORDS()
    limits.check(len(found), limits.WORDS_ON_PAGE, "words on a page")
    directions = {
        (block["number"], at): (round(line["dir"][0], 1), round(line["dir"][1], 1))
        for block in textpage.extractDICT()["blocks"]
        for at, line in enumerate(block.get("lines", ()))
    }
    runs = [directions.get((word[5], word[6]), (1, 0)) for word in found]
    main = Counter(runs).most_common(1)[0][0] if runs else (1, 0)
    return [_upright(word, main) for word, run in zip(found, runs, strict=True) if run == main]


def render(document: pymupdf.Document, index: int, dpi: int = 150) -> bytes:
    """One page as a PNG."""
    page = document[index]
    limits.check(page.rect.width * page.rect.height * (dpi / 72) ** 2, limits.PIXELS, "pixels")
    picture: bytes = page.get_pixmap(dpi=dpi).tobytes("png")
    return picture


def _upright(word: Any, direction: tuple[float, float]) -> Word:
    left, top, right, bottom, text = word[:5]
    if direction == (0, -1):
        return Word(-bottom, left, -top, right, text)
    if direction == (0, 1):
        return Word(top, -right, bottom, -left, text)
    if direction == (-1, 0):
        return Word(-right, -bottom, -left, -top, text)
    return Word(left, top, right, bottom, text)


def scanned(document: pymupdf.Document, pages: list[list[Word]]) -> list[int]:
    """Which pages are pictures, with no text but perhaps a scanner's stamp. `pages` are the document's words."""
    bare = [document[index] for index, found in enumerate(pages) if len(found) < 12]
    if not any(pages):  # their letters may be drawn as outlines
        return [page.number for page in bare]
    covered = (sum(abs(pymupdf.Rect(image["bbox"])) for image in page.get_image_info()) for page in bare)
    return [page.number for page, area in zip(bare, covered, strict=True) if area > abs(page.rect) / 3]


def recognise(rgb: bytes, size: tuple[int, int], dpi: int, languages: str, data_folder: str) -> list[Word]:
    """The words that Tesseract sees in a picture, line by line. Raises RuntimeError if it cannot start."""
    pymupdf.TOOLS.mupdf_display_errors(False)
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, *size, rgb, False)
    pixmap.set_dpi(dpi, dpi)
    try:
        layer = pixmap.pdfocr_tobytes(compress=False, language=languages, tessdata=data_folder)
    except pymupdf.mupdf.FzErrorBase as error:
        raise RuntimeError(str(error)) from None
    with pymupdf.open(stream=layer) as document:
        return [Word(*word[:5]) for word in document[0].get_text("words")]


def shades(page: pymupdf.Page, dpi: int) -> tuple[tuple[int, int], bytes]:
    """The page's size in pixels, and a byte of grey for each."""
    limits.check(abs(page.rect) * (dpi / 72) ** 2, limits.PIXELS, "pixels")
    pixmap = page.get_pixmap(dpi=dpi, colorspace=pymupdf.csGRAY)
    return (pixmap.width, pixmap.height), pixmap.samples
