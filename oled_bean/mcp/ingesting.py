"""The tools that take statements in. They read no file outside the data folder."""

from pathlib import Path
from typing import Any, Literal

from oled_bean import wire
from oled_bean.books import files, questions
from oled_bean.books.accounts.unmasking import unmasked
from oled_bean.books.session import Books
from oled_bean.errors import InputRequired, NotFound, Usage
from oled_bean.importers.ocr.endpoint import settings_of
from oled_bean.importers.statement import DateOrder, Hints, Sign
from oled_bean.ingest import run
from oled_bean.ingest.manual import closing, commit, drafts, folder, known, prepare, workspace
from oled_bean.mcp.tool import Answer, Day, Figure, Limit, Offset, Request, Tool, exact

_MOST_CHARACTERS = 40_000  # of a document in one answer
_EVERY = 10**9


def list_files(request: Request, limit: Limit = 50, offset: Offset = 0) -> Answer:
    """List the statements in the user's data folder, those that wait first, each with its id and status."""
    rows, summary = folder.list_folder(request.books, None, limit, offset, confined=True)
    return [*({key: value for key, value in row.items() if key not in ("path", "hash")} for row in rows), summary]


def ingest(
    request: Request,
    paths: list[str] | None = None,
    account: str | None = None,
    currency: str | None = None,
    password: str | None = None,
    date_order: DateOrder | None = None,
    sign: Sign | None = None,
) -> Answer:
    """Read, prove and post statements. Start here, with no arguments, to take everything new in the data folder.

    `paths` are relative to that folder, or file ids. A statement with proof "tied" is finished. A "held" file posted
    nothing, and its error says which other argument would settle it, or that its rows need mending.
    """
    books = request.books
    if paths:
        named = [_confined(books, typed) for typed in paths]
        chosen = [item for path in named for item in (files.in_folder(path) if path.is_dir() else [path])]
        chosen = [path for path in chosen if folder.is_inside(books.config, path)]
    else:
        found, _ = folder.list_folder(books, None, _EVERY, 0, confined=True)
        chosen = [Path(row["path"]) for row in found if row["status"] not in ("ingested", "failed")]
    if not chosen:  # with no paths, `run` would search the folder itself, and follow links out of it
        with books.store.read(partial=True) as index:
            counts = dict.fromkeys(("files", "posted", "unchanged", "held"), 0)
            return [{"type": "summary", **counts, "questions": questions.counts(index)["open"]}]
    outcome = run.run(books, chosen, run.Options(account, currency, _hints(books, password, date_order, sign)))
    request.redactor = request.redactor.knowing(outcome.holders)
    return [*outcome.rows, outcome.summary]


def prepare_file(
    request: Request,
    path: str,
    password: str | None = None,
    date_order: DateOrder | None = None,
    sign: Sign | None = None,
    show: Literal["text", "draft"] = "text",
    offset: Offset = 0,
) -> Answer:
    """For a held file, given its id or its path in the data folder: where the proof broke, and then its text.

    With show="draft" you get the rows that the reader found instead. Find what it missed or misread, then call
    `commit_rows`. A long answer ends with the `offset` to go on from.
    """
    books = request.books
    options = prepare.Options(_hints(books, password, date_order, sign))
    try:
        row, holder = prepare.prepare(books, str(_confined(books, path)), options)
    except InputRequired as error:
        if (error.details or {}).get("ask") == "ocr":
            error.hint = "page images cannot be masked, so ask the user to set up OCR; `oled doctor` says how"
        raise
    request.redactor = request.redactor.knowing(holder)
    source = row.get("draft") if show == "draft" else row.get("document")
    lines = Path(source).read_text(encoding="utf-8").splitlines() if source else []
    end, size = offset, 0
    while end < len(lines) and size < _MOST_CHARACTERS:
        end, size = end + 1, size + len(lines[end]) + 1
    about = {key: value for key, value in row.items() if key not in ("document", "draft", "pages", "hint")}
    more = [{"type": "summary", "has_more": True, "offset": end}] if end < len(lines) else []
    shown: Answer = [wire.loads(line) for line in lines[offset:end]] if show == "draft" else lines[offset:end]
    return [about, *shown, *more]


