"""The rows that an agent sends, checked for shape. Nothing is ever rounded or coerced."""

import datetime
import json
import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from oled_bean import money, wire
from oled_bean.contract.manual import Reason
from oled_bean.errors import Invalid, Usage
from oled_bean.store.model import Meta

MOST_BYTES = 128 * 2**20
MOST_ITEMS = 250_000
_MOST_LEGS = 500
_LONGEST_TEXT = 4000
_YEARS = range(1900, 2200)
_SHAPE = 'send one JSON object a line: {"date","description","debit_account","credit_account","amount"}'


class Refused(Invalid):
    """One row cannot stand. The others are not held up by it."""

    def __init__(
        self, message: str, hint: str | None = None, reason: Reason = "dirty_input", context: Meta | None = None
    ) -> None:
        super().__init__(message, hint)
        self.reason = reason
        self.context = context or {}


class Leg(NamedTuple):
    debit: str
    credit: str
    amount: Decimal
    currency: str | None
    description: str | None = None


class Merchant(NamedTuple):
    name: str
    alias: str | None
    default: str | None


class Item(NamedTuple):
    date: datetime.date
    description: str
    legs: tuple[Leg, ...]
    linked: bool
    currency: str | None
    descriptor: str | None
    merchant: Merchant | None
    merchant_id: str | None
    file: str | None
    page: int | None
    row: int | None
    id: str | None
    group: str | None


def parse(content: bytes) -> list[Any]:
    """JSON lines, or one JSON array."""
    if len(content) > MOST_BYTES:
        raise Usage(f"the batch is larger than {MOST_BYTES >> 20} MiB", "send it in parts")
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise Usage(f"line {line} is not UTF-8 text", "save the batch as UTF-8", {"line": line}) from None
    if text.lstrip().startswith("["):
        return list(_loaded(text, 1))
    return [_loaded(line, number) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1) if line.strip()]


def check_size(batch: list[Any]) -> None:
    if not batch:
        raise Usage("the batch is empty", _SHAPE)
    if len(batch) > MOST_ITEMS:
        raise Usage(f"the batch has more than {MOST_ITEMS:,} rows", "send it in parts")


def item(raw: object, file: str | None) -> Item:
    """`file` is the batch's, which a row may override."""
    fields = fields_of(raw, "a row")
    date, description = _date(_required(fields, "date")), _required(fields, "description")
    linked = fields.get("linked")
    if linked is None:
        legs: tuple[Leg, ...] = (_leg(fields, None),)
    elif isinstance(linked, list) and 0 < len(linked) <= _MOST_LEGS:
        parts = (fields_of(leg, "a linked leg") for leg in linked)
        legs = tuple(_leg(part, _text(part, "description")) for part in parts)
    else:
        raise Refused(f"linked must be a list of 1 to {_MOST_LEGS} legs")
    id = None if linked else _text(fields, "id")
    if id and not re.fullmatch(r"tx:[\w.:-]{1,100}", id):
        raise Refused(f"id {id!r} must be tx: followed by letters, digits or hyphens")
    return Item(
        date=date,
        description=description,
        legs=legs,
        linked=linked is not None,
        currency=_text(fields, "currency"),
        descriptor=_text(fields, "raw_descriptor"),
        merchant=None if fields.get("merchant") is None else _merchant(fields_of(fields["merchant"], "merchant")),
        merchant_id=_text(fields, "merchant_id"),
        file=_text(fields, "source_file_id") or file,
        page=_count(fields, "source_page") or None,
        row=_count(fields, "row_index"),
        id=id,
        group=_text(fields, "group_id"),
    )


def fields_of(raw: object, what: str) -> dict[str, Any]:
    if not isinstance(raw, Mapping):
        raise Refused(f"{what} must be a JSON object", _SHAPE)
    return {_spelling(key): value for key, value in raw.items() if value is not None}


def _loaded(text: str, first_line: int) -> Any:
    try:
        return wire.loads(text)
    except (ValueError, ArithmeticError, RecursionError) as error:
        line = first_line + getattr(error, "lineno", 1) - 1
        cause = getattr(error, "msg", "it is nested too deeply, or a number is too long")
        raise Usage(f"line {line} is not JSON: {cause}", f"nothing was posted; {_SHAPE}", {"line": line}) from None


@lru_cache(maxsize=256)
def _spelling(key: str) -> str:
    """`debitAccountId`, `debit_account_id` and `debit_account` are one key."""
    snake = re.sub(r"(?<=[a-z])[A-Z]", lambda capital: "_" + capital[0].lower(), key)
    return snake.removesuffix("_id") if snake.endswith("_account_id") else snake


def _leg(fields: dict[str, Any], description: str | None) -> Leg:
    debit, credit = _required(fields, "debit_account"), _required(fields, "credit_account")
    amount = fields.get("amount")
    if type(amount) not in (int, float, Decimal):
        raise Refused("amount is missing" if amount is None else "amount must be a JSON number, such as 12.50")
    number = amount if isinstance(amount, Decimal) else Decimal(str(amount))
    if not number.is_finite() or number <= 0:
        raise Refused(f"amount must be above zero, not {amount}", "swap the two accounts to reverse the direction")
    if number >= money.LARGEST:
        raise Refused(f"amount {amount} is out of range", f"amounts must be below {money.LARGEST:,}")
    return Leg(debit, credit, number, _text(fields, "currency"), description)


def _merchant(fields: dict[str, Any]) -> Merchant:
    return Merchant(_required(fields, "canonical_name"), _text(fields, "alias"), _text(fields, "default_account"))


@lru_cache(maxsize=4096)
def _date(text: str) -> datetime.date:
    try:
        date = datetime.date.fromisoformat(text)
    except ValueError:
        date = None
    if not date or date.isoformat() != text:
        raise Refused(f"date {text!r} is not a real date in the form YYYY-MM-DD")
    if date.year not in _YEARS:
        raise Refused(f"date {text} is out of range", "give the Gregorian year; a Buddhist-era year is 543 ahead")
    return date


def _required(fields: dict[str, Any], name: str) -> str:
    if value := _text(fields, name):
        return value
    raise Refused(f"{name} is {'blank' if name in fields else 'missing or null'}")


def _text(fields: dict[str, Any], name: str) -> str | None:
    value = fields.get(name)
    if value is None:
        return None
    if not isinstance(value, str):
        raise Refused(f"{name} must be text")
    if len(value) > _LONGEST_TEXT:
        raise Refused(f"{name} is longer than {_LONGEST_TEXT:,} characters")
    if not value.isascii() and re.search("[\ud800-\udfff]", value):
        raise Refused(f"{name} holds half of a Unicode character", "write the character itself, in UTF-8")
    return value.strip() or None


def _count(fields: dict[str, Any], name: str) -> int | None:
    value = fields.get(name)
    if value is None:
        return None
    if type(value) not in (int, float, Decimal) or value != value or not 0 <= value < 10**9 or value != int(value):
        raise Refused(f"{name} must be a whole number, from 0")
    return int(value)
