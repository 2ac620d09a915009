"""Rows of `transactions`."""

from decimal import Decimal
from typing import Literal, NotRequired, TypedDict

from oled_bean.contract.common import Page


class UnitPrice(TypedDict):
    amount: Decimal
    currency: str


class PostingRow(TypedDict):
    """Debits are positive, and credits negative."""

    account_id: str
    amount: Decimal
    currency: str
    price: NotRequired[UnitPrice]
    cost: NotRequired[UnitPrice]


class TransactionRow(TypedDict):
    """Where there are more than two postings, the two accounts are the largest and `amount` is all the debits."""

    id: str
    group_id: str | None
    date: str
    description: str
    merchant_id: str | None
    raw_descriptor: str | None
    source_file_id: str | None
    source_page: int | None
    debit_account_id: str
    credit_account_id: str
    amount: Decimal
    currency: str
    void_of: str | None
    created_at: str
    debit_account_name: str | None
    credit_account_name: str | None
    merchant_name: str | None
    postings: list[PostingRow]


class TransactionDetail(TransactionRow):
    group: NotRequired[list[TransactionRow]]


class TransactionGroup(TypedDict):
    group_id: str | None
    transactions: list[TransactionRow]


class TransactionAdded(TypedDict):
    transaction_id: str
    duplicate: bool
    raised_questions: NotRequired[int]
    currency_overridden: NotRequired[bool]


class TransactionUpdated(TypedDict):
    transaction_id: str
    updated: Literal[True]


class TransactionDeleted(TypedDict):
    transaction_id: str
    deleted: Literal[True]
    unvoided: int


class Recategorized(TypedDict):
    affected: int
    skipped_self_transaction: int
    skipped_currency_mismatch: int
    skipped_split: int  # entries with several categories, when no filter says which one to move
    sample_transaction_ids: list[str]


TransactionsMerged = TypedDict(
    "TransactionsMerged", {"from": str, "to": str, "voided": bool, "already_void": NotRequired[Literal[True]]}
)


class DuplicateRow(TransactionRow):
    group: int
    # "copy": --auto-merge would void it. "repeat": one statement lists it and another of its group.
    verdict: Literal["copy", "repeat", "unsure"]


class DuplicatesSummary(Page):
    """It pages by group."""

    groups: int
    auto_merged: NotRequired[int]
    hint: NotRequired[str]
