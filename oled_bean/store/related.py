"""Finding the journals and company records that go with an entry, without reading the rest of the ledger."""

import json
from collections.abc import Iterable, Iterator, Sequence

from oled_bean.plugins import records
from oled_bean.plugins.records import Period
from oled_bean.store.index import Index
from oled_bean.store.model import Directive, Transaction

IN_LIST = "IN (SELECT value FROM json_each(?))"


def named(index: Index, names: Iterable[str]) -> list[Transaction]:
    """Transactions by journal number or id."""
    listed = json.dumps(list(names))
    keys = f"SELECT entry FROM marks WHERE name = 'journal' AND value {IN_LIST}"
    return index.transactions(f"e.key IN ({keys} UNION SELECT key FROM entries WHERE id {IN_LIST})", listed, listed)


def relatives(index: Index, entries: Sequence[Transaction]) -> list[Transaction]:
    """Every entry that a chain of reversals and settlements joins to these."""
    found: dict[int, Transaction] = {}
    answering = f"e.key IN (SELECT entry FROM marks WHERE name IN ('reverses', 'settles') AND value {IN_LIST})"
    while entries:
        own = [name for e in entries for name in (e.meta.get("id"), e.meta.get("journal")) if isinstance(name, str)]
        targets = [target[1] for entry in entries if (target := records.target_of(entry))]
        near = index.transactions(answering, json.dumps(own)) + (named(index, targets) if targets else [])
        entries = [entry for entry in near if entry.key not in found]
        found |= {entry.key: entry for entry in entries}
    return sorted(found.values(), key=lambda entry: (entry.date, len(name := records.name_of(entry)), name))


def in_period(index: Index, period: Period) -> list[Transaction]:
    keys = "SELECT key FROM entries WHERE kind = 'transaction' AND date BETWEEN ? AND ?"
    return index.transactions(f"e.key IN ({keys})", str(period.start), str(period.end))


def period_of(record: Directive) -> Period:
    return Period.of(record.id, record.date, record.meta)


def company_records(index: Index, counterparties: Iterable[object]) -> Iterator[Directive]:
    """The company, its branches, and these of its counterparties."""
    if company := index.directives("custom", records.COMPANY):
        yield from company
        yield from index.directives("custom", records.BRANCH)
        for id in {id for id in counterparties if isinstance(id, str)}:
            yield from index.customs(records.COUNTERPARTY, id)
