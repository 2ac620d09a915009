"""Proof by printed totals, for a statement with no pair of balances."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal

from oled_bean.importers.proof import Verdict, against
from oled_bean.importers.tables.entries import Entry
from oled_bean.importers.tables.figures import Figure
from oled_bean.money import total


def check(
    entries: Sequence[Entry],
    moves: Sequence[Decimal],
    pages: Sequence[int | None],
    figures: Sequence[Figure],
    due: Sequence[Figure],
    pending: Decimal,
) -> Verdict | None:
    """Tied if the totals cover every row, and every total is accounted for.

    `due` are what a card's rows may come to. A total may include the `pending` rows, and then proves nothing.
    """
    totals = [figure for figure in figures if figure.role == "total" and figure.amount.number]
    printed = {abs(figure.amount.number) for figure in (*totals, *due)}
    if not printed:
        return None
    ways = [move > 0 for move in moves]
    groupings: list[Iterable[Hashable]] = [ways, [e.group for e in entries], [0] * len(moves), pages]
    sums = [_sums(keys, moves) for keys in groupings]
    explained = set().union(*sums, _sums(zip(pages, ways, strict=True), moves))
    counts = {len(moves), sum(ways), len(moves) - sum(ways)}
    odd = [
        f for f in totals if abs(f.amount.number) not in explained and not (f.amount.bare and f.amount.number in counts)
    ]
    if not odd and any(some and some <= printed for some in sums):
        return Verdict("tied")
    for figure in odd:
        size = abs(figure.amount.number)
        if figure.under_amounts and not {size - pending, size + pending} & explained and explained:
            nearest = min((sums[0] if len(totals) > 1 else explained) or explained, key=lambda found: abs(found - size))
            return Verdict("failed", failure=f"a total is printed as {against(size, nearest)}")
    return None


def _sums(keys: Iterable[Hashable], moves: Sequence[Decimal]) -> set[Decimal]:
    parts = defaultdict(list)
    for key, move in zip(keys, moves, strict=True):
        parts[key].append(move)
    return {abs(total(part)) for part in parts.values()} - {Decimal(0)}
