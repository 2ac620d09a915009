"""Once a batch's rows are in: the questions that they raise, and the result of each."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, cast

from oled_bean.books import asking, questions
from oled_bean.contract.manual import FailedResult, LinkedResult, Result, Side, SingleResult
from oled_bean.ingest import unsorted
from oled_bean.ingest.manual import items
from oled_bean.ingest.manual.items import Refused
from oled_bean.ingest.manual.lines import Landed, Line
from oled_bean.ingest.manual.sides import Sides
from oled_bean.redact import shortened
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.model import AccountValue, Directive, Transaction

_MOST_FAILURES_KEPT = 200  # past that, the batch is wrong as a whole, and more questions would only bury the others
_EXCERPT = 200
_FAILURES = ("dirty_input", "currency_mismatch")


class Results:
    def __init__(self, change: Change, sides: Sides, batch: str, landed: Sequence[Landed], first_key: int) -> None:
        """Entries from `first_key` on are this batch's."""
        self._change, self._sides, self._batch = change, sides, batch
        self._unknown = questions.uncategorized_accounts(change.index)
        self._unannounced = dict(sides.created)
        self._raised: set[str] = set()
        self._failures = 0
        query = "SELECT id FROM marks JOIN entries ON key = entry WHERE name = 'question' AND entry >= ?"
        self._questioned = {id for (id,) in change.index.sql(query, first_key)}
        # Most rows stand just as they were sent, and need not be read back.
        ids = [item.id.partition("~")[0] for item in landed if item.id and not self._stands_as_sent(item)]
        found = change.index.transactions("e.id IN (SELECT value FROM json_each(?))", json.dumps(ids))
        self._entries = {entry.id: entry for entry in found}
        self._close_mended(landed)

    def accepted(self, landed: Landed, *, echo: int | None = None) -> Result:
        """`echo` is the index of a later copy of the row in the same batch."""
        line, is_new = landed.line, landed.outcome in ("posted", "corrected") and echo is None
        entry, raised = self._entries.get(landed.id or ""), 0
        sides = [self._announced(side) for side in line.sides] if is_new else line.sides
        if entry and "balancing" not in entry.meta:
            entry = self._with_questions(entry, line, sides) if is_new else self._with_category(entry, line)
            entry = self._entries[entry.id] = self._change.replace(entry)
            asked = {question.id for question in asking.questions_on(entry)} - self._raised if is_new else set()
            self._raised |= asked
            raised = len(asked)
            sides = [self._as_it_stands(side, entry) for side in sides]
        if not is_new:
            sides = [{**side, "how": "as_committed"} for side in sides]
        result: dict[str, Any] = {"type": "result", "index": line.at if echo is None else echo, "ok": True}
        if line.item.linked:
            result["group_id"] = line.group(landed.id)
            result["legs"] = [{"transaction_id": landed.id, "duplicate": not is_new} for _ in line.item.legs]
        else:
            result["transaction_id"] = landed.id
        result |= {"duplicate": not is_new, "currency_overridden": False, "raised_questions": raised}
        result["merchant"] = line.merchant
        if not line.item.linked:
            result["sides"] = sides
        if is_new and landed.outcome == "corrected":
            result |= {"corrected": True, **({"was": landed.was} if landed.was else {})}
        if landed.note:
            result["note"] = landed.note
        return cast(SingleResult | LinkedResult, result)

    def failed(self, at: int, raw: object, file: str | None, error: Refused) -> FailedResult:
        """The row is not in the ledger, so a question keeps it from being forgotten."""
        fields = items.fields_of(raw, "a row") if isinstance(raw, Mapping) else {}
        date, text = (_excerpt(fields.get(name)) for name in ("date", "description"))
        kind = error.reason if error.reason in _FAILURES else _FAILURES[0]
        row = " of ".join(filter(None, [f"“{text}”" if text else f"row {at}", date]))
        reason = shortened(error.message, 400)
        asked = asking.question(kind, f"{file}|{row}|{error.message}", f"{row} was not posted: {reason}")
        self._failures += 1
        is_new = self._failures <= _MOST_FAILURES_KEPT and not self._change.index.custom(asking.RECORD, asked.id)
        if is_new:
            context = model.present(description=text, date=date, reason=reason, batch=self._batch)
            self._change.add(asking.standalone(asked, file, {**context, **error.context}))
        result: FailedResult = {
            "type": "result",
            "index": at,
            "ok": False,
            "reason": error.reason,
            "message": error.message,
            "raised_questions": int(is_new),
        }
        if error.hint:
            result["hint"] = error.hint
        if unopened := model.text(error.context, "ledger"):
            result["unopened_ledger"] = unopened
        return result

    def _stands_as_sent(self, landed: Landed) -> bool:
        line = landed.line
        if landed.outcome != "posted" or line.unsorted or landed.id in self._questioned or landed.id != line.id:
            return False
        return not any(part.account in self._unknown or self._unannounced.get(part.account) for part in line.postings)

    def _announced(self, side: Side) -> Side:
        """Only the first row to use a new account reports it."""
        if side["resolved"] not in self._unannounced or side["resolved"] in self._unknown:
            return side
        similar = self._unannounced.pop(side["resolved"])
        if similar and self._change.index.opened(similar):
            return {**side, "how": "similar_account", "similar_to": similar}
        return {**side, "how": "placeholder_created"}

    def _with_questions(self, entry: Transaction, line: Line, sides: list[Side]) -> Transaction:
        for side in sides:
            if similar := side.get("similar_to"):
                prompt = f"is the new account {side['resolved']} the same as {similar}?"
                asked = asking.question("similar_accounts", "|".join(sorted((side["resolved"], similar))), prompt)
                context = {"similar": AccountValue(similar), "created": AccountValue(side["resolved"])}
                entry = asking.with_question(entry._replace(meta={**entry.meta, **context}), asked)
        if not line.unsorted and any(part.account in self._unknown for part in entry.postings):
            entry = unsorted.with_question(entry)
        return entry._replace(meta={**entry.meta, "batch": self._batch}) if "question" in entry.meta else entry

    def _with_category(self, entry: Transaction, line: Line) -> Transaction:
        """A repeated row changes nothing that anybody chose, but it may know what the ledger could only ask."""
        category = line.postings[-1].account
        is_known = category not in self._unknown and self._sides.chart.type_of(category) in ("income", "expense")
        open_at = [at for at, part in enumerate(entry.postings) if part.account in self._unknown]
        if not (is_known and open_at and len(entry.postings) == len(line.postings) == 2):
            return entry
        self._sides.chart.open(self._change, category, entry.date)
        entry = entry.with_posting(open_at[0], entry.postings[open_at[0]]._replace(account=category))
        return asking.without_questions(entry, "uncategorized")

    def _as_it_stands(self, side: Side, entry: Transaction) -> Side:
        """The categorizer, a person or a transfer's twin may have given the side another account."""
        if any(part.account == side["resolved"] for part in entry.postings):
            return side
        facing = (part.account for part in entry.postings if (part.number > 0) == (side["side"] == "debit"))
        return {**side, "resolved": next(facing, side["resolved"])}

    def _close_mended(self, landed: Sequence[Landed]) -> None:
        """A failed row's question closes when the row comes right."""
        records = [entry for entry in self._change.index.marked("reason", "", prefix=True) if _is_failure(entry)]
        if not records:
            return
        dates: dict[tuple[str | None, str], set[str]] = {}
        for item in (item.line.item for item in landed if item.outcome != "duplicate"):
            dates.setdefault((item.file, shortened(item.description, _EXCERPT)), set()).add(str(item.date))
        for record in records:
            file, text, date, reason = (model.text(record.meta, n) for n in ("file", "description", "date", "reason"))
            mended = dates.get((file, (text or "").strip()), set())
            if date in mended or (mended and str(reason).startswith("date ")):
                self._change.remove(record)


def _excerpt(value: object) -> str | None:
    return None if value is None else shortened(str(value), _EXCERPT).encode(errors="replace").decode()


def _is_failure(entry: model.Entry) -> bool:
    return isinstance(entry, Directive) and any(asked.kind in _FAILURES for asked in asking.questions_on(entry))
