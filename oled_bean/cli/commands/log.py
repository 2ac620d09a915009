from oled_bean.cli.command import Call, Command, paging
from oled_bean.contract.common import Returned
from oled_bean.contract.ledger import LogEntry


def _run(call: Call) -> None:
    from oled_bean.books.history import log

    rows = log(call.books, call.args.limit, call.args.offset)
    shown = [{**row, "at": row["at"][:16].replace("T", " "), "undone": "undone" * row["undone"]} for row in rows]
    columns = {"commit": "Commit", "at": "When (UTC)", "by": "By", "message": "Change", "undone": ""}
    call.out.table(rows if call.out.json else shown, columns, Returned(type="summary", returned=len(rows)))


COMMANDS = [
    Command("log", "Show the ledger's history", "oled log --limit 5", _run, paging(20, 1000), [LogEntry, Returned])
]
