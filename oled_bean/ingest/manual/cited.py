"""The rows that a file has put into the ledger so far."""

from decimal import Decimal
from typing import NamedTuple

from oled_bean.books import asking, questions, statements
from oled_bean.books.statements import Source
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Amount, Entry, Transaction

_CITING = "SELECT entry FROM marks WHERE name = 'source' AND value > ?1 || ' ' AND value < ?1 || '!'"


class Cited(NamedTuple):
    """A posting that cites a row, or the tombstone of one."""

    entry: Entry
    position: int
    source: Source
    account: str
    currency: str
    amount: Decimal
    text: str
    shared: bool  # a person or another file vouches for it too, and its wording is theirs


def rows(index: Index, file: str) -> list[Cited]:
    found = []
    for entry in index.marked("source", file + " ", prefix=True):
        if isinstance(entry, Transaction):
            text = entry.narration
            parts = [(p.account, Amount(p.number, p.currency), p.meta) for p in entry.postings]
        elif entry.subject == statements.DELETED and isinstance(amount := entry.values[-1], Amount):
            text = entry.id
            parts = [(str(entry.meta.get("account")), amount, entry.meta)]
        else:
            continue
        cited = [(position, source) for position, part in enumerate(parts) for source in statements.sources(part[2])]
        shared = len(cited) > 1 or any(source.claimed for _, source in cited)
        for position, source in cited:
            if source.file == file:
                account, (number, currency), meta = parts[position]
                own_text = model.text(meta, "descriptor") or text
                found.append(Cited(entry, position, source, account, currency, number, own_text, shared))
    return found


def transaction_count(index: Index, file: str) -> int:
    query = f"SELECT count(*) FROM entries WHERE key IN ({_CITING}) AND +kind = 'transaction'"
    return int(index.sql(query, file)[0][0])


def question_count(index: Index, file: str) -> int:
    query = f"SELECT DISTINCT value FROM marks WHERE name = 'question' AND +entry IN ({_CITING})"
    asked = {asking.parse(text).id for (text,) in index.sql(query, file)}
    asked |= {record.id for record in asking.standalone_of(index, file)}
    return len(asked & questions.open_ids(index)) if asked else 0
