import csv
import io
import json
import random
from decimal import Decimal

import beanquery
import pytest
from beancount import loader

from tests.company.conftest import BANK, draft

SCOPES = [
    ([], "2000-01-01", "2100-01-01"),
    (["--period", "2026-05"], "2026-05-01", "2026-05-31"),
    (["--period", "2026-06"], "2026-06-01", "2026-06-30"),
    (["--period", "2026"], "2026-01-01", "2026-12-31"),
    (["--from", "2026-05-12", "--to", "2026-06-17"], "2026-05-12", "2026-06-17"),
]
BY_HAND = f"""
2026-06-03 * "Between branches"
  {BANK}  -70 USD
    branch: "hq"
  Assets:0200-North-Bank
    branch: "no"

2026-06-04 * "Exchange, in no branch"
  {BANK}  -10 USD @ 150 JPY
  Assets:0200-North-Bank  1500 JPY
"""


@pytest.fixture
def busy(firm):
    """Two months of random journals, the first of them closed; and a way to ask beanquery for sums."""
    rng, pairs = random.Random(6), [("6100", "0100"), ("6115", "2000"), ("1200", "4000"), ("0100", "1200")]
    drafts = [
        draft(
            f"2026-0{rng.choice('56')}-{rng.randint(1, 30):02}",
            *rng.choice(pairs),
            rng.randint(1, 9999),
            rng.choice(["hq", "no"]),
            rng.choice(["C1", "C2", None]),
            currency=rng.choice(["USD", "USD", "JPY"]),
        )
        for _ in range(60)
    ]
    firm("journal", "post", stdin=json.dumps(drafts))
    firm("close", "--period", "2026-05")
    firm.append(BY_HAND)
    entries, errors, options = loader.load_file(str(firm.main))
    assert errors == []
    connection = beanquery.connect("beancount:", entries=entries, errors=errors, options=options)
    parsed = {}

    def sums(where, branch, start, end):
        if where not in parsed:
            query = f"SELECT date, any_meta('branch'), account, currency, number WHERE {where}"
            parsed[where] = connection.execute(query).fetchall()
        found = {}
        for date, own, account, currency, number in parsed[where]:
            if start <= str(date) <= end and branch in (None, own or "none"):
                found[account, currency] = found.get((account, currency), 0) + number
        return {key: number for key, number in found.items() if number}

    return sums


def amounts(rows, value):
    return {(row["account"], row["currency"]): value(row) for row in rows if row["type"] == "account" and value(row)}


def signed(row):
    return row["amount"] if row["section"] in ("assets", "expenses") else -row["amount"]


def test_every_report_equals_beanquery(firm, busy):
    for branch in (None, "hq", "no", "none"):
        for flags, start, end in SCOPES:
            of_branch = ["--branch", branch] if branch else []
            flags, until = [*flags, *of_branch], ["--to", end, *of_branch]
            trial = firm("report", "trial-balance", *flags)
            moved = amounts(trial.rows, lambda row: row["debits"] - row["credits"])
            assert moved == busy("NOT 'closing' IN tags", branch, start, end)
            assert trial.summary["totals"]["debit"] == trial.summary["totals"]["credit"]
            after = firm("report", "trial-balance", *flags, "--post-closing").rows
            assert amounts(after, lambda row: row["debit"] - row["credit"]) == busy("TRUE", branch, "", end)

            income = firm("report", "income-statement", *flags)
            earned = busy("account ~ '^(Income|Expenses)' AND NOT 'closing' IN tags", branch, start, end)
            assert amounts(income.rows, signed) == earned
            for currency, net in income.summary["totals"].get("net_income", {}).items():
                assert net == -sum(number for key, number in earned.items() if key[1] == currency)

            sheet = firm("report", "balance-sheet", *until)
            assert amounts(sheet.rows, signed) == busy("NOT account ~ '^(Income|Expenses)'", branch, "", end)
            assert sheet.summary["totals"].get("assets") == sheet.summary["totals"].get("liabilities_and_equity")

            owed = firm("report", "ageing", *until).summary["totals"]
            debts = busy("account ~ '1200|2000'", branch, "", end)
            assert owed.get("receivable", {}) == {key[1]: n for key, n in debts.items() if "1200" in key[0]}
            assert owed.get("payable", {}) == {key[1]: -n for key, n in debts.items() if "2000" in key[0]}


def test_debts_age_by_counterparty_as_of_a_day(firm, post):
    for date, amount in (("05-01", 100), ("05-31", 200), ("06-30", 400), ("07-01", 800)):
        post(f"2026-{date}", "1200", "4000", amount, party="C1")
    post("2026-06-01", "6100", "2000", 50, party="S1")
    firm("journal", "settle", "JE-0003", "--account", "0100", "--amount", "150", "--date", "2026-07-10")

    def aged(*flags):
        rows = [row for row in firm("report", "ageing", *flags).rows if row["type"] == "counterparty"]
        return {row["counterparty"]: [row[key] for key in row if key.startswith("days")] for row in rows}

    assert aged("--period", "2026-07") == {"Moth Cafe": [800, 250, 200, 100], "Otter Estates": [0, 50, 0, 0]}
    assert aged("--period", "2026-06", "--kind", "receivable") == {"Moth Cafe": [600, 100, 0, 0]}
    post("2026-07-11", "0100", "1200", 120, party="C1")
    assert aged("--period", "2026-07")["Moth Cafe"] == [800, 250, 180, 0]


def test_reports_are_csv_too_and_serve_a_personal_ledger(oled):
    oled.append("2026-01-01 open Assets:Cash\n2026-01-01 open Expenses:House")
    oled.append('2026-03-04 * "Notary" #closing\n  Expenses:House 4.50 USD\n  Assets:Cash\n')
    for report in ("trial-balance", "income-statement", "balance-sheet"):
        table = list(csv.reader(io.StringIO(oled("report", report, "--period", "2026-03", "--csv", json=False).stdout)))
        assert any("4.50" in cell for row in table[1:] for cell in row), report
    assert oled("report", "income-statement").summary["totals"]["net_income"] == {"USD": Decimal("-4.50")}
    assert oled("report", "ageing").rows == []
    oled("report", "balance-sheet", "--branch", "hq", code=5)
    oled("report", "income-statement", "--period", "May", code=5)


@pytest.mark.parametrize(("flag", "value"), [("--month", "2026-05"), ("--year", "2026")])
def test_a_period_is_given_as_in_other_reports(oled, flag, value):
    command = ("report", "income-statement")
    assert oled(*command, flag, value).stdout == oled(*command, "--period", value).stdout
