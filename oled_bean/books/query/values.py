"""A query's values as JSON can hold them."""

import datetime
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from beancount.core import data
from beancount.core.amount import Amount
from beancount.core.inventory import Inventory
from beancount.core.position import Position
from beancount.parser import printer


def plain(value: Any) -> Any:
    """An amount is `{number, currency}`, a position adds `cost`, and an inventory is a list of positions."""
    if value is None or isinstance(value, str | int | Decimal):
        return value
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Amount):
        return {"number": value.number, "currency": value.currency}
    if isinstance(value, Position):
        return plain(value.units) | ({"cost": plain(value.cost._asdict())} if value.cost else {})
    if isinstance(value, Inventory):
        return [plain(position) for position in sorted(value)]
    if isinstance(value, data.ALL_DIRECTIVES):
        return printer.format_entry(value).rstrip()
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items() if not key.startswith("__")}
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value))
    return list(map(plain, value)) if isinstance(value, list) else str(value)
