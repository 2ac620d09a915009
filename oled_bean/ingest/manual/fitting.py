"""Once an agent's rows tie, the statement's account and period are certain, and its entries are fitted to them."""

from typing import NamedTuple

from oled_bean.books import statements
from oled_bean.books.statements import DAY, Covered
from oled_bean.importers.statement import Row
from oled_bean.ingest import balances, dating, periods, posting
from oled_bean.ingest.manual.coverage import WEEK, Proofs
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.model import Transaction


class Part(NamedTuple):
    """A posting that is one of the statement's rows. The row's reference is the transaction's id."""

    entry: Transaction
    position: int
    row: Row


def parts(entries: list[Transaction], file: str, account: str, currency: str) -> list[Part]:
    """A transfer between two accounts of one file is sent once, and is a row of both."""
    found = []
    for entry in entries:
        for position, part in enumerate(entry.postings):
            if (part.account, part.currency) == (account, currency):
                cited = (source for other in (part, *entry.postings) for source in statements.sources(other.meta))
                date = next((source.date for source in cited if source.file == file), entry.date)
                found.append(Part(entry, position, Row(date, part.number, entry.narration, reference=entry.id)))
    return found


def fit(change: Change, covered: Covered, entries: list[Transaction]) -> Covered:
    """Save the proved statement, and assert its balances. `entries` are those that cite its file."""
    if _claim_for(change, covered, entries):
        entries = statements.vouched_by(change.index, covered.file)
    own = parts(entries, *covered[:3])
    covered, apart = periods.fit_in(change, covered, [part.row for part in own])
    covered = statements.save(change, covered)
    neighbours = {other.file for other in statements.of_account(change.index, covered.account) if other.key in apart}
    for entry, position, row in own:
        if neighbours and any(s.file in neighbours for s in statements.sources(entry.postings[position].meta)):
            _unshare(change, covered, Part(entry, position, row))
        elif not covered.holds(entry.date):
            dating.redate(change, entry, position, periods.entry_date(row, covered))
    _move_transfers_out(change, covered)
    posting.prove(change, covered)
    return covered


def _claim_for(change: Change, covered: Covered, entries: list[Transaction]) -> bool:
    """Rows that were all transfers did not show whose statement this is, and may cite it on their other account."""
    others = [record for record in statements.of_file(change.index, covered.file) if record.key != covered.key]
    if not others:
        return False
    own = parts(entries, *covered[:3])
    keys = {part.entry.key for part in own}
    guessed = (record for record in others if not record.tied and record.opening is None)
    wrong = [record for record in guessed if all(part.entry.key in keys for part in parts(entries, *record[:3]))]
    for entry, position, _ in own:
        cited = [[s for s in statements.sources(part.meta) if s.file == covered.file] for part in entry.postings]
        if cited[position]:
            continue
        for at, part in enumerate(entry.postings):
            sources = statements.sources(part.meta)
            if at == position:
                sources.append(next(source for found in cited for source in found))
            elif any(record.account == part.account for record in wrong):
                sources = [source for source in sources if source not in cited[at]]
            entry = entry.with_posting(at, statements.with_sources(part, sources))
        change.replace(entry)
    for record in wrong:
        if directive := change.index.entry(record.key):
            change.remove(directive)
        balances.settle(change, record.account, record.currency, record)
    return True


def _unshare(change: Change, covered: Covered, part: Part) -> None:
    """The row was taken for its twin on the next or the last statement, but the balances show that there were two."""
    entry, position, row = part
    shared = entry.postings[position]
    cited = statements.sources(shared.meta)
    theirs = statements.with_sources(shared, [source for source in cited if source.file != covered.file])
    change.replace(entry.with_posting(position, theirs))
    ours = statements.with_sources(shared, [s._replace(claimed=False) for s in cited if s.file == covered.file])
    copies = [other._replace(meta={}, line=0) for other in entry.postings]
    copies[position] = ours._replace(line=0)
    date = periods.entry_date(row, covered)
    meta = {**entry.meta, "id": dating.derived_id(entry.id, covered.file), "purchased": row.date}
    meta = meta if date != row.date else dict(model.without(meta, "purchased"))
    change.add(entry._replace(date=date, postings=tuple(copies), meta=meta, links=frozenset()))


def _move_transfers_out(change: Change, covered: Covered) -> None:
    """A transfer that the other bank dates near an edge, and that this statement lacks, is on the one beside it."""
    proofs = Proofs(change.index)
    edges = {
        covered.end + DAY: (max(covered.start, covered.end - WEEK + DAY), covered.end),
        covered.start - DAY: (covered.start, min(covered.end, covered.start + WEEK - DAY)),
    }
    for outside, days in edges.items():
        if proofs.at(covered.account, covered.currency, outside):
            continue
        for entry in change.index.posted_to(covered.account, *days):
            cited = [statements.sources(part.meta) for part in entry.postings]
            at = next(at for at, part in enumerate(entry.postings) if part.account == covered.account)
            if any(cited) and not cited[at] and all(s.file != covered.file for sources in cited for s in sources):
                dating.redate(change, entry, at, outside)
