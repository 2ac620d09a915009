"""Changing one transaction's date, words, accounts or amounts."""

import datetime
from decimal import Decimal
from typing import NamedTuple

from oled_bean import money
from oled_bean.books import merchants, statements
from oled_bean.books.accounts import details
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.books.transactions import adding, edits, rows, voids
from oled_bean.contract.transactions import TransactionUpdated
from oled_bean.errors import Invalid, NotFound, Usage
from oled_bean.store import fill, model
from oled_bean.store.change import Change
from oled_bean.store.index import Index
from oled_bean.store.model import Amount, Posting, Transaction


class Patch(NamedTuple):
    date: datetime.date | None = None
    description: str | None = None
    merchant: str | None = None  # an id or a name
    amount: Decimal | None = None
    debit_account: str | None = None
    credit_account: str | None = None
    posting: int | None = None  # which of `postings` the amount and `account` are for, from 0
    account: str | None = None
    against: int | None = None  # which posting takes the difference


def update(books: Books, id: str, patch: Patch) -> TransactionUpdated:
    if patch._replace(posting=None, against=None) == Patch():
        raise Usage("there is nothing to change", "give --date, --description, --merchant, --amount or an account")
    if patch.account is not None and patch.posting is None:
        raise Usage("--account needs --posting", "or use --debit-account or --credit-account")
    with books.store.change(f"Update {id}") as change:
        chart, before = Chart(change.index), voids.live(change.index, id)
        for position in (patch.posting, patch.against):
            if position is not None and not 0 <= position < len(before.postings):
                raise NotFound(f"{id} has no posting {position}", f"`oled transactions show {id}` numbers them from 0")
        entry = _with_words(change.index, before, patch)
        if patch.amount is not None:
            entry = _with_amount(entry, patch.amount, patch.posting, patch.against)
        entry = _with_accounts(change, chart, entry, patch)
        if patch.date:
            entry = entry._replace(date=adding.plausible(patch.date))
            for account in model.accounts_of(entry):
                chart.open(change, account, patch.date)
        entry = edits.save(change, before, _keeping_id(change.index, entry))
        stored = change.index.entry(entry.key)
    return {"transaction_id": (stored or entry).id, "updated": True}


def _keeping_id(index: Index, entry: Transaction) -> Transaction:
    """An entry with no written id is known by its content. The caller holds that id, so it is written down."""
    is_alone = len(index.transactions("e.id = ?", entry.id)) == 1
    if fill.transaction_id(entry) != entry.id and is_alone and "id" not in entry.meta:
        return entry._replace(meta={"id": entry.id, **entry.meta})
    return entry


def _with_words(index: Index, entry: Transaction, patch: Patch) -> Transaction:
    if patch.description is not None:
        narration = edits.typed_text("the description", patch.description)
        if narration != entry.narration and any(not source.claimed for source in rows.cited_rows(entry)):
            # The bank's own words are what a later download is matched by.
            entry = entry._replace(meta={"descriptor": entry.narration, **entry.meta})
        entry = entry._replace(narration=narration)
    if patch.merchant is not None:
        merchant = merchants.find(index, edits.typed_text("the merchant", patch.merchant))
        if not merchant:
            hint = "see `oled merchants list`, or make one with `oled merchants upsert --name NAME`"
            raise NotFound(f"there is no merchant {patch.merchant!r}", hint)
        entry = entry._replace(payee=merchant.name)
    return entry


def _with_accounts(change: Change, chart: Chart, entry: Transaction, patch: Patch) -> Transaction:
    was_to_itself = edits.is_to_itself(entry)
    wishes = [
        (patch.debit_account, [at for at, posting in enumerate(entry.postings) if posting.number > 0]),
        (patch.credit_account, [at for at, posting in enumerate(entry.postings) if posting.number < 0]),
        (patch.account, [patch.posting or 0]),
    ]
    for typed, positions in wishes:
        if typed is None:
            continue
        if len({entry.postings[at].account for at in positions}) != 1:
            hint = f"name one with --posting N --account ACCOUNT; `oled transactions show {entry.id}` numbers them"
            raise Invalid(f"{entry.id} has {len(positions)} postings on that side", hint)
        named, currency = details.known(chart, typed), entry.postings[positions[0]].currency
        if named.currency not in (None, currency):
            raise Invalid(f"the posting is in {currency}, not {named.currency}", "name an account in that currency")
        entry = edits.moved(change, chart, entry, positions, named.account)
    if edits.is_to_itself(entry) and not was_to_itself:
        account = entry.postings[0].account
        raise Invalid(f"{account} would be both the debit and the credit account", "name another account")
    return entry


def _with_amount(entry: Transaction, amount: Decimal, at: int | None, against: int | None) -> Transaction:
    """One posting gets the amount and keeps its direction; one other takes the difference."""
    postings = entry.postings
    numbered = f"`oled transactions show {entry.id}` numbers the postings"
    if at is None:
        if len(postings) != 2 or any(posting.cost for posting in postings):
            raise Invalid(f"{entry.id} has several amounts", f"say which with --posting N; {numbered}")
        at = int(bool(postings[0].price))
    old = postings[at]
    # Shares and coins come in finer parts than any currency does.
    is_units = old.cost or len(old.currency) != 3 or not _fits(old.number, old.currency)
    number = amount if is_units and 0 < amount < money.LARGEST else adding.positive(amount, old.currency)
    new = old._replace(number=number.copy_sign(old.number))
    if new.number == old.number:
        return entry
    if rows.transfer_links(entry):
        hint = "delete both entries and add the transfer again, or change both in an editor"
        raise Invalid(f"{entry.id} is one day of a transfer, and the other day has the same amount", hint)
    entry = entry.with_posting(at, new)
    priced = [position for position, posting in enumerate(postings) if posting.price]
    if len(postings) == 2 and len(priced) == 1 and not any(posting.cost for posting in postings):
        # What was paid and what was received are both facts; the rate follows from them.
        foreign, paid = entry.postings[priced[0]], entry.postings[1 - priced[0]]
        total = Amount(abs(paid.number), paid.currency)
        return entry.with_posting(priced[0], foreign._replace(price=None, total=total))
    difference, currency = model.weight(new).number - model.weight(old).number, model.weight(old).currency
    able = [i for i, other in enumerate(postings) if i != at and _is_plain(other) and other.currency == currency]
    free = [i for i in able if not statements.sources(postings[i].meta)] or able
    if against not in able and (against is not None or len(free) != 1):
        hint = f"name one in {currency}, with no price or cost, with --against N; {numbered}"
        raise Invalid("it is not settled which posting takes the difference", hint)
    against = free[0] if against is None else against
    balancing = money.padded(postings[against].number - difference, currency)
    if balancing * postings[against].number < 0:
        hint = "give a smaller amount, or choose another posting with --against N"
        raise Invalid(f"the posting to {postings[against].account} would turn round, to {balancing}", hint)
    return entry.with_posting(against, postings[against]._replace(number=balancing))


def _is_plain(posting: Posting) -> bool:
    return not posting.price and not posting.cost


def _fits(number: Decimal, currency: str) -> bool:
    return money.padded(number, currency).as_tuple().exponent == -money.places(currency)