def commit_rows(
    request: Request,
    rows: list[dict[str, Any]] | None = None,
    file_id: str | None = None,
    with_draft: bool = False,
    draft_account: str | None = None,
) -> Answer:
    """Post rows of a prepared file or, with no `file_id`, transactions that are on no statement, such as cash.

    A row is {date: "YYYY-MM-DD", description, debit_account, credit_account, amount}, with optional source_page,
    row_index, currency and merchant: {canonical_name}. Debit is where the money went, credit where it came from, and
    amount is above zero. Expenses:Uncategorized has the category chosen for you. A split or a conversion has
    linked: [{debit_account, credit_account, amount}, ...] instead. with_draft=true posts the reader's draft rows too,
    into `draft_account` if given, so that you send only what is missing or wrong: a row with a draft row's source_page
    and row_index changes just the keys that it gives (amount 0 removes it), and any other row is added.
    Sending a file's rows again is safe.
    """
    batch = rows or []
    if with_draft:
        if not file_id:
            raise Usage("with_draft needs file_id", "`prepare_file` gives it")
        _confined(request.books, file_id)
        batch = _mended(request, file_id, batch, draft_account)
    results, summary = commit.commit(request.books, batch, file_id)
    if with_draft:  # an index into the mended draft would tell the client nothing
        return [*({**result, "row": batch[result["index"]]} for result in results if not result["ok"]), summary]
    return [*(result for result in results if not file_id or not result["ok"] or "corrected" in result), summary]


def close_file(
    request: Request,
    file_id: str,
    account: str | None = None,
    closing_balance: Figure | None = None,
    date: Day | None = None,
    opening_balance: Figure | None = None,
    currency: str | None = None,
    error: str | None = None,
) -> Answer:
    """Close a file whose rows are committed, proving them by `account` and the printed `closing_balance`.

    A card's debt is positive. It refuses, with the difference and its likely causes, unless the opening plus the rows
    gives that figure: find the row, and never invent one. Add the closing `date` and `opening_balance` if
    `prepare_file` found none. With no figures the file closes unproven. With `error`, it is given up as unreadable.
    """
    books = request.books
    with books.store.read(partial=True) as index:
        known.required(index, file_id)
    _confined(books, file_id)
    if error is not None:
        return [closing.fail(books, file_id, error, "mcp")]
    figures = closing.printed(account, exact(closing_balance), date, exact(opening_balance), currency)
    return [closing.done(books, file_id, figures, "mcp")]


def _mended(request: Request, file: str, rows: list[dict[str, Any]], account: str | None) -> list[dict[str, Any]]:
    """The draft is masked, so its account may be there under a masked name."""
    config = request.books.config
    batch = drafts.mended(config, file, rows, account)
    drafted = {finding.account for finding in workspace.findings(config, file)}
    restored = unmasked(request.books, batch)
    for sent, row in zip(batch, restored, strict=True) if account else ():
        masked_sides = (side for side in ("debit_account", "credit_account") if sent.get(side) != row.get(side))
        row |= {side: account for side in masked_sides if row[side] in drafted}
    return restored


def _confined(books: Books, typed: str) -> Path:
    """The answer is the same whether or not a file outside exists."""
    with books.store.read(partial=True) as index:
        file = files.get(index, typed)
    path = books.config.data_dir / (file.path if file else typed)
    if not folder.is_inside(books.config, path):
        raise Usage(f"{typed} is outside the data folder", f"ask the user to copy it into {books.config.data_dir}")
    if file or path.exists():
        return books.config.data_dir / path.resolve().relative_to(books.config.data_dir.resolve())
    # Output masks names, so a new file may be known to the client by its id alone.
    for row in folder.list_folder(books, None, _EVERY, 0, confined=True)[0]:
        if row["file_id"] == typed:
            return Path(row["path"])
    raise NotFound(f"there is no file {typed} in the data folder", "`list_files` shows those there are")


def _hints(books: Books, password: str | None, date_order: DateOrder | None, sign: Sign | None) -> Hints:
    return Hints(password, date_order, sign, currency=books.config.currency, ocr=settings_of(books.config))


TOOLS = [
    Tool(list_files, "reads"),
    Tool(ingest, "adds"),
    Tool(prepare_file, "adds"),
    Tool(commit_rows, "alters"),
    Tool(close_file, "adds"),
]
