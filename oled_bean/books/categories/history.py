"""The ledger's earlier entries with a merchant, however they were worded, and where each was posted."""

import datetime
import json
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from oled_bean import money
from oled_bean.books import names
from oled_bean.books.categories import chart, payees, text, trades
from oled_bean.books.categories.payees import Payee
from oled_bean.plugins.records import is_named_for_debts
from oled_bean.store import codec, model
from oled_bean.store.index import Index, Roots
from oled_bean.store.model import Transaction

# The index finds an entry of any age that begins with the name. Only this many of the latest are searched inside.
SEARCHED = 10_000
_REMEMBERED = 30  # entries for one merchant
_TRUNCATED = 12  # letters, past which a name that stops short was cut off by the bank
_SAME, _ALIKE, _OTHER = 2, 1, 0
_EMPTY_WORDS = frozenset(("the", "of", "and", "de", "la", "le", "el", "mr", "mrs", "ms", "dr", "st"))
_WAITING = (names.UNCATEGORIZED, names.UNCATEGORIZED_INCOME, names.TRANSFERS)
_ROWS = "SELECT date, line, key, body FROM entries"
type _Row = tuple[str, int, int, str]


class Vote(NamedTuple):
    account: str | None  # None for a split, or an account that history may not choose
    outward: bool  # money left the holder
    number: Decimal  # without its sign
    by: str | None = None
    imported: bool = True


class Past(NamedTuple):
    votes: list[Vote]  # newest first
    payee: str | None = None  # as this ledger spells it


class _Seen(NamedTuple):
    """As much of an entry as history needs."""

    payee: str | None
    narration: str
    descriptor: str | None
    vote: Vote | None


class History:
    def __init__(self, index: Index, country: str | None) -> None:
        self._db, self._roots, self._country = index.db, index.roots, country
        self._known: dict[object, Past] = {}

    def of(self, payee: Payee) -> Past:
        if payee.key not in self._known:
            past = self._past(payee, self._filed_under(payee.name or "")) or self._past(payee, self._mentioning(payee))
            self._known[payee.key] = past or Past([])
        return self._known[payee.key]

    def of_amount(self, description: str, amount: Decimal, account: str, date: datetime.date) -> Past:
        """A row that names nobody, such as a cheque, is known only by its amount."""
        wording = text.letters(description)
        if wording and (wording, amount) not in self._known:
            since = datetime.date.fromordinal(max(1, date.toordinal() - 400))
            keys = "SELECT entry FROM postings WHERE account = ? AND date >= ? AND CAST(number AS REAL) = ?"
            query = f"{_ROWS} WHERE key IN ({keys}) ORDER BY date DESC, line DESC LIMIT {_REMEMBERED}"
            found = (
                _seen(row[-1], self._roots) for row in self._db.execute(query, (account, str(since), float(amount)))
            )
            votes = [entry.vote for entry in found if entry.vote and text.letters(entry.narration) == wording]
            self._known[wording, amount] = Past(votes)
        return self._known.get((wording, amount), Past([]))

    def _past(self, payee: Payee, candidates: Iterable[_Row]) -> Past | None:
        same: dict[_Row, _Seen] = {}
        alike: dict[_Row, _Seen] = {}
        for row in candidates:
            entry = _seen(row[-1], self._roots)
            if likeness := _SAME if entry.payee == payee.name else self._likeness(payee, entry):
                (same if likeness == _SAME else alike)[row] = entry
                if len(same) == 2 * _REMEMBERED:
                    break
        if not (found := same or alike):
            return None
        entries = [found[row] for row in sorted(found, reverse=True)[:_REMEMBERED]]
        spelled = list(dict.fromkeys(entry.payee for entry in entries if entry.payee))
        own = (name for name in spelled if text.key(name) == payee.key)
        # A payee of another name counts where the user has always given these rows that one.
        is_renamed = len(spelled) == 1 and (same or len(spelled[0]) < len(payee.name or ""))
        return Past([entry.vote for entry in entries if entry.vote], next(own, spelled[0] if is_renamed else None))

    def _filed_under(self, name: str) -> Iterator[_Row]:
        """Entries whose payee, or else narration, begins with the name."""
        filed = "INDEXED BY by_subject WHERE kind = 'transaction' AND subject"
        newest = f"ORDER BY date DESC LIMIT {_REMEMBERED}"
        name = name.encode(errors="replace").decode()
        yield from self._db.execute(f"{_ROWS} {filed} = ? {newest}", (name,))
        longer = f"{_ROWS} WHERE key IN (SELECT key FROM entries {filed} BETWEEN ? AND ? {newest})"
        for start in (name + " ", *({name.upper(), name.lower()} - {name})):
            yield from self._db.execute(longer, (start, start.rstrip() + "!"))

    def _mentioning(self, payee: Payee) -> Iterator[_Row]:
        keys, joined = self._latest
        for phrase in {text.phrase(payee.name or ""), payee.printed}:
            first, *more = phrase.removeprefix("the ").split(" ")
            second = more[0][:4] if more else ""
            position = counted = 0
            at = joined.find(first) if first else -1
            while at >= 0:
                end = at + len(first)
                if second in joined[end : end + 3 + len(second)]:
                    position += joined.count("\0", counted, at)
                    counted = at
                    yield from self._db.execute(f"{_ROWS} WHERE key = ?", (keys[position],))
                at = joined.find(first, end)

    @cached_property
    def _latest(self) -> tuple[list[int], str]:
        """The latest entries' keys, and their words as one text that is quick to search."""
        words = "json_extract(body, '$[0]', '$[4].descriptor', '$[2]')"
        query = f"SELECT key, {words} FROM entries WHERE kind = 'transaction' ORDER BY date DESC LIMIT {SEARCHED}"
        rows = self._db.execute(query).fetchall()
        lines = (line if "\\u" not in line else str(json.loads(line)).replace("\0", " ") for _, line in rows)
        return [key for key, _ in rows], "\0".join(map(text.folded, lines))

    def _likeness(self, payee: Payee, entry: _Seen) -> int:
        if entry.payee and text.key(entry.payee) == payee.key:
            return _SAME
        others = [payees.identify(words, None, self._country) for words in entry[:3] if words]
        if any(other.key == payee.key for other in others):
            return _SAME
        if not others or others[0].is_brand:  # Uber is not Uber Eats
            return _OTHER
        if not entry.payee and _is_mentioned(payee, entry.narration):
            return _ALIKE
        return _ALIKE if not payee.is_brand and _is_variant(payee.printed, others[0].printed) else _OTHER


