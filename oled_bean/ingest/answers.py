"""Answering a question: act on the answer, remember it, and close the question."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from oled_bean import redact, wire
from oled_bean.books import asking, merchants, questions, questions_rows
from oled_bean.books.asking import Question
from oled_bean.books.categories import text as texts
from oled_bean.books.categories import waiting
from oled_bean.books.categories.chart import Categories
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.contract.questions import Answered, AnswerRefused, AnswerSummary
from oled_bean.errors import Busy, Invalid, NotFound, NotReady, OledError, Usage
from oled_bean.ingest import remedies
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.index import Index
from oled_bean.store.model import Entry, Transaction

LONGEST = 2000  # characters of an answer
_SYNONYMS = {"possible_duplicate": ("yes", "no"), "possible_transfer": ("same", "different"), "deleted_row": ("yes",)}


class Outcome(NamedTuple):
    rows: list[Answered | AnswerRefused]
    summary: AnswerSummary


def answer(books: Books, id: str, text: str) -> Answered:
    """`text` is an account, one of the question's options, or anything else, which is recorded."""
    text = " ".join(text.split())
    if not text or len(text) > LONGEST:
        raise Usage(f"an answer is 1 to {LONGEST} characters", "give an account, an option, or a short explanation")
    redact.refuse_masked("the answer", text)
    with books.store.change(f"Answer {id}: {text}") as change:
        index = change.index
        asked, carriers = _find(index, id)
        if not asked and not asking.was_issued(id):
            raise questions.unknown(id)
        row: Answered = {
            "id": id,
            "kind": asked and asked.kind,
            "answer": text,
            "rule_key": None,
            "outcome": "already_closed",
            "account": None,
            "changed": 0,
            "remembered": [],
        }
        entries = questions.still_open(index, asked, carriers) if asked else []
        if asked and entries:
            context = questions_rows.context(entries[0], asked.kind, questions.waiting_in(index, asked.kind))
            row["rule_key"] = context.get("rule_key")
            row["outcome"] = "applied" if _act(change, asked, entries, row) else "recorded"
            row["changed"] = len(entries)
        if asked:
            recorded = {entry.key for entry in entries} if row["outcome"] == "recorded" else set()
            _close(change, asked, recorded, text)
    return row


def answer_all(books: Books, ids: Sequence[str], text: str) -> Outcome:
    """One answer to several questions. They all take it, or none does."""
    with books.store.change(f"Answer {', '.join(ids)}: {text}") as change:
        were_open = questions.open_ids(change.index)
        return _outcome(change.index, were_open, [answer(books, id, text) for id in dict.fromkeys(ids)])


def answer_batch(books: Books, items: Sequence[Any]) -> Outcome:
    """Each item is `{id, answer, also?}`. Those that can be applied land as one commit."""
    if not items:
        raise Usage("the batch is empty", 'send one {"id":…,"answer":…} a line')
    rows: list[Answered | AnswerRefused] = []
    with books.store.change(f"Answer {len(items)} question{'s' * (len(items) != 1)}") as change:
        were_open = questions.open_ids(change.index)
        for position, item in enumerate(items):
            try:
                ids, text = _checked(item)
                with change.attempt():
                    rows += [answer(books, id, text) for id in ids]
            except Busy, NotReady:
                raise
            except OledError as error:
                id = item.get("id") if isinstance(item, dict) and isinstance(item.get("id"), str) else None
                rows.append({"type": "refused", "index": position, "id": id, "error": wire.error_body(error)})
        return _outcome(change.index, were_open, rows)


def _checked(item: object) -> tuple[list[str], str]:
    fields = item if isinstance(item, dict) else {}
    also = fields.get("also") or []
    ids = [
        fields.get("id"),
        *(also.split(",") if isinstance(also, str) else also if isinstance(also, list) else [None]),
    ]
    if not all(isinstance(value, str) for value in (*ids, fields.get("answer"))):
        raise Usage("an item needs `id` and `answer`, both text", 'as in {"id":"cn:…","answer":"Expenses:Travel"}')
    return list(dict.fromkeys(str(id).strip() for id in ids)), fields["answer"]


def _outcome(index: Index, were_open: set[str], rows: list[Answered | AnswerRefused]) -> Outcome:
    answered = [row["id"] for row in rows if "outcome" in row]
    left = questions.open_ids(index)
    summary: AnswerSummary = {
        "type": "summary",
        "answered": len(answered),
        "closed_siblings": len(were_open - left - set(answered)),
        "failed": len(rows) - len(answered),
        "open": len(left - questions.deferrals(index).keys()),
    }
    return Outcome(rows, summary)


