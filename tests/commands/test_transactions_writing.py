from decimal import Decimal

import pytest

from oled_bean.books import asking


def postings(oled, id):
    return [(row["account_id"], str(row["amount"])) for row in oled("transactions", "show", id).row["postings"]]


def test_bad_values_are_refused_by_name_and_never_rounded(home_books, add):
    before = home_books.text()
    assert "2025-02-30" in add("1", "2025-02-30", code=2)["message"]
    assert "Buddhist" in add("1", "2569-01-05", code=6)["hint"]
    assert "10.005" in add("10.005", code=6)["message"]
    assert "1,50" in add("1,50", code=2)["message"]
    assert "above zero" in add("-5", code=6)["message"]
    assert "description" in add("1", "2026-03-04", "--description", " ", code=6)["message"]
    assert "JPY" in add("1000", "2026-03-04", "--currency", "JPY", code=6)["message"]
    assert "JPY" in add("1000", debit="jpy:expense:food", code=6)["message"]
    assert "JPY" in add("10", debit="Assets:Yen", code=6)["message"]
    assert "JPY" in add("10.5", credit="Assets:Yen", code=6)["message"]
    assert "Expenses:Fod" in add("1", debit="Expenses:Fod", code=5)["message"]
    assert "both" in add("1", debit="Assets:Cash", code=6)["message"]
    assert "--to" in home_books("accounts", "adjust", "Cash", "--to", "", "--reason", "x", code=2).error["message"]
    assert "--to" in home_books("transactions", "merge", "--from", "tx:1", "--to", "", "--yes", code=2).error["message"]
    home_books("accounts", "merge", "--from", "Cash", "--to", "", "--yes", code=2)
    assert home_books.text() == before


def test_an_account_in_two_currencies_needs_to_be_told_which(home_books, add):
    home_books("accounts", "create", "--id", "eur:asset:cash")
    assert "EUR or USD" in add("5", code=4)["message"]
    add("5", credit="eur:asset:cash")
    assert home_books.balances()["Assets:Cash", "EUR"] == -5


def test_structural_accounts_and_parents_open_on_first_use(home_books, add):
    add("100", debit="Assets:Cash", credit="usd:equity:opening")
    add("5", debit="usd:expense:uncategorized", credit="Assets:Bank")
    assert {account for account, _ in home_books.balances()} >= {"Equity:Opening", "Expenses:Uncategorized"}


@pytest.mark.parametrize("flags", [(), ("--resolve",)])
def test_interest_lands_in_the_account_that_it_was_sent_to(home_books, add, flags):
    home_books("accounts", "create", "--id", "Expenses:Interest")
    if not flags:
        home_books("accounts", "create", "--id", "Income:Interest")
    add("1.25", "2026-03-04", *flags, debit="Assets:Cash", credit="usd:income:interest")
    assert home_books.balances() == {
        ("Assets:Cash", "USD"): Decimal("1.25"),
        ("Income:Interest", "USD"): Decimal("-1.25"),
    }


def test_a_description_stays_text(home_books, add):
    text = 'a "quote"\n2020-01-01 open Assets:X'
    id = add("1", "2026-03-04", "--description", text)
    assert home_books("transactions", "show", id).row["description"] == text
    home_books("accounts", "show", "Assets:X", code=5)


def test_update_changes_what_it_is_given(home_books, add):
    id = add("4.50")
    add("1", "2026-03-04", "--merchant-name", "Moth Cafe")
    flags = ("--date", "2019-05-01", "--description", "Tea", "--amount", "5.4", "--merchant", "Moth Cafe")
    sides = ("--debit-account", "Dining", "--credit-account", "Card")
    assert home_books("transactions", "update", id, *flags, *sides).row == {"transaction_id": id, "updated": True}
    row = home_books("transactions", "show", id).row
    assert (row["date"], row["description"], row["merchant_name"]) == ("2019-05-01", "Tea", "Moth Cafe")
    assert postings(home_books, id) == [("Expenses:Food:Dining", "5.40"), ("Liabilities:Card", "-5.40")]
    for code, *flags in [
        (2,),
        (5, "--merchant", "m:none"),
        (6, "--amount", "1.001"),
        (6, "--credit-account", "Assets:Yen"),
        (6, "--credit-account", "Dining"),
        (6, "--description", "Paid [USER]"),
    ]:
        home_books("transactions", "update", id, *flags, code=code)


def test_a_split_is_edited_by_posting_and_keeps_its_derived_id(investor, find):
    id = find("weekly")["id"]
    assert "--posting" in investor("transactions", "update", id, "--amount", "90", code=6).error["hint"]
    assert "--posting" in investor("transactions", "update", id, "--debit-account", "Dining", code=6).error["hint"]
    change = ("transactions", "update", id, "--posting", 1, "--amount", "70")
    assert "--against" in investor(*change, code=6).error["hint"]
    investor(*change, "--against", 2, "--account", "Dining")
    assert postings(investor, id) == [
        ("Liabilities:Card", "-100.00"),
        ("Expenses:Food:Dining", "70.00"),
        ("Expenses:Home", "30.00"),
    ]


