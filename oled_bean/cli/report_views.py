"""The reports as a person sees them on a terminal."""

import datetime
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from oled_bean.books.reports.periods import Period, calendar_unit
from oled_bean.cli import charts
from oled_bean.cli.command import Call
from oled_bean.cli.output import Row, plain
from oled_bean.cli.tabular import draw
from oled_bean.localized import localized
from oled_bean.money import ZERO, padded

_LARGEST = 20
_ROOMY = 100  # columns from which a table has room for all that it can show
_MARKS = {"proved": ("██", "green"), "unproven": ("▒▒", "yellow"), "missing": ("··", "bold red")}


def income(call: Call, rows: Sequence[Row], report: Row) -> None:
    _title(call, f"Income and spending, {_period(report)}", rows, "Nothing came in or went out.")
    labels = {"income": "Income", "expenses": "Spending", "net": "Net", "unpaired_transfers": "Unpaired transfers"}
    for currency, (row,) in _by_currency(call, rows):
        largest = max(row["income"] or ZERO, row["expenses"] or ZERO)
        lines = [
            {"name": label, "currency": currency, "amount": row[key] or padded(ZERO, currency)}
            | ({"bar": charts.bar(row[key] or ZERO, largest, 30)} if key in ("income", "expenses") else {})
            for key, label in labels.items()
            if row[key] or key != "unpaired_transfers"
        ]
        draw(call, lines, {"name": "", "amount": currency, "bar": ""})
    if report["unpaired_transfers"]:
        call.out.say("\nAn unpaired transfer waits for its other statement; see `oled questions list`.", "dim")


def spending(call: Call, rows: Sequence[Row], summary: Row) -> None:
    by, earlier = summary["by"], summary["previous_period"]
    on = f" on {plain(call.args.account)}" if call.args.account else ""
    against = f", against {_period(earlier)}" if earlier and by != "month" else ""
    _title(call, f"Spending{on} by {by}, {_period(summary)}{against}", rows, "Nothing was spent.")
    columns = {"name": by.title(), "amount": "Spent", "bar": "", "share_percent": "Share"}
    columns |= {"previous": "Before", "change": "Change"} | ({"trend": "12 months"} if by == "category" else {})
    if call.out.console.width < _ROOMY and by == "category":
        del columns["share_percent"], columns["previous"]
    for currency, group in _by_currency(call, rows):
        kept = group if call.args.all or by == "month" or len(group) <= _LARGEST + 1 else group[:_LARGEST]
        largest = max(row["amount"] for row in kept)
        lines = [
            {
                **row,
                "name": row["name"].partition(":")[2] if by == "category" else row["name"],
                "bar": charts.bar(row["amount"], largest, 24 if by == "month" else 10),
                "trend": charts.sparkline(row["trend"]) if "trend" in row else "",
            }
            for row in kept
        ]
        if rest := group[len(kept) :]:
            sums = {key: sum(row[key] for row in rest) for key in ("amount", "previous", "change")}
            lines.append({"name": f"{len(rest):,} more (--all)", "currency": currency, **sums})
        now, before = (summary[key].get(currency, padded(ZERO, currency)) for key in ("amount", "previous"))
        compared = {} if by == "month" else {"previous": before, "change": now - before}
        draw(call, lines, columns, {"name": "Total", "currency": currency, "amount": now, **compared})


def networth(call: Call, rows: Sequence[Row], summary: Row) -> None:
    _title(call, f"Net worth by {summary['by']}, {_period(summary)}", rows, "Nothing is owned or owed.")
    others = []
    for position, (currency, group) in enumerate(_by_currency(call, rows, spaced=False)):
        worth = [row["net_worth"] for row in group]
        if position:
            trend = charts.sparkline(worth[-40:], from_zero=False)
            others += [{"currency": currency, "held": worth[-1], "trend": trend}] if worth[-1] else []
            continue
        lines = [{**row, "bar": charts.bar(row["net_worth"], max(worth), 14)} for row in group]
        net = "Net worth" if summary["net_worth"].keys() <= {currency} else f"Net, {currency} only"
        columns = {"date": "Date", "assets": "Assets", "liabilities": "Liabilities", "net_worth": net}
        draw(call, lines, columns | {"change": "Change", "bar": ""})
    if others:
        call.out.say("")
        draw(call, others, {"held": "Also held", "trend": ""})
        if "converted_to" not in summary:
            call.out.say(f"\nFor one figure, add --convert {call.config.currency or 'CCY'}.", "dim")


