"""The tools for a ledger that has its statements. None of them approves a decision or sets the cap or the config."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Literal

from oled_bean.books import questions
from oled_bean.books import status as overview
from oled_bean.books.accounts import listing as accounts
from oled_bean.books.budget import entries as budget_entries
from oled_bean.books.budget import operations as budget
from oled_bean.books.gate import operations as gate
from oled_bean.books.query import operations as queries
from oled_bean.books.reports import budgets, coverage, income, networth, periods, spending, subscriptions
from oled_bean.books.transactions import listing, removing, updating
from oled_bean.ingest import answers
from oled_bean.mcp.tool import Answer, Day, Figure, Limit, Offset, Request, Tool, exact

_LONGEST_CONTEXT = 8000
_BRIEF = ("id", "date", "description", "merchant_name", "debit_account_id", "credit_account_id", "amount", "currency")


def status(request: Request) -> Answer:
    """The ledger at a glance: net worth by currency, files waiting and open questions; then the user's notes to you."""
    config = request.books.config
    notes = config.context_path.read_text("utf-8-sig", "replace") if config.context_path.is_file() else ""
    return [overview.status(config.path), {"type": "context", "text": request.redactor.text(notes)[:_LONGEST_CONTEXT]}]


def list_questions(request: Request, limit: Limit = 20, offset: Offset = 0) -> Answer:
    """What the evidence did not settle, such as a merchant's category, the most money first."""
    rows, summary = questions.list_questions(request.books, limit, offset)
    return [*rows, summary]


def answer_question(request: Request, id: str, answer: str) -> Answer:
    """Answer with an account, such as Expenses:Food, or one of the question's options. Ask the user if unsure.

    The answer is applied to every entry that the question concerns, and remembered.
    """
    return [answers.answer(request.books, id, answer)]


def list_transactions(
    request: Request,
    account: str | None = None,
    start: Day | None = None,
    end: Day | None = None,
    text: str | None = None,
    amount: Figure | None = None,
    currency: str | None = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Answer:
    """Find transactions, newest first. `account` includes those under it; `amount` needs `account` or `currency`."""
    wanted = listing.Filter(account, start, end, text, exact(amount), currency)
    rows, summary = listing.list_transactions(request.books, wanted, limit, offset)
    brief = (
        {key: value for key, value in row.items() if key in _BRIEF or (key == "postings" and len(row["postings"]) > 2)}
        for row in rows
    )
    return [*brief, summary]


def update_transaction(
    request: Request,
    id: str,
    date: Day | None = None,
    description: str | None = None,
    amount: Figure | None = None,
    debit_account: str | None = None,
    credit_account: str | None = None,
) -> Answer:
    """Change or recategorize one transaction. A change that would break a statement's balance is refused."""
    patch = updating.Patch(date, description, None, exact(amount), debit_account, credit_account)
    return [updating.update(request.books, id, patch)]


def delete_transaction(request: Request, id: str) -> Answer:
    """Delete one transaction. A deletion that would break a statement's balance is refused."""
    return [removing.delete(request.books, id)]


def list_accounts(
    request: Request,
    type: Literal["asset", "liability", "income", "expense", "equity"] | None = None,
    limit: Limit = 200,
    offset: Offset = 0,
) -> Answer:
    """The accounts and their balances, a row for each currency. A card's debt is positive."""
    rows, summary = accounts.list_accounts(request.books, type, limit, offset)
    return [*({"id": row["id"], "currency": row["currency"], "balance": row["balance"]} for row in rows), summary]


def report(
    request: Request,
    kind: Literal["income", "categories", "merchants", "networth", "subscriptions", "budgets", "coverage"] = "income",
    start: Day | None = None,
    end: Day | None = None,
    convert: str | None = None,
    limit: Limit = 50,
) -> Answer:
    """Figures for a period, both days included. `convert` values them all in one currency, at the ledger's prices.

    income: income, expenses and net. categories, merchants: spending, against the period before. networth: over time.
    subscriptions: recurring charges. budgets: spending against them. coverage: which months are proved or missing.
    """
    books, period = request.books, periods.Asked(start, end)
    found: tuple[Answer, Mapping[str, object]]
    if kind == "income":
        return [income.report(books, period, convert)]
    if kind == "networth":
        found = networth.networth(books, period, None, convert=convert)
    elif kind == "subscriptions":
        found = subscriptions.subscriptions(books, end, convert=convert)
    elif kind == "budgets":
        found = budgets.budgets(books, period, convert=convert)
    elif kind == "coverage":
        found = coverage.coverage(books, period)
    else:
        found = spending.spending(books, period, "category" if kind == "categories" else "merchant", convert=convert)
    rows, summary = found
    return [*rows[:limit], {**summary, "returned": min(len(rows), limit), "has_more": len(rows) > limit}]


def query(request: Request, bql: str, limit: Limit = 100, offset: Offset = 0) -> Answer:
    """Run a read-only Beancount query, for what `report` does not cover.

    For example: SELECT payee, sum(position) WHERE account ~ '^Expenses:Food' AND year = 2026 GROUP BY payee
    """
    rows, summary = queries.query(request.books, bql, limit, offset, request.redactor)
    return [*rows, summary]


def budget_status(request: Request) -> Answer:
    """Your spending cap, what is spent and what remains, and how many decisions wait for the user."""
    return [budget.status(request.books)]


def record_cost(
    request: Request,
    amount: Figure,
    description: str,
    source: str | None = None,
    category: str | None = None,
    idempotency_key: str | None = None,
) -> Answer:
    """Record a cost before you incur it. If it would pass the cap it is refused, and you must not spend the money.

    `source` is who is paid. A retry with the same `idempotency_key` counts once.
    """
    number = exact(amount) or Decimal(0)
    books, key = request.books, idempotency_key
    return [budget_entries.record(books, "cost", number, description, source=source, category=category, key=key)]


def ask_gate(request: Request, question: str, context: str = "", once: bool = False) -> Answer:
    """Put a decision to the user, or see where it stands by asking the same again. Go ahead only on "approved".

    Only the user can approve, on a terminal. With `once`, an approval is spent when it is first reported.
    """
    return [gate.ask(request.books, question, context, once=once)]


TOOLS = [
    Tool(status, "reads"),
    Tool(list_questions, "reads"),
    Tool(answer_question, "alters"),
    Tool(list_transactions, "reads"),
    Tool(update_transaction, "alters"),
    Tool(delete_transaction, "alters"),
    Tool(list_accounts, "reads"),
    Tool(report, "reads"),
    Tool(query, "reads"),
    Tool(budget_status, "reads"),
    Tool(record_cost, "adds"),
    Tool(ask_gate, "adds"),
]
