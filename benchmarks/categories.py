"""Learning categories from a ledger's history, beside smart_importer on the same made-up household.

    python -m venv ../rival && ../rival/bin/pip install smart_importer
    python -m benchmarks.categories --rival ../rival/bin/python

The merchants' names are invented, so built-in knowledge has no part in it. The history has no payees.
"""

import argparse
import datetime
import json
import random
import subprocess
import tempfile
import time
from decimal import Decimal
from pathlib import Path

from benchmarks.generate import merchant_names
from oled_bean import config as configs
from oled_bean.books import settings
from oled_bean.books.session import open_books
from oled_bean.importers.statement import Row
from oled_bean.ingest.categorize import Categorizer

CARD, NEW_ROWS, TODAY = "Liabilities:Card", 500, datetime.date(2026, 1, 1)
ACCOUNTS = [f"Expenses:Kind{letter}" for letter in "ABCDEFGHIJKLMNO"]
PLACES = ["PORTLAND OR", "SALEM OR", "SAN MATEO CA", "BOISE ID", "TACOMA WA", "BEND"]
WORDINGS = [
    "{name}",
    "{name} #{store}",
    "{name} {place}",
    "SQ *{name} {place}",
    "POS DEBIT {day} {name:.18} {store} {place}",
    "PURCHASE AUTHORIZED ON {day} {name} {place} S{reference} CARD 4417",
]
RIVAL = """
import json, sys, time
from beancount import loader
from smart_importer import PredictPostings
existing = loader.load_file(sys.argv[1])[0]
new = loader.load_file(sys.argv[2])[0]
started = time.process_time()
((_, entries, *_),) = PredictPostings().hook([("new", new, sys.argv[3], None)], existing)
chosen = [next((p.account for p in entry.postings if p.account != sys.argv[3]), None) for entry in entries]
print(json.dumps([chosen, time.process_time() - started]))
"""


def household(size, seed):
    """Rows with their true accounts. A few merchants take most of them, and one in ten sells two kinds of thing."""
    rng = random.Random(seed)
    names = merchant_names(rng, max(200, size // 8))
    rng.shuffle(names)
    kinds = {name: rng.sample(ACCOUNTS, 2 if rng.random() < 0.1 else 1) for name in names}
    rows = []
    for at, name in enumerate(rng.choices(names, [1 / rank for rank in range(5, len(names) + 5)], k=size + NEW_ROWS)):
        date = TODAY + datetime.timedelta((at - size) * 2000 // size)
        parts = {"store": rng.randint(10, 9999), "place": rng.choice(PLACES), "reference": rng.getrandbits(40)}
        text = rng.choice(WORDINGS).format(name=name.upper(), day=f"{date:%m/%d}", **parts)
        account = kinds[name][-1 if rng.random() < 0.3 else 0]
        rows.append((Row(date, -Decimal(rng.randint(100, 9000)).scaleb(-2), text), account))
    return rows[:size], rows[size:]


def entry(row, account=None):
    return f'{row.date} * "{row.description}"\n  {CARD}  {row.amount} USD\n' + (f"  {account}\n" if account else "")


def ours(config, rows):
    with open_books(config) as books, books.store.change("Nothing") as change:
        started = time.process_time()
        categorizer = Categorizer(change, config)
        return [categorizer.choose(row, CARD, "USD").account for row in rows], time.process_time() - started


def report(size, who, chosen, seconds, new):
    made = [choice == account for choice, (_, account) in zip(chosen, new, strict=True) if choice]
    shares = f"{len(made) / len(new):.1%} | {sum(made) / len(made):.1%} | {len(made) - sum(made)}"
    print(f"| {size:,} | {who} | {shares} | {seconds:.2f} s |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rival", help="a Python that has smart_importer")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 5000])
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    print("| History | | Chosen | Right, of those | Wrong | CPU time |\n|---|---|---|---|---|---|")
    for size in args.sizes:
        history, new = household(size, args.seed)
        with tempfile.TemporaryDirectory() as folder:
            settings.configure(configs.load(Path(folder, "config.json")), {"displayCurrency": "USD"}, init=True)
            config = configs.load(Path(folder, "config.json"))
            with config.ledger_path.open("a", encoding="utf-8") as file:
                file.writelines(f"2000-01-01 open {account}\n" for account in (CARD, *ACCOUNTS))
                file.writelines(entry(row, account) for row, account in history)
            report(size, "oled-bean", *ours(config, [row for row, _ in new]), new)
            if args.rival:
                unsorted = Path(folder, "new.beancount")
                unsorted.write_text("".join(entry(row) for row, _ in new), encoding="utf-8")
                words = [args.rival, "-c", RIVAL, config.ledger_path, unsorted, CARD]
                report(size, "smart_importer", *json.loads(subprocess.check_output(words)), new)


if __name__ == "__main__":
    main()
