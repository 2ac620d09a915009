"""The general reader as a beangulp importer, for import scripts and Fava's Import page."""

import datetime
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

import beangulp
from beancount.core import data
from beangulp.extract import DUPLICATE

from oled_bean import money
from oled_bean.books import names
from oled_bean.books.statements import DAY, Covered
from oled_bean.errors import OledError, Usage
from oled_bean.importers.read import objection, read
from oled_bean.importers.statement import DateOrder, Hints, Kind, OcrSettings, Reading, Row, Sign, Statement
from oled_bean.ingest import accounts, beangulp_ledger, evidence, intake, periods
from oled_bean.ingest.beangulp_ledger import ROOTS
from oled_bean.store import beans, model
from oled_bean.store.beans import Bean
from oled_bean.store.model import Amount, Directive, Posting, Transaction

_ARGUMENTS = {
    "date_order": 'date_order="dmy" or date_order="mdy"',
    "sign": 'sign="as-printed" or sign="reversed"',
    "password": 'password="…"',
    "currency": 'currency="CODE"',
    "account": 'account="Assets:…"',
    **dict.fromkeys(("failed", "unproved", "line"), "accept=True, once you have checked the rows"),
}


class _Extracted(NamedTuple):
    covered: Covered
    rows: list[Row]
    first_line: int  # the `lineno` of its first row's entry; the others follow


