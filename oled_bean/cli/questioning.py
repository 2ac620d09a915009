"""Questions and their answers, as people see them."""

from collections.abc import Sequence
from typing import cast

from oled_bean.cli.output import Output
from oled_bean.contract.common import Page
from oled_bean.contract.questions import Answered, AnswerRefused, AnswerSummary, QuestionRow


def show_queue(out: Output, rows: Sequence[QuestionRow], summary: Page) -> None:
    width = max((len(total_of(row)) for row in rows if len(row["total"]) == 1), default=0)
    shown = [{**row, "prompt": _with_hints(row), "total": total_of(row).rjust(width, "\xa0")} for row in rows]
    out.table(
        shown, {"id": "Id", "prompt": "Question", "count": "Entries", "total": "Total"}, summary, "No open questions."
    )
    if rows:
        out.say("\nNext: oled questions review, or oled questions answer ID --answer ACCOUNT", "dim")


def show_answers(out: Output, rows: Sequence[Answered | AnswerRefused], summary: AnswerSummary) -> None:
    if not out.terminal:
        shown = (
            rows
            if out.json
            else [{**row, "outcome": "refused", "answer": _said(row)} if "error" in row else row for row in rows]
        )
        out.table(shown, dict.fromkeys(("id", "kind", "outcome", "changed", "answer"), ""), summary)
        return
    for row in rows:
        out.say(f"{row['id'] or ''}  " * (len(rows) > 1) + _said(row), "red" if "error" in row else "")
    out.say(f"Questions still open: {summary['open']}", "dim")


def outcome_of(row: Answered) -> str:
    if row["outcome"] == "already_closed":
        return "That question had closed already."
    if row["outcome"] == "recorded":
        return "Recorded as a note, and closed. No account was changed."
    if not row["account"]:
        return f"Done: {row['answer']}."
    entries = f"{row['changed']} {'entry' if row['changed'] == 1 else 'entries'}"
    remembered = f"; {row['remembered'][0]} goes there from now on" if row["remembered"] else ""
    return f"{entries} moved to {row['account']}{remembered}."


def total_of(row: QuestionRow) -> str:
    return ", ".join(f"{number:,f}\N{NO-BREAK SPACE}{currency}" for currency, number in row["total"].items())


def _with_hints(row: QuestionRow) -> str:
    options = f" [{' / '.join(row['options'])}]" if row["options"] else ""
    return row["prompt"] + options + (f" (deferred until {row['deferred_until']})" if "deferred_until" in row else "")


def _said(row: Answered | AnswerRefused) -> str:
    if "error" not in row:
        return outcome_of(row)
    refused = cast(AnswerRefused, row)
    return f"item {refused['index'] + 1}: {refused['error']['message']}"
