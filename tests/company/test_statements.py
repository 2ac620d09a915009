import pytest

from tests.company.conftest import BANK, RENT, SALES, codes
from tests.ingest.conftest import Papers


@pytest.fixture
def bank(firm, tmp_path):
    """Ingest a month's statement."""
    papers = Papers(tmp_path)

    def run(start, end, opening, *lines, account="0100", code=0, path=None):
        run.path = path or papers.bank(start, end, opening, *lines)
        result = firm("ingest", "run", run.path, "--account", account, code=code)
        assert firm.errors() == []
        return result

    return run


def categorize(firm, account):
    firm("transactions", "recategorize", "--filter-account", "Expenses:Uncategorized", "--set-account", account)


def test_rows_take_their_accounts_branch_and_stay_editable_until_the_close(firm, bank):
    opened = firm.text().count(" open ")
    file = bank("05-01", "05-31", "1000", "05-04 -45.00 STARBUCKS", "05-09 -20.00 ZOMBA", account="0200").row["file_id"]
    assert firm.query("SELECT DISTINCT any_meta('branch') WHERE account ~ 'Bank|Expenses'") == [("no",)]
    assert firm.text().count(" open ") == opened
    assert "2 uncategorized rows" in firm("close", "--period", "2026-05", code=6).error["message"]
    categorize(firm, RENT)
    assert firm("close", "--period", "2026-05").row["net_income"] == {"USD": -65}
    assert firm("report", "balance-sheet", "--branch", "no").summary["totals"]["assets"] == {"USD": 935}
    later = firm("transactions", "recategorize", "--filter-account", RENT, "--set-account", "6115", code=6)
    assert "2026-05 is closed" in later.error["message"]
    assert "2026-05 is closed" in firm("files", "drop", file, "--yes", code=6).error["message"]


def test_a_file_that_would_change_a_closed_period_is_held(firm, post, bank):
    post("2026-05-04", "6100", "0100", 900, description="Otter Estates rent")
    firm("close", "--period", "2026-05")
    balances = firm.balances()
    held = bank("05-01", "05-31", "0", "05-04 -900.00 OTTER ESTATES", "05-09 -20.00 ZOMBA", code=6)
    assert (held.rows[0]["status"], firm.balances()) == ("held", balances)
    assert "2026-05 is closed" in held.error["message"]
    assert bank("05-01", "05-31", "0", "05-04 -900.00 OTTER ESTATES").row["duplicates"] == 1


def test_a_missing_statement_keeps_its_periods_open(firm, bank, set_clock):
    set_clock("2026-10-01T00:00Z")
    bank("05-01", "05-31", "100", "05-04 -10.00 ZOMBA")
    bank("08-01", "08-31", "50", "08-04 -10.00 ZOMBA")
    categorize(firm, RENT)
    firm("close", "--period", "2026-05")
    for period in ("2026-06", "2026-07"):
        assert "a gap" in firm("close", "--period", period, "--allow-empty", code=6).error["message"]


def test_a_reversed_journal_is_on_no_statement(firm, post, bank):
    post("2026-05-04", "6115", "0100", 900, description="Otter Estates rent")
    firm("journal", "reverse", "JE-0001")
    post("2026-05-04", "6100", "0100", 900, description="Otter Estates rent")
    assert bank("05-01", "05-31", "1000", "05-04 -900.00 OTTER ESTATES").row["posted"] == 0
    assert firm.query("SELECT entry_meta('journal') WHERE meta('source') IS NOT NULL") == [("JE-0003",)]


def test_a_journal_that_the_bank_dates_later_waits_in_transit(firm, post, bank):
    journal = post("2026-05-30", "6100", "0100", 900, description="Otter Estates rent").row
    asked = bank("05-01", "05-31", "1000", "05-09 -20.00 ZOMBA", code=4).error["details"]["question_id"]
    firm("questions", "answer", asked, "--answer", "delete", code=6)
    firm("questions", "answer", asked, "--answer", "move")
    bank("", "", "", path=bank.path)
    assert bank("06-01", "06-30", "980", "06-02 -900.00 OTTER ESTATES").row["posted"] == 0
    balances = firm.balances()
    assert (balances[BANK, "USD"], balances[RENT, "USD"], ("Assets:Transfers", "USD") in balances) == (80, 900, False)
    assert firm("journal", "show", "JE-0001").row == journal


def test_a_row_that_is_a_payment_settles_its_invoice_without_being_posted_twice(firm, post, bank):
    post("2026-05-02", "1200", "4000", 1000, party="C1")
    bank("05-01", "05-31", "0", "05-20 400.00 MOTH CAFE INV 1", "05-21 -20.00 ZOMBA", "05-22 700.00 LUNA")
    paid, fee, larger = (id for (id,) in firm.query(f"SELECT entry_meta('id') WHERE account = '{BANK}' ORDER BY date"))
    assert codes(firm("journal", "settle", "JE-0001", "--payment", fee, code=6)) == ["bad_payment"]
    assert firm("journal", "settle", "JE-0001", "--payment", paid).row["counterparty_id"] == "C1"
    assert codes(firm("journal", "settle", "JE-0001", "--payment", larger, code=6)) == ["over_settled"]
    assert (firm("journal", "show", "JE-0001").row["open"], firm.balances()[BANK, "USD"]) == (600, 1080)
    assert firm.errors() == []


def test_an_invoices_payment_is_not_taken_for_more_revenue(firm, post, bank):
    post("2026-05-04", "1200", "4000", 300, party="C1")
    post("2026-05-05", "6100", "2000", 900, party="S1")
    bank("05-01", "05-31", "1000", "05-20 300.00 MOTH CAFE", "05-21 -900.00 OTTER ESTATES")
    balances = firm.balances()
    assert (balances[SALES, "USD"], balances[RENT, "USD"]) == (-300, 900)
    assert len(firm("questions", "list").rows) == 2
