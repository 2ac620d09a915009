"""The main job: read each file, prove it, and post it. Each file is one change, and a bad one holds only itself."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

from oled_bean import money, wire
from oled_bean.books import asking, files, questions, rules, statements
from oled_bean.books.files import File
from oled_bean.books.names import Chart
from oled_bean.books.session import Books, command_line
from oled_bean.contract.ingest import PostedStatement, RunSummary, UnpostedFile
from oled_bean.errors import Busy, InputRequired, Invalid, NotReady, OledError, Usage
from oled_bean.importers.read import objection, read
from oled_bean.importers.statement import Hints, OcrSettings, Reading, Statement
from oled_bean.ingest import accounts, holds, intake, periods, posting
from oled_bean.ingest.manual import workspace
from oled_bean.ingest.user_importers import Told, UserImporters
from oled_bean.store import layout
from oled_bean.store.change import Change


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


class _Job(NamedTuple):
    path: Path
    file: File
    content: bytes
    hints: Hints
    reading: Reading
    told: Sequence[Told] = ()  # by a user's importer, for each statement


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
        self.holders: list[str] = []
        self.counts: Counter[str] = Counter()
        self.importers = UserImporters(books)
        self.progress = options.on_progress or (lambda done, total: None)

    def read(self, path: Path, *, named: bool) -> list[_Job]:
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
        return [_Job(path, record, content, hints, reading, imported.told if imported else ())]

    def post_all(self, jobs: list[_Job]) -> Iterator[None]:
        """A file that lacks evidence is tried again as long as others bring some."""
        while jobs:
            unsure = []
            for job in jobs:
                try:
                    self._post(job)
                except (Busy, NotReady):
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
            open_questions = questions.counts(index)["open"]
        summary: RunSummary = {
            "type": "summary",
            "files": self.counts.total(),
            "posted": self.counts["posted"],
            "unchanged": self.counts["unchanged"],
            "held": self.counts["held"],
            "questions": open_questions,
        }
        return Outcome(self.rows, summary, self.errors, self.holders)

    def _post(self, job: _Job) -> None:
        books, options = self.books, self.options
        reading = intake.informed(books.store, job.content, job.path.name, job.hints, job.reading)
        if reason := objection(reading):
            if not options.accept:
                raise reason
            reading = reading._replace(statements=[_accepted(item, reading) for item in reading.statements])
        if options.account and len({(item.number, item.currency) for item in reading.statements}) > 1:
            raise Usage("this file holds several accounts, and --account names one", "leave --account out")
        with books.store.change(f"Ingest {job.path.name}") as change:
            known = files.get(change.index, job.file.id)
            if known and known.status == "ingested":  # a copy earlier in the batch, or another process
                self._unchanged(job.path, known)
                return
            if statements.of_file(change.index, job.file.id):
                done, drop = (
                    command_line(books.config, *words, job.file.id) for words in (("ingest", "done"), ("files", "drop"))
                )
                raise Invalid(
                    "it has rows from `ingest commit` already",
                    f"finish with `{done}`, or start again with `{drop} --yes`",
                )
            change.reasons.add("statement")
            told = zip(reading.statements, job.told or repeat(Told()), strict=False)
            rows = [self._post_statement(change, job, reading, *pair) for pair in told]
            intake.remember(change, reading.layout, options.hints)
            for record in asking.standalone_of(change.index, job.file.id):
                change.remove(record)
            document = file_away(change, rows[-1]["account"], rows[-1]["to"], job.path.name, job.content)
            files.save(
                change, job.file._replace(status="ingested", ingested=files.now(), error=None, document=document)
            )
        self.rows += rows
        self.counts["posted"] += 1
        if not books.store.dry_run:
            workspace.clear(books.config, job.file.id)
            intake.learn(books, reading, rows[0]["currency"])

    def _post_statement(
        self, change: Change, job: _Job, reading: Reading, statement: Statement, told: Told
    ) -> PostedStatement:
        config = self.books.config
        wishes = accounts.Wishes(
            told.account or self.options.account, self.options.currency, config.text("displayCurrency") or None
        )
        account, currency = accounts.place(change, statement, reading.layout, wishes)
        draft = periods.drafted(statement, job.file.id, account, currency, reading.layout, is_page=reading.is_page)
        posted = posting.post(change, config, draft, [row for row in statement.rows if row.amount], told.given)
        covered, outcomes = posted.covered, Counter(posted.outcomes)
        is_debt = account.startswith(change.index.roots.liabilities + ":")
        row: PostedStatement = {
            "type": "statement",
            "status": "posted",
            "file": job.path.name,
            "file_id": job.file.id,
            "account": account,
            "currency": currency,
            "from": str(covered.start),
            "to": str(covered.end),
            "rows": covered.rows,
            "posted": outcomes["posted"],
            "duplicates": outcomes["duplicate"],
            "proof": "tied" if covered.tied else "none",
            "closing": -covered.closing if is_debt and covered.closing else covered.closing,
            "questions": len(posted.questions),
        }
        rare = {
            "transfers": posted.transfers,
            "corrected": outcomes["corrected"],
            "kept_deleted": outcomes["deleted"],
            "pending": statement.pending,
        }
        row.update({key: count for key, count in rare.items() if count})  # type: ignore[typeddict-item]
        return row

    def _unchanged(self, path: Path, file: File) -> list[_Job]:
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


def file_away(change: Change, account: str, date: str, name: str, content: bytes) -> str:
    """Copy the original to where Beancount and Fava look for an account's documents."""
    folder = Path(layout.documents(change.index), *account.split(":"))
    path = intake.free_name(folder, f"{date}.", name, lambda path: change.read(path) in (None, content))
    change.write({path: content}, tracked=False)
    return path.as_posix()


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


def _accepted(statement: Statement, reading: Reading) -> Statement:
    """Nothing is asserted from a reading that did not prove itself."""
    if statement.proof == "tied" and not reading.doubt:
        return statement
    return statement._replace(proof="none", opening=None, closing=None)
