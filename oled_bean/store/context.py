"""The entries that must stand beside a change's own for Beancount and our rules to judge it."""

import json
from collections.abc import Iterator, Sequence

from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Directive, Edit, Entry, Transaction

_IN_LIST = "IN (SELECT value FROM json_each(?))"


def around(index: Index, edits: Sequence[Edit]) -> list[Entry]:
    versions = [entry for edit in edits for entry in edit if entry]
    found = {entry.key: entry for entry in _related(index, versions)}
    for account in {account for entry in (*versions, *found.values()) for account in model.accounts_of(entry)}:
        found |= {entry.key: entry for kind in ("open", "close") for entry in index.directives(kind, account)}
    return list(found.values())


def _related(index: Index, versions: Sequence[Entry]) -> Iterator[Entry]:
    ids = [entry.meta["id"] for entry in versions if isinstance(entry, Transaction) and model.text(entry.meta, "id")]
    shared = f"SELECT id FROM entries WHERE id {_IN_LIST} GROUP BY id HAVING count(*) > 1"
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
