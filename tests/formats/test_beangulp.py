"""The reader as an importer of beangulp's, and of Fava's."""

import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest
from beancount import loader
from beancount.core import data
from beancount.parser import printer
from beangulp.exceptions import Error
from beangulp.extract import DUPLICATE, extract_from_file

from oled_bean.ingest.beangulp_importer import StatementImporter
from tests.formats.files import ROWS, camt, mt940, ofx, ofx_account, ofx_file, ofx_row, qif
from tests.support import day

IMPORTERS = Path(__file__).parents[2] / "importers"
OPENS = "".join(
    f"2020-01-01 open {name}\n" for name in ("Assets:Giro", "Expenses:Uncategorized", "Income:Uncategorized")
)


@pytest.fixture
def extract(tmp_path):
    def run(text, ledger="", importer=None):
        path = tmp_path / f"download-{len(list(tmp_path.iterdir()))}"
        path.write_text(text)
        importer = importer or StatementImporter("Assets:Giro")
        existing = loader.load_string(ledger)[0]
        assert importer.identify(str(path))
        entries = extract_from_file(importer, str(path), existing)
        importer.deduplicate(entries, existing)
        return entries

    return run


def new(entries):
    return [entry for entry in entries if DUPLICATE not in entry.meta]


def written(entries):
    return "".join(map(printer.format_entry, new(entries)))


def test_a_proved_statement_loads_with_an_exact_assertion(extract):
    start = '2026-01-01 * "Start"\n  Assets:Giro 1000.00 EUR\n  Income:Uncategorized\n'
    text = written(extract(mt940()))
    assert "2026-04-01 balance Assets:Giro" in text and "3059.80 ~ 0 EUR" in text
    assert loader.load_string(OPENS + start + text)[1] == []
    assert new(extract(camt(), OPENS + start + text)) == []


def test_one_posting_stands_for_one_row_of_exactly_its_amount(extract):
    typed = '2026-03-02 * "Coffee"\n  Assets:Giro -4.50 EUR\n  Expenses:Uncategorized\n'
    near = '2026-03-27 * "Otter Power"\n  Assets:Giro -81.00 EUR\n  Expenses:Uncategorized\n'
    assert [entry.postings[0].units.number for entry in new(extract(ofx(), OPENS + typed + near))] == [
        amount for _, amount, _ in ROWS[1:]
    ]


def test_next_months_first_coffee_is_not_this_months_last(extract):
    march = written(extract(ofx([(day("2026-03-31"), *ROWS[0][1:])])))
    april = ofx([(day("2026-04-01"), *ROWS[0][1:])], period=("20260401", "20260430"))
    assert len(new(extract(april, OPENS + march))) == 1


def test_the_account_is_found_by_its_number_and_ingested_rows_are_known(oled, extract, tmp_path):
    (tmp_path / "march.sta").write_text(mt940())
    oled("ingest", "run", tmp_path / "march.sta", "--account", "Assets:Giro")
    ledger = "".join(map(printer.format_entry, loader.load_file(str(oled.main))[0]))
    entries = extract(ofx([*ROWS, (day("2026-04-03"), Decimal("-2.00"), "Bus")]), ledger, StatementImporter())
    assert [(entry.narration, entry.postings[0].account) for entry in new(entries)] == [("Bus", "Assets:Giro")]


def test_what_oled_would_hold_is_an_error_that_names_the_argument(extract):
    with pytest.raises(Error, match=r"disagree.*accept=True"):
        extract(mt940().replace("81,20", "81,30"))
    with pytest.raises(Error, match='currency="CODE"'):
        extract(qif())
    accepted = extract(mt940().replace("81,20", "81,30"), importer=StatementImporter(accept=True, balanced=False))
    assert [len(entry.postings) for entry in accepted] == [1] * 4


def test_a_number_picks_one_account_of_a_file(extract):
    both = ofx_file(ofx_account(ofx_row("5.00")), ofx_account(ofx_row("-3.00"), number="55554417"))
    with pytest.raises(Error, match="several accounts"):
        extract(both)
    (entry,) = extract(both, importer=StatementImporter("Assets:Giro", number="4417"))
    assert entry.postings[0].units.number == -3


def test_the_entry_file_as_a_script(tmp_path):
    (tmp_path / "a.ofx").write_text(ofx())
    (tmp_path / "b.ofx").write_text(ofx())
    (tmp_path / "notes.txt").write_text("Buy milk")
    command = [sys.executable, IMPORTERS / "import.py", "extract", tmp_path, IMPORTERS / "examples"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    entries = loader.load_string("\n".join(line for line in text.splitlines() if not line.startswith("*")))[0]
    assert len([entry for entry in entries if isinstance(entry, data.Transaction)]) == 4 + 3
    assert text.count("; duplicate of") == 4


def test_favas_import_page(tmp_path):
    from fava.application import create_app

    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox" / "march.sta").write_text(mt940())
    main = tmp_path / "main.beancount"
    main.write_text(
        f'option "title" "Home"\n{OPENS}'
        f'2020-01-01 custom "fava-option" "import-config" "{IMPORTERS / "import.py"}"\n'
        '2020-01-01 custom "fava-option" "import-dirs" "inbox"\n'
    )
    client = create_app([main], load=True).test_client()
    (file,) = client.get("/home/api/imports").json["data"]
    (importer,) = file["importers"]
    assert importer["date"] == "2026-03-31"
    query = {"filename": file["name"], "importer": importer["importer_name"]}
    entries = client.get("/home/api/extract", query_string=query).json["data"]
    assert [entry["t"] for entry in entries] == ["Transaction"] * 4 + ["Balance"]
    assert client.put("/home/api/add_entries", json={"entries": entries}).status_code == 200
    client = create_app([main], load=True).test_client()
    again = client.get("/home/api/extract", query_string=query).json["data"]
    assert [DUPLICATE in entry["meta"] for entry in again] == [True] * 5
