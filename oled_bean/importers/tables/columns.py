"""The roles that a table's columns can have."""

from typing import NamedTuple


class Columns(NamedTuple):
    """Positions in a table. The money is `amount`, or else `debit` and `credit`."""

    date: int | None = None
    posted: int | None = None
    amount: int | None = None
    debit: int | None = None
    credit: int | None = None
    cents: int | None = None  # the amount, counted in hundredths
    fee: int | None = None  # charged on top of the amount
    balance: int | None = None
    direction: int | None = None
    counterparty: int | None = None
    reference: int | None = None
    currency: int | None = None
    foreign: int | None = None
    foreign_currency: int | None = None
    status: int | None = None
    account: int | None = None
    ignore: int | None = None  # the user says that it has no bearing on the amounts
    description: tuple[int, ...] = ()
    kinds: tuple[int, ...] = ()  # "Sale", "Refund": words that hint at the sign
    balance_side: int | None = None  # CR or DR, beside the balance
    balance_before: bool = False  # the balance is the one before the row
    guessed: bool = False  # no heading says which of `debit` and `credit` is which
    rival: int | None = None  # another column that could be, or add to, the amount
    second: int | None = None  # the amount, on rows in a second currency

    @property
    def money(self) -> list[int]:
        return [at for at in (self.amount, self.second, self.cents, self.debit, self.credit) if at is not None]

    @property
    def taken(self) -> set[int]:
        """The columns that have a role to themselves."""
        places = (*self[: ROLES.index("description")], self.second, self.balance_side)
        return {at for at in places if isinstance(at, int)}


ROLES = Columns._fields[: Columns._fields.index("description") + 1]
