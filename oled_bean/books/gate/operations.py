"""Asking, and seeing what was decided. Nothing here can approve."""

from typing import TYPE_CHECKING

from oled_bean import redact
from oled_bean.books.gate import keys, pins, records, text
from oled_bean.books.gate.judge import Judge, Standing
from oled_bean.books.gate.records import Decision
from oled_bean.books.session import Books
from oled_bean.config import Config
from oled_bean.contract.gate import DecisionRow
from oled_bean.contract.ledger import ProblemRow
from oled_bean.errors import Invalid
from oled_bean.store.index import Index
from oled_bean.store.model import Directive

if TYPE_CHECKING:
    from oled_bean.store.change import Change
    from oled_bean.store.store import Store

# The person must be able to read all that they sign.
LONGEST_QUESTION, LONGEST_CONTEXT = 2000, 10_000


def ask(
    books: Books, question: str, context: str = "", *, once: bool = False, public_key: str | None = None
) -> DecisionRow:
    """Queue the question if it is new, and say where it stands. Reporting a one-use approval spends it."""
    _refuse_unreadable(question, context)
    redact.refuse_masked("the question or its context", question, context)
    key = None if public_key is None else keys.checked(public_key)
    with books.store.read(partial=True) as index:
        standing = judge(index, books.config, key).asking(question, context, once=once)
    if not _needs_writing(standing, once):
        return standing.row()
    with books.store.change("Ask") as change:
        standing = judge(change.index, books.config, key).asking(question, context, once=once)
        decision = standing.decision
        if standing.status == "approved" and _needs_writing(standing, once):
            if change.dry_run:
                raise Invalid("a dry run cannot spend an approval", "ask for real")
            spend(books.config, decision)
            _write(change, "Use", decision, records.use_record(decision))
        elif _needs_writing(standing, once):
            _write(change, "Ask", decision, decision.record())
    return standing.row()


def queue(books: Books, question: str) -> None:
    """Make sure that a one-use question has been asked, and spend nothing."""
    with books.store.change("Ask") as change:
        standing = judge(change.index, books.config).asking(question, once=True)
        if standing.status == "pending" and not standing.recorded:
            _write(change, "Ask", standing.decision, standing.decision.record())


def decisions(books: Books, *, public_key: str | None = None) -> list[DecisionRow]:
    """Every decision, oldest first."""
    with books.store.read(partial=True) as index:
        return [standing.row() for standing in judge(index, books.config, public_key).all()]


def count_pending(index: Index, config: Config) -> int:
    return sum(standing.status == "pending" for standing in judge(index, config).all())


def problems(books: Books) -> list[ProblemRow]:
    """Typed, copied and altered records, for `oled check`."""
    rows: list[ProblemRow] = []
    with books.store.read(partial=True) as index:
        for record, message in judge(index, books.config).forgeries():
            file, line = index.location(record) or (str(books.store.main), 0)
            rows.append({"type": "problem", "file": file, "line": line, "message": text.visible(message)})
    return rows


def judge(index: Index, config: Config, public_key: str | None = None) -> Judge:
    return Judge(index, pins.of(pins.fresh(config)), public_key)


def spend(config: Config, decision: Decision) -> None:
    """Pin an approval as used, under the lock and before it is acted on, so that no crash can leave it good."""
    pinned = pins.of(pins.fresh(config))
    pins.save(config, pinned._replace(used={**pinned.used, decision.topic: decision.round}))


def record_use(store: Store, decision: Decision) -> None:
    """In a commit of its own, so that undoing what was approved leaves it."""
    with store.change("Use") as change:
        _write(change, "Use", decision, records.use_record(decision))


def _needs_writing(standing: Standing, once: bool) -> bool:
    if standing.status == "approved":
        return once or standing.decision.once
    return standing.status == "pending" and not standing.recorded


def _write(change: Change, verb: str, decision: Decision, record: Directive) -> None:
    change.message, change.undoable = f"{verb} {decision.id}: {decision.question}", False
    change.add(record)


def _refuse_unreadable(question: str, context: str) -> None:
    if not question.strip():
        raise Invalid("the question is empty", "say what the person is to approve")
    for name, given, most in (("question", question, LONGEST_QUESTION), ("context", context, LONGEST_CONTEXT)):
        if len(given) > most:
            raise Invalid(f"the {name} is longer than {most:,} characters", "put the rest in a file, and name that")
