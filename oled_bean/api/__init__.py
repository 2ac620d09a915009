"""The Python API: a ledger with a spending cap, and a gate that only a person opens."""

from oled_bean.api.ledger import Ledger, gate
from oled_bean.books.budget.permission import ApprovalNeeded, BudgetExceeded

__all__ = ["ApprovalNeeded", "BudgetExceeded", "Ledger", "gate"]
