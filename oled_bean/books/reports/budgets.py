"""Spending against Fava's budgets: `2026-01-01 custom "budget" Expenses:Food "monthly" 310.00 USD`."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from oled_bean import money
from oled_bean.books.reports import flows, periods
from oled_bean.books.reports.periods import LATEST, Asked, Period
from oled_bean.books.reports.prices import Converter, percent, rounded
from oled_bean.books.session import Books
from oled_bean.contract.reports import BudgetLine, BudgetLinesSummary
from oled_bean.store.index import LAST_DAY, Index
from oled_bean.store.model import Amount, is_within, lineage

_DAYS = {"day": 1, "daily": 1, "week": 7, "weekly": 7}
_MONTHS = {"month": 1, "monthly": 1, "quarter": 3, "quarterly": 3, "year": 12, "yearly": 12}


class _Budget(NamedTuple):
    start: datetime.date
    interval: str
    number: Decimal


def budgets(
    books: Books, when: Asked = LATEST, *, convert: str | None = None
) -> tuple[list[BudgetLine], BudgetLinesSummary]:
    """Each account includes its children. A budget is converted at the price of the period's last day."""
    with books.store.read() as index:
        period, converter, expenses = when.settled(index), Converter(index, convert), index.roots.expenses
        written, unreadable = _read(index)
        own = [
            (account, *converter(money.total(shares), currency, period.end.isoformat()))
            for (account, currency), series in written.items()
            if (shares := list(_shares(series, period)))
        ]
        accounts = {account for account, _, _ in own}
        tops = [account for account in accounts if not accounts.intersection(lineage(account)[:-1])]
        actual = [flow for account in tops for flow in flows.by_account(index, account, period, converter)]
    rows: list[BudgetLine] = []
    for account in sorted(accounts):
        inside = [(number, currency) for name, number, currency in own if is_within(name, account)]
        spent = converter.totals((flow.number, flow.currency) for flow in actual if is_within(flow.name, account))
        for currency, number in converter.totals(inside).items():
            budget, used = rounded(number, currency), spent.get(currency, money.padded(money.ZERO, currency))
            rows.append(
                {
                    "account": account,
                    "currency": currency,
                    "budget": budget,
                    "spent": used,
                    "remaining": budget - used,
                    "used_percent": percent(used, budget),
                }
            )
    counted = [row for row in rows if row["account"] in tops and is_within(row["account"], expenses)]
    return rows, {
        "type": "summary",
        **period.span,
        "returned": len(rows),
        "budget": converter.totals((row["budget"], row["currency"]) for row in counted),
        "spent": converter.totals((row["spent"], row["currency"]) for row in counted),
        "unreadable": unreadable,
        **converter.note,
    }


def _read(index: Index) -> tuple[dict[tuple[str, str], list[_Budget]], list[str]]:
    """The budgets of each account and currency, oldest first, and the places of lines that are not one."""
    found, unreadable = defaultdict(list), []
    for entry in index.directives("custom", "budget"):
        match entry.values:
            case (str(account), str(interval), Amount(number, currency), *_) if interval.lower() in _DAYS | _MONTHS:
                found[str(account), currency].append(_Budget(entry.date, interval.lower(), number))
            case _:
                unreadable.append(":".join(map(str, index.location(entry) or [entry.date])))
    return found, unreadable


def _shares(series: list[_Budget], period: Period) -> Iterator[Decimal]:
    """A budget holds until the next one, and each day gets its share of the interval that it lies in."""
    for budget, following in zip(series, [*series[1:], None], strict=True):
        if following and following.start == budget.start:
            continue
        held = period.overlap(Period(budget.start, following.start - periods.DAY if following else LAST_DAY))
        if budget.interval in _MONTHS:
            months = _MONTHS[budget.interval]
            for part in held.split(months):
                yield budget.number * part.days / periods.calendar_unit(part.start, months).days
        elif held.days:
            yield budget.number * held.days / _DAYS[budget.interval]
