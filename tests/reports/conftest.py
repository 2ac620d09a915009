import datetime
import functools
import random
from decimal import Decimal

import beanquery
import pytest
from beancount import loader

from tests.ingest.conftest import papers  # noqa: F401
from tests.support import Oled

# What makes a report go wrong: three currencies, prices both ways, lots, a pad, and entries that are not spending.
AWKWARD = """
2023-01-01 open Assets:Bank
2023-01-01 open Assets:Wallet
2023-01-01 open Assets:Broker "FIFO"
2023-01-01 open Assets:Transfers
2023-01-01 open Liabilities:Card
2023-01-01 open Equity:Opening
2023-01-01 open Equity:Retained
2023-01-01 open Income:Salary
2023-01-01 open Income:Gains
2023-01-01 open Expenses:Food
2023-01-01 open Expenses:Food:Dining
2023-01-01 open Expenses:FoodTruck
2023-01-01 open Expenses:Home:Rent
2023-01-01 open Expenses:X-食費

2023-01-01 price EUR 1.10 USD
2023-09-10 price EUR 1.07 USD
2024-02-15 price USD 0.93 EUR
2024-05-01 price EUR 1.0912 USD
2024-05-01 price USD 0.91 EUR
2024-03-01 price USD 149.7 JPY
2023-02-01 price FUND 50.00 USD
2024-04-01 price FUND 71.33 USD

2023-01-01 * "Opening balance" #opening
  balancing: Assets:Bank
  Assets:Bank  9000.00 USD
  Equity:Opening
2024-03-09 * "A gap that somebody filed under food" #gap
  balancing: Assets:Bank
  Assets:Bank  -77.00 USD
  Expenses:Food
2023-12-31 * "Closing" #closing
  Income:Salary  5000.00 USD
  Expenses:Food  -900.00 USD
  Equity:Retained
2024-03-20 * "Notary" "The house" #closing
  Assets:Bank  -1200.00 USD
  Expenses:Home:Rent
2024-03-02 pad Assets:Wallet Expenses:Food
2024-03-03 balance Assets:Wallet -20.00 USD
2023-02-01 * "Buy"
  Assets:Broker  10 FUND {50.00 USD}
  Assets:Bank
2024-04-02 * "Sell"
  Assets:Broker  -4 FUND {} @ 70.00 USD
  Assets:Bank  280.00 USD
  Income:Gains
2024-03-30 * "To the card" ^transfer-0123456789
  Assets:Bank  -300.00 USD
  Assets:Transfers
2024-04-02 * "From the bank" ^transfer-0123456789
  Liabilities:Card  300.00 USD
  Assets:Transfers
2024-03-12 * "To savings"
  Assets:Bank  -45.00 USD
  Assets:Transfers

2023-01-01 custom "budget" Expenses:Food "monthly" 310.00 USD
2024-03-10 custom "budget" Expenses:Food "weekly" 70.00 USD
2023-06-01 custom "budget" Expenses:Food "Quarterly" 100.00 EUR
2023-01-01 custom "budget" Expenses:Food:Dining "daily" 2.50 USD
2024-02-11 custom "budget" Expenses:Home "yearly" 10000.00 USD
2023-01-01 custom "budget" Income:Salary "monthly" -2000.00 USD

include "more.beancount"
"""


def _everyday(rng, count):
    accounts = ["Food", "Food:Dining", "FoodTruck", "Home:Rent", "X-食費"]
    for number in range(count):
        date = datetime.date(2023, 1, 2) + datetime.timedelta(rng.randrange(540))
        currency = rng.choice(["USD", "USD", "USD", "EUR", "JPY"])
        amount = Decimal(rng.randint(-1500, 9000)).scaleb(0 if currency == "JPY" else -2)
        account = "Expenses:" + rng.choice(accounts)
        if number % 15 == 0:
            account, amount = "Income:Salary", -abs(amount) * 20
        payee = rng.choice(['"Moth Cafe" "x"', '"Otter" ""', '"蛾カフェ" "y"', '"no payee"'])
        source = rng.choice(["Assets:Bank", "Liabilities:Card"])
        yield f'{date} * {payee}\n  note: "n{number}"\n  {account}  {amount} {currency}\n  {source}\n'


@pytest.fixture(scope="session")
def kept(tmp_path_factory):
    """The command line on a varied ledger, which tests only read. `kept.ask` is beanquery on the same files."""
    oled = Oled(tmp_path_factory.mktemp("kept") / "config.json")
    oled("config", "--init", "--currency", "USD")
    rng = random.Random(8)
    (oled.folder / "more.beancount").write_text("".join(_everyday(rng, 250)), encoding="utf-8")
    oled.append(AWKWARD + "".join(_everyday(rng, 250)))
    entries, errors, options = loader.load_file(str(oled.main))
    assert errors == []
    connection = beanquery.connect("beancount:", entries=entries, errors=errors, options=options)
    oled.entries, oled.ask = entries, functools.cache(lambda bql: connection.execute(bql).fetchall())
    return oled


def by_currency(inventory, sign=1, rounded=None):
    """An inventory's units. Those in the currency `rounded` are rounded to its cents."""
    sums = {}
    for position in inventory:
        sums[position.units.currency] = sums.get(position.units.currency, 0) + position.units.number * sign
    return {code: round(n, 0 if code == "JPY" else 2) if code == rounded else n for code, n in sums.items() if n}


def nonzero(amounts):
    return {key: number for key, number in amounts.items() if number}
