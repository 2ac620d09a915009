"""An agent's row once its accounts are known, and what became of it."""

import datetime
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from oled_bean.contract.manual import Earlier, MerchantLink, Side
from oled_bean.importers.statement import Row
from oled_bean.ingest import dating, doubles
from oled_bean.ingest.manual.items import Item, Refused
from oled_bean.ingest.posting import Given
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Meta, Posting, Transaction

_MARK = 4  # the last digits of an id, which stand for the accounts that the row was sent with


class Line(NamedTuple):
    at: int  # its index in the batch
    item: Item
    postings: tuple[Posting, ...]  # the first is on the statement's own account
    sides: list[Side]
    payee: str | None
    merchant: MerchantLink
    meta: Meta
    unsorted: bool  # it names no category, so the categorizer chooses
    id: str | None = None
    lookalike: Transaction | None = None  # an entry that it may repeat

    @property
    def own(self) -> Posting:
        return self.postings[0]

    @property
    def statement(self) -> tuple[str, str]:
        return self.own.account, self.own.currency

    @property
    def date(self) -> datetime.date:
        return self.item.date

    @property
    def row(self) -> Row:
        item = self.item
        text = item.descriptor or item.description
        return Row(item.date, self.own.number, text, counterparty=self.payee, page=item.page)

    def given(self, number: int | None = None) -> Given:
        others = () if self.unsorted else self.postings[1:]
        meta: Meta = {"id": self.id, **model.present(group=self.group(self.id)), **self.meta}
        if self.lookalike:
            asked = doubles.question(str(self.id), self.lookalike)
            meta = model.with_series(meta, "question", [*model.series(meta, "question"), str(asked)])
        return Given(others, self.payee, self.item.description, meta, number=number, complete=bool(others))

    def group(self, id: str | None) -> str | None:
        """Linked legs are a group, though here they are one transaction, with that id."""
        return self.item.group or ("tg:" + (id or "").removeprefix("tx:") if self.item.linked else None)

    def led_by(self, position: int) -> Line:
        postings = self.postings
        return self._replace(postings=(postings[position], *postings[:position], *postings[position + 1 :]))

    @property
    def mark(self) -> str:
        """It tells a row that is resent with another category from one that a person has recategorized since."""
        split = len(self.postings) > 2
        return _mark(frozenset(f"{posting.account} {posting.number if split else ''}" for posting in self.postings))


class Landed(NamedTuple):
    line: Line
    outcome: str  # "posted", "duplicate", "corrected" or "deleted"
    id: str | None
    was: Earlier | None = None
    note: str | None = None


class Tally:
    """What has become of each row so far, by its index in the batch."""

    def __init__(self) -> None:
        self.landed: dict[int, Landed] = {}
        self.refused: dict[int, Refused] = {}

    def add(self, landed: Landed) -> None:
        self.landed[landed.line.at] = landed


def with_ids(index: Index, lines: Iterable[Line]) -> list[Line]:
    """Ids come from content, so two machines that are sent the same rows agree."""
    repeats: dict[str, int] = {}
    named = []
    for line in lines:
        id = line.id
        content = f"{line.own.account}|{line.date}|{line.own.number}|{line.item.description}"
        while not id:
            repeats[content] = repeats.get(content, 0) + 1
            id = dating.derived_id(content, repeats[content])[:-_MARK] + line.mark
            if index.db.execute("SELECT 1 FROM entries WHERE id = ?", (id,)).fetchone():
                id = None
        named.append(line._replace(id=id))
    return named


@lru_cache(maxsize=1024)
def _mark(parts: frozenset[str]) -> str:
    return dating.derived_id(*sorted(parts))[-_MARK:]


def figures(postings: Iterable[Posting]) -> list[tuple[str, Decimal, str]]:
    return sorted(posting[:3] for posting in postings)


def earlier(entry: Transaction, position: int = 0) -> Earlier:
    debit, credit = (pick(entry.postings, key=lambda posting: posting.number) for pick in (max, min))
    amount = abs(entry.postings[position].number)
    return {"amount": amount, "debit_account": debit.account, "credit_account": credit.account}
