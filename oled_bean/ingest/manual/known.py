"""`files list`, `show` and `drop`: the files that the ledger has a record of."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, cast

from oled_bean.books import files, statements
from oled_bean.books.files import File
from oled_bean.books.session import Books
from oled_bean.books.statements import Covered
from oled_bean.contract.common import page
from oled_bean.contract.files import FileDetail, FileDropped, FileRow, FilesSummary, FileStatement
from oled_bean.errors import NotFound
from oled_bean.ingest.manual import cited, workspace
from oled_bean.store.index import Index


def list_files(books: Books, status: str | None, limit: int, offset: int) -> tuple[list[FileRow], FilesSummary]:
    """Newest first."""
    with books.store.read(partial=True) as index:
        every = files.known(index)
        by_file: dict[str, list[Covered]] = defaultdict(list)
        for covered in statements.every(index):
            by_file[covered.file].append(covered)
    chosen = sorted((file for file in every if status in (None, file.status)), key=lambda file: file.created)[::-1]
    rows = [_row(books, file, by_file[file.id]) for file in chosen[offset : offset + limit]]
    summary = cast(FilesSummary, page(len(chosen), len(rows), limit, offset))
    summary["total"] = len(every)
    if not every:
        summary["hint"] = "no file has been ingested or prepared yet; `oled ingest list` shows what is waiting"
    return rows, summary


def show(books: Books, id: str) -> FileDetail:
    with books.store.read() as index:
        file, records = required(index, id), statements.of_file(index, id)
        return {
            "type": "file_detail",
            **_row(books, file, records),
            "transaction_count": cited.transaction_count(index, id),
            "open_question_count": cited.question_count(index, id),
            "statements": [_statement(covered) for covered in records],
        }


def drop(books: Books, id: str) -> FileDropped:
    """The file stays in the data folder, and is new again."""
    from oled_bean.ingest import drop as dropping

    with books.store.change("Drop a file") as change:
        dropped = dropping.drop(change, id)
    return {
        "file_id": id,
        "removed_transactions": dropped.transactions,
        "removed_questions": dropped.questions,
        "unvoided": 0,
        "cache_removed": clear_cache(books, id),
    }


def required(index: Index, id: str) -> File:
    if file := files.get(index, id):
        return file
    raise NotFound(f"there is no file {id!r}", "`oled ingest prepare PATH` gives a file its id")


def proof(records: Sequence[Covered]) -> Literal["tied", "none"] | None:
    if not records:
        return None
    return "tied" if all(covered.tied for covered in records) else "none"


def clear_cache(books: Books, id: str) -> list[str]:
    return [] if books.store.dry_run else workspace.clear(books.config, id)


def _row(books: Books, file: File, records: Sequence[Covered]) -> FileRow:
    import mimetypes

    return {
        "id": file.id,
        "path": str(books.config.data_dir / file.path),
        "file_hash": file.hash,
        "mime": mimetypes.types_map.get(suffix := Path(file.path).suffix.lower())
        or ("image/webp" if suffix == ".webp" else "application/octet-stream"),
        "status": file.status,
        "ingested_at": file.ingested,
        "source": file.agent,
        "error": file.error,
        "created_at": file.created,
        "proof": proof(records) or ("none" if file.status == "ingested" else None),
    }


def _statement(covered: Covered) -> FileStatement:
    return {
        "account": covered.account,
        "currency": covered.currency,
        "from": str(covered.start),
        "to": str(covered.end),
        "proof": "tied" if covered.tied else "none",
    }
