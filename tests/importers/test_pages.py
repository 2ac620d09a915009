"""Traits of printed statements that the random ones do not have."""

import datetime
from decimal import Decimal

import pymupdf
import pytest

from oled_bean.errors import InputRequired, Invalid, Usage
from oled_bean.importers import limits, pdf
from oled_bean.importers.pages.text import page_texts
from oled_bean.importers.read import objection, read
from oled_bean.importers.statement import Hints

HEADER = "Date | Description | Amount | Balance"
SIMPLE = f"""Heron Bank
ADA FINCH
12 Reed Lane
Springfield, IL 62704
Account number: 000123456789
Statement date: 2 February 2025
Opening balance | | $100.00
Closing balance | | $1,295.50
{HEADER}
30 DEC | MOTH CAFE | -4.50 | 95.50
14 JAN | BADGER WORKS | 1,200.00 | 1,295.50"""
EXPECTED = [(datetime.date(2024, 12, 30), Decimal("-4.50")), (datetime.date(2025, 1, 14), Decimal(1200))]


def drawn(*pages, font="helv", rotate=0, columns=(40, 150, 340, 420, 500), **saving):
    """A line of text is a line of the page; `|` moves to the next column."""
    document = pymupdf.open()
    for text in pages:
        page = document.new_page()
        writer = pymupdf.TextWriter(page.rect)
        for at, line in enumerate(text.split("\n")):
            for left, cell in zip(columns, line.split("|"), strict=False):
                writer.append((left, 160 + 15 * at), cell.strip(), pymupdf.Font(font), 9)
        writer.write_text(page, morph=(pymupdf.Point(297, 421), pymupdf.Matrix(rotate)))
    return document.tobytes(**saving)


def rows(reading):
    return [(row.date, row.amount) for statement in reading.statements for row in statement.rows]


def posted(*pages, **options):
    reading = read(drawn(*pages, **options), "statement.pdf")
    assert objection(reading) is None
    return reading


def test_the_account_and_its_years_come_from_the_page():
    reading = posted(SIMPLE)
    (found,) = reading.statements
    assert rows(reading) == EXPECTED
    assert (found.institution, found.number, found.currency) == ("Heron Bank", "000123456789", "USD")
    assert (found.start, found.end, found.closing) == (None, datetime.date(2025, 2, 2), Decimal("1295.50"))
    assert reading.holder == ["ADA FINCH", "12 Reed Lane", "Springfield, IL 62704"]


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_a_page_on_its_side(rotate):
    assert rows(posted(SIMPLE, rotate=rotate)) == EXPECTED


def test_headings_in_an_unknown_language():
    text = "Taarifa 31/01/2025\nTarehe | Maelezo | Kutoa | Kuweka | Salio\n28/12/2024 | Ada | 1.00 | | 100.00\n"
    text += "30/12/2024 | Nondo | 4.50 | | 95.50\n14/01/2025 | Nyegere | | 1,200.00 | 1,295.50"
    assert rows(posted(text))[1:] == EXPECTED


def test_japanese_era_and_whole_yen():
    text = "鷺銀行 普通預金\n日付 | 摘要 | お引出し | お預入れ | 残高\n| 繰越残高 | | | 10,000\n"
    text += "令和6年12月30日 | カフェ | 450 | | 9,550\n令和7年1月14日 | 給与 | | 120,000 | 129,550"
    assert rows(posted(text, font="japan")) == [(day, amount * 100) for day, amount in EXPECTED]


def test_dates_as_headings_and_buddhist_years():
    text = f"Opening balance | | 100.00\n{HEADER}\n30/12/2567\n| MOTH CAFE | -4.50 | 95.50\n14/01/2568\n"
    assert rows(posted(text + "| BADGER WORKS | 1,200.00 | 1,295.50")) == EXPECTED


def test_dates_and_descriptions_that_wrap():
    text = f"Period: 15 Dec 2024 to 14 Jan 2025\nOpening balance | | 100.00\n{HEADER}\n30 Dec | MOTH | -4.50 | 95.50\n"
    reading = posted(text + "2024 | CAFE\n14 Jan | BADGER | 1,200.00 | 1,295.50\n2025 | WORKS")
    assert rows(reading) == EXPECTED
    assert [row.description for row in reading.statements[0].rows] == ["MOTH CAFE", "BADGER WORKS"]


def test_undated_interest_is_charged_on_the_closing_date():
    text = """Credit Card Statement | | Closing date: 01/20/2025
Previous balance | | $100.00
New balance | | $56.25
Minimum payment | | $25.00
Date | Description | Amount
12/30 | MOTH CAFE | 4.50
| EUR 4.10 RATE 1.0975
01/14 | PAYMENT - THANK YOU | -50.00
| Total | -45.50
Interest Charged
| Interest charge on purchases | 1.75
| Total interest for this period | 1.75"""
    (found,) = posted(text).statements
    assert (found.kind, found.closing) == ("card", Decimal("-56.25"))
    assert found.rows[0].foreign == (Decimal("-4.10"), "EUR")
    assert found.rows[-1][:2] == (datetime.date(2025, 1, 20), Decimal("-1.75"))


def test_two_accounts_in_one_file():
    second = f"Savings account number: 000999\nOpening balance | | $50.00\n{HEADER}\n20 JAN | INTEREST | 0.25 | 50.25"
    first, savings = posted(SIMPLE, second).statements
    assert (first.number, savings.number, savings.product) == ("000123456789", "000999", "Savings")
    assert (savings.closing, savings.rows[0].date, savings.rows[0].page) == (
        Decimal("50.25"),
        datetime.date(2025, 1, 20),
        2,
    )


