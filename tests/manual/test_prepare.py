"""`ingest list` and `ingest prepare`, and mending the reader's draft."""

import io
from decimal import Decimal
from pathlib import Path

import openpyxl
import pymupdf
import pytest

from oled_bean import wire
from oled_bean.importers.ocr import languages
from tests.formats.pictures import table
from tests.formats.test_endpoint import TWO_PAGES, markdown, said, server
from tests.manual.conftest import misprinted_card, row

__all__ = ["server"]

HOLDER = ["MARGARET OKONKWO", "14 Alder Row", "Portland, OR 97209"]


def drop(oled, name, content):
    path = oled.config.data_dir / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content)
    return path


def letter(*lines, **options):
    document = pymupdf.open()
    document.new_page().insert_text((50, 60), "\n".join(lines))
    return document.tobytes(**options)


def scan_of(content):
    document = pymupdf.open()
    page = document.new_page(width=612, height=792)
    page.insert_image(page.rect, pixmap=pymupdf.open(stream=content)[0].get_pixmap(dpi=50))
    return document.tobytes()


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setattr(languages, "installed", list)


def test_an_agent_mends_the_one_row_that_the_reader_missed(oled, agent, ingest, papers, usd):
    ingest(drop(oled, "april.pdf", misprinted_card()), code=6)
    prepared = oled("ingest", "prepare", "april.pdf").row
    file, (statement,) = prepared["file_id"], prepared["statements"]
    assert (
        prepared.items() >= {"kind": "text", "source": "text-layer", "text_layer": "complete", "page_count": 1}.items()
    )
    assert statement.items() >= {"proof": "failed", "closing": Decimal("160.50"), "rows": 2, "to": "2026-04-30"}.items()
    assert "48.00" in statement["failure"]
    lines = Path(prepared["document"]).read_text().splitlines()
    rows = [line for line in lines if line.startswith("04/")]
    assert lines[0] == "--- page 1 ---" and len(rows) == 2 and len(rows[0]) == len(rows[1])
    card = statement["account"]
    assert oled("ingest", "commit", "--file", file, "--input", prepared["draft"], "--quiet").rows == []
    assert "a row of 48.00 (a charge)" in agent.done(file, "160.50", account=card, code=6).error["hint"]
    assert "ingest done" in ingest(oled.config.data_dir / "april.pdf", None, "--accept", code=6).error["hint"]
    agent.commit(file, row("04-09", "-48", "LUNA GRILL", account=card))
    assert agent.done(file, "160.50", account=card).row["reconciliation"]["date"] == "2026-04-30"
    assert ingest(papers.card("05-01", "05-31", "160.50", "05-02 -1.00 KIOSK")).row["account"] == card
    assert usd("Liabilities") == Decimal("-161.50")


def test_a_file_that_the_reader_has_posted_is_not_posted_again_by_an_agent(oled, agent, ingest, papers, usd):
    path = papers.bank("03-01", "03-31", "100.00", "03-04 -4.50 SQ *MOTH CAFE 0442")
    account = ingest(path).row["account"]
    file = oled("ingest", "prepare", path).row["file_id"]
    rows = [
        row("03-04", "-4.50", "Coffee", account="usd:asset:mine"),
        row("03-05", "-1", "Gum", account="usd:asset:mine"),
    ]
    assert [line.get("duplicate") for line in agent.commit(file, *rows, code=7).rows] == [True, None]
    agent.done(file, "95.50", account=account)
    agent.done(file, "95.51", account=account, code=6)
    assert usd("Assets") == Decimal("95.50") and "Assets:Mine" not in oled.text()


def test_the_printed_period_keeps_like_rows_of_two_statements_apart(oled, agent, papers, usd):
    march = papers.card("03-01", "03-28", "0.00", "03-10 -1.00 KIOSK", "03-28 -4.50 MOTH CAFE")
    april = papers.card("03-29", "04-28", "5.50", "03-28 -4.50 MOTH CAFE", "04-02 -1.00 KIOSK", "04-09 -2.00 KIOSK")
    for path, closing in ((march, "5.50"), (april, "13.00")):
        prepared = oled("ingest", "prepare", path).row
        committed = oled("ingest", "commit", "--file", prepared["file_id"], "--input", prepared["draft"])
        assert committed.summary["duplicates"] == 0
        agent.done(prepared["file_id"], closing, account=prepared["statements"][0]["account"])
    assert usd("Expenses") == 13


def test_a_scan_is_sent_to_the_ocr_endpoint_once(oled, server):
    server.replies = [said("\n".join([*HOLDER, markdown(table())])), (200, "nonsense")]
    oled("config", "--ocr-base-url", server.settings.base_url)
    prepared = oled("ingest", "prepare", drop(oled, "scan.pdf", TWO_PAGES), code=7).row
    assert (prepared["source"], prepared["failed_pages"], prepared["statements"][0]["rows"]) == ("ocr", [2], 4)
    text = Path(prepared["document"]).read_text()
    assert "[page 2: OCR failed]" in text and "OKONKWO" not in text and len(server.requests) == 2


