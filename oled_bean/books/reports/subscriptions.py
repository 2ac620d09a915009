"""Recurring charges: how often, at what price, when next, and how much a year."""

import datetime
import itertools
import re
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from oled_bean import money
from oled_bean.books.reports import flows, periods
from oled_bean.books.reports.periods import Period
from oled_bean.books.reports.prices import Converter, rounded
from oled_bean.books.reports.recurrence import Charge, Series, series_in
from oled_bean.books.session import Books
from oled_bean.contract.reports import SubscriptionRow, SubscriptionsSummary
from oled_bean.store.index import Index
from oled_bean.store.model import Transaction, is_within

_MONTHS_BACK = 37  # enough for three yearly charges
_LATE_DAYS = 5
_STATEMENT_LAG_DAYS = 62  # one account's statements may be this far behind another's
_REFERENCE = re.compile(r"\S*\d{3}\S*|\d+[-/.]\d+\S*")


def subscriptions(
    books: Books, on: datetime.date | None = None, *, ended: bool = False, convert: str | None = None
) -> tuple[list[SubscriptionRow], SubscriptionsSummary]:
    """As things stood on that day, or else at the ledger's last transaction. Dearest first."""
    with books.store.read() as index:
        latest = periods.latest_day(index)
        end = min(on or latest, latest)
        window, converter = Period(periods.month_start(end, -_MONTHS_BACK), end), Converter(index, convert)
        found = (
            _row(index, series, currency, window, converter, ended)
            for currency, charges in _charges(index, window)
            for series in series_in(charges)
        )
        rows = sorted(filter(None, found), key=lambda r: (r["currency"], not r["active"], -r["yearly"], r["merchant"]))
    return rows, {
        "type": "summary",
        **window.span,
        "returned": len(rows),
        "yearly": converter.totals((row["yearly"], row["currency"]) for row in rows if row["active"]),
        **converter.note,
    }


def _charges(index: Index, window: Period) -> Iterable[tuple[str, list[Charge]]]:
    """What each merchant charged in each currency, in date order."""
    spent, parameters = flows.scope_of(index, index.roots.expenses, window)
    # The taxes on a payslip recur too, but are nothing that one subscribes to.
    earned, more = flows.scope_of(index, index.roots.income, window)
    rows = index.sql(
        "SELECT subject, currency, group_concat(p.date || ' ' || p.entry || ' ' || number)"
        f" FROM postings p CROSS JOIN entries e ON e.key = p.entry WHERE {spent}"
        f" AND p.entry NOT IN (SELECT entry FROM postings p WHERE {earned}) GROUP BY subject, currency",
        *parameters,
        *more,
    )
    merchants: dict[tuple[str, str], list[str]] = defaultdict(list)
    for subject, currency, postings in rows:
        merchants[_without_references(subject).casefold(), currency] += postings.split(",")
    for (name, currency), postings in merchants.items():
        if name and len(postings) > 1:
            yield currency, _summed(postings)


def _summed(postings: list[str]) -> list[Charge]:
    """One charge for each transaction that is not a refund."""
    charges: dict[str, Charge] = {}
    for posting in sorted(postings):
        date, entry, text = posting.split()
        number = Decimal(text) + charges[entry].number if entry in charges else Decimal(text)
        charges[entry] = Charge(datetime.date.fromisoformat(date).toordinal(), number, int(entry))
    return [charge for charge in charges.values() if charge.number > 0]


def _without_references(name: str) -> str:
    """A bank's text for one merchant differs in its dates and reference numbers."""
    return " ".join(_REFERENCE.sub("", name).split()) or name


def _row(
    index: Index, series: Series, currency: str, window: Period, converter: Converter, ended: bool
) -> SubscriptionRow | None:
    charges, rhythm = series.charges, series.rhythm
    entry = index.entry(charges[-1].entry)
    assert isinstance(entry, Transaction)
    postings = sorted(entry.postings, key=lambda posting: posting.number)
    spent = [posting.account for posting in postings if is_within(posting.account, index.roots.expenses)]
    payer = next((posting.account for posting in postings if posting.account not in spent), None)
    due = rhythm.after(charges)
    active = not _has_lapsed(index, payer, due + datetime.timedelta(int(rhythm.slack) + _LATE_DAYS), window.end)
    if not active and not ended:
        return None
    rate, shown_in = converter(Decimal(1), currency, window.end.isoformat())

    def shown(number: Decimal) -> Decimal:
        return converter.figure(number * rate, shown_in)

    def dated(charge: Charge) -> str:
        return datetime.date.fromordinal(charge.day).isoformat()

    recent = charges[-rhythm.per_year :] if series.variable else charges[-1:]
    yearly = money.total(charge.number for charge in recent) * rhythm.per_year / len(recent)
    return {
        "merchant": entry.payee or _without_references(entry.narration),
        "account": spent[-1],
        "paying_account": payer,
        "currency": shown_in,
        "cadence": rhythm.name,
        "amount": shown(charges[-1].number),
        "variable": series.variable,
        "yearly": rounded(yearly * rate, shown_in),
        "charges": len(charges),
        "first": dated(charges[0]),
        "last": dated(charges[-1]),
        "next": due.isoformat() if active else None,
        "active": active,
        "price_changes": [
            {"date": dated(new), "old": shown(old.number), "new": shown(new.number)}
            for old, new in itertools.pairwise(charges)
            if old.number != new.number and not series.variable
        ],
    }


def _has_lapsed(index: Index, payer: str | None, overdue: datetime.date, end: datetime.date) -> bool:
    """A charge is not missing until the account that pays it has been brought up to its day."""
    query = "SELECT 1 FROM postings WHERE account = ? AND date > ? AND date <= ? LIMIT 1"
    return (end - overdue).days > _STATEMENT_LAG_DAYS or bool(index.sql(query, payer, str(overdue), str(end)))
