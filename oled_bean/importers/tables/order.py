"""The orders in which a bank may have applied its rows, for checking running balances."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby, pairwise

type Days = tuple[datetime.date, datetime.date | None]  # a row's date, and its posting date


def candidates(days: Sequence[Days], balanced: bool) -> list[list[int]]:
    """As printed or newest first; and by date, for banks that turn the days round but not the rows within a day."""
    forward = list(range(len(days)))
    steps = [(a[0] > b[0]) - (a[0] < b[0]) for a, b in pairwise(days)]
    both = [forward[::-1], forward] if sum(steps) > 0 else [forward, forward[::-1]]
    if not balanced:
        return [sorted(both[0], key=lambda at: days[at][0])]
    # Running against the dates could tie only by chance.
    orders = both[:1] if len(set(steps) - {0}) == 1 else both[:]
    for which in (0, 1):
        for order in both:
            by_date = sorted(order, key=lambda at: days[at][which] or days[at][0])
            if by_date not in orders:
                orders.append(by_date)
    return orders


def chained(days: Sequence[Days], moves: Sequence[Decimal], balances: Sequence[Decimal]) -> list[int] | None:
    """Some banks list a day's rows in any order. Each row's balance, less its amount, names the row before it."""
    order: list[int] = []
    for _, members in groupby(sorted(range(len(days)), key=lambda at: days[at][0]), key=lambda at: days[at][0]):
        day = list(members)
        after = {balances[at] - moves[at]: at for at in day}
        starts = after.keys() - {balances[at] for at in day}
        balance = balances[order[-1]] if order else next(iter(starts), None)
        for _ in day:
            if balance is None or balance not in after:
                return None
            order.append(after.pop(balance))
            balance = balances[order[-1]]
    return order
