"""Tesseract, as PyMuPDF carries it."""

import contextlib
import os
import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image

from oled_bean.errors import InputRequired, NotReady
from oled_bean.importers import pdf
from oled_bean.importers.ocr import cleaning, languages
from oled_bean.importers.ocr.mending import mended
from oled_bean.importers.ocr.pictures import Page
from oled_bean.importers.pages.lines import Word

_DPI = 300
_FIGURE = re.compile(r"\d[.,/-]\d\d")
_LEAST_FIGURES = 4  # with fewer dates and amounts than this, a page may be upside down
_SMALLEST = 64  # pixels a side


class Look(NamedTuple):
    """One way to show a page to Tesseract. Its slips differ from one to the next."""

    cleaned: bool
    zoom: float


LOOKS = (Look(True, 1), Look(True, 0.7), Look(False, 0.85), Look(True, 1.3))


class Tesseract:
    def __init__(self) -> None:
        self._folder, self._languages = languages.folder() or "", "+".join(languages.chosen())
        self._upside_down: dict[int, bool] = {}
        if not self._folder:
            raise InputRequired(
                "this is a scan, and no OCR is set up",
                f"{languages.HOW_TO_INSTALL}; or name a vision model with `oled config --ocr-base-url URL`;"
                " or have an agent read the pictures from `oled ingest prepare FILE --no-ocr`;"
                " or download the statement from the bank as PDF or CSV",
                {"ask": "ocr"},
            )

    def words(self, page: Page, look: Look = LOOKS[0]) -> list[Word]:
        image = page.grey()
        if min(image.size) < _SMALLEST:
            return []
        image = cleaning.level(image)
        if look.cleaned:
            image = cleaning.cleaned(image)
        image = image.resize(
            (round(image.width * look.zoom), round(image.height * look.zoom)), Image.Resampling.LANCZOS
        )
        if page.number in self._upside_down:
            return self._recognise(image.rotate(180) if self._upside_down[page.number] else image, look)
        upright = self._recognise(image, look)
        turned = self._recognise(image.rotate(180), look) if upright and _is_jumble(upright) else []
        self._upside_down[page.number] = _figures(turned) > _figures(upright)
        return turned if self._upside_down[page.number] else upright

    def _recognise(self, image: Image.Image, look: Look) -> list[Word]:
        rgb, dpi = image.convert("RGB").tobytes(), round(_DPI * look.zoom)
        try:
            with _hushed():
                return mended(pdf.recognise(rgb, image.size, dpi, self._languages, self._folder))
        except RuntimeError as error:
            raise NotReady(
                f"Tesseract cannot use the data in {self._folder}: {error}", languages.HOW_TO_INSTALL
            ) from None


def _figures(words: list[Word]) -> int:
    return sum(bool(_FIGURE.search(word.text)) for word in words)


def _is_jumble(words: list[Word]) -> bool:
    """Upside down, some figures still read as figures, but few of the words that hold a digit do."""
    with_digits = sum(bool(re.search(r"\d", word.text)) for word in words)
    return _figures(words) < max(_LEAST_FIGURES, with_digits / 4)


@contextlib.contextmanager
def _hushed() -> Iterator[None]:
    """Tesseract remarks on specks straight to the process's standard error, where our errors are JSON."""
    sys.stderr.flush()
    kept = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