@lru_cache(maxsize=32768)
def _seen(body: str, roots: Roots) -> _Seen:
    """Remembered by the entry's content, since each of a run's statements asks about the same entries."""
    entry = codec.load(0, "transaction", "1970-01-01", "", body)
    assert isinstance(entry, Transaction)
    return _Seen(entry.payee, entry.narration, model.text(entry.meta, "descriptor"), _vote(entry, roots))


def _vote(entry: Transaction, roots: Roots) -> Vote | None:
    postings = [posting for posting in entry.postings if posting.number]
    waiting = [f"{getattr(roots, root)}:{rest}" for root, rest in _WAITING]
    if not postings or any(posting.account in waiting for posting in postings) or "closing" in entry.tags:
        return None
    by, own = model.text(entry.meta, "by"), next((p for p in postings if "source" in p.meta), None)
    chosen = [posting for posting in postings if posting.account.partition(":")[0] in (roots.income, roots.expenses)]
    chosen = chosen or [posting for posting in postings if chart.is_cash(posting.account, roots)]
    if not chosen:
        return own and Vote(None, own.number < 0, abs(own.number), by)
    main = max(chosen, key=lambda posting: abs(posting.number))
    outward = main.number > 0
    side = [p for p in postings if (p.number > 0) == outward and p.currency == main.currency]
    whole = abs(money.total(posting.number for posting in side))
    share = abs(money.total(posting.number for posting in side if posting.account == main.account))
    # An invoice has booked its revenue or cost already, so its payment must not go there again.
    is_invoice = not own and any(is_named_for_debts(p.account) for p in postings if p not in chosen)
    return Vote(main.account if 10 * share >= 9 * whole and not is_invoice else None, outward, whole, by, bool(own))


def _is_mentioned(payee: Payee, narration: str) -> bool:
    """As in "Lunch at Moth Cafe"."""
    name = text.phrase(payee.name or "")
    telling = " " in name or payee.is_brand or (len(name.encode()) > 5 and not trades.is_word(name))
    return telling and text.contains(text.phrase(narration), name)


@lru_cache(maxsize=4096)
def _is_variant(one: str, other: str) -> bool:
    """One name with a branch after it, or cut short."""
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) >= _TRUNCATED and longer.startswith(shorter) and longer[len(shorter) :][:1].isalpha():
        return True
    these, those = shorter.split(), longer.split()
    shared = next((at for at, pair in enumerate(zip(these, those, strict=False)) if pair[0] != pair[1]), len(these))
    if len([word for word in these[:shared] if word not in _EMPTY_WORDS and len(word) > 1]) < 2:
        return False
    trade, beyond = trades.found_in(these[shared - 1 : shared]), trades.found_in(these[shared:] + those[shared:])
    if any(word.isdigit() for word in these[shared:] + those[shared:]):
        return False
    return (shared == len(these) or bool(trade and trade[0].sure)) and not any(word.sure for word in beyond)
