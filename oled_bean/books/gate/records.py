"""Decisions, answers and uses as ledger directives, and the bytes that an answer signs."""

import datetime
import hashlib
import json
from decimal import Decimal
from typing import NamedTuple

from oled_bean.books.gate import text
from oled_bean.contract.gate import DecisionRow, DecisionStatus
from oled_bean.store import layout, model
from oled_bean.store.index import Index
from oled_bean.store.model import Directive

DECISION, ANSWER, USE = "oled-decision", "oled-answer", "oled-use"
YES, NO = "yes", "no"


class Decision(NamedTuple):
    question: str
    context: str
    once: bool
    round: int  # a question whose approval is spent can be asked anew
    asked: datetime.date

    @property
    def id(self) -> str:
        """Derived, so that no other question can take it."""
        return "dc:" + _digest(self.question, self.round)[:12]

    @property
    def topic(self) -> str:
        """What all rounds of one question share."""
        return _digest(self.question)[:32]

    def signed_bytes(self, ledger: str, verdict: str) -> bytes:
        fields = [ledger, self.id, self.round, self.question, self.context, self.once, verdict]
        return json.dumps(["oled-bean gate answer 1", *fields]).encode()

    def row(self, status: DecisionStatus) -> DecisionRow:
        return {
            "id": self.id,
            "question": self.question,
            "context": self.context,
            "once": self.once,
            "status": status,
            "asked": self.asked.isoformat(),
        }

    def record(self) -> Directive:
        meta = model.present(
            context=text.visible(self.context) or None,
            once=self.once or None,
            round=Decimal(self.round) if self.round > 1 else None,
        )
        return Directive("custom", self.asked, DECISION, (self.id, text.visible(self.question)), meta)


def decision_of(record: Directive) -> Decision | None:
    """None if the record's id is not that of its question."""
    question, round = detail(record), model.number(record.meta, "round") or 1
    context, once = model.text(record.meta, "context") or "", record.meta.get("once") is True
    decision = Decision(text.original(question), text.original(context), once, int(round), record.date)
    return decision if decision.id == record.id else None


def detail(record: Directive) -> str:
    """A decision's question, or an answer's verdict."""
    return record.values[1] if len(record.values) > 1 and isinstance(record.values[1], str) else ""


def answer_record(decision: Decision, verdict: str, signature: str) -> Directive:
    return Directive("custom", datetime.date.today(), ANSWER, (decision.id, verdict), {"signature": signature})


def use_record(decision: Decision) -> Directive:
    return Directive("custom", datetime.date.today(), USE, (decision.id,))


def stamped_identity(index: Index) -> str | None:
    stamps = index.directives("custom", layout.FORMAT_RECORD)
    return model.text(stamps[0].meta, "ledger") if stamps else None


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
