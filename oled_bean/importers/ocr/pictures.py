"""The pages of a scanned PDF, or the one page of a photo, as pictures."""

import contextlib
import io
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

from oled_bean.errors import Invalid, Usage
from oled_bean.importers import limits

if TYPE_CHECKING:
    import pymupdf
    from PIL import Image

MOST_PAGES = 100  # at some seconds each
_DPI = 300
_PAGE_PIXELS = 2480 * 3508  # A4 at 300 dpi
_MOST_ENLARGED = 6
_SENT_DPI, _SENT_SIDE = 200, 1800


class Page(Protocol):
    number: int

    def grey(self) -> Image.Image:
        """At about 300 dpi."""

    def encoded(self) -> tuple[bytes, str]:
        """For a vision model, with its media type."""


def media_type(content: bytes) -> str | None:
    if content.startswith(b"\x89PNG\r\n\x1a\n"):
        return "image/png"
    if content.startswith(b"\xff\xd8\xff"):
        return "image/jpeg"
    return "image/webp" if content[:4] == b"RIFF" and content[8:12] == b"WEBP" else None


@contextlib.contextmanager
def opened(content: bytes, password: str | None) -> Iterator[list[Page]]:
    if kind := media_type(content):
        yield [Photo(content, kind)]
    elif b"%PDF-" in content[:1024]:
        from oled_bean.importers import pdf

        with pdf.opened(content, password) as document:
            yield sheets(document, range(len(document)))
    else:
        raise Usage("this is neither a PDF nor a picture", "give a PDF, PNG, JPEG or WebP")


def sheets(document: pymupdf.Document, positions: range | list[int]) -> list[Page]:
    limits.check(len(positions), MOST_PAGES, "scanned pages")
    return [Sheet(document, position) for position in positions]


class Sheet:
    def __init__(self, document: pymupdf.Document, index: int) -> None:
        self._document, self._page, self.number = document, document[index], index + 1
        for image in self._page.get_images():
            limits.check(image[2] * image[3], limits.PIXELS, "pixels in a picture")

    def grey(self) -> Image.Image:
        from PIL import Image

        from oled_bean.importers import pdf

        # Phone apps make a page as large as its photo, one point to a pixel; then it is taken for A4.
        as_a4 = 72 * (_PAGE_PIXELS / max(abs(self._page.rect), 1)) ** 0.5
        return Image.frombytes("L", *pdf.shades(self._page, _DPI if 200 < as_a4 < 550 else max(int(as_a4), 1)))

    def encoded(self) -> tuple[bytes, str]:
        from oled_bean.importers import pdf

        dpi = min(_SENT_DPI, 72 * _SENT_SIDE / max(self._page.rect.width, self._page.rect.height, 1))
        return pdf.render(self._document, self.number - 1, max(int(dpi), 1)), "image/png"


class Photo:
    number = 1

    def __init__(self, content: bytes, kind: str) -> None:
        from PIL import Image

        self._content, self._kind = content, kind
        try:
            with warnings.catch_warnings(action="ignore"):  # about sizes, which our own limit covers
                self._image = Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "WEBP"))
                limits.check(self._image.width * self._image.height, limits.PIXELS, "pixels in a picture")
                self._image.load()
        except Image.DecompressionBombError:
            limits.check(float("inf"), limits.PIXELS, "pixels in a picture")
        except OSError, ValueError, SyntaxError, EOFError:
            raise Invalid("the picture is damaged or cut short", "save or photograph it again") from None

    def grey(self) -> Image.Image:
        from PIL import Image, ImageOps

        image = ImageOps.exif_transpose(self._image)
        if image.mode.startswith("I"):  # sixteen bits deep, which a plain conversion would clip to white
            image = image.point(lambda value: value / 256)
        elif image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        # A photo's own resolution means nothing, so it is taken for one page.
        zoom = min((_PAGE_PIXELS / image.width / image.height) ** 0.5, _MOST_ENLARGED)
        size = max(round(image.width * zoom), 1), max(round(image.height * zoom), 1)
        return image.convert("L").resize(size, Image.Resampling.LANCZOS)

    def encoded(self) -> tuple[bytes, str]:
        return self._content, self._kind
