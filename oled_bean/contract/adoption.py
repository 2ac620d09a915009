"""What `config` reports when it is pointed at a ledger that exists already."""

from typing import TypedDict


class Adoption(TypedDict):
    transactions: int
    accounts: int
    added: dict[str, list[str]]  # the new lines of each file; none for a ledger that was ours already
    notes: list[str]
