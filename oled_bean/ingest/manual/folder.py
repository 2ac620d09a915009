"""`ingest list`: what lies in the data folder, and how far each file has come."""

import re
from collections import Counter
from pathlib import Path

from oled_bean.books import files
from oled_bean.books.files import File
from oled_bean.books.session import Books
from oled_bean.config import Config
from oled_bean.contract.common import page
from oled_bean.contract.files import FoundFile, FoundSummary
from oled_bean.errors import InputRequired, OledError, Usage
from oled_bean.importers import limits
from oled_bean.redact import Redactor

_ORDER = ("new", "pending", "failed", "unreadable", "ingested")  # what waits comes first, and so on the first page


def list_folder(
    books: Books, pattern: str | None, limit: int, offset: int, *, confined: bool = False
) -> tuple[list[FoundFile], FoundSummary]:
    """`pattern` is searched for in the path. `confined` leaves out links that lead out of the folder."""
    config = books.config
    try:
        wanted = re.compile(pattern or "", re.IGNORECASE)
    except (re.error, OverflowError, RecursionError) as error:
        raise Usage(f"--regex is not a regular expression: {error}", r"for example --regex '2026.*\.pdf$'") from None
    with books.store.read(partial=True) as index:
        known = {file.id: file for file in files.known(index)}
    paths = [path for path in files.in_folder(config.data_dir) if not confined or is_inside(config, path)]
    redactor = Redactor(config)
    found = [_row(config, path, known, redactor) for path in paths if wanted.search(_relative(config, path))]
    found.sort(key=lambda row: _ORDER.index(row["status"]))
    rows, counts = found[offset : offset + limit], Counter[str](row["status"] for row in found)
    return rows, {
        **page(len(found), len(rows), limit, offset),
        "new": counts["new"],
        "pending": counts["pending"],
        "ingested": counts["ingested"],
        "failed": counts["failed"],
        "unreadable": counts["unreadable"],
    }


def is_inside(config: Config, path: Path) -> bool:
    """After every `..` and symbolic link has been followed."""
    try:
        return path.resolve().is_relative_to(config.data_dir.resolve())
    except OSError, RuntimeError, ValueError:
        return False


def _row(config: Config, path: Path, known: dict[str, File], redactor: Redactor) -> FoundFile:
    row: FoundFile = {
        "type": "file",
        "path": str(path),
        "rel_path": _relative(config, path),
        "hash": None,
        "file_id": None,
        "status": "unreadable",
        "encrypted": False,
        "note": None,
    }
    try:
        limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes")
        content = path.read_bytes()
        file = files.identify(config, path, content)
        row["hash"] = file.hash
        row["encrypted"] = _is_locked(content)
    except (OSError, OledError) as error:
        row["note"] = error.message if isinstance(error, OledError) else error.strerror
        return row
    if record := known.get(file.id):
        row["file_id"], row["status"], row["note"] = file.id, record.status, record.error
    elif content:
        # A path that is masked on the way out cannot be typed back, and the id serves instead.
        row["status"], row["file_id"] = "new", file.id if redactor.text(str(path)) != str(path) else None
    else:
        row["note"] = "the file is empty"
    return row


def _is_locked(content: bytes) -> bool:
    """Many banks encrypt with an empty password, only to forbid editing; those open like any other."""
    if b"%PDF-" not in content[:1024] or b"/Encrypt" not in content:
        return False
    from oled_bean.importers import pdf

    try:
        with pdf.opened(content, None):
            return False
    except InputRequired:
        return True


def _relative(config: Config, path: Path) -> str:
    return path.relative_to(config.data_dir).as_posix()
