"""Rows of `budget`."""

from decimal import Decimal
from typing import Literal, TypedDict

from oled_bean.contract.common import ByCurrency


class BudgetStatus(TypedDict):
    currency: str
    cap: Decimal | None
    spent: Decimal  # what counts against the cap
    remaining: Decimal | None  # never negative
    overrun: Decimal
    withheld: Decimal  # the part of `spent` that the ledger no longer shows, and that nobody has approved freeing
    unpriced: ByCurrency  # costs that cannot be counted until they have a price
    revenue: Decimal
    balance: Decimal  # revenue less the costs that the ledger shows
    account: str
    key_fingerprint: str | None
    pending_decisions: int


class BudgetEntry(TypedDict):
    id: str
    kind: Literal["cost", "revenue"]
    date: str
    amount: Decimal
    currency: str
    description: str
    account: str
    category: str
    duplicate: bool  # its idempotency key had been used, so nothing was written
