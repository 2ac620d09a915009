"""Rows of `ingest list` and `files`."""

from typing import Literal, NotRequired, TypedDict

from oled_bean.contract.common import Page


class FoundFile(TypedDict):
    """A file in the data folder."""

    type: Literal["file"]
    path: str
    rel_path: str
    hash: str | None
    file_id: str | None  # null for a new file, unless its name is masked
    status: Literal["new", "pending", "ingested", "failed", "unreadable"]
    encrypted: bool
    note: str | None


class FoundSummary(Page):
    new: int
    pending: int
    ingested: int
    failed: int
    unreadable: int


class FileRow(TypedDict):
    """A file that the ledger knows."""

    id: str
    path: str
    file_hash: str
    mime: str
    status: Literal["pending", "ingested", "failed"]
    ingested_at: str | None
    source: str | None
    error: str | None
    created_at: str
    proof: Literal["tied", "none"] | None  # null until it has rows


class FilesSummary(Page):
    """`total` counts every file, whatever the filter."""

    hint: NotRequired[str]


_Period = TypedDict("_Period", {"from": str, "to": str})


class FileStatement(_Period):
    account: str
    currency: str
    proof: Literal["tied", "none"]


class FileDetail(FileRow):
    type: Literal["file_detail"]
    transaction_count: int
    open_question_count: int
    statements: list[FileStatement]


class FileDropped(TypedDict):
    file_id: str
    removed_transactions: int
    removed_questions: int
    unvoided: int
    cache_removed: list[str]
