import os

from oled_bean.cli.command import Call, Command, argument
from oled_bean.cli.output import Output
from oled_bean.cli.reading import READING_ARGUMENTS, hints_from, prompt_password
from oled_bean.contract.reading import ReadRow, ReadStatement, ReadSummary
from oled_bean.errors import InputRequired, NotFound, Usage
from oled_bean.importers.statement import Reading

_PROOFS = {
    "tied": ("Tied: the statement's own figures confirm these rows.", "green"),
    "none": ("Unproven: the file prints nothing to check these rows against.", "yellow"),
    "failed": ("Failed: the statement's figures disagree with these rows.", "red"),
}


def _run(call: Call) -> None:
    from oled_bean.importers.read import objection
    from oled_bean.importers.rows import statement_row, summary_row, transaction_row

    reading = _read(call)
    call.out.know(reading.holder)
    problem = objection(reading)
    for statement in reading.statements:
        _show(call.out, statement_row(statement), [transaction_row(row, statement) for row in statement.rows])
    call.out.line(summary_row(reading, postable=not problem))
    if problem:
        problem.hint = problem.hint and problem.hint.replace("--accept", "`oled ingest run --accept`")
        raise problem


def _read(call: Call) -> Reading:
    from oled_bean.importers import limits
    from oled_bean.importers.read import read

    path = os.path.expanduser(call.args.file)
    if not os.path.exists(path):
        raise NotFound(f"there is no file {path}", "check the path")
    if os.path.isdir(path):
        raise Usage(f"{path} is a folder", "name one statement in it")
    with open(path, "rb") as file:
        content = file.read(limits.FILE_BYTES + 1)
    name, hints = os.path.basename(path), hints_from(call)
    if call.config.exists:
        from oled_bean.books.rules import pinned_columns

        hints = hints._replace(columns=pinned_columns(call.config.ledger_path.parent, name))
    try:
        return read(content, name, hints)
    except InputRequired as error:
        password = (error.details or {}).get("ask") == "password" and not call.out.json and prompt_password(name)
        if not password:
            raise
        return read(content, name, hints._replace(password=password))


def _show(out: Output, statement: ReadStatement, rows: list[ReadRow]) -> None:
    out.line(statement)
    names = (statement["institution"], statement["product"] or statement["kind"], statement["number"])
    period = statement["to"] and f"{statement['from'] or 'up'} to {statement['to']}"
    title = [" ".join(filter(None, names)) or "Account", statement["currency"] or "currency not stated", period]
    if out.terminal:
        out.say(" · ".join(filter(None, title)), "bold")
    columns = {"date": "Date", "description": "Description", "amount": "Amount"}
    if any("balance" in row for row in rows):
        columns["balance"] = "Balance"
    out.table(rows, columns)
    if out.terminal:
        facts = [f"{len(rows)} row{'s' * (len(rows) != 1)}"]
        facts += [f"{statement['pending']} pending or declined, left out"] * bool(statement["pending"])
        ends = (("opening", statement["opening"]), ("closing", statement["closing"]))
        facts += [f"{end} {figure:,f}" for end, figure in ends if figure is not None]
        out.say(" · ".join(facts))
        text, style = _PROOFS[statement["proof"]]
        out.say(text + "\n", style)


COMMANDS = [
    Command(
        "ingest read",
        "Show what the reader sees in a file, and write nothing",
        "oled ingest read statement.pdf",
        _run,
        [argument("file", "a statement", metavar="FILE"), *READING_ARGUMENTS],
        [ReadStatement, ReadRow, ReadSummary],
    )
]
