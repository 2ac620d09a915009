"""Making one entry of two that stand for the same row."""

from typing import NamedTuple

from oled_bean.books import names, questions, statements
from oled_bean.books.statements import Covered
from oled_bean.books.transactions import edits, removing, rows
from oled_bean.errors import Invalid
from oled_bean.ingest import dating, periods
from oled_bean.store.change import Change
from oled_bean.store.index import Index
from oled_bean.store.model import Transaction

_UNKNOWN, _GUESSED, _CHOSEN, _PAIRED = range(4)  # how much is known about an entry


class Place(NamedTuple):
    """A posting: its entry's key, and its position there."""

    key: int
    position: int


def fold_entries(change: Change, one: Place, other: Place, known: list[Covered]) -> None:
    """Of two entries for one row, the one that more is known about stays, and cites the other's files too."""
    index = change.index
    if not index.entry(one.key) or not index.entry(other.key):
        raise Invalid("one entry stands for several rows that both accounts hold", "delete it in one of them first")
    lost, kept = sorted((one, other), key=lambda place: _worth(index, place))
    loser = entry_at(index, lost)
    if _worth(index, lost) == _PAIRED:
        hint = f"delete one of them, such as with `oled transactions delete {loser.id} --yes`"
        raise Invalid(f"{loser.id} and {entry_at(index, kept).id} are one row, but each is part of a transfer", hint)
    edits.withdraw_pair_questions(change, loser)
    change.remove(loser)
    entry = entry_at(index, kept)
    posting = removing.with_rows_of(entry.postings[kept.position], loser.postings[lost.position])
    entry = change.replace(entry.with_posting(kept.position, posting)._replace(tags=entry.tags | loser.tags))
    cited = statements.cited_files(loser.postings[lost.position])
    proofs = [item for item in known if item.file in cited and periods.is_proved(item) and item.holds(loser.date)]
    if not all(covered.holds(entry.date) for covered in proofs):
        dating.redate(change, entry, kept.position, loser.date)


def _worth(index: Index, place: Place) -> int:
    entry = entry_at(index, place)
    others = [posting for at, posting in enumerate(entry.postings) if at != place.position]
    if rows.transfer_links(entry) or any(statements.sources(posting.meta) for posting in others):
        return _PAIRED
    waiting = (*questions.uncategorized_accounts(index), f"{index.roots.assets}:{names.TRANSFERS[1]}")
    if all(posting.account in waiting for posting in others):
        return _UNKNOWN
    return _GUESSED if "by" in entry.meta else _CHOSEN


def entry_at(index: Index, place: Place) -> Transaction:
    entry = index.entry(place.key)
    assert isinstance(entry, Transaction)
    return entry
