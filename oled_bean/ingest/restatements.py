"""One purchase at two amounts: once while it was pending, and once as it settled."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal

from oled_bean.books.statements import Covered
from oled_bean.importers.statement import Row
from oled_bean.ingest import wording
from oled_bean.ingest.candidates import USUAL_DRIFT, Candidate
from oled_bean.store.model import Entry, Transaction


def find(
    new: Covered, rows: Mapping[int, Row], free: Iterable[Candidate], sharing: Collection[str]
) -> dict[int, Candidate]:
    """Among the rows and postings that found no partner. `sharing` are the files seen to overlap the new one."""
    left: dict[tuple[str, ...], list[Candidate]] = defaultdict(list)
    for item in free:
        if item.files and not _is_transfer(item.entry):
            left[wording.words(item.text)[:2]].append(item)
    settled = {}
    for position, row in rows.items() if left else ():
        namesakes = left.get(wording.words(row.description)[:2], [])
        changed = (
            item for item in namesakes if _is_settlement(new, row, item) or _is_restated(new, row, item, sharing)
        )
        if earlier := next(changed, None):
            namesakes.remove(earlier)
            settled[position] = earlier
    return settled


def _is_transfer(entry: Entry) -> bool:
    """Whether another bank vouches for the amount too."""
    return isinstance(entry, Transaction) and (
        any(link.startswith("transfer-") for link in entry.links)
        or sum("source" in posting.meta for posting in entry.postings) > 1
    )


def _is_restated(new: Covered, row: Row, candidate: Candidate, sharing: Collection[str]) -> bool:
    """One day's row at two amounts, in files that are seen to overlap: a hold has settled, or a person changed it."""
    if row.date not in candidate.dates or not wording.same(row.description, candidate.text):
        return False
    old = max(candidate.files, key=lambda covered: covered.end)
    earlier, later = sorted((old, new), key=lambda covered: covered.end)
    return (
        old.file in sharing
        and row.amount * candidate.amount > 0
        and isinstance(candidate.entry, Transaction)
        and not earlier.tied
        and later.start < row.date < later.end
        and (earlier.start < row.date or earlier is old)
    )


def _is_settlement(new: Covered, row: Row, candidate: Candidate) -> bool:
    """A bill that was still pending at the end of one unproven export, and has its tip in a later file."""
    old = max(candidate.files, key=lambda covered: covered.end)
    earlier, date = (old, min(candidate.dates)) if old.end < new.end else (new, row.date)
    pending, final = (candidate.amount, row.amount) if earlier is old else (row.amount, candidate.amount)
    return (
        old.end != new.end
        and not earlier.tied
        and (earlier.end - date).days <= USUAL_DRIFT
        and all(abs(other - row.date).days <= USUAL_DRIFT for other in candidate.dates)
        and (new if earlier is old else old).start < date
        and pending < 0
        and 1 < final / pending <= Decimal("1.4")
    )
