"""Exports with no balance, in words that no list holds. Every name and figure is invented."""

from decimal import Decimal

import pytest

from oled_bean.errors import Usage
from oled_bean.importers.read import objection, read
from oled_bean.importers.statement import Hints


def table(header, *rows):
    return "\n".join([header, *(f"2025-03-{row}" for row in rows)])


def outcome(text, **hints):
    """The amounts that would be posted, or why they would not."""
    reading = read(text.encode(), "export", Hints(**hints))
    held = objection(reading)
    return held.message if held else sorted(row.amount for found in reading.statements for row in found.rows)


def numbers(text):
    return sorted(map(Decimal, text.split()))


DIRECTED = table("Date,Text,Zork,Amount", "13,Moth,Grue,4.50", "14,Luna,Grue,9.20", "15,Badger,Wump,1200.00")
RETRIED = table("Date,Text,Zork,Amount", "13,Moth,Wump,-4.50", "13,Moth,Grue,-4.50", "14,Luna,Grue,-9.20")
HELD = {
    "a sign, before anything that --accept would wave through": (DIRECTED + "\n2025-03-16,Kite,Grue,x", "money out"),
    "more rows in than out, with no word for either": (
        table("Date,Text,Amount", "13,Moth,4.50", "14,Luna,30.00", "15,Kite,-9.00"),
        "money in or money out",
    ),
    "two columns that could be either way round": (
        "2025-03-13,Moth,,4.50\n2025-03-14,Badger,1200.00,",
        "money in or money out",
    ),
    "the direction of a first row that no balance precedes": (
        table(
            "Date,Text,Zork,Amount,Balance", "13,Moth,Wump,4.50,95.50", "14,Kite,Grue,3,98.50", "15,Owl,Grue,1,99.50"
        ),
        "which way each went",
    ),
    "no balance yet": (
        table("Date,Text,Amount,Balance", "13,Moth,-4.50,95.50", "14,Luna,-3.00,92.50", "15,Kite,-9.00,"),
        "line 4 lacks the balance",
    ),
    "a status that is denied": (
        table("Date,Text,Status,Amount", "13,Moth,Sent,-4.50", "14,Luna,Not sent,-9.20"),
        "line 3 has a status",
    ),
    "a transfer between own accounts": (
        table("Date,Source name,Destination name,Amount", "13,Main,Moth,-4.50", "14,Main,Luna,-9", "15,Main,Pot,50"),
        "line 4 is printed as money in",
    ),
    "tax withheld": (table("Date,Text,Amount,Tax", "13,Dividend,29.50,-7.40", "14,Moth,-4.50,"), "'Tax' counts"),
    "balances and totals as rows": (
        table("Date,Text,Amount", "01,Zork,100", "13,Moth,-4.50", "14,Luna,-9.20", "31,Grue,-13.70", "31,Wump,86.30"),
        "line 6 is the sum",
    ),
    "an attempt and its retry": (RETRIED, "did not go through"),
    "a failure among types": (
        table("Date,Text,Type,Amount", "13,Moth,Sale,-4.50", "14,Luna,Declined,-9.20"),
        "did not go through",
    ),
    "statuses of which none is known": (
        table("Date,Text,Status,Amount", "13,Moth,Grue,-4.50", "14,Luna,Grue,-9.20", "15,Kite,Wump,-3.00"),
        "line 4 has a status",
    ),
    "no second date yet": (
        table("Date,Zork,Text,Amount", "13,2025-03-14,Moth,-4.50", "14,2025-03-15,Luna,-9.20", "15,,Kite,-3.00"),
        "line 4 lacks the second date",
    ),
    "a fee": (
        table("Date,Text,Amount,Zork", "13,Moth,-4.50,0.00", "14,Luna,-90.20,0.45", "15,Kite,-3.00,0.00"),
        "'Zork' counts",
    ),
    "gross beside net": (
        table("Date,Text,Amount,Zork,Grue", "13,Salary,100.00,3.20,96.80", "14,Refund,50.00,1.75,48.25"),
        "'Grue' counts",
    ),
    "net of tax": (
        table("Date,Text,Net,VAT,Amount", "13,Moth,-10.00,-2.00,-12.00", "14,Luna,-20.00,-4.00,-24.00"),
        "'Amount' counts",
    ),
    "a dated total": (
        table("Date,Text,Amount", "13,Moth,-4.50", "14,Luna,-9.20", "15,Kite,-3.00", "31,Zork,-16.70"),
        "line 5 is the sum",
    ),
    "a batch and its parts": (
        table("Date,Text,Amount", "13,Zork,-13.70", "13,Moth,-4.50", "13,Luna,-9.20", "15,Kite,-3.00"),
        "line 2 is the sum",
    ),
    "a refund among positive rows": (
        table("Date,Text,Amount", "13,Moth,4.50", "14,Luna,30.00", "15,Moth,-4.50"),
        "money in or money out",
    ),
    "rows above another account's header": (
        table("Date,Text,Zork", "13,Moth,-4.50")
        + "\nOpening balance,10.00\n"
        + table("Date,Text,Amount", "14,Luna,-3.00")
        + "\nClosing balance,7.00",
        "line 2 looks like a transaction",
    ),
}
POSTED = {
    "kinds of signed rows": (DIRECTED.replace(",4.50", ",-4.50").replace(",9.20", ",-9.20"), "-4.50 -9.20 1200"),
    "a retry that the balance took in": (
        table("Date,Text,Zork,Amount,Balance", "13,Moth,Wump,-4.50,20", "13,Moth,Grue,-4.50,15.5", "14,X,Grue,-9,6.5"),
        "-4.50 -4.50 -9",
    ),
    "a scheduled transfer": (
        table("Date,Text,Type,Amount", "13,Moth,Sale,-4.50", "14,Luna,Scheduled transfer,-9.20"),
        "-4.50 -9.20",
    ),
    "states that are places": (
        table("Date,Text,State,Amount", "13,Moth,OR,-4.50", "14,Luna,OR,-9.20", "15,Kite,WA,-3.00"),
        "-4.50 -9.20 -3",
    ),
    "a double fare": (table("Date,Text,Amount", "13,Bus,-5.60", "13,Bus,-2.80", "13,Bus,-2.80"), "-5.60 -2.80 -2.80"),
    "tax inside the amount": (
        table("Date,Text,Amount,VAT,Zork", "13,Moth,-12.00,-2.00,-10.00", "14,Luna,-24.00,-4.00,-20.00"),
        "-12 -24",
    ),
    "a lone column of credits, all negative": (table("Date,Text,Credit", "13,Moth,-4.50", "14,Luna,-9"), "-4.50 -9"),
    "a letter for a description": (table("Date,Text,Amount,Debit/Credit", "13,H,4.50,Debit"), "-4.50"),
    "a row that has only its original amount": (
        table("Date,Text,Amount,Debit,Credit,Booked", "16,Kite,3.00,,,", "13,Moth,5.00,4.50,,2025-03-14"),
        "-4.50",
    ),
}


