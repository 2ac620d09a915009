"""Whether a merchant's earlier entries settle where the next one goes."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import groupby

from oled_bean.books.categories.history import Vote

_CLEAR_SHARE = 0.8


def winner(votes: Sequence[Vote], number: Decimal) -> str | None:
    """`votes` are newest first. None means that they disagree."""
    runs = [(account, len(list(run))) for account, run in groupby(vote.account for vote in votes)]
    if len(runs) < 2:
        return runs[0][0] if runs else None
    (latest, streak), earlier = runs[0], {account for account, _ in runs[1:]}
    # One biller may take two fixed sums for two things.
    same_sum = [vote.account for vote in votes if vote.number == number]
    is_change = latest not in earlier and (streak > 2 or (votes[0].imported and len(earlier) == 1))
    if len(same_sum) > 1 and len(set(same_sum)) == 1 and (not is_change or _has_fixed_sums(votes)):
        return same_sum[0]
    if is_change:  # a correction, or a change of mind
        return latest
    favourite, count = Counter(vote.account for vote in votes).most_common(1)[0]
    return favourite if count >= _CLEAR_SHARE * len(votes) and favourite in (latest, votes[1].account) else None


def _has_fixed_sums(votes: Sequence[Vote]) -> bool:
    return (
        len({(vote.account, vote.number) for vote in votes}) == len({vote.number for vote in votes}) <= len(votes) / 2
    )