@pytest.mark.parametrize("has_table", [True, False])
def test_what_is_written_for_the_agent_is_masked(oled, has_table):
    lines = [
        f"{a:14}{b:44}{c:>9}"
        for a, b, c in [
            ("Date", "Description", "Amount"),
            ("2026-03-04", "FROM MARGARET OKONKWO", "1,204.50"),
            ("2026-03-05", "KIOSK", "-3.00"),
        ]
    ]
    document = pymupdf.open(
        stream=letter(*HOLDER, "", "margaret@example.com", "DE89370400440532013000", "Card 378282246310005")
    )
    document[0].insert_text(
        (50, 300), "\n".join(lines if has_table else ["On 2026-03-04 you had 1,204.50."]), fontname="cour"
    )
    path = drop(oled, "march.pdf", document.tobytes())
    secrets = ["OKONKWO", "Alder", "example.com", "370400440532", "378282246"]

    def written(*flags):
        prepared = oled("ingest", "prepare", path, *flags).row
        assert ("draft" in prepared) == has_table
        return "".join(item.read_text("latin-1") for item in Path(prepared["document"]).parent.iterdir())

    assert all(secret in written("--no-redact") for secret in secrets)
    masked = written()
    assert not [secret for secret in secrets if secret in masked] and "2026-03-04" in masked and "1,204.50" in masked
    if has_table:
        prepared = oled("ingest", "prepare", path).row
        oled("ingest", "commit", "--file", prepared["file_id"], "--input", prepared["draft"])
        assert '"FROM MARGARET OKONKWO"' in oled.text() and "[USER]" not in oled.text()
        assert "OKONKWO" not in oled("transactions", "list").stdout.upper()


def test_a_locked_file_is_registered_and_opens_with_its_password(oled):
    drop(oled, "a/locked.pdf", letter("Hello", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame", owner_pw="x"))
    assert (
        oled("ingest", "list").row.items() >= {"rel_path": "a/locked.pdf", "encrypted": True, "file_id": None}.items()
    )
    oled("ingest", "prepare", "a/locked.pdf", code=4)
    file = oled("files", "list", "--status", "pending").row["id"]
    oled("ingest", "prepare", file, "--password", "wrong", code=4)
    assert "Hello" in Path(oled("ingest", "prepare", file, "--password", "sesame").row["document"]).read_text()
    assert "sesame" not in oled.text() + oled.git("log")


def test_page_images_are_handed_over_only_when_asked_for(oled, no_ocr):
    path = drop(oled, "scan.pdf", scan_of(letter("Hello")))
    hint = oled("ingest", "prepare", path, code=4).error["hint"]
    assert "--no-ocr" in hint and "--ocr-base-url" in hint and not list(oled.config.cache_dir.rglob("*.png"))
    prepared = oled("ingest", "prepare", path, "--no-ocr").row
    assert prepared.items() >= {"kind": "images", "source": "raster", "text_layer": "none", "dpi": 200}.items()
    photo = drop(oled, "photo.png", Path(prepared["pages"][0]["path"]).read_bytes())
    assert oled("ingest", "prepare", photo, "--no-ocr").row["pages"] == [{"page": 1, "path": str(photo)}]
    typed = drop(oled, "typed.pdf", misprinted_card())
    assert oled("ingest", "prepare", typed, "--no-ocr").row["kind"] == "text"
    assert oled("ingest", "prepare", typed, "--no-ocr", "--rescan").row["kind"] == "images"


def test_a_picture_among_pages_of_text_is_reported(oled, no_ocr):
    document = pymupdf.open(stream=misprinted_card())
    document.insert_pdf(pymupdf.open(stream=scan_of(letter("Hello"))))
    prepared = oled("ingest", "prepare", drop(oled, "mixed.pdf", document.tobytes()), code=7).row
    assert (prepared["text_layer"], prepared["failed_pages"]) == ("partial", [2])


def test_a_workbook_is_shown_aligned(oled):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for cells in (["Date", "Description", "Amount"], ["2026-03-04", "A", -4.5], ["2026-03-05", "A LONGER ONE", 10]):
        book.active.append(cells)
    book.save(content)
    prepared = oled("ingest", "prepare", drop(oled, "a.xlsx", content.getvalue())).row
    assert "2026-03-04  A             -4.50" in Path(prepared["document"]).read_text()
    assert [wire.loads(line)["amount"] for line in Path(prepared["draft"]).read_text().splitlines()] == [
        Decimal("4.5"),
        10,
    ]
    assert "ingest run" in prepared["hint"]


def test_starting_again_needs_a_yes(oled, agent, usd):
    file = agent.prepare()
    agent.commit(file, row("03-01", "-1", "Gum"))
    assert oled("ingest", "prepare", file).row["file_id"] == file
    oled("ingest", "prepare", file, "--force", code=4)
    oled("ingest", "prepare", file, "--force", "--dry-run")
    assert usd("Expenses") == 1
    oled("ingest", "prepare", file, "--force", "--yes")
    assert usd("Expenses") == 0 and oled("files", "show", file).row["status"] == "pending"


def test_what_is_no_statement_is_refused_and_not_registered(oled):
    oled("ingest", "prepare", "missing.pdf", code=5)
    oled("ingest", "prepare", drop(oled, "text.pdf", b"only words"), code=2)
    oled("ingest", "prepare", drop(oled, "key.pem", b"only words"), code=2)
    oled("ingest", "prepare", drop(oled, "empty.csv", b""), code=2)
    oled("ingest", "prepare", drop(oled, "cut.pdf", misprinted_card()[:900]), code=6)
    assert oled("files", "list").rows == []
    drop(oled, ".hidden.pdf", b"x")
    assert oled("ingest", "list").summary.items() >= {"new": 2, "unreadable": 1, "total": 3}.items()
    assert oled("ingest", "list", "--regex", r"^c.*\.PDF$").row["rel_path"] == "cut.pdf"
    oled("ingest", "list", "--regex", "(", code=2)


def test_a_file_whose_name_is_masked_is_reached_by_its_id(oled):
    oled("config", "--user-name", "Margaret Okonkwo")
    drop(oled, "okonkwo-april.pdf", misprinted_card())
    listed = oled("ingest", "list").row
    assert "okonkwo" not in str(listed).lower()
    assert oled("ingest", "prepare", listed["file_id"]).row["file_id"] == listed["file_id"]
