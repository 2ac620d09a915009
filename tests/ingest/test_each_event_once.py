"""Overlaps, repeats, second formats, hand edits and any order."""

import itertools
from decimal import Decimal

import pytest

from oled_bean.books import statements
from oled_bean.ingest.drop import drop

A = "Assets:Bank:A"
RENT = """
2026-01-01 open Assets:Bank:A
2026-01-01 open Expenses:Rent

{date} * "Landlord" "rent" ; typed in
  Assets:Bank:A  -900.00 USD
  Expenses:Rent
"""


def questions(oled, kind):
    return [row for row in oled("questions", "list").rows if row["kind"] == kind]


def dropped(books, result):
    with books.store.change("Drop") as change:
        return drop(change, result.row["file_id"])


def test_a_real_repeat_survives(papers, ingest, usd):
    ingest(papers.csv("03-03 -4.50 MOTH CAFE"), A)
    two = papers.csv("03-03 -4.50 MOTH CAFE", "03-03 -4.50 MOTH CAFE")
    assert (ingest(two).row["posted"], usd(A)) == (1, -9)
    assert ingest(papers.save(two.read_bytes() + b"\n", ".csv")).row["posted"] == 0


def test_a_reworded_row_in_an_overlap_counts_once(papers, ingest, usd):
    ingest(papers.csv("03-01 -1.00 TEA", "03-14 -81.20 OTTER POWER"), A)
    ingest(papers.csv("03-14 -81.20 ACH DEBIT OTTERPOWER CO 7731", "03-20 -2.00 JAM"), A)
    assert usd(A) == Decimal("-84.20")


def test_files_that_cover_different_days_share_no_row(papers, ingest, usd):
    ingest(papers.csv("03-13 -4.50 MOTH CAFE"), A)
    ingest(papers.csv("03-14 -4.50 MOTH CAFE"), A)
    assert usd(A) == -9


def test_unlike_rows_on_the_day_where_two_exports_touch_are_a_question(oled, papers, ingest, usd):
    ingest(papers.csv("03-01 -1.00 TEA", "03-14 -20.00 BOOKSHOP"), A)
    ingest(papers.csv("03-14 -20.00 PETROL", "03-20 -2.00 JAM"), A)
    assert usd(A) == -43
    oled("questions", "answer", questions(oled, "possible_duplicate")[0]["id"], "--answer", "same")
    assert usd(A) == -23


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_second_format_with_other_dates_proves_the_first(oled, papers, ingest, usd, order):
    daily = range(10, 25)
    export = papers.csv("03-02 -7.00 JAM", *(f"03-{day} -4.50 MOTH CAFE" for day in daily), "03-30 -2.00 FIG")
    rows = ["03-03 -7.00 JAM SHOP 12", *(f"03-{day + 1} -4.50 MOTH CAFE" for day in daily), "03-31 -2.00 FIG"]
    both = (export, papers.bank("03-01", "03-31", "100.00", *rows))
    first, second = (ingest(both[position]).row for position in order)
    assert (second["account"], second["posted"]) == (first["account"], 0)
    assert usd(first["account"]) == Decimal("23.50")
    assert oled("status").row["opening_unknown"] == []


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_bill_that_settles_with_its_tip_is_one_expense(papers, ingest, usd, order):
    early = papers.csv("03-01 -1.00 TEA", "03-14 -40.00 LUNA GRILL")
    both = (early, papers.csv("03-01 -1.00 TEA", "03-15 -48.00 LUNA GRILL", "03-20 -2.00 JAM"))
    for position in order:
        ingest(both[position], A)
    assert usd(A) == -51


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_a_purchase_posted_after_the_close_leaves_the_earlier_month_true(papers, ingest, usd, order):
    three = (
        papers.card("01-01", "01-28", "0.00", "01-14 -10.00 TEA", "01-27 -4.50 MOTH CAFE"),
        papers.card("01-29", "02-28", "14.50", "01-27 -30.00 BOOKSHOP", "02-14 -5.00 JAM"),
        papers.csv("01-14 -10.00 TEA", "01-27 -4.50 MOTH CAFE", "01-27 -30.00 BOOKSHOP", "02-14 -5.00 JAM"),
    )
    for position in order:
        ingest(three[position], "Liabilities:Card:H", *["--sign", "as-printed"] * (position == 2))
    assert (usd("Liabilities:Card:H"), usd("Equity")) == (Decimal("-49.50"), 0)


