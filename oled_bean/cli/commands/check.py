from oled_bean.cli.command import Call, Command
from oled_bean.contract.ledger import CheckSummary, ProblemRow
from oled_bean.errors import Invalid


def _run(call: Call) -> None:
    from oled_bean.books.history import check

    problems = check(call.books)
    for problem in problems:
        call.out.line(problem)
        call.out.say(f"{problem['file']}:{problem['line']}: {problem['message']}")
    call.out.line(CheckSummary(type="summary", ok=not problems, problems=len(problems)))
    if problems:
        count = f"{len(problems)} errors" if len(problems) > 1 else "an error"
        raise Invalid(f"the ledger has {count}", "correct the lines listed, in an editor or in Fava")
    call.out.say("The ledger passes every check.", "green")


COMMANDS = [
    Command("check", "Give Beancount's verdict on the ledger", "oled check", _run, (), [ProblemRow, CheckSummary])
]
