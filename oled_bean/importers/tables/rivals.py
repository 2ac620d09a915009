"""A second column of figures that could be the amount, or add to it, although its heading does not say so."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import permutations

from oled_bean.importers.tables import headings
from oled_bean.importers.tables.columns import Columns
from oled_bean.importers.tables.content import Column

_MOST_FIGURES = 8


def find(choice: Columns, columns: Sequence[Column]) -> int | None:
    if choice.rival is not None or choice.amount is None:
        return choice.rival
    amount = columns[choice.amount]
    others = [c for c in columns if c.has_decimals and any(c.used) and c is not amount and c.role != "balance"]
    others = others[:_MOST_FIGURES]
    found = _in_a_sum(amount, others)
    if not (found or amount.says & headings.CHARGED):
        converts = any((c.is_currency or c.role == "foreign") and len(set(c.cells)) > 1 for c in columns)
        found = _converted(amount, others) or (None if converts else _like_a_fee(amount, others))
        found = found or _withheld(amount, others)
    return found.at if found else None


def _sizes(column: Column) -> list[Decimal]:
    return [abs(amount.number) if amount else Decimal(0) for amount in column.amounts]


def _converted(amount: Column, others: Sequence[Column]) -> Column | None:
    """One that repeats the amount on most rows may be what the account was charged."""
    for column in () if amount.is_local else others:
        if not column.role or column.says >= {"other", "amount"}:
            pairs = zip(column.amounts, amount.amounts, strict=True)
            same = [abs(own.number) == abs(other.number) for own, other in pairs if own and other and own.number]
            if len(same) <= 2 * sum(same) < 2 * len(same):
                return column
    return None


def _in_a_sum(amount: Column, others: Sequence[Column]) -> Column | None:
    """Two columns that always differ by a third are gross and net. Only the third's heading says which was paid."""
    own = _sizes(amount)
    for other, gap in permutations(others, 2):
        if gap.role not in ("", "other"):
            continue
        rows = [row for row in zip(own, _sizes(other), _sizes(gap), strict=True) if row[0] and row[1]]
        if any(c for _, _, c in rows) and all(abs(a - b) == c and 2 * c < max(a, b) for a, b, c in rows):
            # A tax is inside the larger. So is anything else that is added to money going out.
            spent = all(own and own.number < 0 for own, used in zip(amount.amounts, gap.used, strict=True) if used)
            inside = (spent or gap.role == "other") and all(a >= b for a, b, _ in rows)
            if not inside and (gap.role or "net" not in amount.says):
                return other
    return None


def _withheld(amount: Column, others: Sequence[Column]) -> Column | None:
    """A tax that is inside an amount has its sign. One that is negative beside money in is still to come off it."""
    for column in (column for column in others if column.role == "other"):
        pairs = [(a.number, b.number) for a, b in zip(column.amounts, amount.amounts, strict=True) if a and b]
        if any(0 < -2 * part < whole and not part * 100 % 1 for part, whole in pairs):
            return column
    return None


def _like_a_fee(amount: Column, others: Sequence[Column]) -> Column | None:
    """Zero or blank on some rows, and a small part of the amount on the rest. A rate has more decimals."""
    for column in others:
        if not column.role and not all(column.used):
            pairs = [(fee, size) for fee, size in zip(_sizes(column), _sizes(amount), strict=True) if fee]
            if all(5 * fee <= size and not fee * 100 % 1 for fee, size in pairs):
                return column
    return None