def test_a_gap_is_a_question_until_its_month_arrives(oled, papers, ingest, usd):
    ingest(papers.bank("03-01", "03-31", "70.00", "03-14 -5.00 FIG"))
    ingest(papers.bank("01-01", "01-31", "100.00", "01-14 -10.00 TEA"))
    assert (usd("Equity:Opening"), usd("Equity:Gap"), len(questions(oled, "gap"))) == (-100, 20, 1)
    ingest(papers.csv("02-13 -15.00 JAM"), "Assets:Bank:Kestrel-Bank-6789")
    assert usd("Equity:Gap") == 5
    ingest(papers.bank("02-01", "02-28", "90.00", "02-13 -15.00 JAM", "02-14 -5.00 NUT"))
    assert (usd("Assets"), usd("Equity:Gap"), questions(oled, "gap")) == (65, 0, [])


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_an_export_taken_at_midday_is_continued(papers, ingest, usd, order):
    morning = papers.csv("03-13 -1.00 TEA", "03-14 -4.50 MOTH CAFE", opening="100.00")
    both = (morning, papers.csv("03-14 -4.50 MOTH CAFE", "03-15 -2.00 JAM", opening="94.50"))
    for position in order:
        ingest(both[position], A)
    assert (usd(A), usd("Expenses")) == (88, 12)


def test_hand_edits_stand_when_the_rows_come_again(oled, papers, ingest, usd):
    ingest(papers.csv("03-13 -1.00 TEA", "03-14 -2.00 ZORBLAX"), A)
    path = oled.folder / "2026/2026-03.beancount"
    path.write_text(path.read_text().replace("\n2026-03-14 !", "\n2026-07-01 *").replace('"ZORBLAX"', '"my words"'))
    assert ingest(papers.csv("03-13 -1.00 TEA", "03-14 -2.00 ZORBLAX", "03-15 -4.00 FIG"), A).row["posted"] == 1
    assert ("2026-07-01 *" in oled.text(), usd(A)) == (True, -7)


@pytest.mark.parametrize("date", ["2026-02-27", "2026-03-02"])
def test_a_row_claims_what_was_typed_and_a_drop_leaves_it(oled, books, papers, ingest, usd, date):
    oled.append(RENT.format(date=date))
    result = ingest(papers.bank("03-01", "03-31", "1000.00", "03-02 -900.00 MAPLE COURT", "03-14 -1.00 TEA"), A)
    assert (result.row["posted"], usd("Expenses:Rent"), usd(A)) == (1, 900, 99)
    dropped(books, result)
    assert (usd(A), oled.errors()) == (-900, [])
    assert "; typed in" in oled.text()


@pytest.mark.parametrize(("answer", "left"), [("move", -801), ("delete", 99)])
def test_a_posting_that_no_row_claims_holds_the_file_with_a_question(oled, papers, ingest, usd, answer, left):
    oled.append(RENT.format(date="2026-03-20"))
    path = papers.bank("03-01", "03-31", "100.00", "03-14 -1.00 TEA")
    (id,) = [word for word in ingest(path, A, code=4).error["hint"].split() if word.startswith("cn:")]
    oled("questions", "answer", id, "--answer", answer)
    ingest(path, A)
    assert usd(A) == left


def test_a_row_that_a_proved_period_lacks_is_refused(papers, ingest):
    ingest(papers.bank("03-01", "03-31", "100.00", "03-14 -1.00 TEA"), A)
    assert "JAM" in ingest(papers.csv("03-13 -2.00 JAM", "03-14 -1.00 TEA"), A, code=6).error["message"]


def test_a_drop_removes_only_what_that_file_alone_vouched_for(oled, books, papers, ingest, usd):
    path = papers.csv("03-13 -1.00 TEA", "03-14 -2.00 JAM", opening="50.00")
    first = ingest(path, A)
    ingest(papers.csv("03-14 -2.00 JAM", "03-15 -4.00 FIG", opening="49.00"), A)
    assert dropped(books, first).transactions == 1
    assert (usd(A), usd("Expenses"), oled.errors()) == (43, 6, [])
    assert (ingest(path, A).row["posted"], usd(A)) == (1, 43)


@pytest.mark.parametrize("leaves_record", [True, False], ids=["by command", "by hand"])
def test_a_deleted_transaction_stays_deleted(books, papers, ingest, usd, leaves_record):
    rows = ["03-13 -1.00 TEA", "03-14 -2.00 JAM", "03-15 -4.00 FIG"]
    ingest(papers.csv(*rows), A)
    with books.store.change("Delete") as change:
        entry = change.index.posted_to(A)[1]
        change.remove(entry)
        change.add_all(statements.tombstones(entry) if leaves_record else [])
    assert ingest(papers.csv(*rows, "03-16 -8.00 NUT"), A).row["kept_deleted"] == 1
    assert usd(A) == -13


