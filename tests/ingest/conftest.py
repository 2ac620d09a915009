import itertools
from decimal import Decimal

import pytest

from importers import make_samples
from tests.support import day


def _rows(lines):
    """Each line is "DATE AMOUNT DESCRIPTION", the date as MM-DD in 2026."""
    parts = (line.split(" ", 2) for line in lines)
    return [(day(f"2026-{date}"), text, Decimal(amount)) for date, amount, text in parts]


class Papers:
    """Writes statements to ingest."""

    def __init__(self, folder):
        self.folder = folder
        self._numbers = itertools.count(1)

    def save(self, content, suffix):
        path = self.folder / f"statement-{next(self._numbers)}{suffix}"
        path.write_bytes(content)
        return path

    def bank(self, start, end, opening, *lines, **about):
        period = day(f"2026-{start}"), day(f"2026-{end}")
        return self.save(make_samples.bank_pdf(*period, Decimal(opening), _rows(lines), **about), ".pdf")

    def card(self, start, end, owed, *lines, **about):
        period = day(f"2026-{start}"), day(f"2026-{end}")
        return self.save(make_samples.card_pdf(*period, Decimal(owed), _rows(lines), **about), ".pdf")

    def csv(self, *lines, opening=None):
        """With `opening`, it has a running balance."""
        text, balance = "Date,Description,Amount" + (",Balance\n" if opening else "\n"), Decimal(opening or 0)
        for date, description, amount in _rows(lines):
            balance += amount
            text += f"{date},{description},{amount}" + (f",{balance}\n" if opening else "\n")
        return self.save(text.encode(), ".csv")


@pytest.fixture
def papers(tmp_path):
    return Papers(tmp_path)


@pytest.fixture
def ingest(oled):
    """Ingest one file, and see that the ledger still passes bean-check."""

    def run(path, account=None, *flags, code=0):
        result = oled("ingest", "run", path, *(["--account", account] if account else []), *flags, code=code)
        assert oled.errors() == []
        return result

    return run


@pytest.fixture
def usd(oled):
    """The dollar balance of an account and its children, by beanquery."""

    def balance(account):
        found = oled.balances().items()
        return sum(number for (name, code), number in found if code == "USD" and f"{name}:".startswith(account + ":"))

    return balance
