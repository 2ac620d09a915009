import sys
from collections.abc import Mapping
from typing import Any

from oled_bean import config as configs
from oled_bean.cli.command import YES, Call, Command, amount, argument, date, paging, switch
from oled_bean.cli.reading import READING_ARGUMENTS, hints_from, prompt_password
from oled_bean.contract.files import FoundFile, FoundSummary
from oled_bean.contract.manual import CommitSummary, Done, Failed, FailedResult, LinkedResult, Prepared, SingleResult
from oled_bean.errors import EXIT_PARTIAL, InputRequired, NotFound, Usage

_ID = argument("id", "the file's id", metavar="ID")
_AGENT = argument("--agent", "who read the file (default external)", metavar="NAME")
_ROWS = """Post rows that you read from a statement

Each line of the input is a JSON object; one JSON array works too:
  date            YYYY-MM-DD
  description     the row's text
  debit_account   where the money went: the expense, or the bank for money in
  credit_account  where it came from: the bank or card, or the income
  amount          a number above zero
  source_page, row_index, raw_descriptor, currency, merchant {canonical_name}   optional
  linked          [{debit_account, credit_account, amount}, ...] for a split or a conversion

Send Expenses:Uncategorized to have the category chosen, and an opening against Equity:Opening.
A row that is sent again is a duplicate; with another amount, it is a correction."""


def _list(call: Call) -> None:
    from oled_bean.ingest.manual.folder import list_folder

    rows, summary = list_folder(call.books, call.args.regex, call.args.limit, call.args.offset)
    shown = [{**row, "note": row["note"] or "locked" * row["encrypted"]} for row in rows]
    columns = {"rel_path": "File", "status": "Status", "file_id": "Id", "note": "Note"}
    empty = f"No statements in {call.config.data_dir}."
    call.out.table(rows if call.out.json else shown, columns, summary, empty=empty)


def _prepare(call: Call) -> int:
    from oled_bean.ingest.manual.prepare import Options, prepare

    args = call.args
    options = Options(
        hints_from(call), args.force, args.yes or args.dry_run, args.rescan, args.no_ocr, not args.no_redact
    )
    try:
        row, holder = prepare(call.books, args.file, options)
    except InputRequired as error:
        password = (error.details or {}).get("ask") == "password" and not call.out.json and prompt_password(args.file)
        if not password:
            raise
        row, holder = prepare(call.books, args.file, options._replace(hints=options.hints._replace(password=password)))
    call.out.know(holder)
    brief = call.out.terminal and row["kind"] == "text"
    call.out.record({key: value for key, value in row.items() if not (brief and key == "pages")})
    return EXIT_PARTIAL * bool(row.get("failed_pages"))


def _commit(call: Call) -> int:
    from oled_bean.store.sync import paused_collector

    with paused_collector():  # parsing and printing a large batch too
        return _commit_and_show(call)


def _commit_and_show(call: Call) -> int:
    from oled_bean.ingest.manual import items
    from oled_bean.ingest.manual.commit import commit

    books, out = call.books, call.out
    if "batch" not in call.args:  # a damaged index runs the command twice, and a pipe can be read only once
        call.args.batch = call.unmasked(items.parse(_input(call.args.input, items.MOST_BYTES + 1)))
    results, summary = commit(books, call.args.batch, call.args.file)
    shown = [result for result in results if not result["ok"]] if call.args.quiet else results
    columns = {"index": "Row", "outcome": "Result", "id": "Transaction", "detail": "Detail"}
    out.table(shown if out.json else map(_for_people, shown), columns, summary)
    counts = ", ".join(f"{summary.get(key)} {key}" for key in ("posted", "duplicates", "failed"))
    if out.terminal or call.args.quiet:
        out.say(f"{counts}; questions raised: {summary['raised_questions']}.")
    if out.terminal and "hint" in summary:
        out.say(f"Next: {summary['hint']}", "dim")
    return EXIT_PARTIAL * bool(summary["failed"])


