"""Turn a change's pending edits into file text, and index what Beancount reads back from that text."""

import bisect
import itertools
import os
from collections.abc import Mapping
from typing import NamedTuple

from oled_bean.errors import Invalid
from oled_bean.store import beans, blocks, fill, layout, reach, render, sources, sync
from oled_bean.store.index import Index
from oled_bean.store.landing import edited_meanwhile
from oled_bean.store.model import Edit, Entry
from oled_bean.store.rewrite import rewrite
from oled_bean.store.sources import Overlay, Source
from oled_bean.store.splice import Splice, Spliced


class Pending(NamedTuple):
    """An edit that the index shows already and the text does not yet."""

    before: Entry | None
    after: Entry | None
    file: int = 0  # where `before` stands
    line: int = 0


class Flushed(NamedTuple):
    edits: dict[int, Edit]
    beans: dict[int, beans.Bean]  # the new versions as Beancount booked them
    local: bool


class Flush:
    def __init__(self, index: Index, main: str, overlay: Overlay, read: dict[str, bytes | None]) -> None:
        """Text goes to `overlay`; what each file held on disk goes to `read`."""
        self._index, self._main, self._overlay, self._read = index, main, overlay, read
        self._folder = os.path.dirname(main)
        self._sources = sources.known(index)
        self._splices: dict[str, Splice] = {}

    def run(self, pending: Mapping[int, Pending]) -> Flushed:
        self._place(pending)
        spliced = {path: splice.apply() for path, splice in self._splices.items() if path != self._main}
        for path, result in spliced.items():
            if not result.text.strip() and self._exclude(path):
                spliced[path] = result._replace(text="")
        if self._main in self._splices:
            spliced[self._main] = self._splices[self._main].apply()

        parsed: list[beans.Bean] = []
        plain = True
        for path, result in spliced.items():
            parsed += self._parse(path, result)
            plain &= self._record(path, result)
        booked = beans.book(parsed, sync.options_of(self._sources[self._main]))
        by_key = {} if booked.errors else {bean.meta.pop("__key__"): bean for bean in booked.entries}
        edits = {key: Edit(item.before, item.after) for key, item in pending.items()}
        settled = []
        for path, result in spliced.items():
            for key, line, text in result.written:
                intended = pending[key].after
                assert intended
                after = beans.ours(by_key[key], key) if by_key else intended
                edits[key] = Edit(edits[key].before, after)
                settled.append((intended, fill.Placed(after, self._sources[path].id, line, sync.digest_of(text))))
        fill.update(self._index, settled)
        versions = (entry for edit in edits.values() for entry in edit if entry)
        local = not booked.errors and reach.is_local(self._index, versions)
        if local and not plain:
            local = not sync.sync(self._index, self._main, self._overlay).whole
        return Flushed(edits, by_key, local)

    def _place(self, pending: Mapping[int, Pending]) -> None:
        paths = {source.id: path for path, source in self._sources.items()}
        arrivals: dict[str, list[tuple[tuple[str, int, str], int, str]]] = {}
        staying: dict[str, list[tuple[int, Entry]]] = {}
        for key, (before, after, file, line) in pending.items():
            if before:
                path, splice = paths[file], self._splice(paths[file])
                text = rewrite(splice.entry_at(line), before, after) if after else ""
                # Only our own month files are kept in date order; elsewhere an entry stays where its author put it.
                if after and (after.date == before.date or not layout.is_dated(self._name(path))):
                    splice.replace(line, key, text)
                    staying.setdefault(path, []).append((line, after))
                    continue
                splice.remove(line)
            if after:
                order = layout.order(after.kind, after.date.isoformat(), getattr(after, "subject", ""))
                arrivals.setdefault(layout.home(after), []).append(
                    (order, key, text if before else render.entry(after))
                )
        for name in sorted(arrivals, key=_include_order):
            path = os.path.normpath(os.path.join(self._folder, name))
            if path not in self._sources:
                self._include(path, name)
            self._insert(path, sorted(arrivals[name]), staying.get(path, []))

    def _insert(
        self, path: str, arrivals: list[tuple[tuple[str, int, str], int, str]], staying: list[tuple[int, Entry]]
    ) -> None:
        """Each goes above the first entry that sorts after it."""
        query = "SELECT line, kind, date, subject FROM entries WHERE file = ? AND line > 0"
        rows = self._index.db.execute(query, (self._sources[path].id,)).fetchall()
        rows += [(line, entry.kind, entry.date.isoformat(), getattr(entry, "subject", "")) for line, entry in staying]
        rows.sort()
        latest = list(itertools.accumulate((layout.order(*row[1:]) for row in rows), max))
        splice = self._splice(path)
        for order, key, text in arrivals:
            position = bisect.bisect_right(latest, order)
            splice.insert(rows[position][0] if position < len(rows) else splice.end, key, text)

    def _splice(self, path: str) -> Splice:
        if path not in self._splices:
            content = sources.snapshot(path, self._overlay).content
            if blocks.fingerprint(content) != self._sources[path].digest:
                raise edited_meanwhile(path)
            self._read.setdefault(path, content)
            self._splices[path] = Splice(blocks.decode(content))
        return self._splices[path]

    def _name(self, path: str) -> str:
        return os.path.relpath(path, self._folder).replace(os.sep, "/")

    def _include(self, path: str, name: str) -> None:
        """Start a file, and have the main one include it unless a glob does already."""
        if os.path.exists(path) and path not in self._overlay and os.path.getsize(path):
            raise Invalid(f"{path} exists, but the ledger does not include it", "include that file, or move it away")
        self._read.setdefault(path, b"" if os.path.exists(path) else None)
        header = layout.file_header(self._index.roots)
        self._splices[path] = Splice(header.replace("\n", self._splice(self._main).newline))
        id = max(source.id for source in self._sources.values()) + 1
        globs = [(os.path.dirname(at), pattern) for at, source in self._sources.items() for pattern in source.includes]
        self._sources[path] = Source(id, path, "", 0, True, [], header, [])
        if any(sources.covers(folder, pattern, path) for folder, pattern in globs):
            return
        pattern, main = layout.include_pattern(self._folder, name), self._splice(self._main)
        lines = main.lines_starting('include "')
        later = (number for number, line in lines if _include_order(line.split('"')[1]) > _include_order(name))
        main.insert(next(later, lines[-1][0] + 1 if lines else main.end), 0, f"include {render.quoted(pattern)}\n")
        self._set_includes([*self._sources[self._main].includes, pattern])

    def _exclude(self, path: str) -> bool:
        """Drop the include of a month that has become empty."""
        name = self._name(path)
        pattern = layout.include_pattern(self._folder, name)
        includes = self._sources[self._main].includes
        if not layout.is_dated(name) or pattern not in includes:
            return False
        main = self._splice(self._main)
        for number, _ in main.lines_starting(f"include {render.quoted(pattern)}"):
            main.remove(number)
            self._set_includes([other for other in includes if other != pattern])
            self._overlay[path] = None
            return True
        return False

    def _set_includes(self, includes: list[str]) -> None:
        self._sources[self._main] = self._sources[self._main]._replace(includes=includes)

    def _parse(self, path: str, result: Spliced) -> list[beans.Bean]:
        """What Beancount makes of the new text, which must be exactly one entry for each that was written."""
        if not result.written:
            return []
        loaded = beans.parse(self._sources[path].settings + "".join(item.text for item in result.written), path)
        first = self._sources[path].settings.count("\n")
        errors = [error for error in map(beans.problem, loaded.errors) if error.line > first]
        if errors or len(loaded.entries) != len(result.written):
            reason = errors[0].message if errors else "an entry was not understood"
            raise Invalid(f"Beancount refuses the change: {reason}", "correct that value and try again")
        in_order = sorted(loaded.entries, key=lambda bean: bean.meta["lineno"])
        for bean, item in zip(in_order, result.written, strict=True):
            bean.meta["__key__"] = item.key
        return in_order

    def _record(self, path: str, result: Spliced) -> bool:
        """Note the file's new content. Returns False if the file has to be parsed whole to be sure of it."""
        source = self._sources[path]
        if not result.text and self._overlay.get(path, b"") is None:
            sources.forget(self._index, source)
            return True
        content = self._overlay[path] = blocks.encode(result.text)
        rows = self._index.db.execute("SELECT line, key FROM entries WHERE file = ? AND line > 0", (source.id,))
        fill.move(self._index, [(new, key) for line, key in rows.fetchall() if (new := result.moved(line)) != line])
        plain = not source.problems and not blocks.pushes_context(result.text)
        digest = blocks.fingerprint(content) if plain else 0
        sources.remember(self._index, source._replace(stamp="", digest=digest, racy=True))
        return plain


def _include_order(name: str) -> tuple[bool, str]:
    """Named files first, as they come; then the months in order."""
    tail = "/".join(name.split("/")[-2:])
    return (True, tail) if layout.is_dated(tail) else (False, "")
