"""A ledger on disk: `read` for a consistent view, `change` for the one way to write."""

import contextlib
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

from oled_bean.config import INDEX_NAME
from oled_bean.errors import IndexDiscarded, NotReady
from oled_bean.store import database, layout, sources, vetting
from oled_bean.store.index import Index
from oled_bean.store.model import Problem

if TYPE_CHECKING:
    from oled_bean.store.change import Change


class Store:
    """With `dry_run`, changes are validated and see each other, but end up in `previews` instead of on disk."""

    def __init__(
        self,
        main: Path,
        index_path: Path,
        guard: Callable[[Change], None] | None = None,
        *,
        dry_run: bool = False,
        vet: vetting.Vet | None = None,
    ) -> None:
        self.main = main
        self.folder = main.parent
        self.dry_run = dry_run
        self.previews: dict[str, tuple[bytes | None, bytes | None]] = {}
        self.warnings: list[str] = []
        self._index_path = index_path
        self._guard = guard
        self._vet = vet
        self._opened: Index | None = None
        self._change: Change | None = None
        self._dry_lock = contextlib.ExitStack()
        self._turn = threading.RLock()
        self._locked = False
        # A git hook of our own commit: the files are complete, and waiting for the lock would be waiting for itself.
        self._in_hook = os.environ.get(layout.COMMITTING) == str(self.folder)

    @contextlib.contextmanager
    def read(self, *, partial: bool = False) -> Iterator[Index]:
        """The ledger as its files are now. Unless `partial`, this refuses while a syntax error hides postings."""
        with self._turn, self._explained():
            if self._opened and self._opened.db.in_transaction:
                yield self._opened
                return
            try:
                index = self._scratch() if self._in_hook else self._snapshot()
            except OSError, sqlite3.OperationalError:
                index = self._scratch()
            try:
                _refuse_newer_format(index)
                if not partial and (hiding := [problem for problem in index.problems() if problem.hides]):
                    raise hiding[0].refusal()
                yield index
            finally:
                index.db.rollback()

    @contextlib.contextmanager
    def change(self, message: str) -> Iterator[Change]:
        """Write whatever the block does as one commit. Inside another change, it becomes part of that one."""
        from oled_bean.store.change import Change

        with self._turn, self._explained():
            if self._change:
                with self._change.attempt():
                    yield self._change
                return
            with self._then() as sequels, self._writing() as index:
                _refuse_newer_format(index)
                earlier = {path: new for path, (_, new) in self.previews.items()}
                change = self._change = Change(index, self.main, message, earlier)
                change.dry_run, change.sequels = self.dry_run, sequels
                try:
                    yield change
                    files = change.finish()
                    if self._guard and change.edits:
                        self._guard(change)
                finally:
                    self._change = None
                if self.dry_run:
                    self.previews |= {path: (self.previews.get(path, pair)[0], pair[1]) for path, pair in files.items()}
                elif files and (warning := change.land(files)):
                    self.warnings.append(warning)
                change.landed = not self.dry_run

    def check(self) -> list[Problem]:
        """Beancount's verdict on the whole ledger."""
        from oled_bean.store import beans, sync

        with self._turn, self._explained(), self.locked():
            whole = sync.load(str(self.main), {}, checked=True)
        return [*whole.missing, *map(beans.problem, whole.errors)]

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        """Hold the write lock, with any interrupted change finished first."""
        from oled_bean.store import lock

        if self._locked or self._in_hook:
            yield
            return
        if not self.main.is_file():
            raise NotReady(f"there is no ledger at {self.main}", "create it with `oled config --init`")
        with lock.held(self.folder / layout.STATE):
            self._locked = True
            try:
                if self._was_interrupted():
                    from oled_bean.store import landing

                    landing.recover(self.main)
                yield
            finally:
                self._locked = False

    def close(self) -> None:
        if self._opened:
            self._opened.db.close()
        self._opened = None
        self._dry_lock.close()

    @contextlib.contextmanager
    def _then(self) -> Iterator[list[Callable[[Store], object]]]:
        """What must follow a change whether it lands or not, such as queueing the decision that it lacked."""
        sequels: list[Callable[[Store], object]] = []
        try:
            yield sequels
        finally:
            for sequel in sequels:
                sequel(self)

    def _snapshot(self) -> Index:
        """An open read transaction on an index that matches the files."""
        index = self._index()
        index.db.execute("BEGIN")
        settled = None if self._was_interrupted() else sources.unchanged(index, str(self.main))
        if settled is None:
            index.db.rollback()
            with self.locked():
                index = self._refreshed()
                index.db.execute("BEGIN")
                index.fact("main")  # the snapshot begins with the first query
        elif settled:
            # Saving the stamps spares later reads a look at the content. Not worth waiting for, or failing over.
            with contextlib.suppress(sqlite3.OperationalError):
                for source in settled:
                    sources.remember(index, source)
                index.db.commit()
                index.db.execute("BEGIN")
        return index

    def _scratch(self) -> Index:
        """Where the disk is read-only or full, a read still works, on an index in memory."""
        from oled_bean.store import sync

        self.close()
        if self._was_interrupted() and not self._in_hook:
            hint = "free some disk space or check the folder's permissions, then run the command again"
            raise NotReady(f"an interrupted change in {self.folder} cannot be finished", hint)
        index = Index(sqlite3.connect(":memory:", isolation_level=None))
        database.prepare(index.db, self._index_path)
        index.db.execute("BEGIN")
        sync.sync(index, str(self.main), {})
        return index

    @contextlib.contextmanager
    def _writing(self) -> Iterator[Index]:
        if self._in_hook:
            raise NotReady("a git hook cannot change the ledger that is being committed", "let the hook only check")
        if self.dry_run and not self._locked:
            self._dry_lock.enter_context(self.locked())
        with self.locked():
            index = self._index()
            if index.db.in_transaction and not self.dry_run:
                raise RuntimeError("a change cannot begin inside a read")
            if not self.previews:
                index.db.rollback()
                index = self._refreshed()
                index.db.execute("BEGIN IMMEDIATE")
            index.db.execute("PRAGMA cache_size = -49152")  # a large batch would otherwise spill to disk as it goes
            index.db.execute("SAVEPOINT change")
            try:
                yield index
            except BaseException:
                index.outdated_totals.clear()
                if self.previews and index.db.in_transaction:
                    index.db.execute("ROLLBACK TO change")
                else:
                    index.db.rollback()
                raise
            if not self.dry_run:
                # The change has landed. An index that cannot follow is merely behind, and catches up next time.
                with contextlib.suppress(sqlite3.OperationalError):
                    index.db.commit()
                index.db.rollback()

    def _refreshed(self) -> Index:
        """The index, level with the files. The caller holds the lock."""
        index = self._index()
        index.db.execute("BEGIN IMMEDIATE")
        try:
            settled = sources.unchanged(index, str(self.main))
            if settled is None:
                from oled_bean.store import sync

                sync.sync(index, str(self.main), {})
            for source in settled or ():
                sources.remember(index, source)
            index.db.commit()
        finally:
            index.outdated_totals.clear()
            index.db.rollback()
        return index

    def _index(self) -> Index:
        if self._opened is None:
            try:
                self._opened = Index(self._connect())
            except sqlite3.DatabaseError as error:
                self._discard(error)
                self._opened = Index(self._connect())
        return self._opened

    def _connect(self) -> sqlite3.Connection:
        connection = database.connect(self._index_path)
        if not database.is_current(connection):
            with self.locked():
                if not database.is_current(connection):
                    database.prepare(connection, self._index_path)
        return connection

    def _discard(self, error: sqlite3.Error) -> None:
        """Delete a damaged index. A file that was never recognised as ours is deleted only under our own name."""
        if not database.is_damage(error):
            raise error
        if not self._opened and self._index_path.name != INDEX_NAME:
            raise database.foreign(self._index_path)
        self.close()
        database.discard(self._index_path)

    def _was_interrupted(self) -> bool:
        state = self.folder / layout.STATE
        return (state / "journal").exists() or (self._locked and (state / "journal.draft").exists())

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        """Faults of the disk, as errors that say what to do. Every entry point passes here, so it also vets plugins."""
        try:
            with vetting.by(self._vet):
                yield
        except sqlite3.DatabaseError as error:
            if database.is_damage(error):
                self._discard(error)
                raise IndexDiscarded(
                    "the index was damaged, and has been discarded", "run the command again"
                ) from error
            if getattr(error, "sqlite_errorcode", 1) & 0xFF not in database.DISK_FAULTS:
                raise
            hint = "free some disk space or check the folders' permissions, then run the command again"
            raise NotReady(f"cannot write to {self.folder} or {self._index_path}: {error}", hint) from error


def _refuse_newer_format(index: Index) -> None:
    for stamp in index.directives("custom", layout.FORMAT_RECORD):
        version = stamp.values[0] if stamp.values else None
        if isinstance(version, Decimal) and version > layout.FORMAT:
            raise NotReady(f"this ledger is in format {version}, which a later oled-bean wrote", "upgrade oled-bean")
