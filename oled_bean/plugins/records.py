"""What the rules of company books know of a ledger. They take Beancount's entries and ours, and import neither."""

import datetime
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

COMPANY, BRANCH, COUNTERPARTY, PERIOD = "oled-company", "oled-branch", "oled-counterparty", "oled-period"
INACTIVE = "inactive-from"
OPEN_ITEMS = "open-items"
CLOSES_PERIOD = "closes-period"
RELATIONS = ("reverses", "settles")

type AnyTransaction = Any
type Meta = Mapping[str, Any]

_NUMBER = re.compile(r"JE-[0-9]{4,9}")
_OWED = (
    "receivable|payable|debtors|creditors|forderung|verbindlichkeit|debitor|kreditor|debiteuren|crediteuren"
    "|créances|fournisseurs|por.cobrar|por.pagar|a.receber|a.pagar|piutang|hutang|phải.thu|phải.trả"
    "|應收|應付|应收|应付|売掛|買掛|未収|未払|매출채권|매입채무|외상|미수|미지급|ลูกหนี้|เจ้าหนี้"
)
_NOT_TRADE = r"\b(card|tax(es)?|vat|gst|salar\w+|wages?|payroll|interest|loans?|dividends?)\b|steuer|稅|税|薪|給料|ภาษี"


class Fault(NamedTuple):
    code: str
    message: str
    line: int | None = None  # counted from 1


class Line(NamedTuple):
    """A posting as the rules see it. Debits are positive."""

    account: str
    number: Decimal
    currency: str
    branch: str | None
    counterparty: str | None


class Period(NamedTuple):
    id: str
    start: datetime.date
    end: datetime.date
    closed: bool = False
    digest: str = ""
    entries: int = 0  # how many the digest covers

    @classmethod
    def of(cls, id: str, start: datetime.date, meta: Meta) -> Period:
        end, entries = meta.get("end"), meta.get("entries")
        return cls(
            id,
            start,
            end if isinstance(end, datetime.date) else start,
            meta.get("status") == "closed",
            str(meta.get("digest", "")),
            int(entries) if isinstance(entries, Decimal) else 0,
        )

    def holds(self, date: datetime.date) -> bool:
        return self.start <= date <= self.end


class Setup:
    """The company's records, and what its accounts' `open` lines say."""

    def __init__(self, assets: str, liabilities: str) -> None:
        self.assets, self.liabilities = assets, liabilities
        self.is_company = False
        self.branches: set[str] = set()
        self.counterparties: dict[str, Meta] = {}
        self.periods: list[Period] = []
        self.accounts: dict[str, Meta] = {}

    def note(self, type: str, id: str, date: datetime.date, meta: Meta) -> None:
        """Take in one custom directive."""
        if type == COMPANY:
            self.is_company = True
        elif type == BRANCH:
            self.branches.add(id)
        elif type == COUNTERPARTY:
            self.counterparties[id] = meta
        elif type == PERIOD:
            self.periods.append(Period.of(id, date, meta))

    def period_of(self, date: datetime.date) -> Period | None:
        return next((period for period in self.periods if period.start <= date <= period.end), None)

    def keeps_open_items(self, account: str) -> bool:
        """Whether it holds receivables or payables: as its `open` line says, or else as its name does."""
        if account.partition(":")[0] not in (self.assets, self.liabilities):
            return False
        said = self.accounts.get(account, {}).get(OPEN_ITEMS)
        return said if isinstance(said, bool) else is_named_for_debts(account)


@lru_cache(maxsize=4096)
def is_named_for_debts(account: str) -> bool:
    name = account.casefold()
    return bool(re.search(_OWED, name)) and not re.search(_NOT_TRADE, name)


def usual_branch(entry: AnyTransaction) -> Any:
    """A posting that names no branch is in its entry's, or else in that of the first posting that names one."""
    if "branch" not in entry.meta:
        for posting in entry.postings:
            if posting.meta and "branch" in posting.meta:
                return posting.meta["branch"]
    return entry.meta.get("branch")


def lines_of(entry: AnyTransaction) -> list[Line]:
    lines, usual, party = [], usual_branch(entry), entry.meta.get("counterparty")
    for posting in entry.postings:
        units, meta = getattr(posting, "units", posting), posting.meta or {}
        fields = (
            posting.account,
            units.number,
            units.currency,
            meta.get("branch", usual),
            meta.get("counterparty", party),
        )
        lines.append(tuple.__new__(Line, fields))  # half the cost of Line(...), on every posting of the ledger
    return lines


def counterparty_of(lines: Sequence[Line]) -> str | None:
    return next((line.counterparty for line in lines if line.counterparty), None)


def number_of(entry: Any) -> str | None:
    """JE-0001 and so on, if the entry is a numbered journal."""
    number = entry.meta.get("journal")
    return number if isinstance(number, str) and _NUMBER.fullmatch(number) else None


def numbered(count: int) -> str:
    return f"JE-{count:04}"


def name_of(entry: AnyTransaction) -> str:
    """What other entries and messages call it."""
    return number_of(entry) or str(entry.meta.get("id") or getattr(entry, "id", "") or f"the entry of {entry.date}")


def target_of(entry: AnyTransaction) -> tuple[str, str] | None:
    """How it relates to an earlier entry, and which. Other text under these keys is its author's own business."""
    for relation in RELATIONS:
        name = entry.meta.get(relation)
        if isinstance(name, str) and name.startswith(("JE-", "tx:")):
            return relation, name
    return None


def is_inactive(meta: Meta, on: datetime.date) -> bool:
    since = meta.get(INACTIVE)
    return isinstance(since, datetime.date) and since <= on
