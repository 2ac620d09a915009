"""Converting with the ledger's own `price` lines, as Beancount does."""

import bisect
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from oled_bean import money
from oled_bean.contract.common import ByCurrency
from oled_bean.contract.reports import Conversion
from oled_bean.store.index import Index


class Converter:
    """With no target it changes nothing. Dates are ISO text."""

    def __init__(self, index: Index, target: str | None) -> None:
        self.target = None if target is None else money.currency_code(target)
        self._index = index
        self._unconverted: set[str] = set()
        self._quoted: dict[str, dict[str, list[tuple[str, Decimal]]]] = {}
        self._series: dict[tuple[str, str], tuple[list[str], list[Decimal]]] = {}
        self._held_at_cost = {currency for _, currency in index.fact("lots")} if target else set()

    def __call__(self, number: Decimal, currency: str, date: str) -> tuple[Decimal, str]:
        """At the latest price up to that date. Without one, the amount stays as it is, and `note` names it."""
        if self.target in (None, currency):
            return number, currency
        assert self.target
        rate = self._rate(currency, self.target, date)
        if rate is None and currency in self._held_at_cost:
            # A share is priced in the currency that it trades in, and that one in the target.
            hops = (
                (self._rate(currency, via, date), self._rate(via, self.target, date)) for via in self._quotes(currency)
            )
            rate = next((first * second for first, second in hops if first is not None and second is not None), None)
        if rate is None:
            self._unconverted.update([currency] if number else [])
            return number, currency
        return number * rate, self.target

    def figure(self, number: Decimal, currency: str) -> Decimal:
        """A sum as it is shown. Only converted ones are rounded."""
        return rounded(number, currency) if currency == self.target else money.padded(number, currency)

    def totals(self, amounts: Iterable[tuple[Decimal, str]]) -> ByCurrency:
        numbers = defaultdict(list)
        for number, currency in amounts:
            numbers[currency].append(number)
        return {currency: self.figure(money.total(numbers[currency]), currency) for currency in sorted(numbers)}

    @property
    def note(self) -> Conversion:
        return {"converted_to": self.target, "unconverted": sorted(self._unconverted)} if self.target else {}

    def _rate(self, base: str, quote: str, date: str) -> Decimal | None:
        if (base, quote) not in self._series:
            forward = self._quotes(base).get(quote, [])
            backward = [(day, 1 / rate) for day, rate in self._quotes(quote).get(base, []) if rate]
            # Where a day is priced both ways, Beancount lets the rarer direction win.
            common, rare = sorted((forward, backward), key=lambda series: (-len(series), series[:1]))
            by_day = dict(common + rare)
            self._series[base, quote] = (days := sorted(by_day)), [by_day[day] for day in days]
        days, rates = self._series[base, quote]
        position = bisect.bisect_right(days, date)
        return rates[position - 1] if position else None

    def _quotes(self, commodity: str) -> dict[str, list[tuple[str, Decimal]]]:
        if commodity not in self._quoted:
            quotes = self._quoted[commodity] = {}
            for price in self._index.directives("price", commodity):
                quotes.setdefault(price.amount.currency, []).append((price.date.isoformat(), price.amount.number))
        return self._quoted[commodity]


def rounded(number: Decimal, currency: str) -> Decimal:
    return money.padded(round(number, money.places(currency)), currency)


def percent(part: Decimal, whole: Decimal) -> Decimal | None:
    return round(part * 100 / whole, 1) + money.ZERO if whole else None
