"""`ingest commit`: an agent's rows into the ledger. The good ones land as one change, and each bad one is named."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from oled_bean.books import files, statements
from oled_bean.books.files import File
from oled_bean.books.session import Books, open_books
from oled_bean.config import Config
from oled_bean.contract.manual import CommitSummary, Result
from oled_bean.errors import InputRequired, Invalid, NotFound, OledError
from oled_bean.ingest.manual import cited, items, known, loose, workspace
from oled_bean.ingest.manual.items import Refused
from oled_bean.ingest.manual.lines import Line, Tally
from oled_bean.ingest.manual.resolve import Resolver
from oled_bean.ingest.manual.results import Results
from oled_bean.ingest.manual.sides import Sides
from oled_bean.ingest.manual.verbatim import Verbatim
from oled_bean.store import fill
from oled_bean.store.change import Change
from oled_bean.store.sync import paused_collector

_SEARCH_SECONDS = 60  # spent on finding which rows break a rule, before the batch is refused whole


class Committed(NamedTuple):
    results: list[Result]
    summary: CommitSummary


def commit(books: Books, batch: list[Any], file: str | None = None) -> Committed:
    """`batch` is parsed JSON. `file` is the statement that its rows are from, if any."""
    items.check_size(batch)
    rows = dict(enumerate(batch))
    with paused_collector():
        try:
            return land(books, rows, file, {})
        except (Invalid, InputRequired) as error:
            return land(books, rows, file, _culprits(books, rows, file, error))


def land(books: Books, rows: Mapping[int, Any], file: str | None, refused: Mapping[int, Refused]) -> Committed:
    """One change. It raises if the ledger's rules, which see only the change as a whole, refuse it."""
    batch = "ib:" + os.urandom(6).hex()
    with books.store.change("Commit rows") as change:
        record = known.required(change.index, file) if file is not None else None
        first_key, tally = fill.next_key(change.index), Tally()
        tally.refused |= refused
        sides = Sides(change, books.config.currency)
        echoes = _post(change, books.config, sides, {at: rows[at] for at in rows if at not in refused}, file, tally)
        report = Results(change, sides, batch, list(tally.landed.values()), first_key)
        results: list[Result] = []
        for at, raw in rows.items():
            first = echoes.get(at, at)
            if first in tally.refused:
                results.append(report.failed(at, raw, file, tally.refused[first]))
            else:
                results.append(report.accepted(tally.landed[first], echo=None if first == at else at))
        sides.close_unused()
        summary = _summary(change, batch, results, record)
        of_file = f" of {os.path.basename(record.path)}" if record else ""
        change.message = f"Commit {summary['posted']} row{'s' * (summary['posted'] != 1)}{of_file}"
    return Committed(results, summary)


def _post(
    change: Change, config: Config, sides: Sides, rows: Mapping[int, Any], file: str | None, tally: Tally
) -> dict[int, int]:
    """Returns the rows that only repeat an earlier one of this batch, each with that one's index."""
    resolver, verbatim = Resolver(change, sides), Verbatim(config)
    by_file: dict[str | None, list[Line]] = defaultdict(list)
    currencies: dict[str | None, str | None] = {None: None}
    seen: dict[object, Line] = {}
    echoes = {}
    for at, raw in rows.items():
        try:
            item = verbatim.restored(items.item(raw, file))
            if item.file not in currencies:
                found = workspace.findings(config, known.required(change.index, str(item.file)).id)
                currencies[item.file] = found[0].currency if len(found) == 1 else None
            line = resolver.line(at, item, currencies[item.file])
        except (Invalid, NotFound) as error:
            tally.refused[at] = _as_refusal(error)
            continue
        id = item.id or (item.group if item.linked and not item.file else None)
        first = seen.setdefault(id or (item if item.file and item.row is not None else at), line)
        if first is line:
            by_file[item.file].append(line)
        elif first.item == item:
            echoes[at] = first.at
        else:
            tally.refused[at] = loose.id_in_use(str(id))
    for id, lines in by_file.items():
        if id and (record := files.get(change.index, id)):
            from oled_bean.ingest.manual.filed import FileRows

            FileRows(change, config, sides, record, tally).post(lines)
        else:
            loose.post(change, config, sides, lines, tally)
    return echoes


def _culprits(books: Books, rows: dict[int, Any], file: str | None, error: OledError) -> dict[int, Refused]:
    """Which rows a closed account, an assertion, a plugin or a guard objects to, found by halving on a dry run."""
    books.store.close()  # a dry run of the caller's would still hold the lock
    deadline = time.monotonic() + _SEARCH_SECONDS
    found: dict[int, Refused] = {}

    def search(part: Sequence[int], failure: OledError, attempt: Callable[[Sequence[int]], object]) -> None:
        if len(part) == 1:
            found[part[0]] = _as_refusal(failure)
            return
        for half in (part[: len(part) // 2], part[len(part) // 2 :]):
            if time.monotonic() > deadline:
                raise error
            try:
                attempt(half)
            except (Invalid, InputRequired) as cause:
                search(half, cause, attempt)

    with open_books(books.config, dry_run=True) as trial:
        search(list(rows), error, lambda half: land(trial, {at: rows[at] for at in half}, file, {}))
    return found


def _as_refusal(error: OledError) -> Refused:
    if isinstance(error, Refused):
        return error
    return Refused(error.message, None if error.hint == "nothing was written" else error.hint)


def _summary(change: Change, batch: str, results: list[Result], file: File | None) -> CommitSummary:
    accepted = [result for result in results if result["ok"]]
    duplicates = sum(bool(result.get("duplicate")) for result in accepted)
    summary: CommitSummary = {
        "type": "summary",
        "batch_id": batch,
        "posted": len(accepted) - duplicates,
        "duplicates": duplicates,
        "failed": len(results) - len(accepted),
        "raised_questions": sum(result["raised_questions"] for result in results),
    }
    if corrected := sum("corrected" in result for result in accepted):
        summary["corrected"] = corrected
    if file:
        summary["file_id"], summary["file_status"] = file.id, file.status
        summary["file_transaction_count"] = cited.transaction_count(change.index, file.id)
        summary["file_open_question_count"] = cited.question_count(change.index, file.id)
        if file.status == "pending":
            accounts = [covered.account for covered in statements.of_file(change.index, file.id) if not covered.tied]
            flags = f"--account {accounts[0] if len(accounts) == 1 else 'NAME'} --closing-balance N"
            summary["hint"] = f"when every row is in, run `oled ingest done {file.id} {flags}`"
    return summary
