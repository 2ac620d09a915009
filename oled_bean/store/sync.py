"""Bring the index up to date with the files: one changed file alone where that is enough, else everything."""

import contextlib
import gc
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from oled_bean.store import beans, blocks, fill, reach, sources
from oled_bean.store.index import Index, Roots
from oled_bean.store.model import Edit, Entry, Problem, Transaction
from oled_bean.store.sources import Overlay, Source

OUR_PLUGINS = "oled_bean.plugins."
_ACCOUNT = re.compile(r"[^\W\d_a-z][\w-]*(?::[^\s:\";]+)+")
_HIDES_ANYTHING = re.compile(r"^(?:<{7}|={7}|>{7}|\ufeff?\s*include\b)", re.MULTILINE)


class Parsed(NamedTuple):
    source: Source
    text: str
    loaded: beans.Loaded


class Synced(NamedTuple):
    edits: list[Edit]
    whole: bool  # whether it took a full load


def sync(index: Index, main: str, overlay: Overlay) -> Synced:
    """Index whatever differs from the index's record of it."""
    records = sources.known(index) if index.fact("main") == main else {}
    with paused_collector():
        parsed, paths, missing = _scan(main, records, overlay)
        edits: list[Edit] = []
        local = bool(records) and (main not in parsed or parsed[main].source.settings == records[main].settings)
        if local:
            edits, local = _sync_files(index, main, records, parsed, paths)
        if local:
            fill.set_fact(index, "missing", missing)
        elif records:
            rebuild(index, main, overlay)
        else:
            _fill_all(index, main, _load(parsed, missing, checked=False))
    index.update_totals()
    return Synced(edits, not local)


class Whole(NamedTuple):
    """A full load."""

    parsed: dict[str, Parsed]
    missing: list[Problem]
    unbooked: list[Any]  # errors that cost an entry
    loaded: beans.Loaded

    @property
    def errors(self) -> list[Any]:
        return [
            *(error for file in self.parsed.values() for error in file.loaded.errors),
            *self.unbooked,
            *self.loaded.errors,
        ]


def load(main: str, overlay: Overlay, *, checked: bool) -> Whole:
    """Everything, as Beancount sees it. Unless `checked`, steps that only find errors are left out."""
    with paused_collector():
        parsed, _, missing = _scan(main, {}, overlay)
        return _load(parsed, missing, checked=checked)


def rebuild(index: Index, main: str, overlay: Overlay, *, checked: bool = False) -> Whole:
    with paused_collector():
        whole = load(main, overlay, checked=checked)
        _fill_all(index, main, whole)
    return whole


def options_of(source: Source) -> beans.Options:
    return beans.parse(source.settings, source.path).options