@pytest.mark.parametrize("name", HELD)
def test_what_is_not_understood_and_could_change_the_rows_is_asked(name):
    text, question = HELD[name]
    assert question in outcome(text)


@pytest.mark.parametrize("name", POSTED)
def test_an_ordinary_export_is_not_asked_about(name):
    text, expected = POSTED[name]
    assert outcome(text) == numbers(expected)


@pytest.mark.parametrize(
    "text",
    [
        DIRECTED,
        DIRECTED.replace("Grue", "1").replace("Wump", "2"),
        table("Date,Text,Type,Amount", "13,Moth,Purchase,4.50", "14,Luna,Purchase,9.20", "15,Luna,Wump,3.00"),
    ],
)
def test_an_answer_about_the_sign_does_not_settle_a_hidden_direction(text):
    assert "which way each went" in outcome(text, sign="reversed")


def test_the_preamble_of_a_month_with_no_rows_is_not_posted():
    with pytest.raises(Usage, match="no transactions"):
        outcome("Zork:,27.03.2025,-998.01\nGrue:,27.03.2025,-139.53\n\nDate,Text,Amount")


def test_a_header_over_the_wrong_columns_is_set_aside():
    text = "Account:;123-456;Reference;Date;Amount\n2025-03-13;Moth;-4,50;x;y\n2025-03-14;Luna;-9,20;x;y"
    assert outcome(text) == numbers("-4.50 -9.20")


def test_pins_say_what_a_columns_words_mean():
    assert outcome(DIRECTED, columns={"direction": "Zork", "money_in": "wump, Frob"}) == numbers("-4.50 -9.20 1200")
    assert outcome(RETRIED, columns={"status": "Zork", "left_out": "Wump"}) == numbers("-4.50 -9.20")
    assert outcome(RETRIED, columns={"ignore": "Zork"}) == numbers("-4.50 -4.50 -9.20")
    assert outcome(HELD["a fee"][0], columns={"ignore": "Zork"}) == numbers("-4.50 -90.20 -3")


def test_values_need_their_column():
    with pytest.raises(Usage, match="lists the values of a column"):
        outcome(DIRECTED, columns={"money_in": "Wump"})


def test_a_date_that_never_changes_is_not_the_rows():
    text = "Zork,Grue,Wump,Frob\n2025-03-31,2025-03-13,Moth,-4.50\n2025-03-31,2025-03-14,Luna,-9.20"
    assert [row.date.day for row in read(text.encode(), "export").statements[0].rows] == [13, 14]
