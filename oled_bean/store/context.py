"""The entries that must stand beside a change's own for Beancount and our rules to judge it."""

import datetime
import json
from collections.abc import Iterator, Sequence

from oled_bean.plugins import records
from oled_bean.store import model, related
from oled_bean.store.index import Index
from oled_bean.store.model import Directive, Edit, Entry, Transaction
from oled_bean.store.related import IN_LIST


def around(index: Index, edits: Sequence[Edit]) -> list[Entry]:
    versions = [entry for edit in edits for entry in edit if entry]
    found = {entry.key: entry for entry in (*_related(index, versions), *_dependants(index, edits))}
    found |= {entry.key: entry for entry in _periods(index, edits)}
    transactions = [entry for entry in (*versions, *found.values()) if isinstance(entry, Transaction)]
    relatives = related.relatives(index, transactions)
    lines = (line for entry in transactions + relatives for line in records.lines_of(entry))
    company = related.company_records(index, (line.counterparty for line in lines))
    found |= {entry.key: entry for entry in relatives}
    found |= {record.key: record for record in company}
    for account in {account for entry in (*versions, *found.values()) for account in model.accounts_of(entry)}:
        found |= {entry.key: entry for kind in ("open", "close") for entry in index.directives(kind, account)}
    return list(found.values())


def _related(index: Index, versions: Sequence[Entry]) -> Iterator[Entry]:
    ids = [entry.meta["id"] for entry in versions if isinstance(entry, Transaction) and model.text(entry.meta, "id")]
    shared = f"SELECT id FROM entries WHERE id {IN_LIST} GROUP BY id HAVING count(*) > 1"
    yield from index.transactions(f"e.id IN ({shared})", json.dumps(ids))
    for kind, subject in {(entry.kind, entry.subject) for entry in versions if isinstance(entry, Directive)}:
        if kind in ("balance", "commodity"):
            yield from index.directives(kind, subject)
        elif kind in ("open", "close"):
            yield from _uses(index, subject)


def _uses(index: Index, account: str) -> Iterator[Entry]:
    """Enough of an account's entries to show if its life or currencies no longer fit them."""
    for edge in ("min", "max"):
        edges = f"SELECT entry FROM (SELECT entry, {edge}(date) FROM postings WHERE account = ? GROUP BY currency)"
        yield from index.transactions(f"e.key IN ({edges})", account)
    for kind in ("balance", "note", "document", "pad"):
        yield from index.directives(kind, account)


def _dependants(index: Index, edits: Sequence[Edit]) -> Iterator[Entry]:
    """The entries that a company record's coming, going or change could put in the wrong."""
    for before, after in edits:
        record = after or before
        if not isinstance(record, Directive) or record.kind != "custom":
            continue
        if record.subject == records.COMPANY and not before:
            for name in ("journal", "branch", "counterparty"):
                yield from index.marked(name, "", prefix=True)
        elif record.subject == records.BRANCH and not after:
            yield from index.marked("branch", record.id)
        elif record.subject == records.COUNTERPARTY and (not after or records.INACTIVE in after.meta):
            yield from index.marked("counterparty", record.id)
        elif record.subject == records.PERIOD:
            for version in (before, after):
                if isinstance(version, Directive):
                    yield from related.in_period(index, related.period_of(version))


def _periods(index: Index, edits: Sequence[Edit]) -> Iterator[Entry]:
    """A closed period comes whole if its figures are touched. Otherwise it passes for open, and is not read."""
    known = [(record, related.period_of(record)) for record in index.directives("custom", records.PERIOD)]
    dates: set[datetime.date] = set()
    if any(period.closed for _, period in known):
        from oled_bean.plugins.periods import figures

        for edit in edits:
            versions = [entry for entry in edit if isinstance(entry, Transaction)]
            if len(versions) < 2 or figures(versions[0]) != figures(versions[1]):
                dates.update(entry.date for entry in versions)
    for record, period in known:
        if not period.closed:
            yield record
        elif any(map(period.holds, dates)):
            yield record
            yield from related.in_period(index, period)
        else:
            yield record._replace(meta={**record.meta, "status": "open"})
