"""Reading the chart of accounts, with balances."""

from collections import defaultdict
from decimal import Decimal

from oled_bean import money
from oled_bean.books.accounts import details, similarity
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.contract.accounts import AccountBalance, AccountDetail, AccountMatch, AccountNode
from oled_bean.contract.common import ByCurrency, Page, page
from oled_bean.errors import Usage
from oled_bean.store import model
from oled_bean.store.index import Index, Total


def list_accounts(
    books: Books, type: str | None = None, limit: int = 1000, offset: int = 0
) -> tuple[list[AccountBalance], Page]:
    """A row for each open account and currency."""
    with books.store.read() as index:
        sheet = _Sheet(index, books.config.currency)
    ordered = sorted((sheet.chart.type_of(account), account) for account in sheet.chart.opens)
    found = [(account, code) for kind, account in ordered if type in (None, kind) for code in sheet.currencies(account)]
    rows = [sheet.row(account, code) for account, code in found[offset : offset + limit]]
    return rows, page(len(found), len(rows), limit, offset)


def tree(books: Books, type: str | None = None) -> list[AccountNode]:
    with books.store.read() as index:
        sheet = _Sheet(index, books.config.currency)
    roots = [root for root in sheet.chart.roots if sheet.below[root] and type in (None, sheet.chart.type_of(root))]
    return [sheet.node(root) for root in roots]


def show(books: Books, typed: str) -> AccountDetail:
    with books.store.read() as index:
        sheet = _Sheet(index, books.config.currency)
    named = details.known(sheet.chart, typed)
    node = sheet.node(named.account, named.currency)
    return {
        **sheet.row(named.account, node["currency"]),
        "balances": node["balances"],
        "rollup": node["rollup"],
        "children": [
            {"id": c["id"], "name": c["name"], "type": c["type"], "balance": c["balance"], "currency": c["currency"]}
            for c in node["children"]
        ],
    }


def match(books: Books, query: str, limit: int = 1000, offset: int = 0) -> tuple[list[AccountMatch], Page]:
    """Accounts whose name or number is like the query, best first."""
    if not query.strip():
        raise Usage("the query is empty", "give a name or the last digits of a number")
    with books.store.read() as index:
        sheet = _Sheet(index, books.config.currency)
    scored = sorted((-similarity.similarity(sheet.chart, account, query), account) for account in sheet.chart.opens)
    found: list[AccountMatch] = [
        {
            "account": details.row(sheet.chart, account, sheet.currencies(account)[0]),
            "similarity": Decimal(f"{-score:.3f}"),
        }
        for score, account in scored
        if -score >= similarity.WORTH_LISTING
    ]
    rows = found[offset : offset + limit]
    return rows, page(len(found), len(rows), limit, offset)


class _Sheet:
    """Every account's totals at one moment."""

    def __init__(self, index: Index, usual: str | None) -> None:
        self.chart, self._usual = Chart(index), usual or ""
        self._totals: dict[str, dict[str, Total]] = defaultdict(dict)
        for part in index.totals():
            self._totals[part.account][part.currency] = part
        self.below: dict[str, set[str]] = defaultdict(set)
        for account in (*self.chart.opens, *self._totals):
            for name in model.lineage(account)[1:]:
                self.below[name.rpartition(":")[0]].add(name)

    def currencies(self, account: str, otherwise: ByCurrency | None = None) -> list[str]:
        """The user's main one first."""
        codes = {*details.named_currencies(self.chart, account), *self._totals[account]} or otherwise or [self._usual]
        return sorted(codes, key=lambda code: (code != self._usual, code))

    def row(self, account: str, currency: str) -> AccountBalance:
        part = self._total(account, currency)
        return {
            **details.row(self.chart, account, currency),
            "balance": self._balance(account, currency),
            "debits_posted": money.padded(part.debits, currency),
            "credits_posted": money.padded(part.credits, currency),
        }

    def node(self, account: str, currency: str | None = None) -> AccountNode:
        children = [self.node(child, currency) for child in sorted(self.below[account])]
        own = {code: self._balance(account, code) for code in sorted(self._totals[account])}
        parts = [own, *(child["rollup"] for child in children)]
        codes = sorted({code for part in parts for code in part})
        rollup = {code: money.total(part[code] for part in parts if code in part) for code in codes}
        currency = currency or self.currencies(account, rollup)[0]
        return {
            "id": account,
            "name": details.name_of(self.chart, account),
            "type": self.chart.type_of(account),
            "currency": currency,
            "balance": self._balance(account, currency),
            "balances": own,
            "rollup": rollup,
            "children": children,
        }

    def _total(self, account: str, currency: str) -> Total:
        return self._totals[account].get(currency) or Total(account, currency, money.ZERO, money.ZERO, 0)

    def _balance(self, account: str, currency: str) -> Decimal:
        net = self._total(account, currency).net
        return money.padded(net if details.sign_of(self.chart, account) > 0 else net.copy_negate(), currency)
