import itertools

import pytest

CARD, BANK = "Liabilities:Card", "Assets:Checking"


@pytest.fixture
def post(oled, tmp_path):
    """Ingest rows of "MM-DD AMOUNT DESCRIPTION" in 2026, money out negative."""
    numbers = itertools.count(1)

    def run(*lines, account=CARD, currency="USD", code=0):
        path = tmp_path / f"export-{next(numbers)}.csv"
        rows = (line.split(" ", 2) for line in lines)
        body = "".join(f'2026-{date},"{text}",{amount}\n' for date, amount, text in rows)
        path.write_text("Date,Description,Amount\n" + body, encoding="utf-8")
        flags = ("--account", account, "--currency", currency, "--sign", "as-printed")
        return oled("ingest", "run", path, *flags, code=code)

    return run


@pytest.fixture
def booked(oled):
    """The payee, the other account and what chose it, for the entry of one day, as Beancount reads them."""

    def find(date):
        assert oled.errors() == []
        query = f"SELECT payee, account, entry_meta('by') WHERE date = 2026-{date} AND meta('source') IS NULL"
        (only,) = oled.query(query)
        return tuple(only)

    return find


@pytest.fixture
def queue(oled):
    return lambda *flags: oled("questions", "list", *flags).rows


@pytest.fixture
def answer(oled, queue):
    """Answer the question whose prompt has these words."""

    def run(words, text, *flags, code=0):
        (asked,) = [row for row in queue() if words in row["prompt"]]
        return oled("questions", "answer", asked["id"], "--answer", text, *flags, code=code)

    return run


@pytest.fixture
def edit(oled):
    """Change a month's file by hand."""

    def run(month, old, new, count=-1):
        path = oled.folder / "2026" / f"2026-{month}.beancount"
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new, count), encoding="utf-8")

    return run
