import os

from oled_bean.cli.command import YES, Call, Command, argument, paging
from oled_bean.contract.files import FileDetail, FileDropped, FileRow, FilesSummary

_ID = argument("id", "the file's id", metavar="ID")


def _list(call: Call) -> None:
    from oled_bean.ingest.manual.known import list_files

    rows, summary = list_files(call.books, call.args.status, call.args.limit, call.args.offset)
    shown = [
        {
            **row,
            "path": os.path.basename(row["path"]) if call.out.terminal else row["path"],
            "proof": "unproven" if row["proof"] == "none" else row["proof"],
        }
        for row in rows
    ]
    columns = {"id": "Id", "path": "File", "status": "Status", "proof": "Proof", "error": "Why"}
    call.out.table(rows if call.out.json else shown, columns, summary, empty="No files.")


def _show(call: Call) -> None:
    from oled_bean.ingest.manual.known import show

    call.out.record(show(call.books, call.args.id))


def _drop(call: Call) -> None:
    from oled_bean.ingest.manual.known import drop, show

    count = show(call.books, call.args.id)["transaction_count"]
    call.confirm(f"take {call.args.id} and its rows ({count}) out of the ledger")
    row = drop(call.books, call.args.id)
    call.out.record(row, f"Dropped {row['file_id']}; transactions removed: {row['removed_transactions']}.")


COMMANDS = [
    Command(
        "files list",
        "List the files that the ledger knows",
        "oled files list --status pending",
        _list,
        [argument("--status", "only these", choices=("pending", "ingested", "failed")), *paging(200, 1000)],
        [FileRow, FilesSummary],
    ),
    Command("files show", "Show one file", "oled files show sf-3a81c07e55d2", _show, [_ID], [FileDetail]),
    Command(
        "files drop",
        "Remove what a file alone vouches for; the file itself stays",
        "oled files drop sf-3a81c07e55d2 --yes",
        _drop,
        [_ID, YES],
        [FileDropped],
        writes=True,
    ),
]
