from collections.abc import Mapping, Sequence
from typing import Any

from oled_bean.cli.command import Call, Command, argument, switch
from oled_bean.cli.journals import BRANCH, FROM, PERIOD, TO, scope_from
from oled_bean.cli.tabular import CSV, is_drawn, show
from oled_bean.contract.company import AgeingRow, StatementRow, StatementSummary, TrialBalanceRow

_PERIODS = [
    PERIOD,
    argument("--month", "the same as --period 2026-05", dest="period", metavar="YYYY-MM"),
    argument("--year", "the same as --period 2026", dest="period", metavar="YYYY"),
]
_STATEMENT = {"account": "Account", "amount": "Amount", "currency": "Currency"}
_MOVES = {"opening": "Opening", "debits": "Debits", "credits": "Credits"}
_AGEING = {
    "counterparty": "Counterparty",
    "days_0_30": "0-30",
    "days_31_60": "31-60",
    "days_61_90": "61-90",
    "days_over_90": "Over 90",
    "total": "Total",
    "currency": "Currency",
}


def _trial_balance(call: Call) -> None:
    from oled_bean.books.company.reports import trial_balance

    rows, summary = trial_balance(call.books, scope_from(call), post_closing=call.args.post_closing)
    moves = _MOVES if call.args.movements or not call.out.terminal else {}
    _show(
        call,
        rows,
        {"account": "Account", **moves, "debit": "Debit", "credit": "Credit", "currency": "Currency"},
        summary,
    )


def _income_statement(call: Call) -> None:
    from oled_bean.books.company.reports import income_statement

    rows, summary = income_statement(call.books, scope_from(call))
    _show(call, rows, _STATEMENT, summary)


def _balance_sheet(call: Call) -> None:
    from oled_bean.books.company.reports import balance_sheet

    rows, summary = balance_sheet(call.books, scope_from(call))
    _show(call, rows, _STATEMENT, summary)


def _ageing(call: Call) -> None:
    from oled_bean.books.company.reports import ageing

    rows, summary = ageing(call.books, scope_from(call), call.args.kind)
    _show(call, rows, _AGEING, summary)


def _show(call: Call, rows: Sequence[Mapping[str, Any]], columns: Mapping[str, str], summary: StatementSummary) -> None:
    """A file or a pipe gets every figure, and what kind of row it is on; a terminal gets a page to read."""
    if not is_drawn(call):
        labels = {key: "" for key in ("type", "section", "kind", "code", "counterparty_id") if rows and key in rows[0]}
        show(call, rows, {**labels, **columns}, summary)
        return
    call.out.say(_title(summary) + "\n", "bold")
    page: list[Mapping[str, Any]] = []
    for row in rows:
        if row["type"] == "total":
            page += [row, {}]
        else:
            name = next(iter(columns))
            page.append({key: value or None for key, value in row.items()} | {name: "  " + row[name]})
    show(call, page[:-1], {key: heading for key, heading in columns.items() if key != "currency"}, empty="Nothing yet.")


def _title(summary: StatementSummary) -> str:
    days = " ".join(f"{word} {day}" for word, day in (("from", summary["from"]), ("to", summary["to"])) if day)
    branch = summary["branch_id"] and f"branch {summary['branch_id']}"
    return ", ".join(filter(None, [summary["report"].replace("-", " ").capitalize(), days, branch]))


COMMANDS = [
    Command(
        "report trial-balance",
        "Every account's balance, as debits and credits",
        "oled report trial-balance --period 2026-05",
        _trial_balance,
        [
            *_PERIODS,
            FROM,
            TO,
            BRANCH,
            switch("--post-closing", "include the closing entries inside the range"),
            switch("--movements", "on a terminal, also show the opening and what moved"),
            CSV,
        ],
        [TrialBalanceRow, StatementSummary],
    ),
    Command(
        "report income-statement",
        "Income, expenses and net income, of closed periods too",
        "oled report income-statement --period 2026-05",
        _income_statement,
        [*_PERIODS, FROM, TO, BRANCH, CSV],
        [StatementRow, StatementSummary],
    ),
    Command(
        "report balance-sheet",
        "Assets, liabilities and equity at the end of a period",
        "oled report balance-sheet --period 2026-05",
        _balance_sheet,
        [*_PERIODS, TO, BRANCH, CSV],
        [StatementRow, StatementSummary],
    ),
    Command(
        "report ageing",
        "Receivables and payables by counterparty and age",
        "oled report ageing --to 2026-06-30",
        _ageing,
        [*_PERIODS, TO, BRANCH, argument("--kind", "only one side", choices=("receivable", "payable")), CSV],
        [AgeingRow, StatementSummary],
    ),
]
