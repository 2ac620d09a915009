"""`ingest prepare`: register a file, and write its text and the reader's draft rows for an agent to mend."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from oled_bean import wire
from oled_bean.books import files, rules, statements
from oled_bean.books.files import File
from oled_bean.books.session import Books
from oled_bean.contract.manual import Prepared, PreparedPage
from oled_bean.errors import InputRequired, Invalid, Usage
from oled_bean.importers import grid
from oled_bean.importers.ocr import replies
from oled_bean.importers.read import objection, read
from oled_bean.importers.statement import Hints, Reading
from oled_bean.importers.tables.interpret import interpret
from oled_bean.ingest import drop, intake
from oled_bean.ingest.manual import drafts, extract, known, verbatim, workspace
from oled_bean.ingest.manual.extract import Extracted
from oled_bean.redact import Redactor
from oled_bean.store.change import Change

_PAGE_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".webp")


class Options(NamedTuple):
    hints: Hints = Hints()
    force: bool = False  # start again, without the rows that the file has
    confirmed: bool = False
    rescan: bool = False
    images: bool = False
    redact: bool = True


def prepare(books: Books, typed: str, options: Options) -> tuple[Prepared, Sequence[str]]:
    """`typed` is a path or a file's id. Also returns the holder's name and address, for the caller's redactor."""
    with books.store.read(partial=True) as index:
        path = files.locate(books.config, index, typed)
    content = intake.content_of(path)
    file = files.identify(books.config, path, content)
    try:
        extracted = extract.extract(content, options.hints, rescan=options.rescan, images=options.images)
    except InputRequired:
        with books.store.change(f"Prepare {path.name}") as change:
            _register(change, file, options._replace(force=False))
        raise
    reading, problem = _reading(books, path, content, extracted, options)
    suffix = path.suffix.lower()
    if not reading and not extract.is_page(content) and (suffix in _PAGE_SUFFIXES or suffix not in files.SUFFIXES):
        raise Usage(f"{path.name} is not a statement, or not what its name says", "check that it is the right file")
    with books.store.change(f"Prepare {path.name}") as change:
        file = _register(change, file, options)
        drafted = reading and drafts.drafted(change, reading, books.config.text("displayCurrency") or None)
    currency = books.config.currency or (drafted.statements[0]["currency"] if drafted and drafted.statements else None)
    if reading and currency and not books.store.dry_run:
        intake.learn(books, reading, currency)  # later output must mask the holder too
    holder = [*reading.holder] if reading else []
    if extracted.texts and (not reading or extracted.transcript):
        holder += extract.holder_in(extracted.texts[0])
    writer = _Writer(books, file, Redactor(books.config).knowing(holder) if options.redact else None)
    row = writer.images(extracted, path) if extracted.images else writer.text(extracted)
    if drafted:
        row["statements"], row["draft"] = drafted.statements, writer.draft(drafted)
    if problem:
        row["problem"] = problem
    row["hint"] = _next_step(file, is_sound=bool(reading and not problem))
    return row, holder


def _register(change: Change, file: File, options: Options) -> File:
    record = files.get(change.index, file.id)
    if record and options.force and statements.vouched_by(change.index, file.id) and not options.confirmed:
        hint = "run it again with --yes, or without --force to keep them"
        raise InputRequired(f"--force would remove the rows that {file.id} has in the ledger", hint)
    if record and options.force:
        drop.drop(change, file.id)
    elif record and record.status == "ingested":
        return record
    else:
        change.undoable = False  # it changes no figure, and would stand between the user and the change that did
        file = record._replace(path=file.path, status="pending") if record else file
    files.save(change, file)
    return file


def _reading(
    books: Books, path: Path, content: bytes, extracted: Extracted, options: Options
) -> tuple[Reading | None, str | None]:
    """What the reader makes of the file, and why `ingest run` would not post that."""
    if extracted.images:
        return None, None
    hints = options.hints._replace(columns=rules.pinned_columns(books.store.folder, path.name))
    try:
        if extracted.transcript and (hints.ocr or options.rescan):  # an endpoint is paid for each page, so once
            grids = [replies.grid(page.text, page.page) for page in extracted.transcript.pages if not page.failure]
            reading = interpret(grid.document("scan", grids, hints.columns), hints)
        else:
            reading = intake.informed(books.store, content, path.name, hints, read(content, path.name, hints))
    except (Usage, Invalid, InputRequired) as error:
        return None, error.message
    if extracted.failed:
        return reading, f"page {extracted.failed[0]} was not read"
    held = objection(reading)
    return reading, held.message if held else None


def _next_step(file: File, *, is_sound: bool) -> str:
    if file.status == "ingested":
        return "this file is in the ledger already"
    if is_sound:
        return f"the reader can post this as it is: run `oled ingest run {file.id}`"
    return f"send its rows to `oled ingest commit --file {file.id}`, then run `oled ingest done {file.id}`"


class _Writer:
    """Fills the file's folder in the cache. A dry run only says where things would be."""

    def __init__(self, books: Books, file: File, redactor: Redactor | None) -> None:
        self._books, self._file, self._redactor = books, file.id, redactor
        known.clear_cache(books, file.id)  # an earlier run may have left unmasked text

    def text(self, extracted: Extracted) -> Prepared:
        texts = [self._redactor.text(text) for text in extracted.texts] if self._redactor else extracted.texts
        document = "".join(f"--- page {number} ---\n{text}\n\n" for number, text in enumerate(texts, 1))
        row = self._row(extracted, [{"page": number, "chars": len(text)} for number, text in enumerate(texts, 1)])
        row["document"] = self._write("document.txt", document.encode(errors="replace"))
        if extracted.transcript:
            row["ocr_model"] = extracted.transcript.model
        if extracted.failed:
            row["failed_pages"] = list(extracted.failed)
        return row

    def images(self, extracted: Extracted, original: Path) -> Prepared:
        if extracted.source == "raster":
            paths = [self._write(f"p{number}.png", image) for number, image in enumerate(extracted.images, 1)]
        elif self._redactor and self._redactor.text(str(original)) != str(original):  # a masked path leads nowhere
            paths = [self._write("p1" + original.suffix, extracted.images[0])]
        else:
            paths = [str(original)]
        row = self._row(extracted, [{"page": number, "path": path} for number, path in enumerate(paths, 1)])
        if extracted.source == "raster":
            row["dpi"] = extract.DPI
        return row

    def draft(self, drafted: drafts.Drafts) -> str:
        rows = self._redactor.value(drafted.rows) if self._redactor else drafted.rows
        self._write(verbatim.NAME, verbatim.encoded(drafted.rows, rows))
        self._write(workspace.FINDINGS, workspace.encoded(drafted.findings))
        return self._write(drafts.NAME, "".join(wire.dumps(row) + "\n" for row in rows).encode(errors="replace"))

    def _row(self, extracted: Extracted, pages: list[PreparedPage]) -> Prepared:
        return {
            "file_id": self._file,
            "kind": "images" if extracted.images else "text",
            "source": extracted.source,
            "text_layer": extracted.text_layer,
            "page_count": len(pages),
            "pages": pages,
        }

    def _write(self, name: str, content: bytes) -> str:
        config = self._books.config
        if not self._books.store.dry_run:
            workspace.write(config, self._file, name, content)
        return str(workspace.folder(config, self._file) / name)
