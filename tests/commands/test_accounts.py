import json
from decimal import Decimal

from oled_bean.books.accounts.similarity import lookalike
from oled_bean.books.names import Chart


def test_list_tree_and_show_give_balances_in_their_natural_sign(home_books, add):
    add("100", debit="Cash", credit="Salary")
    add("20", debit="Dining", credit="Card")
    add("5")
    add("700", credit="Yen")
    listed = home_books("accounts", "list").rows
    assert {(row["id"], row["currency"]): row["balance"] for row in listed if row["balance"]} == {
        ("Assets:Cash", "USD"): 95,
        ("Assets:Yen", "JPY"): -700,
        ("Expenses:Food", "USD"): 5,
        ("Expenses:Food", "JPY"): 700,
        ("Expenses:Food:Dining", "USD"): 20,
        ("Income:Salary", "USD"): 100,
        ("Liabilities:Card", "USD"): 20,
    }
    assert home_books("accounts", "list", "--type", "asset", "--limit", 2).summary["total"] == 3
    root = home_books("accounts", "tree", "--type", "expense").row
    assert (root["id"], root["balance"], root["rollup"]) == ("Expenses", 0, {"JPY": 700, "USD": 25})
    assert [child["id"] for child in root["children"][0]["children"]] == ["Expenses:Food:Dining"]
    cash = home_books("accounts", "show", "usd:asset:cash").row
    assert (cash["debits_posted"], cash["credits_posted"], cash["parent_id"]) == (100, 5, "Assets")
    assert home_books("accounts", "show", "jpy:expense:food").row["balance"] == 700
    assert home_books("accounts", "show", "bank").row["children"][0]["name"] == "Checking"
    assert "Expenses:Food:Dining\t20.00\tUSD\n" in home_books("accounts", "tree", json=False).stdout


def test_create_and_update_keep_what_describes_an_account(oled):
    card = ("--id", "thb:liability:card:kbank", "--name", "บัตรกสิกร", "--type", "liability")
    about = ("--bank", "kbank", "--masked", "xxx-7652-0", "--due-day", 5, "--metadata", '{"limit": 50000.5}')
    assert oled("accounts", "create", *card, *about).row == {
        "id": "Liabilities:Card:Kbank",
        "created": True,
        "created_parents": ["Liabilities:Card"],
        "account_number_masked": "xxx-7652",
    }
    row = oled("accounts", "show", "บัตรกสิกร").row
    assert (row["bank_name"], row["due_day"], row["currency"]) == ("KBANK", 5, "THB")
    changed = oled("accounts", "update", "Kbank", "--name", "Blue", "--due-day", 9, "--points", 1200).row
    assert changed == {
        "id": "Liabilities:Card:Kbank",
        "name": "Blue",
        "renamed": True,
        "before": {"due_day": 5, "metadata": {"limit": Decimal("50000.5")}},
        "after": {"due_day": 9, "metadata": {"limit": Decimal("50000.5"), "points_balance": 1200}},
    }
    for code, *flags in [
        (6, *card),
        (6, "--id", "nonsense"),
        (6, "--id", "usd:asset:safe", "--type", "expense"),
        (6, "--id", "Assets:Safe", "--due-day", 32),
        (5, "--id", "Assets:Home:Safe", "--parent", "Assets:Home"),
        (2, "--id", "Assets:Safe", "--metadata", "[1]"),
        (2, "--name", "Safe"),
    ]:
        oled("accounts", "create", *flags, code=code)
    oled("accounts", "update", "Blue", code=2)
    assert oled.errors() == []


