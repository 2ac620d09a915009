"""One file into the ledger, as one change: its statements, its record, and its copy under `documents/`."""

from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from oled_bean.books import asking, files, statements
from oled_bean.books.files import File
from oled_bean.books.session import Books, command_line
from oled_bean.contract.ingest import PostedStatement
from oled_bean.errors import Invalid, Usage
from oled_bean.importers.read import objection
from oled_bean.importers.statement import Hints, Reading, Statement
from oled_bean.ingest import accounts, intake, periods, posting
from oled_bean.ingest.documents import file_away
from oled_bean.ingest.manual import workspace
from oled_bean.ingest.user_importers import Told
from oled_bean.store.change import Change


class Job(NamedTuple):
    path: Path
    file: File
    content: bytes
    hints: Hints
    reading: Reading
    told: Sequence[Told] = ()  # by a user's importer, for each statement


def post_file(
    books: Books, job: Job, account: str | None, currency: str | None, *, accept: bool
) -> list[tuple[PostedStatement, set[str]]] | None:
    """Each statement's row and the questions that it raised; None if the file is in already. Raises to hold it."""
    reading = intake.informed(books.store, job.content, job.path.name, job.hints, job.reading)
    if reason := objection(reading):
        if not accept:
            raise reason
        reading = reading._replace(statements=[_accepted(item, reading) for item in reading.statements])
    if account and len({(item.number, item.currency) for item in reading.statements}) > 1:
        raise Usage("this file holds several accounts, and --account names one", "leave --account out")
    wishes = accounts.Wishes(account, currency, books.config.text("displayCurrency") or None)
    with books.store.change(f"Ingest {job.path.name}") as change:
        known = files.get(change.index, job.file.id)
        if known and known.status == "ingested":
            return None
        _refuse_if_begun_by_hand(books, change, job.file.id)
        change.reasons.add("statement")
        told = zip(reading.statements, job.told or repeat(Told()), strict=False)
        filed = [_post_statement(books, change, job._replace(reading=reading), wishes, *pair) for pair in told]
        intake.remember(change, reading.layout, job.hints)
        for record in asking.standalone_of(change.index, job.file.id):
            change.remove(record)
        last = filed[-1][0]
        document = file_away(change, last["account"], last["to"], job.path.name, job.content)
        files.save(change, job.file._replace(status="ingested", ingested=files.now(), error=None, document=document))
    if not books.store.dry_run:
        workspace.clear(books.config, job.file.id)
        intake.learn(books, reading, filed[0][0]["currency"])
    return filed


def _post_statement(
    books: Books, change: Change, job: Job, wishes: accounts.Wishes, statement: Statement, told: Told
) -> tuple[PostedStatement, set[str]]:
    layout, wishes = job.reading.layout, wishes._replace(account=told.account or wishes.account)
    account, currency = accounts.place(change, statement, layout, wishes, job.file.id)
    draft = periods.drafted(statement, job.file.id, account, currency, layout, is_page=job.reading.is_page)
    posted = posting.post(change, books.config, draft, [row for row in statement.rows if row.amount], told.given)
    covered, outcomes = posted.covered, Counter(posted.outcomes)
    is_debt = account.startswith(change.index.roots.liabilities + ":")
    row: PostedStatement = {
        "type": "statement",
        "status": "posted",
        "file": job.path.name,
        "file_id": job.file.id,
        "account": account,
        "currency": currency,
        "from": str(covered.start),
        "to": str(covered.end),
        "rows": covered.rows,
        "posted": outcomes["posted"],
        "duplicates": outcomes["duplicate"],
        "proof": "tied" if covered.tied else "none",
        "closing": -covered.closing if is_debt and covered.closing else covered.closing,
        "questions": len(posted.questions),
    }
    rare = {
        "transfers": posted.transfers,
        "corrected": outcomes["corrected"],
        "kept_deleted": outcomes["deleted"],
        "pending": statement.pending,
    }
    row.update({key: count for key, count in rare.items() if count})  # type: ignore[typeddict-item]
    return row, posted.questions


def _refuse_if_begun_by_hand(books: Books, change: Change, file_id: str) -> None:
    if statements.of_file(change.index, file_id):
        done = command_line(books.config, "ingest", "done", file_id)
        drop = command_line(books.config, "files", "drop", file_id, "--yes")
        raise Invalid("it has rows from `ingest commit` already", f"finish with `{done}`, or start again with `{drop}`")


def _accepted(statement: Statement, reading: Reading) -> Statement:
    """Nothing is asserted from a reading that did not prove itself."""
    if statement.proof == "tied" and not reading.doubt:
        return statement
    return statement._replace(proof="none", opening=None, closing=None)
