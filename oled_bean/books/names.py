"""Accounts as people type them: Beancount's spelling, OpenLedger's, a code, or a name in any script."""

import datetime
import re
import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from oled_bean.errors import Invalid, NotFound
from oled_bean.store import layout, model
from oled_bean.store.index import Index, Roots
from oled_bean.store.model import Directive, Meta

if TYPE_CHECKING:
    from oled_bean.store.change import Change

TYPES = dict(zip(Roots._fields, ("asset", "liability", "equity", "income", "expense"), strict=True))
CASELESS_PREFIX = "X-"  # Beancount wants a capital or a digit after the root, and many scripts have no capitals

# Accounts that the product itself posts to, as a root's field name and the rest.
UNCATEGORIZED = ("expenses", "Uncategorized")
UNCATEGORIZED_INCOME = ("income", "Uncategorized")
TRANSFERS = ("assets", "Transfers")
OPENING = ("equity", "Opening")
GAP = ("equity", "Gap")
ADJUSTMENTS = ("equity", "Adjustments")


class Named(NamedTuple):
    account: str
    currency: str | None  # only OpenLedger's spelling gives one
    exists: bool


class Chart:
    """The open accounts at one moment. Make one, and look up many names in it."""

    def __init__(self, index: Index) -> None:
        self.roots = index.roots
        self.opens: dict[str, Directive] = {entry.subject: entry for entry in index.directives("open")}
        self._by_key = {_key(name): name for account in self.opens for name in model.lineage(account)}

    def system(self, which: tuple[str, str]) -> str:
        """One of the accounts above, under this ledger's own root."""
        return f"{getattr(self.roots, which[0])}:{which[1]}"

    def type_of(self, account: str) -> str:
        """asset, liability, equity, income or expense."""
        return TYPES[Roots._fields[self.roots.index(account.partition(":")[0])]]

    def name(self, typed: str) -> Named:
        """The account that was meant, open or not. A new one needs a full path."""
        if typed in self.opens:
            return Named(typed, None, True)
        parts = [part.strip() for part in typed.split(":")]
        has_currency = len(parts) > 1 and re.fullmatch("[A-Za-z]{3}", parts[0]) and not self._root(parts[0])
        currency = parts.pop(0).upper() if has_currency and self._root(parts[1]) else None
        if account := self._root(parts[0]):
            for depth, part in enumerate(parts[1:]):
                path = f"{account}:{component(part, first=not depth)}"
                account = self._by_key.get(_key(path), path)
            return Named(account, currency, account in self.opens)
        matches = self._matches(typed)
        if len(matches) > 1:
            raise Invalid(f"{typed!r} could be {' or '.join(matches[:5])}", "give the full name")
        if not matches:
            hint = self._suggestion(typed) or f"give a full name, such as {self.roots.expenses}:Food"
            raise NotFound(f"no account is called {typed!r}", hint)
        return Named(matches[0], None, True)

    def existing(self, typed: str) -> Named:
        """An account that is open."""
        named = self.name(typed)
        if not named.exists:
            hint = self._suggestion(named.account) or "`oled accounts list` shows those there are"
            raise NotFound(f"there is no account {named.account}", hint)
        return named

    def branch(self, typed: str) -> Named:
        """An account or an ancestor of one, as a filter takes it."""
        named = self.name(typed)
        return named if _key(named.account) in self._by_key or named.account in self.roots else self.existing(typed)

    def open(
        self,
        change: Change,
        account: str,
        date: datetime.date,
        currencies: tuple[str, ...] = (),
        meta: Meta | None = None,
    ) -> None:
        """Make sure that the account is open by that date."""
        if ":" not in account:
            raise Invalid(f"{account} is a root, and takes no postings", f"name an account under it: {account}:Other")
        if account not in self.opens:
            entry = Directive("open", min(date, layout.BEGINNING), account, currencies, meta or {})
            self.opens[account] = change.add(entry)
            self._by_key |= {_key(name): name for name in model.lineage(account)}
        elif self.opens[account].date > date:
            self.opens[account] = change.replace(change.index.directives("open", account)[0]._replace(date=date))

    def _suggestion(self, typed: str) -> str | None:
        import difflib

        depth = typed.count(":") + 1
        ends = {_key(":".join(account.split(":")[-depth:])): account for account in self.opens}
        close = difflib.get_close_matches(_key(typed), ends, 1, 0.85)
        return f"did you mean {ends[close[0]]}?" if close else None

    def _root(self, typed: str) -> str | None:
        word = typed.casefold()
        for field, root in zip(Roots._fields, self.roots, strict=True):
            if word in (root.casefold(), field, TYPES[field]):
                return root
        return None

    def _matches(self, typed: str) -> list[str]:
        """By code, else by name or the end of the path, else by alias."""
        wanted = _key(typed)

        def labelled(tier: str) -> list[str]:
            return [a for a, entry in self.opens.items() if wanted in map(_key, model.series(entry.meta, tier))]

        by_path = [account for account in self.opens if _key(account).endswith(":" + wanted)]
        return (labelled("code") or sorted({*labelled("name"), *by_path}) or labelled("alias")) if wanted else []


def component(text: str, *, first: bool) -> str:
    """Any text as one part of an account's name. `first` is the part right after the root."""
    normal = unicodedata.normalize("NFC", text)
    words = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in normal).split()
    if not words:
        raise Invalid(f"{text!r} cannot be part of an account's name", "use letters or digits between the colons")
    name = "-".join(word[0].upper() + word[1:] for word in words)
    return CASELESS_PREFIX + name if first and unicodedata.category(name[0]) not in ("Lu", "Nd") else name


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    """What is left of a name when letter case and punctuation do not count."""
    bare = re.sub(rf"(?<![^:]){CASELESS_PREFIX}(?=[^\x00-\x7f])", "", name)
    folded = unicodedata.normalize("NFKC", bare).casefold()
    return "".join(char for char in folded if char == ":" or unicodedata.category(char)[0] in "LMN")
