"""Which rows are postings that the ledger has already. One row, one posting; amounts are always exact."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from oled_bean.books.statements import Covered
from oled_bean.importers.statement import Row
from oled_bean.ingest import assignment, periods, restatements
from oled_bean.ingest.candidates import DRIFT, USUAL_DRIFT, Candidate
from oled_bean.ingest.likeness import Edge, Judge, Verdict
from oled_bean.ingest.overlap import Overlap
from oled_bean.store import model
from oled_bean.store.index import Index


class Matches(NamedTuple):
    sure: dict[int, Candidate]  # by the row's position
    doubtful: dict[int, Candidate]  # these rows post, with a question
    settled: dict[int, Candidate]  # the same purchase, once pending and once at its final amount


def match(index: Index, new: Covered, rows: Sequence[Row], found: list[Candidate]) -> Matches:
    rows = with_posting_dates(rows)
    overlap = Overlap(new, rows, found, is_card=model.is_within(new.account, index.roots.liabilities))
    edges = sorted(Judge(index, overlap).edges())
    recurring = [edge for edge in edges if found[edge.candidate].files and overlap.recurs(rows[edge.row].amount)]
    sure = [edge for edge in edges if edge.verdict is Verdict.SAME]
    taken: dict[int, int] = {}  # candidate → row
    _take_best(sure, taken)
    assignment.shift_chains(_pairs(sure), taken, overlap.is_due)
    taken = _prefer_needed(overlap, sure, taken)
    if recurring:
        taken = _complete(overlap, sorted(recurring, key=lambda edge: edge.verdict), taken)
    certain = set(taken)  # a pair that is added from here on is a question
    assignment.shift_chains(
        _pairs(edge for edge in recurring if edge.verdict is Verdict.SAME), taken, overlap.may_be_shared
    )
    same = {row: found[at] for at, row in taken.items() if at in certain}
    _take_best([edge for edge in edges if edge.verdict is not Verdict.AT_NEED], taken)
    doubtful = {row: found[at] for at, row in taken.items() if row not in same}
    left = {position: row for position, row in enumerate(rows) if position not in same and position not in doubtful}
    sharing = {covered.file for item in same.values() for covered in item.files}
    free = (item for at, item in enumerate(found) if at not in taken)
    return Matches(same, doubtful, restatements.find(new, left, free, sharing))


def with_posting_dates(rows: Sequence[Row]) -> Sequence[Row]:
    """In a file that gives two dates, a row with only one was posted that same day."""
    if not any(row.posted for row in rows):
        return rows
    return [row if row.posted else row._replace(posted=row.date) for row in rows]


def _pairs(edges: Iterable[Edge]) -> list[tuple[int, int]]:
    return [(edge.row, edge.candidate) for edge in edges]


def _take_best(edges: list[Edge], taken: dict[int, int]) -> None:
    placed = set(taken.values())
    for edge in edges:
        if edge.row not in placed and edge.candidate not in taken:
            taken[edge.candidate] = edge.row
            placed.add(edge.row)


def _prefer_needed(overlap: Overlap, edges: list[Edge], taken: dict[int, int]) -> dict[int, int]:
    """What lies inside a proved period must be on its statement, so it goes before a namesake just outside."""
    proofs = {covered for item in overlap.found for covered in item.files if periods.is_proved(covered)}
    rows = {at for at, row in enumerate(overlap.rows) if any(proof.holds(row.posted or row.date) for proof in proofs)}
    postings = {at for at, item in enumerate(overlap.found) if periods.is_proved(overlap.new) and overlap.expects(item)}
    return assignment.displace_both(_pairs(edges), taken, rows, postings)


def _complete(overlap: Overlap, edges: list[Edge], taken: dict[int, int]) -> dict[int, int]:
    """Like fares are interchangeable, and earlier files may have paired them crosswise. Only their count matters."""
    pairs = _pairs(edges)

    def needed(drift: int) -> tuple[set[int], set[int]]:
        rows, postings = map(set, zip(*pairs, strict=True))
        return (
            {at for at in rows if overlap.must_be_there(overlap.rows[at], drift)},
            {at for at in postings if overlap.must_be_here(overlap.found[at], drift)},
        )

    rows, postings = needed(DRIFT)
    # Each new pair takes one event off the count, so pairs are added as late as possible.
    assignment.shift_chains(pairs, taken, lambda row, at: row in rows and at in postings)
    taken = assignment.displace_both(pairs, taken, rows, postings)
    assignment.shift_chains(pairs, taken, lambda row, at: row in rows or at in postings)
    return assignment.displace_both(pairs, taken, *needed(USUAL_DRIFT))
