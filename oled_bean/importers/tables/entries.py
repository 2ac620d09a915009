"""Sorting a table's records into transactions, pending rows, balance lines and lines that make no sense."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.importers import amounts, dates
from oled_bean.importers.amounts import Amount
from oled_bean.importers.dates import Stamp
from oled_bean.importers.document import Table
from oled_bean.importers.tables import headings
from oled_bean.importers.tables.cells import Reader, cell, is_pending
from oled_bean.importers.tables.columns import Columns
from oled_bean.importers.tables.summaries import (
    BALANCES,
    has_opening,
    is_dated_balance,
    is_dated_total,
    is_labelled,
    is_only_a_label,
)
from oled_bean.importers.vocabulary import FLOW, LABELS

_WORD = re.compile(r"[^\W\d_]{2}")
# How sure it is that a record with no date of its own is a transaction. A lookalike begins as a total does.
DATED, SAME_DAY, LOOKALIKE, CHARGE, STRAY = range(5)


class Entry(NamedTuple):
    line: int
    group: tuple[int, str]  # its table and section
    stamp: Stamp | None
    posted: Stamp | None
    amount: Amount
    balance: Amount | None
    description: str
    words: str  # the cells that name its type
    standing: int = DATED
    pending: bool = False
    unbooked: bool = False  # its booking date is blank
    counterparty: str | None = None
    reference: str | None = None
    unit: str | None = None
    account: str | None = None
    foreign: tuple[Decimal, str] | None = None
    direction: str = ""  # its cell in the column of directions
    odd_status: bool = False  # it says neither that the row went through, nor that it did not


class Sorted(NamedTuple):
    entries: list[Entry]
    unread: list[int]  # lines that look like transactions, but whose date or amount makes no sense
    blank: list[int]  # dated lines with no amount: notices, if the figures tie without them


def read(table: Table, number: int, columns: Columns, mark: str, paged: bool) -> Sorted:
    reader = Reader(table, columns, mark, paged)
    entries: list[Entry] = []
    unread, blank = [], []
    last: Stamp | None = None
    subtotal = ""  # "Total paid out", where a day's total heads its rows
    resumed = False  # such a total, with no date of its own, has not ended the day
    reach = -2  # the last line of the latest entry, whose description may run on below it
    for position, record in enumerate(table.records):
        printed = cell(record, columns.date)
        stamp, posted = dates.parse(printed, True), dates.parse(cell(record, columns.posted), True)
        amount, balance = reader.amount(record), reader.balance(record)
        pending = is_pending(record, columns) or reader.is_flagged(record)
        description = " ".join(dict.fromkeys(filter(None, (record.cells[at] for at in columns.description))))
        dated = bool(stamp or posted)
        if dated and not (paged or balance) and columns.balance is not None:
            # A row that the balance has not taken in yet may say so anywhere, or have its amount set aside.
            pending |= "unsettled" in FLOW(" ".join([description, *(record.cells[at] for at in columns.kinds)]))
        garbled = not amount and any(not amounts.is_blank(record.cells[at]) for at in columns.money)
        if dated and not (paged or amount or garbled) and reader.is_unbooked(record):
            amount, pending = Amount(Decimal(0)), True
        last = stamp or posted or last
        at_edge = paged or position < 2 or position >= len(table.records) - 2
        if dated and is_dated_total(description, paged):
            subtotal = description
            continue
        is_last = position == len(table.records) - 1
        if dated and not paged and is_last and reader.sums_up(record, [entry.amount for entry in entries]):
            continue
        if not dated and subtotal and last and is_dated_total(description, paged) and FLOW(description):
            subtotal, resumed = description, True  # the same day's other total
            continue
        subtotal = "" if dated else subtotal
        labelled = not dated and is_labelled(record)
        resumed &= not (dated or labelled)
        if labelled and (
            not amount
            or columns.balance is None
            or record.adrift
            or not last
            or is_only_a_label(" ".join(record.cells))
        ):
            continue
        if dated and (
            is_dated_balance(record, description, at_edge) if amount else LABELS(" ".join(record.cells)) & BALANCES
        ):
            # With no opening balance to answer to, "New balance" at the edge of an export may yet be the shop.
            if amount and not paged and "new balance" in description.lower() and not has_opening(table):
                unread.append(record.line)
            continue
        if record.slipped:
            unread.append(record.line)
            continue
        if not amount:
            if dated and not pending and not paged and (garbled or reader.has_stray_money(record)):
                unread.append(record.line)
            elif balance and entries and not entries[-1].balance and paged and not record.adrift:
                entries[-1] = entries[-1]._replace(balance=balance)
            elif garbled and dated and not pending:
                unread.append(record.line)
            elif dated and description and not (pending or paged):
                blank.append(record.line)
            elif entries and not (dated or paged or printed) and record.line == reach + 1 and description:
                entries[-1] = entries[-1]._replace(description=f"{entries[-1].description} {description}".strip())
                reach = record.line
            continue
        if not dated and not pending and not paged and (not amounts.is_blank(printed) or not last):
            if amount.number and not LABELS(" ".join(record.cells)):
                unread.append(record.line)
            continue
        standing = DATED if dated or pending else LOOKALIKE if labelled else SAME_DAY
        if standing and ((record.adrift and not resumed) or not last):
            standing = CHARGE if len(description) < 100 and "charge" in LABELS(description) else STRAY
        reach = record.line
        entries.append(
            Entry(
                record.line,
                (number, subtotal or record.section or reader.title),
                last if standing <= LOOKALIKE else None,
                posted if stamp else None,
                amount,
                balance,
                description or " ".join(record.cells[at] for at in columns.kinds).strip(),
                " ".join(cell(record, at) for at in (*columns.kinds, columns.direction)).strip(),
                standing,
                pending,
                reader.is_unbooked(record),
                cell(record, columns.counterparty) or None,
                cell(record, columns.reference).strip("'*") or None,
                reader.unit(record, amount),
                cell(record, columns.account).strip("'") or None,
                reader.foreign(record, description, amount),
                cell(record, columns.direction),
                reader.has_odd_status(record),
            )
        )
    if not paged:
        unread += _out_of_place(table, entries, reader)
    return Sorted(entries, unread, blank)


def _out_of_place(table: Table, entries: Sequence[Entry], reader: Reader) -> list[int]:
    """Rows that read well enough one by one, and that the rest of their table gives away."""
    records = {record.line: record for record in table.records}
    rows = [records[entry.line] for entry in entries]
    # A row of 0.00 may have its money in a column whose heading is not known.
    zeros = [records[entry.line] for entry in entries if not (entry.amount.number or entry.pending)]
    named = [at for at, heading in enumerate(table.headings) if headings.role(heading) and len(zeros) < len(rows)]
    if stray := [record.line for record in zeros if reader.has_stray_money(record, named)]:
        return stray
    if any(table.headings) or len(rows) < 3 or reader.columns.balance is not None:
        return []
    # With no header, a balance may stand first or last with nothing to mark it but the words that it lacks.
    return [
        edge.line
        for edge in (rows[0], rows[-1])
        if not any(_WORD.search(text) for text in edge.cells)
        and all(any(map(_WORD.search, row.cells)) for row in rows if row is not edge)
    ]
