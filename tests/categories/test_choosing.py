import subprocess
import sys

from oled_bean.books import rules
from tests.categories.conftest import BANK, CARD

UNKNOWN = "Expenses:Uncategorized"
OWN_CHART = """
2020-01-01 open Assets:Old
2020-01-01 open Liabilities:Loan
2020-01-01 open Expenses:Home:Groceries
2020-01-01 open Expenses:Car:Insurance
2020-01-01 open Expenses:Hobby
2020-01-01 open Expenses:Treats
"""


def by_hand(strings, account, date="2025-06-01", amount="9.00"):
    return f"{date} * {strings}\n  {account}  {amount} USD\n  Assets:Old\n\n"


def test_a_first_statement_is_sorted_by_built_in_knowledge(oled, post, booked):
    post("03-01 -54.10 TRADER JOE S #552", "03-02 -9.00 OTTER WORKS 12", "03-03 -35.00 LATE FEE")
    post("03-04 2400.00 NORTHWIND PAYROLL", "03-05 0.41 INTEREST PAID", account=BANK)
    assert booked("03-01") == ("Trader Joe's", "Expenses:Food:Groceries", "builtin")
    assert booked("03-02") == ("Otter Works", UNKNOWN, None)
    assert [booked(day)[1] for day in ("03-03", "03-04", "03-05")] == [
        "Expenses:Fees",
        "Income:Salary",
        "Income:Interest",
    ]
    assert '"TRADER JOE S #552"' in oled.text() and "Expenses:Travel" not in oled.text()


def test_transfers_store_card_bills_and_payouts_get_no_built_in_category(post, booked):
    lines = ["03-01 -900.00 TRANSFER TO HARBOUR HOTEL", "03-02 -80.00 BEST BUY AUTO PYMT", "03-03 310.00 AIRBNB 4471"]
    post(*lines, "03-04 -15.00 WIRE TRANSFER FEE", account=BANK)
    found = [booked(f"03-0{day}")[1] for day in range(1, 5)]
    assert found == [UNKNOWN, UNKNOWN, "Income:Uncategorized", "Expenses:Fees"]


def test_a_refund_takes_its_purchases_category(post, booked, answer, edit):
    post("03-01 -60.00 OTTER GEAR 12", "03-02 60.00 OTTER GEAR REFUND", "03-03 -25.00 AMAZON.COM*A1", account=BANK)
    assert booked("03-01")[1] == booked("03-02")[1] == UNKNOWN
    assert answer("Otter Gear", "Expenses:Hobby").row["changed"] == 2
    edit("03", "Expenses:Shopping", "Expenses:Hobby")
    post("04-01 25.00 AMAZON.COM*B2", "04-02 10.00 OTTER GEAR RETURN", "04-03 900.00 OTTER GEAR PAYROLL", account=BANK)
    assert [booked(f"04-0{day}")[1] for day in (1, 2, 3)] == ["Expenses:Hobby", "Expenses:Hobby", "Income:Salary"]


def test_an_unknown_merchant_is_a_question_however_uniform_the_history(oled, post, booked, queue):
    oled.append(
        OWN_CHART + by_hand('"Otter Works" ""', "Expenses:Hobby") + by_hand('"Heron Works" ""', "Expenses:Hobby")
    )
    post("03-01 -9.00 OTTER LOFT", "03-02 -9.00 KESTREL WORKS")
    assert booked("03-01")[1] == booked("03-02")[1] == UNKNOWN
    assert [row["suggestions"][0] for row in queue()] == ["Expenses:Hobby"] * 2


def test_hand_written_history_counts_with_or_without_payees(oled, post, booked):
    oled.append(
        OWN_CHART
        + by_hand('"Café Zéro" "flat white"', "Expenses:Treats")
        + by_hand('"POS DEBIT 0601 OTTER WORKS #4 SALEM OR"', "Expenses:Hobby")
        + by_hand('"Yarn from Heron Loft"', "Expenses:Hobby")
        + by_hand('"Uber Eats" ""', "Expenses:Treats")
    )
    post(
        "03-01 -4.00 SQ *CAFE ZERO 77", "03-02 -5.00 OTTER WORKS 9", "03-03 -6.00 HERON LOFT", "03-04 -7.00 UBER *TRIP"
    )
    assert booked("03-01") == ("Café Zéro", "Expenses:Treats", "history")
    assert booked("03-02") == ("Otter Works", "Expenses:Hobby", "history")
    assert booked("03-03")[1] == "Expenses:Hobby"
    assert booked("03-04")[1] == UNKNOWN


