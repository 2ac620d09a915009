"""Which payee and category a row gets."""

from typing import NamedTuple

from oled_bean.books import questions
from oled_bean.config import Config
from oled_bean.importers.statement import Row
from oled_bean.ingest import wording
from oled_bean.store.change import Change


class Choice(NamedTuple):
    payee: str | None
    account: str | None = None  # None means ask; it need not be open yet
    by: str | None = None  # "rule", "merchant", "history" or "builtin"
    tags: frozenset[str] = frozenset()


class Categorizer:
    """Made once for each statement, before any of its rows is posted."""

    def __init__(self, change: Change, config: Config) -> None:
        self._index = change.index

    def choose(self, row: Row, account: str, currency: str) -> Choice:
        """`account` is the statement's own."""
        payee = row.counterparty or " ".join(wording.words(row.description)[:3]).title() or None
        roots = self._index.roots
        earlier = self._index.transactions("e.kind = 'transaction' AND e.subject = ?", payee, tail="LIMIT 20")
        used = {posting.account for entry in earlier for posting in entry.postings}
        used -= set(questions.uncategorized_accounts(self._index))
        categories = [name for name in used if name.startswith((roots.expenses, roots.income))]
        return Choice(payee, categories[0], "history") if len(categories) == 1 else Choice(payee)
