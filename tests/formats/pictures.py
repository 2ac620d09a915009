"""A statement as a scanner or a camera would give it."""

import io

import pymupdf
from PIL import Image

from tests.formats.files import OPENING, ROWS

HEADING = ("Date", "Description", "Money out", "Money in", "Balance")
PREAMBLE = (
    "Kestrel Bank",
    "Account number: 55554417",
    "Statement period: 1 March 2026 to 31 March 2026",
    "Currency: EUR",
)


def table():
    lines, balance = [("", "Opening balance", "", "", f"{OPENING:,}")], OPENING
    for date, amount, text in ROWS:
        balance += amount
        sides = (f"{-amount:,}", "") if amount < 0 else ("", f"{amount:,}")
        lines.append((f"{date:%d %b %Y}", text, *sides, f"{balance:,}"))
    return [*lines, ("", "Closing balance", "", "", f"{balance:,}")]


def typeset(document, lines, preamble=PREAMBLE):
    """With a dark heading band and ruled rows, which defeat plain OCR."""
    page = document.new_page(width=595, height=421)
    for at, text in enumerate(preamble):
        page.insert_text((50, 50 + 18 * at), text, fontsize=10)
    page.draw_rect((45, 135, 550, 157), color=None, fill=(0.1, 0.15, 0.3))
    for at, line in enumerate([HEADING, *lines]):
        y = 150 + 22 * at
        page.draw_line((45, y + 7), (550, y + 7), width=0.5)
        for column, (x, text) in enumerate(zip((50, 140, 370, 455, 545), line, strict=True)):
            x -= pymupdf.get_text_length(text, fontsize=10) if column > 1 else 0
            page.insert_text((x, y), text, fontsize=10, color=(0, 0, 0) if at else (1, 1, 1))
    return page


def photo(format="PNG", angle=0, lines=None, preamble=PREAMBLE):
    document = pymupdf.open()
    image = Image.open(io.BytesIO(typeset(document, lines or table(), preamble).get_pixmap(dpi=200).tobytes()))
    saved = io.BytesIO()
    image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white").save(saved, format)
    return saved.getvalue()


def scanned_pdf(*photos, typed=None, password=None):
    document = pymupdf.open()
    if typed:
        typeset(document, typed)
    for content in photos:
        page = document.new_page(width=595, height=421)
        page.insert_image(page.rect, stream=content)
    locked = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "user_pw": password} if password else {}
    return document.tobytes(deflate=True, **locked)
