"""The postings that a statement's rows might be."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from oled_bean.books import statements
from oled_bean.books.company import hooks
from oled_bean.books.statements import Covered, Source
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Directive, Entry, Transaction

DRIFT = 7  # days between a purchase and its posting, or between two formats' dates for one row
USUAL_DRIFT = 3
TYPED_EARLY = 45  # days that a cheque entered by hand may take to clear


class Candidate(NamedTuple):
    """A posting, or the tombstone of one, that a row might be."""

    entry: Entry
    position: int
    amount: Decimal
    dates: frozenset[datetime.date]
    text: str
    reference: str | None
    sources: list[Source]
    files: list[Covered]  # the statements that vouch for it; none if a person wrote it


def near(index: Index, new: Covered, apart: set[int]) -> list[Candidate]:
    """What could be on this statement. `apart` are statements known to share no row with it."""
    slack = datetime.timedelta(DRIFT)
    known = statements.of_account(index, new.account, new.currency)
    by_file: dict[str, list[Covered]] = defaultdict(list)
    for covered in known:
        by_file[covered.file].append(covered)
    nearby = {covered.file for covered in known if covered.overlaps(new, slack) and covered.key not in apart}
    # By source as well as by date, because a person may have re-dated an entry by months.
    entries = {e.key: e for file in nearby for e in index.marked("source", file + " ", prefix=True)}
    query = "SELECT entry FROM postings WHERE account = ? AND date BETWEEN ? AND ?"
    window = (str(new.start - datetime.timedelta(TYPED_EARLY)), str(new.end + slack))
    entries |= {e.key: e for e in index.transactions(f"e.key IN ({query})", new.account, *window)}
    found = []
    for entry in entries.values():
        for position, amount, meta, text in _parts(entry, new):
            sources = statements.sources(meta)
            files = [covered for source in sources for covered in _statement_of(source, by_file[source.file])]
            if any(covered.key in apart or covered.key == new.key for covered in files):
                continue
            dates = {source.date for source in sources} or {entry.date}
            dates |= {source.posted for source in sources if source.posted}
            dates |= {date for date in [model.day(entry.meta, "posted")] if date}
            reference = model.text(meta, "ref")
            found.append(Candidate(entry, position, amount, frozenset(dates), text, reference, sources, files))
    cancelled = hooks.cancelled([(item.entry, item.position) for item in found if isinstance(item.entry, Transaction)])
    return [item for item in found if (item.entry.key, item.position) not in cancelled]


def _parts(entry: Entry, new: Covered) -> Iterator[tuple[int, Decimal, model.Meta, str]]:
    if isinstance(entry, Transaction) and "balancing" not in entry.meta:
        for position, posting in enumerate(entry.postings):
            if (posting.account, posting.currency) == (new.account, new.currency):
                text = model.text(posting.meta, "descriptor") or model.text(entry.meta, "descriptor") or entry.narration
                typed = "" if "source" in posting.meta else entry.payee or ""
                yield position, posting.number, posting.meta, f"{typed} {text}"
    elif (
        isinstance(entry, Directive)
        and entry.subject == statements.DELETED
        and entry.meta.get("account") == new.account
    ):
        amount = entry.values[-1]
        if isinstance(amount, model.Amount) and amount.currency == new.currency:
            yield 0, amount.number, entry.meta, entry.id


def _statement_of(source: Source, in_file: list[Covered]) -> list[Covered]:
    """Of a file's several months for one account, the one that a row is from. Rows are numbered through the file."""
    last = 0
    for covered in in_file:
        last += covered.rows
        if source.row <= last:
            return [covered]
    return in_file[-1:]
