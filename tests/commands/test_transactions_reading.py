import subprocess
import sys
from decimal import Decimal

import pytest

from oled_bean.books.transactions import listing


def listed(oled, *flags):
    return [row["description"] for row in oled("transactions", "list", *flags).rows]


def test_a_row_has_both_sides_and_its_postings(home_books, add):
    id = add("4.5", "2026-03-04", "--merchant-name", " Moth Cafe ", debit="usd:expense:food:dining")
    row = home_books("transactions", "show", id).row
    assert row == home_books("transactions", "list").row
    assert (row["description"], row["merchant_name"], row["amount"]) == ("Moth Cafe", "Moth Cafe", Decimal("4.50"))
    assert (row["debit_account_id"], row["credit_account_name"]) == ("Expenses:Food:Dining", "Cash")
    assert [posting["amount"] for posting in row["postings"]] == [Decimal("4.50"), Decimal("-4.50")]
    home_books("transactions", "show", "tx:nothing", code=5)


def test_lots_prices_and_splits_are_listed_at_what_was_paid(investor):
    rows = {row["description"]: row for row in investor("transactions", "list").rows}
    assert {name: (str(row["amount"]), row["currency"]) for name, row in rows.items()} == {
        "Buy": ("500.00", "USD"),
        "Buy more": ("300.00", "USD"),
        "Sell": ("840.00", "USD"),
        "Exchange": ("7.00", "USD"),
        "Weekly shop": ("100.00", "USD"),
    }
    assert rows["Buy"]["postings"][0]["cost"] == {"amount": Decimal("50.00"), "currency": "USD"}
    assert rows["Weekly shop"]["debit_account_id"] == "Expenses:Food"
    assert investor("transactions", "show", rows["Sell"]["id"]).row == rows["Sell"]


@pytest.mark.parametrize("few", [0, 3000])
def test_filters_and_pages(home_books, add, monkeypatch, few):
    monkeypatch.setattr(listing, "_FEW", few)  # both ways of finding a page must agree
    oled = home_books
    add("10", "2026-03-01", "--description", "Café 100%")
    add("20", "2026-03-02", "--description", "Dinner", debit="Expenses:Food:Dining", credit="Liabilities:Card")
    add("10", "2026-03-03", "--description", "Lamp", debit="Expenses:Home")
    add("10", "2026-03-04", "--description", "ラーメン", credit="Assets:Yen")
    oled("accounts", "update", "Expenses:Home", "--name", "Furniture")
    assert listed(oled) == ["ラーメン", "Lamp", "Dinner", "Café 100%"]
    assert listed(oled, "--account", "Expenses:Food") == ["ラーメン", "Dinner", "Café 100%"]
    assert listed(oled, "--account", "usd:expense:food", "--from", "2026-03-02") == ["Dinner"]
    assert listed(oled, "--account", "Expenses", "--query", "cash", "--to", "2026-03-02") == ["Café 100%"]
    assert listed(oled, "--query", "CAFÉ") == listed(oled, "--query", "%") == ["Café 100%"]
    assert listed(oled, "--query", "furn") == ["Lamp"]
    assert listed(oled, "--amount", "10", "--currency", "usd") == ["Lamp", "Café 100%"]
    assert listed(oled, "--amount", "10.0", "--account", "Yen") == ["ラーメン"]
    assert listed(oled, "--account", "Expenses:Uncategorized") == []
    result = oled("transactions", "list", "--account", "Expenses", "--limit", "2", "--offset", "1")
    assert [row["description"] for row in result.rows] == ["Lamp", "Dinner"]
    assert result.summary == {"type": "summary", "total": 4, "returned": 2, "has_more": True, "limit": 2, "offset": 1}
    oled("transactions", "list", "--amount", "10", code=2)
    oled("transactions", "list", "--account", "Expenses:Nothing", code=5)


def test_void_rows_take_their_place_in_the_pages(home_books, add):
    ids = [add("5", f"2026-03-0{day}", "--description", f"day {day}") for day in range(1, 7)]
    for void in (ids[4], ids[1]):
        home_books("transactions", "merge", "--from", void, "--to", ids[0], "--yes")
    for limit in (1, 2, 4):
        pages = [listed(home_books, "--include-void", "--limit", limit, "--offset", at) for at in range(0, 6, limit)]
        assert [name for page in pages for name in page] == [f"day {day}" for day in range(6, 0, -1)]
    assert listed(home_books, "--include-void", "--query", "day 5") == ["day 5"]
    assert len(listed(home_books)) == 4


def test_the_two_days_of_a_transfer_are_a_group(oled, papers, ingest):
    ingest(papers.csv("01-30 -300.00 TRANSFER TO SAVINGS"), "Assets:Checking")
    ingest(papers.csv("02-02 300.00 TRANSFER FROM CHECKING"), "Assets:Savings")
    group = oled("transactions", "list", "--group").row
    ids = {row["id"] for row in group["transactions"]}
    assert len(ids) == 2
    assert {row["id"] for row in oled("transactions", "show", min(ids)).row["group"]} == ids


@pytest.mark.parametrize("words", ["transactions list --query shop", "accounts tree"])
def test_a_read_does_not_import_beancount(investor, words):
    investor("status")
    argv = investor.argv(*words.split())
    done = subprocess.run([sys.executable, "-X", "importtime", *argv[1:]], capture_output=True, text=True, check=True)
    assert "Expenses:Food" in done.stdout
    assert "sqlite3" in done.stderr
    assert "beancount" not in done.stderr
