"""A closed period's digest: what its entries' dates, accounts, amounts and branches were when it closed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from hashlib import sha256
from operator import attrgetter

from oled_bean.plugins import records
from oled_bean.plugins.records import AnyTransaction, Fault, Period

_MODULUS = 1 << 96
_DATE = attrgetter("date")


def figures(entry: AnyTransaction) -> str:
    """What closing fixes about an entry. Its words, notes and sources may still change."""
    lines, usual = [], records.usual_branch(entry)
    for posting in entry.postings:
        units, branch = getattr(posting, "units", posting), posting.meta.get("branch", usual) if posting.meta else usual
        lines.append(f"{posting.account} {units.number.normalize()!s} {units.currency} {branch}")
    lines.sort()
    return f"{entry.date!s} {' '.join(lines)}"


def sealed(period: Period, entries: Sequence[AnyTransaction]) -> Period:
    """The period, closed on these entries of its own."""
    covered = _covered(entries)
    return period._replace(closed=True, digest=_written(sum(map(_hash, covered))), entries=len(covered))


def faults(period: Period, in_order: Sequence[AnyTransaction]) -> Iterator[tuple[AnyTransaction | None, Fault]]:
    """With the entry to blame, where the digest gives it away."""
    own = in_order[bisect_left(in_order, period.start, key=_DATE) : bisect_right(in_order, period.end, key=_DATE)]
    if not period.entries:
        # Its history is kept elsewhere, so it takes the balances that the first statements bring forward.
        own = [entry for entry in own if not ("balancing" in entry.meta and "opening" in entry.tags)]
    now = sealed(period, own)
    if now.digest == period.digest:
        return
    # The digest is a sum, so a single added entry is the difference.
    hashes = list(map(_hash, own := _covered(own)))
    whole = sum(hashes)
    culprit = next((e for e, part in zip(own, hashes, strict=True) if _written(whole - part) == period.digest), None)
    if culprit:
        what = f"“{culprit.narration}” of {culprit.date} was not in it"
    elif now.entries == period.entries:
        what = f"an entry's date, account, amount or branch differs from then (now {now.digest})"
    else:
        what = f"it had {period.entries} entries then, not {now.entries} (now {now.digest})"
    yield culprit, Fault("closed_period", f"period {period.id} is closed, and {what}")


def _covered(entries: Sequence[AnyTransaction]) -> list[AnyTransaction]:
    """Beancount pads after the plugins have run, so padding is left out on the write path too."""
    return [entry for entry in entries if entry.flag != "P" or not entry.narration.startswith("(Padding")]


def _hash(entry: AnyTransaction) -> int:
    return int.from_bytes(sha256(figures(entry).encode(errors="replace")).digest())


def _written(sum_of_hashes: int) -> str:
    return f"sha256:{sum_of_hashes % _MODULUS:024x}"
