"""A household's true history, cut into overlapping statements that come in any order, gives the true books."""

import datetime
import random
from collections import Counter
from decimal import Decimal

import pytest

from oled_bean.ingest.drop import drop

CHECKING, SAVINGS, EURO, CARD = (
    "Assets:Bank:Checking",
    "Assets:Bank:Savings",
    "Assets:Bank:Euro",
    "Liabilities:Card:Heron",
)
OPENING = {CHECKING: Decimal("5000.00"), SAVINGS: Decimal("800.00"), EURO: Decimal("120.00"), CARD: Decimal("-210.40")}
MONTHS = [("01-01", "01-31"), ("02-01", "02-28"), ("03-01", "03-31")]
SHOPS = ["ZORBLAX MARKET", "QUILLON BOOKS", "LUNA GRILL", "OTTER POWER"]


def currency_of(account):
    return "EUR" if account == EURO else "USD"


def live(rng):
    """Each account's rows as (MM-DD, amount, text), and what was truly earned less spent in each currency."""
    rows, net = {account: [] for account in OPENING}, Counter()

    def happen(account, offset, amount, text, *, counts=True):
        date = datetime.date(2026, 1, 1) + datetime.timedelta(offset)
        rows[account].append((f"{date:%m-%d}", amount, text))
        net[currency_of(account)] += amount * counts

    def price(most):
        return Decimal(rng.randint(100, most * 100)).scaleb(-2)

    for offset in range(85):
        for _ in range(rng.choice([0, 0, 1, 2])):
            happen(rng.choice([CHECKING, CARD]), offset, Decimal("-4.50"), "MOTH CAFE")
        if rng.random() < 0.5:
            account, amount, shop = rng.choice([CHECKING, CARD, EURO]), price(90), rng.choice(SHOPS)
            happen(account, offset, -amount, shop)
            if rng.random() < 0.2:
                happen(account, offset + 1, amount, f"REFUND {shop}")
        if offset % 14 == 3:
            happen(CHECKING, offset, Decimal("1500.00"), "NORTHWIND PAYROLL")
        if rng.random() < 0.2:
            sent = rng.choice([Decimal("100.00"), price(400)])
            converted = (sent * Decimal("0.92")).quantize(Decimal("0.01"))
            receiver, leaving, arriving, received = rng.choice(
                [
                    (SAVINGS, "TRANSFER TO SAVINGS", "TRANSFER FROM CHECKING", sent),
                    (CARD, "HERON CARD AUTOPAY", "PAYMENT - THANK YOU", sent),
                    (EURO, "TRANSFER TO EUR ACCOUNT", "INCOMING TRANSFER USD", converted),
                ]
            )
            happen(CHECKING, offset, -sent, leaving, counts=False)
            happen(receiver, offset + rng.randint(0, 3), received, arriving, counts=False)
    return {account: sorted(found, key=lambda row: row[0]) for account, found in rows.items()}, net


def cut(rng, papers, account, rows):
    """Files that together hold every row: monthly statements, exports that overlap and end at any hour, or both."""

    def lines(chosen):
        return [f"{date} {amount} {text}" for date, amount, text in chosen]

    def balance_before(position):
        return OPENING[account] + sum(amount for _, amount, _ in rows[:position])

    files = []
    with_statements = account == CARD or (account != EURO and rng.random() < 0.7)
    for start, end in MONTHS if with_statements else ():
        chosen = lines(row for row in rows if start <= row[0] <= end)
        opening = balance_before(sum(row[0] < start for row in rows))
        number = f"00012345000{list(OPENING).index(account)}"
        files.append(
            papers.card(start, end, -opening, *chosen)
            if account == CARD
            else papers.bank(start, end, opening, *chosen, number=number)
        )
    first = 0
    while first < len(rows):
        last = min(len(rows), first + rng.randint(8, 30))
        has_balance = account != CARD and (not with_statements or rng.random() < 0.5)
        files.append(papers.csv(*lines(rows[first:last]), opening=str(balance_before(first)) if has_balance else None))
        resume = rows[max(first + 4, last - rng.randint(0, 5))][0] if last < len(rows) else "13"
        first = sum(row[0] < resume for row in rows)
    flags = ["--currency", currency_of(account), *["--sign", "as-printed"] * (account == CARD)]
    return [(path, account, *(flags if path.suffix == ".csv" else [])) for path in files]


@pytest.mark.parametrize("seed", range(4))
def test_any_order_gives_the_true_books(oled, books, papers, ingest, seed):
    rng = random.Random(seed)
    rows, net = live(rng)
    pile = [file for account, found in rows.items() for file in cut(rng, papers, account, found)]
    pile += rng.sample(pile, 3)
    rng.shuffle(pile)
    ingested = {}
    while pile:
        file = pile.pop()
        ingested[file] = ingest(*file).row["file_id"]
        if rng.random() < 0.2:
            taken_out = rng.choice(sorted(ingested))
            with books.store.change("Drop") as change:
                drop(change, ingested.pop(taken_out))
            assert oled.errors() == []
            pile.insert(rng.randint(0, len(pile)), taken_out)

    balances = oled.balances()
    for account, found in rows.items():
        assert balances[account, currency_of(account)] == OPENING[account] + sum(amount for _, amount, _ in found)
    for currency, earned in net.items():
        flows = (
            n for (name, code), n in balances.items() if code == currency and name.startswith(("Income", "Expenses"))
        )
        assert -sum(flows) == earned
    assert not [account for account, _ in balances if account in ("Equity:Gap", "Assets:Transfers")]
    assert {row["kind"] for row in oled("questions", "list").rows} <= {"uncategorized"}
