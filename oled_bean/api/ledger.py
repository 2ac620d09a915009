"""`Ledger` and `gate`, in integer cents."""

import math
import os
import warnings
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Self

from oled_bean import config as configs
from oled_bean import money
from oled_bean.books.budget import cap as caps
from oled_bean.books.budget import entries
from oled_bean.books.budget import operations as budget
from oled_bean.books.gate import keys, pins
from oled_bean.books.gate import operations as gates
from oled_bean.books.session import Books, open_books
from oled_bean.config import Config
from oled_bean.contract.budget import BudgetEntry, BudgetStatus
from oled_bean.contract.gate import DecisionRow
from oled_bean.errors import IndexDiscarded, Invalid, NotReady


class Ledger:
    """A folder with an ordinary `config.json` and ledger, created on first use.

    A cent is the currency's minor unit. `budget_cents` sets or lowers the cap; a larger number than before raises
    `ApprovalNeeded` until a person approves it, and None leaves the cap as it is. `account` names the bank account or
    card that money moves through. `public_key` pins the gate's key in your program, over the config's.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        budget_cents: int | None = None,
        *,
        currency: str | None = None,
        account: str | None = None,
        public_key: str | None = None,
    ) -> None:
        if budget_cents is not None:
            _check_cents("budget_cents", budget_cents)
        self._public_key = None if public_key is None else keys.checked(public_key)
        self._config = _created(configs.absolute(Path(path)), currency and money.currency_code(currency))
        self._opened: dict[int, Books] = {}
        if account is not None:
            self._run(lambda books: budget.set_account(books, account))
        if budget_cents is not None:
            self._refuse_other_key()
            self._run(lambda books: budget.set_cap(books, self._amount(budget_cents)))

    @property
    def currency(self) -> str:
        return entries.currency_of(pins.fresh(self._config))

    def revenue(
        self,
        cents: int,
        description: str,
        source: str | None = None,
        *,
        category: str | None = None,
        idempotency_key: str | None = None,
    ) -> BudgetEntry:
        """Record money earned. It does not lift the cap."""
        return self._record("revenue", cents, description, source, category, idempotency_key)

    def cost(
        self,
        cents: int,
        description: str,
        source: str | None = None,
        *,
        category: str | None = None,
        idempotency_key: str | None = None,
    ) -> BudgetEntry:
        """Record money spent, or raise `BudgetExceeded`. Call it before you pay."""
        self._refuse_other_key()
        return self._record("cost", cents, description, source, category, idempotency_key)

    def status(self) -> BudgetStatus:
        """What `oled budget status` prints. Its amounts are Decimals of whole currency units."""
        return self._run(budget.status)

    def balance_cents(self) -> int:
        """Revenue less costs."""
        return math.floor(self._cents(self.status()["balance"]))

    def spent_cents(self) -> int:
        """What counts against the cap."""
        return math.ceil(self._cents(self.status()["spent"]))

    def remaining_cents(self) -> int | None:
        """None with no cap."""
        remaining = self.status()["remaining"]
        return None if remaining is None else math.floor(self._cents(remaining))

    def decisions(self) -> list[DecisionRow]:
        return self._run(lambda books: gates.decisions(books, public_key=self._public_key))

    def pending_decisions(self) -> list[DecisionRow]:
        return [row for row in self.decisions() if row["status"] == "pending"]

    def close(self) -> None:
        if books := self._opened.pop(os.getpid(), None):
            books.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _record(
        self, kind: entries.Kind, cents: int, text: str, source: str | None, category: str | None, key: str | None
    ) -> BudgetEntry:
        _check_cents(f"a {kind}", cents)
        _check_text(description=text)
        _check_text(optional=True, source=source, category=category, idempotency_key=key)
        amount = self._amount(cents)
        return self._run(
            lambda books: entries.record(books, kind, amount, text, source=source, category=category, key=key)
        )

    def _run[T](self, operation: Callable[[Books], T]) -> T:
        # SQLite forbids a forked child to use its parent's connection, or even to close it.
        if os.getpid() not in self._opened:
            self._opened.setdefault(os.getpid(), open_books(self._config))
        books = self._opened[os.getpid()]
        try:
            return operation(books)
        except IndexDiscarded:
            return operation(books)
        finally:
            while books.store.warnings:
                warnings.warn(books.store.warnings.pop(0), stacklevel=3)

    def _refuse_other_key(self) -> None:
        """Whoever swapped the config's key could have approved any cap."""
        if self._public_key and pins.of(pins.fresh(self._config)).publicKey != self._public_key:
            raise NotReady(
                f"the key in {self._config.path} is not the one that this program pins, so its cap cannot be trusted",
                "restore the config; if you replaced the key yourself, give the program the new one",
            )

    def _amount(self, cents: int) -> Decimal:
        return Decimal(cents).scaleb(-money.places(self.currency))

    def _cents(self, amount: Decimal) -> Decimal:
        return amount.scaleb(money.places(self.currency))


def gate(book: Ledger, question: str, context: str | None = None, *, once: bool = False) -> bool:
    """True only if a person has signed a yes to exactly this question. A new question is queued for them.

    With `once`, the True spends the approval, and the next call queues the question anew.
    """
    _check_text(question=question)
    _check_text(optional=True, context=context)
    row = book._run(
        lambda books: gates.ask(books, question, context or "", once=bool(once), public_key=book._public_key)
    )
    return row["status"] == "approved"


def _created(folder: Path, currency: str | None) -> Config:
    if folder.is_file():
        raise Invalid(f"{folder} is a file, and a ledger is a folder", "name the folder that holds config.json")
    config = configs.load(folder / "config.json")
    settled = caps.of(config) or config.currency
    if settled and currency not in (None, entries.currency_of(config)):
        raise Invalid(f"the books in {folder} are in {entries.currency_of(config)}", "use another folder for another")
    if not config.exists or not config.ledger_path.is_file() or (currency and not settled):
        from oled_bean.books.settings import configure

        configure(config, {} if settled else {"displayCurrency": currency or "USD"})
    return configs.load(config.path)


def _check_cents(name: str, cents: object) -> None:
    if isinstance(cents, bool) or not isinstance(cents, int):
        raise TypeError(f"{name} takes whole cents as an int, such as 1999 for 19.99, not {cents!r}")
    if cents <= 0:
        raise ValueError(f"{name} must be a positive number of cents, not {cents}")


def _check_text(*, optional: bool = False, **given: object) -> None:
    for name, value in given.items():
        if not isinstance(value, str) and not (optional and value is None):
            raise TypeError(f"{name} must be a str, not {value!r}")
