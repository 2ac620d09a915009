"""How a command is declared, and what it is given to run with."""

import argparse
import datetime
import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from oled_bean import config as configs
from oled_bean import redact_accounts
from oled_bean.cli.output import Output
from oled_bean.errors import InputRequired

if TYPE_CHECKING:
    from oled_bean.books.session import Books


class Argument(NamedTuple):
    name: str
    options: dict[str, Any]


class Command(NamedTuple):
    name: str  # every word after `oled`
    summary: str
    example: str
    run: Callable[[Call], int | None]  # imports its operation when called; returns the exit code unless that is 0
    arguments: Sequence[Argument] = ()
    prints: Sequence[Any] = ()  # the contract's types for its lines under --json
    writes: bool = False  # gives it --dry-run


class Call:
    """One run of a command."""

    def __init__(self, args: argparse.Namespace, out: Output) -> None:
        self.args = args
        self.out = out
        if redact_accounts.MASK.search(repr(args)):
            vars(args).update(self.unmasked(vars(args)))

    @cached_property
    def config(self) -> configs.Config:
        return configs.load(self.args.config)

    @cached_property
    def books(self) -> Books:
        from oled_bean.books.session import open_books

        return open_books(self.config, dry_run=getattr(self.args, "dry_run", False))

    @property
    def opened_books(self) -> Books | None:
        return vars(self).get("books")

    def unmasked[T](self, value: T) -> T:
        """Input with the real name of each account that it gives as masked output printed it."""
        from oled_bean.books.accounts.unmasking import unmasked

        return unmasked(self.books, value)

    def confirm(self, what: str) -> None:
        """For commands that take `YES`."""
        if not self.args.yes and not self.args.dry_run:
            raise InputRequired(f"this would {what}", "run it again with --yes, or see the effect with --dry-run")


def argument(name: str, help: str, **options: Any) -> Argument:
    """The options are argparse's."""
    return Argument(name, {"help": help, **options})


def switch(name: str, help: str) -> Argument:
    return argument(name, help, action="store_true")


def paging(default: int, most: int) -> list[Argument]:
    def limit(text: str) -> int:
        return min(max(int(text), 1), most)

    def offset(text: str) -> int:
        return min(max(int(text), 0), 2**31)

    return [
        argument(
            "--limit", f"rows to show (default {default}, at most {most})", type=limit, default=default, metavar="N"
        ),
        argument("--offset", "rows to skip", type=offset, default=0, metavar="N"),
    ]


def date(text: str) -> datetime.date:
    """An argument type."""
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return datetime.date.fromisoformat(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a real date in the form YYYY-MM-DD")


def amount(text: str) -> Decimal:
    """An argument type."""
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", text, re.ASCII):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number such as 1234.50")
    return Decimal(text)


YES = switch("--yes", "confirm")
