"""`ingest done` and `ingest fail`: the two ways in which a pending file ends."""

import contextlib
import datetime
from decimal import Decimal
from pathlib import Path

from oled_bean.books import asking, files, statements
from oled_bean.books.files import File
from oled_bean.books.session import Books
from oled_bean.books.statements import Covered
from oled_bean.config import Config
from oled_bean.contract.manual import Done, Failed, Reconciliation
from oled_bean.errors import OledError, Usage
from oled_bean.importers.statement import Statement
from oled_bean.ingest import accounts, holds, intake
from oled_bean.ingest.documents import file_away
from oled_bean.ingest.manual import known, workspace
from oled_bean.ingest.manual.reconcile import Printed, reconcile
from oled_bean.ingest.manual.workspace import Finding
from oled_bean.ingest.strays import Asked
from oled_bean.store.change import Change

DEFAULT_AGENT = "external"


def printed(
    account: str | None,
    closing: Decimal | None,
    date: datetime.date | None = None,
    opening: Decimal | None = None,
    currency: str | None = None,
) -> Printed | None:
    """The figures to check, if any were given."""
    if account is not None and closing is not None:
        return Printed(account, closing, date, opening, currency)
    if any(value is not None for value in (account, closing, date, opening, currency)):
        hint = "give both, or none of the figures to close the file unproven"
        raise Usage("a check needs both --account and --closing-balance", hint)
    return None


def done(books: Books, id: str, figures: Printed | None = None, agent: str | None = None) -> Done:
    """With `figures`, the rows are proved by the statement's closing balance; without, they stay unproven."""
    reconciliation: Reconciliation | None = None
    try:
        with books.store.change("Close a file") as change:
            file = known.required(change.index, id)
            change.message = f"Close {Path(file.path).name}"
            found = workspace.findings(books.config, id)
            if figures:
                reconciliation = reconcile(change, id, figures, found)
            records = statements.of_file(change.index, id)
            for covered in records:
                proved_now = reconciliation and reconciliation["account"] == covered.account
                with contextlib.nullcontext() if proved_now else contextlib.suppress(OledError), change.attempt():
                    _introduce(change, covered, found if len(found) >= len(records) else [])
            proof = known.proof(records) or "none"
            if proof == "tied":  # whatever was refused on the way, the arithmetic shows that nothing is missing
                for record in asking.standalone_of(change.index, id):
                    change.remove(record)
            file = _filed_away(change, books.config, file, records)
            stamp = file.ingested if file.status == "ingested" else files.now()
            agent = agent or file.agent or DEFAULT_AGENT
            files.save(change, file._replace(status="ingested", ingested=stamp, error=None, agent=agent))
    except Asked as error:
        holds.record(books, file, error)
        error.hint = f"run `oled questions answer {error.record.id} --answer move` (or delete), then this again"
        raise
    row: Done = {"file_id": id, "status": "ingested", "cache_removed": known.clear_cache(books, id), "proof": proof}
    if reconciliation:
        row["reconciliation"] = reconciliation
    return row


def fail(books: Books, id: str, error: str, agent: str | None = None) -> Failed:
    """Its rows stay, and `ingest run` passes over it from now on."""
    if not error.strip():
        raise Usage("--error is blank", "say what is wrong with the file")
    with books.store.change("Give up on a file") as change:
        file = known.required(change.index, id)
        change.message = f"Give up on {Path(file.path).name}"
        files.save(change, file._replace(status="failed", error=error.strip(), agent=agent or DEFAULT_AGENT))
    return {"file_id": id, "status": "failed", "cache_removed": known.clear_cache(books, id)}


def _introduce(change: Change, covered: Covered, found: list[Finding]) -> None:
    """Give the account the statement's number, so that `ingest run` knows next month's file by it."""
    finding = workspace.finding_for(found, covered.account, covered.currency)
    statement = Statement([], "none", institution=finding.institution, number=finding.number, start=covered.start)
    accounts.place(change, statement, "", accounts.Wishes(covered.account, covered.currency))


def _filed_away(change: Change, config: Config, file: File, records: list[Covered]) -> File:
    """An original that has been moved or changed since it was prepared is no reason to leave its rows open."""
    path = config.data_dir / file.path
    if file.document or not records or not path.is_file():
        return file
    content = intake.content_of(path)
    if files.identify(config, path, content).id != file.id:
        return file
    main = max(records, key=lambda covered: (covered.tied, covered.rows))
    return file._replace(document=file_away(change, main.account, str(main.end), path.name, content))
