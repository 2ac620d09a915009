"""Bank and card statements in, a proven Beancount ledger out."""

__version__ = "0.1.0"
