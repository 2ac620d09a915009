"""Taking a file back out of the ledger: what it alone vouched for goes, and everything else stays."""

from typing import NamedTuple

from oled_bean.books import asking, files, statements
from oled_bean.errors import NotFound
from oled_bean.ingest import balances
from oled_bean.ingest.transfers import Transfers
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.model import Directive, Transaction


class Dropped(NamedTuple):
    transactions: int
    questions: int


def drop(change: Change, file: str) -> Dropped:
    index = change.index
    record = index.custom(files.RECORD, file)
    if not record:
        raise NotFound(f"there is no file {file}", "`oled files list` shows those there are")
    change.message = f"Drop {model.text(record.meta, 'path')}"
    covered = statements.of_file(index, file)
    transactions = withdraw(change, file, statements.vouched_by(index, file))
    records: list[model.Entry] = [*asking.standalone_of(index, file), *index.customs(statements.RECORD, file), record]
    for tombstone in index.marked("source", file + " ", prefix=True):
        cited = [text for text in model.series(tombstone.meta, "source") if not text.startswith(file + " ")]
        if cited and isinstance(tombstone, Directive):
            change.replace(tombstone._replace(meta=model.with_series(tombstone.meta, "source", cited)))
        else:
            records.append(tombstone)
    for gone in records:
        change.remove(gone)
    for statement in covered:
        balances.settle(change, statement.account, statement.currency, statement)
    removed: list[model.Entry] = [*transactions, *records]
    asked = {question.id for entry in removed for question in asking.questions_on(entry)}
    return Dropped(len(transactions), sum(not asking.carriers(index, id) for id in asked))


def withdraw(change: Change, file: str, entries: list[Transaction]) -> list[Transaction]:
    """Take the file's rows off these entries. Returns those that went with them."""
    transfers, removed, lone = Transfers(change), [], []
    for entry in entries:
        left, orphaned = _without_file(entry, file)
        change.replace(left)
        if orphaned:
            transfers.withdraw_question(left)
            if any(statements.sources(posting.meta) for posting in left.postings):
                lone.append(transfers.release(left))  # a transfer's other side, which its own bank still vouches for
            else:
                change.remove(left)
                removed.append(left)
    for link in {link for entry in removed for link in entry.links if link.startswith("transfer-")}:
        for twin in change.index.marked("^", link):
            if isinstance(twin, Transaction):
                lone.append(transfers.release(twin))
    transfers.pair_again(lone)
    return removed


def _without_file(entry: Transaction, file: str) -> tuple[Transaction, bool]:
    """The entry without that file's rows, and whether one of its postings was there for those rows alone."""
    orphaned = False
    for position, posting in enumerate(entry.postings):
        cited = statements.sources(posting.meta)
        left = [source for source in cited if source.file != file]
        if left != cited:
            posting = statements.with_sources(posting, left)
            meta = posting.meta if left else model.without(posting.meta, "ref")
            entry = entry.with_posting(position, posting._replace(meta=meta))
            orphaned |= not left and not cited[0].claimed
    return entry, orphaned
