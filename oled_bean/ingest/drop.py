"""Taking a file back out of the ledger: what it alone vouched for goes, and everything else stays."""

from typing import NamedTuple

from oled_bean.books import asking, files, names, statements
from oled_bean.books.names import Chart
from oled_bean.errors import NotFound
from oled_bean.ingest import balances
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.model import Directive, Posting, Transaction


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
    removed: list[model.Entry] = list(asking.standalone_of(index, file))
    for entry in index.marked("source", file + " ", prefix=True):
        if isinstance(entry, Directive):
            cited = [text for text in model.series(entry.meta, "source") if not text.startswith(file + " ")]
            left: model.Entry | None = (
                entry._replace(meta=model.with_series(entry.meta, "source", cited)) if cited else None
            )
        else:
            left = _without_file(change, entry, file)
        if left is None:
            removed.append(entry)
        else:
            change.replace(left)  # type: ignore[type-var]
    for entry in (*removed, *index.customs(statements.RECORD, file), record):
        change.remove(entry)
    for statement in covered:
        balances.settle(change, statement.account, statement.currency, statement)
    asked = {question.id for entry in removed for question in asking.questions_on(entry)}
    closed = [id for id in asked if not asking.carriers(index, id)]
    return Dropped(sum(isinstance(entry, Transaction) for entry in removed), len(closed))


def _without_file(change: Change, entry: Transaction, file: str) -> Transaction | None:
    orphans = []
    for position, posting in enumerate(entry.postings):
        cited = statements.sources(posting.meta)
        left = [source for source in cited if source.file != file]
        if left != cited:
            posting = statements.with_sources(posting, left)
            entry = entry.with_posting(
                position, posting if left else posting._replace(meta=model.without(posting.meta, "ref"))
            )
            orphans += [position] if not left and not cited[0].claimed else []
    if orphans and not any(statements.sources(posting.meta) for posting in entry.postings):
        return None
    for position in orphans:  # the other side of a transfer, which its own bank still vouches for
        chart, posting = Chart(change.index), entry.postings[position]
        chart.open(change, chart.system(names.TRANSFERS), entry.date)
        entry = entry.with_posting(position, Posting(chart.system(names.TRANSFERS), *posting[1:3]))
    return entry
