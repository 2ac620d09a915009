import os
import sys
from typing import TYPE_CHECKING

from oled_bean.cli.command import Call, Command, argument, paging, switch
from oled_bean.contract.common import Page, page
from oled_bean.contract.gate import DecisionRow, GateKey
from oled_bean.errors import InputRequired, Invalid

if TYPE_CHECKING:
    from oled_bean.books.gate.records import Decision

_EXITS = {"approved": 0, "pending": InputRequired.exit}


def _ask(call: Call) -> int:
    from oled_bean.books.gate.operations import ask
    from oled_bean.books.session import command_line

    args = call.args
    row = ask(call.books, args.question, args.context, once=args.once, public_key=args.public_key)
    message = f"{row['id']} is {row['status']}."
    if row["status"] == "pending":
        message += f" A person answers with: {command_line(call.config, 'gate', 'answer', row['id'], 'yes')}"
    code = _EXITS.get(row["status"], Invalid.exit)
    try:
        call.out.record(row, message)
        sys.stdout.flush()
    except BrokenPipeError:  # other commands exit 0 when their reader has gone, which here would mean yes
        os._exit(code)
    return code


def _decisions(call: Call) -> None:
    from oled_bean.books.gate.operations import decisions
    from oled_bean.books.gate.text import visible

    args = call.args
    found = [row for row in decisions(call.books) if args.all or row["status"] == "pending"]
    rows = found[args.offset : args.offset + args.limit]
    shown = [{**row, "question": visible(row["question"]), "context": visible(row["context"])} for row in rows]
    columns = {"id": "Id", "asked": "Asked", "status": "Status", "question": "Question", "context": "Context"}
    summary = page(len(found), len(rows), args.limit, args.offset)
    call.out.table(rows if call.out.json else shown, columns, summary, "No decision is waiting.")


def _init(call: Call) -> None:
    from oled_bean.books.gate.answering import make_key

    def old(fingerprint: str) -> str:
        return _typed(f"This replaces the key {fingerprint}, and its approvals lapse.\nIts passphrase: ")

    def new() -> str:
        passphrase = _typed("New passphrase: ")
        if passphrase != _typed("The same again: "):
            raise Invalid("the two passphrases differ, so no key was made", "run the command again")
        return passphrase

    _require_terminal()
    row = make_key(call.books, old, new)
    call.out.record(
        row,
        f"The key is pinned in {call.config.path}\n"
        f"Fingerprint  {row['fingerprint']}\nPublic key   {row['public_key']}\n"
        "Note the fingerprint: `oled budget status` must always show it.\nA lost passphrase cannot be recovered.",
    )


def _answer(call: Call) -> None:
    from oled_bean.books.budget.operations import free_refund
    from oled_bean.books.gate.answering import answer
    from oled_bean.books.gate.text import visible

    verdict = call.args.verdict

    def confirm(decision: Decision, ledger: str) -> str:
        # The question comes last, so that no length of context can push it off the screen.
        fields = {
            "Ledger": ledger,
            "Decision": decision.id + (f" (asked for time {decision.round})" if decision.round > 1 else ""),
            "Context": decision.context,
            "Question": decision.question,
            "Good for": "one use" if decision.once else "any number of uses",
            "Verdict": verdict.upper(),
        }
        signed = "".join(_field(name, visible(value)) for name, value in fields.items())
        return _typed(f"You are signing:\n{signed}Passphrase (Ctrl-C signs nothing): ")

    _require_terminal()
    row = answer(call.books, call.args.id, verdict, confirm)
    if row["status"] == "approved":
        free_refund(call.books, row["question"])
    call.out.record(row, f"{row['id']} is {row['status']}.")


def _field(name: str, value: str) -> str:
    """Wrapped behind a bar, so that text padded to the terminal's width cannot pass for another field."""
    from rich.cells import chop_cells

    width = max((os.get_terminal_size(sys.stdin.fileno()).columns or 80) - 14, 20)
    lines = chop_cells(value, width) or [""]
    return "".join(f"  {'' if number else name:9}| {line}\n" for number, line in enumerate(lines))


def _require_terminal() -> None:
    if not sys.stdin or not sys.stdin.isatty():
        hint = "a person runs this command in a terminal; no flag, file, pipe or variable can give the passphrase"
        raise InputRequired("the passphrase is read only from a terminal", hint)


def _typed(prompt: str) -> str:
    """The prompt goes to the terminal itself, unmasked, wherever the output is redirected."""
    import getpass

    try:
        return getpass.getpass(prompt)
    except EOFError:
        raise InputRequired("no passphrase was typed, so nothing was changed", "run the command again") from None


COMMANDS = [
    Command(
        "gate ask",
        "Ask a person; exit 0 if approved, 4 while pending, 6 if denied",
        'oled gate ask "post this on the company blog?"',
        _ask,
        [
            argument("question", "exactly what is to be approved"),
            argument("--context", "more for the person to read", default="", metavar="TEXT"),
            switch("--once", "an approval is good for one use"),
            argument("--public-key", "trust this key, whatever the config pins", metavar="KEY"),
        ],
        [DecisionRow],
    ),
    Command(
        "gate decisions",
        "List the decisions that wait for an answer",
        "oled gate decisions",
        _decisions,
        [switch("--all", "answered ones too"), *paging(200, 1000)],
        [DecisionRow, Page],
    ),
    Command(
        "gate answer",
        "Sign a yes or a no; for a person at a terminal",
        "oled gate answer dc:5f0c2a9e41b7 yes",
        _answer,
        [
            argument("id", "the decision, or the first four characters of its id"),
            argument("verdict", "yes or no", choices=("yes", "no"), type=str.lower),
        ],
        [DecisionRow],
    ),
    Command("gate init", "Make or replace the key; for a person at a terminal", "oled gate init", _init, (), [GateKey]),
]
