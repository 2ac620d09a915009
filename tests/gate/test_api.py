import datetime
import subprocess
import sys
from decimal import Decimal

import pytest

from oled_bean import BudgetExceeded, Ledger, gate
from oled_bean.errors import Invalid
from tests.support import Oled

EXAMPLE = """
from oled_bean import Ledger, gate

book = Ledger("agent-books", budget_cents=5000_00)
book.revenue(1999, "sold a license", source="stripe")
book.cost(300, "domain renewal")
if gate(book, "email this list of 200 leads?", context="draft in outbox/leads.md"):
    send_the_emails()
else:
    print("waiting on a human to approve decision", book.pending_decisions())
"""

RACER = """
import sys
from oled_bean import BudgetExceeded, Ledger
book = Ledger(sys.argv[1])
print("ready", flush=True)
sys.stdin.readline()
try:
    book.cost(100, "race")
    print("spent")
except BudgetExceeded:
    print("refused")
"""


def race(script, *arguments):
    """Eight processes, let go at one moment."""
    argv = [sys.executable, "-c", script, *map(str, arguments)]
    racers = [subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for _ in range(8)]
    assert [racer.stdout.readline() for racer in racers] == ["ready\n"] * 8
    for racer in racers:
        racer.stdin.write("\n")
        racer.stdin.flush()
    return sorted(racer.communicate()[0].strip() for racer in racers)


def test_the_example_makes_an_ordinary_ledger(tmp_path):
    printed = subprocess.check_output([sys.executable, "-c", EXAMPLE], cwd=tmp_path, text=True)
    assert "waiting on a human" in printed and "200 leads" in printed
    oled = Oled(tmp_path / "agent-books" / "config.json")
    assert oled.errors() == []
    assert oled.balances()["Assets:Agent", "USD"] == Decimal("16.99")
    assert oled("status").row["counts"]["transactions"] == 2
    assert oled.git("status", "--porcelain") == ""


def test_importing_the_package_does_not_import_the_api():
    code = "import sys, oled_bean; print([name for name in sys.modules if name.startswith('oled_bean.')])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_the_cap_is_exact_and_revenue_does_not_lift_it(book, oled):
    book.revenue(500_00, "sale")
    book.cost(99_99, "nearly all")
    text = oled.text()
    with pytest.raises(BudgetExceeded, match=r"0\.01 USD is left"):
        book.cost(2, "too much")
    assert oled.text() == text
    book.cost(1, "the rest")
    assert (book.spent_cents(), book.remaining_cents(), book.balance_cents()) == (100_00, 0, 400_00)


@pytest.mark.parametrize("cents", [1.0, True, "5", Decimal(5), None, 0, -5])
def test_only_positive_integer_cents(book, cents):
    for record in (book.cost, book.revenue):
        with pytest.raises((TypeError, ValueError), match="cents"):
            record(cents, "x")


def test_a_retried_cost_counts_once_even_at_the_cap(book):
    first = book.cost(100_00, "server", idempotency_key="inv-1")
    again = book.cost(100_00, "server", idempotency_key="inv-1")
    assert again == first | {"duplicate": True}
    with pytest.raises(Invalid, match="another amount"):
        book.cost(5, "server", idempotency_key="inv-1")
    assert book.spent_cents() == 100_00


def test_cents_are_the_currencys_minor_unit(tmp_path):
    with Ledger(tmp_path, budget_cents=1000, currency="jpy") as book:
        assert book.cost(300, "tea")["amount"] == 300
        assert Ledger(tmp_path).spent_cents() == 300
    with pytest.raises(Invalid, match="JPY"):
        Ledger(tmp_path, currency="USD")


def test_the_banks_row_claims_the_cost(tmp_path):
    book, oled = Ledger(tmp_path, 100_00, account="Assets:Bank"), Oled(tmp_path / "config.json")
    book.cost(300, "domain renewal")
    today = datetime.date.today()
    export = tmp_path / "bank.csv"
    export.write_text(
        f"Date,Description,Amount,Balance\n{today},DEPOSIT,50.00,50.00\n{today},REGISTRAR INC,-3.00,47.00\n"
    )
    oled("ingest", "run", export, "--account", "Assets:Bank")
    assert book.spent_cents() == 300
    book.cost(100, "after the export")
    assert oled.balances()["Assets:Bank", "USD"] == 46
    assert oled.errors() == []


def test_a_cost_cannot_be_booked_out_of_sight(book, oled):
    with pytest.raises(Invalid):
        book.cost(500_00, "x", category="Assets:Other")
    oled("budget", "set", "--account", "Expenses:Agent", code=6)
    oled("budget", "cost", "-5", "refund", code=6)
    oled("budget", "cost", "0.001", "dust", code=6)


def test_eight_racers_never_pass_the_cap(book, oled):
    book.cost(96_50, "most of it")
    assert race(RACER, oled.config_path.parent) == ["refused"] * 5 + ["spent"] * 3
    assert book.spent_cents() == 99_50
    assert oled.balances()["Expenses:Agent", "USD"] == Decimal("99.50")


def test_eight_racers_share_one_use(book, oled, person):
    gate(book, "launch?", once=True)
    person.answer()
    script = RACER.partition("try:")[0] + "from oled_bean import gate; print(gate(book, 'launch?', once=True))"
    assert race(script, oled.config_path.parent) == ["False"] * 7 + ["True"]
    assert len(book.pending_decisions()) == 1
