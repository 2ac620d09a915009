"""Reading the fields of a journal or a scenario as people write them, noting every fault instead of stopping."""

import datetime
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from oled_bean.plugins.records import Fault
from oled_bean.redact import is_masked

LONGEST_TEXT = 10_000
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Fields:
    """One object. A field that is null or empty counts as left out, and one that is wrong reads as None."""

    def __init__(
        self, given: object, keys: Sequence[str], faults: list[Fault], where: str = "", line: int | None = None
    ) -> None:
        self._faults, self._where, self._line = faults, where, line
        self.is_object = isinstance(given, Mapping)
        self._given: Mapping[Any, Any] = given if isinstance(given, Mapping) else {}
        if not self.is_object:
            self.fault("malformed", f"expected an object with {', '.join(keys)}")
        for key in self._given:
            if key not in keys:
                self.fault("unknown_field", f"{str(key)[:40]!r} is not a field; there are {', '.join(keys)}")

    def fault(self, code: str, message: str) -> None:
        self._faults.append(Fault(code, f"{self._where}: {message}" if self._where else message, self._line))

    def get(self, key: str, *, required: bool = False) -> Any:
        value = self._given.get(key)
        value = (value.strip() or None) if isinstance(value, str) else value
        if value is None and required and self.is_object:
            self.fault(f"missing_{key}", f"{key} is missing")
        return value

    def text(self, key: str, *, required: bool = False) -> str | None:
        value = self.get(key, required=required)
        return None if value is None else self._text(key, value)

    def choice(self, key: str, options: Sequence[str], *, required: bool = False) -> str | None:
        value = self.text(key, required=required)
        if value is None or value.casefold() in options:
            return value and value.casefold()
        self.fault(f"bad_{key}", f"{key} must be {' or '.join(options)}, not {value!r}")
        return None

    def flag(self, key: str) -> bool | None:
        value = self.get(key)
        if value is not None and str(value).casefold() not in _TRUTH:
            self.fault(f"bad_{key}", f"{key} must be true or false")
        return _TRUTH.get(str(value).casefold())

    def date(self, key: str, *, required: bool = False) -> datetime.date | None:
        value = self.text(key, required=required)
        try:
            if value is None or re.fullmatch(r"[1-8]\d{3}-\d\d-\d\d", value):
                return datetime.date.fromisoformat(value) if value else None
        except ValueError:
            pass
        self.fault("bad_date", f"{key} {value!r} is not a real date in the form YYYY-MM-DD")
        return None

    def amount(self, key: str, *, required: bool = False) -> Decimal | None:
        value = self.get(key, required=required)
        if value is None:
            return None
        is_number = isinstance(value, int | float | Decimal) and not isinstance(value, bool)
        if not is_number and not (isinstance(value, str) and re.fullmatch(r"-?\d+(\.\d+)?", value, re.ASCII)):
            self.fault("bad_amount", f"{key} {str(value)[:40]!r} is not a number such as 1234.50")
            return None
        number = Decimal(str(value))
        if not number.is_finite() or number <= 0:
            self.fault("bad_amount", f"{key} must be above zero, not {number}; the side gives the direction")
            return None
        return number

    def items(self, key: str, most: int, *, required: bool = False) -> list[Any]:
        value = self.get(key, required=required)
        if isinstance(value, list | tuple) and len(value) <= most:
            return list(value)
        if value is not None:
            self.fault(f"bad_{key}", f"{key} must be a list, of {most:,} at most")
        return []

    def texts(self, key: str) -> list[str]:
        found = (self._text(key, item) for item in self.items(key, 1000))
        return list(dict.fromkeys(text.strip() for text in found if text and text.strip()))

    def _text(self, key: str, value: object) -> str | None:
        if type(value) in (int, datetime.date):
            return str(value)
        if isinstance(value, str) and len(value) <= LONGEST_TEXT:
            if is_masked(value):
                self.fault("masked_value", f"{key} holds a masked value; give the real text, or leave that part out")
            return value
        self.fault(f"bad_{key}", f"{key} must be text, of {LONGEST_TEXT:,} characters at most")
        return None
