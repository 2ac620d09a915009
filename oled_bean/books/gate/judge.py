"""Where a decision stands. The ledger and the index are only evidence: the key and the pins decide."""

import datetime
from collections.abc import Iterator
from typing import NamedTuple

from oled_bean.books.gate import keys, records
from oled_bean.books.gate.pins import Pins
from oled_bean.books.gate.records import ANSWER, DECISION, NO, USE, YES, Decision
from oled_bean.contract.gate import DecisionRow, DecisionStatus
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Directive


class Standing(NamedTuple):
    decision: Decision
    status: DecisionStatus
    recorded: bool = True  # False for a decision that has yet to be queued

    def row(self) -> DecisionRow:
        return self.decision.row(self.status)


class Judge:
    def __init__(self, index: Index, pins: Pins, public_key: str | None = None) -> None:
        """A key from the calling program outranks the config's."""
        self._index, self.pins = index, pins
        self._key = public_key or pins.publicKey
        self.is_keys_ledger = not pins.ledger or records.stamped_identity(index) in (None, pins.ledger)

    def asking(self, question: str, context: str = "", *, once: bool = False) -> Standing:
        """The first round of this question that is not used up."""
        wanted = Decision(question, context, once, 1, datetime.date.today())
        wanted = wanted._replace(round=self.pins.used.get(wanted.topic, 0) + 1)
        while True:
            standing = self.find(wanted.id) or Standing(wanted, self._status(wanted, set()), recorded=False)
            # Ids are short, so the question itself has the last word.
            if standing.status != "used" and standing.decision.question == question:
                return standing
            wanted = wanted._replace(round=wanted.round + 1)

    def find(self, id: str) -> Standing | None:
        """Of several records with one id, the one that was signed counts, or else the first."""
        versions = self._versions(id)
        answers = self._index.customs(ANSWER, id) if versions else []
        signed = [(decision, self._verdicts(decision, answers)) for decision in versions]
        if not signed:
            return None
        decision, verdicts = max(signed, key=lambda pair: (NO in pair[1], YES in pair[1]))
        return Standing(decision, self._status(decision, verdicts))

    def all(self) -> list[Standing]:
        ids = dict.fromkeys(record.id for record in self._index.directives("custom", DECISION))
        return [standing for id in ids if (standing := self.find(id))]

    def forgeries(self) -> Iterator[tuple[Directive, str]]:
        """Records that are ignored, and why."""
        for record in self._index.directives("custom", DECISION):
            decision = records.decision_of(record)
            if not decision:
                yield record, f"decision {record.id} is ignored: that is not the question which it was asked with"
            elif (standing := self.find(record.id)) and standing.decision != decision:
                yield record, f"this decision is ignored: another one has the id {record.id}"
        seen = set()
        for answer in self._index.directives("custom", ANSWER):
            what = "approval" if records.detail(answer) == YES else "answer"
            content = (answer.values, model.text(answer.meta, "signature"))
            if reason := self._fault(answer) or ("it is a copy of an earlier one" if content in seen else None):
                yield answer, f"the {what} of {answer.id} is ignored: {reason}"
            seen.add(content)

    def _fault(self, answer: Directive) -> str | None:
        versions = self._versions(answer.id)
        if not versions:
            return "there is no such decision"
        if not model.text(answer.meta, "signature"):
            return "it has no signature"
        if not self._key:
            return "the config has no key to check it with"
        if not self.is_keys_ledger:
            return "the key was made for a ledger with another identity"
        known = (self._key, *self.pins.retiredKeys)  # a retired key's answers no longer count, but are no forgery
        if not any(self._is_signed(key, decision, answer) for key in known for decision in versions):
            return "the pinned key did not sign it for this ledger, question, context and verdict"
        return None

    def _versions(self, id: str) -> list[Decision]:
        decisions = map(records.decision_of, self._index.customs(DECISION, id))
        return [decision for decision in decisions if decision and decision.id == id]

    def _verdicts(self, decision: Decision, answers: list[Directive]) -> set[str]:
        if not self._key or not self.is_keys_ledger:
            return set()
        return {records.detail(answer) for answer in answers if self._is_signed(self._key, decision, answer)}

    def _is_signed(self, key: str, decision: Decision, answer: Directive) -> bool:
        message = decision.signed_bytes(self.pins.ledger, records.detail(answer))
        return keys.verifies(key, model.text(answer.meta, "signature") or "", message)

    def _status(self, decision: Decision, verdicts: set[str]) -> DecisionStatus:
        if decision.round <= self.pins.used.get(decision.topic, 0):
            return "used"
        if NO in verdicts or decision.topic in self.pins.denied:
            return "denied"
        if YES not in verdicts:
            return "pending"
        return "used" if self._index.custom(USE, decision.id) else "approved"
