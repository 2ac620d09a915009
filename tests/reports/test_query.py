import csv
import io
from decimal import Decimal

import pytest
from beancount import loader
from beanquery.shell import BQLShell
from fava.core import FavaLedger

from oled_bean.books.query.values import plain
from oled_bean.store import sync

FROM_THE_INDEX = [
    "SELECT *",
    "SELECT date, flag, payee, narration, description, tags, links, account, other_accounts, accounts, posting_flag",
    "SELECT position, price, weight, cost_number, cost_date, cost_label, balance WHERE account ~ 'broker|Wallet'",
    "SELECT date, balance WHERE account = 'Assets:Bank' AND year = 2024 AND date < 2024-03-15",
    "SELECT date, number WHERE number(only('USD', balance)) < 0 AND account ~ 'Card' AND year >= 2024",
    "SELECT date, number WHERE year = 2023 OR account ~ 'Wallet'",
    "SELECT account, value(sum(position)), convert(sum(position), 'EUR') GROUP BY account",
    "SELECT entry_meta('note'), meta('note'), any_meta('note'), entry_meta('balancing'), open_date(account)",
    "SELECT account, sum(position) FROM OPEN ON 2024-01-01 CLOSE ON 2024-04-01 CLEAR WHERE year = 2024 GROUP BY 1",
    "SELECT date WHERE year = 2024 AND account IN (SELECT account FROM #postings WHERE narration = 'Buy')",
    "SELECT year, currency, sum(number) WHERE account ~ 'Income' GROUP BY 1, 2 PIVOT BY 1, 2",
    "SELECT count(*) WHERE account ~ 'Nothing'",
    "BALANCES AT cost WHERE year = 2023",
    "JOURNAL 'Assets:Bank'",
]
FROM_A_LOAD = [
    "SELECT id, filename, lineno, location, meta, entry LIMIT 50",
    "SELECT meta('lineno'), entry_meta('filename'), entry.meta['note'] LIMIT 50",
    "SELECT * FROM #balances",
    "SELECT * FROM prices",
    "SELECT account, open.date FROM #accounts",
    "PRINT FROM year = 2024 AND month = 4",
]


@pytest.mark.parametrize("bql", FROM_THE_INDEX + FROM_A_LOAD)
def test_results_are_beanquerys(kept, bql, monkeypatch):
    kept("status")
    if bql in FROM_THE_INDEX:
        monkeypatch.delattr(sync, "load")
    rows = kept("query", bql, "--limit", "9999", "--no-redact").lines[:-1]
    assert [list(row.values()) for row in rows] == [list(map(plain, row)) for row in kept.ask(bql)]


@pytest.mark.parametrize(
    "bql",
    [
        "SELECT root(account, 2), upper(max(narration)) GROUP BY root(account, 2) ORDER BY root(account, 2)",
        "SELECT DISTINCT leaf(account) + ' ' + quarter(date), grep('Food', account) ORDER BY account_sortkey(account)",
        "SELECT part, count(*) FROM (SELECT substr(account, 0, 3) AS part) WHERE part IN ('Inc', 'Exp') GROUP BY 1",
        "JOURNAL 'Assets:Bank'",
    ],
)
def test_masking_changes_nothing_in_text_that_holds_no_name(kept, bql):
    rows = kept("query", bql, "--limit", "9999").lines[:-1]
    assert [list(row.values()) for row in rows] == [list(map(plain, row)) for row in kept.ask(bql)]


def test_values_and_pages(kept):
    result = kept("query", "SELECT date, position, position WHERE account = 'Assets:Broker'", "--limit", "1")
    lot = {"number": 50, "currency": "USD", "date": "2023-02-01", "label": None}
    position = {"number": 10, "currency": "FUND", "cost": lot}
    assert result.row == {"date": "2023-02-01", "position": position, "position #2": position}
    assert (result.summary["total"], result.summary["has_more"]) == (2, True)
    last = kept("query", "-", "--offset", "1", stdin="SELECT number WHERE account = 'Assets:Broker';\n")
    assert (last.row, last.summary["has_more"]) == ({"number": -4}, False)
    assert "--offset 100" in kept("query", "SELECT date", json=False).stderr


def test_csv_is_whole_and_has_a_column_for_each_currency(kept):
    assert len(kept("query", "SELECT date", "--csv", json=False).stdout.splitlines()) > 1000
    bql = "SELECT sum(position) AS held WHERE account = 'Assets:Bank'"
    (row,) = csv.DictReader(io.StringIO(kept("query", bql, "--csv", json=False).stdout))
    expected = {f"held ({position.units.currency})": position.units.number for position in kept.ask(bql)[0][0]}
    assert {key: Decimal(number) for key, number in row.items()} == expected


