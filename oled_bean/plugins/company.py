"""The rules of journals and periods, run on Beancount's entries."""

import datetime
import itertools
from collections.abc import Iterator
from typing import Any

from beancount.core import data

from oled_bean.plugins import journals, periods, records, relations
from oled_bean.plugins.records import Fault, Period, Setup
from oled_bean.plugins.violation import Violation, violation


def journals_and_periods(entries: list[Any], options: dict[str, Any]) -> Iterator[Violation]:
    setup = Setup(options["name_assets"], options["name_liabilities"])
    transactions, opens, period_records = [], [], []
    for entry in entries:
        kind = type(entry)
        if kind is data.Transaction:
            transactions.append(entry)
        elif kind is data.Open:
            setup.accounts[entry.account] = entry.meta
            opens.append(entry)
        elif kind is data.Custom and entry.values:
            setup.note(entry.type, str(entry.values[0].value), entry.date, entry.meta)
            if entry.type == records.PERIOD:
                period_records.append(entry)
    transactions.sort(key=lambda entry: entry.date)  # an earlier plugin may have added some out of order

    has_inactive = any(records.INACTIVE in meta for meta in setup.accounts.values())
    for entry in transactions if setup.is_company or has_inactive else (t for t in transactions if "journal" in t.meta):
        for fault in journals.faults(entry, setup):
            yield _blame(entry, fault)
    yield from itertools.starmap(_blame, relations.faults(transactions, setup))
    for entry in opens if setup.is_company else ():
        if "branch" in entry.meta and entry.meta["branch"] not in setup.branches:
            yield violation(entry, f"The default branch of {entry.account}, {entry.meta['branch']!r}, is no branch")
    for record, period, earlier in zip(period_records, setup.periods, [None, *setup.periods], strict=False):
        if problem := _malformed(record, period, earlier):
            yield violation(record, f"Period {period.id} {problem}")
        for culprit, fault in periods.faults(period, transactions) if period.closed else ():
            way_out = "correct it with a journal in an open period"
            way_out = way_out if setup.is_company else f"reopen it with `oled close --period {period.id} --reopen`"
            yield violation(culprit or record, f"{fault.message[0].upper()}{fault.message[1:]}; {way_out}")


def unbroken_history(entries: list[Any], _: dict[str, Any]) -> Iterator[Violation]:
    """Journals run from JE-0001 with no gap or repeat, and what was closed stays so. No slice could show these."""
    kept = [entry for entry in entries if "journal" in entry.meta and type(entry) is data.Transaction]
    numbered = [(int(number[3:]), entry) for entry in kept if (number := records.number_of(entry))]
    if not numbered:
        return
    customs = (entry for entry in entries if type(entry) is data.Custom and entry.type == records.PERIOD)
    closed = {entry.values[0].value for entry in customs if entry.values and entry.meta.get("status") == "closed"}
    last = 0
    for count, entry in sorted(numbered, key=lambda pair: pair[0]):
        if count == last:
            yield violation(entry, f"Two journals are numbered {records.numbered(count)}")
        elif count > last + 1:
            yield violation(
                entry, f"Journal {records.numbered(last + 1)} is missing; restore it, and reverse it instead"
            )
        last = count
        if (period := entry.meta.get(records.CLOSES_PERIOD)) and period not in closed:
            yield violation(entry, f"{records.numbered(count)} closed period {period}, which cannot be reopened")


def _malformed(record: Any, period: Period, earlier: Period | None) -> str | None:
    if not isinstance(record.meta.get("end"), datetime.date) or period.end < period.start:
        return "needs an `end` date, on or after its start"
    if record.meta.get("status") not in ("open", "closed"):
        return 'needs a `status` of "open" or "closed"'
    return f"overlaps period {earlier.id}" if earlier and earlier.end >= period.start else None


def _blame(entry: Any, fault: Fault) -> Violation:
    return violation(entry, f"{records.number_of(entry) or f'“{entry.narration}” of {entry.date}'}: {fault.message}")
