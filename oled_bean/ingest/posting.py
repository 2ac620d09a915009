"""One statement into the ledger: claim the postings that are there, add the rest, and assert what it proves."""

import datetime
import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean import money
from oled_bean.books import asking, names, statements
from oled_bean.books.company import hooks
from oled_bean.books.names import Chart
from oled_bean.books.statements import Covered, Source
from oled_bean.config import Config
from oled_bean.importers.statement import Row
from oled_bean.ingest import balances, candidates, dating, doubles, matching, periods, strays, unsorted
from oled_bean.ingest.candidates import Candidate
from oled_bean.ingest.categorize import Categorizer
from oled_bean.ingest.transfers import Transfers
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.model import Amount, Directive, Meta, Posting, Transaction


class Given(NamedTuple):
    """What an agent or a user's importer says about a row, beyond the bank's own words."""

    others: tuple[Posting, ...] = ()  # the rest of the entry, on open accounts; if empty, the row is categorized
    payee: str | None = None
    narration: str | None = None
    meta: Meta = {}  # may hold the `id` and questions
    tags: frozenset[str] = frozenset()
    number: int | None = None  # the row's number in its file
    links: frozenset[str] = frozenset()
    complete: bool = False  # no payee is to be looked for either; only the user's rules may add to it


class Posted(NamedTuple):
    covered: Covered
    outcomes: list[str]  # for each row: "posted", "duplicate", "corrected" or "deleted"
    ids: list[str | None]  # each row's transaction
    transfers: int
    questions: set[str]


def post(
    change: Change, config: Config, covered: Covered, rows: Sequence[Row], given: Mapping[int, Given] | None = None
) -> Posted:
    """`covered` is saved here; with a key, it is a statement that is arriving a page at a time.

    No row may be zero. `given` goes by position in `rows`. Raises, naming the cause, if the rows cannot stand.
    """
    change.reasons.add("rows")
    index, rows = change.index, matching.with_posting_dates(rows)
    covered, apart = periods.fit_in(change, covered, list(rows))
    found = candidates.near(index, covered, apart)
    matches = matching.match(index, covered, rows, found)
    earlier_rows = sum(
        o.rows for o in statements.of_file(index, covered.file) if o[1:3] == covered[1:3] and o.key != covered.key
    )
    gone = strays.deleted_by_hand(index, covered, rows, {*matches.sure, *matches.doubtful, *matches.settled})
    covered = statements.save(change, covered)
    writer = Writer(change, config, covered)
    outcomes: list[str] = []
    ids: list[str | None] = []
    sources: list[Source] = []
    for position, row in enumerate(rows):
        extra = (given or {}).get(position, Given())
        number = earlier_rows + position + 1 if extra.number is None else extra.number
        source = Source(covered.file, row.date, row.page, number, lag=_lag(row))
        candidate = matches.sure.get(position) or matches.settled.get(position)
        if position in gone or (candidate and isinstance(candidate.entry, Directive)):
            writer.keep_deleted(row, source, candidate)
            outcome, id = "deleted", None
        elif candidate:
            outcome, id = writer.claim(row, source, candidate)
        else:
            outcome, id = "posted", writer.draft(row, source, extra, matches.doubtful.get(position))
        outcomes.append(outcome)
        ids.append(id)
        sources.append(source)
    added = change.add_all(writer.drafts)
    prove(change, covered)
    keys = ",".join(str(entry.key) for entry in added)
    transfers = Transfers(change, config.text("userName"))
    free = ",".join(str(entry.key) for entry in added if transfers.is_free(entry))
    paired = transfers.pair(index.transactions(f"e.key IN ({free})"))
    query = f"SELECT DISTINCT value FROM marks WHERE name = 'question' AND entry IN ({keys})"
    asked = {asking.parse(text).id for (text,) in index.sql(query)}
    if paired:  # of two rows on one day, the arriving one has been folded into the other's entry
        cited = statements.vouched_by(index, covered.file)
        holder = {source: e.id for e in cited for posting in e.postings for source in statements.sources(posting.meta)}
        ids = [holder.get(source, id) for source, id in zip(sources, ids, strict=True)]
    return Posted(covered, outcomes, ids, paired, asked)


def prove(change: Change, covered: Covered) -> None:
    """Hold a saved statement, whose rows are in, against the ledger; then redo its account's balancing entries."""
    strays.clear(change, covered)
    balances.settle(change, covered.account, covered.currency, covered)


