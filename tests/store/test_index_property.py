"""After any commands and hand edits: the index, a rebuilt index and beanquery agree."""

import contextlib
import random
from decimal import Decimal

import pytest

from oled_bean.errors import Invalid, NotFound
from oled_bean.store import undo
from oled_bean.store.model import Amount, Directive
from oled_bean.store.store import Store
from tests.support import day, spend

SNIPPETS = [
    '{date} * "by hand" #tag\n  Assets:Cash  -{n}.25 USD ; note\n  Expenses:Rent\n',
    '{date} * "twin"\n  Assets:Cash  -1 USD\n  Expenses:Food\n' * 2,
    '{date} * "two\nlines"\n  Assets:Bank  -{n}.123456789012 EUR\n  Assets:Cash -2 USD\n  Expenses:Food\n',
    'pushtag #trip\n{date} * "pushed"\n  Assets:Cash  -{n} USD\n  Expenses:Food\npoptag #trip\n',
    '{date} * "buy"\n  Assets:Broker  {n} ACME {{3.00 USD}}\n  Assets:Bank\n',
    '2026-12-01 * "sell"\n  Assets:Broker  -1 ACME {{}}\n  Assets:Bank\n',
    "{date} pad Assets:Bank Equity:Start\n2026-03-28 balance Assets:Bank {n}00.00 USD\n",
    "; a comment\n",
    '{date} * "broken"\n  Assets:Broker 1 usd\n',
    "{date} price EUR 1.{n} USD\n",
]


def some_date(rng):
    return f"2026-{rng.randint(1, 4):02}-{rng.randint(1, 27):02}"


def command(rng, store):
    with contextlib.suppress(Invalid, NotFound), store.change("Step") as change:
        if rng.random() < 0.15:
            undo.undo(change)
            return
        for _ in range(rng.randint(1, 3)):
            entries = change.index.transactions()
            entry = rng.choice(entries) if entries else None
            action = rng.choice(
                ["add", "add", "assert", "remove", "redate", "reword", "move", "double"] if entry else ["add"]
            )
            if action == "add":
                change.add(
                    spend(some_date(rng), f"{rng.randint(1, 99)}.50", credit=rng.choice(["Assets:Cash", "Assets:Bank"]))
                )
            elif action == "assert":
                date = day(some_date(rng))
                figure = Amount(change.index.balance("Expenses:Rent", "USD", date), "USD")
                change.add(Directive("balance", date, "Expenses:Rent", (figure, Decimal(0))))
            elif action == "remove":
                change.remove(entry)
            elif action == "redate":
                change.replace(entry._replace(date=day(some_date(rng))))
            elif action == "reword":
                change.replace(entry._replace(payee='A "B"', meta={**entry.meta, "note": "x\ny"}, links=frozenset("l")))
            elif action == "move":
                moved = [
                    p._replace(account=p.account.replace("Food", "Rent"), meta={"seen": True}) for p in entry.postings
                ]
                change.replace(entry._replace(postings=tuple(moved)))
            else:
                change.replace(entry._replace(postings=tuple(p._replace(number=p.number * 2) for p in entry.postings)))


def hand_edit(rng, oled):
    path = rng.choice([oled.main, *sorted(oled.folder.glob("2026/*.beancount"))])
    paragraphs = path.read_text().split("\n\n")
    position = rng.randrange(len(paragraphs))
    if path == oled.main or rng.random() < 0.5:
        oled.append(rng.choice(SNIPPETS).format(date=some_date(rng), n=rng.randint(2, 9)), path)
    elif rng.random() < 0.5:
        path.write_text("\n\n".join(paragraphs[:position] + paragraphs[position + 1 :]) + "\n")
    else:
        path.write_text(path.read_text().replace(".50", ".75"))


def contents(store):
    with store.read(partial=True) as index:
        entries = sorted(
            (index.location(entry) or ("", 0), repr(entry[:-2]), entry.id.partition("~")[0])
            for entry in index.entries("")
        )
        marks = index.sql("SELECT name, value, count(*) FROM marks GROUP BY 1, 2")
        marks += index.sql("SELECT * FROM tallies")
        return (
            entries,
            marks,
            index.totals(),
            index.totals(day("2026-01-10"), day("2026-03-20")),
            sorted(index.problems()),
        )


@pytest.mark.parametrize("seed", range(12))
def test_index_equals_rebuilt_index_equals_beanquery(oled, store, tmp_path, seed):
    rng = random.Random(seed)
    for step in range(25):
        if rng.random() < 0.3:
            hand_edit(rng, oled)
        else:
            errors = len(oled.errors())
            command(rng, store)
            assert len(oled.errors()) <= errors
        with contextlib.closing(Store(oled.main, tmp_path / f"{step}.sqlite")) as rebuilt:
            kept = contents(store)
            assert kept == contents(rebuilt)
        assert {part[:2]: part.net for part in kept[2] if part.net} == oled.balances()
        bql = "SELECT account, currency, sum(number) WHERE date >= 2026-01-10 AND date <= 2026-03-20 GROUP BY 1, 2"
        assert [(*part[:2], part.net) for part in kept[3]] == sorted(oled.query(bql))
