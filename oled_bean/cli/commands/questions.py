from oled_bean.cli.command import Call, Command, argument, paging
from oled_bean.contract.common import Page
from oled_bean.contract.questions import Answered, QuestionRow


def _list(call: Call) -> None:
    from oled_bean.books.questions import list_questions

    rows, summary = list_questions(call.books, call.args.limit, call.args.offset)
    columns = {"id": "Id", "prompt": "Question", "count": "Entries", "total": "Total"}
    call.out.table(rows, columns, summary, empty="No open questions.")


def _answer(call: Call) -> None:
    from oled_bean.ingest.answers import answer

    row = answer(call.books, call.args.id, call.args.answer)
    call.out.record(row, f"Answered; entries changed: {row['changed']}.")


COMMANDS = [
    Command(
        "questions list", "List open questions", "oled questions list", _list, paging(200, 1000), [QuestionRow, Page]
    ),
    Command(
        "questions answer",
        "Answer a question, and act on the answer",
        "oled questions answer cn:91be02c4a7f0 --answer Expenses:Food:Dining",
        _answer,
        [argument("id", "the question"), argument("--answer", "an account, an option, or free text", required=True)],
        [Answered],
        writes=True,
    ),
]
