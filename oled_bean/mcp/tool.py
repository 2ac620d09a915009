"""How a tool is declared, and what it is given to run with."""

import contextlib
import datetime
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from oled_bean.books.session import Books
from oled_bean.redact import Redactor

type Answer = Sequence[Mapping[str, Any] | str]  # a line each; text is a page of a document


def _written_out(value: object) -> object:
    """Pydantic would take a number for a count of seconds since 1970."""
    with contextlib.suppress(ValueError):
        if isinstance(value, str):
            return datetime.date.fromisoformat(value)
    raise ValueError("give a real date, as text in the form YYYY-MM-DD")


# Plain aliases: a `type` statement would put a $ref, which some clients cannot follow, in each tool's schema.
Day = Annotated[datetime.date, BeforeValidator(_written_out)]
Figure = Annotated[float, Field(allow_inf_nan=False, strict=True)]
Limit = Annotated[int, Field(ge=1, le=500)]
Offset = Annotated[int, Field(ge=0, le=2**31)]


class Request:
    books: Books

    def __init__(self, redactor: Redactor) -> None:
        self.redactor = redactor


class Tool(NamedTuple):
    run: Callable[..., Answer]  # takes a Request first; its name and docstring are the tool's
    effect: Literal["reads", "adds", "alters"]


def exact(number: float | None) -> Decimal | None:
    """The digits that the client wrote, which a float keeps up to fifteen of."""
    return None if number is None else Decimal(repr(number).removesuffix(".0"))
