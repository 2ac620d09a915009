"""Three months of a bank and a card, sent by a careless agent in any order, end as the statements say."""

import calendar
import datetime
import random
from decimal import Decimal

import pytest

from tests.manual.conftest import BANK, CARD, numbered, opening, row

MONTHS = (1, 2, 3)


def events(rng):
    """Each account's rows as date, amount, text and other account. Many are alike, and lie at a month's edge."""
    rows = {BANK: [], CARD: []}
    for month in MONTHS:
        for own in rows.values():
            for _ in range(rng.randint(2, 7)):
                amount = -Decimal(rng.choice(["4.50", "4.50", "12", "33.10"]))
                date = datetime.date(2026, month, rng.choice([1, 2, 15, 27, 28]))
                text, category = rng.choice(["MOTH CAFE", "KIOSK"]), rng.choice(["Food", "Uncategorized"])
                own.append((date, amount, text, f"Expenses:{category}"))
        paid, amount = datetime.date(2026, month, rng.choice([10, 27, 28] if month < 3 else [10])), Decimal(50 + month)
        rows[BANK].append((paid, -amount, "CARD AUTOPAY", CARD))
        rows[CARD].append((paid + datetime.timedelta(rng.choice([0, 2, 5])), amount, "PAYMENT THANK YOU", BANK))
    return rows


@pytest.mark.parametrize("seed", [1, 7, 8, 10])
def test_every_statement_ties_and_each_event_counts_once(agent, usd, seed):
    rng, balances, statements = random.Random(seed), {BANK: Decimal(5000), CARD: Decimal(-100)}, []
    for account, own in events(rng).items():
        for month in MONTHS:
            rows, first = sorted(item for item in own if item[0].month == month), balances[account]
            balances[account] += sum(item[1] for item in rows)
            rows = [row(f"{date:%m-%d}", *rest, account) for date, *rest in rows]
            statements.append((account, month, first, balances[account], rows))
    rng.shuffle(statements)
    closed = set()
    for account, month, first, last, rows in statements:
        file, needs_opening = agent.prepare(), (account, month - 1) not in closed or rng.random() < 0.5
        head = [opening(f"{month:02}-01", first, account)] * needs_opening
        kept = (item for item in rows if rng.random() < 0.85)
        slipped = [item | {"amount": Decimal("7.77")} if rng.random() < 0.2 else item for item in kept]
        if slipped and seed % 2:
            agent.commit(file, *numbered(*head, *slipped), code=None)
        agent.commit(file, *numbered(*head, *rows))
        end = f"2026-{month:02}-{calendar.monthrange(2026, month)[1]}"
        agent.done(file, last if account == BANK else -last, "--date", end, account=account)
        closed.add((account, month))
    assert (usd(BANK), usd(CARD), usd("Assets:Transfers"), usd("Equity:Gap")) == (*balances.values(), 0, 0)
    assert usd("Expenses") == 4900 - sum(balances.values()) and set(agent.questions()) <= {"uncategorized"}
