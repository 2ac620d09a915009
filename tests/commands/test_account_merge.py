import pytest

OLD, NEW = "Assets:Export", "Assets:Checking"
MARCH = ("03-02 -20.00 OTTER POWER", "03-04 -4.50 QUILL CAFE", "03-04 -4.50 QUILL CAFE", "03-20 -9.00 ZORBA")
RULES = "# Mine\nrules:\n  - match:\n      text: lamp\n    set:\n      account: {}\n"


@pytest.fixture
def merge(oled):
    def run(source, target, *flags, code=0):
        before = oled.text()
        result = oled("accounts", "merge", "--from", source, "--to", target, "--yes", *flags, code=code)
        assert oled.errors() == []
        assert oled.text() == before if code else source not in oled.text()
        return result.error if code else result.row

    return run


def test_a_category_takes_its_defaults_budgets_and_rules_along(home_books, add, merge):
    add("5", debit="Home")
    add("2", debit="Home", credit="Expenses:Food")
    home_books("merchants", "upsert", "--name", "Lamp Shop", "--default-account", "Expenses:Home")
    home_books.append(
        '2026-01-01 custom "budget" Expenses:Home "monthly" 50.00 USD\n2026-01-02 note Expenses:Home "x"\n'
    )
    rules = home_books.folder / "rules.yaml"
    rules.write_text(RULES.format("home"))
    home_books("accounts", "merge", "--from", "Home", "--to", "Food", code=4)
    assert merge("Expenses:Home", "Expenses:Food") == {
        "from": "Expenses:Home",
        "to": "Expenses:Food",
        "moved": 1,
        "deleted_self_transactions": 1,
        "moved_merchant_defaults": 1,
        "folded_duplicates": 0,
    }
    assert home_books.balances()["Expenses:Food", "USD"] == 5
    assert rules.read_text() == RULES.format("Expenses:Food")


def test_what_cannot_be_one_account_is_refused(home_books, add, merge):
    add("5")
    add("7", credit="Checking")
    home_books.append("2026-04-01 balance Assets:Cash -5.00 USD\n")
    assert "sub-accounts" in merge("Expenses:Food", "Expenses:Home", code=6)["message"]
    assert "JPY" in merge("Assets:Cash", "Assets:Yen", code=6)["message"]
    assert "assertion" in merge("Assets:Cash", "Checking", code=6)["message"]
    merge("Assets:Cash", "Assets:Nowhere", code=5)


def test_lots_and_pads_survive_a_rename(investor, merge):
    investor.append("2020-02-01 pad Assets:Cash Income:Salary\n2020-02-02 balance Assets:Cash 900.00 USD\n")
    before = investor.balances()
    merge("Assets:Cash", "Assets:Wallet", "--create")
    merge("Assets:Fund", "Assets:Broker", "--create")
    assert sorted(investor.balances().values()) == sorted(before.values())


def test_a_renamed_account_is_still_found_by_its_statements(oled, papers, ingest, merge, usd):
    first = ingest(papers.bank("03-01", "03-31", "100.00", *MARCH)).row["account"]
    merge(first, NEW, "--create")
    assert ingest(papers.bank("04-01", "04-30", "62.00", "04-02 -2.00 KIOSK")).row["account"] == NEW
    assert usd(NEW) == 60
    assert len(list((oled.folder / "documents/Assets/Checking").iterdir())) == 2


@pytest.mark.parametrize("opening", [None, "100.00"])
@pytest.mark.parametrize("direction", [1, -1])
def test_rows_that_both_accounts_hold_count_once(oled, papers, ingest, merge, find, usd, opening, direction):
    ingest(papers.bank("03-01", "03-31", "100.00", *MARCH), NEW)
    ingest(papers.csv(*MARCH, "04-03 -2.00 KIOSK", opening=opening), OLD)
    oled("accounts", "create", "--id", "Expenses:Treats")
    oled("transactions", "update", find("zorba", "--account", OLD)["id"], "--debit-account", "Treats")
    source, target = (OLD, NEW)[::direction]
    assert merge(source, target)["folded_duplicates"] == 4
    assert (usd(target), usd("Expenses"), usd("Expenses:Treats"), usd("Equity")) == (60, 40, 9, -100)
    assert ingest(papers.bank("04-01", "04-30", "62.00", "04-03 -2.00 KIOSK")).row["duplicates"] == 1
    oled("undo")
    oled("undo")
    assert (usd(NEW), oled.errors()) == (62, [])


