"""The rules that one entry can break by itself: its accounts, branches, counterparty and period."""

import datetime
from collections.abc import Iterator, Sequence

from oled_bean.plugins import records
from oled_bean.plugins.records import AnyTransaction, Fault, Line, Setup


def faults(entry: AnyTransaction, setup: Setup) -> Iterator[Fault]:
    lines = records.lines_of(entry)
    is_closing = records.CLOSES_PERIOD in entry.meta
    # Closing has to drain an inactive account like any other.
    yield from line_faults(lines, setup, datetime.date.min if is_closing else entry.date)
    if records.number_of(entry):
        yield from period_faults(entry.date, setup)
        if not is_closing and "reverses" not in entry.meta:  # these two follow the entries that they answer
            yield from journal_faults(lines, setup)


def line_faults(lines: Sequence[Line], setup: Setup, on: datetime.date) -> Iterator[Fault]:
    """What holds for every entry, numbered or not."""
    for at, (account, _, _, branch, party) in enumerate(lines, 1):
        meta = setup.accounts.get(account)
        if meta and records.is_inactive(meta, on):
            yield Fault("inactive_account", f"account {account} is inactive", at)
        if not setup.is_company:
            continue
        if branch is not None and branch not in setup.branches:
            yield Fault("unknown_branch", f"there is no branch {branch!r} ({_branches(setup)})", at)
        if party is None:
            continue
        if party not in setup.counterparties:
            yield Fault("unknown_counterparty", f"there is no counterparty {party!r}", at)
        elif records.is_inactive(setup.counterparties[party], on):
            yield Fault("inactive_counterparty", f"counterparty {party} is inactive", at)


def period_faults(date: datetime.date, setup: Setup) -> Iterator[Fault]:
    if setup.is_company and not setup.period_of(date):
        yield Fault("no_period", f"no period holds {date} (`oled seed --year {date.year}` adds that year's months)")


def journal_faults(lines: Sequence[Line], setup: Setup) -> Iterator[Fault]:
    """What holds for a numbered journal."""
    if len(lines) < 2:
        yield Fault("too_few_lines", "a journal needs two or more lines")
    branches, currencies, parties = set(), set(), set()
    for at, line in enumerate(lines, 1):
        if not line.number:
            yield Fault("bad_amount", "the amount must be above zero", at)
        if line.branch is None and setup.is_company:
            yield Fault("missing_branch", f"the branch is missing ({_branches(setup)})", at)
        branches.add(line.branch)
        currencies.add(line.currency)
        parties.add(line.counterparty)
    for kind, found in (("branches", branches), ("currencies", currencies), ("counterparties", parties)):
        if len(found) > 1 and len(named := sorted(map(str, found - {None}))) > 1:
            yield Fault(f"mixed_{kind}", f"one journal cannot mix {kind}: {', '.join(named)}")


def _branches(setup: Setup) -> str:
    return f"the branches are {', '.join(sorted(setup.branches)[:20])}"
