"""The verdict on what a model has proposed."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from oled_bean.bookkeeper import redirects, schemas, search
from oled_bean.bookkeeper.dates import Dated
from oled_bean.bookkeeper.evidence import Evidence, amounts_of
from oled_bean.bookkeeper.facts import Facts
from oled_bean.books.company import entries, journal
from oled_bean.books.company.journal import Action
from oled_bean.books.session import Books
from oled_bean.contract.company import JournalRow, ViolationRow
from oled_bean.errors import NotFound

_KINDS: dict[str, Literal["post", "reverse", "settle"]] = {
    "post_journal": "post",
    "reverse_journal": "reverse",
    "settle": "settle",
}
# Given another turn, a model would mend these by choosing something that nobody asked for.
_FINAL = ("inactive_account", "inactive_counterparty", "closed_period", "no_period")


class Verdict(NamedTuple):
    """With actions it is accepted, with a refusal it is final, and with neither it goes back to the model."""

    violations: Sequence[ViolationRow] = ()
    refusal: str | None = None
    actions: Sequence[Action] = ()
    rows: Sequence[JournalRow] = ()
    notes: Sequence[str] = ()


class Judge:
    """Of one request's proposals."""

    def __init__(self, books: Books, facts: Facts, request: str, dated: Dated, evidence: Evidence) -> None:
        self._books, self._facts, self._request, self._dated, self._evidence = books, facts, request, dated, evidence
        self._open = {row["account"] for row in facts.accounts}
        self._queried: set[str] = set()  # new accounts that the model has been asked to think again about

    def verdict(self, intents: Sequence[Any]) -> Verdict:
        kinds = [str(intent.get("kind")) if isinstance(intent, Mapping) else "" for intent in intents]
        if schemas.REJECT in kinds:
            return Verdict(
                refusal=str(intents[kinds.index(schemas.REJECT)].get("reason") or "the model gave no reason")
            )
        if not 0 < len(intents) <= schemas.MOST_ACTIONS:
            return Verdict([violation("bad_actions", f"actions must be a list of 1 to {schemas.MOST_ACTIONS} objects")])
        if unknown := [at for at, kind in enumerate(kinds, 1) if kind not in _KINDS]:
            return Verdict(
                [violation("bad_kind", f"kind must be {' or '.join(schemas.INTENTS)}", at) for at in unknown]
            )
        actions = [
            Action(_KINDS[i["kind"]], {k: v for k, v in i.items() if k != "kind" and v is not None}) for i in intents
        ]
        rows, violations = journal.preview(self._books, actions, open_accounts=True)
        violations = violations or redirects.found(self._request, self._dated, self._facts, rows, self._answered(rows))
        if final := [found["message"] for found in violations if found["code"] in _FINAL]:
            return Verdict(violations, "; ".join(dict.fromkeys(final)))
        new = sorted({line["account"] for row in rows for line in row["lines"]} - self._open)
        violations = [*violations, *self._unfounded(actions, rows), *self._query(new)]
        if violations:
            return Verdict(violations)
        notes = [f"{account} is a new account." for account in new]
        usual = self._facts.usual_date
        if usual != str(self._facts.today) and not self._dated.spans and any(row["date"] == usual for row in rows):
            notes.append(f"No period holds today, {self._facts.today}, so the date is the last open day, {usual}.")
        return Verdict(actions=actions, rows=rows, notes=notes)

    def _answered(self, rows: Sequence[JournalRow]) -> list[str]:
        dates = []
        for id in filter(None, (row["reverses"] or row["settles"] for row in rows)):
            with contextlib.suppress(NotFound):  # it is part of this same proposal
                dates.append(entries.show(self._books, id)["date"])
        return dates

    def _unfounded(self, actions: Sequence[Action], rows: Sequence[JournalRow]) -> list[ViolationRow]:
        stated = ", ".join(f"{figure:f}" for figure in self._evidence.stated[:20])
        advice = f"(the request's figures: {stated or 'none'}). Use major units; if the amount was not given, reject"
        found = []
        for at, action in enumerate(actions):
            amounts = amounts_of(action.draft)
            if not amounts and action.kind == "settle" and stated and rows:  # "paid 400" must not pay all that is open
                amounts = [rows[at]["amount"]]
            if amounts and not self._evidence.supports(amounts):
                message = f"{max(amounts):f} follows from neither the request nor a recalled entry {advice}"
                found.append(violation("unfounded_amount", message, at + 1))
        return found

    def _query(self, new: Sequence[str]) -> list[ViolationRow]:
        """A new account that resembles an old one is more often a slip than a wish, so it has to be asked for twice."""
        usable, found = [row for row in self._facts.accounts if row["active"] and not row["system"]], []
        for account in sorted(set(new) - self._queried):
            if alike := [row["account"] for row in search.ranked(account.rpartition(":")[2], usable, 3)]:
                message = f"there is no {account} yet; use {' or '.join(alike)} if that fits, or else submit it again"
                found.append(violation("new_account", message))
        self._queried.update(new)
        return found


def violation(code: str, message: str, action: int | None = None) -> ViolationRow:
    return {"code": code, "message": message, "action": action, "line": None}
