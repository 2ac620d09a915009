"""Whatever the bytes, the reader answers with a reading or with an error of its own."""

import contextlib
import random
from decimal import Decimal

import pytest

from oled_bean.errors import OledError
from oled_bean.importers import amounts, dates, pdf
from oled_bean.importers.pages import ruled
from oled_bean.importers.pages.read import read_words
from oled_bean.importers.read import objection, read
from oled_bean.importers.statement import Hints
from tests.importers.generator import sample
from tests.importers.test_exports import SHAPES, workbook

SCRAPS = [
    *',;\t\n"-+().:/|\0 ', "0", "99", "²", "①", "٣", "1e9", "CR", "€", "Total", "Balance", "Date", "Pending",
    "31/02/2025", "12.05", "0000-00-00", "9" * 40, "<td>", "<![", "年", "\u202e", "Mar", "29/02", "9999",
]  # fmt: skip


def mutated(rng, text):
    for _ in range(rng.randint(1, 6)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice([*SCRAPS, "", text[at // 2 : at]]) + text[at + rng.choice([0, 0, 1, 9]) :]
    return text


def survive(reader, *arguments):
    with contextlib.suppress(OledError):
        reading = reader(*arguments)
        objection(reading)
        for statement in reading.statements:
            if statement.proof == "tied" and statement.opening is not None:
                assert statement.opening + sum(row.amount for row in statement.rows) == statement.closing


def test_mutated_exports(rounds=600):
    rng = random.Random(1)
    for _ in range(rounds):
        survive(read, mutated(rng, rng.choice(list(SHAPES.values()))).encode(), "x")


def test_mutated_pages(rounds=30):
    rng = random.Random(2)
    for family in ("running", "sections", "card"):
        with pdf.opened(sample(rounds, family, 8).content()) as document:
            (words,) = pdf.words(document)
        for _ in range(rounds):
            changed = [word for word in words if rng.random() < 0.95]
            for at in rng.sample(range(len(changed)), 6):
                word, shift = changed[at], rng.uniform(-90, 90)
                text = "".join(mutated(rng, word.text).split()) or "x"
                changed[at] = word._replace(left=word.left + shift, right=word.right + shift, text=text)
            survive(read_words, [changed], Hints(), "pdf")


def test_mutated_binaries(monkeypatch, rounds=40):
    monkeypatch.setattr(ruled, "MOST_PAGES", 0)
    rng = random.Random(3)
    for whole in (sample(1, "card", 4).content(), workbook(line.split(",") for line in SHAPES["plain"].split("\n"))):
        for _ in range(rounds):
            content = bytearray(whole[: rng.choice([None, None, rng.randrange(len(whole))])])
            for _ in range(rng.randint(1, 8) if content else 0):
                content[rng.randrange(len(content))] = rng.randrange(256)
            survive(read, bytes(content), "x")


def test_mutated_cells():
    rng = random.Random(4)
    for _ in range(5000):
        text = mutated(rng, rng.choice(["-1,234.50", "14 Mar 2025", "2025-03-14", "R7.3.14", ""]))
        amount = amounts.parse(text)
        assert not amount or amount.number.is_finite()
        assert all(any(stamp[:3]) for stamp in (dates.parse(text, True), *(s for s, _, _ in dates.find(text))) if stamp)


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("1.234,56", "1234.56"), ("11'373.94", "11373.94"), ("1,23,456.00", "123456"),
        (".15", "0.15"), ("$-30.00", "-30"), ("(12.00)", "-12"), ("5.00-", "-5"), ("20.00 OD", "-20"),
        ("−3,50 €", "-3.5"), ("Rs.50", "50"), ("50,- Kč", "50"), ("△１，２００", "-1200"), ("1,234", "1234"),
        ("10 662,91 $", "10662.91"), ("0.125", "0.125"), ("1.2E+03", "1200"),
        ("12.34.56", None), ("1,2,3", None), ("(5", None), ("4.5%", None), ("1.2E+11", None), ("--5", None),
    ],
)  # fmt: skip
def test_amounts(text, held):
    amount = amounts.parse(text)
    assert (amount and amount.held(1)) == (held and Decimal(held))
