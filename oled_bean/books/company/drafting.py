"""From a journal as it was asked for to a transaction, with everything that is wrong with it."""

import datetime
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from oled_bean import money
from oled_bean.books.company import lookups
from oled_bean.books.company.fields import Fields
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.errors import Invalid, NotFound
from oled_bean.plugins import journals, records, relations
from oled_bean.plugins.records import Fault, Line
from oled_bean.store import model, related
from oled_bean.store.index import Index
from oled_bean.store.model import Meta, Posting, Transaction

if TYPE_CHECKING:
    from oled_bean.store.change import Change

JOURNAL_KEYS = ("date", "description", "currency", "lines", "period_id", "branch_id", "source", "tags")
DOCUMENTS = ("invoice", "bill", "receipt")
MOST_LINES = 5000
_LINE_KEYS = ("account_code", "side", "amount", "branch_id", "counterparty_id", "memo")
_RESERVED_TAGS = ("closing", "opening", "gap")


class Drafter:
    """The way from an action to an entry. Each step adds to `faults`, and carries on as far as it can."""

    def __init__(self, books: Books, change: Change, *, open_accounts: bool = False) -> None:
        self.books, self.change, self.index = books, change, change.index
        self.chart = Chart(change.index)
        self.setup = lookups.setup_of(change.index, self.chart)
        self.usual_currency = lookups.currency(books)
        self.faults: list[Fault] = []
        self._opens_accounts = open_accounts and not self.setup.is_company

    def currency(self, fields: Fields, usual: str | None) -> str:
        """Empty if there is none."""
        typed = fields.text("currency") or usual
        try:
            if typed:
                return money.currency_code(typed)
            fields.fault("missing_currency", "currency is missing, and no default is set (`oled config --currency`)")
        except Invalid as error:
            fields.fault("bad_currency", error.message)
        return ""

    def postings(self, lines: Sequence[object], currency: str, branch: str | None) -> list[Posting]:
        """One for each line. A line that cannot be read has no account, or an amount that is not a number."""
        if not branch and len(self.setup.branches) == 1:
            (branch,) = self.setup.branches
        postings = []
        for at, line in enumerate(lines, 1):
            fields = Fields(line, _LINE_KEYS, self.faults, line=at)
            account = self.account(fields, fields.text("account_code", required=True))
            side, number = fields.choice("side", ("debit", "credit"), required=True), self.amount(fields, currency)
            number = Decimal("NaN") if number is None or not side else number if side == "debit" else -number
            own = {"branch": fields.text("branch_id") or branch, "counterparty": fields.text("counterparty_id")}
            for key, value in own.items():
                if value and not self.setup.is_company:
                    fields.fault(f"unknown_{key}", f"a personal ledger has no {key} {value!r}; leave {key}_id out")
            postings.append(Posting(account, number, currency, model.present(**own, memo=fields.text("memo"))))
        numbers = [posting.number for posting in postings]
        if all(number.is_finite() for number in numbers) and (difference := money.total(numbers)):
            debits = money.total(number for number in numbers if number > 0)
            message = f"debits of {debits} and credits of {debits - difference} differ by {abs(difference)} {currency}"
            self.faults.append(Fault("unbalanced", message.strip()))
        return postings

    def account(self, fields: Fields, typed: str | None) -> str:
        try:
            named = self.chart.name(typed) if typed else None
        except NotFound:
            named = None
        except Invalid as error:
            fields.fault("unknown_account", error.message)
            return ""
        if named and (named.exists or (self._opens_accounts and ":" in named.account)):
            return named.account
        if typed:
            fields.fault("unknown_account", f"there is no account {typed!r}")
        return ""

    def amount(self, fields: Fields, currency: str, *, required: bool = True) -> Decimal | None:
        number = fields.amount("amount", required=required)
        try:
            return number and money.checked(number, currency)
        except Invalid as error:
            fields.fault("bad_amount", error.message)
            return None

    def described(self, fields: Fields, postings: Iterable[Posting], date: datetime.date | None) -> Transaction:
        """The entry, with its source document and tags. A date that could not be read is the last day there is."""
        meta: Meta = {}
        if (given := fields.get("source")) is not None:
            source = Fields(given, ("kind", "number"), self.faults, "source")
            kind, number = source.choice("kind", DOCUMENTS, required=True), source.text("number", required=True)
            meta = {kind: number} if kind else {}
        labels = [label.removeprefix("#") for label in fields.texts("tags")]
        for label in set(labels).intersection(_RESERVED_TAGS):
            fields.fault("bad_tags", f"the tag {label} is kept for entries that oled makes itself")
        tags = frozenset(label for label in labels if re.fullmatch(r"[A-Za-z0-9_/.-]+", label))
        meta = model.with_series(meta, "label", [label for label in labels if label not in tags])  # any other script
        if named := fields.text("period_id"):
            period = next((period for period in self.setup.periods if period.id == named), None)
            period = period or (None if self.setup.is_company else lookups.month(named))
            if not period:
                fields.fault("unknown_period", f"there is no period {named!r}")
            elif date and not period.holds(date):
                fields.fault("wrong_period", f"period {named} runs from {period.start} to {period.end}, not to {date}")
        return Transaction(date or datetime.date.max, "", tuple(postings), meta=meta, tags=tags)

    def judge(self, entry: Transaction) -> None:
        """Hold it to the plugin's rules, and to what goes for a new entry alone."""
        setup, lines = self.setup, records.lines_of(entry)
        for record in related.company_records(self.index, (line.counterparty for line in lines)):
            setup.note(record.subject, record.id, record.date, record.meta)
        # What is inactive today takes nothing new, whatever date that bears.
        self.faults += journals.line_faults(lines, setup, datetime.date.max)
        self.faults += (fault for at, line in enumerate(lines, 1) for fault in self._account_faults(line, at))
        if "journal" in entry.meta and "reverses" not in entry.meta:
            self.faults += journals.journal_faults(lines, setup)
        if entry.date < datetime.date.max:
            self.faults += journals.period_faults(entry.date, setup) if "journal" in entry.meta else ()
            if (period := setup.period_of(entry.date)) and period.closed:
                self.faults.append(Fault("closed_period", f"{entry.date} is in period {period.id}, which is closed"))
        if records.target_of(entry) and all(line.account and line.number.is_finite() for line in lines):
            family = [other for other in related.relatives(self.index, [entry]) if other.key != entry.key]
            self.faults += (fault for blamed, fault in relations.faults([*family, entry], setup) if blamed is entry)

    def _account_faults(self, line: Line, at: int) -> Iterable[Fault]:
        opened = self.chart.opens.get(line.account)
        if opened and self.index.count("close", line.account):
            yield Fault("inactive_account", f"account {line.account} has been closed", at)
        if opened and opened.values and line.currency and line.currency not in opened.values:
            yield Fault("wrong_currency", f"{line.account} holds {', '.join(map(str, opened.values))} only", at)


def with_number(index: Index, entry: Transaction) -> Transaction:
    """The entry as the next journal, linked to the one that it answers so that Fava shows them together."""
    number = records.numbered(_last_number(index) + 1)
    answered = [name for relation in records.RELATIONS if (name := model.text(entry.meta, relation) or "")[:3] == "JE-"]
    return entry._replace(meta={"journal": number, **entry.meta}, links=frozenset([number, *answered]))


def _last_number(index: Index) -> int:
    """Text order is number order among those of one width, and a wider one begins at a power of ten."""
    width, among = 4, "SELECT value FROM marks WHERE name = 'journal' AND value"
    while index.sql(f"{among} = ?", records.numbered(10**width)):
        width += 1
    query = f"{among} BETWEEN 'JE-' AND ? AND value GLOB ? ORDER BY value DESC LIMIT 1"
    last = index.sql(query, "JE-" + "9" * width, "JE-" + "[0-9]" * width)
    return int(last[0][0][3:]) if last else 0
