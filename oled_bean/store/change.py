"""One write to the ledger. Its edits show in the index at once, and reach the files together or not at all."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, cast

from oled_bean.errors import Invalid
from oled_bean.redact import shortened
from oled_bean.store import beans, fill, landing, model, sources, sync, validate
from oled_bean.store.flush import Flush, Pending
from oled_bean.store.git import CHANGE_TRAILER, UNDO_TRAILER
from oled_bean.store.index import Index
from oled_bean.store.model import Directive, Edit, Entry, Transaction
from oled_bean.store.sources import Overlay

if TYPE_CHECKING:
    from oled_bean.store.store import Store


class Change:
    """Made by `Store.change`. Entries passed to `replace` and `remove` must have been read from `index`."""

    def __init__(self, index: Index, main: Path, message: str, earlier: Overlay) -> None:
        self.index = index
        self.main = main
        self.message = message  # the commit's subject
        self.undoable = True  # False makes `oled undo` pass over it
        self.undoes: str | None = None  # the commit that it reverts
        self.reasons: set[str] = set()  # what the guards should know, such as "statement"
        self.dry_run = False
        self.landed = False
        self.sequels: list[Callable[[Store], object]] = []  # run once the change has landed or been refused
        self._earlier = earlier  # a dry run's earlier changes
        self._overlay: Overlay = dict(earlier)
        self._read: dict[str, bytes | None] = {}
        self._untracked: set[str] = set()
        self._pending: dict[int, Pending] = {}
        self._history: list[tuple[int, Pending | None]] = []
        self._edits: dict[int, Edit] = {}
        self._booked: dict[int, beans.Bean] = {}
        self._local = True
        self._next_key = fill.next_key(index)

    @property
    def edits(self) -> list[Edit]:
        """What the change does to entries. Complete once it is finished, which is when guards see it."""
        return [edit for edit in self._edits.values() if edit.before or edit.after]

    def add[E: (Transaction, Directive)](self, entry: E) -> E:
        """Add an entry to the file where it belongs. A transaction with no id gets a random one."""
        return self.add_all([entry])[0]

    def add_all[E: (Transaction, Directive)](self, entries: Iterable[E]) -> list[E]:
        added = [cast(E, self._keyed(entry)) for entry in entries]
        fill.put(self.index, [fill.Placed(entry, 0) for entry in added])
        for entry in added:
            self._note(entry.key, Pending(None, entry))
        return added

    def replace[E: (Transaction, Directive)](self, entry: E) -> E:
        """Store a new version, made with `_replace` on the latest one. Only the text that differs is rewritten."""
        implied = entry.kind == "open" and entry.key not in self._pending and not self.index.location(entry)
        if implied and (made := self.index.entry(entry.key)):
            # A plugin such as auto_accounts opened it, and yields to a written line.
            if made == entry:
                return entry
            fill.drop(self.index, [made])
            return self.add(entry)
        current, pending = self._current(entry)
        if isinstance(entry, Transaction):
            entry = entry._replace(id=fill.transaction_id(entry))
        if current != entry:
            fill.update(self.index, [(current, fill.Placed(entry, 0))])
            self._note(entry.key, pending._replace(after=entry))
        return entry

    def remove(self, entry: Entry) -> None:
        current, pending = self._current(entry)
        fill.drop(self.index, [current])
        self._note(entry.key, pending._replace(after=None))

    def read(self, path: str | Path) -> bytes | None:
        """A file as this change has left it so far. A relative path is inside the ledger's folder."""
        name = self._path(path)
        if name.endswith(self.main.suffix):
            self._flush()
        if name in self._overlay:
            return self._overlay[name]
        return self._read.setdefault(name, landing.read(name))

    def write(self, files: dict[str | Path, bytes | None], *, tracked: bool = True) -> None:
        """Set whole files; None deletes one. Writing a Beancount file makes the keys of entries read so far stale."""
        names = {self._path(path): content for path, content in files.items()}
        in_ledger = tracked and bool(names.keys() & sources.known(self.index).keys())
        if in_ledger:
            self._flush()
        for name, content in names.items():
            self._read.setdefault(name, self._overlay[name] if name in self._overlay else landing.read(name))
            self._overlay[name] = content
        if not tracked:
            self._untracked.update(names)
        if in_ledger:
            problems = len(self.index.problems())
            synced = sync.sync(self.index, str(self.main), self._overlay)
            self._absorb({cast(Entry, edit.before or edit.after).key: edit for edit in synced.edits})
            self._local &= not synced.whole and len(self.index.problems()) <= problems

    @contextlib.contextmanager
    def attempt(self) -> Iterator[Change]:
        """If the block raises, take back its edits of entries and keep the earlier ones."""
        mark, history = len(self._history), self._history
        self.index.update_totals()
        self.index.db.execute("SAVEPOINT attempt")
        try:
            yield self
        except Exception as error:
            if history is not self._history:
                raise RuntimeError("an attempt cannot take back the writing of a whole file") from error
            self.index.db.execute("ROLLBACK TO attempt")
            while len(history) > mark:
                key, previous = history.pop()
                if previous:
                    self._pending[key] = previous
                else:
                    del self._pending[key]
            raise
        finally:
            if self.index.db.in_transaction:
                self.index.db.execute("RELEASE attempt")

    def finish(self) -> dict[str, tuple[bytes | None, bytes | None]]:
        """Render and validate. Returns each file that changes, as it was and as it will be."""
        self._flush()
        files = {
            path: (old, self._overlay[path]) for path, old in self._read.items() if self._overlay.get(path, old) != old
        }
        if self._edits or not self._local:
            self._refuse_if_unreadable()
            self._validate()
        self.index.update_totals()
        return files

    def land(self, files: dict[str, tuple[bytes | None, bytes | None]]) -> str | None:
        subject = shortened(" ".join("".join(c if c.isprintable() else " " for c in self.message).split()), 100)
        trailers = f"{CHANGE_TRAILER}: {'undoable' if self.undoable else 'final'}\n"
        trailers += f"{UNDO_TRAILER}: {self.undoes}\n" if self.undoes else ""
        return landing.land(self.main, files, self._untracked, f"{subject}\n\n{trailers}")

    def _validate(self) -> None:
        main = str(self.main)
        if self._local:
            edits = {key: edit for key, edit in self._edits.items() if edit.before or edit.after}
            validate.check_slice(self.index, edits, self._booked, sync.options_of(sources.known(self.index)[main]))
            return
        whole = sync.rebuild(self.index, main, self._overlay, checked=True)
        if whole.errors or whole.missing:
            before = sync.load(main, self._earlier, checked=True)
            validate.refuse_new(whole.errors, before.errors)
            if len(whole.missing) > len(before.missing):
                raise Invalid(
                    f"the ledger would not pass bean-check: {whole.missing[-1].message}", "nothing was written"
                )

    def _refuse_if_unreadable(self) -> None:
        """An entry that Beancount could not read may be the very one that this change would double or contradict."""
        problems = [problem for problem in self.index.problems() if problem.hides]
        versions = (entry for edit in self.edits for entry in edit if entry)
        touched = {"*", *(account for entry in versions for account in model.accounts_of(entry))} if problems else set()
        for problem in problems:
            if touched.intersection(problem.hides):
                raise problem.refusal()

    def _flush(self) -> None:
        pending = {key: item for key, item in self._pending.items() if item.before or item.after}
        self._pending, self._history = {}, []
        if pending:
            with sync.paused_collector():
                flushed = Flush(self.index, str(self.main), self._overlay, self._read).run(pending)
            self._absorb(flushed.edits)
            self._booked |= flushed.beans
            self._local &= flushed.local

    def _absorb(self, edits: dict[int, Edit]) -> None:
        for key, edit in edits.items():
            self._edits[key] = Edit(self._edits.get(key, edit).before, edit.after)
            self._booked.pop(key, None)
        self._next_key = max(self._next_key, fill.next_key(self.index))

    def _keyed(self, entry: Entry) -> Entry:
        self._next_key += 1
        if isinstance(entry, Directive):
            return entry._replace(key=self._next_key - 1)
        id = model.text(entry.meta, "id") or "tx:" + os.urandom(8).hex()
        return entry._replace(meta={"id": id, **entry.meta}, id=id, key=self._next_key - 1)

    def _current(self, entry: Entry) -> tuple[Entry, Pending]:
        """The entry as the index has it now, and the record of its edit."""
        pending = self._pending.get(entry.key)
        current = pending.after if pending else self.index.entry(entry.key)
        if current is None:
            raise LookupError(f"entry {entry.key} is not in the ledger")
        if pending is None:
            file, line = self.index.db.execute("SELECT file, line FROM entries WHERE key = ?", (entry.key,)).fetchone()
            if not file:
                hint = "change the line that it comes from, in an editor"
                raise Invalid(f"the entry of {entry.date} is made by a pad or a plugin, and has no text to edit", hint)
            pending = Pending(current, current, file, line)
        return current, pending

    def _note(self, key: int, pending: Pending) -> None:
        self._history.append((key, self._pending.get(key)))
        self._pending[key] = pending

    def _path(self, path: str | Path) -> str:
        return os.path.normpath(self.main.parent / path)
