"""Likely answers to "which account is this?". They are offered, and never applied unasked."""

from collections import Counter
from functools import cached_property
from itertools import islice

from oled_bean.books import names
from oled_bean.books.categories import text, trades
from oled_bean.books.categories.chart import Categories
from oled_bean.books.names import Chart
from oled_bean.store.index import Index
from oled_bean.store.model import Transaction

MOST = 3
_USUAL = {False: ("shopping", "dining", "groceries"), True: ("salary", "interest")}
_NAMESAKES = """
    SELECT json_extract(body, '$[1][0][0]'), json_extract(body, '$[1][1][0]') FROM entries
    WHERE kind = 'transaction' AND subject BETWEEN ? AND ? ORDER BY subject DESC, date DESC LIMIT 24"""


class Suggester:
    def __init__(self, index: Index, chart: Chart) -> None:
        self._index, self._chart = index, chart
        self._categories = Categories(index, chart)

    def accounts(self, entry: Transaction) -> list[str]:
        """Where its namesakes went, what its words hint at, and then the accounts most used."""
        categories = self._categories
        income = any(posting.account == categories.unknown[1] for posting in entry.postings)
        words = trades.found_in(text.words(f"{entry.narration} {entry.payee or ''}"))
        hinted = [self._for_kind(word.kind, income) for word in reversed(words)]
        likely = dict.fromkeys([*self._of_namesakes(entry.payee), *hinted, *self._usual[income]])
        currency = entry.postings[0].currency
        usable = (account for account in likely if account and categories.takes(account, currency, entry.date))
        return list(islice(usable, MOST))

    def _for_kind(self, kind: str, income: bool) -> str | None:
        found = self._categories.account(kind, income=income)
        return found or (self._chart.system((names.TRANSFERS[0], "Cash")) if kind == "cash" else None)

    def _of_namesakes(self, payee: str | None) -> list[str]:
        words = (payee or "").encode(errors="replace").decode().split()
        stem = " ".join(words[: 1 if words and len(words[0]) > 3 else 2])
        rows = self._index.db.execute(_NAMESAKES, (stem, stem + "!")) if stem else ()
        used = Counter(account for row in rows for account in row if account)
        return [account for account, _ in used.most_common() if self._categories.is_category(account)]

    @cached_property
    def _usual(self) -> dict[bool, list[str | None]]:
        categories, roots = self._categories, self._chart.roots
        used = sorted(filter(categories.is_category, categories.uses), key=lambda account: -categories.uses[account])
        return {
            income: [
                *[account for account in used if account.startswith(root + ":")][: MOST + 2],
                *(categories.account(kind, income=income) for kind in _USUAL[income]),
            ]
            for income, root in ((False, roots.expenses), (True, roots.income))
        }
