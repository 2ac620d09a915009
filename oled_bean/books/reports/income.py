"""What came in and what went out."""

from collections.abc import Iterator
from decimal import Decimal

from oled_bean import money
from oled_bean.books.reports import flows
from oled_bean.books.reports.periods import LATEST, Asked, Period
from oled_bean.books.reports.prices import Converter
from oled_bean.books.session import Books
from oled_bean.contract.reports import Report
from oled_bean.store.index import Index


def report(books: Books, when: Asked = LATEST, convert: str | None = None) -> Report:
    """Refunds net off. By default it is of the ledger's latest month."""
    with books.store.read() as index:
        period, converter, roots = when.settled(index), Converter(index, convert), index.roots
        earned, spent = (flows.by_account(index, root, period, converter) for root in (roots.income, roots.expenses))
        unpaired = converter.totals(converter(*posting) for posting in _unpaired(index, period))
    income = converter.totals((flow.number.copy_negate(), flow.currency) for flow in earned)
    expenses = converter.totals((flow.number, flow.currency) for flow in spent)
    net = [(n, code) for code, n in income.items()] + [(n.copy_negate(), code) for code, n in expenses.items()]
    return {
        **period.span,
        "income": income,
        "expenses": expenses,
        "net": converter.totals(net),
        "unpaired_transfers": {currency: number for currency, number in unpaired.items() if number != money.ZERO},
        **converter.note,
    }


def _unpaired(index: Index, period: Period) -> Iterator[tuple[Decimal, str, str]]:
    """Postings in transit that are not linked to a twin."""
    from oled_bean.books.names import TRANSFERS

    linked = "SELECT entry FROM marks WHERE name = '^' AND value > 'transfer-' AND value < 'transfer.'"
    query = "SELECT number, currency, date FROM postings WHERE account = ? AND date BETWEEN ? AND ?"
    account = f"{index.roots.assets}:{TRANSFERS[1]}"
    for number, currency, date in index.sql(f"{query} AND entry NOT IN ({linked})", account, *map(str, period)):
        yield Decimal(number), currency, date
