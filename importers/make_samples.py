"""Write the sample statements: three months of a made-up bank and card, with the card paid from the bank.

Run `python importers/make_samples.py` to write them again. The seed is fixed, so the rows never change.
"""

import calendar
import datetime
import random
from decimal import Decimal
from pathlib import Path

import pymupdf

SHOPS = [
    ("TRADER JOE'S #552 PORTLAND OR", 25, 95),
    ("SQ *MOTH CAFE 0442", 4, 9),
    ("SHELL OIL 5744 PORTLAND OR", 30, 60),
    ("WALGREENS #7710 PORTLAND OR", 6, 35),
    ("TST* LUNA GRILL PORTLAND OR", 22, 70),
    ("AMAZON.COM*2K4TZ81Q0", 12, 80),
]
LEFT, RIGHT, TOP, BOTTOM, LEADING = 50, 562, 60, 740, 16


def bank_pdf(start, end, opening, rows, name="Kestrel Bank", number="000123456789"):
    """`rows` are (date, description, amount), money in positive."""
    closing = opening + sum(amount for *_, amount in rows)
    facts = [
        ("Beginning balance", opening),
        ("Deposits", sum(amount for *_, amount in rows if amount > 0)),
        ("Withdrawals", -sum(amount for *_, amount in rows if amount < 0)),
        ("Ending balance", closing),
    ]
    table, balance = [], opening
    for date, description, amount in rows:
        balance += amount
        paid_out, paid_in = (f"{-amount:,}", "") if amount < 0 else ("", f"{amount:,}")
        table.append((f"{date:%m/%d/%Y}", description, paid_out, paid_in, f"{balance:,}"))
    heading = ("Date", "Description", "Withdrawals", "Deposits", "Balance")
    about = ["Checking account statement", f"Account number: {number}"]
    return _document(name, about, start, end, facts, heading, table, (420, 490, RIGHT))


def card_pdf(start, end, owed, rows, name="Heron Card", number="**** **** **** 4417"):
    """`rows` are signed like a bank's; the page prints purchases as positive, as card statements do."""
    facts = [
        ("Previous balance", owed),
        ("Payments and credits", -sum(amount for *_, amount in rows if amount > 0)),
        ("Purchases", -sum(amount for *_, amount in rows if amount < 0)),
        ("New balance", owed - sum(amount for *_, amount in rows)),
        ("Minimum payment due", Decimal("25.00")),
    ]
    table = [(f"{date:%m/%d}", description, f"{-amount:,}") for date, description, amount in rows]
    about = ["Credit card statement", f"Card number: {number}"]
    return _document(name, about, start, end, facts, ("Date", "Description", "Amount"), table, (RIGHT,))


def _document(name, about, start, end, facts, heading, table, right_edges):
    document = pymupdf.open()
    page = document.new_page(width=612, height=792)

    def write(x, y, text, bold=False, size=9, right=False):
        font = "hebo" if bold else "helv"
        shift = pymupdf.get_text_length(text, font, size) if right else 0
        page.insert_text((x - shift, y), text, fontname=font, fontsize=size)

    def write_row(y, cells, bold=False):
        for position, (x, cell) in enumerate(zip((LEFT, 115, *right_edges), cells, strict=True)):
            write(x, y, cell, bold, right=position > 1)

    write(LEFT, TOP, name, bold=True, size=18)
    period = f"Statement period: {start:%B} {start.day}, {start.year} to {end:%B} {end.day}, {end.year}"
    for line, text in enumerate([*about, period, "PO Box 100, Portland, OR 97201", "All amounts are in USD"]):
        write(LEFT, TOP + 24 + line * 14, text)
    for line, (label, amount) in enumerate(facts):
        write(380, TOP + 24 + line * 14, label)
        write(RIGHT, TOP + 24 + line * 14, f"{'-' if amount < 0 else ''}${abs(amount):,.2f}", right=True)
    y = TOP + 130
    write_row(y, heading, bold=True)
    for cells in table:
        if y > BOTTOM:
            page, y = document.new_page(width=612, height=792), TOP
            write_row(y, heading, bold=True)
        y += LEADING
        write_row(y, cells)
    return document.tobytes(garbage=4, deflate=True, clean=True, no_new_id=True)


def samples():
    rng = random.Random(2026)
    balance, owed = Decimal("2140.55"), Decimal("412.16")
    for month in (1, 2, 3):
        days = [datetime.date(2026, month, day) for day in range(1, calendar.monthrange(2026, month)[1] + 1)]
        card = [(days[11], "PAYMENT - THANK YOU", owed), (days[6], "NETFLIX.COM", Decimal("-15.49"))]
        for text, least, most in SHOPS * 2:
            card.append((rng.choice(days), text, -Decimal(rng.randint(least * 100, most * 100)).scaleb(-2)))
        bank = [
            (days[0], "MAPLE COURT APTS RENT", Decimal("-1450.00")),
            (days[4], "ATM WITHDRAWAL 88213", Decimal("-60.00")),
            (days[9], "HERON CARD AUTOPAY 4417", -owed),
            (days[14], "NORTHWIND LABS PAYROLL", Decimal("3120.40")),
            (days[17], "OTTER POWER ELECTRIC BILL", -Decimal(rng.randint(7000, 9500)).scaleb(-2)),
            (days[-1], "INTEREST PAYMENT", Decimal(rng.randint(20, 60)).scaleb(-2)),
        ]
        yield f"kestrel-bank-2026-{month:02}.pdf", bank_pdf(days[0], days[-1], balance, bank)
        yield f"heron-card-2026-{month:02}.pdf", card_pdf(days[0], days[-1], owed, sorted(card))
        balance += sum(amount for *_, amount in bank)
        owed -= sum(amount for *_, amount in card)


if __name__ == "__main__":
    for file_name, content in samples():
        (Path(__file__).parent / "samples" / file_name).write_bytes(content)