def test_history_is_found_inside_narrations_of_any_script_and_may_choose_cash(oled, post, booked):
    oled.append(
        OWN_CHART
        + "2020-01-01 open Assets:Cash\n"
        + by_hand('"昨日ふくろう堂で本"', "Expenses:Hobby")
        + by_hand('"Cake at Café Zéro"', "Expenses:Treats")
        + by_hand('"Heron Kiosk" ""', "Assets:Cash")
    )
    post("03-01 -4.00 ふくろう堂", "03-02 -5.00 CAFE ZERO", "03-03 -20.00 HERON KIOSK", "03-04 -40.00 ATM WITHDRAWAL")
    found = [booked(f"03-0{day}")[1] for day in range(1, 5)]
    assert found == ["Expenses:Hobby", "Expenses:Treats", "Assets:Cash", "Assets:Cash"]


def test_a_category_outlives_the_card_that_it_was_learned_on(oled, post, booked):
    oled.append(OWN_CHART + by_hand('"Iron Otter" ""', "Expenses:Hobby") + "2025-12-31 close Assets:Old\n")
    post("03-01 -30.00 IRON OTTER 0042", account="Liabilities:New")
    assert booked("03-01") == ("Iron Otter", "Expenses:Hobby", "history")


def test_history_that_is_mixed_closed_or_no_category_asks(oled, post, booked):
    mixed = [
        by_hand('"Starbucks" ""', f"Expenses:{name}", f"2025-06-0{at}", f"{at}.00")
        for at, name in enumerate(["Hobby", "Treats"] * 2, 1)
    ]
    oled.append(
        OWN_CHART
        + "".join(mixed)
        + by_hand('"Otter Lending" ""', "Liabilities:Loan")
        + by_hand('"Heron Mutual" ""', "Expenses:Car:Insurance")
        + "2025-12-31 close Expenses:Car:Insurance\n"
    )
    post("03-01 -8.00 STARBUCKS 12", "03-02 -9.00 OTTER LENDING", "03-03 -9.00 HERON MUTUAL")
    assert {booked(f"03-0{day}")[1] for day in (1, 2, 3)} == {UNKNOWN}


def test_corrections_by_hand_are_learned(oled, post, booked, answer, edit):
    post("03-01 -4.00 STARBUCKS 1", "03-02 -5.00 STARBUCKS 2", "03-03 -9.00 OTTER WORKS")
    answer("Otter Works", "Expenses:Travel")
    oled.append("1970-01-01 open Expenses:Treats\n")
    edit("03", "Expenses:Food:Dining", "Expenses:Treats", 1)
    edit("03", "Expenses:Travel", "Expenses:Treats")
    post("04-01 -4.50 STARBUCKS 3", "04-02 -9.50 OTTER WORKS")
    assert booked("04-01")[1:] == booked("04-02")[1:] == ("Expenses:Treats", "history")


def test_cheques_are_not_one_merchant(post, booked, queue, answer):
    post("01-01 -900.00 CHECK 101", "01-05 -35.00 CHECK 102", "02-01 -900.00 CHECK 103", account=BANK)
    assert [row["count"] for row in queue()] == [2, 1]
    answer("900.00", "Housing")
    post("03-01 -900.00 CHECK 104", "03-02 -41.00 CHECK 105", account=BANK)
    assert (booked("03-01")[1], booked("03-02")[1]) == ("Expenses:Housing", UNKNOWN)


def test_a_ledger_with_its_own_chart_gets_none_of_ours(oled, post, booked):
    oled.append(OWN_CHART)
    post("03-01 -9.00 SAFEWAY #12", "03-02 -9.00 NETFLIX.COM", "03-03 -9.00 OTTER LIFE INSURANCE")
    assert [booked(f"03-0{day}")[1] for day in (1, 2, 3)] == ["Expenses:Home:Groceries", UNKNOWN, UNKNOWN]


