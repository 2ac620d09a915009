"""Company books: journals, periods, the policy and the financial statements. Amounts are in major units."""

from decimal import Decimal
from typing import Literal, NotRequired, TypedDict

from oled_bean.contract.common import ByCurrency

Side = Literal["debit", "credit"]


class LineDraft(TypedDict):
    account_code: str  # or any other name of the account
    side: Side
    amount: Decimal
    branch_id: NotRequired[str | None]
    counterparty_id: NotRequired[str | None]
    memo: NotRequired[str | None]


class SourceDocument(TypedDict):
    kind: Literal["invoice", "bill", "receipt"]
    number: str


class JournalDraft(TypedDict):
    date: str
    description: str
    lines: list[LineDraft]
    currency: NotRequired[str | None]
    period_id: NotRequired[str | None]
    branch_id: NotRequired[str | None]  # for lines that name none
    source: NotRequired[SourceDocument | None]
    tags: NotRequired[list[str] | None]


class ReversalDraft(TypedDict):
    entry_id: str
    date: NotRequired[str | None]
    description: NotRequired[str | None]


class SettlementDraft(TypedDict):
    """With one of `account_code`, `lines` and `payment_id`."""

    entry_id: str
    account_code: NotRequired[str | None]  # where the money came or went
    amount: NotRequired[Decimal | None]  # with `account_code`; all that is open if left out
    lines: NotRequired[list[LineDraft] | None]
    payment_id: NotRequired[str | None]  # a statement's row that is the payment
    date: NotRequired[str | None]
    description: NotRequired[str | None]
    currency: NotRequired[str | None]
    period_id: NotRequired[str | None]
    branch_id: NotRequired[str | None]
    source: NotRequired[SourceDocument | None]
    tags: NotRequired[list[str] | None]


class ViolationRow(TypedDict):
    """A refused journal's error lists these under `details.violations`. Actions and lines count from 1."""

    code: str
    message: str
    action: int | None
    line: int | None


class JournalLine(TypedDict):
    account: str
    account_code: str | None
    side: Side
    amount: Decimal
    currency: str
    branch_id: str | None
    counterparty_id: str | None
    memo: str | None


class JournalRow(TypedDict):
    type: Literal["journal"]
    id: str  # JE-0001, or the transaction's id if it has no number
    transaction_id: str
    date: str
    period_id: str | None
    description: str
    currency: str | None
    amount: Decimal  # the debits in that currency
    branch_id: str | None
    counterparty_id: str | None
    lines: list[JournalLine]
    source: SourceDocument | None
    tags: list[str]
    reverses: str | None
    settles: str | None
    closes: list[str]
    reversed_by: str | None
    settled_by: list[str]
    closed_by: list[str]
    open: Decimal | None  # what is still owed, if it is an invoice or a bill


class CompanyRow(TypedDict):
    id: str
    name: str
    timezone: str
    currency: str | None
    retained_earnings: str | None
    default_branch_id: str | None


class ChartRow(TypedDict):
    account: str
    code: str | None
    name: str
    type: str
    active: bool
    description: str | None
    aliases: list[str]
    open_items: bool
    system: bool  # ingestion's own, such as Uncategorized


class BranchRow(TypedDict):
    id: str
    name: str


class PeriodRow(TypedDict):
    id: str
    start: str
    end: str
    status: Literal["open", "closed"]


class CounterpartyRow(TypedDict):
    id: str
    name: str
    kind: str
    tax_id: str | None
    active: bool
    description: str | None
    aliases: list[str]


class OpenItemRow(TypedDict):
    id: str
    date: str
    description: str
    kind: Literal["receivable", "payable"]
    account: str
    counterparty_id: str | None
    branch_id: str | None
    currency: str
    amount: Decimal
    open: Decimal


class Tally(TypedDict):
    added: int
    updated: int
    unchanged: int


class Seeded(TypedDict):
    type: Literal["seed"]
    company: CompanyRow
    changed: bool
    accounts: Tally
    branches: Tally
    periods: Tally
    counterparties: Tally
    kept_closed: list[str]  # periods that the scenario calls open


class Closed(TypedDict):
    type: Literal["close"]
    period_id: str
    status: Literal["open", "closed"]
    changed: bool
    digest: str | None
    entries: int
    closing_entries: list[str]
    net_income: ByCurrency


class Policy(TypedDict):
    type: Literal["policy"]
    text: str
    changed: NotRequired[bool]


class TrialBalanceRow(TypedDict):
    """`debits` and `credits` moved within the range; the balance at its end is under `debit` or `credit`."""

    type: Literal["account", "difference", "total"]
    account: str
    code: str | None
    currency: str
    opening: Decimal
    debits: Decimal
    credits: Decimal
    debit: Decimal
    credit: Decimal


class StatementRow(TypedDict):
    """A line of the income statement or the balance sheet, positive on its section's usual side."""

    type: Literal["account", "earnings", "difference", "total"]
    section: str
    account: str
    code: str | None
    currency: str
    amount: Decimal


class AgeingRow(TypedDict):
    type: Literal["counterparty", "total"]
    kind: Literal["receivable", "payable"]
    counterparty_id: str | None
    counterparty: str
    currency: str
    days_0_30: Decimal
    days_31_60: Decimal
    days_61_90: Decimal
    days_over_90: Decimal
    total: Decimal


StatementSummary = TypedDict(
    "StatementSummary",
    {
        "type": Literal["summary"],
        "report": str,
        "from": str | None,
        "to": str | None,
        "period_id": str | None,
        "branch_id": str | None,
        "totals": dict[str, ByCurrency],
    },
)
