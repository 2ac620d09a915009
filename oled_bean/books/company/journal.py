"""Posting, reversing and settling. Inside another change these join it, so several land together or not at all."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from oled_bean.books import asking
from oled_bean.books.company import entries, lookups
from oled_bean.books.company.drafting import JOURNAL_KEYS, MOST_LINES, Drafter, with_number
from oled_bean.books.company.fields import Fields
from oled_bean.books.session import Books, open_books
from oled_bean.contract.company import JournalDraft, JournalRow, ReversalDraft, SettlementDraft, ViolationRow
from oled_bean.errors import Invalid, NotFound
from oled_bean.plugins import records, relations
from oled_bean.store import model, related
from oled_bean.store.model import Posting, Transaction

_WAYS_TO_SETTLE = ("account_code", "lines", "payment_id")


class Action(NamedTuple):
    kind: Literal["post", "reverse", "settle"]
    draft: Mapping[str, Any]  # checked here, so it may come straight from JSON


class Preview(NamedTuple):
    rows: list[JournalRow]  # empty if anything is wrong
    violations: list[ViolationRow]


class Refused(Invalid):
    """Everything that is wrong with a request. Nothing of it was written."""

    def __init__(self, violations: list[ViolationRow], actions: int) -> None:
        def told(found: ViolationRow) -> str:
            places = [f"entry {found['action']}"] * (actions > 1) + [f"line {found['line']}"] * bool(found["line"])
            return ": ".join(filter(None, [", ".join(places), found["message"]]))

        listed = [told(found) for found in violations[:20]]
        if len(violations) > 1:
            listed = [f"{len(violations)} violations: {listed[0]}", *listed[1:]]
        super().__init__(
            "; ".join(listed), "nothing was written; correct that and try again", {"violations": violations}
        )
        self.violations = violations


def post(books: Books, draft: JournalDraft, *, open_accounts: bool = False) -> JournalRow:
    return apply(books, [Action("post", draft)], open_accounts=open_accounts)[0]


def reverse(books: Books, draft: ReversalDraft) -> JournalRow:
    """Unless told, it takes the original's date while that period is open, and else today's."""
    return apply(books, [Action("reverse", draft)])[0]


def settle(books: Books, draft: SettlementDraft) -> JournalRow:
    return apply(books, [Action("settle", draft)])[0]


def apply(books: Books, actions: Sequence[Action], *, open_accounts: bool = False) -> list[JournalRow]:
    """All or nothing, each seeing those before it. `open_accounts` lets a personal ledger's lines name new ones."""
    with books.store.change("Post journals") as change:
        violations: list[ViolationRow] = []
        drafter, written = Drafter(books, change, open_accounts=open_accounts), []
        for at, action in enumerate(actions, 1):
            drafter.faults.clear()
            entry = _DRAFTS[action.kind](drafter, action.draft)
            if entry:
                entry = entry if entry.key else with_number(change.index, entry)
                drafter.judge(entry)
            for fault in sorted(dict.fromkeys(drafter.faults), key=lambda fault: fault.line or 0):
                violations.append({"code": fault.code, "message": fault.message, "action": at, "line": fault.line})
            if entry and not drafter.faults:
                written.append(_write(drafter, entry))
        if violations:
            raise Refused(violations, len(actions))
        if change.message == "Post journals" and written:
            names = " to ".join(dict.fromkeys(records.name_of(entry) for entry in (written[0], written[-1])))
            change.message = f"Post {names}: {written[-1].narration}"
        return entries.rows(change.index, written)


def preview(books: Books, actions: Sequence[Action], *, open_accounts: bool = False) -> Preview:
    """What `apply` would do, the ledger's other checks included. It takes the lock, so call it outside any change."""
    with open_books(books.config, dry_run=True) as trial:
        try:
            return Preview(apply(trial, actions, open_accounts=open_accounts), [])
        except Refused as refusal:
            return Preview([], refusal.violations)
        except Invalid as error:
            return Preview([], [{"code": "ledger", "message": error.message, "action": None, "line": None}])


def _write(drafter: Drafter, entry: Transaction) -> Transaction:
    for account in model.accounts_of(entry):
        drafter.chart.open(drafter.change, account, entry.date)
    if entry.key:
        return drafter.change.replace(entry)
    party = drafter.setup.counterparties.get(records.counterparty_of(records.lines_of(entry)) or "", {})
    return drafter.change.add(entry._replace(payee=entry.payee or model.text(party, "name")))


def _journal(drafter: Drafter, draft: object) -> Transaction | None:
    fields = Fields(draft, JOURNAL_KEYS, drafter.faults)
    if not fields.is_object:
        return None
    date, description = fields.date("date", required=True), fields.text("description", required=True)
    currency = drafter.currency(fields, drafter.usual_currency)
    postings = drafter.postings(fields.items("lines", MOST_LINES), currency, fields.text("branch_id"))
    return drafter.described(fields, postings, date)._replace(narration=description or "")


def _reversal(drafter: Drafter, draft: object) -> Transaction | None:
    fields = Fields(draft, ("entry_id", "date", "description"), drafter.faults)
    date, description, original = fields.date("date"), fields.text("description"), _target(drafter, fields, "entry_id")
    if not original:
        return None
    if not date:
        period = drafter.setup.period_of(original.date)
        date = lookups.today(drafter.books) if period and period.closed else original.date
    postings = tuple(
        posting._replace(number=-posting.number, meta=model.present(branch=line[3], counterparty=line[4]), line=0)
        for posting, line in zip(original.postings, records.lines_of(original), strict=True)
    )
    name = records.name_of(original)
    narration = description or f"Reversal of {name}: {original.narration}"
    return Transaction(date, narration, postings, original.payee, meta={"reverses": name})


