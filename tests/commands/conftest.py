import pytest

from tests.ingest.conftest import ingest, papers, usd  # noqa: F401

CHART = """
2020-01-01 open Assets:Cash USD
2020-01-01 open Assets:Bank:Checking USD
2020-01-01 open Assets:Yen JPY
2020-01-01 open Liabilities:Card USD
2020-01-01 open Expenses:Food
2020-01-01 open Expenses:Food:Dining
2020-01-01 open Expenses:Home
2020-01-01 open Income:Salary
"""
INVESTMENTS = """
2020-01-01 open Assets:Fund "FIFO"
2020-01-01 open Income:Gains

2026-01-05 * "Buy"
  Assets:Fund  10 FUND {50.00 USD}
  Assets:Cash  -500.00 USD

2026-01-06 * "Buy more"
  Assets:Fund  5 FUND {60.00 USD}
  Assets:Cash

2026-02-01 * "Sell"
  Assets:Fund  -12 FUND {} @ 70.00 USD ; two lots
  Assets:Cash  840.00 USD
  Income:Gains

2026-02-02 * "Exchange"
  Assets:Yen  1000 JPY @@ 7.00 USD
  Assets:Cash  -7.00 USD

2026-02-03 * "Corner Shop" "Weekly shop"
  Liabilities:Card  -100.00 USD
  Expenses:Food  60.00 USD
  Expenses:Home  40.00 USD
"""


@pytest.fixture
def home_books(oled):
    """A ledger with a few accounts, which must still pass bean-check when the test ends."""
    oled.append(CHART)
    yield oled
    assert oled.errors() == []


@pytest.fixture
def investor(home_books):
    """With lots, a price and a split, all written by hand and without ids."""
    home_books.append(INVESTMENTS)
    return home_books


@pytest.fixture
def add(home_books):
    def run(amount, date="2026-03-04", *flags, debit="Expenses:Food", credit="Assets:Cash", code=0):
        sides = ("--debit-account", debit, "--credit-account", credit)
        result = home_books("transactions", "add", *sides, "--amount", amount, "--date", date, *flags, code=code)
        return result.error if code else result.rows[0]["transaction_id"]

    return run


@pytest.fixture
def find(oled):
    """The one transaction that a query finds."""
    return lambda query, *flags: oled("transactions", "list", "--query", query, *flags).row
