"""Rows of `report` and `query`. Income, spending and debt are positive."""

from decimal import Decimal
from typing import Any, Literal, NotRequired, TypedDict

from oled_bean.contract.common import ByCurrency

type Grouping = Literal["category", "merchant", "month"]
type Interval = Literal["month", "quarter", "year"]
type Cadence = Literal[
    "weekly", "fortnightly", "four-weekly", "monthly", "bimonthly", "quarterly", "half-yearly", "yearly"
]
type CoverageStatus = Literal["proved", "unproven", "missing"]

Span = TypedDict("Span", {"from": str, "to": str})


class Conversion(TypedDict):
    """Present only when a conversion was asked for."""

    converted_to: NotRequired[str]
    unconverted: NotRequired[list[str]]  # currencies that lacked a price, and so still stand apart


class Report(Span, Conversion):
    income: ByCurrency
    expenses: ByCurrency
    net: ByCurrency
    unpaired_transfers: ByCurrency  # left an account and has not arrived; negative for the reverse


class SpendingRow(TypedDict):
    name: str  # the account, the merchant or the month
    currency: str
    amount: Decimal
    previous: Decimal
    change: Decimal
    share_percent: Decimal | None
    trend: NotRequired[list[Decimal]]  # a category's last twelve months, oldest first


class SpendingSummary(Span, Conversion):
    type: Literal["summary"]
    by: Grouping
    returned: int
    amount: ByCurrency
    previous: ByCurrency
    previous_period: Span | None


class NetWorthRow(TypedDict):
    date: str
    currency: str
    assets: Decimal
    liabilities: Decimal
    net_worth: Decimal
    change: Decimal


class NetWorthSummary(Span, Conversion):
    type: Literal["summary"]
    by: Interval
    returned: int
    net_worth: ByCurrency
    opening_unknown: list[str]


class PriceChange(TypedDict):
    date: str
    old: Decimal
    new: Decimal


class SubscriptionRow(TypedDict):
    merchant: str
    account: str
    paying_account: str | None
    currency: str
    cadence: Cadence
    amount: Decimal  # the latest charge
    variable: bool  # a bill whose amount differs each time
    yearly: Decimal
    charges: int
    first: str
    last: str
    next: str | None  # None once it has ended
    active: bool
    price_changes: list[PriceChange]


class SubscriptionsSummary(Span, Conversion):
    type: Literal["summary"]
    returned: int
    yearly: ByCurrency  # of those that are active


class BudgetLine(TypedDict):
    """One budgeted account with its children, in Beancount's signs."""

    account: str
    currency: str
    budget: Decimal
    spent: Decimal
    remaining: Decimal
    used_percent: Decimal | None


class BudgetLinesSummary(Span, Conversion):
    type: Literal["summary"]
    returned: int
    budget: ByCurrency  # of expenses, each counted once
    spent: ByCurrency
    unreadable: list[str]  # the file and line of each budget that Fava would not understand either


class CoveringFile(Span):
    file_id: str
    document: str | None  # relative to the ledger's folder; a clone lacks the file itself
    proof: Literal["tied", "unproven"]


class CoverageRow(TypedDict):
    account: str
    currency: str
    month: str
    status: CoverageStatus
    proved_days: int
    unproven_days: int
    missing_days: int
    files: list[CoveringFile]


class CoverageSummary(Span):
    type: Literal["summary"]
    returned: int
    proved: int
    unproven: int
    missing: int


type QueryRow = dict[str, Any]  # keyed by the query's own column names


class QuerySummary(TypedDict):
    type: Literal["summary"]
    total: int
    returned: int
    has_more: bool
    limit: int
    offset: int
    columns: list[str]


class NamedQuery(TypedDict):
    name: str
    query: str
