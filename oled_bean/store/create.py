"""The files of a new ledger."""

import os
from decimal import Decimal
from pathlib import Path

from oled_bean.config import private_folder
from oled_bean.store import landing, layout, lock, render
from oled_bean.store.git import CHANGE_TRAILER, Git
from oled_bean.store.model import Directive

PLUGIN_LINE = 'plugin "oled_bean.plugins.rules"\n'
IGNORED = f"""\
# Original statements stay on this machine, since repositories get pushed.
/{layout.DOCUMENTS}/*
!/{layout.DOCUMENTS}/.keep
*.picklecache
"""


def format_stamp() -> str:
    """The format version, and an identity that signatures are bound to."""
    meta = {"ledger": os.urandom(16).hex()}
    return render.entry(Directive("custom", layout.BEGINNING, layout.FORMAT_RECORD, (Decimal(layout.FORMAT),), meta))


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
            main.name: _main_text(str(folder), currency),
        }
        files = {
            str(folder / name): (None, text.encode()) for name, text in wanted.items() if not (folder / name).exists()
        }
        landing.land(main, files, set(), f"Start the ledger\n\n{CHANGE_TRAILER}: final\n")


def _main_text(folder: str, currency: str | None) -> str:
    options = {"title": "Ledger", "operating_currency": currency, "documents": layout.DOCUMENTS}
    # `3.00 USD @@ 1000 JPY` is off by 1e-25 once Beancount has divided, and whole numbers get no tolerance.
    options["inferred_tolerance_default"] = "*:0.000001"
    lines = "".join(f'option "{name}" "{value}"\n' for name, value in options.items() if value)
    include = render.quoted(layout.include_pattern(folder, layout.ACCOUNTS))
    return f"{lines}\n{PLUGIN_LINE}\n{format_stamp()}\ninclude {include}\n"
