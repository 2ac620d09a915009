"""Masking a text before a query's functions cut or alter it, since half a name no longer looks like one.

The query compares, groups and sorts the real texts, so its rows and figures stay those of `bean-query`. Each text that
a function makes remembers how to make it again from the masked arguments, and that is what is shown.
"""

import copy
import operator
from collections.abc import Callable
from typing import Any

from beanquery.compiler import Compiler
from beanquery.query_compile import EvalAggregator, EvalConstant, EvalFunction, EvalNode

from oled_bean.redact import Redactor


class Derived(str):
    """The real text. `shown` makes the one for output, and runs only for the rows that are output."""

    __slots__ = ("shown",)
    shown: Callable[[], str]

    def __add__(self, other: str) -> Derived:
        return _derived("".join((self, other)), lambda: shown(self) + shown(other))

    def __radd__(self, other: str) -> Derived:
        return _derived("".join((other, self)), lambda: shown(other) + shown(self))

    def __format__(self, spec: str) -> str:  # PIVOT BY makes its headings this way
        return format(self.shown(), spec)


def shown[T](value: T) -> T | str:
    return value.shown() if isinstance(value, Derived) else value


class MaskingCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, connection: Any, redactor: Redactor) -> None:
        super().__init__(connection)
        self._redactor = redactor

    def _compile(self, node: Any) -> Any:
        compiled = super()._compile(node)
        makes_text = isinstance(compiled, EvalFunction) and compiled.dtype is str
        return _Text(compiled, self._redactor) if makes_text and not isinstance(compiled, EvalAggregator) else compiled


class _Text(EvalNode):  # type: ignore[misc]
    __slots__ = ("_apply", "_redactor", "function")

    def __init__(self, function: Any, redactor: Redactor) -> None:
        super().__init__(str)
        self.function, self._redactor = function, redactor
        # The same function, taking its arguments in place of a row.
        self._apply = copy.copy(function)
        self._apply.operands = [operator.itemgetter(position) for position in range(len(function.operands))]

    def __eq__(self, other: object) -> bool:
        """GROUP BY and ORDER BY find their targets by this."""
        return isinstance(other, _Text) and bool(self.function == other.function)

    def childnodes(self) -> list[Any]:
        return [self.function]

    def __call__(self, row: Any) -> str | None:
        arguments = [operand(row) for operand in self.function.operands]
        real = self._apply(arguments)
        return real if real is None else _derived(real, lambda: self._from_masked(real, arguments))

    def _from_masked(self, real: str, arguments: list[Any]) -> str:
        redactor = self._redactor
        masked = [
            redactor.text(shown(value)) if isinstance(value, str) and not isinstance(operand, EvalConstant) else value
            for operand, value in zip(self.function.operands, arguments, strict=True)
        ]
        whole = str.__str__(real)
        if masked == arguments:
            return whole
        try:
            text: str | None = self._apply(masked)
        except IndexError, ValueError:
            text = None
        if text is None:  # what it picked out lay inside a mask
            return next(new for new, old in zip(masked, arguments, strict=True) if new != old)
        # `lower` must not disguise a mask, or it could be sent back and stored.
        return redactor.text(whole) if redactor.text(whole).casefold() == text.casefold() else text


def _derived(real: str, shown: Callable[[], str]) -> Derived:
    text = Derived(real)
    text.shown = shown
    return text
