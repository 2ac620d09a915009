"""Bank and card statements in, a proven Beancount ledger out."""

__version__ = "0.1.0"
__all__ = ["ApprovalNeeded", "BudgetExceeded", "Ledger", "gate"]

TYPE_CHECKING = False  # importing typing for this would slow every start
if TYPE_CHECKING:
    from oled_bean.api import ApprovalNeeded, BudgetExceeded, Ledger, gate
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from oled_bean import api

        return getattr(api, name)
