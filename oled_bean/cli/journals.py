"""What the commands of company books share: choosing days and a branch, and showing a journal."""

from typing import TYPE_CHECKING

from oled_bean.cli.command import Call, argument, date
from oled_bean.cli.output import Output, cell
from oled_bean.contract.company import JournalRow

if TYPE_CHECKING:
    from oled_bean.books.company.scope import Scope

PERIOD = argument("--period", "a period's id, a month (2026-05) or a year", metavar="ID")
FROM = argument("--from", "the first day", type=date, dest="start", metavar="DATE")
TO = argument("--to", "the last day", type=date, dest="end", metavar="DATE")
BRANCH = argument("--branch", "one branch; `none` is entries that name none", metavar="ID")

_LINES = {"account": "Account", "debit": "Debit", "credit": "Credit", "currency": ""}
_FACTS = {
    "period_id": "period",
    "branch_id": "branch",
    "counterparty_id": "counterparty",
    "tags": "tags",
    "reverses": "reverses",
    "settles": "settles",
    "closes": "closes",
    "reversed_by": "reversed by",
    "settled_by": "settled by",
    "closed_by": "closed by",
    "open": "open",
}


def scope_from(call: Call) -> Scope:
    from oled_bean.books.company.scope import Scope

    return Scope(call.args.period, getattr(call.args, "start", None), call.args.end, call.args.branch)


def show_journal(out: Output, row: JournalRow) -> None:
    if out.json:
        out.line(row)
        return
    out.say(f"{row['id']}  {row['date']}  {cell(row['description'])}", "bold")
    facts = [f"{label} {cell(row.get(key))}" for key, label in _FACTS.items() if cell(row.get(key))]
    facts += [f"{row['source']['kind']} {row['source']['number']}"] if row["source"] else []
    if facts:
        out.say(" · ".join(facts), "dim")
    memos = {"memo": "Memo"} if any(line["memo"] for line in row["lines"]) else {}
    out.table([{**line, line["side"]: line["amount"]} for line in row["lines"]], _LINES | memos)
