"""Recording a cost or some revenue against the one named account."""

import datetime
import hashlib
from decimal import Decimal
from typing import Literal

from oled_bean import money, redact
from oled_bean.books.budget import cap as caps
from oled_bean.books.company import hooks
from oled_bean.books.gate import pins
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.config import Config
from oled_bean.contract.budget import BudgetEntry
from oled_bean.errors import Invalid
from oled_bean.store import model
from oled_bean.store.index import Index, Roots
from oled_bean.store.model import Posting, Transaction

type Kind = Literal["cost", "revenue"]

ACCOUNT_SETTING = "budgetAccount"
LONGEST_TEXT = 10_000
_CATEGORIES = {"cost": ("expenses", "Agent"), "revenue": ("income", "Agent")}
_TYPES = {"cost": "expense", "revenue": "income"}


def currency_of(config: Config) -> str:
    cap = caps.of(config)
    return cap.currency if cap else config.currency or "USD"


def account_of(config: Config, roots: Roots) -> str:
    return config.text(ACCOUNT_SETTING) or f"{roots.assets}:Agent"


def money_account(chart: Chart, typed: str) -> str:
    """Paying from an expense account would make a cost cancel itself."""
    account = chart.name(typed).account
    if ":" not in account or chart.type_of(account) not in ("asset", "liability"):
        hint = f"name the bank account or card that pays, such as {chart.roots.assets}:Bank:Checking"
        raise Invalid(f"{account} is not an account that holds money", hint)
    return account


def record(
    books: Books,
    kind: Kind,
    amount: Decimal,
    description: str,
    *,
    source: str | None = None,
    category: str | None = None,
    key: str | None = None,
) -> BudgetEntry:
    """`source` becomes the payee. With a `key` that was used before, nothing is written."""
    _refuse_bad_text(description, source, key)
    with books.store.change(f"{kind.title()}: {description}") as change:
        config, chart = pins.fresh(books.config), Chart(change.index)
        currency = currency_of(config)
        number = money.checked(amount, currency)
        if number <= 0:
            raise Invalid(f"a {kind} must be above zero, and this is {number}", "give a positive amount")
        signed = number if kind == "cost" else -number
        meta = model.present(id=key and _keyed_id(kind, key), key=key)
        if key and (earlier := change.index.transaction(_keyed_id(kind, key))):
            return _repeated(chart, earlier, kind, signed, currency)
        account = money_account(chart, account_of(config, chart.roots))
        other = chart.name(category).account if category else chart.system(_CATEGORIES[kind])
        if chart.type_of(other) != _TYPES[kind]:
            example = chart.system((_CATEGORIES[kind][0], "Other"))
            raise Invalid(f"{other} is not an {_TYPES[kind]} account", f"name one such as {example}")
        date = _first_open_day(change.index, account)
        for name in (other, account):
            chart.open(change, name, date)
        branch = hooks.posting_meta(change, account)
        postings = (Posting(other, signed, currency, branch), Posting(account, -signed, currency, branch))
        entry = change.add(Transaction(date, description, postings, source or None, meta=meta))
    return _row(entry, kind, *postings, duplicate=False)


def _refuse_bad_text(description: str, source: str | None, key: str | None) -> None:
    if not description.strip():
        raise Invalid("the description is empty", "say what the money was for")
    redact.refuse_masked("the description, source or key", description, source, key)
    if key == "":
        raise Invalid("the idempotency key is empty", "give each payment a key of its own, or none")
    if max(len(text or "") for text in (description, source, key)) > LONGEST_TEXT:
        raise Invalid(f"a description, source or key may have {LONGEST_TEXT:,} characters at most", "shorten it")


def _keyed_id(kind: Kind, key: str) -> str:
    return "tx:" + hashlib.sha256(ascii((kind, key)).encode()).hexdigest()[:16]


def _first_open_day(index: Index, account: str) -> datetime.date:
    """Today, unless a statement has already proved today's closing balance."""
    today = datetime.date.today()
    tomorrow = today + datetime.timedelta(1)
    query = "SELECT 1 FROM entries WHERE kind = 'balance' AND subject = ? AND date = ?"
    return tomorrow if index.sql(query, account, tomorrow.isoformat()) else today


def _repeated(chart: Chart, earlier: Transaction, kind: Kind, signed: Decimal, currency: str) -> BudgetEntry:
    own = [p for p in earlier.postings if chart.type_of(p.account) == _TYPES[kind] and p.currency == currency]
    rest = [posting for posting in earlier.postings if posting not in own]
    if not rest or money.total(posting.number for posting in own) != signed:
        raise Invalid(
            f"that idempotency key belongs to {earlier.id}, “{earlier.narration}”, which has another amount",
            "give each payment a key of its own",
        )
    return _row(earlier, kind, own[0]._replace(number=signed), rest[0], duplicate=True)


def _row(entry: Transaction, kind: Kind, own: Posting, paying: Posting, *, duplicate: bool) -> BudgetEntry:
    return {
        "id": entry.id,
        "kind": kind,
        "date": entry.date.isoformat(),
        "amount": abs(own.number),
        "currency": own.currency,
        "description": entry.narration,
        "account": paying.account,
        "category": own.account,
        "duplicate": duplicate,
    }