def test_lots_and_prices_are_edited_in_place(investor, find):
    exchange, purchase, sale = (find(text)["id"] for text in ("exchange", "buy more", "sell"))
    investor("transactions", "update", exchange, "--amount", "7.25")
    assert "1000 JPY @@ 7.25 USD" in investor.text()
    investor("transactions", "update", exchange, "--posting", 0, "--amount", "1100")
    assert postings(investor, exchange) == [("Assets:Yen", "1100"), ("Assets:Cash", "-7.25")]
    investor("transactions", "update", purchase, "--posting", 0, "--amount", "5.125")
    assert postings(investor, purchase) == [("Assets:Fund", "5.125"), ("Assets:Cash", "-307.50")]
    investor("transactions", "update", sale, "--description", "Sold", "--debit-account", "Checking")
    assert "Assets:Fund  -12 FUND {} @ 70.00 USD ; two lots\n" in investor.text()
    assert investor.balances()["Income:Gains", "USD"] == -220
    investor("transactions", "delete", purchase, "--yes", code=6)  # the sale needs that lot


def test_identical_entries_without_ids_are_told_apart(home_books):
    home_books.append('2026-03-04 * "Bus"\n  Expenses:Home  2.00 USD\n  Assets:Cash\n\n' * 3)
    first, second, _ = sorted(row["id"] for row in home_books("transactions", "list").rows)
    changed = home_books("transactions", "update", second, "--description", "Tram").row["transaction_id"]
    assert home_books("transactions", "show", changed).row["description"] == "Tram"
    kept = home_books("transactions", "merge", "--from", first, "--to", second, "--yes").row["to"]
    assert home_books.balances()["Expenses:Home", "USD"] == 4
    assert home_books("transactions", "delete", kept, "--yes").row["unvoided"] == 1
    assert home_books.balances()["Expenses:Home", "USD"] == 4


def test_recategorizing_touches_only_the_account_the_flag_and_the_question(home_books):
    asked = asking.question("uncategorized", "moth cafe", "which account is Moth Cafe?")
    entry = f"""\
2020-01-01 open Expenses:Uncategorized
; above
2026-03-04 ! "Moth Cafe"   "SQ *MOTH" #trip ; beside
  question: "{asked}"
  by: "history"
  ; inside
  Liabilities:Card     -4.5 USD ; card
  Expenses:Uncategorized
; after
"""
    home_books.append(entry)
    before = home_books.text()
    result = home_books("transactions", "recategorize", "--merchant", "Moth Cafe", "--set-account", "Dining").row
    assert result["affected"] == 1
    expected = before.replace(f'  question: "{asked}"\n  by: "history"\n', "").replace("04 !", "04 *")
    assert home_books.text() == expected.replace("  Expenses:Uncategorized\n", "  Expenses:Food:Dining\n")


def test_recategorizing_an_account_counts_what_it_skips(home_books, add):
    moved = [add("1"), add("2", debit="Dining")]
    add("3", credit="Liabilities:Card")
    add("400", credit="Assets:Yen")
    flags = ("--filter-account", "Expenses:Food", "--set-account")
    home_books("transactions", "recategorize", *flags, "Expenses:Nothing", code=5)
    assert (
        home_books("transactions", "recategorize", *flags, "Home", "--no-children", "--dry-run").rows[0]["affected"]
        == 3
    )
    assert home_books("transactions", "recategorize", *flags, "Liabilities:Card").row == {
        "affected": 2,
        "skipped_self_transaction": 1,
        "skipped_currency_mismatch": 1,
        "skipped_split": 0,
        "sample_transaction_ids": moved,
    }


def test_recategorizing_into_a_child_leaves_its_siblings(home_books, add):
    home_books("accounts", "create", "--id", "Expenses:Food:Groceries")
    add("1")
    add("2", debit="Groceries")
    home_books("transactions", "recategorize", "--filter-account", "Expenses:Food", "--set-account", "Dining")
    balances = home_books.balances()
    assert (balances["Expenses:Food:Dining", "USD"], balances["Expenses:Food:Groceries", "USD"]) == (1, 2)


def test_recategorizing_a_split_needs_to_know_which_category(investor, find):
    id = find("weekly")["id"]
    investor("transactions", "recategorize", "--transaction", id, "--set-account", "Dining", code=6)
    by_merchant = investor("transactions", "recategorize", "--merchant", "Corner Shop", "--set-account", "Dining")
    assert by_merchant.row["skipped_split"] == 1
    investor("transactions", "recategorize", "--transaction", id, "--filter-account", "Home", "--set-account", "Dining")
    assert postings(investor, id)[1:] == [("Expenses:Food", "60.00"), ("Expenses:Food:Dining", "40.00")]


def test_a_dry_run_of_any_write_shows_a_diff_and_changes_nothing(home_books, add):
    one, other = add("5"), add("5")
    home_books("notes", "add", "--content", "Rent is due on the 3rd")
    before = home_books.text(), home_books.git("rev-parse", "HEAD")
    for command in [
        "transactions add --debit-account Food --credit-account Cash --amount 1",
        f"transactions update {one} --amount 6",
        f"transactions delete {one}",
        f"transactions merge --from {one} --to {other}",
        "transactions recategorize --filter-account Food --set-account Home",
        "accounts create --id Assets:Safe",
        "accounts update Cash --name Wallet",
        "accounts merge --from Cash --to Checking",
        "accounts delete Home",
        "accounts adjust Cash --to 1 --reason Counted",
        "notes add --content Another",
        "notes rm 1",
    ]:
        assert any(row.get("type") == "diff" for row in home_books(*command.split(), "--dry-run").rows), command
    assert (home_books.text(), home_books.git("rev-parse", "HEAD")) == before
