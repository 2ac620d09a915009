"""Every figure equals beanquery's, and every budget Fava's."""

import datetime
from decimal import Decimal

import pytest
from fava.core.budgets import calculate_budget, parse_budgets
from fava.util.date import END_OF_YEAR

from tests.reports.conftest import by_currency, nonzero
from tests.support import day

COUNTS = "entry_meta('balancing') IS NULL AND NOT ('closing' IN tags AND NOT has_account('^(Assets|Liabilities)'))"
periods = pytest.mark.parametrize(
    ("start", "end"),
    [
        ("2024-03-01", "2024-03-31"),
        ("2023-01-01", "2023-12-31"),
        ("2023-11-17", "2024-04-09"),
        ("2024-03-09", "2024-03-09"),
    ],
)
conversions = pytest.mark.parametrize("target", [None, "USD", "EUR"])


def flags(start, end, target=None):
    return ["--from", start, "--to", end, *(["--convert", target] if target else [])]


def flow(kept, under, start, end, target, name="'all'", sign=1):
    value = f"convert(position, '{target}', date)" if target else "position"
    where = f"account ~ '^{under}(:|$)' AND date >= {start} AND date <= {end} AND {COUNTS}"
    rows = kept.ask(f"SELECT {name} AS name, sum({value}) WHERE {where} GROUP BY name")
    return {(key, code): n for key, held in rows for code, n in by_currency(held, sign, target).items()}


def total(*arguments, **options):
    return {code: number for (_, code), number in flow(*arguments, **options).items()}


@periods
@conversions
def test_income_and_spending(kept, start, end, target):
    report = kept("report", *flags(start, end, target)).row
    assert (report["from"], report["to"]) == (start, end)
    assert nonzero(report["income"]) == total(kept, "Income", start, end, target, sign=-1)
    assert nonzero(report["expenses"]) == total(kept, "Expenses", start, end, target)
    for code, net in report["net"].items():
        assert net == report["income"].get(code, 0) - report["expenses"].get(code, 0)
    if target:
        assert set(report["unconverted"]) == set(report["net"]) - {target}


def test_a_transfer_is_unpaired_only_without_a_twin(kept):
    assert kept("report", "--month", "2024-03").row["unpaired_transfers"] == {"USD": 45}
    assert kept("report", "--month", "2024-04").row["unpaired_transfers"] == {}


@pytest.mark.parametrize(
    ("start", "end", "target"),
    [("2024-03-01", "2024-03-31", None), ("2023-11-17", "2024-04-09", None), ("2023-11-17", "2024-04-09", "EUR")],
)
@pytest.mark.parametrize(
    ("words", "name"),
    [([], "account"), (["--depth", "1"], "root(account, 2)"), (["--by", "merchant"], "coalesce(payee, narration)")],
)
def test_spending(kept, start, end, target, words, name):
    result = kept("report", "spending", *words, *flags(start, end, target))
    for key, days in (("amount", (start, end)), ("previous", result.summary["previous_period"].values())):
        days = list(days)
        ours = {(row["name"], row["currency"]): row[key] for row in result.rows}
        assert nonzero(ours) == flow(kept, "Expenses", *days, target, name)
        assert nonzero(result.summary[key]) == total(kept, "Expenses", *days, target)
    assert all(row["change"] == row["amount"] - row["previous"] for row in result.rows)


@conversions
def test_spending_by_month_and_a_categorys_trend(kept, target):
    expected = flow(kept, "Expenses:Food", "2023-03-01", "2024-03-31", target, "substr(str(date), 0, 7)")
    year = ["--account", "Food", *flags("2023-04-01", "2024-03-31", target)]
    rows = kept("report", "spending", "--by", "month", *year).rows
    ours = {(row["name"], row["currency"]): row["amount"] for row in rows}
    ours |= {("2023-03", row["currency"]): row["previous"] for row in rows if row["name"] == "2023-04"}
    assert nonzero(ours) == expected
    for row in kept("report", "spending", "--depth", "1", *year).rows:
        assert row["trend"] == [month["amount"] for month in rows if month["currency"] == row["currency"]]


@pytest.mark.parametrize(
    ("target", "by", "points"), [(None, "month", 8), ("USD", "quarter", 4), ("EUR", "year", 2), ("JPY", "year", 2)]
)
def test_net_worth(kept, target, by, points):
    result = kept("report", "networth", "--by", by, *flags("2023-09-10", "2024-04-20", target))
    dates = sorted({row["date"] for row in result.rows})
    assert (len(dates), dates[-1]) == (points, "2024-04-20")

    def held(root, date, sign=1):
        value = f"convert(sum(position), '{target}', {date})" if target else "sum(position)"
        return by_currency(kept.ask(f"SELECT {value} WHERE account ~ '^{root}' AND date <= {date}")[0][0], sign, target)

    for before, date in zip(["2023-09-09", *dates], dates, strict=False):
        rows = [row for row in result.rows if row["date"] == date]
        assert nonzero({row["currency"]: row["assets"] for row in rows}) == held("Assets", date)
        assert nonzero({row["currency"]: row["liabilities"] for row in rows}) == held("Liabilities", date, -1)
        earlier = held("Assets", before), held("Liabilities", before)
        for row in rows:
            assert row["net_worth"] == row["assets"] - row["liabilities"]
            assert row["net_worth"] - row["change"] == sum(part.get(row["currency"], 0) for part in earlier)


def test_net_worth_ends_where_status_stands(kept):
    assert kept("report", "networth").summary["net_worth"] == kept("status").row["net_worth"]["net_worth"]


@periods
def test_budgets(kept, start, end):
    written, errors = parse_budgets([entry for entry in kept.entries if type(entry).__name__ == "Custom"], END_OF_YEAR)
    days, expected = (day(start), day(end) + datetime.timedelta(1)), {}
    for account in written:
        for child in (name for name in written if f"{name}:".startswith(account + ":")):
            for code, number in calculate_budget(written, child, *days).items():
                expected[account, code] = expected.get((account, code), 0) + number
    result = kept("report", "budgets", *flags(start, end))
    ours = {(row["account"], row["currency"]): row["budget"] for row in result.rows}
    assert (ours, errors) == ({key: round(expected[key], 2) for key in ours}, [])
    assert all(key in ours or not calculate_budget(written, key[0], *days) for key in expected)
    for row in result.rows:
        assert row["spent"] == total(kept, row["account"], start, end, None).get(row["currency"], 0)
        assert row["remaining"] == row["budget"] - row["spent"]
    assert result.summary["budget"]["USD"] == ours["Expenses:Food", "USD"] + ours.get(("Expenses:Home", "USD"), 0)


def test_a_converted_budget_meets_spending_in_every_currency(kept):
    rows = kept("report", "budgets", "--month", "2023-10", "--convert", "USD").rows
    (food,) = [row for row in rows if row["account"] == "Expenses:Food"]
    assert food["budget"] == round(310 + Decimal("77.5") + Decimal(100) * 31 / 92 * Decimal("1.07"), 2)
    assert food["spent"] == total(kept, "Expenses:Food", "2023-10-01", "2023-10-31", "USD")["USD"]


def test_a_line_that_is_no_budget_is_named(oled):
    oled.append('2024-01-01 custom "budget" Expenses:Food "often" 5.00 USD\n')
    assert oled("report", "budgets").summary["unreadable"][0].startswith(f"{oled.main}:")