def subscriptions(call: Call, rows: Sequence[Row], summary: Row) -> None:
    _title(call, f"Subscriptions on {summary['to']}", rows, "None found. It takes three monthly charges to show one.")
    columns = {"merchant": "Merchant", "cadence": "Cadence", "amount": "Latest", "next": "Next", "yearly": "A year"}
    for currency, group in _by_currency(call, rows):
        largest = max(row["yearly"] for row in group)
        lines = [
            {**row, "next": row["next"] or "ended", "bar": charts.bar(row["yearly"], largest, 8)}
            | ({"merchant": row["merchant"] + " (varies)"} if row["variable"] else {})
            for row in group
        ]
        total = {"merchant": "Total", "currency": currency, "yearly": summary["yearly"].get(currency)}
        draw(call, lines, columns | {"bar": ""}, total)
    changed = [(row, row["price_changes"][-1]) for row in rows if row["price_changes"]]
    for position, (row, change) in enumerate(changed):
        old, new = (localized(call.config.locale, change[key], row["currency"]) for key in ("old", "new"))
        verb, style = ("rose", "yellow") if change["new"] > change["old"] else ("fell", "green")
        call.out.say(
            "\n" * (not position) + f"{plain(row['merchant'])} {verb} from {old} to {new} on {change['date']}.", style
        )


def budgets(call: Call, rows: Sequence[Row], summary: Row) -> None:
    example = f'{summary["from"]} custom "budget" Expenses:Food "monthly" 400.00 {call.config.currency or "USD"}'
    _title(
        call,
        f"Budgets, {_period(summary)}",
        rows,
        f"There are none. Add a line like this to the ledger:\n\n  {example}",
    )
    columns = {"name": "Account", "budget": "Budget", "spent": "Spent", "remaining": "Left", "bar": ""}
    for currency, group in _by_currency(call, rows):
        lines = [
            {**row, "name": row["account"], "bar": charts.gauge(row["spent"], row["budget"], 10)}
            | {"over": "over" if row["remaining"] < 0 <= row["budget"] else ""}
            for row in group
        ]
        budget, spent = (summary[key].get(currency, padded(ZERO, currency)) for key in ("budget", "spent"))
        total = {
            "name": "Budgeted spending",
            "currency": currency,
            "budget": budget,
            "spent": spent,
            "remaining": budget - spent,
        }
        draw(
            call,
            lines,
            columns | {"used_percent": "Used", "over": ""},
            total if currency in summary["budget"] else None,
        )


def coverage(call: Call, rows: Sequence[Row], summary: Row) -> None:
    from rich.table import Table
    from rich.text import Text

    _title(call, f"Statements, {_period(summary)}", rows, "No statement covers it. Add some with `oled ingest run`.")
    currencies = Counter(account for account, _ in {(row["account"], row["currency"]) for row in rows})
    for year in sorted({row["month"][:4] for row in rows}):
        table = Table(year, box=None, pad_edge=False)
        table.columns[0].overflow = "fold"
        table.add_column("".join(f"{datetime.date(2000, month, 1):%b} " for month in range(1, 13)), no_wrap=True)
        in_year = (row for row in rows if row["month"].startswith(year))
        for (account, currency), months in itertools.groupby(in_year, lambda row: (row["account"], row["currency"])):
            marks = {int(row["month"][5:]): _MARKS[row["status"]] for row in months}
            cells = ((mark + mark[0] + " ", style) for mark, style in (marks.get(n, ("  ", "")) for n in range(1, 13)))
            table.add_row(account + f" {currency}" * (currencies[account] > 1), Text.assemble(*cells))
        call.out.console.print(table, "")
    if rows:
        legend = (Text.assemble(mark, f" {summary[status]} {status}") for status, mark in _MARKS.items())
        call.out.console.print(Text("   ").join(legend))


def _title(call: Call, title: str, rows: Sequence[Row], empty: str) -> None:
    call.out.say(title, "bold")
    call.out.say("" if rows else empty)


def _period(span: Row) -> str:
    period = Period(*(datetime.date.fromisoformat(span[key]) for key in ("from", "to")))
    if period == calendar_unit(period.start, 12):
        return str(period.start.year)
    if period.is_whole_months:
        return " to ".join(dict.fromkeys(f"{day:%B %Y}" for day in period))
    return f"{period.start} to {period.end}"


def _by_currency(call: Call, rows: Sequence[Row], *, spaced: bool = True) -> Iterator[tuple[str, list[Row]]]:
    """The user's own currency first."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row["currency"], []).append(row)
    first = (call.args.convert or call.config.currency or "").upper()
    for position, currency in enumerate(sorted(groups, key=lambda code: (code != first, -len(groups[code])))):
        if position and spaced:
            call.out.say("")
        yield currency, groups[currency]
