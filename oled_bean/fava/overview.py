"""Net worth, where the money went, and what needs attention."""

import datetime
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from fava.context import g
from flask import request

from oled_bean.books import questions
from oled_bean.books.budget import operations as budget
from oled_bean.books.gate import operations as gate
from oled_bean.books.gate.text import visible
from oled_bean.books.reports import budgets, income, networth, periods, spending, subscriptions
from oled_bean.books.session import Books
from oled_bean.fava import charts
from oled_bean.fava.page import Page

_TOP = 8


class Overview(Page):
    report_title = "Overview"

    def content(self, books: Books) -> dict[str, Any]:
        when, convert = _filtered_period(), books.config.currency
        with books.store.read() as index:
            pending = [row for row in gate.decisions(books) if row["status"] == "pending"]
            shown: dict[str, Any] = {
                "cap": budget.summary(index, books.config),
                "decisions": [{"id": row["id"], "question": visible(row["question"])} for row in pending],
                "questions": questions.counts(index)["open"],
                "empty": not index.count("transaction"),
            }
            if shown["empty"]:
                return shown
            worth, worth_summary = networth.networth(books, periods.Asked(None, when.end), convert=convert)
            year = when if when.start and when.end and (when.end - when.start).days > 31 else _year_until(when.end)
            months = spending.spending(books, year, by="month", convert=convert)[0]
            categories, spent = spending.spending(books, when, convert=convert)
            merchants = spending.spending(books, when, by="merchant", convert=convert)[0]
            recurring = subscriptions.subscriptions(books, convert=convert)[0]
            worth, months = _own_first(worth, convert), _own_first(months, convert)
            return shown | {
                "unheeded_filter": bool(request.args.get("account") or request.args.get("filter")),
                "period": _period_name(spent["from"], spent["to"]),
                "flow": income.report(books, when, convert=convert),
                "spent": spent,
                "worth": worth_summary,
                "worth_charts": _charts((row["currency"], row["date"][:7], row["net_worth"]) for row in worth),
                "spending_charts": _charts((row["currency"], row["name"], row["amount"]) for row in months),
                "categories": [row for row in _own_first(categories, convert) if row["amount"]][:_TOP],
                "merchants": [row for row in _own_first(merchants, convert) if row["amount"]][:_TOP],
                "subscriptions": _own_first(recurring, convert)[:_TOP],
                "budgets": budgets.budgets(books, when, convert=convert)[0],
            }


def _own_first[R: Mapping[str, Any]](rows: Iterable[R], currency: str | None) -> list[R]:
    """Or a few euros, or a holiday allowance, would push a person's own money down the page and out of the lists."""
    return sorted(rows, key=lambda row: row["currency"] != currency)


def _filtered_period() -> periods.Asked:
    """Fava's time filter, if one is set."""
    span = g.filtered.date_range if request.args.get("time") else None
    return periods.Asked(span.begin, span.end_inclusive) if span else periods.LATEST


def _year_until(end: datetime.date | None) -> periods.Asked:
    return periods.Asked(periods.month_start(end, -11), end) if end else periods.LATEST


def _period_name(first: str, last: str) -> str:
    period = periods.Period(datetime.date.fromisoformat(first), datetime.date.fromisoformat(last))
    return f"{period.start:%B %Y}" if period.is_whole_months and period.month_count == 1 else f"{first} to {last}"


def _charts(points: Iterable[tuple[str, str, Decimal]]) -> list[charts.Chart]:
    """One for each currency, since currencies are never added together."""
    by_currency: dict[str, list[tuple[str, Decimal]]] = {}
    for currency, label, value in points:
        by_currency.setdefault(currency, []).append((label, value))
    return [
        charts.chart(code, sorted(found)) for code, found in by_currency.items() if any(value for _, value in found)
    ]
