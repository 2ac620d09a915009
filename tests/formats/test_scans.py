"""Local OCR, through the real Tesseract."""

import pytest

from oled_bean.errors import InputRequired, Invalid
from oled_bean.importers import limits
from oled_bean.importers.ocr import languages, local, pictures
from oled_bean.importers.ocr.mending import mended
from oled_bean.importers.ocr.text import page_texts
from oled_bean.importers.pages.lines import Word
from oled_bean.importers.read import objection
from tests.formats.files import ROWS, figures, reading
from tests.formats.pictures import photo, scanned_pdf, table

needs_tesseract = pytest.mark.skipif("eng" not in languages.installed(), reason="needs tesseract-ocr-eng")


@pytest.fixture
def no_ocr(monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))


@pytest.fixture(scope="module")
def words():
    with pictures.opened(photo(angle=179), None) as (page,):
        return local.Tesseract().words(page)


@needs_tesseract
@pytest.mark.parametrize(("format", "angle"), [("JPEG", 2.5), ("WEBP", -90)])
def test_a_crooked_photo_is_read_and_proved(format, angle):
    found = reading(photo(format, angle))
    (statement,) = found.statements
    assert (found.format, objection(found), statement.proof) == ("scan", None, "tied")
    assert figures(statement.rows) == figures(ROWS)


@needs_tesseract
def test_a_locked_pdf_with_one_page_of_text_and_one_scanned():
    content = scanned_pdf(photo(lines=table()[3:], preamble=()), typed=table()[:3], password="sesame")
    found = reading(content, password="sesame")
    assert not objection(found)
    assert [(*row[:2], row.page) for row in found.statements[0].rows] == [
        (*row[:2], page) for row, page in zip(ROWS, (1, 1, 2, 2), strict=True)
    ]


@needs_tesseract
def test_a_scan_with_a_row_missing_is_held(monkeypatch, words):
    lost = next(word.top for word in words if word.text == "Salary")
    monkeypatch.setattr(local.Tesseract, "words", lambda *_: [word for word in words if word.top != lost])
    assert "disagree" in objection(reading(photo())).message


@needs_tesseract
def test_a_last_row_that_one_look_loses_is_not_lost(monkeypatch, words):
    last = next(word.top for word in words if word.text == "Otter")
    looks = iter([[word for word in words if word.top < last], words, words])
    monkeypatch.setattr(local.Tesseract, "words", lambda *_: next(looks))
    found = reading(photo())
    assert (figures(found.statements[0].rows), objection(found)) == (figures(ROWS), None)


@needs_tesseract
def test_the_text_of_each_page():
    transcript = page_texts(scanned_pdf(photo()), None, None)
    assert (transcript.model, transcript.failed_pages) == ("tesseract", [])
    assert any("Salary" in line and "2,150.00" in line for line in transcript.pages[0].text.splitlines())


@needs_tesseract
def test_a_date_that_no_two_looks_agree_on_is_held(monkeypatch, words):
    days = iter(["21", "22", "23", "24"])

    def smudged(self, page, look):
        day = next(days)
        return [word._replace(text=day) if word.text == "27" else word for word in words]

    monkeypatch.setattr(local.Tesseract, "words", smudged)
    assert "not clear enough" in objection(reading(photo())).message


@pytest.mark.parametrize(
    ("seen", "meant"),
    [
        ("O07 Feb", "07 Feb"),
        ("“2.90 |", "2.90"),
        ("5.244.00", "5244.00"),
        ("20745 .98", "20745.98"),
        ("S 4.50", "$ 4.50"),
    ],
)
def test_slips_around_figures_are_mended(seen, meant):
    words = [Word(30 * at, 0, 30 * at + 27, 10, text) for at, text in enumerate(seen.split())]
    assert " ".join(word.text for word in mended(words)) == meant


def test_with_no_ocr_the_ways_forward_are_named(no_ocr):
    with pytest.raises(InputRequired, match="no OCR") as raised:
        reading(photo())
    assert all(way in raised.value.hint for way in ("tesseract-ocr-eng", "--ocr-base-url", "ingest prepare"))
    assert "page 2 is a picture" in objection(reading(scanned_pdf(photo(), typed=table()[:3]))).message


def test_broken_and_huge_pictures_are_refused(monkeypatch):
    with pytest.raises(Invalid, match="cut short"):
        reading(photo("JPEG")[:9000])
    monkeypatch.setattr(limits, "PIXELS", 1_000_000)
    for content in (photo(), scanned_pdf(photo())):
        with pytest.raises(Invalid, match="pixels"):
            reading(content)
