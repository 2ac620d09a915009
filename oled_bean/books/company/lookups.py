"""The company's records and chart, as rows. A personal ledger has accounts, and perhaps closed months."""

import calendar
import datetime
import re
from collections.abc import Iterable

from oled_bean.books import names
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.contract.company import BranchRow, ChartRow, CompanyRow, CounterpartyRow, PeriodRow
from oled_bean.plugins import records
from oled_bean.plugins.records import Period, Setup
from oled_bean.store import model, related
from oled_bean.store.index import Index

SYSTEM_ACCOUNTS = (names.UNCATEGORIZED, names.UNCATEGORIZED_INCOME, names.TRANSFERS, names.OPENING, names.GAP)


def company(books: Books) -> CompanyRow | None:
    """None in a personal ledger."""
    with books.store.read() as index:
        found = index.directives("custom", records.COMPANY)
    if not found:
        return None
    meta = found[0].meta
    retained = model.text(meta, "retained-earnings")
    return {
        "id": found[0].id,
        "name": model.text(meta, "name") or found[0].id,
        "timezone": model.text(meta, "timezone") or "UTC",
        "currency": model.text(meta, "currency") or books.config.currency,
        "retained_earnings": retained and str(retained),
        "default_branch_id": model.text(meta, "default-branch"),
    }


def currency(books: Books) -> str | None:
    """What a journal is in unless it says otherwise."""
    found = company(books)
    return found["currency"] if found else books.config.currency


def today(books: Books) -> datetime.date:
    """In the company's time zone, or else this machine's."""
    from oled_bean.books.company.clock import today_in

    found = company(books)
    return today_in(found["timezone"] if found else None)


def accounts(books: Books) -> list[ChartRow]:
    with books.store.read() as index:
        chart = Chart(index)
        setup = setup_of(index, chart)
        closed = {entry.subject for entry in index.directives("close")}
    system = {chart.system(which) for which in (*SYSTEM_ACCOUNTS, names.ADJUSTMENTS)}
    return [
        {
            "account": account,
            "code": model.text(entry.meta, "code"),
            "name": model.text(entry.meta, "name") or account.partition(":")[2],
            "type": chart.type_of(account),
            "active": records.INACTIVE not in entry.meta and account not in closed,
            "description": model.text(entry.meta, "description"),
            "aliases": model.series(entry.meta, "alias"),
            "open_items": setup.keeps_open_items(account),
            "system": account in system,
        }
        for account, entry in sorted(chart.opens.items())
    ]


def branches(books: Books) -> list[BranchRow]:
    with books.store.read() as index:
        found = index.directives("custom", records.BRANCH)
    return [{"id": record.id, "name": model.text(record.meta, "name") or record.id} for record in found]


def periods(books: Books) -> list[PeriodRow]:
    with books.store.read() as index:
        found = periods_in(index)
    return [
        {"id": p.id, "start": str(p.start), "end": str(p.end), "status": "closed" if p.closed else "open"}
        for p in found
    ]


def counterparties(books: Books) -> list[CounterpartyRow]:
    with books.store.read() as index:
        found = index.directives("custom", records.COUNTERPARTY)
    return [
        {
            "id": record.id,
            "name": model.text(record.meta, "name") or record.id,
            "kind": model.text(record.meta, "kind") or "both",
            "tax_id": model.text(record.meta, "tax-id"),
            "active": records.INACTIVE not in record.meta,
            "description": model.text(record.meta, "description"),
            "aliases": model.series(record.meta, "alias"),
        }
        for record in found
    ]


def periods_in(index: Index) -> list[Period]:
    return [related.period_of(record) for record in index.directives("custom", records.PERIOD)]


def month(id: str) -> Period | None:
    """The calendar month that is written 2026-05."""
    if not re.fullmatch(r"[1-9][0-9]{3}-(0[1-9]|1[0-2])", id):
        return None
    start = datetime.date.fromisoformat(id + "-01")
    return Period(id, start, start.replace(day=calendar.monthrange(start.year, start.month)[1]))


def setup_of(index: Index, chart: Chart, counterparty_ids: Iterable[object] = ()) -> Setup:
    """What the rules need to know, with just these of the counterparties."""
    setup = Setup(chart.roots.assets, chart.roots.liabilities)
    setup.accounts = {account: entry.meta for account, entry in chart.opens.items()}
    setup.periods = periods_in(index)
    for record in related.company_records(index, counterparty_ids):
        setup.note(record.subject, record.id, record.date, record.meta)
    return setup
