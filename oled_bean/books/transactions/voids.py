"""A transaction that was merged into another leaves the books, and a record keeps what was its own.

The two were one event, so the record holds no accounts or amounts: it takes those of the entry that survives.
"""

import re
from typing import NamedTuple

from oled_bean.errors import Invalid, NotFound
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Directive, Meta, Transaction

RECORD = "oled-void"
_OWN = "was-"  # before the entry's metadata keys; a posting's have "leg0-", "leg1-"…


class Void(NamedTuple):
    entry: Transaction  # as it would be if revived
    into: str
    record: Directive
    positions: list[int]  # of the survivor's postings that this entry's are


def record_of(entry: Transaction, into: str, positions: list[int]) -> Directive:
    meta = {
        **model.present(
            into=into,
            order=None if positions == sorted(positions) else " ".join(map(str, positions)),
            payee=entry.payee,
            flag=None if entry.flag == "*" else entry.flag,
            tags=" ".join(sorted(entry.tags)) or None,
            links=" ".join(sorted(entry.links)) or None,
        ),
        **{_OWN + key: value for key, value in entry.meta.items() if key != "id"},
        **{f"leg{at}-{key}": value for at, posting in enumerate(entry.postings) for key, value in posting.meta.items()},
    }
    return Directive("custom", entry.date, RECORD, (entry.id, entry.narration), meta)


def find(index: Index, id: str) -> Void | None:
    record = index.custom(RECORD, id)
    return record and _void(index, record)


def every(index: Index) -> list[Void]:
    return [void for record in index.directives("custom", RECORD) if (void := _void(index, record))]


def merged_into(index: Index, id: str) -> list[Void]:
    records = (entry for entry in index.marked("into", id) if isinstance(entry, Directive) and entry.subject == RECORD)
    return [void for record in records if (void := _void(index, record))]


def live(index: Index, id: str) -> Transaction:
    if entry := index.transaction(id):
        return entry
    if void := find(index, id):
        raise Invalid(f"{id} is void: it was merged into {void.into}", f"use {void.into} instead")
    raise NotFound(f"there is no transaction {id!r}", "`oled transactions list` shows their ids")


def _void(index: Index, record: Directive) -> Void | None:
    """None if the survivor has gone by other means, such as an editor."""
    survivor, link, seen = None, record, set()
    while link.key not in seen and not (survivor := index.transaction(id := model.text(link.meta, "into") or "")):
        seen.add(link.key)
        link = index.custom(RECORD, id) or link
    if not survivor:
        return None
    meta = record.meta
    positions = [int(word) for word in re.findall(r"\d+", model.text(meta, "order") or "")]
    if sorted(positions) != list(range(len(survivor.postings))):
        positions = list(range(len(survivor.postings)))
    postings = tuple(
        survivor.postings[position]._replace(meta=_under(meta, f"leg{at}-"), line=0)
        for at, position in enumerate(positions)
    )
    tags, links = (frozenset(re.findall(r"\S+", model.text(meta, key) or "")) for key in ("tags", "links"))
    header = (model.text(meta, "payee"), model.text(meta, "flag") or "*", _under(meta, _OWN))
    entry = Transaction(record.date, str(record.values[-1]), postings, *header, tags, links, record.id)
    return Void(entry, model.text(meta, "into") or "", record, positions)


def _under(meta: Meta, prefix: str) -> Meta:
    return {key.removeprefix(prefix): value for key, value in meta.items() if key.startswith(prefix)}
