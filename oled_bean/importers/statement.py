"""What a reader makes of a file. Every amount and balance is signed from the holder's side: card debt is negative."""

import datetime
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Literal, NamedTuple

from oled_bean.errors import OledError

type Kind = Literal["bank", "card"]
type Proof = Literal["tied", "none", "failed"]
type DateOrder = Literal["dmy", "mdy", "ymd"]
type Sign = Literal["as-printed", "reversed"]


class Row(NamedTuple):
    date: datetime.date
    amount: Decimal
    description: str
    posted: datetime.date | None = None
    balance: Decimal | None = None  # after this row, where it is printed and the arithmetic confirms it
    counterparty: str | None = None
    reference: str | None = None  # the bank's own id for the row
    page: int | None = None
    foreign: tuple[Decimal, str] | None = None  # the original amount and its currency


class Statement(NamedTuple):
    """One account, in one currency, over one period."""

    rows: Sequence[Row]  # oldest first
    proof: Proof
    kind: Kind | None = None
    currency: str | None = None  # only where the file settles it, by a code, a unique sign, or a sign and a country
    currency_sign: str | None = None  # a bare "$", "¥" or "kr"
    country: str | None = None
    institution: str | None = None
    number: str | None = None  # as printed, masks included
    product: str | None = None  # "Checking", "Savings", where the file says
    start: datetime.date | None = None  # printed, never inferred from the rows
    end: datetime.date | None = None
    opening: Decimal | None = None  # printed, or implied by a running balance
    closing: Decimal | None = None
    failure: str | None = None  # where the proof broke, and by how much
    pending: int = 0  # pending and declined rows, which are left out


class OcrSettings(NamedTuple):
    """An OpenAI-compatible endpoint that reads scans."""

    base_url: str
    model: str
    api_key: str


class Hints(NamedTuple):
    """What the user, or the ledger's memory of earlier answers, adds to the file."""

    password: str | None = None
    date_order: DateOrder | None = None
    sign: Sign | None = None
    kind: Kind | None = None
    currency: str | None = None  # to choose between 1.234 and 1,234; never copied into a Statement
    columns: Mapping[str, str] = {}  # role → heading or column number, pinned in rules.yaml
    ocr: OcrSettings | None = None


class Reading(NamedTuple):
    format: str  # "pdf", "scan", "csv", "ofx"…
    statements: Sequence[Statement]
    layout: str = ""  # a short key shared by files of the same shape, under which answers are remembered
    # Why the reading must not post as it is, beyond its proof: two date orders, two signs, a line not understood.
    # `details["ask"]` is "date_order", "sign" or "line"; `details["options"]` lists the flag's values.
    doubt: OledError | None = None
    holder: Sequence[str] = ()  # the holder's name and address lines as printed, for redaction

    @property
    def ties(self) -> bool:
        return all(statement.proof == "tied" for statement in self.statements)

    @property
    def is_page(self) -> bool:
        """A page can be misread in ways that an export cannot, so it posts only when it ties."""
        return self.format in ("pdf", "scan")
