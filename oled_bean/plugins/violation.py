"""A broken rule, in the shape that Beancount and Fava show."""

from typing import Any, NamedTuple


class Violation(NamedTuple):
    source: dict[str, Any]
    message: str
    entry: Any


def violation(entry: Any, message: str) -> Violation:
    return Violation(entry.meta, message, entry)
