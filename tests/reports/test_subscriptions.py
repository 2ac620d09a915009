import datetime
import random
from decimal import Decimal

import pytest

from tests.reports.test_periods_and_formats import on_terminal
from tests.support import day


@pytest.fixture
def charged(oled):
    """Takes (payee, date, amount) and returns the report's rows."""

    def run(charges, *flags):
        text = "".join(f'{d} * "{name}"\n  Expenses:Fun {n} USD\n  Liabilities:Card\n' for name, d, n in charges)
        oled.append(text)
        return oled("report", "subscriptions", *flags).rows

    return run


def monthly(name, amounts, on=15, first=1):
    return [(name, f"2025-{month:02}-{on:02}", amount) for month, amount in enumerate(amounts, first) if amount]


def every(days, name, count, amount, last="2025-06-20"):
    return [(name, day(last) - datetime.timedelta(days * beat), amount) for beat in range(count)]


def test_a_price_rise_the_next_date_and_the_yearly_cost(oled, charged):
    (row,) = charged(monthly("Flix", ["9.99"] * 4 + ["12.99"] * 2))
    assert (row["cadence"], row["next"], row["yearly"], row["charges"]) == (
        "monthly",
        "2025-07-15",
        Decimal("155.88"),
        6,
    )
    assert row["price_changes"] == [{"date": "2025-05-15", "old": Decimal("9.99"), "new": Decimal("12.99")}]
    facts = oled.query("SELECT count(*), last(number), str(first(date)), str(last(date)) WHERE account ~ 'Fun'")
    assert facts == [(row["charges"], row["amount"], row["first"], row["last"])]
    assert "Flix rose from $9.99 to $12.99" in on_terminal(oled, "report", "subscriptions")
    oled.append("2025-01-01 price USD 0.90 EUR\n")
    assert oled("report", "subscriptions", "--convert", "EUR").summary["yearly"] == {"EUR": Decimal("140.29")}


@pytest.mark.parametrize(
    ("days", "count", "cadence", "yearly"),
    [
        (7, 6, "weekly", 520),
        (14, 5, "fortnightly", 260),
        (28, 5, "four-weekly", 130),
        (91, 3, "quarterly", 40),
        (365, 2, "yearly", 10),
    ],
)
def test_cadences(charged, days, count, cadence, yearly):
    (row,) = charged(every(days, "Club", count, "10.00"))
    assert (row["cadence"], row["yearly"]) == (cadence, yearly)


def test_the_end_of_the_month_stays_the_end(charged):
    (row,) = charged([("Gym", date, "30.00") for date in ("2024-12-31", "2025-01-31", "2025-02-28")])
    assert row["next"] == "2025-03-31"


def test_a_skipped_month_and_changing_references(charged):
    amounts = ["5.00", "5.00", None, "5.00", "5.00"]
    (row,) = charged([(f"TUNES REF{date[5:7]}991", date, amount) for _, date, amount in monthly("", amounts)])
    assert (row["merchant"], row["charges"]) == ("TUNES", 4)


def test_plans_are_found_among_a_merchants_other_charges(charged):
    shopping = [("Shop", f"2025-{month:02}-{month * 4:02}", f"{month * 31}.17") for month in range(1, 7)]
    plans = monthly("Shop", ["14.99"] * 5 + ["16.99"], on=3) + monthly("Shop", ["2.99"] * 6, on=20)
    rows = charged(shopping + plans)
    assert [(str(row["amount"]), row["charges"]) for row in rows] == [("16.99", 6), ("2.99", 6)]


def test_a_bill_that_varies_has_no_price_rises(charged):
    (row,) = charged(monthly("Power", ["80.00", "120.00", "60.00", "100.00"]))
    assert (row["variable"], row["price_changes"], row["yearly"]) == (True, [], 1080)


def test_habits_and_payslips_are_not_subscriptions(oled, charged):
    rng = random.Random(3)
    for month in range(1, 7):
        oled.append(f'2025-{month:02}-25 * "Work"\n  Income:Pay -900 USD\n  Expenses:Tax 200 USD\n  Assets:Bank\n')
    days = [day("2024-01-01") + datetime.timedelta(number) for number in range(540)]
    coffee = [("Cafe", date, rng.choice(["4.50", "3.80"])) for date in days if rng.random() < 0.4]
    groceries = [("Grocer", date, Decimal(rng.randint(2000, 9000)) / 100) for date in days[::7]]
    assert charged(coffee + groceries) == []


def test_one_that_stopped_is_shown_on_request(oled, charged):
    assert charged([*monthly("Flix", ["9.99"] * 3), ("Cafe", "2025-05-01", "4.50")]) == []
    result = oled("report", "subscriptions", "--all")
    assert (result.row["active"], result.row["next"], result.summary["yearly"]) == (False, None, {})
    assert oled("report", "subscriptions", "--to", "2025-03-31").row["active"]


def test_a_card_whose_statement_is_not_in_yet_keeps_its_subscriptions(oled, charged):
    oled.append('2025-05-10 * "Cafe"\n  Expenses:Food 4.50 USD\n  Assets:Bank\n')
    assert [row["active"] for row in charged(monthly("Flix", ["9.99"] * 3))] == [True]
