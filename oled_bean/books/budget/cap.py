"""The cap and its count, pinned in the config. No edit of the ledger or the index can lower that count."""

from decimal import Decimal
from typing import NamedTuple

from oled_bean import config as configs
from oled_bean import money
from oled_bean.books.gate import pins
from oled_bean.config import Config


class Held(NamedTuple):
    """A refund on a statement, which counts as spent until its question is approved."""

    question: str
    amount: Decimal


class Cap(NamedTuple):
    limit: Decimal
    currency: str
    roots: tuple[str, ...]  # renaming a root must not move costs out of sight
    spent: Decimal
    held: tuple[Held, ...] = ()

    def counted(self, in_ledger: Decimal) -> Decimal:
        """Costs typed by hand raise the count. Deletions and refunds typed by hand leave it."""
        return max(self.spent, money.total([in_ledger, *(held.amount for held in self.held)]))

    def shown(self, number: Decimal) -> str:
        return f"{money.padded(number, self.currency):,f} {self.currency}"


def of(config: Config) -> Cap | None:
    pinned = config.values.get("budget")
    if pinned is None:
        return None
    try:
        held = tuple(Held(question, Decimal(amount)) for question, amount in pinned["held"])
        return Cap(Decimal(pinned["cap"]), pinned["currency"], tuple(pinned["roots"]), Decimal(pinned["spent"]), held)
    except KeyError, TypeError, ValueError, ArithmeticError:
        raise pins.damaged(config, "budget") from None


def current(config: Config) -> Cap | None:
    return of(pins.fresh(config))


def save(config: Config, cap: Cap | None) -> None:
    """The caller holds the ledger's lock, and read the cap under it."""
    pinned = cap and {
        "cap": f"{cap.limit:f}",
        "currency": cap.currency,
        "roots": cap.roots,
        "spent": f"{cap.spent:f}",
        "held": [(held.question, f"{held.amount:f}") for held in cap.held],
    }
    configs.save(pins.fresh(config), {"budget": pinned})
