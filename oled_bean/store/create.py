"""The files of a new ledger."""

import os
from decimal import Decimal
from pathlib import Path

from oled_bean.config import private_folder
from oled_bean.store import landing, layout, lock, render
from oled_bean.store.git import CHANGE_TRAILER, Git
from oled_bean.store.model import Directive

PLUGIN = "oled_bean.plugins.rules"
PLUGIN_LINE = f'plugin "{PLUGIN}"\n'
# `3.00 USD @@ 1000 JPY` is off by 1e-25 once Beancount has divided, and whole numbers get no tolerance. With fewer
# digits than these, Beancount would also round amounts that are left out to it, and fill in -100.000000 JPY.
TOLERANCE_LINE = 'option "inferred_tolerance_default" "*:0.0000011111"\n'
TITLE_LINE = 'option "title" "Ledger"\n'
QUERIES = "queries.beancount"
IGNORED = f"""\
# Original statements stay on this machine, since repositories get pushed.
/{layout.DOCUMENTS}/*
!/{layout.DOCUMENTS}/.keep
*.picklecache
"""


def records(documents: str = layout.DOCUMENTS) -> str:
    """The dated lines of every main file, new or adopted. Signatures are bound to the identity in the first."""
    meta = {"ledger": os.urandom(16).hex()} | ({} if documents == layout.DOCUMENTS else {"documents": documents})
    lines = [Directive("custom", layout.BEGINNING, layout.FORMAT_RECORD, (Decimal(layout.FORMAT),), meta)]
    lines.append(Directive("custom", layout.BEGINNING, "fava-extension", ("oled_bean.fava",)))
    return "".join(map(render.entry, lines))


def create(main: Path, currency: str | None) -> None:
    """Start a ledger and its repository, unless the main file is there already."""
    folder = main.parent
    private_folder(folder)
    with lock.held(folder / layout.STATE):
        landing.recover(main)
        if main.exists():
            return
        Git.start(folder)
        wanted = {
            ".gitignore": IGNORED,
            f"{layout.DOCUMENTS}/.keep": "",
            layout.ACCOUNTS: "; The chart of accounts. Each is opened when it is first used.\n",
            QUERIES: Path(__file__).with_name("queries.txt").read_text(encoding="utf-8"),
            main.name: _main_text(str(folder), currency),
        }
        files = {
            str(folder / name): (None, text.encode()) for name, text in wanted.items() if not (folder / name).exists()
        }
        landing.land(main, files, set(), f"Start the ledger\n\n{CHANGE_TRAILER}: final\n")


def _main_text(folder: str, currency: str | None) -> str:
    options = {"operating_currency": currency, "documents": layout.DOCUMENTS}
    lines = "".join(f'option "{name}" "{value}"\n' for name, value in options.items() if value)
    patterns = (layout.include_pattern(folder, name) for name in (layout.ACCOUNTS, QUERIES))
    includes = "".join(f"include {render.quoted(pattern)}\n" for pattern in patterns)
    return f"{TITLE_LINE}{lines}{TOLERANCE_LINE}\n{PLUGIN_LINE}\n{records()}\n{includes}"