@contextlib.contextmanager
def paused_collector() -> Iterator[None]:
    """Loading makes millions of objects and no cycles; looking for cycles would take a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _scan(
    main: str, records: dict[str, Source], overlay: Overlay
) -> tuple[dict[str, Parsed], list[str], list[Problem]]:
    """Parse the files that are new or changed. Fresher stamps of the others go into `records`."""
    parsed: dict[str, Parsed] = {}
    last_id = max((record.id for record in records.values()), default=0)

    def includes_of(path: str) -> Sequence[str]:
        record = records.get(path)
        if record and (current := sources.recheck(record, overlay)):
            records[path] = current
            return current.includes
        content, stamp, racy = sources.snapshot(path, overlay)
        text = blocks.decode(content)
        loaded = beans.parse(text, path)
        problems = [_problem(error, text) for error in loaded.errors]
        id = record.id if record else last_id + len(parsed) + 1
        includes = list(loaded.options["include"])
        source = Source(id, path, stamp, blocks.fingerprint(content), racy, includes, blocks.settings(text), problems)
        parsed[path] = Parsed(source, text, loaded)
        return includes

    return parsed, *sources.walk(main, includes_of, overlay)


def _sync_files(
    index: Index, main: str, records: dict[str, Source], parsed: dict[str, Parsed], paths: list[str]
) -> tuple[list[Edit], bool]:
    """Index the entries that differ. Returns them, and whether that was enough."""
    removed: list[Entry] = []
    fresh: list[beans.Bean] = []
    places: dict[tuple[str, int], tuple[int, int]] = {}
    for path in records.keys() - set(paths):
        removed += index.entries("WHERE e.file = ?", records[path].id)
        sources.forget(index, records.pop(path))
    for path, file in parsed.items():
        indexed: dict[int, list[tuple[int, int]]] = defaultdict(list)
        query = "SELECT digest, line, key FROM entries WHERE file = ? ORDER BY line DESC"
        for digest, line, key in index.db.execute(query, (file.source.id,)):
            indexed[digest].append((line, key))
        moved, digests = [], _digests(file)
        for bean in file.loaded.entries:
            line = bean.meta["lineno"]
            if same := indexed.get(digests[line]):
                old_line, key = same.pop()
                moved += [(line, key)] if line != old_line else []
            else:
                fresh.append(bean)
                places[path, line] = (file.source.id, digests[line])
        fill.move(index, moved)
        removed += [entry for left in indexed.values() for _, key in left if (entry := index.entry(key))]
        records[path] = file.source
    for record in records.values():
        sources.remember(index, record)

    booked = beans.book(fresh, options_of(records[main]))
    first_key = fill.next_key(index)
    placed = []
    for key, bean in enumerate(() if booked.errors else booked.entries, first_key):
        file_id, digest = places[bean.meta["filename"], bean.meta["lineno"]]
        placed.append(fill.Placed(beans.ours(bean, key), file_id, bean.meta["lineno"], digest))
    fill.drop(index, removed)
    fill.put(index, placed)
    added = [item.entry for item in placed]
    edits = [Edit(entry, None) for entry in removed] + [Edit(None, entry) for entry in added]
    unbooked_before = bool(parsed) and index.fact("unbooked")
    return edits, not booked.errors and not unbooked_before and (not edits or reach.is_local(index, removed + added))


def _load(parsed: dict[str, Parsed], missing: list[Problem], *, checked: bool) -> Whole:
    booked = beans.combine([file.loaded for file in parsed.values()])
    booked.options["include"] = sorted(parsed)
    loaded = booked._replace(errors=[])
    has_pads = any(type(bean).__name__ == "Pad" for bean in booked.entries)
    if checked or has_pads or _has_foreign_plugins(booked.options):
        loaded = beans.run_plugins(booked)
    if checked:
        loaded.errors.extend(beans.validate(loaded.entries, loaded.options))
    return Whole(parsed, missing, booked.errors, loaded)


def _fill_all(index: Index, main: str, whole: Whole) -> None:
    first_key = fill.next_key(index)
    fill.clear(index)
    digests = {path: _digests(file) for path, file in whole.parsed.items()}
    kinds = {
        path: {bean.meta["lineno"]: type(bean) for bean in file.loaded.entries} for path, file in whole.parsed.items()
    }
    placed = []
    for key, bean in enumerate(whole.loaded.entries, first_key):
        path, line = bean.meta.get("filename"), bean.meta.get("lineno")
        if path in kinds and kinds[path].get(line) is type(bean):
            del kinds[path][line]  # whatever else claims this line was made by a plugin
            placed.append(fill.Placed(beans.ours(bean, key), whole.parsed[path].source.id, line, digests[path][line]))
        elif type(bean).__name__ != "Document":  # those found in a folder come and go unseen
            placed.append(fill.Placed(beans.ours(bean, key), 0))
    index.db.execute("PRAGMA cache_size = -131072")
    fill.put(index, placed)
    for path, file in whole.parsed.items():
        unbooked = [_problem(error, file.text) for error in whole.unbooked if error.source.get("filename") == path]
        sources.remember(index, file.source._replace(problems=[*file.source.problems, *unbooked]))
    options = whole.loaded.options
    transactions = (item.entry for item in placed if isinstance(item.entry, Transaction))
    facts = {
        "main": main,
        "missing": whole.missing,
        "unbooked": bool(whole.unbooked),
        "roots": [options[f"name_{root}"] for root in Roots._fields],
        "foreign_plugins": _has_foreign_plugins(options),
        "lots": sorted({(p.account, p.currency) for entry in transactions for p in entry.postings if p.cost}),
    }
    for name, value in facts.items():
        fill.set_fact(index, name, value)
    index.update_totals()


def _has_foreign_plugins(options: beans.Options) -> bool:
    raw = options["plugin_processing_mode"] != "default"
    return raw or any(not name.startswith(OUR_PLUGINS) for name, _ in options["plugin"])


def digest_of(text: str) -> int:
    return blocks.fingerprint(blocks.encode(text))


def _digests(file: Parsed) -> dict[int, int]:
    """Each entry's line, and a checksum of everything that decides how it parses."""
    texts = dict(blocks.numbered(file.text))
    # With pushed tags or a syntax error about, equal text may parse differently, so the result counts too.
    plain = not blocks.pushes_context(file.text) and not file.loaded.errors
    return {
        (line := bean.meta["lineno"]): digest_of(texts.get(line, "") + ("" if plain else _unplaced(bean)))
        for bean in file.loaded.entries
    }


def _unplaced(bean: beans.Bean) -> str:
    meta = sorted((key, str(value)) for key, value in bean.meta.items() if key not in ("filename", "lineno"))
    return repr((meta, sorted(getattr(bean, "tags", None) or ()), len(getattr(bean, "postings", ()))))


def _problem(error: Any, text: str) -> Problem:
    """An error of parsing or booking, with the accounts named in the paragraph around it."""
    problem = beans.problem(error)
    lines = text.split("\n")
    start = end = min(max(problem.line - 1, 0), len(lines) - 1)
    while start > 0 and lines[start - 1].strip():
        start -= 1
    while end < len(lines) and (lines[end].strip() or end == start):
        end += 1
    paragraph = "\n".join(lines[start:end])
    unsure = _HIDES_ANYTHING.search(paragraph) or paragraph.count('"') % 2
    return problem._replace(hides=["*"] if unsure else sorted(set(_ACCOUNT.findall(paragraph))))
