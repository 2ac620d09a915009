"""Each page's text by OCR, with the pages that failed marked as such."""

from collections.abc import Sequence
from typing import NamedTuple

from oled_bean.endpoint import Failed
from oled_bean.errors import NotReady
from oled_bean.importers.ocr import endpoint, pictures
from oled_bean.importers.ocr.pictures import Page
from oled_bean.importers.pages import text as layout
from oled_bean.importers.statement import OcrSettings

_MOST_FAILURES_RUNNING = 3  # then the endpoint is down, and waiting for each further page would take hours


class PageText(NamedTuple):
    page: int
    text: str
    failure: str | None = None


class Transcript(NamedTuple):
    model: str
    pages: list[PageText]

    @property
    def failed_pages(self) -> list[int]:
        return [page.page for page in self.pages if page.failure]


def page_texts(content: bytes, password: str | None, settings: OcrSettings | None) -> Transcript:
    """Of a PDF or a picture: by the endpoint if there is one, else by local Tesseract."""
    with pictures.opened(content, password) as pages:
        if settings:
            return transcribe(pages, settings)
        from oled_bean.importers.ocr.local import Tesseract

        engine = Tesseract()
        texts = layout.page_texts([engine.words(page) for page in pages])
        return Transcript("tesseract", [PageText(*numbered) for numbered in enumerate(texts, 1)])


def transcribe(pages: Sequence[Page], settings: OcrSettings) -> Transcript:
    texts: list[PageText] = []
    running: list[Failed] = []
    with endpoint.connected(settings) as server:
        model = server.model()
        for page in pages:
            if len(running) < _MOST_FAILURES_RUNNING:
                try:
                    texts.append(PageText(page.number, server.transcribe(model, *page.encoded())))
                    running = []
                    continue
                except Failed as failure:
                    if not failure.is_outage and _is_blank(page):  # the back of a sheet
                        texts.append(PageText(page.number, ""))
                        continue
                    running = [*running, failure] if failure.is_outage else []
                    reason = str(failure)
            texts.append(PageText(page.number, f"[page {page.number}: OCR failed]", reason))
    if running and running[-1].status and all(text.failure for text in texts):
        raise NotReady(str(running[-1]), "try again later, or check it with `oled doctor`")
    return Transcript(model, texts)


def _is_blank(page: Page) -> bool:
    darkest, lightest = page.grey().reduce(4).getextrema()
    return isinstance(darkest, int) and isinstance(lightest, int) and lightest - darkest < 40
