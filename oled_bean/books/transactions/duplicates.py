"""Transactions that may be one event entered twice. Two equal coffees on one day are usually two coffees."""

import datetime
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, cast

from oled_bean.books import names, statements
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.books.transactions import rows
from oled_bean.contract.common import page
from oled_bean.contract.transactions import DuplicateRow, DuplicatesSummary
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Transaction

_NEAR = 2  # days
_POSTING_DELAY = datetime.timedelta(7)  # a purchase this close to a statement's end may be on the next one
# Credits with an equal one on the same account within days. Floats only narrow the search; Decimals decide.
_SUSPECTS = f"""
    SELECT entry FROM (
        SELECT entry, julianday(date) AS day, lag(julianday(date)) OVER same AS earlier,
            lead(julianday(date)) OVER same AS later
        FROM postings WHERE number GLOB '-*'
        WINDOW same AS (PARTITION BY account, CAST(number AS REAL) ORDER BY date))
    WHERE day - earlier <= {_NEAR} OR later - day <= {_NEAR}"""


def dedupe(
    books: Books, auto_merge: bool = False, limit: int = 200, offset: int = 0
) -> tuple[list[DuplicateRow], DuplicatesSummary]:
    """Groups of look-alikes, oldest first. `auto_merge` first voids those that a statement shows to be copies."""
    merged = _merge_copies(books) if auto_merge else 0
    with books.store.read() as index:
        chart = Chart(index)
        groups = _groups(index, chart)
        shown = groups[offset : offset + limit]
        found: list[DuplicateRow] = [
            {**rows.row(chart, entry), "group": number, "verdict": _verdict(index, entry, group)}
            for number, group in enumerate(shown, offset)
            for entry in group
        ]
    summary = cast(DuplicatesSummary, {**page(len(groups), len(shown), limit, offset), "groups": len(groups)})
    if auto_merge:
        summary["auto_merged"] = merged
    if any(row["verdict"] != "repeat" for row in found):
        summary["hint"] = "where two are one event, run `oled transactions merge --from ID --to ID --yes`"
    return found, summary


def _merge_copies(books: Books) -> int:
    from oled_bean.books.transactions.removing import make_void

    merged = 0
    with books.store.change("Merge duplicates") as change:
        for group in _groups(change.index, Chart(change.index)):
            for entry in group:
                current = [now for member in group if isinstance(now := change.index.entry(member.key), Transaction)]
                copy = next(member for member in current if member.key == entry.key)
                if original := _original(change.index, copy, current):
                    make_void(change, copy, original)
                    merged += 1
    return merged


def _groups(index: Index, chart: Chart) -> list[list[Transaction]]:
    alike: dict[object, list[Transaction]] = defaultdict(list)
    for entry in index.transactions(f"e.file AND e.key IN ({_SUSPECTS})"):
        if chart.system(names.ADJUSTMENTS) not in model.accounts_of(entry) and "balancing" not in entry.meta:
            alike[tuple(sorted(posting[:3] for posting in entry.postings))].append(entry)
    chains = (chain for entries in alike.values() for chain in _chains(entries))
    groups = [chain for chain in chains if len({rows.group_id(entry) or entry.key for entry in chain}) > 1]
    return sorted(groups, key=lambda group: (group[0].date, group[0].id))


def _chains(entries: list[Transaction]) -> Iterator[list[Transaction]]:
    chain = entries[:1]
    for entry in entries[1:]:
        if (entry.date - chain[-1].date).days > _NEAR:
            yield chain
            chain = []
        chain.append(entry)
    yield chain


def _verdict(index: Index, entry: Transaction, group: list[Transaction]) -> Literal["copy", "repeat", "unsure"]:
    if _original(index, entry, group):
        return "copy"
    own = rows.cited_rows(entry)
    theirs = (source for other in group if other.key != entry.key for source in rows.cited_rows(other))
    return "repeat" if any(a.file == b.file and a != b for b in theirs for a in own) else "unsure"


def _original(index: Index, entry: Transaction, group: list[Transaction]) -> Transaction | None:
    """The entry that this one is surely a copy of: same day, same merchant, and a statement with no row to spare."""
    own = rows.cited_rows(entry)
    for position, other in enumerate(group):
        if other.key == entry.key or not (cited := rows.cited_rows(other)):
            continue
        if (other.date, _merchant(other)) != (entry.date, _merchant(entry)) or not _merchant(entry):
            continue
        covered = statements.of_file(index, cited[0].file)
        # Typed by hand on a day that the bank has listed in full.
        if not own and any(
            item.layout
            and item.start < entry.date <= item.end - _POSTING_DELAY
            and item.account in model.accounts_of(entry)
            for item in covered
        ):
            return other
        # Pasted in an editor, or doubled by a git merge: both cite one row, and the file has too few for both.
        if own == cited and entry in group[position:]:
            vouched = statements.vouched_by(index, cited[0].file)
            citing = sum(source.file == cited[0].file for item in vouched for source in rows.cited_rows(item))
            if 0 < sum(item.rows for item in covered) < citing:
                return other
    return None


def _merchant(entry: Transaction) -> str:
    return (entry.payee or entry.narration).casefold()
