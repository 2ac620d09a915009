"""What each ingested statement covers and proves, and how a posting cites the rows that vouch for it."""

import datetime
import re
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import AccountValue, Amount, Directive, Meta, Posting, Transaction

if TYPE_CHECKING:
    from oled_bean.store.change import Change

RECORD = "oled-statement"
DELETED = "oled-deleted"
DAY = datetime.timedelta(1)
_SOURCE = re.compile(r"(sf-\S+) (\d{4}-\d\d-\d\d)([+-]\d{1,3})?(?: p(\d+))? r(\d+)( claimed)?")


class Covered(NamedTuple):
    """One statement, as the ledger remembers it. Balances have Beancount's sign: card debt is negative."""

    file: str
    account: str
    currency: str
    start: datetime.date
    end: datetime.date
    tied: bool = False
    opening: Decimal | None = None
    closing: Decimal | None = None
    rows: int = 0
    # A firm edge is a whole day, printed on a statement. An export can begin or end at any hour.
    firm_start: bool = False
    firm_end: bool = False
    layout: str = ""
    key: int = 0

    def holds(self, date: datetime.date) -> bool:
        return self.start <= date <= self.end

    def overlaps(self, other: Covered, slack: datetime.timedelta = datetime.timedelta()) -> bool:
        return self.start <= other.end + slack and other.start <= self.end + slack


class Source(NamedTuple):
    """A row that vouches for a posting. It keeps the row's date, which outlives a person's re-dating."""

    file: str
    date: datetime.date
    page: int | None
    row: int
    claimed: bool = False  # the posting was somebody's own before any row came, and stays when the rows go
    lag: int | None = None  # days until it was posted, in a file that gives both dates

    @property
    def posted(self) -> datetime.date | None:
        return None if self.lag is None else self.date + DAY * self.lag

    def __str__(self) -> str:
        page = "" if self.page is None else f" p{self.page}"
        lag = "" if self.lag is None else f"{self.lag:+}"
        return f"{self.file} {self.date}{lag}{page} r{self.row}{' claimed' * self.claimed}"


def sources(meta: Meta) -> list[Source]:
    matches = filter(None, map(_SOURCE.fullmatch, model.series(meta, "source")))
    return [
        Source(file, datetime.date.fromisoformat(date), _integer(page), int(row), bool(claimed), _integer(lag))
        for file, date, lag, page, row, claimed in (match.groups() for match in matches)
    ]


def cited_files(posting: Posting) -> set[str]:
    return {source.file for source in sources(posting.meta)}


def with_sources(posting: Posting, cited: list[Source]) -> Posting:
    others = [text for text in model.series(posting.meta, "source") if not _SOURCE.fullmatch(text)]
    return posting._replace(meta=model.with_series(posting.meta, "source", [*others, *map(str, cited)]))


def vouched_by(index: Index, file: str) -> list[Transaction]:
    """The transactions that cite a row of that file."""
    return [entry for entry in index.marked("source", file + " ", prefix=True) if isinstance(entry, Transaction)]


def of_account(index: Index, account: str, currency: str | None = None) -> list[Covered]:
    records = (entry for entry in index.marked("account", account) if isinstance(entry, Directive))
    found = [_covered(record) for record in records if record.subject == RECORD]
    return sorted((item for item in found if currency in (None, item.currency)), key=lambda item: item[3:5])


def of_file(index: Index, file: str) -> list[Covered]:
    return [_covered(record) for record in index.customs(RECORD, file)]


def every(index: Index) -> list[Covered]:
    return [_covered(record) for record in index.directives("custom", RECORD)]


def accounts(index: Index) -> list[str]:
    """The accounts that statements have been ingested into."""
    query = "SELECT DISTINCT value FROM marks JOIN entries ON key = entry WHERE name = 'account' AND subject = ?"
    return [account for (account,) in index.sql(query, RECORD)]


def opening_unknown(index: Index) -> list[str]:
    """Statement accounts for which no balance was ever printed or asserted."""
    return [account for account in accounts(index) if not index.count("balance", account)]


def save(change: Change, covered: Covered) -> Covered:
    """Add the record, or update the one that `covered` was read from."""
    firm = " ".join(edge for edge, is_firm in (("from", covered.firm_start), ("to", covered.firm_end)) if is_firm)
    meta = model.present(
        account=AccountValue(covered.account),
        currency=covered.currency,
        **{"from": covered.start},
        proof="tied" if covered.tied else "unproven",
        opening=covered.opening,
        closing=covered.closing,
        rows=Decimal(covered.rows),
        firm=firm or None,
        layout=covered.layout or None,
    )
    record = Directive("custom", covered.end, RECORD, (covered.file,), meta, covered.key)
    return covered._replace(key=(change.replace(record) if covered.key else change.add(record)).key)


def tombstones(entry: Transaction) -> list[Directive]:
    """Add these when a transaction is deleted on purpose, so that its rows do not bring it back."""
    return [
        Directive(
            "custom",
            cited[0].date,
            DELETED,
            (entry.narration, Amount(posting.number, posting.currency)),
            model.with_series({"account": AccountValue(posting.account)}, "source", [str(item) for item in cited]),
        )
        for posting in entry.postings
        if (cited := sources(posting.meta))
    ]


def _integer(text: str | None) -> int | None:
    return int(text) if text else None


def _covered(record: Directive) -> Covered:
    meta = record.meta
    firm = (model.text(meta, "firm") or "").split()
    return Covered(
        file=record.id,
        account=str(model.text(meta, "account") or ""),
        currency=model.text(meta, "currency") or "",
        start=model.day(meta, "from") or record.date,
        end=record.date,
        tied=meta.get("proof") == "tied",
        opening=model.number(meta, "opening"),
        closing=model.number(meta, "closing"),
        rows=int(model.number(meta, "rows") or 0),
        firm_start="from" in firm,
        firm_end="to" in firm,
        layout=model.text(meta, "layout") or "",
        key=record.key,
    )
