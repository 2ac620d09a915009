import argparse

from oled_bean import wire
from oled_bean.cli.command import Call, Command, argument, switch
from oled_bean.contract.bookkeeper import BookReport, BookStep
from oled_bean.errors import Invalid


def count(text: str) -> int:
    """An argument type."""
    if not (text.isdecimal() and 1 <= int(text) <= 100_000):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 100,000")
    return int(text)


MODEL = argument("--model", "instead of the config's", metavar="ID")
BRANCH = argument("--branch", "for a request that names none", metavar="ID")
TURNS = argument("--max-turns", "replies that the model gets (default 8)", type=count, default=8, metavar="N")
TIMEOUT = argument("--timeout", "for each reply (default 180)", type=count, metavar="SECONDS")
TOKENS = argument(
    "--max-tokens", "in each reply (default 4096, and more after one is cut off)", type=count, metavar="N"
)
NO_VECTORS = switch("--no-vector-search", "search accounts by their wording alone")


def _run(call: Call) -> None:
    from oled_bean.bookkeeper.chat import Chat
    from oled_bean.bookkeeper.session import Bookkeeper
    from oled_bean.bookkeeper.settings import settings_of
    from oled_bean.cli.journals import show_journal

    args, out = call.args, call.out
    out.json = not out.terminal  # a report has no form as rows
    settings = settings_of(call.config, args.model)

    def watch(step: BookStep) -> None:
        out.say(step["text"], "yellow" if step["kind"] == "feedback" else "dim")

    with settings.connected() as connection:
        chat = Chat(connection, settings.model, args.timeout, args.max_tokens)
        keeper = Bookkeeper(call.books, chat, vector_search=not args.no_vector_search)
        if args.branch:
            keeper.use_branch(args.branch)
        proposal = keeper.propose(args.request, turns=args.max_turns, watch=watch)
    report = keeper.post(proposal) if proposal.actions else proposal.report
    out.line(report)
    if not proposal.actions:
        raise Invalid(
            f"{report['status']}: {report['reason']}", "nothing was written; reword it, or use `oled journal post`"
        )
    for row in report["entries"] if out.terminal else ():
        show_journal(out, row)
    for note in report["notes"]:
        out.say(note, "yellow")
    if args.record and report["status"] == "posted" and not report["violations"]:
        try:
            with open(args.record, "a", encoding="utf-8") as file:
                print(wire.dumps({"model": report["model"], "messages": proposal.messages}), file=file)
        except OSError as error:  # to fail now would have the request repeated, and posted twice
            out.warning(f"the entry is posted, but the run was not recorded: {error}")


COMMANDS = [
    Command(
        "book-run",
        "Have a model turn a request into checked journal entries",
        'oled book-run --request "Paid May rent of $1,200 from the bank" --dry-run',
        _run,
        [
            argument("--request", "what happened, in any language", required=True, metavar="TEXT"),
            *(MODEL, BRANCH, TURNS, TIMEOUT, TOKENS, NO_VECTORS),
            argument("--record", "append a run that posts with no fault to this JSONL file", metavar="FILE"),
        ],
        prints=[BookReport],
        writes=True,
    )
]
