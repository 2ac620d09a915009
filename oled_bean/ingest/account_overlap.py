"""Rows that two accounts both hold, because they are one account under two names."""

from typing import NamedTuple

from oled_bean.books import asking, statements
from oled_bean.books.statements import Covered
from oled_bean.errors import Invalid
from oled_bean.importers.statement import Row
from oled_bean.ingest import candidates, doubles, matching, periods
from oled_bean.ingest.candidates import Candidate
from oled_bean.ingest.folding import Place, entry_at, fold_entries
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.index import Index
from oled_bean.store.model import Transaction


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
        _match(index, covered, fitted, candidates.near(index, fitted, apart), pairs)
    for covered in staying if any(part.postings for part in index.totals(under=source)) else ():
        there = covered._replace(account=source)
        typed = [candidate for candidate in candidates.near(index, there, set()) if not candidate.files]
        _match(index, covered, there, typed, pairs)
    settled = {*pairs.sure, *pairs.sure.values()}
    for one, other in pairs.doubtful.items():
        if settled.isdisjoint((one, other)):
            entry = entry_at(index, one)
            change.replace(asking.with_question(entry, doubles.question(entry.id, entry_at(index, other))))
    for one, other in pairs.sure.items():
        fold_entries(change, one, other, [*arriving, *staying])
    return arriving, len(pairs.sure)


def _match(index: Index, own: Covered, there: Covered, near: list[Candidate], pairs: _Pairs) -> None:
    """`there` is the statement as if it were the other account's. A posting pairs once."""
    taken = {*pairs.sure, *pairs.sure.values()}
    pool = [
        candidate
        for candidate in near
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
                row = Row(cited[0].date, posting.number, text, cited[0].posted)
                found[Place(entry.key, at)] = row._replace(reference=model.text(posting.meta, "ref"))
    return found
