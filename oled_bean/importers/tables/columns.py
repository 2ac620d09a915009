"""The roles that a table's columns can have, and pinning them by hand."""

from collections.abc import Mapping
from typing import NamedTuple

from oled_bean.errors import Usage
from oled_bean.importers.document import Table
from oled_bean.importers.vocabulary import fold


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


ROLES = Columns._fields[: Columns._fields.index("description") + 1]


def pinned_places(table: Table, pins: Mapping[str, str]) -> dict[str, int]:
    known = [fold(heading) for heading in table.headings]
    found = {}
    for role, given in pins.items():
        name = fold(str(given)).strip()
        if role not in ROLES:
            raise Usage(f"{role!r} is not a role that a column can have", "use " + ", ".join(ROLES))
        if name in known:
            found[role] = known.index(name)
        elif name.isdecimal() and 1 <= int(name) <= len(known):
            found[role] = int(name) - 1
        else:
            return {}  # they are meant for another table
    return found


def with_pins(proposal: Columns, pinned: Mapping[str, int]) -> Columns:
    taken = set(pinned.values())
    kept = {role: None if at in taken else at for role, at in zip(ROLES[:-1], proposal, strict=False)}
    described = [at for at in proposal.description if at not in taken]
    description = (pinned["description"],) if "description" in pinned else tuple(described)
    return proposal._replace(**{**kept, **pinned, "description": description})  # type: ignore[arg-type]
