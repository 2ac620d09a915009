"""Which file an entry belongs in, and what a new ledger consists of."""

import datetime
import os
import re

from oled_bean.store import render
from oled_bean.store.index import Index, Roots
from oled_bean.store.model import Directive, Entry

FORMAT = 1
FORMAT_RECORD = "oled-format"
BEGINNING = datetime.date(1970, 1, 1)  # the date of what has none, so that the order of ingestion leaves no trace
ACCOUNTS = "accounts.beancount"
DOCUMENTS = "documents"
SPARE_DOCUMENTS = "oled-documents"
STATE = ".oled"  # the lock and the journal of a write in progress
COMMITTING = "OLED_COMMITTING"  # tells a git hook which ledger's lock is held on its behalf
_RANKS = {"open": -2, "balance": -1}
_DATED = re.compile(r"\d{4}/\d{4}-\d\d\.beancount")

# Records that are looked up by name, not by date. Every other entry goes to its month's file.
_RECORD_FILES = {
    "oled-branch": "company.beancount",
    "oled-company": "company.beancount",
    "oled-counterparty": "company.beancount",
    "oled-period": "company.beancount",
    "oled-answer": "decisions.beancount",
    "oled-decision": "decisions.beancount",
    "oled-use": "decisions.beancount",
    "oled-file": "files.beancount",
    "oled-layout": "files.beancount",
    "oled-merchant": "merchants.beancount",
    "oled-note": "notes.beancount",
    "oled-question": "questions.beancount",
}


def home(entry: Entry) -> str:
    """The entry's file, relative to the main one."""
    if isinstance(entry, Directive):
        if entry.kind in ("open", "close", "commodity"):
            return ACCOUNTS
        if entry.kind == "custom" and entry.subject in _RECORD_FILES:
            return _RECORD_FILES[entry.subject]
    month = entry.date.isoformat()[:7]
    return f"{month[:4]}/{month}.beancount"


def documents(index: Index) -> str:
    """Where originals are kept. An adopted ledger may use the usual folder for documents of its own."""
    named = (stamp.meta.get("documents") for stamp in index.directives("custom", FORMAT_RECORD))
    return SPARE_DOCUMENTS if SPARE_DOCUMENTS in named else DOCUMENTS


def is_dated(name: str) -> bool:
    return bool(_DATED.fullmatch(name))


def order(kind: str, date: str, subject: str) -> tuple[str, int, str]:
    """Where an entry sorts in its file. Assertions hold in the morning, so they come first."""
    return date, _RANKS.get(kind, 0), subject if kind == "open" else ""


def include_pattern(folder: str, name: str) -> str:
    """Beancount reads the ledger's own folder as a glob, so one with brackets has to be spelled out."""
    if "[" not in folder:
        return name
    import glob

    return os.fsencode(glob.escape(os.path.join(folder, name))).decode(errors="replace")


def file_header(roots: Roots) -> str:
    """Beancount parses each file with its own options, so renamed roots are repeated at the top of each."""
    renamed = ((field, name) for field, name, usual in zip(Roots._fields, roots, Roots(), strict=True) if name != usual)
    return "".join(f'option "name_{field}" {render.quoted(name)}\n' for field, name in renamed)
