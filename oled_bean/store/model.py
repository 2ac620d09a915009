"""Ledger entries as the rest of the product sees them. Reading these never imports Beancount."""

import datetime
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.errors import Invalid


class Amount(NamedTuple):
    number: Decimal
    currency: str


class Cost(NamedTuple):
    """What a lot was bought for."""

    number: Decimal
    currency: str
    date: datetime.date | None
    label: str | None


class AccountValue(str):
    """An account among a custom directive's values. It is written without quotes."""


type Value = str | Decimal | datetime.date | bool | Amount | None
type Meta = Mapping[str, Value]


class Posting(NamedTuple):
    account: str
    number: Decimal
    currency: str
    meta: Meta = {}
    price: Amount | None = None  # of one unit
    total: Amount | None = None  # set instead of `price` to write `@@`; it reads back as `price`
    cost: Cost | None = None
    flag: str | None = None
    line: int = 0  # lines below the entry's first; 0 until it is written


class Transaction(NamedTuple):
    date: datetime.date
    narration: str
    postings: tuple[Posting, ...]
    payee: str | None = None
    flag: str = "*"
    meta: Meta = {}
    tags: frozenset[str] = frozenset()
    links: frozenset[str] = frozenset()
    id: str = ""  # given by the index: `meta["id"]`, or derived from the content where a person wrote none
    key: int = 0  # given by the index, and good for one read or one change

    @property
    def kind(self) -> str:
        return "transaction"

    def with_posting(self, position: int, posting: Posting) -> Transaction:
        return self._replace(postings=(*self.postings[:position], posting, *self.postings[position + 1 :]))


class Directive(NamedTuple):
    """Any other dated line.

    | kind          | subject   | values              |
    | open          | account   | currencies          |
    | balance       | account   | amount, tolerance   |
    | price         | commodity | amount              |
    | custom        | its type  | anything; a leading string is the id that the index finds it by |
    | close, commodity; pad, note, document, event, query | the first word | the second, if any |
    """

    kind: str
    date: datetime.date
    subject: str
    values: tuple[Value, ...] = ()
    meta: Meta = {}
    key: int = 0

    @property
    def id(self) -> str:
        first = self.values[0] if self.kind == "custom" and self.values else ""
        return first if isinstance(first, str) else ""

    @property
    def amount(self) -> Amount:
        """The figure of a balance or a price."""
        assert isinstance(self.values[0], Amount)
        return self.values[0]


type Entry = Transaction | Directive


class Edit(NamedTuple):
    """One entry's part in a change: added (no `before`), removed (no `after`) or altered."""

    before: Entry | None
    after: Entry | None


class Problem(NamedTuple):
    """One of Beancount's complaints."""

    file: str
    line: int
    message: str
    hides: Sequence[str] = ()  # accounts whose postings it may keep out of the totals; "*" for any

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.message}"

    def refusal(self) -> Invalid:
        hint = "correct that line in an editor; `oled check` lists every error"
        return Invalid(f"part of the ledger cannot be read, so its figures are incomplete: {self}", hint)


def text(meta: Meta, name: str) -> str | None:
    value = meta.get(name)
    return value if isinstance(value, str) else None


def number(meta: Meta, name: str) -> Decimal | None:
    value = meta.get(name)
    return value if isinstance(value, Decimal) else None


def day(meta: Meta, name: str) -> datetime.date | None:
    value = meta.get(name)
    return value if isinstance(value, datetime.date) else None


def series(meta: Meta, name: str) -> list[str]:
    """The values of `name`, `name2`, `name3`…, which stand in for the lists that Beancount lacks."""
    return [value for key, value in meta.items() if series_name(key) == name and isinstance(value, str)]


def with_series(meta: Meta, name: str, values: Sequence[str]) -> Meta:
    """The metadata with that series set to these values."""
    wanted = {f"{name}{position if position > 1 else ''}": value for position, value in enumerate(values, 1)}
    return {key: value for key, value in meta.items() if series_name(key) != name or key in wanted} | wanted


def series_name(key: str) -> str:
    return key.rstrip("0123456789")


def present(**values: Value) -> Meta:
    """Metadata of the values that are not None."""
    return {key: value for key, value in values.items() if value is not None}


def without(meta: Meta, *names: str) -> Meta:
    return {key: value for key, value in meta.items() if key not in names}


def weight(posting: Posting) -> Amount:
    """What the posting counts for when its entry is balanced."""
    if posting.total and not posting.cost:
        return Amount(posting.total.number.copy_sign(posting.number), posting.total.currency)
    if not (rate := posting.cost or posting.price):
        return Amount(posting.number, posting.currency)
    # A total price reads back as a rate of 28 digits, whose product falls just short of that total.
    return Amount(Decimal(f"{posting.number * rate.number:.10f}").normalize() + 0, rate.currency)


def accounts_of(entry: Entry) -> set[str]:
    """The accounts that Beancount requires to be open for this entry."""
    if isinstance(entry, Transaction):
        return {posting.account for posting in entry.postings}
    if entry.kind == "pad":
        return {entry.subject, str(entry.values[0])}
    return {entry.subject} if entry.kind in ("open", "close", "balance", "note", "document") else set()


def is_within(account: str, ancestor: str) -> bool:
    return account == ancestor or account.startswith(ancestor + ":")


def lineage(account: str) -> list[str]:
    """The account's ancestors from the root down, and then itself."""
    parts = account.split(":")
    return [":".join(parts[: depth + 1]) for depth in range(len(parts))]
