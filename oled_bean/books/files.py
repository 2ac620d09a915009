"""The files that the ledger knows, by their content, and those that wait in the data folder."""

import datetime
import hashlib
import os
import re
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple, cast

from oled_bean.config import Config, absolute
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Directive

if TYPE_CHECKING:
    from oled_bean.store.change import Change

RECORD = "oled-file"
SUFFIXES = (
    *(".pdf", ".png", ".jpg", ".jpeg", ".webp", ".csv", ".tsv", ".txt", ".xls", ".xlsx"),
    *(".ofx", ".qfx", ".qbo", ".qif", ".sta", ".940", ".mt940", ".swi", ".xml"),
)
type Status = Literal["pending", "ingested", "failed"]


class File(NamedTuple):
    id: str
    path: str  # relative to the data folder if it was found there
    hash: str
    size: int
    status: Status
    created: str
    error: str | None = None  # why it is held, or why it failed
    ingested: str | None = None
    agent: str | None = None
    document: str | None = None  # its copy, relative to the ledger's folder


def identify(config: Config, path: Path, content: bytes) -> File:
    """A file as it is before anything is known about it. Two machines give the same bytes the same id."""
    digest = hashlib.sha256(content).hexdigest()
    shown = path.relative_to(config.data_dir) if path.is_relative_to(config.data_dir) else path
    return File(f"sf-{digest[:12]}", shown.as_posix(), digest, len(content), "pending", now())


def now() -> str:
    return datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")


def get(index: Index, id: str) -> File | None:
    record = index.custom(RECORD, id)
    return record and _file(record)


def locate(config: Config, index: Index, typed: str) -> Path:
    """A path, a path inside the data folder, or a file's id, which serves where the output masks the name."""
    path = absolute(typed)
    if path.exists():
        return path
    file = get(index, typed)
    if not file and re.fullmatch("sf-[0-9a-f]{12}", typed):  # one that is still new
        found = in_folder(config.data_dir)
        return next((new for new in found if identify(config, new, new.read_bytes()).id == typed), path)
    in_data = config.data_dir / (file.path if file else typed)
    return in_data if file or in_data.exists() else path


def known(index: Index) -> list[File]:
    return [_file(record) for record in index.directives("custom", RECORD)]


def save(change: Change, file: File) -> None:
    fields = file._asdict() | {"size": Decimal(file.size), "id": None}
    if record := change.index.custom(RECORD, file.id):
        change.replace(record._replace(meta=model.present(**fields)))
    else:
        change.add(Directive("custom", datetime.date.today(), RECORD, (file.id,), model.present(**fields)))


def in_folder(folder: Path) -> list[Path]:
    """Everything under the folder that is named like a statement."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in names if name.lower().endswith(SUFFIXES) and not name.startswith(".")]
    return sorted(path for path in found if path.is_file())


def count_new(config: Config, files: list[File]) -> int:
    """How many files in the data folder the ledger has not seen. Name and size spare most of them a reading."""
    seen, hashes = {(file.path, file.size) for file in files}, {file.hash for file in files}
    sizes, new = {file.size for file in files}, 0
    for path in in_folder(config.data_dir):
        size = path.stat().st_size
        if (path.relative_to(config.data_dir).as_posix(), size) not in seen:
            new += size not in sizes or hashlib.sha256(path.read_bytes()).hexdigest() not in hashes
    return new


def _file(record: Directive) -> File:
    path, digest, status, created, *rest = (
        model.text(record.meta, name) for name in File._fields if name not in ("id", "size")
    )
    size = int(model.number(record.meta, "size") or 0)
    return File(record.id, path or "", digest or "", size, cast(Status, status or "pending"), created or "", *rest)
