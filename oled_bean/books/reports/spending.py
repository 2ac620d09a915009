"""Where the money went, against the period before."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal

from oled_bean import money
from oled_bean.books.names import Chart
from oled_bean.books.reports import flows, periods
from oled_bean.books.reports.flows import Flow
from oled_bean.books.reports.periods import LATEST, Asked, Period
from oled_bean.books.reports.prices import Converter, percent
from oled_bean.books.session import Books
from oled_bean.contract.common import ByCurrency
from oled_bean.contract.reports import Grouping, SpendingRow, SpendingSummary
from oled_bean.errors import Invalid, NotFound
from oled_bean.store.index import Index
from oled_bean.store.model import is_within

TREND_MONTHS = 12
_Sums = dict[tuple[str, str], Decimal]  # by name and currency


def spending(
    books: Books,
    when: Asked = LATEST,
    by: Grouping = "category",
    *,
    account: str | None = None,
    depth: int | None = None,
    convert: str | None = None,
) -> tuple[list[SpendingRow], SpendingSummary]:
    """Largest first in each currency, or months in order. `depth` folds categories to that many levels."""
    if depth is not None and depth < 1:
        raise Invalid(f"a depth of {depth} leaves no category", "give 1 or more")

    def category(flow: Flow) -> str:
        return ":".join(flow.name.split(":")[: depth + 1]) if depth else flow.name

    with books.store.read() as index:
        period = when.settled(index, TREND_MONTHS if by == "month" else 1)
        under, converter, earlier = _branch(index, account), Converter(index, convert), period.before()
        read = flows.by_merchant if by == "merchant" else flows.by_account
        now = read(index, under, period, converter)
        before = read(index, under, earlier, converter) if earlier else []
        total, previous = (converter.totals((f.number, f.currency) for f in part) for part in (now, before))
        if by == "month":
            rows = _months(index, under, period, converter, now, total)
        else:
            name = category if by == "category" else lambda flow: flow.name
            rows = _compared(_sums(now, name, converter), _sums(before, name, converter), total)
        if by == "category":
            _add_trends(rows, index, under, period, category, Converter(index, convert))
    return rows, {
        "type": "summary",
        **period.span,
        "by": by,
        "returned": len(rows),
        "amount": total,
        "previous": previous,
        "previous_period": earlier.span if earlier else None,
        **converter.note,
    }


def _branch(index: Index, typed: str | None) -> str:
    root = index.roots.expenses
    if typed is None:
        return root
    chart = Chart(index)
    try:
        account = chart.branch(f"{root}:{typed}").account
    except NotFound:
        account = chart.branch(typed).account
    if not is_within(account, root):
        raise Invalid(f"{account} is not a category of spending", f"name an account under {root}")
    return account


def _sums(found: Iterable[Flow], name: Callable[[Flow], str], converter: Converter) -> _Sums:
    parts = defaultdict(list)
    for flow in found:
        parts[name(flow), flow.currency].append(flow.number)
    return {key: converter.figure(money.total(numbers), key[1]) for key, numbers in parts.items()}


def _compared(now: _Sums, before: _Sums, total: ByCurrency) -> list[SpendingRow]:
    rows = [_row(*key, now.get(key), before.get(key), total) for key in now | before if now.get(key) or before.get(key)]
    return sorted(rows, key=lambda row: (row["currency"], -row["amount"], -row["previous"], row["name"]))


def _months(
    index: Index, under: str, period: Period, converter: Converter, now: list[Flow], total: ByCurrency
) -> list[SpendingRow]:
    """Each month against the one before it. Months outside the ledger's life are left out."""
    months = [str(part.start)[:7] for part in period.overlap(periods.extent(index)).split()]
    lead_in = periods.calendar_unit(period.start, 1).before()
    found = now + (flows.by_account(index, under, lead_in, converter) if lead_in else [])
    sums = _sums(found, lambda flow: flow.month, converter)
    pairs = list(zip(months, [str(lead_in.start)[:7] if lead_in else "", *months], strict=False))
    return [
        _row(month, currency, sums.get((month, currency)), sums.get((earlier, currency)), total)
        for currency in total
        for month, earlier in pairs
    ]


def _row(name: str, currency: str, now: Decimal | None, before: Decimal | None, total: ByCurrency) -> SpendingRow:
    amount, previous = (money.padded(money.ZERO, currency) if number is None else number for number in (now, before))
    return {
        "name": name,
        "currency": currency,
        "amount": amount,
        "previous": previous,
        "change": money.total((amount, previous.copy_negate())),
        "share_percent": percent(amount, total.get(currency, money.ZERO)),
    }


def _add_trends(
    rows: list[SpendingRow], index: Index, under: str, period: Period, name: Callable[[Flow], str], converter: Converter
) -> None:
    window = Period(periods.month_start(period.end, 1 - TREND_MONTHS), period.end)
    sums = _sums(flows.by_account(index, under, window, converter), lambda f: f"{f.month} {name(f)}", converter)
    months = [str(part.start)[:7] for part in window.split()]
    for row in rows:
        nothing = money.padded(money.ZERO, row["currency"])
        row["trend"] = [sums.get((f"{month} {row['name']}", row["currency"]), nothing) for month in months]
