"""JSON with exact numbers, both ways."""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from oled_bean.contract.common import ErrorBody
from oled_bean.errors import OledError

_scalar = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def dumps(value: object) -> str:
    """One line. The standard encoder can print a Decimal only by way of a float or a string."""
    try:
        return _scalar(value)
    except TypeError:
        return _exact(value)


def _exact(value: object) -> str:
    if isinstance(value, str):
        return _scalar(value)
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, Mapping):
        return "{" + ",".join([f"{_scalar(str(key))}:{_exact(item)}" for key, item in value.items()]) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_exact, value)) + "]"
    return "null" if value is None else _scalar(value)


def loads(text: str | bytes) -> Any:
    return json.loads(text, parse_float=Decimal, parse_constant=Decimal)


def error_body(error: OledError) -> ErrorBody:
    body: ErrorBody = {"code": error.code, "message": error.message}
    if error.hint:
        body["hint"] = error.hint
    if error.details:
        body["details"] = dict(error.details)
    return body
