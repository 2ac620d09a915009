"""Free text that a person or an agent wants to find again, kept in the ledger."""

import datetime

from oled_bean import redact
from oled_bean.books import files
from oled_bean.books.session import Books
from oled_bean.contract.common import Page, page
from oled_bean.contract.notes import NoteRow
from oled_bean.errors import Invalid, NotFound, Usage
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Directive

RECORD = "oled-note"
_REMOVED = "oled-removed-note"  # keeps the highest id from going to another note, which a retried `rm` would delete
CATEGORIES = ("rule", "preference", "fact")


def list_notes(books: Books, limit: int = 200, offset: int = 0) -> tuple[list[NoteRow], Page]:
    """Newest first."""
    with books.store.read(partial=True) as index:
        found = sorted(_notes(index), key=lambda row: -row["id"])
    rows = found[offset : offset + limit]
    return rows, page(len(found), len(rows), limit, offset)


def add(books: Books, content: str, category: str = "fact") -> NoteRow:
    """A note that is there already is returned as it is."""
    if not (content := content.strip()):
        raise Invalid("the note's content is blank", "give some text")
    redact.refuse_masked("the note", content)
    if category not in CATEGORIES:
        raise Usage(f"{category!r} is not a category", f"use one of {', '.join(CATEGORIES)}")
    with books.store.change("Add a note") as change:
        known = _notes(change.index)
        if same := next((row for row in known if (row["content"], row["category"]) == (content, category)), None):
            return same
        id = _last_id(change.index) + 1
        meta = {"content": content, "category": category, "created": files.now()}
        return _row(change.add(Directive("custom", datetime.date.today(), RECORD, (str(id),), meta)))


def remove(books: Books, id: int) -> NoteRow:
    with books.store.change(f"Remove note {id}") as change:
        if not (record := change.index.custom(RECORD, str(id))):
            raise NotFound(f"there is no note {id}", "`oled notes list` shows their ids")
        change.remove(record)
        if id > _last_id(change.index):
            for earlier in change.index.directives("custom", _REMOVED):
                change.remove(earlier)
            change.add(Directive("custom", datetime.date.today(), _REMOVED, (str(id),), {}))
    return _row(record)


def _last_id(index: Index) -> int:
    records = [*index.directives("custom", RECORD), *index.directives("custom", _REMOVED)]
    return max((int(record.id) for record in records if record.id.isdecimal()), default=0)


def _notes(index: Index) -> list[NoteRow]:
    return [_row(record) for record in index.directives("custom", RECORD) if record.id.isdecimal()]


def _row(record: Directive) -> NoteRow:
    return {
        "id": int(record.id),
        "content": model.text(record.meta, "content") or "",
        "category": model.text(record.meta, "category") or "fact",
        "created_at": model.text(record.meta, "created") or f"{record.date}T00:00:00.000Z",
    }
