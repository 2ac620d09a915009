"""The statements themselves, as they were filed: the whole file, a page's picture, or the place of one row."""

import hashlib
import re
from typing import NamedTuple

from oled_bean.books import files, statements
from oled_bean.books.session import Books
from oled_bean.errors import NotFound, OledError
from oled_bean.store import model

_PICTURES = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg", b"RIFF": "image/webp"}
_LINES_AROUND = 12


class Excerpt(NamedTuple):
    """Where a row stands: on a page, at a height given as a fraction; or among lines of text."""

    file: str
    page: int | None = None
    height: float | None = None
    lines: list[str] = []
    line: int | None = None


def content(books: Books, file_id: str) -> bytes:
    with books.store.read(partial=True) as index:
        file = files.get(index, file_id)
    if not file or not file.document:
        raise NotFound("This entry does not come from a filed statement.")
    path = books.store.folder / file.document
    # The path is ledger text, which anybody can edit; the hash keeps it from naming any other file.
    if path.is_file() and path.stat().st_size == file.size:
        found = path.read_bytes()
        if hashlib.sha256(found).hexdigest() == file.hash:
            return found
    raise NotFound("The original statement is not on this machine; git does not carry it.")


def mime_of(found: bytes) -> str:
    if b"%PDF-" in found[:1024]:
        return "application/pdf"
    plain = "application/octet-stream" if b"\0" in found[:1024] else "text/plain"
    return next((mime for start, mime in _PICTURES.items() if found.startswith(start)), plain)


def picture(books: Books, file_id: str, page: int) -> tuple[bytes, str]:
    found = content(books, file_id)
    if mime_of(found).startswith("image/"):
        return found, mime_of(found)
    from oled_bean.importers import pdf

    with pdf.opened(found) as document:
        return pdf.render(document, min(max(page, 1), len(document)) - 1), "image/png"


def excerpt(books: Books, transaction_id: str) -> Excerpt:
    with books.store.read(partial=True) as index:
        entry = index.transaction(transaction_id)
    cited = [(p, source) for p in (entry.postings if entry else ()) for source in statements.sources(p.meta)]
    if not entry or not cited:
        raise NotFound("This question is not about a row of a statement.")
    posting, source = next((pair for pair in cited if pair[1].page), cited[0])
    found = content(books, source.file)
    words = {word for word in re.split(r"\W+", model.text(entry.meta, "descriptor") or entry.narration) if word}
    figure = re.sub(r"\D", "", f"{posting.number.normalize():f}")

    def likeness(line: str) -> int:
        return 3 * (figure in re.sub(r"[.,' ]", "", line)) + len(words.intersection(re.split(r"\W+", line)))

    mime = mime_of(found)
    if mime == "text/plain":
        from oled_bean.importers.delimited import decode

        lines = (decode(found) or "").splitlines()
        best = max(range(len(lines)), key=lambda at: likeness(lines[at]), default=0)
        first = max(0, best - _LINES_AROUND)
        return Excerpt(
            source.file, lines=[line[:300] for line in lines[first : best + _LINES_AROUND]], line=best - first
        )
    if mime == "application/octet-stream":
        raise NotFound("A workbook has no page to show; the Statements page links to it.")
    if mime != "application/pdf":
        return Excerpt(source.file, page=1)
    heights = _lines_by_height(found, source.page or 1)
    return Excerpt(source.file, source.page or 1, max(heights, key=lambda at: likeness(heights[at]), default=None))


def _lines_by_height(found: bytes, page: int) -> dict[float, str]:
    from oled_bean.importers import pdf

    lines: dict[float, str] = {}
    try:
        with pdf.opened(found) as document:
            sheet = document[min(page, len(document)) - 1]
            for word in pdf.page_words(sheet, sheet.get_textpage()):
                height = round((word.top + word.bottom) / 2 / sheet.rect.height, 3)
                lines[height] = f"{lines.get(height, '')} {word.text}"
    except OledError:
        raise NotFound("The statement is locked, and passwords are never kept.") from None
    return lines
