"""Made-up ledgers of any size: ten years, four bank and card accounts, many merchants, many open questions.

python -m benchmarks.generate FOLDER 100000
"""

import datetime
import random
import subprocess
import sys
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

from oled_bean import config as configs
from oled_bean.books import asking, settings
from oled_bean.store import layout, render
from oled_bean.store.model import AccountValue, Amount, Directive, Posting, Transaction

FIRST_DAY, DAYS = datetime.date(2016, 1, 1), 3653
BANKS = ["Assets:Bank:Checking", "Assets:Bank:Savings", "Liabilities:Card:Blue", "Liabilities:Card:Gold"]
CATEGORIES = [
    f"Expenses:{name}"
    for name in ("Food:Groceries", "Food:Dining", "Transport", "Utilities", "Shopping", "Health", "Travel", "Fees")
]
UNKNOWN, SALARY = "Expenses:Uncategorized", "Income:Salary"
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]

# What a ledger that was kept by hand for years tends to have. It lies on accounts of its own.
LOTS_AND_PADS = """
2015-01-01 open Assets:Broker:Cash
2015-01-01 open Assets:Broker:Fund "FIFO"
2015-01-01 open Assets:Wallet
2015-01-01 open Equity:Opening-Balances
2015-01-01 open Income:Gains
2015-01-02 pad Assets:Wallet Equity:Opening-Balances
2015-01-03 balance Assets:Wallet 120.00 USD

2015-02-01 * "Buy"
  Assets:Broker:Fund  10 FUND {50.00 USD}
  Assets:Broker:Cash

2020-02-01 * "Sell"
  Assets:Broker:Fund  -4 FUND {} @ 70.00 USD
  Assets:Broker:Cash  280.00 USD
  Income:Gains
"""


def merchant_names(rng, count):
    names = set()
    while len(names) < count:
        names.add(" ".join("".join(rng.choices(SYLLABLES, k=3)).title() for _ in range(2)))
    return sorted(names)


def entries(size, seed=1):
    """At 100,000 transactions there are 5,000 merchants, of which 2,000 are open questions."""
    rng = random.Random(seed)
    names = merchant_names(rng, min(5000, max(20, size // 20)))
    asked = names[: len(names) * 2 // 5]
    category = {name: rng.choice(CATEGORIES) for name in names[len(asked) :]}
    known = list(category)
    for account in (*BANKS, *CATEGORIES, UNKNOWN, SALARY, "Assets:Cash"):
        yield Directive("open", layout.BEGINNING, account)
    for number, name in enumerate(names):
        meta = {"name": name} | ({"default": AccountValue(category[name])} if name in category else {})
        yield Directive("custom", layout.BEGINNING, "oled-merchant", (f"m:{number:012x}",), meta)
    balances, month = dict.fromkeys(BANKS, Decimal("0.00")), FIRST_DAY
    for number in range(size):
        date = FIRST_DAY + datetime.timedelta(number * DAYS // size)
        if date.replace(day=1) > month:
            month = date.replace(day=1)
            for account, balance in balances.items():
                yield Directive("balance", month, account, (Amount(balance, "USD"), Decimal(0)))
        payee = asked[number // 25 % len(asked)] if number % 25 == 1 else rng.choice(known)
        bank, other, amount = (
            rng.choice(BANKS),
            category.get(payee, UNKNOWN),
            -Decimal(rng.randint(100, 9000)).scaleb(-2),
        )
        if number % 50 == 0:
            payee, other, amount = "Employer", SALARY, Decimal("2400.00")
        balances[bank] += amount
        source = {"source": f"sf-{BANKS.index(bank):06x}{month:%Y%m} {date} r{number % 1000}"}
        postings = (Posting(bank, amount, "USD", source), Posting(other, -amount, "USD"))
        meta = {"id": f"tx:{rng.getrandbits(64):016x}"}
        entry = Transaction(date, f"{payee.upper()} {rng.randint(100, 999)}", postings, payee, meta=meta)
        question = asking.question("uncategorized", payee, f"which account is {payee}?")
        yield asking.with_question(entry, question) if other == UNKNOWN else entry


def generate(folder: Path, size: int, *, lots_and_pads: bool = False) -> Path:
    """Returns the path of the config."""
    settings.configure(configs.load(folder / "config.json"), {"displayCurrency": "USD"}, init=True)
    main = configs.load(folder / "config.json").ledger_path
    texts = defaultdict(list)
    for entry in entries(size):
        texts[layout.home(entry)].append(render.entry(entry))
    for name, parts in texts.items():
        (main.parent / name).parent.mkdir(exist_ok=True)
        (main.parent / name).write_text("\n".join(parts), encoding="utf-8")
    includes = "".join(f'include "{name}"\n' for name in texts if name != layout.ACCOUNTS)
    with main.open("a", encoding="utf-8") as file:
        file.write(includes + (LOTS_AND_PADS if lots_and_pads else ""))
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@localhost"]
    subprocess.run([*git, "add", "--all"], cwd=main.parent, check=True)
    subprocess.run([*git, "commit", "--quiet", "--message=Generate"], cwd=main.parent, check=True)
    return folder / "config.json"


if __name__ == "__main__":
    print(generate(Path(sys.argv[1]).resolve(), int(sys.argv[2])))
