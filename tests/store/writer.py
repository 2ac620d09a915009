"""A process that makes one change of several files, and can be made to die at any step of it.

python -m tests.store.writer CONFIG NAME [STEP]
"""

import os
import signal
import sys

from oled_bean import config
from oled_bean.books.session import open_books
from oled_bean.store import landing
from oled_bean.store.model import Posting, Transaction

STEPS = ("open", "os.rename", "os.remove", "os.mkdir", "os.chmod", "subprocess.Popen")


def die_at(step):
    left = [step]

    def count(event, arguments):
        if event in STEPS and not (event == "open" and arguments[1] == "r"):
            left[0] -= 1
            if left[0] < 0:
                os.killpg(0, signal.SIGKILL)

    land = landing.land

    def counted_land(*arguments):
        sys.addaudithook(count)
        return land(*arguments)

    landing.land = counted_land


def write(config_path, name):
    """Idempotent, as an ingestion is: three months, of which one is new, and a file that is no ledger text."""
    from datetime import date
    from decimal import Decimal

    postings = (Posting("Expenses:Food", Decimal(1), "USD"), Posting("Assets:Cash", Decimal(-1), "USD"))
    with open_books(config.load(config_path)) as books, books.store.change(f"Add {name}") as change:
        if not change.index.transaction(f"tx:{name}-1"):
            for month in (1, 2, 3):
                change.add(Transaction(date(2026, month, 9), name, postings, meta={"id": f"tx:{name}-{month}"}))
            change.write({f"{name}.md": b"text"})


if __name__ == "__main__":
    if len(sys.argv) > 3:
        die_at(int(sys.argv[3]))
    for name in sys.argv[2].split(","):
        write(sys.argv[1], name)
