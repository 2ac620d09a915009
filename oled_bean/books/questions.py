"""The queue: which questions are still open, largest first. One whose cause is gone has closed."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from oled_bean import money
from oled_bean.books import asking, names
from oled_bean.contract.common import Page, page
from oled_bean.errors import NotFound, Usage
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Entry, Transaction

if TYPE_CHECKING:
    from oled_bean.books.session import Books
    from oled_bean.contract.ledger import QuestionCounts
    from oled_bean.contract.questions import Deferred, QuestionEntry, QuestionRow

LONGEST_DEFERRAL = 3650
# The words that act, for the kinds that an account does not answer.
OPTIONS = {
    "unclaimed": ("move", "delete"),
    "deleted_row": ("restore",),
    "possible_duplicate": ("same", "different"),
    "possible_transfer": ("yes", "no"),
    "similar_accounts": ("merge", "keep"),
}
# Kinds that are open for as long as an entry posts to one of these accounts.
_WAITING_IN = {
    "uncategorized": (names.UNCATEGORIZED, names.UNCATEGORIZED_INCOME),
    "lone_transfer": (names.TRANSFERS,),
    "gap": (names.GAP,),
}
_rate = money.PER_DOLLAR.get
_ID = "substr(value, 1, instr(value, ' ') - 1)"
_OURS = "name = 'question' AND value BETWEEN 'cn:' AND 'cn;'"  # an adopted ledger may use the key itself
_IS_KIND = "instr(value, ' {}: ') = instr(value, ' ')"


class Queued(NamedTuple):
    id: str
    size: float  # only for ranking
    amounts: list[tuple[float, int, str, str]]  # size, entry, currency and exact number; no currency where it has none


def uncategorized_accounts(index: Index) -> tuple[str, str]:
    spending, income = waiting_in(index, "uncategorized")
    return spending, income


def waiting_in(index: Index, kind: str) -> list[str]:
    """The accounts that an answer of this kind replaces; none, where an account is not the answer."""
    roots = index.roots
    return [f"{getattr(roots, root)}:{rest}" for root, rest in _WAITING_IN.get(kind, ())]


def counts(index: Index) -> QuestionCounts:
    ids = open_ids(index)
    later = len(ids & deferrals(index).keys())
    return {"open": len(ids) - later, "deferred": later}


def open_ids(index: Index) -> set[str]:
    ids = {queued.id for queued in _others(index)}
    for kind in _WAITING_IN:
        postings, accounts = _postings(index, kind)
        query = f"SELECT DISTINCT {_ID} FROM marks WHERE {_OURS} AND {_IS_KIND.format(kind)}"
        if accounts:
            ids.update(id for (id,) in index.sql(f"{query} AND +entry IN (SELECT entry {postings})", *accounts))
    return ids


def list_questions(
    books: Books, limit: int = 200, offset: int = 0, *, batch: str | None = None, include_deferred: bool = False
) -> tuple[list[QuestionRow], Page]:
    from oled_bean.books.questions_rows import rows

    with books.store.read() as index:
        later = deferrals(index)
        queue = [queued for queued in (*_waiting(index), *_others(index)) if include_deferred or queued.id not in later]
        if batch is not None:
            marked = "SELECT entry FROM marks WHERE name = 'batch' AND value = ?"
            query = f"SELECT {_ID} FROM marks WHERE {_OURS} AND +entry IN ({marked})"
            raised = {id for (id,) in index.sql(query, batch)}
            queue = [queued for queued in queue if queued.id in raised]
        queue.sort(key=lambda queued: (-queued.size, queued.id))
        shown = rows(index, queue[offset : offset + limit], later)
    return shown, page(len(queue), len(shown), limit, offset)


def entries_of(books: Books, id: str) -> list[QuestionEntry]:
    """The transactions that a question is about, newest first; none, once it has closed."""
    with books.store.read() as index:
        entries = concerned(index, id)
    return [
        {
            "date": str(entry.date),
            "description": entry.narration,
            "account": own.account,
            "amount": own.number,
            "currency": own.currency,
        }
        for entry in reversed(entries)
        if isinstance(entry, Transaction)
        for own in entry.postings[:1]
    ]


def defer(books: Books, id: str, days: int = 7) -> Deferred:
    """Keep a question out of the queue for that many days; 0 brings it back."""
    if not 0 <= days <= LONGEST_DEFERRAL:
        raise Usage(f"a question can be deferred for 0 to {LONGEST_DEFERRAL} days", "give --days within that range")
    until = datetime.date.today() + datetime.timedelta(days)
    with books.store.change(f"Defer {id} until {until}") as change:
        entries = asking.carriers(change.index, id)
        if not entries and not asking.was_issued(id):
            raise unknown(id)
        for position, entry in enumerate(entries):
            deferred = with_deferral(entry, id, until if days and not position else None)
            if deferred != entry:
                change.replace(deferred)  # type: ignore[type-var]
    return {"id": id, "days": days, "until": str(until)}


def with_deferral(entry: Entry, id: str, until: datetime.date | None) -> Entry:
    others = [text for text in model.series(entry.meta, "deferred") if not text.startswith(id + " ")]
    return entry._replace(
        meta=model.with_series(entry.meta, "deferred", [*others, *([f"{id} {until}"] if until else [])])
    )


def deferrals(index: Index) -> dict[str, str]:
    """The day on which each deferred question comes back."""
    pairs = (value.partition(" ")[::2] for (value,) in index.sql("SELECT value FROM marks WHERE name = 'deferred'"))
    today = str(datetime.date.today())
    return {id: until for id, until in pairs if until > today}


def unknown(id: str) -> NotFound:
    return NotFound(f"there is no question {id}", "`oled questions list` shows the open ones")


def asked_on(entry: Entry, id: str) -> asking.Question:
    return next(asked for asked in asking.questions_on(entry) if asked.id == id)


def concerned(index: Index, id: str) -> list[Entry]:
    """The entries on which the question is still open."""
    entries = asking.carriers(index, id)
    return still_open(index, asked_on(entries[0], id), entries) if entries else []


def still_open(index: Index, asked: asking.Question, entries: list[Entry]) -> list[Entry]:
    if accounts := waiting_in(index, asked.kind):
        return [entry for entry in entries if not model.accounts_of(entry).isdisjoint(accounts)]
    if asked.kind == "possible_transfer":
        unsorted = [*waiting_in(index, "uncategorized"), *waiting_in(index, "lone_transfer")]
        free = [entry for entry in entries if "by" in entry.meta or model.accounts_of(entry).intersection(unsorted)]
        return free if len(free) == 2 else []
    return [entry for entry in entries if _has_cause(index, asked, entry)]


def twin_id(asked: asking.Question) -> str | None:
    """The entry that a `possible_duplicate` question names."""
    return next(reversed(re.findall(r"tx:[^\s?]+", asked.prompt)), None)


def _has_cause(index: Index, asked: asking.Question, entry: Entry) -> bool:
    meta = entry.meta
    if asked.kind == "possible_duplicate":
        return not (id := twin_id(asked)) or bool(index.transaction(id))
    if asked.kind == "similar_accounts":
        pair = filter(None, (model.text(meta, "similar"), model.text(meta, "created")))
        return all(index.opened(account) for account in pair)
    if asked.kind == "deleted_row" and (row := model.text(meta, "row")):
        return any(not isinstance(other, Transaction) for other in index.marked("source", row))
    if asked.kind == "unclaimed" and (until := model.day(meta, "until")):
        strays = filter(None, map(index.transaction, model.series(meta, "entry")))
        return any(stray.date <= until and meta.get("statement") in model.accounts_of(stray) for stray in strays)
    return True


def _postings(index: Index, kind: str) -> tuple[str, list[str]]:
    """Where to find the waiting postings, and those of the kind's accounts that have any."""
    used = "SELECT 1 FROM postings WHERE account = ? LIMIT 1"
    accounts = [account for account in waiting_in(index, kind) if index.sql(used, account)]
    return f"FROM postings WHERE account IN ({', '.join('?' * len(accounts))})", accounts