@pytest.mark.parametrize("order", [1, -1])
def test_a_daily_coffee_posted_after_the_close_is_not_taken_for_an_earlier_one(papers, ingest, usd, order):
    shops = ["03-13 -11.00 ZORBLAX", "03-14 -12.00 QUILLON", "03-15 -13.00 LUNA GRILL"]
    card = papers.card("02-19", "03-18", "0.00", "03-12 -4.50 MOTH CAFE", *shops, "03-15 -4.50 MOTH CAFE")
    rows = [(line[:5], line[:5], *line.split(" ", 2)[:0:-1]) for line in shops]
    rows += [("03-15", "03-16", "MOTH CAFE", "-4.50"), ("03-17", "03-20", "MOTH CAFE", "-4.50")]
    text = "".join(f"2026-{date},2026-{posted},{what},{amount}\n" for date, posted, what, amount in rows)
    export = papers.save(f"Transaction Date,Post Date,Description,Amount\n{text}".encode(), ".csv")
    for path in [card, export][::order]:
        ingest(path, "Liabilities:Card:H", *["--sign", "as-printed"] * (path == export))
    assert usd("Liabilities") == Decimal("-49.50")


SHOPS = ["03-13 -11.00 ZORBLAX", "03-14 -12.00 QUILLON", "03-15 -13.00 LUNA GRILL"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_hold_that_settles_for_less_is_one_expense(papers, ingest, usd, order):
    early = papers.csv(*SHOPS, "03-20 -100.00 OTTER FUEL")
    for path in [early, papers.csv(*SHOPS, "03-20 -41.00 OTTER FUEL", "03-25 -1.00 MOTH")][::order]:
        ingest(path, A)
    assert usd(A) == -78


@pytest.mark.parametrize("order", [1, -1])
def test_a_backdated_row_outdates_the_balances_of_an_earlier_export(oled, papers, ingest, usd, order):
    early = papers.csv(*SHOPS, "03-20 -1.00 MOTH", opening="500.00")
    later = papers.csv(*SHOPS[1:], "03-18 -7.00 LATE", "03-20 -1.00 MOTH", "03-25 -1.00 MOTH", opening="489.00")
    for path in [early, later][::order]:
        ingest(path, A)
    assert (usd(A), usd("Equity:Opening"), usd("Equity:Gap")) == (455, -500, 0)


def test_an_amount_changed_by_hand_stands_until_a_statement_proves_the_banks(oled, papers, ingest, usd):
    ingest(papers.csv(*SHOPS, "03-29 -1.00 MOTH"), A)
    month = oled.folder / "2026" / "2026-03.beancount"
    month.write_text(month.read_text().replace("12.00", "12.50"))
    ingest(papers.csv(*SHOPS, "03-29 -1.00 MOTH", "03-30 -1.00 OTTER"), A)
    assert usd("Expenses") == Decimal("38.50")
    statement = papers.bank("03-01", "03-31", "100.00", *SHOPS, "03-29 -1.00 MOTH", "03-30 -1.00 OTTER")
    assert (ingest(statement, A).row["corrected"], usd("Expenses")) == (1, 38)


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_of_posting_dates_never_has_a_purchase_before_it_was_made(papers, ingest, usd, order):
    card = papers.card("02-19", "03-18", "0.00", *SHOPS, "03-16 -4.50 MOTH CAFE", "03-18 -4.50 MOTH CAFE")
    shops = ["03-14 -11.00 ZORBLAX", "03-15 -12.00 QUILLON", "03-17 -13.00 LUNA GRILL"]
    export = papers.csv(*shops, *(f"03-{day} -4.50 MOTH CAFE" for day in (18, 18, 20)))
    for path in [card, export][::order]:
        ingest(path, "Liabilities:Card:H", *["--sign", "as-printed"] * (path == export))
    assert usd("Expenses") == Decimal("49.50")


def test_two_rides_in_exports_that_share_no_row_are_two(papers, ingest, usd):
    ingest(papers.csv("03-13 -5.00 ZORBLAX", "03-18 -30.00 OTTER RIDE"), A)
    ingest(papers.csv("03-16 -7.00 QUILLON", "03-18 -12.00 OTTER RIDE", "03-29 -1.00 MOTH"), A)
    assert usd(A) == -55


def test_a_row_that_neither_months_statement_has_is_a_question(oled, papers, ingest):
    ingest(papers.csv(*SHOPS, "03-30 -9.00 OTTER HOLD"), A)
    ingest(papers.bank("04-01", "04-30", "464.00", "04-13 -1.00 MOTH"), A)
    ingest(papers.bank("03-01", "03-31", "500.00", *SHOPS), A, code=4)
    assert len(questions(oled, "unclaimed")) == 1
