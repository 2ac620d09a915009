"""What the answers to ingestion's own questions do. Any other text only closes the question."""

from oled_bean.books import questions, statements
from oled_bean.errors import Invalid
from oled_bean.ingest import balances, dating, doubles, transfers
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.model import Entry, Transaction


def apply(change: Change, kind: str, entries: list[Entry], answer: str) -> None:
    """`entries` carry the question; the caller takes it off those that remain."""
    choice = answer.strip().casefold()
    if kind == "unclaimed" and choice in questions.OPTIONS[kind]:
        _clear_period(change, entries[0], delete=choice == "delete")
    elif kind == "deleted_row" and choice in ("restore", "yes"):
        for tombstone in change.index.marked("source", model.text(entries[0].meta, "row") or ""):
            change.remove(tombstone)
    elif kind == "possible_duplicate" and choice in ("same", "yes") and isinstance(entries[0], Transaction):
        _fold_into_twin(change, entries[0])
    elif kind == transfers.POSSIBLE and choice in ("yes", "same"):
        pair = [entry for entry in entries if isinstance(entry, Transaction) and len(entry.postings) == 2]
        if len(pair) != 2:
            raise Invalid("one of the two entries has been split or deleted since", "answer `no`")
        transfers.Transfers(change).join(*pair)


def _clear_period(change: Change, record: Entry, *, delete: bool) -> None:
    account, until = model.text(record.meta, "statement"), model.day(record.meta, "until")
    for id in model.series(record.meta, "entry"):
        entry = change.index.transaction(id)
        if entry and delete:
            change.remove(entry)
            change.add_all(statements.tombstones(entry))
        elif entry and until:
            position = next((at for at, posting in enumerate(entry.postings) if posting.account == account), 0)
            dating.redate(change, entry, position, until + statements.DAY)
    balances.rebalance(change, account or "")


def _fold_into_twin(change: Change, entry: Transaction) -> None:
    own, twin = entry.postings[0], doubles.twin_of(change, entry)
    positions = [at for at, posting in enumerate(twin.postings) if posting[:3] == own[:3]] if twin else []
    if not twin or not positions:
        raise Invalid("the other entry has been changed or deleted since", "answer `different` to keep this one")
    cited = statements.sources(twin.postings[positions[0]].meta)
    claimed = all(source.claimed for source in cited)
    cited += [source._replace(claimed=claimed) for source in statements.sources(own.meta)]
    change.remove(entry)
    twin = change.replace(twin.with_posting(positions[0], statements.with_sources(twin.postings[positions[0]], cited)))
    proofs = [
        c for c in statements.of_account(change.index, own.account, own.currency) if c.tied and c.holds(entry.date)
    ]
    if any(not covered.holds(twin.date) for covered in proofs):
        dating.redate(change, twin, positions[0], entry.date)
    balances.rebalance(change, own.account)
