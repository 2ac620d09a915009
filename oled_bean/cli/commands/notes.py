from oled_bean.books import notes
from oled_bean.cli.command import YES, Call, Command, argument, paging
from oled_bean.contract.common import Page
from oled_bean.contract.notes import NoteRow, NotesAdded, NotesRemoved


def _list(call: Call) -> None:
    rows, summary = notes.list_notes(call.books, call.args.limit, call.args.offset)
    call.out.table(rows, {"id": "Id", "category": "Category", "content": "Note"}, summary, "There are no notes.")


def _add(call: Call) -> None:
    row = notes.add(call.books, call.args.content, call.args.category)
    call.out.record(row, f"Saved as note {row['id']}.")
    call.out.line(NotesAdded(type="summary", added=1))


def _remove(call: Call) -> None:
    call.confirm(f"remove note {call.args.id}")
    row = notes.remove(call.books, call.args.id)
    call.out.record(row, f"Removed note {row['id']}.")
    call.out.line(NotesRemoved(type="summary", removed=1))


COMMANDS = [
    Command("notes list", "List notes, newest first", "oled notes list", _list, paging(200, 1000), [NoteRow, Page]),
    Command(
        "notes add",
        "Keep a note in the ledger",
        'oled notes add --content "Rent is due on the 3rd"',
        _add,
        [
            argument("--content", "the text", required=True, metavar="TEXT"),
            argument("--category", "what kind of note (default fact)", choices=notes.CATEGORIES, default="fact"),
        ],
        [NoteRow, NotesAdded],
        writes=True,
    ),
    Command(
        "notes rm",
        "Remove a note",
        "oled notes rm 1 --yes",
        _remove,
        [argument("id", "the note's number", type=int), YES],
        [NoteRow, NotesRemoved],
        writes=True,
    ),
]