def test_consecutive_statements_lose_the_second_opening_and_close_a_gap(oled, papers, ingest, merge, usd):
    ingest(papers.csv("01-01 -5.00 KIOSK", "01-31 -5.00 ZORBA", opening="100.00"), NEW)
    ingest(papers.csv("03-01 -1.00 KIOSK", "03-31 -2.00 ZORBA", opening="70.00"), NEW)
    ingest(papers.csv("02-01 -8.00 KIOSK", "02-28 -12.00 ZORBA", opening="90.00"), OLD)
    assert usd("Equity:Gap") == 20
    merge(OLD, NEW)
    assert (usd(NEW), usd("Equity:Gap"), usd("Equity:Opening")) == (67, 0, -100)


@pytest.mark.parametrize("direction", [1, -1])
def test_entries_kept_by_hand_are_claimed_by_the_other_accounts_rows(oled, papers, ingest, merge, usd, direction):
    ingest(papers.bank("03-01", "03-31", "100.00", *MARCH), NEW)
    oled.append(
        f"2020-01-01 open {OLD}\n2020-01-01 open Expenses:Light\n"
        f'2026-02-27 * "Power"\n  {OLD} -20.00 USD\n  Expenses:Light\n'
    )
    source, target = (OLD, NEW)[::direction]
    assert merge(source, target)["folded_duplicates"] == 1
    assert (usd(target), usd("Expenses"), usd("Expenses:Light")) == (62, 38, 20)


@pytest.mark.parametrize("opening", [None, "500.00"])
def test_two_real_accounts_are_refused(papers, ingest, merge, opening):
    ingest(papers.bank("03-01", "03-31", "100.00", *MARCH), NEW)
    ingest(papers.csv("03-03 -71.00 GARAGE", "03-15 -13.00 BAKERY", opening=opening), OLD)
    error = merge(OLD, NEW, code=6)
    assert OLD in error["hint"] + error["message"]
    assert "--account" not in error["hint"]


def test_a_deleted_row_stays_deleted_under_the_new_name(oled, papers, ingest, merge, find):
    ingest(papers.csv(*MARCH), OLD)
    oled("transactions", "delete", find("otter")["id"], "--yes")
    merge(OLD, NEW, "--create")
    assert ingest(papers.csv(*MARCH, "04-03 -2.00 KIOSK"), NEW).row["kept_deleted"] == 1


@pytest.mark.parametrize("paid", ["03-10", "03-12"])
@pytest.mark.parametrize("direction", [1, -1])
def test_a_transfer_stays_paired_when_its_row_is_in_both(oled, papers, ingest, merge, usd, paid, direction):
    rows = (*MARCH[:3], "03-10 -50.00 HERON CARD PAYMENT", MARCH[3])
    ingest(papers.bank("03-01", "03-31", "100.00", *rows), NEW)
    ingest(papers.card("03-01", "03-31", "50.00", f"{paid} 50.00 PAYMENT THANK YOU"), "Liabilities:Card")
    ingest(papers.csv(*rows), OLD)
    source, target = (OLD, NEW)[::direction]
    assert merge(source, target)["folded_duplicates"] == 5
    assert (usd(target), usd("Liabilities"), usd("Assets:Transfers"), usd("Expenses")) == (12, 0, 0, 38)
    assert "lone_transfer" not in oled.text()


def test_a_merge_settles_the_question_about_a_lookalike(home_books, add, merge):
    add("5", "2026-03-04", "--resolve", debit="usd:expense:dinning")
    assert "similar_accounts" in home_books.text()
    merge("Expenses:Dinning", "Expenses:Food:Dining")
    assert "similar" not in home_books.text()
    assert "2026-03-04 *" in home_books.text()
