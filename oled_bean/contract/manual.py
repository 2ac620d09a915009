"""Rows of `ingest prepare`, `commit`, `done` and `fail`, and of `setup`."""

from decimal import Decimal
from typing import Literal, NotRequired, TypedDict

type Reason = Literal["dirty_input", "currency_mismatch", "unexpected_error"]
type How = Literal["exact", "placeholder_created", "similar_account", "uncategorized_fallback", "as_committed"]


class PreparedPage(TypedDict):
    page: int
    chars: NotRequired[int]  # for text
    path: NotRequired[str]  # for images


_Period = TypedDict("_Period", {"from": str | None, "to": str | None})


class DraftStatement(_Period):
    """What the reader made of one statement in the file. A card's debt is positive."""

    account: str | None  # null where it is not known; the draft's rows then say ACCOUNT
    currency: str | None
    opening: Decimal | None
    closing: Decimal | None
    rows: int
    proof: Literal["tied", "none", "failed"]
    failure: NotRequired[str]  # where the proof broke, and by how much


class Prepared(TypedDict):
    file_id: str
    kind: Literal["text", "images"]
    source: Literal["text-layer", "ocr", "raster", "original"]
    text_layer: Literal["none", "partial", "complete"]
    page_count: int
    pages: list[PreparedPage]
    document: NotRequired[str]
    ocr_model: NotRequired[str]
    failed_pages: NotRequired[list[int]]
    dpi: NotRequired[int]
    draft: NotRequired[str]  # a file of the reader's rows, as `ingest commit` takes them
    statements: NotRequired[list[DraftStatement]]
    problem: NotRequired[str]  # why `ingest run` would hold the file
    hint: NotRequired[str]


class Side(TypedDict):
    side: Literal["debit", "credit"]
    requested: str
    resolved: str
    how: How
    similar_to: NotRequired[str]


class MerchantLink(TypedDict):
    how: Literal["none", "unknown", "linked"]
    merchant_id: NotRequired[str]


class Earlier(TypedDict):
    """What a corrected row said before."""

    amount: Decimal
    debit_account: str
    credit_account: str


class _Accepted(TypedDict):
    type: Literal["result"]
    index: int
    ok: Literal[True]
    duplicate: bool
    currency_overridden: bool  # always false: a row in the wrong currency is refused
    raised_questions: int
    merchant: MerchantLink
    corrected: NotRequired[bool]
    was: NotRequired[Earlier]
    note: NotRequired[str]


class SingleResult(_Accepted):
    transaction_id: str | None  # null for a row that stays deleted, and for an opening that needs no entry
    sides: list[Side]


class Leg(TypedDict):
    transaction_id: str | None
    duplicate: bool


class LinkedResult(_Accepted):
    group_id: str
    legs: list[Leg]


class FailedResult(TypedDict):
    type: Literal["result"]
    index: int
    ok: Literal[False]
    reason: Reason
    message: str
    raised_questions: int
    hint: NotRequired[str]
    unopened_ledger: NotRequired[str]


type Result = SingleResult | LinkedResult | FailedResult


class CommitSummary(TypedDict):
    type: Literal["summary"]
    batch_id: str
    posted: int  # corrections included
    duplicates: int
    failed: int
    raised_questions: int
    corrected: NotRequired[int]
    file_id: NotRequired[str]
    file_status: NotRequired[str]
    file_transaction_count: NotRequired[int]
    file_open_question_count: NotRequired[int]
    hint: NotRequired[str]


class Resolved(TypedDict):
    """What `transactions add --resolve` prints."""

    transaction_id: str | None
    duplicate: bool
    raised_questions: int
    currency_overridden: bool


class Reconciliation(TypedDict):
    """A card's debt is positive."""

    account: str
    closing: Decimal
    balance: Decimal
    opening: Decimal
    date: str
    rows: int


class Done(TypedDict):
    file_id: str
    status: Literal["ingested"]
    cache_removed: list[str]
    proof: Literal["tied", "none"]
    reconciliation: NotRequired[Reconciliation]


class Failed(TypedDict):
    file_id: str
    status: Literal["failed"]
    cache_removed: list[str]


class InstalledSkill(TypedDict):
    path: str
    version: str


class Installed(TypedDict):
    installed: list[InstalledSkill]
