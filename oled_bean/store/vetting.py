"""A say in whether a ledger's plugins may run, for whoever opened the store."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any

type Vet = Callable[[Mapping[str, Any]], None]  # given Beancount's options; raises to refuse
_current: ContextVar[Vet | None] = ContextVar("vet", default=None)


@contextlib.contextmanager
def by(vet: Vet | None) -> Iterator[None]:
    token = _current.set(vet)
    try:
        yield
    finally:
        _current.reset(token)


def check(options: Mapping[str, Any]) -> None:
    if vet := _current.get():
        vet(options)