def _find(index: Index, id: str) -> tuple[Question | None, list[Entry]]:
    """A question that was closed with free text can still be given an answer that acts."""
    if carriers := asking.carriers(index, id):
        return questions.asked_on(carriers[0], id), carriers
    carriers = index.marked("answered", id + " ", prefix=True)
    notes = (asking.parse(note) for entry in carriers for note in model.series(entry.meta, "answered"))
    asked = next((note for note in notes if note.id == id), None)
    return (asked, carriers) if asked else (None, [])


def _act(change: Change, asked: Question, entries: list[Entry], row: Answered) -> bool:
    kind, choice = asked.kind, row["answer"].casefold()
    transactions = [entry for entry in entries if isinstance(entry, Transaction)]
    if waiting_in := questions.waiting_in(change.index, kind):
        account = _account(change.index, row["answer"])
        if not account or account in waiting_in:
            return False
        row["account"] = account
        waiting.move(change, transactions, waiting_in, account, kind)
        if kind == waiting.KIND:
            row["remembered"] = _remember(change, transactions, account)
        return True
    if kind == "unknown_merchant":
        if merchant := merchants.find(change.index, row["answer"]):
            for entry in transactions:
                change.replace(waiting.with_payee(entry, merchant.name))
        return bool(merchant)
    if choice not in (*questions.OPTIONS.get(kind, ()), *_SYNONYMS.get(kind, ())):
        return False
    if kind == "similar_accounts":
        if choice == "merge" and transactions:
            row["account"] = _merge_accounts(change, transactions[0])
    elif kind == "possible_duplicate" and not asking.carriers(change.index, asked.id):
        raise Invalid("that question was closed with a note", "make the two one with `oled transactions merge`")
    else:
        remedies.apply(change, kind, entries, choice)
    return True


def _account(index: Index, typed: str) -> str | None:
    """None if it is free text. What is shaped like an account must be one, lest a slip close the question."""
    chart = Chart(index)
    is_path = bool(re.fullmatch(r"\w+(?::[^\s:][^:]*)+", typed)) and not re.match(r"https?:|\d+:\d", typed)
    try:
        account = Categories(index, chart).typed(typed)
    except NotFound:
        if is_path:
            hint = f"an account begins with {', '.join(chart.roots[:-1])} or {chart.roots[-1]}"
            raise Invalid(f"{typed!r} is not an account", hint) from None
        return None
    except Invalid:
        if is_path or ":" not in typed:
            raise
        return None
    if not is_path and ":" in typed and account not in chart.opens:  # "Income: a gift from my aunt"
        hint = f"answer {account} to open that account, or leave out the colon to record a note"
        raise Invalid(f"{typed!r} could be a new account or a note", hint)
    return account


def _remember(change: Change, entries: list[Transaction], account: str) -> list[str]:
    names = [name for name in dict.fromkeys(entry.payee for entry in entries) if name and texts.key(name)]
    unknown = questions.uncategorized_accounts(change.index)
    for name in names:
        merchant = merchants.named(change.index, name) or merchants.Merchant("", name)
        merchants.save(change, merchant._replace(default=account, learned=True))
        waiting.move(change, merchants.transactions(change.index, name, unknown), unknown, account, waiting.KIND)
    return names


def _merge_accounts(change: Change, entry: Transaction) -> str:
    from oled_bean.ingest.account_merge import merge_accounts

    new, similar = model.text(entry.meta, "created"), model.text(entry.meta, "similar")
    if not new or not similar:
        raise Invalid("the entry no longer says which two accounts are alike", "use `oled accounts merge`")
    merge_accounts(change, new, similar)
    return similar


def _close(change: Change, asked: Question, recorded: set[int], text: str) -> None:
    """Acting may have altered or removed the entries, or made their keys stale, so they are read again."""
    for entry in _find(change.index, asked.id)[1]:
        notes = [note for note in model.series(entry.meta, "answered") if not note.startswith(asked.id + " ")]
        if entry.key in recorded:
            notes.append(str(asked._replace(prompt=text)))
        elif not isinstance(entry, Transaction) and entry.subject == asking.RECORD:
            change.remove(entry)
            continue
        closed = asking.without_questions(questions.with_deferral(entry, asked.id, None), asked.id)  # type: ignore[type-var]
        meta = model.with_series(closed.meta, "answered", notes)
        if not asking.questions_on(closed) and not notes:
            meta = model.without(meta, "similar", "created", "attempted_id", "batch")
        change.replace(closed._replace(meta=meta))  # type: ignore[type-var]
