"""Taking a transaction out of the books: deleting it, or merging it into its twin."""

import os

from oled_bean.books import asking, questions, statements
from oled_bean.books.session import Books
from oled_bean.books.statements import Source
from oled_bean.books.transactions import edits, rows, voids
from oled_bean.contract.transactions import TransactionDeleted, TransactionsMerged
from oled_bean.errors import Invalid, Usage
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.model import Posting, Transaction


def delete(books: Books, id: str) -> TransactionDeleted:
    """What had been merged into it comes back. Its statement rows stay out when they are ingested again."""
    with books.store.change(f"Delete {id}") as change:
        index = change.index
        merged = voids.merged_into(index, id)
        if not index.transaction(id) and (void := voids.find(index, id)):
            for other in merged:
                change.replace(other.record._replace(meta={**other.record.meta, "into": void.into}))
            change.remove(void.record)
            return {"transaction_id": id, "deleted": True, "unvoided": 0}
        entry = voids.live(index, id)
        change.message = f"Delete {entry.narration or entry.payee or id} of {entry.date}"
        edits.withdraw_pair_questions(change, entry)
        edits.part_from_twin(change, entry)
        change.remove(entry)
        for void in merged:
            entry = _revive(change, void, entry)
        new = [posting for posting in entry.postings if not edits.tombstones_of(index, posting)]
        change.add_all(statements.tombstones(entry._replace(postings=tuple(new))))
    return {"transaction_id": id, "deleted": True, "unvoided": len(merged)}


def merge(books: Books, source: str, target: str) -> TransactionsMerged:
    """`source` becomes void. Both must have the same accounts and amounts."""
    if not source.strip() or not target.strip():
        raise Usage(f"{'--to' if source.strip() else '--from'} is empty", "give a transaction's id")
    if source == target:
        raise Invalid(f"{source} cannot be merged into itself", "give two different ids")
    with books.store.change(f"Merge {source} into {target}") as change:
        survivor = voids.live(change.index, target)
        if not change.index.transaction(source) and voids.find(change.index, source):
            return {"from": source, "to": target, "voided": False, "already_void": True}
        survivor = make_void(change, voids.live(change.index, source), survivor)
    return {"from": source, "to": survivor.id, "voided": True}


def make_void(change: Change, entry: Transaction, survivor: Transaction) -> Transaction:
    """Returns the survivor, which now cites the other's statement rows too."""
    positions = _positions(entry, survivor)
    entry = asking.without_questions(entry, "possible_duplicate")
    edits.withdraw_pair_questions(change, entry)
    if rows.transfer_links(survivor):
        entry = edits.part_from_twin(change, entry)
    current = change.index.entry(survivor.key)
    assert isinstance(current, Transaction)
    # The record names the survivor, so that needs an id that no edit can change.
    id = _new_id() if "~" in survivor.id else survivor.id
    survivor = current._replace(meta={**current.meta, "id": id}, links=current.links | {*rows.transfer_links(entry)})
    if rows.transfer_links(entry):
        survivor = asking.without_questions(survivor, edits.LONE_TRANSFER)
    for posting, at in zip(entry.postings, positions, strict=True):
        kept = survivor.postings[at]
        # A file's row claims one posting. Were two of its rows on the survivor, one of them would post again.
        if statements.cited_files(posting) & statements.cited_files(kept):
            extra = [
                source for source in statements.sources(posting.meta) if source not in statements.sources(kept.meta)
            ]
            change.add_all(statements.tombstones(entry._replace(postings=(statements.with_sources(posting, extra),))))
        else:
            survivor = survivor.with_posting(at, with_rows_of(kept, posting))
    change.remove(entry)
    change.add(voids.record_of(entry, id, positions))
    return change.replace(survivor)


def with_rows_of(kept: Posting, gone: Posting) -> Posting:
    """If either was typed by a person, the posting stays when the files that vouch for it are dropped."""
    own, other = statements.sources(kept.meta), statements.sources(gone.meta)
    claimed = any(all(source.claimed for source in cited) for cited in (own, other))
    kept = statements.with_sources(kept, [source._replace(claimed=claimed) for source in (*own, *other)])
    return kept._replace(meta={**kept.meta, **model.present(ref=kept.meta.get("ref") or gone.meta.get("ref"))})


def _positions(entry: Transaction, survivor: Transaction) -> list[int]:
    """Which of the survivor's postings each of the entry's is."""
    left = {at: (posting[:3], model.weight(posting)) for at, posting in enumerate(survivor.postings)}
    positions = []
    for posting in entry.postings:
        for at in [at for at, figures in left.items() if figures == (posting[:3], model.weight(posting))][:1]:
            positions.append(at)
            del left[at]
    if left or len(positions) != len(entry.postings):
        hint = "only entries with the same accounts and amounts merge; `oled transactions update` can make them agree"
        raise Invalid(f"the two differ in their postings: {_told(entry)}, and {_told(survivor)}", hint)
    return positions


def _told(entry: Transaction) -> str:
    debit, credit, amount, currency = rows.sides(entry)
    return f"{entry.id} moves {amount} {currency} from {credit} to {debit}"


def _revive(change: Change, void: voids.Void, survivor: Transaction) -> Transaction:
    """Returns the deleted survivor without the rows that have gone back to their own entry."""
    entry = void.entry
    for at, (posting, position) in enumerate(zip(entry.postings, void.positions, strict=True)):
        kept, buried = survivor.postings[position], edits.tombstones_of(change.index, posting)
        cited = statements.sources(kept.meta)
        # A row that neither holds any more belongs to a file that has been dropped since.
        there = {_row(source) for meta in (kept.meta, *(r.meta for r in buried)) for source in statements.sources(meta)}
        back = [source for source in statements.sources(posting.meta) if _row(source) in there]
        entry = entry.with_posting(at, statements.with_sources(posting, back))
        left = [source for source in cited if _row(source) not in map(_row, back)]
        survivor = survivor.with_posting(position, statements.with_sources(kept, left))
        for record in buried:
            change.remove(record)
    if model.accounts_of(entry).isdisjoint(questions.uncategorized_accounts(change.index)):
        entry = asking.without_questions(entry, "uncategorized")
    entry = asking.without_questions(entry, "possible_transfer")
    id = _new_id() if "~" in entry.id or change.index.transaction(entry.id) else entry.id
    change.remove(void.record)
    change.add(entry._replace(meta={"id": id, **entry.meta}, links=entry.links - {*rows.transfer_links(entry)}))
    return survivor


def _row(source: Source) -> Source:
    return source._replace(claimed=False)


def _new_id() -> str:
    return "tx:" + os.urandom(8).hex()