def _waiting(index: Index) -> Iterator[Queued]:
    """Both tables are read in the order in which they are stored, and no entry is opened."""
    for kind in _WAITING_IN:
        postings, accounts = _postings(index, kind)
        marks = f"SELECT entry, {_ID} FROM marks WHERE {_OURS} AND {_IS_KIND.format(kind)}"
        if not accounts or not (ids := dict(index.sql(marks))):
            continue
        amounts: dict[str, list[tuple[float, int, str, str]]] = defaultdict(list)
        for entry, currency, number in index.sql(f"SELECT entry, currency, number {postings}", *accounts):
            if entry in ids:
                amounts[ids[entry]].append((abs(float(number)) / _rate(currency, 1), entry, currency, number))
        for id, found in amounts.items():
            yield Queued(id, sum([size for size, _, _, _ in found]), found)


def _others(index: Index) -> Iterator[Queued]:
    """The rarer kinds, each of which has its own way of closing."""
    is_waiting = " OR ".join(map(_IS_KIND.format, _WAITING_IN))
    keys = f"SELECT entry FROM marks WHERE {_OURS} AND NOT ({is_waiting})"
    by_id: dict[str, list[Entry]] = defaultdict(list)
    for entry in index.entries(f"WHERE e.key IN ({keys})"):
        for asked in asking.questions_on(entry):
            if asked.kind not in _WAITING_IN and asked.id.startswith("cn:"):
                by_id[asked.id].append(entry)
    for id, carriers in by_id.items():
        asked = asked_on(carriers[0], id)
        if entries := still_open(index, asked, carriers):
            found = [_amount(entry) for entry in entries]
            if asked.kind == "possible_transfer":  # its two sides are one sum
                found[1] = (0, found[1][1], "", "")
            # One that keeps a whole statement out comes before any sum.
            holds_a_file = asked.kind in ("unclaimed", "deleted_row")
            yield Queued(id, float("inf") if holds_a_file else sum(size for size, *_ in found), found)


def _amount(entry: Entry) -> tuple[float, int, str, str]:
    if not isinstance(entry, Transaction) or not entry.postings:
        return 0, entry.key, "", ""
    _, number, currency = entry.postings[0][:3]
    return abs(float(number)) / _rate(currency, 1), entry.key, currency, str(abs(number))
