"""The trial balance, the income statement, the balance sheet and the ageing of debts. Currencies are never added."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, cast

from oled_bean import money
from oled_bean.books.company import lookups
from oled_bean.books.company.scope import Scope, Span
from oled_bean.books.company.totals import totals
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.contract.common import ByCurrency
from oled_bean.contract.company import AgeingRow, StatementRow, StatementSummary, TrialBalanceRow
from oled_bean.money import ZERO, padded, total
from oled_bean.plugins import records
from oled_bean.store import model
from oled_bean.store.index import FIRST_DAY, LAST_DAY, Total

# Whole books in one currency always add up. One branch of a transfer, or one currency of an exchange, does not.
DIFFERENCE = "Other branches and currencies"
_SECTIONS = {
    "asset": "assets",
    "liability": "liabilities",
    "equity": "equity",
    "income": "income",
    "expense": "expenses",
}
_COLUMNS = ("opening", "debits", "credits", "debit", "credit")
_BUCKETS = ("days_0_30", "days_31_60", "days_61_90", "days_over_90")

type Kind = Literal["receivable", "payable"]


def trial_balance(
    books: Books, scope: Scope, *, post_closing: bool = False
) -> tuple[list[TrialBalanceRow], StatementSummary]:
    """Unless `post_closing`, the closing entries inside the range are left out, so that its income still shows."""
    with books.store.read() as index:
        chart, span = Chart(index), scope.resolved(index)
        moved = {part[:2]: part for part in totals(index, span, with_closing=post_closing)}
        opening: dict[tuple[str, str], Decimal] = {}
        if span.start > FIRST_DAY:
            before = Span(FIRST_DAY, span.start - datetime.timedelta(1), span.branch)
            opening = {part[:2]: part.net for part in totals(index, before, with_closing=True) if part.net}
    rows: list[TrialBalanceRow] = []
    for currency in sorted({key[1] for key in (*moved, *opening)}):
        own = []
        for key in sorted((key for key in {*moved, *opening} if key[1] == currency), key=lambda k: _order(chart, k[0])):
            part = moved.get(key) or Total(*key, ZERO, ZERO, 0)
            own.append(_trial_row("account", part, _code(chart, key[0]), opening.get(key, ZERO)))
        began, net = total(row["opening"] for row in own), total(row["debits"] - row["credits"] for row in own)
        if began or net:
            part = Total(DIFFERENCE, currency, max(-net, ZERO), max(net, ZERO), 0)
            own.append(_trial_row("difference", part, None, -began))
        sums = {column: total(row[column] for row in own) for column in _COLUMNS}  # type: ignore[literal-required]
        last = {"type": "total", "account": "Total", "code": None, "currency": currency, **sums}
        rows += [*own, cast(TrialBalanceRow, last)]
    ends = [row for row in rows if row["type"] == "total"]
    figures = {"debit": {r["currency"]: r["debit"] for r in ends}, "credit": {r["currency"]: r["credit"] for r in ends}}
    return rows, _summary("trial-balance", scope, span, figures)


def income_statement(books: Books, scope: Scope) -> tuple[list[StatementRow], StatementSummary]:
    with books.store.read() as index:
        chart, span = Chart(index), scope.resolved(index)
        lines = _account_rows(chart, totals(index, span, with_closing=False))
    sheet = _Sheet()
    for currency in sorted({row["currency"] for row in lines if row["section"] in ("income", "expenses")}):
        income, expenses = (sheet.section(name, currency, lines) for name in ("income", "expenses"))
        sheet.close("net_income", "Net income", currency, total((income, -expenses)))
    return sheet.rows, _summary("income-statement", scope, span, sheet.figures)


def balance_sheet(books: Books, scope: Scope) -> tuple[list[StatementRow], StatementSummary]:
    """At the end of the range. Income that no closing has yet moved to retained earnings is part of equity."""
    with books.store.read() as index:
        chart, span = Chart(index), scope.resolved(index)._replace(start=FIRST_DAY)
        parts = totals(index, span, with_closing=True)
    lines, sheet = _account_rows(chart, parts), _Sheet()
    for currency in sorted({row["currency"] for row in lines}):
        own = [part for part in parts if part.currency == currency]
        earned = total(part.net for part in own if chart.type_of(part.account) in ("income", "expense"))
        if earned:
            lines.append(_row("earnings", "equity", "Earnings not yet closed", currency, -earned))
        if difference := total(part.net for part in own):
            lines.append(_row("difference", "equity", DIFFERENCE, currency, difference))
        _, *claims = (sheet.section(name, currency, lines) for name in ("assets", "liabilities", "equity"))
        sheet.close("liabilities_and_equity", "Liabilities and equity", currency, total(claims))
    return sheet.rows, _summary("balance-sheet", scope, span, sheet.figures)


def ageing(books: Books, scope: Scope, kind: Kind | None = None) -> tuple[list[AgeingRow], StatementSummary]:
    """What is owed at the end of the range, or today, by days since the invoice. It adds up to the accounts."""
    from oled_bean.books.company.entries import debts

    with books.store.read() as index:
        span = scope.resolved(index)
        span = Span(FIRST_DAY, lookups.today(books) if span.end == LAST_DAY else span.end, span.branch)
        is_company, assets = bool(index.count("custom", records.COMPANY)), index.roots.assets
        found = [debt for debt in debts(index, span.end) if span.branch in (None, debt.line.branch or "")]
        names = {party["id"]: party["name"] for party in lookups.counterparties(books)}
    groups: dict[tuple[str, str, str, str], list[tuple[int, Decimal]]] = defaultdict(list)
    for entry, line, left in found:
        side, id = "receivable" if model.is_within(line.account, assets) else "payable", line.counterparty or ""
        # A personal ledger tells its debtors apart by account.
        name = names.get(id, id) or ("(no counterparty)" if is_company else line.account)
        if kind in (None, side):
            age = (span.end - entry.date).days
            groups[side, line.currency, name, id].append((age, left if side == "receivable" else -left))
    rows: list[AgeingRow] = []
    figures: dict[str, ByCurrency] = defaultdict(dict)
    for side, currency in sorted({key[:2] for key in groups}, key=lambda key: (key[0] == "payable", key[1])):
        own = {key: _buckets(items) for key, items in sorted(groups.items()) if key[:2] == (side, currency)}
        rows += [_ageing_row("counterparty", key, amounts) for key, amounts in own.items() if any(amounts)]
        sums = [total(column) for column in zip(*own.values(), strict=True)]
        if any(sums):
            rows.append(_ageing_row("total", (side, currency, f"Total {side}", ""), sums))
            figures[side][currency] = rows[-1]["total"]
    return rows, _summary("ageing", scope, span, dict(figures))


def _buckets(oldest_first: list[tuple[int, Decimal]]) -> list[Decimal]:
    """Payments that name no invoice pay off the oldest debts; what is left of them stands as a credit."""
    net = total(amount for _, amount in oldest_first)
    buckets = [ZERO] * len(_BUCKETS)
    for age, amount in reversed(oldest_first):
        if amount * net > 0:
            taken = min(amount, net, key=abs)
            buckets[min(max(age - 1, 0) // 30, len(_BUCKETS) - 1)] += taken
            net -= taken
    return buckets


def _ageing_row(type: str, key: tuple[str, str, str, str], amounts: list[Decimal]) -> AgeingRow:
    side, currency, name, id = key
    about = {"type": type, "kind": side, "counterparty_id": id or None, "counterparty": name, "currency": currency}
    columns = zip((*_BUCKETS, "total"), (*amounts, total(amounts)), strict=True)
    return cast(AgeingRow, about | {column: padded(amount, currency) for column, amount in columns})


class _Sheet:
    def __init__(self) -> None:
        self.rows: list[StatementRow] = []
        self.figures: dict[str, ByCurrency] = {}

    def section(self, name: str, currency: str, lines: Iterable[StatementRow]) -> Decimal:
        own = [row for row in lines if (row["section"], row["currency"]) == (name, currency)]
        self.rows += own
        return self.close(name, f"Total {name}", currency, total(row["amount"] for row in own))

    def close(self, section: str, label: str, currency: str, amount: Decimal) -> Decimal:
        self.rows.append(_row("total", section, label, currency, amount))
        self.figures.setdefault(section, {})[currency] = self.rows[-1]["amount"]
        return amount


def _account_rows(chart: Chart, parts: Iterable[Total]) -> list[StatementRow]:
    rows = []
    for part in sorted((part for part in parts if part.net), key=lambda part: _order(chart, part.account)):
        section = _SECTIONS[chart.type_of(part.account)]
        amount = part.net if section in ("assets", "expenses") else part.net.copy_negate()
        rows.append(_row("account", section, part.account, part.currency, amount, _code(chart, part.account)))
    return rows


def _row(
    type: Literal["account", "earnings", "difference", "total"],
    section: str,
    account: str,
    currency: str,
    amount: Decimal,
    code: str | None = None,
) -> StatementRow:
    amount = padded(amount, currency)
    return {"type": type, "section": section, "account": account, "code": code, "currency": currency, "amount": amount}


def _trial_row(
    type: Literal["account", "difference"], part: Total, code: str | None, opening: Decimal
) -> TrialBalanceRow:
    balance = money.total((opening, part.net))
    amounts = (opening, part.debits, part.credits, max(balance, ZERO), max(balance.copy_negate(), ZERO))
    columns = {column: padded(amount, part.currency) for column, amount in zip(_COLUMNS, amounts, strict=True)}
    return cast(
        TrialBalanceRow, {"type": type, "account": part.account, "code": code, "currency": part.currency, **columns}
    )


def _order(chart: Chart, account: str) -> tuple[int, str]:
    return chart.roots.index(account.partition(":")[0]), account


def _code(chart: Chart, account: str) -> str | None:
    return model.text(chart.opens[account].meta, "code") if account in chart.opens else None


def _summary(report: str, scope: Scope, span: Span, figures: dict[str, ByCurrency]) -> StatementSummary:
    return {
        "type": "summary",
        "report": report,
        "from": str(span.start) if span.start > FIRST_DAY else None,
        "to": str(span.end) if span.end < LAST_DAY else None,
        "period_id": scope.period,
        "branch_id": scope.branch,
        "totals": figures,
    }
