"""The reader's rows in the shape that `ingest commit` takes, so that an agent mends a few instead of typing all."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from oled_bean import money, wire
from oled_bean.books import names
from oled_bean.books.names import Chart
from oled_bean.config import Config
from oled_bean.contract.manual import DraftStatement
from oled_bean.errors import NotFound, OledError, Usage
from oled_bean.importers.rows import statement_row
from oled_bean.importers.statement import Reading, Statement
from oled_bean.ingest import accounts
from oled_bean.ingest.manual import items, workspace
from oled_bean.ingest.manual.sides import UNKNOWN_ACCOUNT
from oled_bean.ingest.manual.workspace import Finding
from oled_bean.store.change import Change

NAME = "draft.ndjson"


class Drafts(NamedTuple):
    rows: list[dict[str, object]]
    statements: list[DraftStatement]
    findings: list[Finding]


class _TakenBack(Exception):
    pass


def drafted(change: Change, reading: Reading, usual_currency: str | None) -> Drafts:
    drafts = Drafts([], [], [])
    chart = Chart(change.index)
    numbers: dict[int | None, int] = {}
    for statement, (account, currency) in zip(
        reading.statements, _places(change, reading, usual_currency), strict=True
    ):
        drafts.statements.append(_summary(statement, account, currency))
        _note(drafts.findings, statement, account, currency)
        for row in statement.rows:
            if row.amount:
                number = numbers[row.page] = numbers.get(row.page, -1) + 1
                sides = account or UNKNOWN_ACCOUNT, chart.system(names.UNCATEGORIZED)
                fields = {
                    "date": str(row.date),
                    "description": row.description or "(no description)",
                    "debit_account": sides[row.amount < 0],
                    "credit_account": sides[row.amount > 0],
                    "amount": money.padded(abs(row.amount), currency) if currency else abs(row.amount),
                    "currency": currency,
                    "source_page": row.page,
                    "row_index": number,
                }
                drafts.rows.append({key: value for key, value in fields.items() if value is not None})
    return drafts


def mended(config: Config, file: str, rows: list[dict[str, Any]], account: str | None) -> list[dict[str, Any]]:
    """The file's draft, for a client that cannot edit it. A row at a draft row's place amends that one."""
    content = workspace.read(config, file, NAME)
    if content is None:
        raise NotFound(f"{file} has no draft rows", "prepare the file; if the reader finds no rows, send them all")
    draft = {(row.get("source_page"), row.get("row_index")): row for row in items.parse(content)}
    named = {finding.account or UNKNOWN_ACCOUNT for finding in workspace.findings(config, file)}
    if account and len(named) > 1:
        raise Usage("the draft has rows of several accounts, and one was named", "leave the account out")
    for row in draft.values() if account else ():
        row |= {side: account for side in ("debit_account", "credit_account") if row[side] in named}
    pages = {page for page, _ in draft}
    added = []
    for row in (items.fields_of(raw, "a row") for raw in rows):
        place = (row.get("source_page", next(iter(pages)) if len(pages) == 1 else None), row.get("row_index"))
        if not all(isinstance(part, int | None) for part in place) or place not in draft:
            added.append(row)
        elif row.get("amount") == 0:
            del draft[place]
        elif _is_same_row(row, draft[place]):
            draft[place] |= row
        else:
            added.append(row)
    return [*draft.values(), *added]


def _is_same_row(row: dict[str, Any], drafted: dict[str, Any]) -> bool:
    """A missed row may well be numbered by its place on the page, which the next row has in the draft."""
    titles = ("date", "description", "amount")
    theirs = wire.loads(wire.dumps({key: row.get(key, drafted[key]) for key in titles}))
    return sum(theirs[key] != drafted[key] for key in titles) < 2


def _places(change: Change, reading: Reading, usual_currency: str | None) -> list[tuple[str | None, str | None]]:
    """The accounts that `ingest run` would choose. None is opened, since the agent may choose others."""
    places: list[tuple[str | None, str | None]] = []
    with _trial(change):
        for statement in reading.statements:
            try:
                places.append(
                    accounts.place(change, statement, reading.layout, accounts.Wishes(None, None, usual_currency))
                )
            except OledError:
                places.append((None, statement.currency))
    return places


@contextlib.contextmanager
def _trial(change: Change) -> Iterator[None]:
    with contextlib.suppress(_TakenBack), change.attempt():
        yield
        raise _TakenBack


def _summary(statement: Statement, account: str | None, currency: str | None) -> DraftStatement:
    read = statement_row(statement._replace(currency=currency))
    summary: DraftStatement = {
        "account": account,
        "currency": currency,
        "from": read["from"],
        "to": read["to"],
        "opening": read["opening"],
        "closing": read["closing"],
        "rows": read["rows"],
        "proof": read["proof"],
    }
    if statement.failure:
        summary["failure"] = statement.failure
    return summary


def _note(findings: list[Finding], statement: Statement, account: str | None, currency: str | None) -> None:
    """Several months of one account in one file are closed as one statement."""
    digits = "".join(filter(str.isdigit, statement.number or ""))
    number = f"****{digits[-4:]}" if len(digits) >= 4 else None
    about = (account, statement.kind, currency, statement.institution, number)
    finding = Finding(*about, statement.start, statement.end, statement.opening)
    if findings and findings[-1][: len(about)] == about:
        first, last = sorted((findings.pop(), finding), key=lambda item: str(item.end))
        finding = first._replace(end=last.end)
    findings.append(finding)
