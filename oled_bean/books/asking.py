"""Questions as they stand in the ledger: `question: "cn:ID kind: text"` on the entries that they concern."""

import datetime
import hashlib
from typing import NamedTuple

from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Directive, Entry, Meta, Transaction

RECORD = "oled-question"  # carries a question that has no transaction to stand on


class Question(NamedTuple):
    id: str
    kind: str
    prompt: str

    def __str__(self) -> str:
        return f"{self.id} {self.kind}: {self.prompt}"


def question(kind: str, about: str, prompt: str) -> Question:
    """The same kind `about` the same thing is the same question, on however many entries it stands."""
    body = _digest(f"{kind}|{about}")[:9]
    return Question(f"cn:{body}{_digest(body)[:3]}", kind, " ".join(prompt.split()))


def was_issued(id: str) -> bool:
    """Ids end in a check value, so one that has closed and left no trace can be told from a typing slip."""
    return len(id) == 15 and id.startswith("cn:") and id[12:] == _digest(id[3:12])[:3]


def parse(text: str) -> Question:
    id, _, rest = text.partition(" ")
    kind, _, prompt = rest.partition(": ")
    return Question(id, kind, prompt)


def questions_on(entry: Entry) -> list[Question]:
    return [parse(text) for text in model.series(entry.meta, "question") if text.startswith("cn:")]


def carriers(index: Index, id: str) -> list[Entry]:
    """The entries that a question stands on."""
    return index.marked("question", id + " ", prefix=True)


def with_question[E: (Transaction, Directive)](entry: E, asked: Question) -> E:
    return _with_questions(entry, [*(other for other in questions_on(entry) if other.id != asked.id), asked])


def without_questions[E: (Transaction, Directive)](entry: E, *ids_or_kinds: str) -> E:
    """The flag goes with the last question."""
    were = questions_on(entry)
    left = [asked for asked in were if asked.id not in ids_or_kinds and asked.kind not in ids_or_kinds]
    return entry if left == were else _with_questions(entry, left)


def standalone(asked: Question, file: str | None, context: Meta) -> Directive:
    """A question about something that could not be posted."""
    meta = {"question": str(asked), **model.present(file=file), **context}
    return Directive("custom", datetime.date.today(), RECORD, (asked.id,), meta)


def standalone_of(index: Index, file: str) -> list[Directive]:
    return [entry for entry in index.marked("file", file) if isinstance(entry, Directive) and entry.subject == RECORD]


def _with_questions[E: (Transaction, Directive)](entry: E, questions: list[Question]) -> E:
    notes: list[str] = [text for text in model.series(entry.meta, "question") if not text.startswith("cn:")]
    meta = model.with_series(entry.meta, "question", [*notes, *map(str, questions)])
    if isinstance(entry, Transaction) and (questions or entry.flag == "!"):
        entry = entry._replace(flag="!" if questions else "*")
    return entry._replace(meta=meta if questions else model.without(meta, "deferred"))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
