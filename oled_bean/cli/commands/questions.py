from oled_bean.cli.command import Call, Command, argument, paging, switch
from oled_bean.contract.common import Page
from oled_bean.contract.questions import Answered, AnswerRefused, AnswerSummary, Deferred, DeferSummary, QuestionRow
from oled_bean.errors import EXIT_PARTIAL, Usage

_LARGEST_BATCH = 16 * 2**20


def _list(call: Call) -> None:
    from oled_bean.books.questions import list_questions

    args, out = call.args, call.out
    rows, summary = list_questions(
        call.books, args.limit, args.offset, batch=args.batch, include_deferred=args.include_deferred
    )
    if not out.terminal:
        keys = ("id", "kind", "prompt", "count", "total", "suggestions", "options")
        out.table(rows, dict.fromkeys(keys, ""), summary)
        return
    from oled_bean.cli.questioning import show_queue

    show_queue(out, rows, summary)


def _answer(call: Call) -> int:
    from oled_bean.cli.questioning import show_answers
    from oled_bean.ingest import answers

    args = call.args
    if args.input is not None and not (args.id or args.answer or args.also):
        from oled_bean.cli import given
        from oled_bean.ingest.manual.items import parse

        batch = call.unmasked(parse(given.content(args.input, "--input", _LARGEST_BATCH)))
        outcome = answers.answer_batch(call.books, batch)
    elif args.id and args.answer is not None and args.input is None:
        also = [id.strip() for listed in args.also or () for id in listed.split(",") if id.strip()]
        outcome = answers.answer_all(call.books, [args.id, *also], args.answer)
    else:
        raise Usage("give a question's id and --answer, or else --input alone", "see `oled questions answer --help`")
    show_answers(call.out, outcome.rows, outcome.summary)
    return EXIT_PARTIAL if outcome.summary["failed"] else 0


def _defer(call: Call) -> None:
    from oled_bean.books.questions import defer

    row = defer(call.books, call.args.id, call.args.days)
    call.out.record(row, f"Deferred until {row['until']}." if row["days"] else "It is back in the queue.")
    call.out.line(DeferSummary(type="summary", deferred=1))


def _review(call: Call) -> None:
    from oled_bean.cli.reviewing import review

    review(call.books, call.out, include_deferred=call.args.include_deferred)


_DEFERRED = switch("--include-deferred", "also those that were put off")

COMMANDS = [
    Command(
        "questions list",
        "List open questions, largest first",
        "oled questions list --limit 20",
        _list,
        [
            argument("--batch", "only those that one `ingest commit` raised", metavar="ID"),
            _DEFERRED,
            *paging(200, 1000),
        ],
        [QuestionRow, Page],
    ),
    Command(
        "questions answer",
        "Answer a question: fix its entries, and remember",
        "oled questions answer cn:91be02c4a7f0 --answer Expenses:Food:Dining",
        _answer,
        [
            argument("id", "the question", nargs="?"),
            argument("--answer", "an account, one of the question's options, or a note to record"),
            argument("--also", "other questions with the same answer", metavar="ID,ID", action="append"),
            argument("--input", 'many answers, a {"id":…,"answer":…} a line; - is standard input', metavar="PATH"),
        ],
        [Answered, AnswerRefused, AnswerSummary],
        writes=True,
    ),
    Command(
        "questions defer",
        "Put a question off",
        "oled questions defer cn:91be02c4a7f0 --days 30",
        _defer,
        [
            argument("id", "the question"),
            argument("--days", "for how long (default 7); 0 brings it back", type=int, default=7, metavar="N"),
        ],
        [Deferred, DeferSummary],
        writes=True,
    ),
    Command(
        "questions review", "Go through the questions at the keyboard", "oled questions review", _review, [_DEFERRED]
    ),
]
