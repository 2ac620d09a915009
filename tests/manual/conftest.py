import itertools
from decimal import Decimal

import pymupdf
import pytest

from importers import make_samples
from oled_bean import wire
from tests.ingest.conftest import ingest, papers, usd
from tests.support import day

__all__ = ["ingest", "papers", "usd"]

BANK, CARD = "Assets:Bank:Main", "Liabilities:Card:Heron"


def row(date, amount, description, other="Expenses:Food", account=BANK, **more):
    """The date is MM-DD in 2026, and money out is negative."""
    number = Decimal(amount)
    debit, credit = (account, other) if number > 0 else (other, account)
    fields = {"date": f"2026-{date}", "description": description, "debit_account": debit, "credit_account": credit}
    return fields | {"amount": abs(number)} | more


def opening(date, amount, account=BANK):
    return row(date, amount, "Opening balance", "usd:equity:opening", account)


def numbered(*rows, page=1, first=0):
    return [{**item, "source_page": page, "row_index": index} for index, item in enumerate(rows, first)]


def misprinted_card():
    """April's card statement, whose LUNA GRILL row of 48.00 is a picture that no text reader sees."""
    rows = [(2, "SQ *MOTH CAFE 0442", "-4.50"), (5, "ZORBLAT WORKS", "-108.00"), (9, "LUNA GRILL", "-48.00")]
    dated = [(day(f"2026-04-{date:02}"), text, Decimal(amount)) for date, text, amount in rows]
    document = pymupdf.open(stream=make_samples.card_pdf(day("2026-04-01"), day("2026-04-30"), Decimal("0.00"), dated))
    page = document[0]
    found = page.search_for("LUNA GRILL")[0]
    strip = pymupdf.Rect(0, found.y0, page.rect.width, found.y1)
    picture = page.get_pixmap(clip=strip)
    page.add_redact_annot(strip + (0, 3, 0, -3))  # noqa: RUF005
    page.apply_redactions()
    page.insert_image(strip, pixmap=picture)
    return document.tobytes()


class Agent:
    """Runs the loop as an agent would, and sees after each step that the ledger passes bean-check."""

    def __init__(self, oled):
        self.oled = oled
        self._numbers = itertools.count(1)

    def prepare(self):
        """A file from which the reader learns nothing."""
        path = self.oled.config.data_dir / f"slip-{next(self._numbers)}.txt"
        path.write_text(f"A statement that only an agent can read: {path.name}\n")
        return self.oled("ingest", "prepare", path).row["file_id"]

    def commit(self, file, *rows, code=0, flags=()):
        named = ["--file", file] if file else []
        result = self.oled("ingest", "commit", *named, *flags, stdin="\n".join(map(wire.dumps, rows)), code=code)
        assert self.oled.errors() == []
        return result

    def done(self, file, closing, *flags, account=BANK, code=0):
        result = self.oled(
            "ingest", "done", file, "--account", account, "--closing-balance", closing, *flags, code=code
        )
        assert self.oled.errors() == []
        return result

    def statement(self, closes, closing, *rows, account=BANK):
        file = self.prepare()
        self.commit(file, *numbered(*rows))
        self.done(file, closing, "--date", f"2026-{closes}", account=account)
        return file

    def questions(self):
        return sorted(question["kind"] for question in self.oled("questions", "list").rows)


@pytest.fixture
def agent(oled):
    return Agent(oled)
