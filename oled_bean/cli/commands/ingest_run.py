import contextlib
from collections.abc import Callable, Iterator

from oled_bean import config as configs
from oled_bean.cli.command import Call, Command, argument, switch
from oled_bean.cli.output import Output
from oled_bean.cli.reading import READING_ARGUMENTS, hints_from, prompt_password
from oled_bean.contract.ingest import PostedStatement, RunSummary, UnpostedFile
from oled_bean.errors import EXIT_PARTIAL, Usage

_COLUMNS = {
    "account": "Account",
    "period": "Period",
    "rows": "Rows",
    "posted": "New",
    "proof": "Proof",
    "questions": "Questions",
}
_ASIDES = {
    "corrected": "pending amounts corrected",
    "kept_deleted": "rows that you deleted stay deleted",
    "pending": "pending or declined rows left out",
}


def _run(call: Call) -> int:
    from oled_bean.ingest.run import Options, run

    args, out = call.args, call.out
    if args.init and not (call.config.exists and call.config.ledger_path.exists()):
        from oled_bean.books.settings import configure

        if args.dry_run:
            raise Usage("--dry-run needs a ledger to compare with", "see the rows with `oled ingest read FILE`")
        configure(call.config, {"displayCurrency": args.currency} if args.currency else {})
        call.config = configs.load(args.config)
    books, hints = call.books, hints_from(call)
    with _progress_bar(out) as (on_progress, ask_password):
        options = Options(args.account, args.currency, hints, args.accept, ask_password, on_progress)
        rows, summary, errors, holders = run(books, args.paths, options)
    out.know(holders)
    alone = bool(errors) and summary["files"] == 1
    if out.json:
        out.table(rows, {}, summary)
    else:
        _show(out, rows, summary, with_held=not alone)
    if not summary["files"]:
        out.say(f"No new statements in {', '.join(args.paths) or books.config.data_dir}.")
    if alone:
        raise errors[0]
    codes = {error.exit for error in errors}
    return codes.pop() if len(codes) == 1 and len(errors) == summary["files"] else EXIT_PARTIAL * bool(errors)


def _show(out: Output, rows: list[PostedStatement | UnpostedFile], summary: RunSummary, *, with_held: bool) -> None:
    posted = [row for row in rows if row["type"] == "statement"]
    proofs = {"tied": "tied", "none": "unproven"}
    out.table(
        [{**row, "period": f"{row['from']}…{row['to']}", "proof": proofs[row["proof"]]} for row in posted], _COLUMNS
    )
    for row in rows:
        if row["type"] == "statement":
            for key, text in _ASIDES.items():
                if count := row.get(key):
                    out.say(f"{row['file']}: {text}: {count}")
        elif "error" not in row:
            out.say(f"{row['file']} is in the ledger already.", "dim")
        elif with_held:
            reason = row["error"]["message"].removeprefix(f"{row['file']}: ")
            out.say(f"\nHeld: {row['file']}: {reason}", "yellow")
            out.say(f"Next: {row['error'].get('hint', '')}")
    if posted and summary["questions"] and out.terminal:
        out.say(f"\nOpen questions: {summary['questions']}. See them with: oled questions list", "dim")


@contextlib.contextmanager
def _progress_bar(
    out: Output,
) -> Iterator[tuple[Callable[[int, int], None] | None, Callable[[str], str | None] | None]]:
    """On a terminal: what moves the bar, and what pauses it to ask for a password."""
    if not out.terminal:
        yield None, None
        return
    from rich.progress import Progress

    with Progress(console=out.console, transient=True) as bar:
        task = bar.add_task("Reading statements", total=None)

        def ask(name: str) -> str | None:
            bar.stop()
            password = prompt_password(name)
            bar.start()
            return password

        yield (lambda done, total: bar.update(task, completed=done, total=total)), ask


COMMANDS = [
    Command(
        "ingest run",
        "Read, prove and post statements",
        "oled ingest run statement.pdf",
        _run,
        [
            argument("paths", "files or folders (default: what is new in the data folder)", nargs="*", metavar="PATH"),
            argument("--account", "the statement's account; one under Liabilities is a card", metavar="ACCOUNT"),
            argument("--currency", "the currency, where the file does not say", metavar="CODE"),
            *READING_ARGUMENTS,
            switch("--accept", "post a held reading as it is, marked unproven"),
            switch("--init", "create the ledger if there is none"),
        ],
        [PostedStatement, UnpostedFile, RunSummary],
        writes=True,
    )
]
