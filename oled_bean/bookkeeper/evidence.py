"""Whether a proposal's amounts come from anywhere. A hundredfold slip balances as well as the right figure does."""

import itertools
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from oled_bean import money
from oled_bean.bookkeeper import numerals
from oled_bean.books.company.fields import Fields

_IDS = re.compile(r"\b(?:je|cp|inv|po|[cs])-\d[\w-]*|\btx:[\w~-]+|#\d+")
_MOST_COMBINED = 12
_LARGEST_COUNT = 99  # that a recalled amount is multiplied by


class Evidence:
    """The figures that the request states, and those of the entries that the model has been shown."""

    def __init__(self, undated_request: str, policy: str, currency: str | None) -> None:
        self._places = money.places(currency or "")
        self.stated = self._figures(undated_request)
        self._rates = numerals.rates(undated_request) | set(sorted(numerals.rates(policy))[:_MOST_COMBINED])
        self._recalled: set[Decimal] = set()

    def recall(self, rows: Iterable[Mapping[str, Any]]) -> None:
        for row in rows:
            lines = (line["amount"] for line in row.get("lines", ()))
            self._recalled |= set(filter(None, [row["amount"], row["open"], *lines]))

    def recall_text(self, undated_request: str) -> None:
        self._recalled.update(self._figures(undated_request))

    def supports(self, amounts: Sequence[Decimal]) -> bool:
        """Half of the entry's total must be accounted for, so that a right tax line cannot carry a wrong price."""
        total = max(amounts)
        weighty = [amount for amount in amounts if amount * 2 >= total]
        exact = self._plain_results()
        if any(amount in exact for amount in weighty):
            return True
        prices = {a * b for a, b in itertools.combinations(self.stated[:_MOST_COMBINED], 2)}
        factors = [factor for rate in self._rates for factor in (rate, 1 + rate, 1 - rate)]
        taxed = {
            base * factor for base in {*self.stated, *self._recalled, *prices, sum(self.stated)} for factor in factors
        }
        # What was rounded to a whole number, as tax often is, may be off by more than what was rounded to cents.
        return any(
            abs(amount - result) < (1 if amount % 1 == 0 and amount >= 10 else Decimal("0.01"))
            for result in {*prices, *taxed}
            for amount in weighty
        )

    def _plain_results(self) -> set[Decimal]:
        stated = self.stated[:_MOST_COMBINED]
        sums = {money.ZERO}
        for figure in stated:
            sums |= {earlier + figure for earlier in sums}
        terms = [*stated, *(a * b for a, b in itertools.combinations(stated, 2))]
        pairs = [*itertools.combinations(terms, 2), *itertools.product(stated, self._recalled)]
        pairs += itertools.combinations(sorted(self._recalled)[:200], 2)
        counts = [figure for figure in stated if figure <= _LARGEST_COUNT]
        return {
            *self.stated,
            *self._recalled,
            *sums,
            money.total(self.stated),
            *(result for a, b in pairs for result in (a + b, abs(a - b))),
            *(count * figure for count in counts for figure in self._recalled),
        }

    def _figures(self, text: str) -> list[Decimal]:
        return numerals.figures(_IDS.sub(";", text), self._places)


def amounts_of(draft: Mapping[str, Any]) -> list[Decimal]:
    """Those that can be read, and the total of the debits."""
    lines = draft.get("lines")
    parts = [part for part in (draft, *(lines if isinstance(lines, list) else ())) if isinstance(part, Mapping)]
    read = [(part, Fields(part, list(part), []).amount("amount")) for part in parts]
    found = [(str(part.get("side")).lower(), amount) for part, amount in read if amount and amount < money.LARGEST]
    debits = money.total(amount for side, amount in found if side == "debit")
    return [amount for _, amount in found] + [debits] * bool(debits)