class StatementImporter(beangulp.Importer):  # type: ignore[misc]
    """Reads any statement that `oled ingest read` can. docs/beangulp.md explains the arguments."""

    def __init__(
        self,
        account: str | None = None,
        *,
        number: str | None = None,
        pattern: str = "*",
        unless: Sequence[beangulp.Importer] = (),
        currency: str | None = None,
        date_order: DateOrder | None = None,
        sign: Sign | None = None,
        password: str | None = None,
        ocr: OcrSettings | None = None,
        accept: bool = False,
        balanced: bool = True,
    ) -> None:
        kind: Kind | None = None
        if account:
            kind = "card" if model.is_within(account, ROOTS.liabilities) else "bank"
        self.wishes = accounts.Wishes(account, None, currency and money.currency_code(currency))
        self._hints = Hints(password, date_order, sign, kind, self.wishes.usual_currency, ocr=ocr)
        self._number, self._pattern, self._unless = number, pattern, unless
        self._accept, self._balanced = accept, balanced
        self._readings: dict[str, tuple[tuple[int, int], Reading | OledError]] = {}
        self._extracted: dict[str, list[_Extracted]] = {}

    @property
    def name(self) -> str:
        """Fava wants each importer's to differ."""
        told = (self.wishes.account, self._number, self._pattern if self._pattern != "*" else None)
        return " ".join(filter(None, ("oled_bean", *told)))

    def identify(self, filepath: str) -> bool:
        if not fnmatch(Path(filepath).name, self._pattern) or any(other.identify(filepath) for other in self._unless):
            return False
        reading = self._attempt(filepath)
        if isinstance(reading, OledError):  # a locked or broken statement is claimed, so that `extract` can say why
            return not isinstance(reading, Usage) and not self._number
        return bool(reading.statements)

    def account(self, filepath: str) -> str:
        if extracted := self._extracted.get(filepath):
            return extracted[0].covered.account
        statement = self._first(filepath) or Statement([], "none")
        return self.wishes.account or beangulp_ledger.new_name(statement, statement.currency or "")

    def date(self, filepath: str) -> datetime.date | None:
        reading = self._attempt(filepath)
        return None if isinstance(reading, OledError) else max(map(periods.last_day, reading.statements), default=None)

    def whole(self, filepath: str) -> tuple[Reading, list[str | None]]:
        """For `ingest run`, which takes a file whole: every statement, and this importer's account for its own."""
        try:
            reading = self._reading(filepath)
        except OledError as error:
            raise type(error)(error.message, _step(error)) from None
        if reading.doubt and (reading.doubt.details or {}).get("options"):  # the run's flags do not reach this reading
            raise type(reading.doubt)(reading.doubt.message, _step(reading.doubt))
        everything = self._readings[filepath][1]
        assert isinstance(everything, Reading)
        return everything, [self.wishes.account if self._wants(item) else None for item in everything.statements]

    def extract(self, filepath: str, existing: Sequence[Bean] = ()) -> list[Bean]:
        try:
            extracted = self._extracted[filepath] = list(self._placed(filepath, existing or ()))
        except OledError as error:
            raise beangulp.exceptions.Error(f"{error.message}; {_step(error)}") from None
        entries = []
        for covered, rows, first_line in extracted:
            ours: list[model.Entry] = [self._transaction(row, covered) for row in rows]
            if periods.is_proved(covered) and covered.closing is not None:
                closing = Amount(covered.closing, covered.currency)
                ours.append(Directive("balance", covered.end + DAY, covered.account, (closing, Decimal(0))))
            for line, entry in enumerate(map(beans.theirs, ours), first_line):
                entry.meta.update(filename=filepath, lineno=line)
                entries.append(entry)
        return entries

    def deduplicate(self, entries: Sequence[Bean], existing: Sequence[Bean]) -> None:
        """One row claims one posting, of exactly its amount. A mere likeness is flagged, and never left out."""
        asserted = {(bean.date, bean.account, bean.amount): bean for bean in existing if isinstance(bean, data.Balance)}
        for entry in entries:
            if isinstance(entry, data.Balance) and (twin := asserted.get((entry.date, entry.account, entry.amount))):
                entry.meta[DUPLICATE] = twin
        metas = {(entry.meta.get("filename"), entry.meta.get("lineno")): entry.meta for entry in entries}
        for path in {path for path, _ in metas}:
            for covered, rows, first_line in self._extracted.get(path, ()):
                matches = beangulp_ledger.match(existing, covered, rows)
                for position, candidate in (matches.sure | matches.doubtful | matches.settled).items():
                    meta, twin = metas.get((path, first_line + position), {}), existing[candidate.entry.key - 1]
                    if position in matches.sure:
                        meta[DUPLICATE] = twin
                    else:
                        meta["possible_duplicate"] = f"{twin.date} {candidate.text.strip()} {candidate.amount}"

    def _placed(self, filepath: str, existing: Sequence[Bean]) -> Iterator[_Extracted]:
        reading = self._reading(filepath)
        reason = objection(reading)
        if reason and not self._accept:
            raise reason
        line = 1
        for statement in reading.statements:
            if reading.doubt:
                statement = statement._replace(proof="none")
            account, currency = beangulp_ledger.place(existing, statement, self.wishes)
            covered = periods.drafted(statement, filepath, account, currency, reading.layout, is_page=reading.is_page)
            rows = [row for row in statement.rows if row.amount]
            yield _Extracted(covered, rows, line)
            line += len(rows) + 1

    def _transaction(self, row: Row, covered: Covered) -> Transaction:
        date, number = periods.entry_date(row, covered), money.padded(row.amount, covered.currency)
        postings = [Posting(covered.account, number, covered.currency, model.present(ref=row.reference))]
        if self._balanced:
            root, leaf = names.UNCATEGORIZED if number < 0 else names.UNCATEGORIZED_INCOME
            postings.append(Posting(f"{getattr(ROOTS, root)}:{leaf}", -number, covered.currency))
        meta = model.present(
            purchased=row.date if row.date != date else None,
            posted=row.posted if row.posted not in (date, row.date) else None,
            original=row.foreign and Amount(*row.foreign),
            **{beangulp_ledger.PERIOD_KEY: beangulp_ledger.period_text(covered)},
        )
        return Transaction(date, row.description, tuple(postings), row.counterparty, "!", meta)

    def _reading(self, filepath: str) -> Reading:
        reading = self._attempt(filepath)
        if isinstance(reading, OledError):
            raise reading
        if self.wishes.account and len({statement.number for statement in reading.statements}) > 1:
            raise Usage("this file holds several accounts", "leave StatementImporter's account out, or give its number")
        return reading

    def _first(self, filepath: str) -> Statement | None:
        reading = self._attempt(filepath)
        return None if isinstance(reading, OledError) else next(iter(reading.statements), None)

    def _attempt(self, filepath: str) -> Reading | OledError:
        """Kept while the file is unchanged, since each file is asked about four times and a scan takes seconds."""
        path = Path(filepath)
        status = path.stat()
        stamp = (status.st_mtime_ns, status.st_size)
        if filepath not in self._readings or self._readings[filepath][0] != stamp:
            try:
                self._readings[filepath] = stamp, read(intake.content_of(path), path.name, self._hints)
            except OledError as error:
                self._readings[filepath] = stamp, error
        reading = self._readings[filepath][1]
        if isinstance(reading, OledError):
            return reading
        return reading._replace(statements=list(filter(self._wants, reading.statements)))

    def _wants(self, statement: Statement) -> bool:
        return not self._number or evidence.same_number(self._number, statement.number or "")


def _step(error: OledError) -> str | None:
    argument = _ARGUMENTS.get(str((error.details or {}).get("ask")))
    return f"give StatementImporter {argument}" if argument else error.hint
