"""Entries as the JSON that the index keeps them in."""

import datetime
import json
from collections.abc import Callable
from decimal import Decimal
from functools import lru_cache
from typing import Any

from oled_bean.store.model import AccountValue, Amount, Cost, Directive, Entry, Meta, Posting, Transaction, Value

_dumps = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_READERS: dict[str, Callable[..., Value]] = {
    "number": Decimal,
    "date": datetime.date.fromisoformat,
    "account": AccountValue,
    "amount": lambda number, currency: Amount(Decimal(number), currency),
}


def dump(entry: Entry) -> str:
    if isinstance(entry, Directive):
        return _dumps([entry.subject, [_dump_value(value) for value in entry.values], _dump_meta(entry.meta)])
    postings = [_dump_posting(posting) for posting in entry.postings]
    labels = [sorted(entry.tags), sorted(entry.links)]
    return _dumps([entry.narration, postings, entry.payee, entry.flag, _dump_meta(entry.meta), *labels])


@lru_cache(maxsize=4096)  # a batch reads the same recent entries for each of its files
def load(key: int, kind: str, date: str, id: str, body: str) -> Entry:
    day = datetime.date.fromisoformat(date)
    if kind != "transaction":
        subject, values, meta = json.loads(body)
        return Directive(kind, day, subject, tuple(map(_load_value, values)), _load_meta(meta), key)
    narration, rows, payee, flag, meta, tags, links = json.loads(body)
    postings = tuple(_load_posting(*row) for row in rows)
    return Transaction(
        day, narration, postings, payee, flag, _load_meta(meta), frozenset(tags), frozenset(links), id, key
    )


def _dump_posting(posting: Posting) -> list[Any]:
    row = [posting.account, str(posting.number), posting.currency, _dump_meta(posting.meta), posting.line]
    if posting.price or posting.total or posting.cost or posting.flag:
        cost = posting.cost and [_dump_value(part) for part in posting.cost]
        row += [_dump_value(posting.price), _dump_value(posting.total), cost, posting.flag]
    return row


def _load_posting(account: str, number: str, currency: str, meta: Any, line: int, *rare: Any) -> Posting:
    if not rare:
        return Posting(account, Decimal(number), currency, _load_meta(meta), line=line)
    price, total, cost, flag = rare
    lot = cost and Cost(*map(_load_value, cost))
    return Posting(
        account, Decimal(number), currency, _load_meta(meta), _load_value(price), _load_value(total), lot, flag, line
    )


def _dump_meta(meta: Meta) -> dict[str, Any]:
    return {key: value if type(value) is str else _dump_value(value) for key, value in meta.items()}


def _load_meta(meta: dict[str, Any]) -> Meta:
    return {key: _load_value(value) for key, value in meta.items()} if meta else meta


def _dump_value(value: Value) -> Any:
    if isinstance(value, Decimal):
        return ["number", str(value)]
    if isinstance(value, datetime.date):
        return ["date", value.isoformat()]
    if isinstance(value, Amount):
        return ["amount", str(value.number), value.currency]
    return ["account", str(value)] if isinstance(value, AccountValue) else value


def _load_value(value: Any) -> Any:
    return _READERS[value[0]](*value[1:]) if isinstance(value, list) else value
