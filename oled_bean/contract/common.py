"""Shapes that many commands share. Dates are ISO text; amounts are Decimals, printed as exact JSON numbers."""

from decimal import Decimal
from typing import Any, Literal, NotRequired, TypedDict

type ByCurrency = dict[str, Decimal]


class Page(TypedDict):
    type: Literal["summary"]
    total: int
    returned: int
    has_more: bool
    limit: int
    offset: int


class Returned(TypedDict):
    type: Literal["summary"]
    returned: int


class Diff(TypedDict):
    """What `--dry-run` would have written to one file."""

    type: Literal["diff"]
    path: str
    diff: str


class ErrorBody(TypedDict):
    code: str
    message: str
    hint: NotRequired[str]
    details: NotRequired[dict[str, Any]]


class ErrorEnvelope(TypedDict):
    """The one line on stderr when a command fails."""

    error: ErrorBody


def page(total: int, returned: int, limit: int, offset: int) -> Page:
    has_more = offset + returned < total
    return {
        "type": "summary",
        "total": total,
        "returned": returned,
        "has_more": has_more,
        "limit": limit,
        "offset": offset,
    }
