"""Statements find their own account, with no flags."""

import pymupdf

JANUARY = ["01-13 -11.00 ZORBLAX", "01-14 -12.00 QUILLON", "01-15 -13.00 LUNA GRILL"]
MARCH = ["03-13 -21.00 ZORBLAX", "03-14 -22.00 QUILLON", "03-15 -23.00 LUNA GRILL"]


def own(oled):
    return {name: number for (name, _), number in oled.balances().items() if name.startswith(("Assets", "Liab"))}


def test_an_export_that_came_early_is_gathered_by_the_statement_that_ties_it_in(oled, papers, ingest, usd):
    ingest(papers.bank("01-01", "01-31", "500.00", *JANUARY))
    ingest(papers.csv(*MARCH))
    ingest(papers.bank("03-01", "03-31", "464.00", *MARCH))
    assert (own(oled), usd("Expenses")) == ({"Assets:Bank:Kestrel-Bank-6789": 398}, 102)


def test_an_account_that_the_user_named_is_merged_only_by_the_user(papers, ingest):
    ingest(papers.bank("01-01", "01-31", "500.00", *JANUARY))
    ingest(papers.csv(*MARCH), "Assets:Bank:Mine")
    assert "accounts merge" in ingest(papers.bank("03-01", "03-31", "464.00", *MARCH), code=4).error["hint"]


def test_a_combined_statement_keeps_apart_two_accounts_that_it_numbers_alike(oled, papers, ingest):
    for month, less in (("01", 0), ("02", 10)):
        combined = pymupdf.open()
        for opening in (100 - less, 900 - less):
            row = f"{month}-15 -10.00 FEE {opening}"
            combined.insert_pdf(
                pymupdf.open(papers.bank(f"{month}-01", f"{month}-28", opening, row, number="xxxx1234"))
            )
        ingest(papers.save(combined.tobytes(), ".pdf"))
    assert sorted(own(oled).values()) == [80, 880]


def test_four_digits_do_not_make_a_bank_account_of_a_card(oled, papers, ingest):
    ingest(papers.card("01-01", "01-31", "0.00", *JANUARY, number="**** **** **** 6789"))
    ingest(papers.bank("03-01", "03-31", "500.00", *MARCH))
    assert sorted(own(oled).values()) == [-36, 434]


def test_a_replaced_card_carries_its_debt_on(oled, papers, ingest):
    ingest(papers.card("02-01", "02-28", "0.00", "02-13 -40.00 ZORBLAX"))
    ingest(papers.card("03-01", "03-31", "40.00", "03-13 -5.00 QUILLON", number="**** **** **** 9921"))
    assert own(oled) == {"Liabilities:Card:Heron-Card-4417": -45}


def test_a_lookalike_export_with_other_rows_on_the_same_days_is_another_account(oled, papers, ingest):
    ingest(papers.csv("03-01 -1.00 MOTH", "03-31 -2.00 MOTH"))
    ingest(papers.csv(*MARCH))
    assert sorted(own(oled).values()) == [-66, -3]


def test_an_export_of_two_rows_is_gathered_too(oled, papers, ingest):
    ingest(papers.bank("01-01", "01-31", "500.00", *JANUARY))
    ingest(papers.csv("03-14 -22.00 QUILLON", "03-15 -23.00 LUNA GRILL", opening="443.00"))
    ingest(papers.bank("03-01", "03-31", "464.00", *MARCH))
    assert own(oled) == {"Assets:Bank:Kestrel-Bank-6789": 398}


def test_one_shared_row_with_another_date_is_a_question_not_a_second_account(papers, ingest):
    ingest(papers.bank("03-01", "03-31", "100.00", "03-02 -7.00 JAM", "03-31 -23.10 ZORBLAX MARKET"))
    export = papers.csv("03-29 -23.10 ZORBLAX MARKET", "04-14 -2.00 FIG")
    assert "--account Assets:Bank:Kestrel-Bank-6789" in ingest(export, code=4).error["hint"]


def test_cash_kept_by_hand_is_not_taken_for_a_new_banks_account(oled, papers, ingest):
    oled.append("2026-01-01 open Assets:Cash\n2026-01-01 open Expenses:Tips\n")
    for day in (2, 3, 4):
        oled.append(f'2026-01-0{day} * "Tip"\n  Assets:Cash -1.00 USD\n  Expenses:Tips\n')
    assert ingest(papers.bank("03-01", "03-31", "100.00", "03-02 -7.00 JAM")).row["posted"] == 1
