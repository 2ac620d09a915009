"""What the postings under one root come to in one currency, closing entries aside."""

import bisect
import datetime
import json
import zlib
from collections.abc import Iterable
from decimal import ROUND_UP, Decimal
from typing import NamedTuple

from oled_bean import money
from oled_bean.money import ZERO
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Entry, Posting, Transaction

CLOSING = "closing"


class Worth(NamedTuple):
    number: Decimal = ZERO
    unpriced: dict[str, Decimal] = {}  # by currency

    def __neg__(self) -> Worth:
        return Worth(-self.number, {code: -number for code, number in self.unpriced.items()})


def added(parts: Iterable[Worth]) -> Worth:
    numbers: list[Decimal] = []
    unpriced: dict[str, Decimal] = {}
    for part in parts:
        numbers.append(part.number)
        for code, number in part.unpriced.items():
            unpriced[code] = money.total((unpriced.get(code, ZERO), number))
    return Worth(money.total(numbers), {code: number for code, number in unpriced.items() if number})


class Valuation:
    def __init__(self, index: Index, root: str, currency: str) -> None:
        self._index, self._root, self._currency = index, root, currency
        self._rates: dict[str, list[tuple[datetime.date, Decimal]]] = {}
        roots = index.roots
        self._closable = (roots.income, roots.expenses, roots.equity)

    def of_ledger(self, *, remember: bool = False) -> Worth:
        """From the monthly totals. Inside a change, `remember` saves the next call from valuing other currencies."""
        totals = self._index.totals(under=self._root)
        parts = [Worth(part.net) for part in totals if part.currency == self._currency]
        for entry in self._index.marked("#", CLOSING):
            if isinstance(entry, Transaction) and self._is_closing(entry):
                parts += [Worth(-p.number) for p in self._postings(entry) if p.currency == self._currency]
        if accounts := sorted({part.account for part in totals if part.currency != self._currency}):
            parts += self._foreign(accounts, remember)
        return added(parts)

    def of_entry(self, entry: Entry | None) -> Worth:
        if not isinstance(entry, Transaction) or self._is_closing(entry):
            return Worth()
        return added(self._of_posting(entry, posting) for posting in self._postings(entry))

    def _foreign(self, accounts: list[str], remember: bool) -> list[Worth]:
        """File by file. A figure in the index holds for as long as its file and the price lines are unchanged."""
        index = self._index
        prices = index.sql("SELECT group_concat(digest) FROM entries WHERE kind = 'price'")[0][0] or ""
        name, priced_by = f"foreign {self._root} {self._currency}", zlib.crc32(prices.encode())
        known = index.fact(name) or {}
        # File 0 holds what plugins made, and a digest of 0 proves nothing.
        files = [(0, 0), *index.sql("SELECT id, digest FROM files")]
        stamps = {file: f"{file} {digest} {priced_by}" for file, digest in files}
        stale = {file for file, digest in files if not digest or stamps[file] not in known}
        figures = {
            stamp: self._of_file(file, accounts) if file in stale else known[stamp] for file, stamp in stamps.items()
        }
        if remember:
            from oled_bean.store import fill

            fill.set_fact(index, name, figures)
        return [
            Worth(Decimal(number), {code: Decimal(left) for code, left in unpriced.items()})
            for number, unpriced in figures.values()
        ]

    def _of_file(self, file: int, accounts: list[str]) -> tuple[str, dict[str, str]]:
        first, last = self._index.sql("SELECT min(date), max(date) FROM entries WHERE file = ?", file)[0]
        keys = (
            "SELECT entry FROM postings WHERE account IN (SELECT value FROM json_each(?))"
            " AND date BETWEEN ? AND ? AND currency != ?"
        )
        parameters = (file, json.dumps(accounts), first, last, self._currency)
        worth = added(
            self._of_posting(entry, posting)
            for entry in self._index.transactions(f"+e.file = ? AND e.key IN ({keys})", *parameters)
            if not self._is_closing(entry)
            for posting in self._postings(entry)
            if posting.currency != self._currency
        )
        return str(worth.number), {code: str(number) for code, number in worth.unpriced.items()}

    def _postings(self, entry: Transaction) -> list[Posting]:
        return [posting for posting in entry.postings if model.is_within(posting.account, self._root)]

    def _is_closing(self, entry: Transaction) -> bool:
        """The tag is not enough: anybody can put it on a payment."""
        return CLOSING in entry.tags and all(p.account.partition(":")[0] in self._closable for p in entry.postings)

    def _of_posting(self, entry: Transaction, posting: Posting) -> Worth:
        if posting.currency == self._currency:
            return Worth(posting.number)
        rate = self._own_rate(entry, posting) or self._listed_rate(posting.currency, entry.date)
        if not rate:
            return Worth(ZERO, {posting.currency: posting.number})
        # Beancount divides a total price, which leaves dust that must not round up to a cent.
        scaled = (posting.number * rate).scaleb(money.places(self._currency))
        units = (scaled * 10**6).to_integral_value().scaleb(-6).to_integral_value(ROUND_UP)
        return Worth(units.scaleb(-money.places(self._currency)))

    def _own_rate(self, entry: Transaction, posting: Posting) -> Decimal | None:
        """The posting's price or cost; else one between the same two currencies elsewhere in its entry."""
        for other in (posting, *entry.postings):
            quote = other.cost or other.price
            if quote and (rate := self._rate(posting.currency, other.currency, quote.number, quote.currency)):
                return rate
        return None

    def _listed_rate(self, code: str, date: datetime.date) -> Decimal | None:
        """From the latest `price` line up to that day."""
        if code not in self._rates:
            lines = [line for base in (code, self._currency) for line in self._index.directives("price", base)]
            rates = ((line.date, self._rate(code, line.subject, *line.amount)) for line in lines)
            self._rates[code] = sorted((day, rate) for day, rate in rates if rate)
        position = bisect.bisect_right(self._rates[code], date, key=lambda pair: pair[0])
        return self._rates[code][position - 1][1] if position else None

    def _rate(self, code: str, base: str, number: Decimal, quoted_in: str) -> Decimal | None:
        if number <= 0 or {base, quoted_in} != {code, self._currency}:
            return None
        return number if base == code else 1 / number
