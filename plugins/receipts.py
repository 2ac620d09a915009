"""An example house rule: every large expense says where its receipt is.

    option "insert_pythonpath" "TRUE"      ; or put this folder on PYTHONPATH
    plugin "receipts" "500"

`oled` runs a ledger's plugins on every write, so it refuses a change that would break this rule.
"""

from decimal import Decimal
from typing import NamedTuple

from beancount.core import data

__plugins__ = ("require_receipts",)


class MissingReceipt(NamedTuple):
    source: dict
    message: str
    entry: data.Transaction


def require_receipts(entries, options, threshold="500"):
    """A statement's row is evidence enough; an entry typed by hand needs `receipt:` metadata."""
    expenses = options["name_expenses"] + ":"
    errors = []
    for entry in data.filter_txns(entries):
        spent = sum(posting.units.number for posting in entry.postings if posting.account.startswith(expenses))
        vouched = "receipt" in entry.meta or any("source" in (posting.meta or {}) for posting in entry.postings)
        if spent > Decimal(threshold) and not vouched:
            errors.append(MissingReceipt(entry.meta, f"An expense over {threshold} needs a receipt", entry))
    return entries, errors
