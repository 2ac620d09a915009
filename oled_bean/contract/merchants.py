"""Rows of `merchants`."""

from typing import NotRequired, TypedDict


class MerchantRow(TypedDict):
    id: str
    canonical_name: str
    default_account_id: str | None
    created_at: str
    alias_count: int


class Resolved(TypedDict):
    found: bool
    merchant_id: NotRequired[str]
    canonical_name: NotRequired[str]
    default_account_id: NotRequired[str | None]
    payee: NotRequired[str | None]  # where none is found, the name that such a row would be given


class AliasConflict(TypedDict):
    pattern: str
    held_by: str


class Upserted(TypedDict):
    id: str
    canonical_name: str
    default_account_id: str | None
    created_at: str
    alias_conflict: NotRequired[AliasConflict]
    categorized: NotRequired[int]  # entries that were waiting for the default


class DefaultSet(TypedDict):
    merchant_id: str
    before: str | None
    after: str | None
    categorized: NotRequired[int]


class MerchantUpdated(TypedDict):
    merchant_id: str  # it follows the name; the former one still finds the merchant
    before: NotRequired[str]
    after: NotRequired[str]
    alias_added: NotRequired[str]
    alias_conflict: NotRequired[AliasConflict]
    default_account: NotRequired[str]
    categorized: NotRequired[int]


MerchantsMerged = TypedDict(
    "MerchantsMerged",
    {
        "from": str,
        "to": str,
        "moved_transactions": int,
        "moved_aliases": int,
        "adopted_default_account": NotRequired[str],
        "categorized": NotRequired[int],
    },
)
