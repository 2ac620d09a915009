from oled_bean.cli.command import Call, Command
from oled_bean.contract.ledger import Undone


def _run(call: Call) -> None:
    from oled_bean.books.history import undo

    row = undo(call.books)
    call.out.record(row, f"Undone: {row['message']}")


COMMANDS = [
    Command("undo", "Revert the last change, and keep later hand edits", "oled undo", _run, (), [Undone], writes=True)
]
