"""The ledger's earlier entries with a merchant, however they were worded, and where each was posted."""

import datetime
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple

from oled_bean import money
from oled_bean.books import names
from oled_bean.books.categories import payees, text, trades
from oled_bean.books.categories.chart import Categories
from oled_bean.books.categories.payees import Payee
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Transaction

# The index finds an entry of any age that begins with the name. Only this many of the latest are searched inside.
SEARCHED = 10_000
_REMEMBERED = 30  # entries for one merchant
_TRUNCATED = 12  # letters, past which a name that stops short was cut off by the bank
_SAME, _ALIKE, _OTHER = 2, 1, 0
_EMPTY_WORDS = frozenset(("the", "of", "and", "de", "la", "le", "el", "mr", "mrs", "ms", "dr", "st"))
_TEXTS = "key, json_extract(body, '$[2]'), json_extract(body, '$[0]'), json_extract(body, '$[4].descriptor')"


class Vote(NamedTuple):
    account: str | None  # None for a split, or an account that history may not choose
    outward: bool  # money left the holder
    number: Decimal  # without its sign
    by: str | None = None
    imported: bool = True


class Past(NamedTuple):
    votes: list[Vote]  # newest first
    payee: str | None = None  # as this ledger spells it


class _Texts(NamedTuple):
    key: int
    payee: str | None
    narration: str
    descriptor: str | None


class History:
    def __init__(self, index: Index, categories: Categories, country: str | None) -> None:
        self._index, self._categories, self._country = index, categories, country
        self._transit = f"{index.roots.assets}:{names.TRANSFERS[1]}"
        self._known: dict[object, Past] = {}

    def of(self, payee: Payee) -> Past:
        if payee.key not in self._known:
            past = self._past(payee, self._filed_under(payee.name or ""))
            if not past.votes and (wider := self._past(payee, self._mentioning(payee))) != Past([]):
                past = wider
            self._known[payee.key] = past
        return self._known[payee.key]

    def of_amount(self, description: str, amount: Decimal, account: str, date: datetime.date) -> Past:
        """A row that names nobody, such as a cheque, is known only by its amount."""
        wording = text.letters(description)
        if wording and (wording, amount) not in self._known:
            since = datetime.date.fromordinal(max(1, date.toordinal() - 400))
            keys = "SELECT entry FROM postings WHERE account = ? AND date >= ? AND CAST(number AS REAL) = ?"
            found = self._newest(f"e.key IN ({keys})", account, str(since), float(amount))
            alike = (entry for entry in found if text.letters(entry.narration) == wording)
            self._known[wording, amount] = Past(self._votes(alike))
        return self._known.get((wording, amount), Past([]))

    def _past(self, payee: Payee, candidates: Iterable[_Texts]) -> Past:
        by_likeness: dict[int, list[int]] = {}
        for found in candidates:
            by_likeness.setdefault(self._likeness(payee, found), []).append(found.key)
            if len(by_likeness.get(_SAME, ())) == 2 * _REMEMBERED:
                break
        keys = by_likeness.get(_SAME) or by_likeness.get(_ALIKE)
        if not keys:
            return Past([])
        entries = self._newest(f"e.key IN ({','.join(map(str, keys))})")
        spelled = [entry.payee for entry in entries if entry.payee]
        own = (name for name in spelled if text.key(name) == payee.key)
        # A payee of another name counts where the user has always given these rows that one.
        renamed = (
            spelled[0]
            if len(set(spelled)) == 1 and (_SAME in by_likeness or len(spelled[0]) < len(payee.name or ""))
            else None
        )
        return Past(self._votes(entries), next(own, renamed))

    def _newest(self, where: str, *parameters: object) -> list[Transaction]:
        order = f"ORDER BY +e.date DESC, e.line DESC, e.key DESC LIMIT {_REMEMBERED}"
        return self._index.transactions(where, *parameters, tail=order)

    def _filed_under(self, name: str) -> Iterator[_Texts]:
        """Entries whose payee, or else narration, begins with the name."""
        keys = "SELECT key FROM entries INDEXED BY by_subject WHERE kind = 'transaction' AND subject BETWEEN ? AND ?"
        query = f"SELECT {_TEXTS} FROM entries WHERE key IN ({keys} ORDER BY date DESC LIMIT {_REMEMBERED})"
        name = name.encode(errors="replace").decode()
        ranges = [
            (name, name),
            (name + " ", name + "!"),
            *((other, other + "!") for other in {name.upper(), name.lower()} - {name}),
        ]
        for bounds in ranges:
            yield from map(_Texts._make, self._index.db.execute(query + " ORDER BY date DESC", bounds))

    def _mentioning(self, payee: Payee) -> Iterator[_Texts]:
        entries, joined = self._latest
        for phrase in {text.phrase(payee.name or ""), payee.printed} if entries else ():
            first, *more = phrase.removeprefix("the ").split(" ")
            # A pattern is slow to compile, and most unknown names fail the plain search.
            if not first or first not in joined:
                continue
            position = offset = 0
            for hit in re.finditer(re.escape(first) + (rf"\W{{0,3}}{re.escape(more[0][:4])}" if more else ""), joined):
                position += joined.count("\0", offset, hit.start())
                offset = hit.start()
                yield entries[position]

    @cached_property
    def _latest(self) -> tuple[list[_Texts], str]:
        query = f"SELECT {_TEXTS} FROM entries WHERE kind = 'transaction' ORDER BY date DESC LIMIT {SEARCHED}"
        entries = list(map(_Texts._make, self._index.db.execute(query)))
        lines = (f"{payee or ''}\n{narration}\n{raw or ''}".replace("\0", " ") for _, payee, narration, raw in entries)
        return entries, "\0".join(map(text.folded, lines))

    def _likeness(self, payee: Payee, entry: _Texts) -> int:
        if entry.payee and (entry.payee == payee.name or text.key(entry.payee) == payee.key):
            return _SAME
        worded = [words for words in entry[1:] if isinstance(words, str) and words]
        others = [payees.identify(words, None, self._country) for words in worded]
        if any(other.key == payee.key for other in others):
            return _SAME
        if not others or others[0].is_brand:  # Uber is not Uber Eats
            return _OTHER
        if not entry.payee and _is_mentioned(payee, entry.narration):
            return _ALIKE
        return _ALIKE if not payee.is_brand and _is_variant(payee.printed, others[0].printed) else _OTHER

    def _votes(self, entries: Iterable[Transaction]) -> list[Vote]:
        return [vote for entry in entries if (vote := self._vote(entry))]

    def _vote(self, entry: Transaction) -> Vote | None:
        categories, postings = self._categories, [posting for posting in entry.postings if posting.number]
        waiting = (*categories.unknown, self._transit)
        if not postings or any(posting.account in waiting for posting in postings) or "closing" in entry.tags:
            return None
        by, own = model.text(entry.meta, "by"), next((p for p in postings if "source" in p.meta), None)
        chosen = [posting for posting in postings if categories.is_category(posting.account)]
        chosen = chosen or [posting for posting in postings if categories.is_cash(posting.account)]
        if not chosen:
            return own and Vote(None, own.number < 0, abs(own.number), by)
        main = max(chosen, key=lambda posting: abs(posting.number))
        outward = main.number > 0
        side = [p for p in postings if (p.number > 0) == outward and p.currency == main.currency]
        whole = abs(money.total(posting.number for posting in side))
        share = abs(money.total(posting.number for posting in side if posting.account == main.account))
        return Vote(main.account if 10 * share >= 9 * whole else None, outward, whole, by, bool(own))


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