class Writer:
    """Turns one statement's rows into claims on postings, and into drafts of new entries."""

    def __init__(self, change: Change, config: Config, covered: Covered) -> None:
        self.drafts: list[Transaction] = []
        self._change, self._covered = change, covered
        self._chart = Chart(change.index)
        self._categorizer = Categorizer(change, config)
        self._statement_accounts = {*statements.accounts(change.index), self._chart.system(names.TRANSFERS)}
        self._transfers = Transfers(change, config.text("userName"))
        self._branch = hooks.posting_meta(change, covered.account)
        self._may_guess = functools.cache(self._takes_guesses)
        self._repeats: Counter[str] = Counter()

    def draft(self, row: Row, source: Source | None, given: Given, lookalike: Candidate | None) -> str:
        covered = self._covered
        date, number = periods.entry_date(row, covered), money.padded(row.amount, covered.currency)
        own = Posting(
            covered.account, number, covered.currency, model.present(source=source and str(source), ref=row.reference)
        )
        if given.complete:
            choice = self._categorizer.by_rules_alone(row, covered.account, covered.currency)
        else:
            choice = self._categorizer.choose(row, covered.account, covered.currency)
        if given.others or (choice.account and not self._may_guess(choice.account)):
            choice = choice._replace(account=None, by=None)
        id = model.text(given.meta, "id") or self._id(row)
        meta = model.present(
            id=id,
            purchased=row.date if row.date != date else None,
            posted=row.posted if row.posted not in (date, row.date) else None,
            original=row.foreign and Amount(*row.foreign),
            descriptor=row.description if given.narration not in (None, row.description) else None,
            by=choice.by if choice.account else None,
        )
        others = given.others or (
            Posting(
                choice.account or unsorted.account_for(self._chart, own, refund=choice.refund), -number, own.currency
            ),
        )
        narration, payee = given.narration or row.description, given.payee or choice.payee
        entry = Transaction(
            date, narration, (own, *others), payee, "*", {**meta, **given.meta}, choice.tags | given.tags, given.links
        )
        if not given.others and not choice.account:
            entry = unsorted.with_question(entry)
        entry = self._transfers.parked(entry)
        if self._branch:
            entry = entry._replace(postings=tuple(p._replace(meta={**self._branch, **p.meta}) for p in entry.postings))
        if lookalike and isinstance(lookalike.entry, Transaction):
            entry = asking.with_question(entry, doubles.question(id, lookalike.entry))
        for account in model.accounts_of(entry):
            self._chart.open(self._change, account, date)
        self.drafts.append(entry._replace(flag="!") if "question" in entry.meta else entry)
        return id

    def claim(self, row: Row, source: Source, candidate: Candidate) -> tuple[str, str]:
        covered, change = self._covered, self._change
        entry, position = self._latest(candidate)
        posting = entry.postings[position]
        source = source._replace(claimed=all(other.claimed for other in candidate.sources))
        posting = statements.with_sources(posting, [*candidate.sources, source])
        entry = entry.with_posting(
            position, posting._replace(meta={**posting.meta, **model.present(ref=row.reference)})
        )
        # An id keeps the amount that the entry was made with, so a match shows that the change is a person's.
        is_edited = entry.id == dating.derived_id(self._content(row), 1)
        is_newer = not is_edited and all(other.end < covered.end for other in candidate.files)
        corrected = row.amount != posting.number and (is_newer or periods.is_proved(covered))
        if corrected:
            entry = _with_amount(entry, position, money.padded(row.amount, covered.currency))
        entry = change.replace(entry)
        if periods.is_proved(covered) and not covered.holds(entry.date):
            entry = dating.redate(change, entry, position, self._date_for_all(row, candidate))
            self._chart = Chart(change.index)
        return "corrected" if corrected else "duplicate", entry.id

    def keep_deleted(self, row: Row, source: Source, tombstone: Candidate | None) -> None:
        if periods.is_proved(self._covered):
            raise strays.deleted_but_proved(self._covered, row, tombstone and tombstone.entry)
        if tombstone and isinstance(record := tombstone.entry, Directive):
            cited = [*model.series(record.meta, "source"), str(source)]
            self._change.replace(record._replace(meta=model.with_series(record.meta, "source", cited)))
        else:
            own = Posting(self._covered.account, row.amount, self._covered.currency, {"source": str(source)})
            self._change.add_all(statements.tombstones(Transaction(row.date, row.description, (own,))))

    def _takes_guesses(self, account: str) -> bool:
        """Only an account's own statements post to it, and a company's chart is not ours to add to."""
        return account not in self._statement_accounts and hooks.takes_rows(self._change.index, account)

    def _latest(self, candidate: Candidate) -> tuple[Transaction, int]:
        """An entry can hold two of the statement's postings, and so have been claimed once already."""
        entry = self._change.index.entry(candidate.entry.key)
        assert isinstance(entry, Transaction)
        return entry, candidate.position

    def _date_for_all(self, row: Row, candidate: Candidate) -> datetime.date:
        proofs = [covered for covered in (self._covered, *candidate.files) if periods.is_proved(covered)]
        first, last = max(covered.start for covered in proofs), min(covered.end for covered in proofs)
        return min(max(periods.entry_date(row, self._covered), first), last)

    def _content(self, row: Row) -> str:
        return dating.derived_id(self._covered.account, row.date, row.amount.normalize(), row.description)

    def _id(self, row: Row) -> str:
        content = self._content(row)
        while True:
            self._repeats[content] += 1
            id = dating.derived_id(content, self._repeats[content])
            if not self._change.index.db.execute("SELECT 1 FROM entries WHERE id = ?", (id,)).fetchone():
                return id


def _lag(row: Row) -> int | None:
    return (row.posted - row.date).days if row.posted else None


def _with_amount(entry: Transaction, position: int, number: Decimal) -> Transaction:
    """The largest of the other postings takes the difference."""
    difference = number - entry.postings[position].number
    others = (at for at in range(len(entry.postings)) if at != position)
    largest = max(others, key=lambda at: abs(entry.postings[at].number))
    entry = entry.with_posting(position, entry.postings[position]._replace(number=number))
    return entry.with_posting(
        largest, entry.postings[largest]._replace(number=entry.postings[largest].number - difference)
    )
