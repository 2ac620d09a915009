"""Time every command as a whole process, on ledgers of 1,000 and 100,000 transactions, with bean-query beside them.

python -m benchmarks.commands [--sizes 1000,100000] [--only TEXT] [--repeats 5] [--lots-and-pads]
"""

import argparse
import datetime
import itertools
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from decimal import Decimal
from pathlib import Path

from benchmarks import generate, timing
from importers.make_samples import bank_pdf

READS = [
    ("status", "1.4"),
    ("accounts tree", "1.4"),
    ("transactions list", "1.4"),
    ("transactions list --query bado", "1.4"),
    ("report --year 2024", "1.4"),
    ("questions list", "1.4"),
    *(
        (line, "")
        for line in (
            "accounts list",
            "accounts show Expenses:Food:Dining",
            "accounts match --query dining",
            "transactions list --account Expenses:Food --from 2020-01-01 --to 2020-12-31",
            "transactions dedupe",
            "merchants list",
            "merchants resolve --descriptor BADOKI",
            "files list",
            "ingest list",
            "notes list",
            "report spending --year 2024",
            "report networth",
            "report subscriptions",
            "report budgets",
            "report coverage",
            "report trial-balance",
            "budget status",
            "log",
            "doctor",
        )
    ),
]
WRITES = [
    "transactions update OLD --description Reworded{unique}",
    "transactions recategorize --transaction NEW --set-account Expenses:Fees",
    "transactions delete NEW --yes",
    "transactions merge --from NEW --to NEW --yes",
    "accounts create --id Expenses:New{unique}",
    "accounts update Assets:Cash --name Cash{unique}",
    "accounts adjust Assets:Cash --to {unique} --reason Counted",
    "merchants upsert --name Shop{unique}",
    "merchants set-default --merchant PAYEE --account Expenses:Fees",
    "questions answer QUESTION --answer Expenses:Shopping",
    "questions defer QUESTION",
    "notes add --content Note{unique}",
    "budget cost 1 Tea",
]
BY_ACCOUNT = "SELECT account, sum(position) GROUP BY account"


