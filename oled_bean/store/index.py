"""Questions that the index answers without Beancount."""

import datetime
import json
import os
import sqlite3
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any, NamedTuple, cast

from oled_bean.money import ZERO, total
from oled_bean.store import codec
from oled_bean.store.model import Directive, Entry, Problem, Transaction

FIRST_DAY, LAST_DAY = datetime.date.min, datetime.date.max
_AFTER_ALL_TEXT = "\U0010ffff"
# Identical hand-written entries derive one id; the later ones are told apart as `id~2`, `id~3`.
_SELECT = """
    SELECT e.key, e.kind, e.date, e.id, e.body, CASE e.kind WHEN 'transaction' THEN
        (SELECT count(*) FROM entries twin WHERE twin.id = e.id AND twin.key != e.key AND +twin.kind = e.kind
         AND (twin.file, twin.line, twin.key) < (e.file, e.line, e.key)) END
    FROM entries e"""


class Roots(NamedTuple):
    """The five root accounts, which a ledger may have renamed."""

    assets: str = "Assets"
    liabilities: str = "Liabilities"
    equity: str = "Equity"
    income: str = "Income"
    expenses: str = "Expenses"


class Total(NamedTuple):
    """One account's own postings in one currency. Debits and credits are both positive."""

    account: str
    currency: str
    debits: Decimal
    credits: Decimal
    postings: int

    @property
    def net(self) -> Decimal:
        return total((self.debits, self.credits.copy_negate()))


