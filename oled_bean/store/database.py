"""The index's SQLite file: its schema, and how it is opened, recognised and thrown away."""

import sqlite3
from pathlib import Path

from oled_bean.config import private_folder
from oled_bean.errors import NotReady

APPLICATION_ID = 0x6F6C6564  # "oled"
SCHEMA_VERSION = 2  # raise it whenever the tables or what fills them change; older indexes are rebuilt
TABLES = {
    "facts": "(name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID",
    "files": "(id INTEGER PRIMARY KEY, path BLOB UNIQUE, stamp TEXT, digest INT, racy, includes, settings, problems)",
    # `subject` is a transaction's payee, or else its narration. An entry that a plugin made has file 0.
    "entries": "(key INTEGER PRIMARY KEY, file INT, line INT, digest INT, kind, date, subject, id, body)",
    "postings": "(account, date, entry INT, position INT, currency, number TEXT,"
    " PRIMARY KEY (account, date, entry, position)) WITHOUT ROWID",
    # Text metadata by series name, tags as "#" and links as "^".
    "marks": "(name, value, entry INT, PRIMARY KEY (name, value, entry)) WITHOUT ROWID",
    "texts": "(entry INTEGER PRIMARY KEY, text)",
    # How many transactions each payee has, with "" for none, and how many directives each subject.
    "tallies": "(kind, name, count INT, PRIMARY KEY (kind, name)) WITHOUT ROWID",
    "totals": "(account, month, currency, debits TEXT, credits TEXT, count INT,"
    " PRIMARY KEY (account, month, currency)) WITHOUT ROWID",
}
DISK_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
INDEXES = {
    "by_file": "entries (file)",
    "by_date": "entries (kind, date, id)",
    "by_subject": "entries (kind, subject, date)",
    "by_id": "entries (id)",
}


def connect(path: Path) -> sqlite3.Connection:
    private_folder(path.parent)
    if not path.exists():
        path.touch(mode=0o600)
    connection = sqlite3.connect(path, isolation_level=None, timeout=30, check_same_thread=False)
    connection.execute("PRAGMA synchronous = NORMAL")
    return connection


def is_current(connection: sqlite3.Connection) -> bool:
    stamp = [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")]
    return stamp == [APPLICATION_ID, SCHEMA_VERSION]


def prepare(connection: sqlite3.Connection, path: Path) -> None:
    """Give a new or outdated index empty tables. The caller holds the ledger's lock."""
    tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
    if tables and connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise foreign(path)
    connection.execute("PRAGMA journal_mode = WAL")
    statements = [
        *(f'DROP TABLE "{name}"' for name in tables),
        *(f"CREATE TABLE {name} {columns}" for name, columns in TABLES.items()),
        *(f"CREATE INDEX {name} ON {columns}" for name, columns in INDEXES.items()),
        f"PRAGMA application_id = {APPLICATION_ID}",
        f"PRAGMA user_version = {SCHEMA_VERSION}",
    ]
    connection.executescript(f"BEGIN; {'; '.join(statements)}; COMMIT")


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def discard(path: Path) -> None:
    for suffix in ("", "-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def foreign(path: Path) -> NotReady:
    return NotReady(
        f"{path} is not an oled index, so it was left alone",
        "choose another path with `oled config --db PATH`, or move that file away",
    )