def _input(path: str | None, most: int) -> bytes:
    if path in (None, "-"):
        if sys.stdin.isatty():
            raise Usage("there are no rows to post", "pipe them in, or name a file with --input")
        return sys.stdin.buffer.read(most)
    try:
        with open(configs.absolute(str(path)), "rb") as file:
            return file.read(most)
    except FileNotFoundError, IsADirectoryError:
        raise NotFound(f"there is no file {path}", "check the path given to --input") from None


def _for_people(result: Mapping[str, Any]) -> dict[str, object]:
    if not result["ok"]:
        detail = "; ".join(filter(None, (result["message"], result.get("hint"))))
        return {"index": result["index"], "outcome": "failed", "detail": detail}
    outcome = "corrected" if "corrected" in result else "duplicate" if result["duplicate"] else "posted"
    accounts = " → ".join(side["resolved"] for side in reversed(result.get("sides", [])))
    detail = f"was {result['was']['amount']}" if "was" in result else result.get("note", accounts)
    id = result["legs"][0]["transaction_id"] if "legs" in result else result["transaction_id"]
    return {"index": result["index"], "outcome": outcome, "id": id, "detail": detail}


def _done(call: Call) -> None:
    from oled_bean.ingest.manual.closing import done, printed

    args = call.args
    figures = printed(args.account, args.closing_balance, args.date, args.opening_balance, args.currency)
    row = done(call.books, args.id, figures, args.agent)
    if tied := row.get("reconciliation"):
        message = f"Tied: {tied['account']} closes at {tied['closing']:,f} on {tied['date']}."
    else:
        message = f"Closed {row['file_id']}" + (", unproven." if row["proof"] == "none" else ".")
    call.out.record(row, message)


def _fail(call: Call) -> None:
    from oled_bean.ingest.manual.closing import fail

    row = fail(call.books, call.args.id, call.args.error, call.args.agent)
    call.out.record(row, f"Marked {row['file_id']} as failed; its rows stay.")


COMMANDS = [
    Command(
        "ingest list",
        "List the files in the data folder",
        "oled ingest list --regex 2026",
        _list,
        [argument("--regex", "only paths that match", metavar="PATTERN"), *paging(200, 1000)],
        [FoundFile, FoundSummary],
    ),
    Command(
        "ingest prepare",
        "Extract a file's text and draft rows, for you to read and mend",
        "oled ingest prepare statement.pdf",
        _prepare,
        [
            argument("file", "a path, a path in the data folder, or a file's id", metavar="FILE"),
            *READING_ARGUMENTS,
            switch("--rescan", "ignore the PDF's own text, and read its pages as pictures"),
            switch("--no-ocr", "hand over a scan's page images, which cannot be masked"),
            switch("--force", "start again, removing the file's rows; with rows, it needs --yes"),
            YES,
        ],
        [Prepared],
        writes=True,
    ),
    Command(
        "ingest commit",
        _ROWS,
        "oled ingest commit --file sf-3a81c07e55d2 --input rows.ndjson",
        _commit,
        [
            argument("--file", "the id of the statement that the rows are from", metavar="ID"),
            argument("--input", "a file of rows (default: standard input)", metavar="PATH"),
            switch("--quiet", "print only failures and the summary"),
        ],
        [SingleResult, LinkedResult, FailedResult, CommitSummary],
        writes=True,
    ),
    Command(
        "ingest done",
        "Close a file, proving its rows by the closing balance",
        "oled ingest done sf-3a81c07e55d2 --account Liabilities:Card:Heron --closing-balance 812.40",
        _done,
        [
            _ID,
            argument("--account", "the statement's account", metavar="NAME"),
            argument("--closing-balance", "as printed; a card's debt is positive", type=amount, metavar="N"),
            argument("--date", "the closing date (default: as the reader found it, else the last row's)", type=date),
            argument("--opening-balance", "as printed, where no row gave it", type=amount, metavar="N"),
            argument("--currency", "for an account with rows in several", metavar="CODE"),
            _AGENT,
        ],
        [Done],
        writes=True,
    ),
    Command(
        "ingest fail",
        "Give up on a file; its rows stay",
        'oled ingest fail sf-3a81c07e55d2 --error "page 2 is unreadable"',
        _fail,
        [_ID, argument("--error", "what is wrong with it", required=True, metavar="TEXT"), _AGENT],
        [Failed],
        writes=True,
    ),
]