class Bench:
    """One generated ledger, and ways to make each timed run find new work."""

    def __init__(self, folder, size, lots_and_pads):
        self.folder, self.size = folder, size
        self.config = generate.generate(folder, size, lots_and_pads=lots_and_pads)
        self.main = folder / "ledger" / "main.beancount"
        self.rng = random.Random(size)
        self.shops = [name.upper() for name in generate.merchant_names(random.Random(1), 20)]
        self.months = (datetime.date(year, month, 1) for year in itertools.count(2026) for month in range(1, 13))
        self.balance = Decimal("900000.00")
        time.sleep(2)  # a file that was written this very moment is checked by content
        self.lines("status")

    def oled(self, *words, config=None):
        return [timing.BIN / "oled", *words, "--json", "--config", config or self.config]

    def lines(self, *words):
        return [json.loads(line) for line in subprocess.check_output(self.oled(*words)).splitlines()]

    def rows(self, count, first, days):
        for number in range(count):
            date = first + datetime.timedelta(number * days // count)
            yield date, f"{self.rng.choice(self.shops)} {number}", -Decimal(self.rng.randint(100, 9000)).scaleb(-2)

    def add(self, _):
        accounts = ("--debit-account", "Expenses:Food:Dining", "--credit-account", "Assets:Cash")
        return self.oled("transactions", "add", *accounts, "--amount", "4.50", "--date", "2025-12-20")

    def commit(self, rows, config=None):
        path = self.folder / "rows.ndjson"
        accounts = {"debit_account": "usd:expense:food:dining", "credit_account": "usd:asset:bank:agent"}
        items = ({"date": str(date), "description": text, "amount": float(-n), **accounts} for date, text, n in rows)
        path.write_text("\n".join(map(json.dumps, items)))
        return self.oled("ingest", "commit", "--input", path, config=config)

    def commit_hundred(self, _):
        return self.commit(self.rows(100, next(self.months), 28))

    def commit_all(self, _):
        config = self.folder / "empty" / "config.json"
        subprocess.check_output([timing.BIN / "oled", "config", config, "--init", "--currency", "USD"])
        return self.commit(self.rows(self.size, generate.FIRST_DAY, generate.DAYS), config)

    def statement(self, _):
        first = next(self.months)
        rows = list(self.rows(100, first, 28))
        path = self.folder / f"{first}.pdf"
        path.write_bytes(bank_pdf(first, first.replace(day=28), self.balance, rows))
        self.balance += sum(amount for *_, amount in rows)
        return self.oled("ingest", "run", path)

    def seven_years(self, _):
        """6,500 rows in 85 overlapping exports."""
        folder, balance, lines = self.folder / "exports", Decimal("900000.00"), []
        folder.mkdir()
        for date, text, amount in self.rows(6500, datetime.date(2019, 1, 1), 2557):
            balance += amount
            lines.append((date, f"{date},{text},{amount},{balance}\n"))
        for number in range(85):
            first = datetime.date(2019, 1, 1) + datetime.timedelta(number * 30)
            chosen = (line for date, line in lines if first <= date <= first + datetime.timedelta(40))
            (folder / f"{number}.csv").write_text("Date,Description,Amount,Balance\n" + "".join(chosen))
        return self.oled("ingest", "run", folder, "--account", "Assets:Bank:Seven")

    def hand_edit(self, turn):
        with open(self.main.parent / "2020" / "2020-06.beancount", "a") as file:
            file.write(f'\n2020-06-30 * "By hand {turn}"\n  Assets:Cash  -1.00 USD\n  Expenses:Fees\n')
        return self.oled("status")

    def old_entry(self):
        return self.lines("transactions", "list", "--to", "2020-06-15", "--limit", "1")[0]

    def new_entry(self):
        return json.loads(subprocess.check_output(self.add(0)))["transaction_id"]

    def filled(self, line):
        """The placeholders in a command become something that is there, or that is new."""
        makers = {
            "OLD": lambda: self.old_entry()["id"],
            "NEW": self.new_entry,
            "PAYEE": lambda: self.old_entry()["merchant_name"],
            "QUESTION": lambda: self.lines("questions", "list", "--limit", "1")[0]["id"],
            "PDF": lambda: self.statement(0)[3],
            "FILE": lambda: json.loads(subprocess.check_output(self.statement(0)).splitlines()[0])["file_id"],
        }
        words = line.format(unique=self.rng.getrandbits(32)).split()
        return self.oled(*(makers[word]() if word in makers else word for word in words))

    def undo(self, turn):
        subprocess.check_output(self.add(turn))
        return self.oled("undo")

    def rebuild(self, _):
        shutil.rmtree(self.folder / "cache")
        return self.oled("status")

    def cases(self):
        """Name, target, what makes the command line, and whether it is too slow to repeat."""
        for line, target in READS:
            yield line, target, lambda _, line=line: self.oled(*line.split()), False
        yield "query", "", lambda _: self.oled("query", BY_ACCOUNT), True
        yield "bean-query, the same", "", lambda _: [timing.BIN / "bean-query", self.main, BY_ACCOUNT], True
        yield "rebuilding the index", "1.3 × bean-check", self.rebuild, True
        yield "bean-check --no-cache", "", lambda _: [timing.BIN / "bean-check", "--no-cache", self.main], True
        yield "check", "", lambda _: self.oled("check"), True
        yield "transactions add", "1.9", self.add, False
        for line in WRITES:
            yield " ".join(line.split()[:2]), "", lambda _, line=line: self.filled(line), False
        yield "undo", "", self.undo, False
        yield "a read just after a hand edit", "3", self.hand_edit, False
        yield "ingest commit, 100 rows", "2.7", self.commit_hundred, False
        yield "ingest run, a 100-row PDF", "6", self.statement, False
        for line in ("ingest read PDF", "ingest prepare PDF", "files drop FILE --yes"):
            yield " ".join(line.split()[:2]), "", lambda _, line=line: self.filled(line), False
        yield "ingest run, 6,500 rows in 85 files", "150", self.seven_years, True
        yield "ingest commit, every row, into an empty ledger", "300", self.commit_all, True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", default="1000,100000")
    parser.add_argument("--only", default="", help="time only the commands whose name holds one of these, split at |")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--lots-and-pads", action="store_true", help="add a brokerage account and a pad")
    args = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    sizes = [int(size) for size in args.sizes.split(",")]
    with tempfile.TemporaryDirectory() as scratch:
        benches = [Bench(Path(scratch, str(size)), size, args.lots_and_pads) for size in sizes]
        print(
            "| Command | "
            + " | ".join(f"{size:,}" for size in sizes)
            + " | Target |\n"
            + "|---" * (len(sizes) + 2)
            + "|"
        )
        for cases in zip(*(bench.cases() for bench in benches), strict=True):
            name, target = cases[0][:2]
            if any(part in name for part in args.only.split("|")):
                cells = [str(timing.median(make, 1 if slow else args.repeats)) for _, _, make, slow in cases]
                print(f"| {name} | {' | '.join(cells)} | {target} |", flush=True)


if __name__ == "__main__":
    main()
