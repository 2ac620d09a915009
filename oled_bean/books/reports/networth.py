"""What is owned less what is owed, over time."""

import datetime
from collections.abc import Iterator
from decimal import Decimal

from oled_bean import money
from oled_bean.books import statements
from oled_bean.books.reports import flows, periods
from oled_bean.books.reports.periods import DAY, LATEST, Asked, Period
from oled_bean.books.reports.prices import Converter
from oled_bean.books.session import Books
from oled_bean.contract.common import ByCurrency
from oled_bean.contract.reports import Interval, NetWorthRow, NetWorthSummary
from oled_bean.store.index import FIRST_DAY, Index

_MONTHS: dict[Interval, int] = {"month": 1, "quarter": 3, "year": 12}
_MOST_POINTS = 24


def networth(
    books: Books, when: Asked = LATEST, by: Interval | None = None, *, convert: str | None = None
) -> tuple[list[NetWorthRow], NetWorthSummary]:
    """At the end of each interval, at that day's prices. By default: the whole ledger, in steps that fit a screen."""
    with books.store.read() as index:
        period, converter = when.settled(index, None), Converter(index, convert)
        life = periods.extent(index)
        shown = period.overlap(life._replace(end=max(life.end, periods.month_end(datetime.date.today()))))
        if not shown.days:
            shown = Period(period.end, period.end)
        by = by or next((name for name, size in _MONTHS.items() if shown.month_count <= size * _MOST_POINTS), "year")
        steps = shown.split(_MONTHS[by])
        roots = index.roots
        assets, debts = (list(_balances(index, root, steps, converter)) for root in (roots.assets, roots.liabilities))
        unknown = statements.opening_unknown(index)
    rows: list[NetWorthRow] = []
    for currency in sorted({currency for held in assets + debts for currency in held}):
        nothing = money.padded(money.ZERO, currency)
        owned, owed = ([held.get(currency, nothing) for held in series] for series in (assets, debts))
        worth = [money.total(pair) for pair in zip(owned, owed, strict=True)]
        for point, step in enumerate(steps, 1):
            if any(currency in held for held in (*assets[point - 1 : point + 1], *debts[point - 1 : point + 1])):
                rows.append(
                    {
                        "date": step.end.isoformat(),
                        "currency": currency,
                        "assets": owned[point],
                        "liabilities": money.total([owed[point].copy_negate()]),
                        "net_worth": worth[point],
                        "change": money.total((worth[point], worth[point - 1].copy_negate())),
                    }
                )
    return rows, {
        "type": "summary",
        **period.span,
        "by": by,
        "returned": len(rows),
        "net_worth": {row["currency"]: row["net_worth"] for row in rows if row["date"] == shown.end.isoformat()},
        "opening_unknown": unknown,
        **converter.note,
    }


def _balances(index: Index, root: str, steps: list[Period], converter: Converter) -> Iterator[ByCurrency]:
    """What is held on the eve of the first step, and at the end of each. Currencies at zero are left out."""
    held: dict[str, Decimal] = {}

    def add(number: Decimal, currency: str) -> None:
        held[currency] = money.total((held.get(currency, money.ZERO), number))

    def valued(day: datetime.date) -> ByCurrency:
        return converter.totals(converter(number, code, day.isoformat()) for code, number in held.items() if number)

    start = steps[0].start
    for total in index.totals(end=start - DAY, under=root) if start > FIRST_DAY else ():
        add(total.net, total.currency)
    yield valued(start - DAY) if held else {}
    pending = sorted(flows.posted(index, root, Period(start, steps[-1].end)), key=lambda f: f.month, reverse=True)
    for step in steps:
        while pending and pending[-1].month <= step.end.isoformat():
            add(*pending.pop()[2:])
        yield valued(step.end)
