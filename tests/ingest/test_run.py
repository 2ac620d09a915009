"""The main job, from files to a committed ledger."""

import shutil
from decimal import Decimal
from pathlib import Path

import pymupdf
import pytest

SAMPLES = Path(__file__).parents[2] / "importers" / "samples"
BANK, CARD = "Assets:Bank:Kestrel-Bank-6789", "Liabilities:Card:Heron-Card-4417"
JANUARY = ("01-01", "01-31", "100.00", "01-14 -4.50 MOTH CAFE", "01-31 20.00 QUILL STUDIO")


def test_the_samples_go_in_from_the_data_folder_and_a_second_run_changes_nothing(oled):
    shutil.copytree(SAMPLES, oled.config.data_dir / "2026")
    assert oled("status").row["files"]["new"] == 6
    result = oled("ingest", "run")
    assert {(row["account"], row["proof"]) for row in result.rows} == {(BANK, "tied"), (CARD, "tied")}
    assert oled.errors() == []
    closings = {row["account"]: row["closing"] for row in result.rows}
    assert (oled.balances()[BANK, "USD"], -oled.balances()[CARD, "USD"]) == (closings[BANK], closings[CARD])
    assert len(list((oled.folder / "documents").rglob("*.pdf"))) == 6
    assert oled.git("status", "--porcelain") == ""
    assert ".pdf" not in oled.git("ls-files")

    head = oled.git("rev-parse", "HEAD")
    assert oled("ingest", "run").summary["files"] == 0
    assert oled("ingest", "run", SAMPLES).summary["unchanged"] == 6
    assert oled.git("rev-parse", "HEAD") == head


def test_a_cent_changed_on_both_postings_fails_bean_check(oled, papers, ingest):
    ingest(papers.bank(*JANUARY))
    path = oled.folder / "2026/2026-01.beancount"
    path.write_text(path.read_text().replace(" 4.50 USD", " 4.51 USD").replace("-4.50 USD", "-4.51 USD"))
    assert "Balance failed" in oled.errors()[0]


def test_a_row_on_the_closing_day_is_inside_the_assertion(oled, papers, ingest):
    ingest(papers.bank(*JANUARY))
    assert f"2026-02-01 balance {BANK}  115.50 ~ 0 USD" in oled.text()


def test_init_creates_the_ledger_and_the_first_statement_sets_the_currency(bare, papers):
    assert "--init" in bare("ingest", "run", papers.bank(*JANUARY), code=3).error["hint"]
    bare("ingest", "run", papers.bank(*JANUARY), "--init")
    assert bare("status").row["currency"] == "USD"
    # That was no choice of the user's, so it does not settle another file's currency.
    assert "--currency" in bare("ingest", "run", papers.csv("02-14 -1.00 TEA"), code=4).error["hint"]


def test_a_dry_run_shows_the_diff_and_writes_nothing(oled, papers):
    before = oled.text()
    lines = oled("ingest", "run", papers.bank(*JANUARY), "--dry-run").lines
    assert any("+2026-01-14" in line["diff"] for line in lines if line["type"] == "diff")
    assert (oled.text(), list((oled.folder / "documents").rglob("*.pdf"))) == (before, [])


def test_a_bad_file_holds_only_itself(oled, papers):
    broken = papers.save(b"Date,Description,Amount,Balance\n2026-01-13,A,-1.00,9.00\n2026-01-14,B,-1.00,7.00\n", ".csv")
    result = oled("ingest", "run", broken, papers.bank(*JANUARY), papers.save(b"\x00\x01", ".pdf"), code=7)
    assert (result.summary["posted"], result.summary["held"]) == (1, 2)
    assert oled("status").row["files"]["pending"] == 2
    assert f"oled ingest run {broken} --accept" in oled("ingest", "run", broken, code=6).error["hint"]
    assert oled("ingest", "run", broken, "--accept").row["proof"] == "none"
    assert oled("status").row["opening_unknown"] == ["Assets:Bank:Account"]


def test_a_password_opens_the_file_and_is_kept_nowhere(oled, papers, ingest):
    document = pymupdf.open(papers.bank(*JANUARY))
    path = papers.save(document.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame77"), ".pdf")
    assert "--password" in ingest(path, code=4).error["hint"]
    ingest(path, None, "--password", "sesame77")
    assert not any(b"sesame77" in file.read_bytes() for file in oled.config_path.parent.rglob("*") if file.is_file())


def test_ambiguous_dates_are_asked_about_once_for_a_layout(oled, papers, ingest):
    first = papers.save(b"Date,Description,Amount\n04/05/25,TEA,-1.00\n06/07/25,JAM,-2.00\n", ".csv")
    assert "--date-order" in ingest(first, code=4).error["hint"]
    assert oled.balances() == {}
    ingest(first, "Assets:Bank:A", "--date-order", "dmy")
    second = papers.save(b"Date,Description,Amount\n08/09/25,TEA,-1.00\n10/11/25,JAM,-2.00\n", ".csv")
    assert ingest(second, "Assets:Bank:A").row["from"] == "2025-09-08"


def test_the_account_named_is_remembered_by_its_number(papers, ingest):
    ingest(papers.bank(*JANUARY), "usd:asset:bank:joint")
    assert ingest(papers.bank("02-01", "02-28", "115.50", "02-14 -1.00 TEA")).row["account"] == "Assets:Bank:Joint"
    other = papers.bank("02-01", "02-28", "115.50", "02-14 -1.00 TEA", number="000987650042")
    assert ingest(other).row["account"] == "Assets:Bank:Kestrel-Bank-0042"


def test_a_file_with_no_number_joins_only_on_evidence(papers, ingest):
    ingest(papers.csv("01-13 -1.00 TEA", "01-14 -2.00 JAM", opening="50.00"), "Assets:Bank:A")
    assert ingest(papers.csv("01-20 -3.00 FIG", "01-21 -3.10 NUT", opening="47.00")).row["account"] == "Assets:Bank:A"
    error = ingest(papers.csv("02-20 -9.00 OIL", "02-21 -8.00 RYE", opening="700.00"), code=4).error
    assert "--account Assets:Bank:A" in error["hint"]


@pytest.mark.parametrize("account", ["Expenses:Food", "Assets:Bank"])
def test_a_statement_account_is_a_leaf_that_holds_money(papers, ingest, account):
    ingest(papers.bank(*JANUARY))
    assert ingest(papers.csv("02-14 -1.00 TEA"), account, code=None).code in (2, 6)


def test_an_answer_closes_the_loop(oled, papers, ingest, usd):
    ingest(papers.csv("01-13 -4.50 ZORBLAX 0442", "01-14 -5.00 ZORBLAX 0442"))
    question = oled("questions", "list").row
    assert '! "Zorblax"' in oled.text()
    oled("questions", "answer", question["id"], "--answer", "Expenses:Food:Dining")
    assert (usd("Expenses:Food:Dining"), oled("questions", "list").rows) == (Decimal("9.50"), [])
    assert " ! " not in oled.text()


def test_undo_takes_a_file_back_out_and_it_can_come_again(oled, papers, ingest):
    before, path = oled.text(), papers.bank(*JANUARY)
    ingest(path)
    oled("undo")
    assert oled.text() == before
    assert ingest(path).row["posted"] == 2


def test_two_machines_write_the_same_entries(oled, papers, tmp_path):
    other = type(oled)(tmp_path / "elsewhere" / "config.json")
    path = papers.bank(*JANUARY)
    oled("ingest", "run", path)
    other("ingest", "run", path, "--init")
    month = "2026/2026-01.beancount"
    assert (oled.folder / month).read_text() == (other.folder / month).read_text()