def test_only_reading_is_allowed(kept, tmp_path):
    (tmp_path / "private.csv").write_text("a\nsecret\n")
    for bql in (
        f"CREATE TABLE x USING 'csv:{tmp_path}/private.csv'",
        "INSERT INTO postings (date) VALUES (2024-01-01)",
    ):
        assert "only SELECT" in kept("query", bql, code=2).error["message"]


@pytest.mark.parametrize(
    ("bql", "cause"),
    [
        ("SELECT date WHERE", "syntax error"),
        ("SELECT nothing", "nothing"),
        ("SELECT date WHERE account ~ '('", "unterminated"),
        ("SELECT date WHERE date = 2024-02-30", "day"),
        ("SELECT " + "(" * 500 + "1" + ")" * 500, "nested"),
        ("SELECT 1" + " " * 30_000, "longer"),
        (" ", "empty"),
    ],
    ids=range(7),
)
def test_a_bad_query_names_the_cause(kept, bql, cause):
    assert cause in kept("query", bql, code=2).error["message"]


def test_a_quoted_date_is_explained(kept):
    assert "without quotes" in kept("query", "SELECT date WHERE date > '2024-01-01'", code=2).error["hint"]


def test_output_is_redacted_under_any_column_name(oled):
    oled("config", "--user-name", "Ada Quill")
    oled.append('2024-01-01 * "To Ada Quill"\n  Expenses:Food 1 USD\n  Assets:Cash\n')
    for bql in ("SELECT narration AS status", "PRINT"):
        for flags in (["--json"], ["--csv"], []):
            assert "Quill" not in oled("query", bql, *flags, json=False).stdout
        assert "Quill" in oled("query", bql, "--no-redact").stdout


def test_named_queries_work_here_in_bean_query_and_in_fava(kept):
    names = [row["name"] for row in kept("query").rows]
    assert {"balances", "spending-by-month", "transfers-in-transit"} <= set(names)
    fava, shell = FavaLedger(str(kept.main), poll_watcher=True), BQLShell(f"beancount:{kept.main}", io.StringIO())
    results = []
    shell.on_Select = lambda statement: results.append(shell.context.execute(statement).fetchall())
    for name in names:
        shell.onecmd(f".run {name}")
        rows = [list(row.values()) for row in kept("query", name, "--limit", "999").rows]
        assert rows == [list(map(plain, row)) for row in results[-1]]
        assert len(fava.query_shell.shell.run(fava.all_entries, f".run {name}").fetchall()) == len(rows)
        assert rows or name == "open-questions"
    assert kept("query", "no-such-name", code=5).error["hint"]


def test_a_named_query_with_a_from_clause_stops_at_its_date(oled):
    oled.append('2024-02-01 query "early" "SELECT DISTINCT date FROM year = 2024"\n')
    for date in ("2024-01-05", "2024-03-05"):
        oled.append(f'{date} * "x"\n  Expenses:Food 1 USD\n  Assets:Cash\n')
    assert oled("query", "early").rows == [{"date": "2024-01-05"}]


def test_a_new_ledgers_tolerance_does_not_reshape_amounts(oled):
    oled.append("2024-01-01 open Assets:Cash\n2024-01-01 open Assets:Bank\n")
    oled.append('2024-01-02 * "x"\n  Assets:Bank 100 JPY\n  Assets:Cash\n')
    oled.append('2024-01-03 * "y"\n  Assets:Bank 3.00 USD @@ 1000 JPY\n  Assets:Cash -1000 JPY\n')
    entries, errors, _ = loader.load_file(str(oled.main))
    assert (str(entries[-2].postings[1].units.number), errors) == ("-100", [])


def test_a_pipe_spells_out_lots_and_metadata(oled):
    main = oled.config.ledger_path
    lot = '2020-01-02 * "Buy"\n  Assets:Fund  2 FUND {10.00 USD}\n  Assets:Cash\n'
    main.write_text(f'{main.read_text()}\n2020-01-01 open Assets:Cash\n2020-01-01 open Assets:Fund\n  aa: "b"\n{lot}')
    shown = oled("query", "SELECT position, open_meta(account) WHERE account ~ 'Fund'", json=False).stdout
    assert shown.startswith("2 FUND {10.00 USD}\t") and "aa: b" in shown
