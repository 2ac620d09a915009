"""Checking the ledger, and walking its history."""

import datetime
import itertools

from oled_bean.books.session import Books
from oled_bean.contract.ledger import LogEntry, ProblemRow, Undone
from oled_bean.store import undo as reverting


def check(books: Books) -> list[ProblemRow]:
    from oled_bean.books.gate import operations as gate

    rows: list[ProblemRow] = [
        {"type": "problem", "file": p.file, "line": p.line, "message": p.message.strip()} for p in books.store.check()
    ]
    return rows + gate.problems(books)


def log(books: Books, limit: int, offset: int) -> list[LogEntry]:
    with books.store.locked():
        commits = list(
            itertools.islice(reverting.history(reverting.repository(books.store.main)), offset, offset + limit)
        )
    return [
        {
            "commit": commit.id[:12],
            "at": datetime.datetime.fromtimestamp(commit.time, datetime.UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z"),
            "message": commit.subject,
            "by": "oled" if commit.change else "hand",
            "undone": undone,
        }
        for commit, undone in commits
    ]


def undo(books: Books) -> Undone:
    with books.store.change("Undo") as change:
        commit = reverting.undo(change)
    return {"undone": commit.id[:12], "message": commit.subject}
