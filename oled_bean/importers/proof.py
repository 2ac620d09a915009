"""Whether a statement's own figures confirm its rows."""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.importers.statement import Proof, Row
from oled_bean.money import total
from oled_bean.redact import shortened


class Printed(NamedTuple):
    """The balances that a file prints for one end of a period, from the holder's side."""

    certain: Sequence[Decimal] = ()  # labelled as this very thing: one of them must agree
    possible: Sequence[Decimal] = ()  # may be something else: they can confirm, but not contradict


class Verdict(NamedTuple):
    proof: Proof
    opening: Decimal | None = None
    closing: Decimal | None = None
    failure: str | None = None
    reached: int = 0  # how many running balances held
    sealed: bool = False  # printed balances at both ends agree, so no row can be missing


def prove(rows: Sequence[Row], opening: Decimal | None = None, closing: Decimal | None = None) -> Verdict:
    """For a format that states its balances outright. The rows are oldest first."""
    first, last = (Printed([] if figure is None else [figure]) for figure in (opening, closing))
    return check([row.amount for row in rows], [row.balance for row in rows], first, last, lambda at: name(rows[at]))


def name(row: Row) -> str:
    return f"{row.date} {shortened(row.description, 40)!r}" + (f" on page {row.page}" if row.page else "")


def check(
    moves: Sequence[Decimal],
    balances: Sequence[Decimal | None],
    openings: Printed,
    closings: Printed,
    name_row: Callable[[int], str],
) -> Verdict:
    first = next((at for at, balance in enumerate(balances) if balance is not None), None)
    if first is None:
        return _by_ends(total(moves), openings, closings)
    opening = running = (balances[first] or 0) - total(moves[: first + 1])
    pinned = opening in openings.certain and opening + total(moves) in closings.certain
    reached = -1
    for at, (move, balance) in enumerate(zip(moves, balances, strict=True)):
        running += move
        if balance is not None:
            if balance != running and not (pinned and _is_clipped(balance, running)):
                failure = f"after {name_row(at)} the balance is printed as {against(balance, running)}"
                return Verdict("failed", _first(openings), _first(closings), failure, reached)
            reached += 1
    confirmed = []
    for what, figure, printed in (("opening", opening, openings), ("closing", running, closings)):
        if printed.certain and figure not in printed.certain:
            nearest = min(printed.certain, key=lambda other: abs(other - figure))
            failure = f"the {what} balance is printed as {against(nearest, figure)}"
            return Verdict("failed", _first(openings), _first(closings), failure, reached)
        confirmed.append(figure in printed.certain or figure in printed.possible)
    # A closing balance that repeats the last running one says nothing of the amounts.
    checks = reached + confirmed[0] + (confirmed[1] and balances[-1] is None)
    if not checks or not (confirmed[1] or balances[-1] is not None):
        return Verdict("none", closing=balances[-1], reached=reached)
    return Verdict("tied", opening, running, None, reached, all(confirmed))


def _is_clipped(printed: Decimal, computed: Decimal) -> bool:
    """A narrow cell cuts off leading digits. That is forgiven only where the opening and closing prove every row."""
    return abs(printed) >= 100 and f"{abs(computed):f}".endswith(f"{abs(printed):f}") and abs(printed) != abs(computed)


def _by_ends(change: Decimal, openings: Printed, closings: Printed) -> Verdict:
    starts, ends = openings.certain or openings.possible, closings.certain or closings.possible
    for opening in starts:
        # With no net change, one figure could pass for both ends.
        if opening + change in ends and (change or openings.certain or closings.certain):
            return Verdict("tied", opening, opening + change, sealed=True)
    if openings.certain and ends:
        opening, closing = openings.certain[0], min(ends, key=lambda end: abs(end - openings.certain[0] - change))
        return Verdict(
            "failed", opening, closing, f"the closing balance is printed as {against(closing, opening + change)}"
        )
    return Verdict("none", _first(openings), _first(closings))


def _first(printed: Printed) -> Decimal | None:
    return printed.certain[0] if printed.certain else None


def against(printed: Decimal, computed: Decimal) -> str:
    return f"{printed + 0:,f}, but the rows give {computed + 0:,f}: a difference of {abs(printed - computed):,f}"
