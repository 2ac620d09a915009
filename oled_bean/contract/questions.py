"""Rows of `questions`."""

from typing import TypedDict

from oled_bean.contract.common import ByCurrency


class QuestionRow(TypedDict):
    id: str
    kind: str
    prompt: str
    transaction_id: str | None
    file_id: str | None
    count: int
    total: ByCurrency


class Answered(TypedDict):
    id: str
    kind: str | None
    answer: str
    changed: int
