"""Merchants. Every payee is one; a record adds its default account and the other names that banks give it."""

import hashlib
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, cast

from oled_bean.books import files
from oled_bean.books.categories import text
from oled_bean.errors import Invalid
from oled_bean.redact import is_masked
from oled_bean.store import layout, model
from oled_bean.store.index import Index
from oled_bean.store.model import AccountValue, Directive, Transaction

if TYPE_CHECKING:
    from oled_bean.books.categories.payees import Payee
    from oled_bean.store.change import Change

RECORD = "oled-merchant"
LONGEST_NAME = 200
# The index files a transaction under its payee, or else its narration.
HAS_PAYEE = "json_extract(e.body, '$[2]') != ''"
_NAMES = f"""
    SELECT name FROM tallies WHERE kind = 'transaction' AND name != '' AND count > 0
    UNION
    SELECT value FROM marks WHERE name = 'name'
        AND +entry IN (SELECT key FROM entries WHERE kind = 'custom' AND subject = '{RECORD}')"""


class Merchant(NamedTuple):
    id: str
    name: str
    default: str | None = None
    aliases: tuple[str, ...] = ()
    created: str | None = None
    learned: bool = False  # the default came from an answer, and yields to later corrections
    former_ids: tuple[str, ...] = ()


def merchant_id(name: str) -> str:
    return "m:" + hashlib.sha256(name.encode(errors="replace")).hexdigest()[:12]


def names(index: Index) -> list[str]:
    return [name for (name,) in index.sql(_NAMES)]


def count(index: Index) -> int:
    return int(index.sql(f"SELECT count(*) FROM ({_NAMES})")[0][0])


def find(index: Index, id_or_name: str) -> Merchant | None:
    """An id from before a merchant was renamed or merged still finds it."""
    wanted = id_or_name.strip()
    if found := named(index, wanted):
        return found
    if wanted.startswith("m:"):
        if record := index.custom(RECORD, wanted) or _marked(index, "formerly", wanted):
            return _merchant(record)
        return next((named(index, name) for name in names(index) if merchant_id(name) == wanted), None)
    alike = [name for name in names(index) if text.folded(name) == text.folded(wanted)]
    return named(index, alike[0]) if len(alike) == 1 else None


def named(index: Index, name: str) -> Merchant | None:
    """By its exact name."""
    if record := _marked(index, "name", name):
        return _merchant(record)
    query = f"SELECT date FROM entries e WHERE kind = 'transaction' AND subject = ? AND {HAS_PAYEE} ORDER BY date"
    first = index.sql(query + " LIMIT 1", name)
    return Merchant(merchant_id(name), name, created=f"{first[0][0]}T00:00:00.000Z") if first else None


def transactions(index: Index, name: str, posting_to: Sequence[str] = ()) -> list[Transaction]:
    """With `posting_to`, only those with a posting on one of these accounts."""
    accounts = f"account IN ({', '.join('?' * len(posting_to))})"
    posts = (
        f"EXISTS (SELECT 1 FROM postings WHERE {accounts} AND date = e.date AND entry = e.key)" if posting_to else "1"
    )
    return index.transactions(
        f"e.kind = 'transaction' AND e.subject = ? AND {posts} AND {HAS_PAYEE}", name, *posting_to
    )


def upsert(change: Change, name: str, alias: str | None = None, default: str | None = None) -> Merchant:
    """`default` is a Beancount account. An alias that another merchant holds stays with that one.

    A masked alias is not kept, since no bank prints it.
    """
    name = checked_name(name)
    merchant = named(change.index, name) or Merchant(merchant_id(name), name)
    if alias and not is_masked(alias) and (wanted := pattern(alias)) and not holder(change.index, wanted):
        merchant = merchant._replace(aliases=(*merchant.aliases, wanted))
    if default:
        merchant = merchant._replace(default=default, learned=False)
    return save(change, merchant)


def save(change: Change, merchant: Merchant, was_named: str | None = None) -> Merchant:
    record = _marked(change.index, "name", was_named or merchant.name)
    merchant = merchant._replace(id=merchant_id(merchant.name), created=merchant.created or files.now())
    default = merchant.default and AccountValue(merchant.default)
    ours = {"name": merchant.name, "default": default, "by": "answer" if merchant.learned and default else None}
    meta = {**(record.meta if record else {}), **ours, "created": merchant.created}
    kept = model.with_series(model.present(**meta), "alias", merchant.aliases)
    kept = model.with_series(kept, "formerly", [id for id in merchant.former_ids if id != merchant.id])
    if record:
        change.replace(record._replace(values=(merchant.id,) if was_named else record.values, meta=kept))
    else:
        change.add(Directive("custom", layout.BEGINNING, RECORD, (merchant.id,), kept))
    return merchant


def forget(change: Change, name: str) -> None:
    if record := _marked(change.index, "name", name):
        change.remove(record)


def pattern(alias: str) -> str:
    """An alias as it is kept: the name in a bank's text, so that another store number or date still matches."""
    from oled_bean.books.categories import payees

    return payees.identify(alias).printed or text.phrase(alias)


def holder(index: Index, pattern: str) -> Merchant | None:
    record = _marked(index, "alias", pattern)
    return record and _merchant(record)


def checked_name(name: str) -> str:
    tidy = " ".join(unicodedata.normalize("NFC", name).split())
    if not tidy or len(tidy) > LONGEST_NAME or not tidy.isprintable():
        raise Invalid(
            f"a merchant's name is 1 to {LONGEST_NAME} printable characters", "give the name that you know it by"
        )
    return tidy


class Directory:
    """The recorded merchants, for looking up many rows."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._loaded: dict[int, Merchant] = {}

    def for_row(self, payee: Payee, description: str) -> Merchant | None:
        """An alias written by hand may be the bank's whole text."""
        whole = text.key(description) if self._keys[0] else ""
        return self.match(whole, payee.printed.replace(" ", ""), payee.key)

    def match(self, *keys: str) -> Merchant | None:
        """The merchant with an alias, or else a name, whose `text.key` is one of these."""
        for known in self._keys:
            for key in keys:
                if key and (entry := known.get(key)):
                    if entry not in self._loaded:
                        self._loaded[entry] = _merchant(cast(Directive, self._index.entry(entry)))
                    return self._loaded[entry]
        return None

    @cached_property
    def _keys(self) -> list[dict[str, int]]:
        query = "SELECT value, entry FROM marks JOIN entries ON key = entry WHERE name = ? AND subject = ?"
        found = (self._index.db.execute(f"{query} ORDER BY entry DESC", (name, RECORD)) for name in ("alias", "name"))
        return [{text.key(value): entry for value, entry in rows} for rows in found]


def _marked(index: Index, name: str, value: str) -> Directive | None:
    found = index.marked(name, value.encode(errors="replace").decode())
    return next((entry for entry in found if isinstance(entry, Directive) and entry.subject == RECORD), None)


def _merchant(record: Directive) -> Merchant:
    meta = record.meta
    name = model.text(meta, "name") or record.id
    return Merchant(
        merchant_id(name),
        name,
        model.text(meta, "default"),
        tuple(model.series(meta, "alias")),
        model.text(meta, "created"),
        meta.get("by") == "answer",
        tuple(model.series(meta, "formerly")),
    )
