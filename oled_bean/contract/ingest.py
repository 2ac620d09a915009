"""Rows of `ingest run`."""

from decimal import Decimal
from typing import Literal, NotRequired, TypedDict

from oled_bean.contract.common import ErrorBody

_Period = TypedDict("_Period", {"from": str, "to": str})


class PostedStatement(_Period):
    type: Literal["statement"]
    status: Literal["posted"]
    file: str
    file_id: str
    account: str
    currency: str
    rows: int
    posted: int  # rows that made a new entry
    duplicates: int  # rows that claimed a posting which was there already
    proof: Literal["tied", "none"]
    closing: Decimal | None  # card debt is positive
    questions: int
    transfers: NotRequired[int]  # paired with the other account's row
    corrected: NotRequired[int]  # a pending amount that has since settled at another
    kept_deleted: NotRequired[int]  # deleted on purpose, and left so
    pending: NotRequired[int]  # pending or declined, and not posted


class UnpostedFile(TypedDict):
    type: Literal["file"]
    status: Literal["held", "unchanged"]
    file: str
    file_id: str | None
    error: NotRequired[ErrorBody]


class RunSummary(TypedDict):
    type: Literal["summary"]
    files: int
    posted: int
    unchanged: int
    held: int
    questions: int  # open in the whole ledger
    hint: NotRequired[str]
