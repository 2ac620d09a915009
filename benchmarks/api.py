"""Time the Python API in one long-lived process, against importing Beancount's loader.

    python benchmarks/api.py FOLDER

FOLDER holds a config.json and a ledger made by generate.py. It gains a cap, a key and entries, so give it a copy.
"""

import itertools
import os
import statistics
import subprocess
import sys
import time

from oled_bean import Ledger, config, gate
from oled_bean.books.gate import answering
from oled_bean.books.session import open_books

ROUNDS = 25
PASSPHRASE = "only a benchmark"


def approve(folder: str, book: Ledger, question: str) -> None:
    with open_books(config.load(os.path.join(folder, "config.json"))) as books:
        if not book.status()["key_fingerprint"]:
            answering.make_key(books, lambda _: PASSPHRASE, lambda: PASSPHRASE)
        gate(book, question)
        answering.answer(books, book.pending_decisions()[-1]["id"], "yes", lambda *_: PASSPHRASE)


def main(folder: str) -> None:
    book, run, numbers = Ledger(folder, budget_cents=10**12), os.urandom(4).hex(), itertools.count()
    approve(folder, book, f"approved {run}?")
    gate(book, f"pending {run}?")
    book.cost(1, "warm-up")
    unit = 'python -c "import beancount.loader"'
    tasks = {
        unit: lambda: subprocess.run([sys.executable, "-c", "import beancount.loader"], check=True),
        "cost()": lambda: book.cost(300, "domain renewal"),
        "gate(), approved": lambda: gate(book, f"approved {run}?"),
        "gate(), pending": lambda: gate(book, f"pending {run}?"),
        "gate(), new question": lambda: gate(book, f"new {run} {next(numbers)}?"),
    }
    times: dict[str, list[float]] = {name: [] for name in tasks}
    for _ in range(ROUNDS):  # in turns, so that the machine's load weighs on all alike
        for name, task in tasks.items():
            start = time.perf_counter()
            task()
            times[name].append(time.perf_counter() - start)
    for name, seconds in times.items():
        median = statistics.median(seconds)
        print(f"{name:38}{median * 1000:8.1f} ms{median / statistics.median(times[unit]):8.3f} B")


if __name__ == "__main__":
    main(sys.argv[1])
