"""Rows of `config`, `status`, `check`, `log` and `undo`."""

from typing import Literal, NotRequired, TypedDict

from oled_bean.contract.adoption import Adoption
from oled_bean.contract.budget import BudgetStatus
from oled_bean.contract.common import ByCurrency


class Secret(TypedDict):
    set: bool
    fingerprint: NotRequired[str]


class Created(TypedDict):
    config: bool
    db: bool
    data_dir: bool


class ConfigReport(TypedDict):
    country: str | None
    displayLocale: str | None
    displayCurrency: str | None
    ledgerPath: str
    dbPath: str
    dataDir: str
    cacheDir: str
    userName: str
    ocrBaseUrl: str
    ocrModel: str
    ocrApiKey: Secret
    llmBaseUrl: str
    llmModel: str
    llmApiKey: Secret
    importers: list[str]
    config_path: str
    context_path: str
    problem: NotRequired[str]
    created: NotRequired[Created]
    adopted: NotRequired[Adoption]


class Database(TypedDict):
    path: str
    reachable: bool
    error: str | None


class Counts(TypedDict):
    accounts: int
    transactions: int
    merchants: int
    notes: int


class FileCounts(TypedDict):
    new: int
    ingested: int
    pending: int
    failed: int


class QuestionCounts(TypedDict):
    open: int
    deferred: int


class NetWorth(TypedDict):
    assets: ByCurrency
    liabilities: ByCurrency
    net_worth: ByCurrency


class StatusReport(TypedDict):
    type: Literal["status"]
    contract_version: int
    version: str
    configured: bool
    config_path: str
    config_problem: str | None
    ledger_path: str
    data_dir: str
    locale: str | None
    currency: str | None
    user_name: str
    db: Database
    counts: Counts | None
    files: FileCounts
    questions: QuestionCounts | None
    net_worth: NetWorth | None
    opening_unknown: list[str]  # accounts whose balance lacks its start, because no statement printed one
    budget: BudgetStatus | None  # None with no cap
    pending_decisions: int


class ProblemRow(TypedDict):
    type: Literal["problem"]
    file: str
    line: int
    message: str


class CheckSummary(TypedDict):
    type: Literal["summary"]
    ok: bool
    problems: int


class LogEntry(TypedDict):
    commit: str
    at: str
    message: str
    by: Literal["oled", "hand"]
    undone: bool


class Undone(TypedDict):
    undone: str
    message: str


class Serving(TypedDict):
    url: str
