"""What was posted under an account in a period: the raw material of the reports."""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from oled_bean import money
from oled_bean.books.reports.periods import Period, calendar_unit
from oled_bean.books.reports.prices import Converter
from oled_bean.store.index import Index, within
from oled_bean.store.model import Transaction, is_within


class Flow(NamedTuple):
    name: str  # the account, or the merchant
    month: str
    number: Decimal  # in Beancount's sign
    currency: str


def by_account(index: Index, under: str, period: Period, convert: Converter) -> list[Flow]:
    """Income or spending, converted at the price of each posting's day. One account and month may come in parts."""
    if convert.target:
        return _converted(convert, _postings(index, under, period, "account", "p.date"))
    flows = list(posted(index, under, period))
    for entry in bookkeeping(index, period):
        own = (posting for posting in entry.postings if is_within(posting.account, under))
        flows += [Flow(p.account, entry.date.isoformat()[:7], p.number.copy_negate(), p.currency) for p in own]
    return flows


def by_merchant(index: Index, under: str, period: Period, convert: Converter) -> list[Flow]:
    """A transaction with no payee goes by its narration. `month` means nothing here."""
    return _converted(convert, _postings(index, under, period, "subject", "p.date" if convert.target else "''"))


def posted(index: Index, under: str, period: Period) -> Iterator[Flow]:
    """Every posting, summed by account and month."""
    scope, scoped = within(under)
    edges = {calendar_unit(day, 1) for day in period}
    cut = {month.start.isoformat()[:7]: part for month in edges if (part := month.overlap(period)) != month}
    query = f"SELECT account, month, debits, credits, currency FROM totals WHERE {scope} AND month BETWEEN ? AND ?"
    for account, month, debits, credits, currency in index.sql(query, *scoped, *(str(day)[:7] for day in period)):
        if month not in cut:
            yield Flow(account, month, money.total((Decimal(debits), Decimal(credits).copy_negate())), currency)
    for month, part in cut.items():
        yield from (Flow(total.account, month, total.net, total.currency) for total in index.totals(*part, under))


def bookkeeping(index: Index, period: Period) -> list[Transaction]:
    """Openings, gaps and closing entries, which are never income or spending."""
    marked = "SELECT entry FROM marks WHERE name = 'balancing' OR (name = '#' AND value = 'closing')"
    found = index.transactions(f"e.key IN ({marked}) AND +e.date BETWEEN ? AND ?", *map(str, period))
    roots = index.roots
    # Somebody's own #closing, on the purchase of a house, moves money. The closing of a year does not.
    return [
        entry
        for entry in found
        if "balancing" in entry.meta
        or not any(
            is_within(p.account, roots.assets) or is_within(p.account, roots.liabilities) for p in entry.postings
        )
    ]


def scope_of(index: Index, under: str, period: Period) -> tuple[str, list[str]]:
    """An SQL condition on `postings p` for what counts, and its parameters."""
    scope, scoped = within(under)
    left_out = ", ".join(str(entry.key) for entry in bookkeeping(index, period))
    # Naming the accounts lets SQLite go straight to the dates in each.
    accounts = f"SELECT DISTINCT account FROM totals WHERE {scope}"
    condition = f"p.account IN ({accounts}) AND p.date BETWEEN ? AND ? AND p.entry NOT IN ({left_out})"
    return condition, [*scoped, *map(str, period)]


def _postings(index: Index, under: str, period: Period, name: str, date: str) -> list[tuple[str, str, str, str]]:
    condition, parameters = scope_of(index, under, period)
    tables = "postings p" if name == "account" else "postings p CROSS JOIN entries e ON e.key = p.entry"
    query = f"SELECT {name}, {date}, currency, group_concat(number) FROM {tables} WHERE {condition} GROUP BY 1, 2, 3"
    return index.sql(query, *parameters)


def _converted(convert: Converter, rows: list[tuple[str, str, str, str]]) -> list[Flow]:
    return [
        Flow(name, date[:7], *convert(money.total(map(Decimal, numbers.split(","))), currency, date))
        for name, date, currency, numbers in rows
    ]
