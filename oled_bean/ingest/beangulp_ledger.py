"""A plain list of Beancount entries, made to answer what ingestion asks of a ledger: which account, and what is new."""

import datetime
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from decimal import Decimal
from pathlib import Path

from beancount.core import data
from beangulp.extract import DUPLICATE

from oled_bean.books.names import Chart
from oled_bean.books.statements import Covered
from oled_bean.importers.statement import Row, Statement
from oled_bean.ingest import accounts, candidates, currencies, matching, periods
from oled_bean.ingest.candidates import Candidate
from oled_bean.ingest.matching import Matches
from oled_bean.store import beans, database, fill, model
from oled_bean.store.beans import Bean
from oled_bean.store.index import Index, Roots

# Without it, the last coffee of one export would pass for the first coffee of the next.
PERIOD_KEY = "statement"
ROOTS = Roots("Assets", "Liabilities", "Equity", "Income", "Expenses")  # beangulp hands over no options
_PERIOD = re.compile(r"(\d{4}-\d\d-\d\d) to (\d{4}-\d\d-\d\d) (\S*)")
_REACH = datetime.timedelta(120)  # how far from a statement an entry of its rows may have been re-dated


def period_text(covered: Covered) -> str:
    return f"{covered.start} to {covered.end} {covered.layout}"


def place(existing: Sequence[Bean], statement: Statement, wishes: accounts.Wishes) -> tuple[str, str]:
    """The statement's account and currency."""
    known = [bean for bean in existing if not isinstance(bean, data.Open) or bean.account.split(":")[0] in ROOTS]
    with _indexed(known, periods.first_day(statement), periods.last_day(statement)) as index:
        chart = Chart(index)
        account = wishes.account or accounts.recognize(index, chart, statement, statement.currency or wishes.currency)
        held_in = accounts.currencies_of(index, chart, account) if account else []
        currency = currencies.settle(statement, wishes.currency, held_in, wishes.usual_currency)
        # An entry added by hand or in Fava leaves no number on its account, so the name has to find it again.
        return account or new_name(statement, currency), currency


def new_name(statement: Statement, currency: str) -> str:
    with _indexed([], datetime.date.today(), datetime.date.today()) as index:
        return accounts.new_name(Chart(index), statement, currency)


def match(existing: Sequence[Bean], covered: Covered, rows: Sequence[Row]) -> Matches:
    """Each candidate's `entry.key` is its place in `existing`, counted from 1."""
    with _indexed(existing, covered.start, covered.end, covered.account) as index:
        found = [_with_period(candidate, covered) for candidate in candidates.near(index, covered, set())]
        return matching.match(index, covered, rows, found)


def _with_period(candidate: Candidate, new: Covered) -> Candidate:
    period = _PERIOD.fullmatch(model.text(candidate.entry.meta, PERIOD_KEY) or "")
    if candidate.files or not period:
        return candidate
    try:
        start, end = map(datetime.date.fromisoformat, period.group(1, 2))
    except ValueError:  # mistyped by hand
        return candidate
    return candidate._replace(files=[Covered("", new.account, new.currency, start, end, layout=period[3])])


@contextmanager
def _indexed(
    existing: Sequence[Bean], start: datetime.date, end: datetime.date, account: str | None = None
) -> Iterator[Index]:
    first, last = start - _REACH, end + _REACH
    placed = []
    for key, bean in enumerate(existing, 1):
        if isinstance(bean, data.Transaction):
            if not first <= bean.date <= last or DUPLICATE in bean.meta:
                continue
            # What other importers extracted in the same run has not been booked, so it may lack amounts.
            postings = [
                posting._replace(cost=None, price=None)
                for posting in bean.postings
                if account in (None, posting.account) and isinstance(getattr(posting.units, "number", None), Decimal)
            ]
            if postings:
                placed.append(fill.Placed(beans.ours(bean._replace(postings=postings), key), 0))
        elif isinstance(bean, data.Open | data.Balance | data.Custom):
            placed.append(fill.Placed(beans.ours(bean, key), 0))
    with closing(sqlite3.connect(":memory:")) as connection:
        database.prepare(connection, Path())
        index = Index(connection)
        fill.set_fact(index, "roots", ROOTS)
        fill.put(index, placed)
        yield index
