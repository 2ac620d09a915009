"""Writes to the index. Every entry goes in through `put`, whether it came from a full load or one edit."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from oled_bean.store import blocks, codec, database
from oled_bean.store.index import Index
from oled_bean.store.model import Directive, Entry, Transaction, series_name


class Placed(NamedTuple):
    """An entry with its key, and where its text stands. Line 0 means not written yet."""

    entry: Entry
    file: int
    line: int = 0
    digest: int = 0


class _Lookups(NamedTuple):
    """An entry's rows in the tables that find it."""

    postings: list[tuple[str, str, int, int, str, str]]
    marks: set[tuple[str, str, int]]
    texts: list[tuple[int, str]]
    tally: tuple[str, str]


def transaction_id(entry: Transaction) -> str:
    """The written id, or one that survives recategorizing and is the same on every machine."""
    written = entry.meta.get("id")
    if isinstance(written, str) and written.startswith("tx:"):
        return _storable(written)
    numbers = sorted(f"{posting.number.normalize():f} {posting.currency}" for posting in entry.postings)
    content = "|".join([entry.date.isoformat(), entry.payee or "", entry.narration, *numbers])
    return "tx:" + hashlib.sha256(blocks.encode(content)).hexdigest()[:16]


def next_key(index: Index) -> int:
    return int(index.db.execute("SELECT coalesce(max(key), 0) + 1 FROM entries").fetchone()[0])


def put(index: Index, placed: Sequence[Placed]) -> None:
    index.db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", map(_row, placed))
    _link(index, [_lookups(item.entry) for item in placed])


def drop(index: Index, entries: Sequence[Entry]) -> None:
    index.db.executemany("DELETE FROM entries WHERE key = ?", ((entry.key,) for entry in entries))
    _unlink(index, [_lookups(entry) for entry in entries])


def update(index: Index, pairs: Iterable[tuple[Entry, Placed]]) -> None:
    """Replace indexed entries by their new versions, under the same keys."""
    altered, moved = [], []
    for old, new in pairs:
        if _searchable(old) == _searchable(new.entry):
            moved.append((new.file, new.line, new.digest, codec.dump(new.entry), old.key))
        else:
            altered.append((old, new))
    index.db.executemany("UPDATE entries SET file = ?, line = ?, digest = ?, body = ? WHERE key = ?", moved)
    if altered:
        drop(index, [old for old, _ in altered])
        put(index, [new for _, new in altered])


def move(index: Index, lines_and_keys: Iterable[tuple[int, int]]) -> None:
    index.db.executemany("UPDATE entries SET line = ? WHERE key = ?", lines_and_keys)


def clear(index: Index) -> None:
    for table in database.TABLES:
        index.db.execute(f"DELETE FROM {table}")
    index.outdated_totals.clear()


def set_fact(index: Index, name: str, value: object) -> None:
    index.db.execute("REPLACE INTO facts VALUES (?, ?)", (name, json.dumps(value)))


def _row(item: Placed) -> tuple[Any, ...]:
    entry = item.entry
    if isinstance(entry, Directive):
        subject, id = entry.subject, entry.id
    else:
        subject, id = entry.payee or entry.narration, transaction_id(entry)
    found_by = (entry.kind, entry.date.isoformat(), _storable(subject), _storable(id))
    return (entry.key, item.file, item.line, item.digest, *found_by, codec.dump(entry))


def _searchable(entry: Entry) -> object:
    """Everything that the look-up tables depend on."""
    if isinstance(entry, Directive):
        return entry
    postings = [(posting.account, str(posting.number), posting.currency, posting.meta) for posting in entry.postings]
    return entry.date, entry.payee, entry.narration, entry.meta, entry.tags, entry.links, postings


def _lookups(entry: Entry) -> _Lookups:
    key, metas = entry.key, [entry.meta]
    name = entry.subject if isinstance(entry, Directive) else entry.payee or ""
    found = _Lookups([], set(), [], (entry.kind, _storable(name)))
    if isinstance(entry, Transaction):
        date, words = entry.date.isoformat(), [entry.payee or "", entry.narration]
        for position, posting in enumerate(entry.postings):
            found.postings.append((posting.account, date, key, position, posting.currency, str(posting.number)))
            metas.append(posting.meta)
            words.append(posting.account)
        words += [raw for meta in metas if isinstance(raw := meta.get("descriptor"), str)]
        found.texts.append((key, _storable("\n".join(words).casefold())))
        found.marks.update(("#", tag, key) for tag in entry.tags)
        found.marks.update(("^", link, key) for link in entry.links)
    for meta in metas:
        for name, value in meta.items():
            if isinstance(value, str) and name != "id":
                found.marks.add((series_name(name), _storable(value), key))
    return found


def _link(index: Index, found: list[_Lookups]) -> None:
    postings = _postings(index, found)
    index.db.executemany("INSERT INTO postings VALUES (?, ?, ?, ?, ?, ?)", postings)
    index.db.executemany("INSERT INTO marks VALUES (?, ?, ?)", (row for item in found for row in item.marks))
    index.db.executemany("INSERT INTO texts VALUES (?, ?)", (row for item in found for row in item.texts))
    _tally(index, found, 1)


def _unlink(index: Index, found: list[_Lookups]) -> None:
    postings = (row[:3] for row in _postings(index, found))
    index.db.executemany("DELETE FROM postings WHERE account = ? AND date = ? AND entry = ?", postings)
    marks = (row for item in found for row in item.marks)
    index.db.executemany("DELETE FROM marks WHERE name = ? AND value = ? AND entry = ?", marks)
    index.db.executemany("DELETE FROM texts WHERE entry = ?", (row[:1] for item in found for row in item.texts))
    _tally(index, found, -1)
    index.db.executemany(
        "DELETE FROM tallies WHERE kind = ? AND name = ? AND count = 0", {item.tally for item in found}
    )


def _tally(index: Index, found: list[_Lookups], sign: int) -> None:
    rows = ((*tally, count * sign) for tally, count in Counter(item.tally for item in found).items())
    index.db.executemany("INSERT INTO tallies VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + ?3", rows)


def _postings(index: Index, found: list[_Lookups]) -> list[tuple[str, str, int, int, str, str]]:
    rows = [row for item in found for row in item.postings]
    index.outdated_totals.update((row[0], row[1][:7]) for row in rows)
    return rows


def _storable(text: str) -> str:
    """SQLite refuses the lone surrogates that stand for undecodable bytes."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()
