"""Scans through the same reader and the same proof as any page."""

import contextlib
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from oled_bean.errors import InputRequired, Invalid, NotReady, OledError, Usage
from oled_bean.importers import grid, proof
from oled_bean.importers.ocr import languages, pictures, replies, text
from oled_bean.importers.ocr.pictures import Page
from oled_bean.importers.pages.lines import Word
from oled_bean.importers.pages.read import read_pdf, read_words
from oled_bean.importers.statement import Hints, OcrSettings, Reading, Row
from oled_bean.importers.tables import doubts
from oled_bean.importers.tables.interpret import interpret

if TYPE_CHECKING:
    import pymupdf

_ACCEPT = "compare the rows with the page; --accept posts them as read, unproven"


def read_with_scans(
    content: bytes, document: pymupdf.Document, words: list[list[Word]], scanned: list[int], hints: Hints
) -> Reading:
    """A PDF of which the pages at `scanned` are pictures. Beside pages of text, those are often just cheques."""
    typed = None
    if len(scanned) < len(words):
        with contextlib.suppress(Usage):
            typed = read_pdf(content, words, hints)
    if typed and not hints.ocr and not languages.installed():
        problem = f"page {scanned[0] + 1} is a picture, which may hold rows, and no OCR is set up"
        return typed._replace(doubt=typed.doubt or doubts.about_file(problem, languages.HOW_TO_INSTALL))
    if typed and _is_sound(typed) and all(row.balance is None for row in _rows(typed)):
        return typed  # proved from end to end, where running balances alone could stop short
    try:
        # An endpoint's tables and a text layer's words cannot be joined, so it gets every page.
        scan = read_scan(pictures.sheets(document, range(len(words)) if hints.ocr else scanned), words, hints)
    except Usage:
        if not typed:
            raise
        return typed
    return typed if typed and len(_rows(scan)) <= len(_rows(typed)) and _is_sound(typed) else scan


def read_scan(pages: Sequence[Page], words: Sequence[Sequence[Word]], hints: Hints) -> Reading:
    """`words` has the text layer of every page; those of `pages` are replaced."""
    if hints.ocr:
        return _by_endpoint(pages, hints.ocr, hints)
    from oled_bean.importers.ocr.local import LOOKS, Tesseract

    engine = Tesseract()
    readings: list[Reading] = []
    errors: list[OledError] = []
    for look in LOOKS:
        seen = {page.number: engine.words(page, look) for page in pages}
        try:
            readings.append(read_words([seen.get(at, own) for at, own in enumerate(words, 1)], hints, "scan"))
        except (Usage, Invalid, InputRequired) as error:
            errors.append(error)
        if not readings and len(errors) > 1:
            hint = "photograph the whole page flat and sharp, and check its language with `oled doctor`"
            raise Usage(errors[0].message, hint) if isinstance(errors[0], Usage) else errors[0]
        if any(_is_sound(reading) and not _unsure(reading, readings) for reading in readings):
            break
        if len(readings) > 1 and _gist(readings[-1]) == _gist(readings[-2]):
            break  # it is what the page says, and looking again would not make it tie
    return _best(readings)


def _best(readings: Sequence[Reading]) -> Reading:
    """Arithmetic proves amounts only. A date or an account number stands when two looks saw it alike."""

    def merit(reading: Reading) -> tuple[bool, bool, int]:
        alone = len(_unconfirmed(reading, readings))
        return _is_sound(reading), _ties(reading), len(_rows(reading)) - 2 * alone

    best = max(readings, key=merit)
    numbers = Counter(number for reading in readings for number in {item.number for item in reading.statements})
    statements = [item if numbers[item.number] > 1 else item._replace(number=None) for item in best.statements]
    doubt = best.doubt
    if _is_sound(best) and (problem := _unsure(best, readings)):
        doubt = doubts.about_file(problem, _ACCEPT)
    return best._replace(statements=statements, doubt=doubt)


def _unsure(reading: Reading, readings: Sequence[Reading]) -> str | None:
    """What the other looks leave in doubt about a reading that ties."""
    if alone := _unconfirmed(reading, readings):
        return f"the date of {proof.name(alone[0])} is not clear enough to be sure of"
    # Running balances still tie when the first or the last row is lost.
    counts, own = [len(_rows(other)) for other in readings], len(_rows(reading))
    if max(counts) > own and counts.count(own) <= sum(count > own for count in counts):
        return f"{own} rows tie, but the page seems to hold {max(counts)}"
    return None


def _unconfirmed(reading: Reading, readings: Sequence[Reading]) -> list[Row]:
    """The rows whose dates no other look gave to a row of the same amount or wording."""
    others = [row for other in readings if other is not reading for row in _rows(other)]
    known = {(row.date, row.posted, trait) for row in others for trait in (abs(row.amount), row.description) if trait}
    return [
        row
        for row in _rows(reading)
        if not {(row.date, row.posted, abs(row.amount)), (row.date, row.posted, row.description)} & known
    ]


def _by_endpoint(pages: Sequence[Page], settings: OcrSettings, hints: Hints) -> Reading:
    transcript = text.transcribe(pages, settings)
    grids = [replies.grid(page.text, page.page) for page in transcript.pages if not page.failure]
    failed = [page for page in transcript.pages if page.failure]
    if not failed:
        return interpret(grid.document("scan", grids, hints.columns), hints)
    problem = f"OCR failed on page {', '.join(str(page.page) for page in failed)}: {failed[0].failure}"
    hint = "run it again, or choose another model with `oled config --ocr-model ID`"
    try:
        reading = interpret(grid.document("scan", grids, hints.columns), hints)
    except Usage:
        raise NotReady(problem, hint, {"failed_pages": transcript.failed_pages}) from None
    # Running balances tie as far as they go, so the proof alone would not miss a last page.
    return reading._replace(doubt=InputRequired(problem, hint, {"ask": "ocr", "failed_pages": transcript.failed_pages}))


def _rows(reading: Reading) -> list[Row]:
    return [row for statement in reading.statements for row in statement.rows]


def _gist(reading: Reading) -> object:
    return [(item.opening, item.closing, [(*row[:2], row.balance) for row in item.rows]) for item in reading.statements]


def _ties(reading: Reading) -> bool:
    return all(statement.proof == "tied" for statement in reading.statements)


def _is_sound(reading: Reading) -> bool:
    return _ties(reading) and not reading.doubt
