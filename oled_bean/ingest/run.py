"""The main job: read each file, prove it, and post it. Each file is one change, and a bad one holds only itself."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from oled_bean import money, wire
from oled_bean.books import files, questions, rules
from oled_bean.books.files import File
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.contract.ingest import PostedStatement, RunSummary, UnpostedFile
from oled_bean.errors import Busy, InputRequired, NotReady, OledError
from oled_bean.importers.read import read
from oled_bean.importers.statement import Hints, OcrSettings, Reading
from oled_bean.ingest import filing, holds, intake
from oled_bean.ingest.filing import Job
from oled_bean.ingest.user_importers import UserImporters


class Options(NamedTuple):
    account: str | None = None
    currency: str | None = None
    hints: Hints = Hints()
    accept: bool = False
    ask_password: Callable[[str], str | None] | None = None
    on_progress: Callable[[int, int], None] | None = None  # steps done, and steps in all


class Outcome(NamedTuple):
    rows: list[PostedStatement | UnpostedFile]
    summary: RunSummary
    errors: list[OledError]  # one for each held file
    holders: list[str]  # the name and address lines that the files print, for the redactor


def run(books: Books, paths: Sequence[str | Path], options: Options) -> Outcome:
    """Each path is a file, a folder or a file's id. With none, take what is new or pending in the data folder."""
    with books.store.read(partial=True) as index:
        located = [files.locate(books.config, index, str(path)) for path in paths]
    found = [item for path in located for item in (files.in_folder(path) if path.is_dir() else [path])]
    batch = _Batch(books, _checked(books, options))
    found = list(dict.fromkeys(found)) if paths else files.in_folder(books.config.data_dir)
    jobs = []
    for done, path in enumerate(found):
        jobs += batch.read(path, named=bool(paths))
        batch.progress(done + 1, 2 * len(found))
    # Numbered and older statements go first, since the others find their account through them.
    waiting = sorted(jobs, key=lambda job: _order(job.reading))
    for done, _ in enumerate(batch.post_all(waiting)):
        batch.progress(2 * len(found) - len(jobs) + done + 1, 2 * len(found))
    return batch.outcome()


class _Batch:
    def __init__(self, books: Books, options: Options) -> None:
        self.books, self.options = books, options
        self.rows: list[PostedStatement | UnpostedFile] = []
        self.errors: list[OledError] = []
        self.asked: list[tuple[PostedStatement, set[str]]] = []
        self.holders: list[str] = []
        self.counts: Counter[str] = Counter()
        self.importers = UserImporters(books)
        self.progress = options.on_progress or (lambda done, total: None)

    def read(self, path: Path, *, named: bool) -> list[Job]:
        file = None
        # Outside the `try`: a broken rules.yaml stops the run, and is no fault of this file's.
        hints = self.options.hints._replace(columns=rules.pinned_columns(self.books.store.folder, path.name))
        try:
            content = intake.content_of(path)
            file = files.identify(self.books.config, path, content)
            with self.books.store.read(partial=True) as index:
                known = files.get(index, file.id)
            if known and (known.status == "ingested" or (known.status == "failed" and not named)):
                return self._unchanged(path, known) if named else []
            imported = self.importers.read(path)
            try:
                reading = imported.reading if imported else read(content, path.name, hints)
            except InputRequired as error:
                ask = self.options.ask_password
                if (error.details or {}).get("ask") != "password" or not ask or not (password := ask(path.name)):
                    raise
                hints = hints._replace(password=password)
                reading = read(content, path.name, hints)
        except OledError as error:
            self._hold(path, file, error)
            return []
        self.holders += reading.holder
        record = known._replace(path=file.path) if known else file
        return [Job(path, record, content, hints, reading, imported.told if imported else ())]

    def post_all(self, jobs: list[Job]) -> Iterator[None]:
        """A file that lacks evidence is tried again as long as others bring some."""
        while jobs:
            unsure = []
            for job in jobs:
                try:
                    self._post(job)
                except Busy, NotReady:
                    raise
                except OledError as error:
                    if (error.details or {}).get("ask") in ("account", "currency", "date_order", "sign"):
                        unsure.append((job, error))
                        continue
                    self._hold(job.path, job.file, error)
                yield
            if len(unsure) == len(jobs):
                for job, reason in unsure:
                    self._hold(job.path, job.file, reason)
                    yield
                return
            jobs = [job for job, _ in reversed(unsure)]

    def outcome(self) -> Outcome:
        with self.books.store.read(partial=True) as index:
            still_open = questions.open_ids(index) - questions.deferrals(index).keys()
        for row, ids in self.asked:  # a later file may have settled some
            row["questions"] = len(ids & still_open)
        summary: RunSummary = {
            "type": "summary",
            "files": self.counts.total(),
            "posted": self.counts["posted"],
            "unchanged": self.counts["unchanged"],
            "held": self.counts["held"],
            "questions": len(still_open),
        }
        return Outcome(self.rows, summary, self.errors, self.holders)

    def _post(self, job: Job) -> None:
        options = self.options
        filed = filing.post_file(self.books, job, options.account, options.currency, accept=options.accept)
        if filed is None:  # a copy earlier in the batch, or another process, got there first
            self._unchanged(job.path, job.file)
            return
        self.rows += [row for row, _ in filed]
        self.asked += filed
        self.counts["posted"] += 1

    def _unchanged(self, path: Path, file: File) -> list[Job]:
        self.rows.append({"type": "file", "status": "unchanged", "file": path.name, "file_id": file.id})
        self.counts["unchanged"] += 1
        return []

    def _hold(self, path: Path, file: File | None, error: OledError) -> None:
        error.hint = holds.next_step(
            self.books.config,
            holds.handle(self.books.config, path, file),
            self.options.account,
            self.options.currency,
            self.options.hints,
            error,
        )
        if file:
            holds.record(self.books, file, error)
        body = wire.error_body(error)
        self.rows.append(
            {"type": "file", "status": "held", "file": path.name, "file_id": file and file.id, "error": body}
        )
        self.errors.append(error)
        self.counts["held"] += 1


def _checked(books: Books, options: Options) -> Options:
    """Flags that are wrong would hold every file alike, so they stop the run instead."""
    currency = money.currency_code(options.currency) if options.currency is not None else None
    config = books.config
    ocr = OcrSettings(*map(config.text, ("ocrBaseUrl", "ocrModel", "ocrApiKey")))
    hints = options.hints._replace(currency=currency or config.currency, ocr=ocr if ocr.base_url else None)
    if options.account is not None:
        with books.store.read(partial=True) as index:
            chart = Chart(index)
        named = chart.name(options.account)
        hints = hints._replace(kind="card" if chart.type_of(named.account) == "liability" else "bank")
    return options._replace(currency=currency, hints=hints)


def _order(reading: Reading) -> tuple[bool, str]:
    dates = [str(row.date) for statement in reading.statements for row in statement.rows[:1]]
    return not any(statement.number for statement in reading.statements), min(dates, default="")
