"""Rows that two accounts both hold, because they are one account under two names."""

from typing import NamedTuple

from oled_bean.books import asking, names, questions, statements
from oled_bean.books.statements import Covered
from oled_bean.books.transactions import edits, removing, rows
from oled_bean.errors import Invalid
from oled_bean.importers.statement import Row
from oled_bean.ingest import dating, matching, periods
from oled_bean.ingest.posting import possible_duplicate
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.index import Index
from oled_bean.store.model import Transaction

_UNKNOWN, _GUESSED, _CHOSEN, _PAIRED = range(4)  # how much is known about an entry


class Place(NamedTuple):
    """A posting: its entry's key, and its position there."""

    key: int
    position: int


class _Pairs(NamedTuple):
    sure: dict[Place, Place]
    doubtful: dict[Place, Place]


def fold(change: Change, source: str, target: str) -> tuple[list[Covered], int]:
    """Match each account's rows against the other's postings, as ingestion would have done had it known.

    Returns the source's statements as they fit in among the target's, not yet saved, and how many rows were shared.
    """
    index, pairs = change.index, _Pairs({}, {})
    staying, arriving = statements.of_account(index, target), []
    for covered in statements.of_account(index, source):
        fitted, apart = periods.fit_in(change, covered._replace(account=target), list(rows_of(index, covered).values()))
        arriving.append(fitted)
        _match(index, covered, fitted, matching.candidates(index, fitted, apart), pairs)
    for covered in staying if any(part.postings for part in index.totals(under=source)) else ():
        there = covered._replace(account=source)
        typed = [candidate for candidate in matching.candidates(index, there, set()) if not candidate.files]
        _match(index, covered, there, typed, pairs)
    settled = {*pairs.sure, *pairs.sure.values()}
    for one, other in pairs.doubtful.items():
        if settled.isdisjoint((one, other)):
            entry = entry_at(index, one)
            change.replace(asking.with_question(entry, possible_duplicate(entry.id, entry_at(index, other))))
    for one, other in pairs.sure.items():
        _fold(change, one, other, [*arriving, *staying])
    return arriving, len(pairs.sure)


def _match(index: Index, own: Covered, there: Covered, candidates: list[matching.Candidate], pairs: _Pairs) -> None:
    """`there` is the statement as if it were the other account's. A posting pairs once."""
    taken = {*pairs.sure, *pairs.sure.values()}
    pool = [
        candidate
        for candidate in candidates
        if isinstance(candidate.entry, Transaction) and own.account not in model.accounts_of(candidate.entry)
        if Place(candidate.entry.key, candidate.position) not in taken
    ]
    found = {place: row for place, row in rows_of(index, own).items() if place not in taken} if pool else {}
    matches, places = matching.match(index, there, list(found.values()), pool), list(found)
    for kept, matched in ((pairs.sure, matches.sure), (pairs.doubtful, matches.doubtful)):
        kept.update({places[at]: Place(item.entry.key, item.position) for at, item in matched.items()})
    for at, candidate in matches.settled.items():
        row = found[places[at]]
        raise Invalid(
            f"“{row.description}” of {row.date} is {row.amount} in {own.account},"
            f" and {candidate.amount} in {there.account}",
            "first remove the one that was still pending, with `oled transactions delete ID --yes`",
        )


def rows_of(index: Index, covered: Covered) -> dict[Place, Row]:
    """A statement's rows, as far as the postings that cite them still tell."""
    in_file = [other for other in statements.of_file(index, covered.file) if other[1:3] == covered[1:3]]
    found = {}
    for entry in statements.vouched_by(index, covered.file):
        nearest = min(in_file, key=lambda other: max(other.start - entry.date, entry.date - other.end))
        for at, posting in enumerate(entry.postings):
            cited = [source for source in statements.sources(posting.meta) if source.file == covered.file]
            if cited and (posting.account, posting.currency) == covered[1:3] and nearest.key == covered.key:
                text = model.text(posting.meta, "descriptor") or model.text(entry.meta, "descriptor") or entry.narration
                posted, reference = model.day(entry.meta, "posted"), model.text(posting.meta, "ref")
                found[Place(entry.key, at)] = Row(cited[0].date, posting.number, text, posted, reference=reference)
    return found


def _fold(change: Change, one: Place, other: Place, known: list[Covered]) -> None:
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
    cited = {source.file for source in statements.sources(loser.postings[lost.position].meta)}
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
