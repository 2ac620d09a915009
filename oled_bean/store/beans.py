"""The one doorway to Beancount: parse, book, run plugins, and convert between its entries and ours.

The steps are those of `beancount.loader`, taken one by one so that they can work on text that is not on disk yet,
and so that no `.picklecache` is ever read.
"""

import datetime
import io
import sys
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from beancount import loader
from beancount.core import account, amount, data, position
from beancount.ops import validation
from beancount.parser import booking, parser

from oled_bean.store import blocks, vetting
from oled_bean.store.model import (
    AccountValue,
    Amount,
    Cost,
    Directive,
    Entry,
    Meta,
    Posting,
    Problem,
    Transaction,
    Value,
)

type Bean = Any  # one of Beancount's directive tuples
type Options = dict[str, Any]

# Each kind's class, the field that is its subject, and the fields that are its values.
_KINDS: dict[str, tuple[Any, str, tuple[str, ...]]] = {
    "open": (data.Open, "account", ()),
    "close": (data.Close, "account", ()),
    "commodity": (data.Commodity, "currency", ()),
    "pad": (data.Pad, "account", ("source_account",)),
    "balance": (data.Balance, "account", ("amount", "tolerance")),
    "note": (data.Note, "account", ("comment",)),
    "document": (data.Document, "account", ("filename",)),
    "event": (data.Event, "type", ("description",)),
    "query": (data.Query, "name", ("query_string",)),
    "price": (data.Price, "currency", ("amount",)),
    "custom": (data.Custom, "type", ()),
}


class Loaded(NamedTuple):
    entries: list[Bean]
    errors: list[Any]
    options: Options


def parse(text: str, filename: str) -> Loaded:
    return Loaded(*parser.parse_file(io.BytesIO(blocks.encode(text)), report_filename=filename))


def book(entries: Iterable[Bean], options: Options) -> Loaded:
    """Fill in the amounts that were left out, and match sales to lots."""
    booked, errors = booking.book(sorted(entries, key=data.entry_sortkey), options)
    return Loaded(booked, errors, options)


def combine(files: Sequence[Loaded]) -> Loaded:
    """Book parsed files as one ledger. The main file comes first."""
    options = loader.aggregate_options_map(files[0].options, [file.options for file in files[1:]])
    return book((entry for file in files for entry in file.entries), options)


def run_plugins(booked: Loaded) -> Loaded:
    """The ledger's plugins, then Beancount's own: documents, pads and balance assertions."""
    vetting.check(booked.options)
    saved = list(sys.path)
    sys.path[:0] = booked.options["pythonpath"]
    try:
        return Loaded(*loader.run_transformations(booked.entries, [], booked.options, None), booked.options)
    finally:
        sys.path[:] = saved


def validate(entries: list[Bean], options: Options) -> list[Any]:
    return list(validation.validate(entries, options))


def problem(error: Any) -> Problem:
    source = error.source or {}
    return Problem(str(source.get("filename", "")), int(source.get("lineno", 0)), str(error.message))


def ours(bean: Bean, key: int = 0) -> Entry:
    if isinstance(bean, data.Transaction):
        first = bean.meta.get("lineno", 0)
        postings = tuple([_our_posting(posting, first) for posting in bean.postings])
        labels = frozenset(bean.tags or ()), frozenset(bean.links or ())
        meta = _our_meta(bean.meta)
        return Transaction(
            bean.date, bean.narration or "", postings, bean.payee, bean.flag or "*", meta, *labels, "", key
        )
    kind = type(bean).__name__.lower()
    _, subject, fields = _KINDS[kind]
    if kind == "open":
        values: Iterable[Value] = bean.currencies or ()
    elif kind == "custom":
        values = (AccountValue(value) if type == account.TYPE else _our_value(value) for value, type in bean.values)
    elif kind == "pad":
        values = (AccountValue(bean.source_account),)
    else:
        values = (_our_value(getattr(bean, field)) for field in fields)
    return Directive(kind, bean.date, getattr(bean, subject), tuple(values), _our_meta(bean.meta), key)


def theirs(entry: Entry) -> Bean:
    meta = _their_meta(entry.meta)
    if isinstance(entry, Transaction):
        postings = [_their_posting(posting) for posting in entry.postings]
        header = (entry.date, entry.flag, entry.payee, entry.narration, entry.tags, entry.links)
        return data.Transaction(meta, *header, postings)
    cls, subject, fields = _KINDS[entry.kind]
    values = [_their_value(value) for value in entry.values]
    given = {"meta": meta, "date": entry.date, subject: entry.subject, **dict(zip(fields, values, strict=False))}
    if entry.kind == "open":
        given["currencies"] = values or None
    elif entry.kind == "custom":
        given["values"] = [_CustomValue(v, account.TYPE if isinstance(v, AccountValue) else type(v)) for v in values]
    return cls(**dict.fromkeys(cls._fields) | given)


class _CustomValue(NamedTuple):
    value: object
    dtype: object


def _our_posting(posting: Any, first_line: int) -> Posting:
    meta = posting.meta or {}
    price = posting.price and Amount(posting.price.number, posting.price.currency)
    cost = posting.cost and Cost(*posting.cost)
    line = meta.get("lineno", first_line) - first_line
    units = posting.units
    return Posting(
        posting.account, units.number, units.currency, _our_meta(meta), price, None, cost, posting.flag, line
    )


def _their_posting(posting: Posting) -> data.Posting:
    cost = posting.cost and position.Cost(*posting.cost)  # type: ignore[arg-type]
    units = amount.Amount(posting.number, posting.currency)
    return data.Posting(
        posting.account, units, cost, _their_value(posting.price), posting.flag, _their_meta(posting.meta)
    )


def _our_meta(meta: dict[str, Any]) -> Meta:
    return {
        key: value if type(value) is str else _our_value(value)
        for key, value in meta.items()
        if key != "filename" and key != "lineno" and key[0] != "_"
    }


def _their_meta(meta: Meta) -> dict[str, Any]:
    return {"filename": "", "lineno": 0} | {key: _their_value(value) for key, value in meta.items()}


def _our_value(value: Any) -> Value:
    if isinstance(value, amount.Amount) and isinstance(value.number, Decimal):
        return Amount(value.number, value.currency)
    return value if value is None or isinstance(value, str | Decimal | bool | datetime.date) else str(value)


def _their_value(value: Value) -> Any:
    return amount.Amount(*value) if isinstance(value, Amount) else value