def test_a_missing_page_is_caught():
    def page(number, before, after):
        lines = [
            HEADER,
            f"| Balance brought forward | | {before}.00",
            f"2025-01-1{number} | MOTH | -10.00 | {after}.00",
        ]
        return "\n".join([*lines, f"| Balance carried forward | | {after}.00", f"Page {number} of 3"])

    pages = [page(1, 100, 90), page(2, 90, 80), page(3, 80, 70)]
    assert len(rows(posted(*pages))) == 3
    assert objection(read(drawn(pages[0], pages[2]), "x")).exit == 6
    assert "missing" in objection(read(drawn(*pages[:2]), "x")).message


def test_totals_alone_prove_and_nothing_does_not():
    text = "Date | Description | Debit | Credit\n2024-12-30 | MOTH | 4.50\n2025-01-14 | BADGER | | 1,200.00"
    assert rows(posted(text + "\n| Total | 4.50 | 1,200.00")) == EXPECTED
    assert objection(read(drawn(text), "x")).details["ask"] == "unproved"


def test_a_date_far_outside_the_period_is_a_question():
    text = SIMPLE.replace("30 DEC", "30 DEC 2024").replace("14 JAN", "14 JAN 2026")
    assert "outside" in objection(read(drawn(text), "x")).message


def test_ruled_cells_get_a_second_opinion():
    """Each date wraps inside its cell, so that no line of words holds one."""
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((40, 60), "Opening balance: 100.00", fontsize=9)
    table = [
        HEADER.split(" | "),
        ["2024-\n12-\n30", "MOTH", "-4.50", "95.50"],
        ["2025-\n01-\n14", "BADGER", "1,200.00", "1,295.50"],
    ]
    for down, row in enumerate(table):
        for across, text in enumerate(row):
            box = pymupdf.Rect(40 + 100 * across, 100 + 50 * down, 140 + 100 * across, 150 + 50 * down)
            page.draw_rect(box)
            page.insert_text((box.x0 + 4, box.y0 + 14), text, fontsize=9)
    reading = read(document.tobytes(), "x")
    assert (rows(reading), reading.ties) == (EXPECTED, True)


def test_a_password_is_asked_for_and_checked():
    locked = drawn(SIMPLE, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame", owner_pw="owner")
    for given in (None, "wrong"):
        with pytest.raises(InputRequired) as raised:
            read(locked, "x", Hints(given))
        assert raised.value.details == {"ask": "password"}
    assert rows(read(locked, "x", Hints("sesame"))) == EXPECTED


def test_an_invoice_is_not_a_statement():
    with pytest.raises(Usage, match="no transactions"):
        read(drawn("Date | Description | Qty | Amount\n2025-01-14 | Advice | 2 | 60.00\n| Total | | 60.00"), "x")


def test_a_truncated_or_overlong_pdf_is_refused(monkeypatch):
    whole = drawn(SIMPLE, SIMPLE)
    with pytest.raises(Invalid, match=r"cut short|damaged"):
        read(whole[: len(whole) // 2], "x")
    monkeypatch.setattr(limits, "PAGES", 1)
    with pytest.raises(Invalid, match="limit of 1 pages"):
        read(whole, "x")


def test_pages_as_text_and_as_pictures():
    with pdf.opened(drawn(SIMPLE)) as document:
        (text,) = page_texts(pdf.words(document))
        assert pdf.render(document, 0, 30).startswith(b"\x89PNG")
    header, first, second = text.split("\n")[-3:]
    assert header.index("Description") == first.index("MOTH") == second.index("BADGER")


def test_a_month_with_no_rows_ties():
    text = SIMPLE.split("30 DEC")[0]
    (found,) = posted(text.replace("1,295.50", "100.00")).statements
    assert (found.rows, found.opening, found.closing, found.end) == ([], 100, 100, datetime.date(2025, 2, 2))
    with pytest.raises(Usage, match="no transactions"):
        read(drawn(text), "x")


def test_a_page_that_ties_both_ways_asks_for_the_sign():
    text = "Opening balance | | 1,300.00\nClosing balance | | 158.49\nDate | Description | Amount\n"
    text += "2025-03-14 | MOTH | 12.50\n2025-03-17 | HERON | -1,200.00\n2025-03-21 | LUNA | 45.99"
    assert objection(read(drawn(text), "x")).details["ask"] == "sign"
    (card,) = read(drawn(text), "x", Hints(sign="reversed")).statements
    assert (card.kind, card.closing) == ("card", Decimal("-158.49"))


def test_a_cards_balance_is_debt_when_its_rows_come_to_nothing():
    text = "Credit limit | | 900.00\nPrevious balance | | 400.00\nNew balance | | 400.00\nDate | Description | Amount\n"
    (card,) = posted(text + "2025-03-13 | PAYMENT THANK YOU | -300.00\n2025-03-17 | LUNA | 300.00").statements
    assert (card.opening, card.rows[0].amount) == (-400, 300)


def test_a_card_that_opens_in_credit_keeps_its_signs():
    text = "Credit limit | | 900.00\nPrevious balance | | -142.69\nNew balance | | 90.01\nDate | Description | Amount\n"
    (card,) = posted(text + "2025-03-13 | MOTH | 4.50\n2025-03-17 | LUNA | 228.20").statements
    assert (card.opening, card.closing, card.rows[0].amount) == (Decimal("142.69"), Decimal("-90.01"), Decimal("-4.50"))