class Index:
    """One consistent view of the ledger. Inside a change, it already shows that change's edits."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.db = connection
        self.outdated_totals: set[tuple[str, str]] = set()  # account and month

    def sql(self, query: str, *parameters: object) -> list[Any]:
        """Rows of any query on the tables in `database.py`. Never let SQLite add amounts: it uses floats."""
        self.update_totals()
        return self.db.execute(query, parameters).fetchall()

    def fact(self, name: str) -> Any:
        row = self.db.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return row and json.loads(row[0])

    @property
    def roots(self) -> Roots:
        return Roots(*self.fact("roots"))

    def problems(self) -> list[Problem]:
        """What kept Beancount from reading the files. Broken rules are `oled check`'s business."""
        lists = [json.loads(text) for (text,) in self.db.execute("SELECT problems FROM files WHERE problems != '[]'")]
        return [Problem(*fields) for found in [*lists, self.fact("missing") or []] for fields in found]

    def entries(self, clauses: str, *parameters: object) -> list[Entry]:
        """Entries by SQL clauses that follow `FROM entries e`."""
        rows = self.db.execute(f"{_SELECT} {clauses}", parameters)
        return [
            codec.load(key, kind, date, f"{id}~{twins + 1}" if twins else id, body)
            for key, kind, date, id, body, twins in rows
        ]

    def entry(self, key: int) -> Entry | None:
        return next(iter(self.entries("WHERE e.key = ?", key)), None)

    def location(self, entry: Entry) -> tuple[str, int] | None:
        """The entry's file and line; None for one that a plugin or a pad made."""
        query = "SELECT path, line FROM entries JOIN files ON files.id = file WHERE key = ?"
        row = self.db.execute(query, (entry.key,)).fetchone()
        return (os.fsdecode(row[0]), row[1]) if row else None

    def transactions(self, where: str = "1", *parameters: object, tail: str = "") -> list[Transaction]:
        """Transactions that meet an SQL condition on `e`; `tail` may order and limit them."""
        clauses = f"WHERE +e.kind = 'transaction' AND ({where}) {tail or 'ORDER BY +e.date, e.file, e.line, e.key'}"
        return cast(list[Transaction], self.entries(clauses, *parameters))

    def transaction(self, id: str) -> Transaction | None:
        return next((found for found in self.transactions("e.id = ?", id.partition("~")[0]) if found.id == id), None)

    def posted_to(
        self, account: str, start: datetime.date = FIRST_DAY, end: datetime.date = LAST_DAY
    ) -> list[Transaction]:
        """Transactions with a posting on this very account, from `start` to `end` inclusive."""
        keys = "SELECT entry FROM postings WHERE account = ? AND date BETWEEN ? AND ?"
        return self.transactions(f"e.key IN ({keys})", account, start.isoformat(), end.isoformat())

    def directives(self, kind: str, subject: str | None = None) -> list[Directive]:
        """Directives of one kind, oldest first."""
        where, parameters = ("", ()) if subject is None else ("AND e.subject = ?", (subject,))
        order = "ORDER BY +e.date, e.file, e.line, e.key"
        return cast(list[Directive], self.entries(f"WHERE e.kind = ? {where} {order}", kind, *parameters))

    def customs(self, type: str, id: str) -> list[Directive]:
        """Custom directives of one type whose first value is `id`."""
        where = "WHERE e.id = ? AND +e.kind = 'custom' AND +e.subject = ? ORDER BY +e.date, e.file, e.line, e.key"
        return cast(list[Directive], self.entries(where, id, type))

    def custom(self, type: str, id: str) -> Directive | None:
        return next(iter(self.customs(type, id)), None)

    def opened(self, account: str) -> Directive | None:
        return next(iter(self.directives("open", account)), None)

    def marked(self, name: str, value: str, *, prefix: bool = False) -> list[Entry]:
        """Entries with that text in the metadata series `name`, on a posting too. "#" is tags, "^" links."""
        keys = "SELECT entry FROM marks WHERE name = ? AND value BETWEEN ? AND ?"
        last = value + _AFTER_ALL_TEXT if prefix else value
        return self.entries(f"WHERE e.key IN ({keys}) ORDER BY +e.date, e.file, e.line, e.key", name, value, last)

    def count(self, kind: str, subject: str | None = None) -> int:
        """How many entries of a kind there are; for a transaction, `subject` is its payee."""
        where, parameters = ("", ()) if subject is None else ("AND name = ?", (subject,))
        return int(self.sql(f"SELECT sum(count) FROM tallies WHERE kind = ? {where}", kind, *parameters)[0][0] or 0)

    def totals(
        self, start: datetime.date = FIRST_DAY, end: datetime.date = LAST_DAY, under: str | None = None
    ) -> list[Total]:
        """Each account's totals from `start` to `end` inclusive; `under` keeps one account and its children."""
        scope, scoped = within(under)
        first, last = start.isoformat(), end.isoformat()
        # Whole months are summed already; only a month that the range cuts is read posting by posting.
        cut = {first[:7]} if start.day > 1 else set()
        if end < LAST_DAY and (end + datetime.timedelta(1)).day > 1:
            cut.add(last[:7])
        sums = "group_concat(debits), group_concat(credits), sum(count)"
        rows = self.sql(
            f"SELECT account, currency, {sums} FROM totals WHERE {scope} AND month BETWEEN ? AND ?"
            f" AND month NOT IN ({', '.join('?' * len(cut))}) GROUP BY account, currency",
            *scoped,
            first[:7],
            last[:7],
            *cut,
        )
        parts = [Total(row[0], row[1], total(_numbers(row[2])), total(_numbers(row[3])), row[4]) for row in rows]
        for month in cut:
            for (account,) in self.sql(
                f"SELECT DISTINCT account FROM totals WHERE {scope} AND month = ?", *scoped, month
            ):
                parts += self._posted(account, max(first, month), min(last, month + "-31"))
        return _merged(parts)

    def balance(self, account: str, currency: str, before: datetime.date = LAST_DAY) -> Decimal:
        """What a balance assertion on the morning of `before` would see, children included."""
        if before == FIRST_DAY:
            return ZERO
        end = before if before == LAST_DAY else before - datetime.timedelta(1)
        return total(part.net for part in self.totals(end=end, under=account) if part.currency == currency)

    def update_totals(self) -> None:
        while self.outdated_totals:
            account, month = self.outdated_totals.pop()
            self.db.execute("DELETE FROM totals WHERE account = ? AND month = ?", (account, month))
            for part in self._posted(account, month, month + "-31"):
                row = (account, month, part.currency, str(part.debits), str(part.credits), part.postings)
                self.db.execute("INSERT INTO totals VALUES (?, ?, ?, ?, ?, ?)", row)

    def _posted(self, account: str, first: str, last: str) -> Iterable[Total]:
        query = "SELECT currency, group_concat(number) FROM postings WHERE account = ? AND date BETWEEN ? AND ?"
        for currency, joined in self.db.execute(f"{query} GROUP BY currency", (account, first, last)).fetchall():
            numbers = _numbers(joined)
            debits = total(number for number in numbers if number > ZERO)
            credits = total(number.copy_abs() for number in numbers if number < ZERO)
            yield Total(account, currency, debits, credits, len(numbers))


def within(account: str | None) -> tuple[str, Sequence[str]]:
    """An SQL condition on the column `account`, and its parameters: that account and its children."""
    if account is None:
        return "1", ()
    return "(account >= ? AND account < ? AND (account = ? OR account > ?))", (
        account,
        account + ";",
        account,
        account + ":",
    )


def _numbers(joined: str) -> list[Decimal]:
    return list(map(Decimal, joined.split(",")))


def _merged(parts: list[Total]) -> list[Total]:
    merged: dict[tuple[str, str], Total] = {}
    for part in parts:
        if other := merged.get(part[:2]):
            debits, credits = total((part.debits, other.debits)), total((part.credits, other.credits))
            part = Total(part.account, part.currency, debits, credits, part.postings + other.postings)
        merged[part[:2]] = part
    return sorted(merged.values())
