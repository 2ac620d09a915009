import pytest

from oled_bean.errors import Invalid, Usage
from tests.formats.files import ROWS, figures, only, qif, reading
from tests.support import day


@pytest.mark.parametrize(
    "printed", ["3/14' 5", " 3/14'05", "14.03.2005", "2005-03-14", "14 Mar 2005", "03/14/105Check"]
)
def test_dates(printed):
    assert only(f"!Type:Bank\nD{printed}\nT-1.00\n^\n").rows[0].date == day("2005-03-14")


def test_two_date_orders_are_asked_about():
    text = "!Type:Bank\nD04/05/2025\nT-1.00\n^\nD06/07/2025\nT-2.00\n^\n"
    assert reading(text).doubt.details["options"] == ["dmy", "mdy"]
    assert only(text, date_order="mdy").rows[0].date == day("2025-04-05")


def test_splits_and_lists_are_not_rows():
    text = "!Type:Cat\nNFood\nDEating\nE\n^\n"
    text += "!Type:Bank\nD14/03/2026\nT-1.234,50\nN101\nSFood\n$-1.000,00\nSTax\n$-234,50\n^\n"
    (row,) = only(text + "!Type:Memorized\nKC\nT-5,00\nPGym\n^\n").rows
    assert (str(row.amount), row.reference) == ("-1234.50", "101")


def test_quickens_opening_balance_is_not_income():
    statement = only(qif().replace("\n", "\nD03/01/2026\nT500.00\nPOpening Balance\nL[Checking]\n^\n", 1))
    assert (statement.opening, figures(statement.rows)) == (500, figures(ROWS))


@pytest.mark.parametrize("start", ["!Type:Bank\nPAnfangssaldo", "!Account\nNGiro\n^\n!Type:Bank\nPZork"])
def test_an_opening_balance_in_any_language(start):
    statement = only(f"{start}\nD13.03.2026\nT500.00\nL[Giro]\n^\nD14.03.2026\nT-4.50\n^\n")
    assert (statement.opening, len(statement.rows)) == (500, 1)


def test_each_named_account_gets_its_own(oled, tmp_path):
    text = f"!Account\nNChecking\nTBank\n^\n{qif()}!Account\nNVisa\nTCCard\n^\n{qif(ROWS[3:], 'CCard')}"
    (tmp_path / "all.qif").write_text(text)
    posted = oled("ingest", "run", tmp_path / "all.qif").rows
    assert [(row["account"], row["posted"]) for row in posted] == [
        ("Assets:Bank:Checking", 4),
        ("Liabilities:Card:Visa", 1),
    ]


def test_a_card_whose_rows_are_mostly_positive_is_asked_about():
    text = qif([(date, -amount, name) for date, amount, name in ROWS], "CCard")
    assert reading(text).doubt.details["ask"] == "sign"
    assert figures(only(text, sign="reversed").rows) == figures(ROWS)


def test_what_cannot_be_read_is_named():
    with pytest.raises(Invalid, match="before a \\^ ends the last"):
        reading(qif().replace("^\n", "", 1))
    with pytest.raises(Usage, match="investment account"):
        reading(qif(type="Invst"))


def test_a_point_before_three_digits_is_held():
    assert "12.500" in reading("!Type:Bank\nD03/14/2026\nT-12.500\n^\n").doubt.message
