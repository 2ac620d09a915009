"""What `ingest read` prints. Amounts are signed from the holder's side; a card's debt is positive in its balances."""

from decimal import Decimal
from typing import Literal, NotRequired, TypedDict

# "from" is a keyword, so this one cannot be a class.
ReadStatement = TypedDict(
    "ReadStatement",
    {
        "type": Literal["statement"],
        "kind": Literal["bank", "card"] | None,
        "currency": str | None,
        "from": str | None,
        "to": str | None,
        "opening": Decimal | None,
        "closing": Decimal | None,
        "proof": Literal["tied", "none", "failed"],
        "rows": int,
        "pending": int,
        "institution": str | None,
        "number": str | None,
        "product": str | None,
        "country": str | None,
        "failure": NotRequired[str],
    },
)


class Foreign(TypedDict):
    amount: Decimal
    currency: str


class ReadRow(TypedDict):
    type: Literal["row"]
    date: str
    posted: str | None
    amount: Decimal
    description: str
    balance: NotRequired[Decimal]
    counterparty: NotRequired[str]
    reference: NotRequired[str]
    page: NotRequired[int]
    foreign: NotRequired[Foreign]


class ReadSummary(TypedDict):
    type: Literal["summary"]
    format: str
    layout: str
    statements: int
    rows: int
    pending: int
    postable: bool
