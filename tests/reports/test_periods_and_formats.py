import csv
import io
import os
import re
import sys

import pexpect
import pytest
from rich.cells import cell_len

REPORTS = [[], ["spending"], ["networth"], ["subscriptions"], ["budgets"], ["coverage"]]


def on_terminal(oled, *words, width=110):
    command, *arguments = oled.argv(*words, json=False)
    environment = os.environ | {"COLUMNS": str(width), "PYTHONUTF8": "1"}
    text, code = pexpect.run(" ".join([command, *arguments]), env=environment, encoding="utf-8", withexitstatus=True)
    assert code == 0, text
    return re.sub(r"\x1b\[[\d;]*m|\r", "", text)


@pytest.mark.parametrize(
    ("words", "span", "before"),
    [
        ([], ("2024-06-01", "2024-06-30"), ("2024-05-01", "2024-05-31")),
        (["--month", "2024-03"], ("2024-03-01", "2024-03-31"), ("2024-02-01", "2024-02-29")),
        (["--year", "2024"], ("2024-01-01", "2024-12-31"), ("2023-01-01", "2023-12-31")),
        (["--from", "2024-04-01"], ("2024-04-01", "2024-06-30"), ("2024-01-01", "2024-03-31")),
        (["--to", "2023-01-10"], ("2023-01-01", "2023-01-10"), ("2022-12-22", "2022-12-31")),
    ],
)
def test_the_period_and_the_one_before(kept, words, span, before):
    summary = kept("report", "spending", *words).summary
    assert ((summary["from"], summary["to"]), tuple(summary["previous_period"].values())) == (span, before)


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["--month", "2024-13"], 2),
        (["--month", ""], 2),
        (["--year", "24"], 2),
        (["--to", ""], 2),
        (["--from", "2024-02-30"], 2),
        (["--year", "2024", "--month", "2024-01"], 2),
        (["--csv"], 2),
        (["--from", "2024-03-02", "--to", "2024-03-01"], 6),
        (["--convert", "$"], 6),
        (["spending", "--account", "Assets:Bank"], 6),
        (["spending", "--account", "Nothing"], 5),
        (["spending", "--depth", "0"], 6),
    ],
)
def test_bad_input_is_refused_with_a_hint(kept, words, code):
    assert kept("report", *words, code=code).error["hint"]


@pytest.mark.parametrize("words", [*REPORTS[:3], ["spending", "--by", "month"], REPORTS[5]])
def test_the_whole_calendar_is_a_period(kept, words):
    assert len(kept("report", *words, "--from", "0001-01-01", "--to", "9999-12-31").rows) < 500


@pytest.mark.parametrize("words", REPORTS)
def test_an_empty_ledger_has_empty_reports(oled, words):
    result = oled("report", *words)
    assert result.summary["returned"] == 0 if words else result.row["net"] == {}
    assert len(oled("report", *words, "--csv", json=False).stdout.splitlines()) == 1


def test_csv_has_the_figures_of_json(kept):
    rows = list(csv.DictReader(io.StringIO(kept("report", "spending", "--csv", json=False).stdout)))
    expected = kept("report", "spending").rows
    assert [(row["name"], row["change"]) for row in rows] == [(row["name"], str(row["change"])) for row in expected]


@pytest.mark.parametrize("payee", ["=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\\t=1", "＝1", "a;=1+1"])
def test_text_never_becomes_a_formula(oled, payee):
    oled.append(f'2024-01-01 * "{payee}" ""\n  Expenses:Food -4.50 USD\n  Assets:Cash\n')
    for words in (["report", "spending", "--by", "merchant"], ["query", "SELECT payee, 'USD', number LIMIT 1"]):
        _, row = csv.reader(io.StringIO(oled(*words, "--csv", json=False).stdout))
        assert not any(part.strip()[0] in "=+-@＝" for part in row[0].split(";"))
        assert row[2] == "-4.50"


def test_what_could_not_be_converted_is_named_outside_json_too(kept):
    assert "JPY" in kept("report", "--year", "2023", "--convert", "USD", "--csv", json=False).stderr


def test_reports_never_import_beancount(kept):
    kept("status")
    for words in REPORTS:
        assert (
            "beancount" not in kept.process("report", *words, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        )


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_local_money_in_line(oled):
    oled("config", "--locale", "de-DE")
    for payee, amount in (("蛾カフェ", "1234.50"), ("ร้านข้าว", "12.00"), ("Moth [red]", "700.125")):
        oled.append(f'2024-01-05 * "{payee}" ""\n  Expenses:Food {amount} EUR\n  Assets:Cash\n')
    text = on_terminal(oled, "report", "spending", "--by", "merchant")
    assert all(part in text for part in ("1.234,50\xa0€", "700,125\xa0€", "Moth [red]", "██████████"))
    assert len({cell_len(line.partition("€")[0]) for line in text.splitlines() if "€" in line}) == 1
    narrow = on_terminal(oled, "report", "spending", "--by", "merchant", width=30)
    assert (narrow.count("1.234,50\xa0€"), "█" in narrow) == (2, False)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("words", "part"),
    [([], "Spending"), (["networth"], "Also held"), (["budgets"], "░"), (["budgets"], "Budgeted spending")],
)
def test_each_report_draws(kept, words, part):
    assert part in on_terminal(kept, "report", *words)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_narrow_terminal_cuts_no_amount_id_or_date_in_a_list(oled):
    oled.append("2020-01-01 open Assets:Bank:Kestrel-Checking\n2020-01-01 open Expenses:Rent\n")
    words = ["--debit-account", "Rent", "--credit-account", "Kestrel-Checking", "--date", "2026-03-04"]
    id = oled("transactions", "add", *words, "--amount", "12345.67").row["transaction_id"]
    listed = on_terminal(oled, "transactions", "list", width=40)
    assert all(part in listed for part in (id, "2026-03-04", "Manual entry", "12,345.67  USD"))
    assert "-12,345.67  USD" in on_terminal(oled, "accounts", "list", width=36)


def test_a_rate_on_a_posting_converts_only_when_it_does_for_beanquery(oled):
    oled.append(
        '2020-01-01 open Assets:Cash\n2020-01-01 open Expenses:Food\n2026-03-04 * "Lunch"\n'
        "  Expenses:Food 10.00 EUR @@ 11.00 USD\n  Assets:Cash\n"
    )
    words = ["report", "--month", "2026-03", "--convert", "USD"]

    def beanquerys():
        ((amount,),) = oled.query("SELECT convert(position, 'USD', date) WHERE account ~ 'Food'")
        return {amount.currency: amount.number}

    assert oled(*words).row["expenses"] == beanquerys() == {"EUR": 10}
    warning = oled(*words, json=False).stderr
    assert "`DATE price EUR RATE USD`" in warning
    oled.append(warning.split("`")[-2] + "\n")
    assert oled(*words).row["expenses"] == beanquerys() == {"USD": 11}
