"""Answering a question: act on it, then close it."""

from oled_bean.books import asking, questions
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.contract.questions import Answered
from oled_bean.errors import NotFound
from oled_bean.ingest import remedies
from oled_bean.store.change import Change
from oled_bean.store.model import Entry, Transaction


def answer(books: Books, id: str, text: str) -> Answered:
    with books.store.change(f"Answer {id}: {text}") as change:
        entries = asking.carriers(change.index, id)
        if not entries and not asking.was_issued(id):
            raise NotFound(f"there is no question {id}", "`oled questions list` shows the open ones")
        kind = next((asked.kind for entry in entries for asked in asking.questions_on(entry) if asked.id == id), None)
        if kind == "uncategorized":
            _categorize(change, entries, text)
        elif kind:
            remedies.apply(change, kind, entries, text)
        for entry in asking.carriers(change.index, id):
            if isinstance(entry, Transaction):
                change.replace(asking.without_questions(entry, id))
            else:
                change.remove(entry)
    return {"id": id, "kind": kind, "answer": text, "changed": len(entries)}


def _categorize(change: Change, entries: list[Entry], typed: str) -> None:
    chart, unknown = Chart(change.index), questions.uncategorized_accounts(change.index)
    account = chart.name(typed).account
    for entry in entries:
        if isinstance(entry, Transaction):
            chart.open(change, account, entry.date)
            postings = [item._replace(account=account) if item.account in unknown else item for item in entry.postings]
            change.replace(entry._replace(postings=tuple(postings)))
