"""Rows of `accounts`. A balance is debits less credits for assets and expenses, and the reverse for the others."""

from decimal import Decimal
from typing import Any, Literal, NotRequired, TypedDict

from oled_bean.contract.common import ByCurrency


class AccountRow(TypedDict):
    id: str
    name: str
    type: str
    parent_id: str | None
    subtype: str | None
    bank_name: str | None
    account_number_masked: str | None
    due_day: int | None
    statement_day: int | None
    metadata_json: str | None
    created_at: str
    currency: str  # empty while neither the account nor the config names one


class AccountBalance(AccountRow):
    """The account's own postings in `currency`."""

    balance: Decimal
    debits_posted: Decimal
    credits_posted: Decimal


class ChildAccount(TypedDict):
    id: str
    name: str
    type: str
    balance: Decimal
    currency: str


class AccountDetail(AccountBalance):
    balances: ByCurrency  # its own, in every currency
    rollup: ByCurrency  # with its descendants
    children: list[ChildAccount]


class AccountNode(ChildAccount):
    balances: ByCurrency
    rollup: ByCurrency
    children: list[AccountNode]


class TreeSummary(TypedDict):
    type: Literal["summary"]
    roots: int


class AccountCreated(TypedDict):
    id: str
    created: Literal[True]
    created_parents: list[str]
    account_number_masked: NotRequired[str]


class AccountResult(TypedDict):
    """One item of a batch: created, a duplicate, or refused with a message."""

    type: Literal["result"]
    index: int
    ok: bool
    id: NotRequired[str]
    created: NotRequired[Literal[True]]
    created_parents: NotRequired[list[str]]
    account_number_masked: NotRequired[str]
    duplicate: NotRequired[Literal[True]]
    message: NotRequired[str]


class AccountBatchSummary(TypedDict):
    type: Literal["summary"]
    created: int
    duplicates: int
    failed: int


class AccountUpdated(TypedDict):
    id: str
    name: NotRequired[str]
    renamed: NotRequired[Literal[True]]
    before: NotRequired[dict[str, Any]]
    after: NotRequired[dict[str, Any]]


AccountsMerged = TypedDict(
    "AccountsMerged",
    {
        "from": str,
        "to": str,
        "moved": int,
        "deleted_self_transactions": int,
        "moved_merchant_defaults": int,
        "folded_duplicates": int,  # rows that both accounts held, and that now count once
    },
)


class AccountDeleted(TypedDict):
    id: str
    deleted: Literal[True]


class AccountAdjusted(TypedDict):
    transaction_id: str | None
    delta: Decimal


class AccountMatch(TypedDict):
    account: AccountRow
    similarity: Decimal
