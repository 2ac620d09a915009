"""MT940 and CAMT files hold runs of short statements, often one a day, each between two dated balances."""

import datetime
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from oled_bean.importers import proof
from oled_bean.importers.exchange import fields
from oled_bean.importers.statement import Row, Statement

_DAY = datetime.timedelta(1)


class Balance(NamedTuple):
    number: Decimal
    date: datetime.date | None


def proved(
    frame: Statement, booked: Sequence[tuple[datetime.date, Row]], opening: Balance | None, closing: Balance | None
) -> Statement:
    """`frame` holds what else is known of the statement. Each row comes with its booking day."""
    rows = fields.oldest_first(booked)
    verdict = proof.prove(rows, opening and opening.number, closing and closing.number)
    start, end = frame.start, frame.end or (closing and closing.date)
    if not start and opening and (start := opening.date):
        # Banks date an opening either on the period's first day or on the day before. Only a row shows which.
        start += _DAY * (start != end and all(day > start for day, _ in booked))
    if start and end and start > end:
        start = None
    failure = verdict.failure and (f"in the statement to {end} " if end else "") + verdict.failure
    return frame._replace(
        rows=rows,
        proof=verdict.proof,
        start=start,
        end=end,
        opening=verdict.opening,
        closing=verdict.closing,
        failure=failure,
    )


def joined(statements: Iterable[Statement]) -> list[Statement]:
    """Each account's statements in order, with those of one month as one. A break between two fails the later."""
    accounts: dict[tuple[str | None, str | None], list[Statement]] = {}
    for statement in statements:
        accounts.setdefault((statement.number, statement.currency), []).append(statement)
    result: list[Statement] = []
    for run in accounts.values():
        if all(statement.end for statement in run):
            run.sort(key=lambda statement: statement.end or datetime.date.min)
        run[1:] = map(_following, run, run[1:], strict=False)
        for month, group in groupby(run, _tied_month):
            some = list(group)
            result += [_as_one(some)] if month else some
    return result


def _following(earlier: Statement, later: Statement) -> Statement:
    if later.proof != "tied" or earlier.closing in (None, later.opening):
        return later
    failure = (
        f"the statement to {earlier.end} closes at {earlier.closing:,f}, but the next opens at {later.opening:,f},"
        " so one is missing or repeated"
    )
    return later._replace(proof="failed", failure=failure)


def _tied_month(statement: Statement) -> str | None:
    return str(statement.end)[:7] if statement.proof == "tied" and statement.end else None


def _as_one(run: Sequence[Statement]) -> Statement:
    return run[-1]._replace(
        rows=[row for statement in run for row in statement.rows],
        start=run[0].start,
        opening=run[0].opening,
        pending=sum(statement.pending for statement in run),
    )
