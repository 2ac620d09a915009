"""The usual slips that would leave a statement's rows out by just so much."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from oled_bean.importers.statement import Row
from oled_bean.redact import shortened

_MOST_ROWS_NAMED = 3


def likely(difference: Decimal, rows: Sequence[Row]) -> list[str]:
    """`difference` is what the rows lack, signed like them. Each row's reference is its transaction's id."""
    twins = [row for row in rows if row.amount == -difference]
    causes = [f"{_name(row)} may be there once too often" for row in twins[-_MOST_ROWS_NAMED:]]
    flipped = [row for row in rows if 2 * row.amount == -difference]
    causes += [f"{_name(row)} may have debit and credit swapped" for row in flipped[:_MOST_ROWS_NAMED]]
    causes += [*_misread(difference, rows)][:_MOST_ROWS_NAMED]
    return causes


def missing_row(difference: Decimal, *, is_debt: bool) -> str:
    words = ("a payment or refund", "a charge") if is_debt else ("money in", "money out")
    return f"a row of {abs(difference)} ({words[difference < 0]}) may be missing"


def _misread(difference: Decimal, rows: Sequence[Row]) -> Iterator[str]:
    for row in rows:
        right = row.amount + difference
        if right * row.amount <= 0:
            continue
        if right.normalize().as_tuple().digits == row.amount.normalize().as_tuple().digits:
            yield f"{_name(row)} may be {abs(right)}, with the decimal point misplaced"
        elif _swapped(f"{abs(row.amount):f}", f"{abs(right):f}"):
            yield f"{_name(row)} may be {abs(right)}, with two digits swapped"


def _swapped(one: str, other: str) -> bool:
    width = max(len(one), len(other))
    differing = [pair for pair in zip(one.zfill(width), other.zfill(width), strict=True) if pair[0] != pair[1]]
    return len(differing) == 2 and differing[0] == differing[1][::-1]


def _name(row: Row) -> str:
    return f"{row.date} “{shortened(row.description, 40)}” {abs(row.amount)} ({row.reference})"
