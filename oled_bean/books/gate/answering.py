"""The person's side: making the key, and signing answers. Only the terminal commands call this."""

import os
from collections.abc import Callable

from oled_bean.books.gate import keys, pins, plugins, records
from oled_bean.books.gate.judge import Judge, Standing
from oled_bean.books.gate.operations import judge
from oled_bean.books.gate.records import NO, YES, Decision
from oled_bean.books.session import Books, command_line
from oled_bean.contract.gate import DecisionRow, GateKey
from oled_bean.errors import Busy, Invalid, NotFound, NotReady

_SHORTEST_ID = 4


def make_key(books: Books, old_passphrase: Callable[[str], str], new_passphrase: Callable[[], str]) -> GateKey:
    """Pin a new key. If there is one already, `old_passphrase` is given its fingerprint and must unlock it."""
    old = pins.of(pins.fresh(books.config))
    if old.publicKey:
        keys.unlock(old.publicKey, old.sealedKey, old_passphrase(keys.fingerprint(old.publicKey)))
    public, sealed = keys.generate(new_passphrase())
    with books.store.change("Pin a key") as change:
        pinned = pins.of(pins.fresh(books.config))
        if pinned.publicKey != old.publicKey:
            raise Busy("somebody else pinned a key while you typed", "find out who, before you trust this ledger")
        if old.publicKey:
            pinned = pinned._replace(retiredKeys=[*pinned.retiredKeys, old.publicKey])
        else:
            identity = records.stamped_identity(change.index) or os.urandom(16).hex()
            pinned = pinned._replace(ledger=identity, plugins=plugins.in_use(change.main))
        pins.save(books.config, pinned._replace(publicKey=public, sealedKey=sealed))
    return {"public_key": public, "fingerprint": keys.fingerprint(public), "replaced": bool(old.publicKey)}


def answer(books: Books, typed_id: str, verdict: str, passphrase: Callable[[Decision, str], str]) -> DecisionRow:
    """Sign the very decision that `passphrase` is given to show, with the ledger's identity."""
    with books.store.read(partial=True) as index:
        judging = judge(index, books.config)
        pinned = judging.pins
        if not pinned.publicKey:
            raise NotReady("there is no key to sign with", f"run `{command_line(books.config, 'gate', 'init')}`")
        if not judging.is_keys_ledger:
            hint = f'set `ledger: "{pinned.ledger}"` under its oled-format line again, or point the config back'
            raise Invalid("the key was made for a ledger with another identity", hint)
        standing = _named(judging, typed_id)
    decision = standing.decision
    _refuse_if_settled(standing, verdict)
    private = keys.unlock(pinned.publicKey, pinned.sealedKey, passphrase(decision, pinned.ledger))
    signature = keys.sign(private, decision.signed_bytes(pinned.ledger, verdict))
    with books.store.change(f"{'Approve' if verdict == YES else 'Deny'} {decision.id}: {decision.question}") as change:
        change.undoable = False
        judging = judge(change.index, books.config)
        if verdict == NO:  # pinned whatever has become of the record, so that deleting it cannot dodge the denial
            pins.save(books.config, judging.pins._replace(denied=[*judging.pins.denied, decision.topic]))
        else:
            current = judging.find(decision.id)
            if not current or current.decision != decision or judging.pins.publicKey != pinned.publicKey:
                raise Invalid(f"{decision.id} changed while you read it, so it was not approved", "run `oled check`")
            _refuse_if_settled(current, verdict)
        change.add(records.answer_record(decision, verdict, signature))
    return decision.row("approved" if verdict == YES else "denied")


def _named(judging: Judge, typed: str) -> Standing:
    start = "dc:" + typed.strip().lower().removeprefix("dc:")
    found = [standing for standing in judging.all() if standing.decision.id.startswith(start)]
    if len(found) > 1 or (found and len(start) < len("dc:") + _SHORTEST_ID):
        raise Invalid(f"{typed!r} is too short to name one decision", "give the whole id")
    if not found:
        raise NotFound(f"there is no decision {typed!r}", "`oled gate decisions` lists those that wait")
    return found[0]


def _refuse_if_settled(standing: Standing, verdict: str) -> None:
    id = standing.decision.id
    if standing.status == "approved" and verdict == YES:
        raise Invalid(f"{id} is approved already", "answer no to withdraw the approval")
    if standing.status == "denied":
        raise Invalid(f"{id} was denied, and a denial stands", "have it asked in other words")
    if standing.status == "used":
        raise Invalid(f"{id} was approved and has been used", "asking again queues a new decision")