def test_a_batch_lands_its_valid_items_as_one_change(oled, tmp_path):
    items = [
        {"id": "usd:expense:食費", "name": "食費", "type": "expense"},
        {"id": "jpy:expense:食費"},
        {"id": "usd:expense:食費"},
        {"id": "usd:asset:bank", "due_day": 32},
        {"id": "usd:asset:bank", "bank_name": "Kestrel", "masked": "4111111111111234"},
        7,
    ]
    path = tmp_path / "accounts.ndjson"
    path.write_text("\r\n".join(map(json.dumps, items)), encoding="utf-8-sig")
    commits = len(oled("log").rows)
    result = oled("accounts", "create", "--input", path, code=7)
    assert [row["ok"] for row in result.rows] == [True, True, True, False, True, False]
    assert result.summary == {"type": "summary", "created": 3, "duplicates": 1, "failed": 2}
    assert len(oled("log").rows) == commits + 1
    assert "4111" not in oled.text()
    assert [row["currency"] for row in oled("accounts", "list", "--type", "expense").rows] == ["USD", "JPY"]
    oled("accounts", "create", "--input", tmp_path / "absent", code=5)


def test_a_number_sent_back_masked_does_not_replace_the_statements_own(oled, papers, ingest):
    account = ingest(papers.bank("03-01", "03-31", "100.00", "03-04 -4.50 MOTH CAFE")).row["account"]
    assert oled("accounts", "show", account).row["account_number_masked"] == "••6789"
    for masked in ("••6789", "xx-1111"):
        oled("accounts", "update", account, "--masked", masked)
        assert '"000123456789"' in oled.text()
    assert oled("accounts", "show", account).row["account_number_masked"] == "xx-1111"
    oled("accounts", "create", "--id", f"{account}:Holiday", code=6)


def test_delete_takes_only_an_empty_account(home_books, add):
    add("5", debit="Dining")
    home_books("merchants", "upsert", "--name", "Lamp Shop", "--default-account", "Expenses:Home")
    home_books.append("2026-01-01 balance Assets:Yen 0 JPY\n")
    for account in ("Dining", "Expenses:Food", "Assets:Bank", "Yen"):
        home_books("accounts", "delete", account, "--yes", code=6)
    home_books("accounts", "delete", "Home", code=4)
    assert home_books("accounts", "delete", "Home", "--yes").row == {"id": "Expenses:Home", "deleted": True}
    assert "Expenses:Home" not in home_books.text()


def test_adjust_posts_the_difference(home_books, add):
    add("20", credit="Card")
    adjust = ("accounts", "adjust", "Card", "--reason", "Fee", "--to")
    assert home_books(*adjust, "25").row["delta"] == 5
    assert home_books(*adjust, "25.00").row == {"transaction_id": None, "delta": 0}
    assert home_books(*adjust, "-1").row["delta"] == -26
    home_books(*adjust, "1.005", code=6)
    assert home_books.balances()["Equity:Adjustments", "USD"] == -21


def test_match_goes_by_name_and_number(home_books):
    home_books("accounts", "update", "Card", "--masked", "xxx-7652-0")

    def scores(query):
        return [
            (row["account"]["id"], str(row["similarity"]))
            for row in home_books("accounts", "match", "--query", query).rows
        ]

    assert scores("dinning") == [("Expenses:Food:Dining", "0.857")]
    assert scores("my checking account") == [("Assets:Bank:Checking", "0.850")]
    assert scores("acct 7652") == scores("xxx-x-x7652-0") == [("Liabilities:Card", "0.900")]
    assert scores("zzzzzz") == []


def test_a_lookalike_is_of_the_same_type_and_no_relative(home_books):
    with home_books.books() as books, books.store.read() as index:
        chart = Chart(index)
    assert lookalike(chart, "Expenses:Dinning") == "Expenses:Food:Dining"
    assert lookalike(chart, "Income:Dining") is None
    assert lookalike(chart, "Expenses:Food:Fast-Food") is None


def test_a_batch_may_spell_keys_in_camel_case_and_days_as_text(oled, tmp_path):
    batch = tmp_path / "accounts.json"
    batch.write_text('{"id": "usd:liability:visa", "dueDay": "05", "bankName": "Otter"}')
    oled("accounts", "create", "--input", batch)
    row = oled("accounts", "show", "Visa").row
    assert (row["due_day"], row["bank_name"]) == (5, "OTTER")