def _settlement(drafter: Drafter, draft: object) -> Transaction | None:
    fields = Fields(draft, ("entry_id", "account_code", "amount", "payment_id", *JOURNAL_KEYS), drafter.faults)
    item, ways = _target(drafter, fields, "entry_id"), [way for way in _WAYS_TO_SETTLE if fields.get(way)]
    if len(ways) != 1:
        fields.fault("bad_settlement", f"give one of {', '.join(_WAYS_TO_SETTLE)}")
    elif fields.get("amount") is not None and ways != ["account_code"]:
        fields.fault("bad_settlement", f"amount goes with account_code, not with {ways[0]}")
    if not item or len(ways) != 1:
        return None
    name, lines = records.name_of(item), records.lines_of(item)
    own = (relations.item_lines(item, drafter.setup) or lines)[0]
    party = records.counterparty_of(lines) if drafter.setup.is_company else None
    branch = own.branch if drafter.setup.is_company else None
    if ways == ["payment_id"]:
        return _linked_payment(drafter, fields, item, model.present(branch=branch, counterparty=party))
    currency = drafter.currency(fields, own.currency)
    given = fields.items("lines", MOST_LINES) if ways == ["lines"] else _payment_lines(drafter, fields, item, currency)
    if not given and drafter.faults:
        return None
    postings = [
        posting._replace(meta=model.present(**{"counterparty": party, **posting.meta}))
        if drafter.setup.keeps_open_items(posting.account)
        else posting
        for posting in drafter.postings(given, currency, fields.text("branch_id") or branch)
    ]
    date = fields.date("date") if fields.get("date") else lookups.today(drafter.books)
    entry = drafter.described(fields, postings, date)
    narration = fields.text("description") or f"Payment of {name}: {item.narration}"
    return entry._replace(narration=narration, payee=item.payee, meta={"settles": name, **entry.meta})


def _payment_lines(drafter: Drafter, fields: Fields, item: Transaction, currency: str) -> list[object]:
    """The two lines of a plain payment."""
    due = _sole_debt(drafter, fields, item)
    amount, bank = (
        drafter.amount(fields, currency, required=False),
        drafter.account(fields, fields.text("account_code")),
    )
    if not due or not bank or (amount is None and fields.get("amount") is not None):
        return []
    sides = {bank: "debit", due.account: "credit"} if due.number > 0 else {due.account: "debit", bank: "credit"}
    if len(sides) == 1:
        fields.fault("settles_nothing", f"{bank} holds the debt; name the account where the money came or went")
        return []
    return [{"account_code": name, "side": side, "amount": amount or abs(due.number)} for name, side in sides.items()]


def _linked_payment(drafter: Drafter, fields: Fields, item: Transaction, meta: model.Meta) -> Transaction | None:
    """A statement's row is the payment already, so it is moved to the debt's account instead of being posted twice."""
    payment, due = _target(drafter, fields, "payment_id"), _sole_debt(drafter, fields, item)
    for key in filter(fields.get, JOURNAL_KEYS):
        fields.fault("bad_settlement", f"{key} cannot go with payment_id, since the payment has its own")
    if not payment or not due:
        return None
    postings = payment.postings
    others = [at for at, posting in enumerate(postings) if "source" not in posting.meta]
    others = [at for at in others if postings[at].number * due.number < 0]
    if records.number_of(payment) or records.target_of(payment) or len(postings) != 2 or len(others) != 1:
        way = "into" if due.number > 0 else "out of"
        fields.fault("bad_payment", f"the payment must be a plain row of money {way} the bank, linked to nothing else")
        return None
    moved = postings[others[0]]._replace(account=due.account, meta={**postings[others[0]].meta, **meta})
    entry = asking.without_questions(payment.with_posting(others[0], moved), "uncategorized", "lone_transfer")
    return entry._replace(meta={**model.without(entry.meta, "by"), "settles": records.name_of(item)})


def _sole_debt(drafter: Drafter, fields: Fields, item: Transaction) -> Posting | None:
    """What is open of the item, where that is on one account."""
    name, family = records.name_of(item), related.relatives(drafter.index, [item])
    if fault := relations.unpayable(item, drafter.setup):
        drafter.faults.append(fault)
        return None
    left = [
        Posting(key[0], number, key[1]) for key, number in relations.still_open(item, family, drafter.setup).items()
    ]
    left = [debt for debt in left if debt.number]
    if not left:
        fields.fault("nothing_open", f"{name} has been settled or reversed, and nothing of it is open")
    elif len(left) > 1:
        fields.fault("bad_settlement", f"{name} is open on {' and '.join(p.account for p in left)}; give the lines")
    return left[0] if len(left) == 1 else None


def _target(drafter: Drafter, fields: Fields, key: str) -> Transaction | None:
    id = fields.text(key, required=True)
    try:
        entry = entries.find(drafter.index, id) if id else None
    except NotFound as error:
        fields.fault("unknown_entry", error.message)
        return None
    if entry and not drafter.index.location(entry) and "id" not in entry.meta:
        fields.fault("unknown_entry", f"{id} was made by a pad or a plugin, so nothing can refer to it")
        return None
    if entry and entry.meta.get("id") != entry.id and not records.number_of(entry):
        # A link needs an id that outlives edits of the entry's text.
        lasting = entry.id.replace("~", "-")
        entry = drafter.change.replace(entry._replace(meta={**entry.meta, "id": lasting}))
    return entry


_DRAFTS = {"post": _journal, "reverse": _reversal, "settle": _settlement}