def test_merchants_behind_one_processor_and_in_any_script_stay_apart(post, booked, answer):
    post(
        "03-01 -9.00 PAYPAL *EBAY",
        "03-02 -9.99 PAYPAL *SPOTIFY",
        "03-03 -7.00 ふくろう堂 渋谷店",
        "03-04 -3.00 ป้านิด 01",
    )
    assert [booked(day)[0] for day in ("03-01", "03-02")] == ["eBay", "Spotify"]
    answer("ふくろう堂", "Expenses:食費")
    answer("ป้านิด", "Expenses:ร้านข้าว")
    post("04-01 -8.00 ふくろう堂 新宿店", "04-02 -4.00 ป้านิด 02", "04-03 -5.00 ひばり堂")
    assert booked("04-01") == ("ふくろう堂", "Expenses:X-食費", "merchant")
    assert booked("04-02")[1] == "Expenses:X-ร้านข้าว"
    assert answer("ひばり堂", "食費").row["account"] == "Expenses:X-食費"


RULES = """\
# Mine
rules:
  - match: {text: apple, amount: 2.99}  # storage
    set: {payee: iCloud, account: 'Expenses:Cloud', tags: [fixed]}
  - match: {regex: 'otter\\s+\\d+', amount: 100.., account: Liabilities}
    set: {account: expenses:big}
  - match: {text: [starbucks, heron], direction: out}
    set: {tags: treat}
columns:
  "heron-*.csv": {date: Booked, amount: 3}
"""


def test_rules_come_first_and_match_on_text_amount_and_account(oled, post, booked):
    (oled.folder / "rules.yaml").write_text("\ufeff" + RULES, encoding="utf-8", newline="\r\n")
    oled("merchants", "upsert", "--name", "Otter", "--default-account", "Expenses:Small")
    post("03-01 -2.99 APPLE.COM/BILL", "03-02 -100.00 OTTER 12", "03-03 -99.00 OTTER 12", "03-04 -4.00 STARBUCKS")
    post("04-01 -9.99 APPLE.COM/BILL", "04-02 -200.00 OTTER 12", account=BANK)
    assert booked("03-01") == ("iCloud", "Expenses:Cloud", "rule")
    assert booked("03-02")[1:] == ("Expenses:Big", "rule")
    assert booked("03-03")[1:] == booked("04-02")[1:] == ("Expenses:Small", "merchant")
    assert booked("04-01") == ("Apple Services", "Expenses:Subscriptions", "builtin")
    assert oled.query(f"SELECT tags WHERE account = '{CARD}' AND 'treat' IN tags") == [(frozenset({"treat"}),)]


def test_columns_are_pinned_by_file_name_and_a_renamed_account_keeps_the_comments(oled, books):
    path = oled.folder / "rules.yaml"
    path.write_text(RULES)
    assert rules.pinned_columns(oled.folder, "Heron-March.CSV") == {"date": "Booked", "amount": "3"}
    assert rules.pinned_columns(oled.folder, "other.csv") == {}
    with books.store.change("Rename") as change:
        rules.rename_account(change, "Expenses:Big", "Expenses:Large")
    assert path.read_text() == RULES.replace("expenses:big", "Expenses:Large")


def test_a_faulty_rule_stops_the_run_and_is_named(oled, post):
    for content, named in [
        ("rules:\n  - match: {txt: a}\n    set: {tags: a}\n", "rule 1: `match` has no `txt`"),
        ("rules:\n  - match: {amount: '1,50'}\n    set: {tags: a}\n", "'1,50'"),
        ("rules:\n  - match: {regex: '('}\n    set: {tags: a}\n", "rule 1"),
        ("rules:\n  - match: a\n    set: {account: Nowhere}\n", "Nowhere"),
        ("rules:\n\t- a\n", "line 2"),
    ]:
        (oled.folder / "rules.yaml").write_text(content)
        assert named in post("03-01 -4.00 STARBUCKS", code=3).error["message"]
    assert "STARBUCKS" not in oled.text()


def test_reading_the_queue_loads_neither_the_brands_nor_ingestion(oled, post):
    post("03-01 -4.00 OTTER WORKS")
    argv = oled.argv("questions", "list")
    imports = subprocess.run([sys.executable, "-X", "importtime", *argv[1:]], capture_output=True, text=True).stderr
    assert "oled_bean.books.questions" in imports
    assert not [name for name in ("categories.brands", "oled_bean.ingest", "beancount", "ruamel") if name in imports]
