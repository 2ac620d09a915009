"""The queue of open questions."""

from collections import defaultdict
from decimal import Decimal

from oled_bean import money
from oled_bean.books import asking, names, statements
from oled_bean.books.session import Books
from oled_bean.contract.common import Page, page
from oled_bean.contract.ledger import QuestionCounts
from oled_bean.contract.questions import QuestionRow
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Transaction


def uncategorized_accounts(index: Index) -> tuple[str, str]:
    roots = index.roots
    return f"{roots.expenses}:{names.UNCATEGORIZED[1]}", f"{roots.income}:{names.UNCATEGORIZED_INCOME[1]}"


def counts(index: Index) -> QuestionCounts:
    return {"open": len(_open(index)), "deferred": 0}


def list_questions(books: Books, limit: int, offset: int) -> tuple[list[QuestionRow], Page]:
    with books.store.read() as index:
        found = sorted(_open(index).items(), key=lambda item: -sum(abs(number) for _, number in item[1]))
        rows = [_row(index, id, amounts) for id, amounts in found[offset : offset + limit]]
    return rows, page(len(found), len(rows), limit, offset)


def _open(index: Index) -> dict[str, list[tuple[str, Decimal]]]:
    """Each open question's uncategorized amounts. One whose entries were categorized by hand has closed."""
    query = """
        SELECT value, currency, number FROM marks JOIN entries ON key = marks.entry
        LEFT JOIN postings ON account IN (?, ?) AND postings.date = entries.date AND postings.entry = key
        WHERE name = 'question'"""
    found: dict[str, list[tuple[str, Decimal]]] = defaultdict(list)
    for text, currency, number in index.sql(query, *uncategorized_accounts(index)):
        asked = asking.parse(text)
        if number or asked.kind != "uncategorized":
            found[asked.id] += [(currency, Decimal(number))] if number else []
    return found


def _row(index: Index, id: str, amounts: list[tuple[str, Decimal]]) -> QuestionRow:
    entries = asking.carriers(index, id)
    first = entries[0]
    asked = next(asked for asked in asking.questions_on(first) if asked.id == id)
    postings = first.postings if isinstance(first, Transaction) else ()
    cited = [source.file for posting in postings for source in statements.sources(posting.meta)]
    return {
        "id": id,
        "kind": asked.kind,
        "prompt": asked.prompt,
        "transaction_id": first.id if postings else None,
        "file_id": cited[0] if cited else model.text(first.meta, "file"),
        "count": len(entries),
        "total": {code: money.total(n for c, n in amounts if c == code) for code in sorted({c for c, _ in amounts})},
    }
