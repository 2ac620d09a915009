"""The ledger's write lock. SQLite's file lock serves: it works on every system, and dies with its holder."""

import contextlib
import sqlite3
import time
from collections.abc import Iterator
from pathlib import Path

from oled_bean.config import private_folder
from oled_bean.errors import Busy

WAIT_SECONDS = 60.0
_POLL_SECONDS = 0.005  # SQLite's own back-off would let a newcomer overtake whoever has waited longest


@contextlib.contextmanager
def held(state: Path) -> Iterator[None]:
    if not (state / "lock").exists():
        private_folder(state)
        (state / ".gitignore").write_text("*\n", encoding="utf-8")
    with contextlib.closing(sqlite3.connect(state / "lock", isolation_level=None, timeout=0)) as connection:
        deadline = time.monotonic() + WAIT_SECONDS
        while not _take(connection):
            if time.monotonic() > deadline:
                raise Busy(f"another process has held the ledger for {WAIT_SECONDS:g} s", "run the command again")
            time.sleep(_POLL_SECONDS)
        yield


def _take(connection: sqlite3.Connection) -> bool:
    try:
        connection.execute("PRAGMA journal_mode = OFF")
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
