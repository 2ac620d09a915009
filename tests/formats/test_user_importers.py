"""Users' own beangulp importers inside `oled ingest run`."""

from decimal import Decimal
from pathlib import Path

import pytest

from tests.formats.files import ROWS, mt940

IMPORTERS = Path(__file__).parents[2] / "importers"
WALLET = IMPORTERS / "examples" / "wallet-2026-03.json"
# An importer whose files are Beancount text, so that a test can have it return anything.
VERBATIM = """
import beangulp
from beancount.parser import parser

class Verbatim(beangulp.Importer):
    def identify(self, filepath):
        return filepath.endswith(".bean")
    def account(self, filepath):
        return "Assets:Wallet"
    def extract(self, filepath, existing):
        print("the ledger has", sum(1 for _ in existing), "entries")
        return parser.parse_file(filepath)[0]

CONFIG = [Verbatim()]
"""


@pytest.fixture
def ingest(oled, tmp_path):
    def run(text, script=VERBATIM, code=0):
        (tmp_path / "mine.py").write_text(script)
        (tmp_path / "rows.bean").write_text(text)
        oled("config", "--importers", tmp_path / "mine.py")
        return oled("ingest", "run", tmp_path / "rows.bean", code=code)

    return run


def test_the_example_gains_proof_questions_duplicates_and_a_commit(oled, tmp_path):
    oled("config", "--importers", IMPORTERS / "import.py")
    row = oled("ingest", "run", WALLET).row
    assert (row["account"], row["posted"], row["proof"], row["questions"]) == ("Assets:Wallet", 3, "tied", 2)
    assert oled.balances()["Assets:Wallet", "USD"] == Decimal("41.75")
    assert oled.balances()["Expenses:Transport", "USD"] == Decimal("2.75")
    assert WALLET.name in oled.git("log", "-1", "--format=%s")

    (tmp_path / "again.json").write_text(WALLET.read_text() + "\n")
    (tmp_path / "march.sta").write_text(mt940())
    rows = oled("ingest", "run", tmp_path / "again.json", tmp_path / "march.sta").rows
    assert sorted((row["posted"], row["duplicates"]) for row in rows) == [(0, 3), (4, 0)]
    assert oled.errors() == []


def test_rows_that_miss_the_importers_own_balances_are_held(oled, tmp_path):
    oled("config", "--importers", IMPORTERS / "import.py")
    (tmp_path / "bad.json").write_text(WALLET.read_text().replace("-275", "-285"))
    assert "a difference of 0.10" in oled("ingest", "run", tmp_path / "bad.json", code=6).error["message"]


def test_what_an_importer_says_is_kept(oled, ingest):
    result = ingest("""
2026-03-02 * "Moth" "Lunch" #trip ^order-7
  id: "77"
  Expenses:Food  9.00 USD
  Expenses:Tips  1.00 USD
  Assets:Wallet
2026-03-03 * "Museum"
  Assets:Wallet  -11.00 USD @ 0.90 EUR
  Expenses:Fun   9.90 EUR
2026-03-04 * "Zzyzx"
  Assets:Wallet  -2.00 USD
  Expenses:FIXME
""")
    assert "the ledger has" in result.stderr and result.row["posted"] == 3
    assert oled.errors() == []
    assert oled.balances() == {
        ("Assets:Wallet", "USD"): -23,
        ("Expenses:Food", "USD"): 9,
        ("Expenses:Tips", "USD"): 1,
        ("Expenses:Fun", "EUR"): Decimal("9.90"),
        ("Expenses:Uncategorized", "USD"): 2,
    }
    assert '"Moth" "Lunch" #trip ^order-7' in oled.text() and 'imported_id: "77"' in oled.text()


def test_hooks_run(oled, ingest):
    hook = "HOOKS = [lambda got, _: [(f, [e._replace(payee='Hooked') for e in es], a, i) for f, es, a, i in got]]"
    ingest('2026-03-02 * "Tea"\n  Assets:Wallet -2.00 USD\n', VERBATIM + hook)
    assert '"Hooked" "Tea"' in oled.text()


def test_an_entry_off_the_account_is_never_dropped(ingest):
    assert (
        "no posting on Assets:Wallet" in ingest('2026-03-02 * "Tea"\n  Assets:Cash -2 USD\n', code=6).error["message"]
    )


@pytest.mark.parametrize(
    ("script", "code", "cause"),
    [
        ("importers = []", 3, "has no CONFIG list"),
        ("CONFIG = [", 3, "SyntaxError"),
        ("raise SystemExit(2)", 3, "it exits"),
        ("CONFIG = [object()]", 3, "not a beangulp importer"),
        (VERBATIM.replace("print(", "1 / 0; print("), 6, "ZeroDivisionError"),
    ],
)
def test_a_broken_importer_is_named(ingest, script, code, cause):
    assert cause in ingest("; nothing", script, code).error["message"]


def test_the_general_reader_in_config_names_one_account_and_loses_no_other(ingest):
    script = "from oled_bean.ingest.beangulp_importer import StatementImporter\n"
    script += "CONFIG = [StatementImporter('Assets:Giro', number='4300')]"
    rows = ingest(mt940() + mt940(ROWS[3:], number="87654321"), script).rows
    assert [(row["account"], row["posted"]) for row in rows] == [("Assets:Giro", 4), ("Assets:Bank:4321", 1)]
