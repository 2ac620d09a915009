from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from oled_bean.cli import tabular
from oled_bean.cli.command import Call, Command, argument, date, switch
from oled_bean.cli.output import Row
from oled_bean.contract import reports as contract
from oled_bean.errors import Usage

if TYPE_CHECKING:
    from oled_bean.books.reports.periods import Asked

_PERIOD = (
    argument("--from", "the first day", dest="start", type=date, metavar="DATE"),
    argument("--to", "the last day", dest="end", type=date, metavar="DATE"),
    argument("--month", "a month: 2026-03, this or last", metavar="MONTH"),
    argument("--year", "a year: 2026, this or last", metavar="YEAR"),
)
_CONVERT = argument("--convert", "value everything in one currency, at the ledger's prices", metavar="CCY")
_USUAL = (*_PERIOD, _CONVERT, tabular.CSV)


def _asked(call: Call) -> Asked:
    from oled_bean.books.reports import periods

    args = call.args
    if sum(given is not None for given in (args.month, args.year, args.start or args.end)) > 1:
        raise Usage("the period is given twice", "use one of --month, --year, or --from and --to")
    if args.month is not None:
        return periods.month(args.month)
    return periods.Asked(args.start, args.end) if args.year is None else periods.year(args.year)


def _show(call: Call, picture: str, rows: Sequence[Row], keys: str, summary: Row) -> None:
    """`picture` names the function that draws it for people; `keys` are the columns of CSV and of a pipe."""
    if tabular.is_drawn(call):
        from oled_bean.cli import report_views

        getattr(report_views, picture)(call, rows, summary)
    else:
        tabular.show(call, rows, {key: key for key in keys.split()}, summary)
    _warn(call, summary)


def _warn(call: Call, summary: Mapping[str, object]) -> None:
    from oled_bean.cli.output import cell

    warnings = {
        "unconverted": f"not converted to {summary.get('converted_to')}, for want of a `price` line by that date",
        "opening_unknown": "no statement prints a balance, so the opening is unknown",
        "unreadable": "not understood as a budget",
    }
    for key, warning in warnings.items():
        if summary.get(key) and not call.out.json:
            call.out.warning(f"{warning}: {cell(summary[key])}" + _how_to_price(summary) * (key == "unconverted"))


def _how_to_price(summary: Row) -> str:
    example = f"DATE price {next(iter(summary.get('unconverted', ())), '')} RATE {summary.get('converted_to')}"
    plugin = 'plugin "beancount.plugins.implicit_prices"'
    return f". Add `{example}` to the ledger; a rate after @ or @@ counts only with `{plugin}`"


def _report(call: Call) -> None:
    from oled_bean.books.reports.income import report

    found: Row = report(call.books, _asked(call), call.args.convert)
    if not call.args.csv and not call.out.terminal:
        call.out.record(found)
        _warn(call, found)
        return
    keys = ("income", "expenses", "net", "unpaired_transfers")
    rows = [
        {"from": found["from"], "to": found["to"], "currency": code} | {key: found[key].get(code) for key in keys}
        for code in sorted(found["net"] | found["unpaired_transfers"])
    ]
    _show(call, "income", rows, " ".join(("from", "to", "currency", *keys)), found)


def _spending(call: Call) -> None:
    from oled_bean.books.reports.spending import spending

    args = call.args
    rows, summary = spending(
        call.books, _asked(call), args.by, account=args.account, depth=args.depth, convert=args.convert
    )
    _show(call, "spending", rows, "name currency amount previous change share_percent", summary)


def _networth(call: Call) -> None:
    from oled_bean.books.reports.networth import networth

    rows, summary = networth(call.books, _asked(call), call.args.by, convert=call.args.convert)
    _show(call, "networth", rows, "date currency assets liabilities net_worth change", summary)


def _subscriptions(call: Call) -> None:
    from oled_bean.books.reports.subscriptions import subscriptions

    rows, summary = subscriptions(call.books, call.args.on, ended=call.args.all, convert=call.args.convert)
    keys = "merchant account paying_account currency cadence amount variable yearly charges first last next active"
    _show(call, "subscriptions", rows, keys, summary)


def _budgets(call: Call) -> None:
    from oled_bean.books.reports.budgets import budgets

    rows, summary = budgets(call.books, _asked(call), convert=call.args.convert)
    _show(call, "budgets", rows, "account currency budget spent remaining used_percent", summary)


def _coverage(call: Call) -> None:
    from oled_bean.books.reports.coverage import coverage

    found, summary = coverage(call.books, _asked(call))
    rows: Sequence[Row] = found
    if not call.out.json:
        rows = [{**row, "file_ids": [file["file_id"] for file in row["files"]]} for row in found]
    _show(
        call, "coverage", rows, "account currency month status proved_days unproven_days missing_days file_ids", summary
    )


COMMANDS = [
    Command("report", "Show income and spending", "oled report --month 2026-03", _report, _USUAL, [contract.Report]),
    Command(
        "report spending",
        "Show where the money went, against the period before",
        "oled report spending --by merchant --month last",
        _spending,
        [
            argument("--by", "what a row is", choices=("category", "merchant", "month"), default="category"),
            argument("--account", "only this category and those under it", metavar="NAME"),
            argument("--depth", "fold categories to this many levels", type=int, metavar="N"),
            switch("--all", "draw every row on a terminal, not just the largest"),
            *_USUAL,
        ],
        [contract.SpendingRow, contract.SpendingSummary],
    ),
    Command(
        "report networth",
        "Show net worth over time",
        "oled report networth --by year --convert USD",
        _networth,
        [argument("--by", "the step (default: one that fits a screen)", choices=("month", "quarter", "year")), *_USUAL],
        [contract.NetWorthRow, contract.NetWorthSummary],
    ),
    Command(
        "report subscriptions",
        "Show recurring charges, their price rises and their yearly cost",
        "oled report subscriptions",
        _subscriptions,
        [
            argument("--to", "as things stood on that day", dest="on", type=date, metavar="DATE"),
            switch("--all", "also those that have ended"),
            _CONVERT,
            tabular.CSV,
        ],
        [contract.SubscriptionRow, contract.SubscriptionsSummary],
    ),
    Command(
        "report budgets",
        "Show spending against the ledger's budgets",
        "oled report budgets --month this",
        _budgets,
        _USUAL,
        [contract.BudgetLine, contract.BudgetLinesSummary],
    ),
    Command(
        "report coverage",
        "Show which months of each account are proved, unproven or missing",
        "oled report coverage --year 2026",
        _coverage,
        [*_PERIOD, tabular.CSV],
        [contract.CoverageRow, contract.CoverageSummary],
    ),
]
