"""Rows of `questions`."""

from decimal import Decimal
from typing import Any, Literal, NotRequired, TypedDict

from oled_bean.contract.common import ByCurrency, ErrorBody


class QuestionRow(TypedDict):
    id: str
    kind: str
    prompt: str
    transaction_id: str | None  # the largest of its entries
    account_id: str | None
    context: dict[str, Any]
    file_id: str | None
    created_at: str
    count: int
    total: ByCurrency  # spending is positive
    suggestions: list[str]  # accounts, the likeliest first
    options: list[str]  # the words that act, where an account is not the answer
    file: str | None
    page: int | None
    deferred_until: NotRequired[str]


class QuestionEntry(TypedDict):
    """One of the entries that a question stands on."""

    date: str
    description: str
    account: str
    amount: Decimal
    currency: str


class Answered(TypedDict):
    id: str
    kind: str | None  # null for one that has closed and left no trace
    answer: str
    rule_key: str | None
    outcome: Literal["applied", "recorded", "already_closed"]
    account: str | None
    changed: int
    remembered: list[str]  # merchants that now have the account as their default


class AnswerRefused(TypedDict):
    """A line of a batch that could not be applied."""

    type: Literal["refused"]
    index: int
    id: str | None
    error: ErrorBody


class AnswerSummary(TypedDict):
    type: Literal["summary"]
    answered: int
    closed_siblings: int  # other questions that the answers have settled
    failed: int
    open: int


class Deferred(TypedDict):
    id: str
    days: int
    until: str


class DeferSummary(TypedDict):
    type: Literal["summary"]
    deferred: int
