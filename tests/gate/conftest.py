import functools

import pytest

from oled_bean import Ledger
from oled_bean.books.gate import answering, keys
from tests.support import Oled

PASSPHRASE = "correct horse battery"
# Scrypt is slow on purpose, so the tests share one key, and stretch its passphrase once.
_cipher, _generate = functools.cache(keys._cipher), functools.cache(keys.generate)


class Person:
    """The real signing, without the terminal, which test_terminal.py drives."""

    def __init__(self, oled):
        self.oled = oled

    def make_key(self, passphrase=PASSPHRASE):
        with self.oled.books() as books:
            return answering.make_key(books, lambda _: PASSPHRASE, lambda: passphrase)

    def answer(self, verdict="yes", id=None, reading=lambda: None):
        """By default, the one decision that waits. `reading` happens while the prompt is up."""
        id = id or self.oled("gate", "decisions").row["id"]
        with self.oled.books() as books:
            return answering.answer(books, id, verdict, lambda *_: (reading(), PASSPHRASE)[1])


@pytest.fixture(autouse=True)
def quick_keys(monkeypatch):
    monkeypatch.setattr(keys, "_cipher", _cipher)
    monkeypatch.setattr(keys, "generate", _generate)


@pytest.fixture
def book(tmp_path):
    """With a cap of 100.00 USD."""
    with Ledger(tmp_path / "books", budget_cents=100_00) as opened:
        yield opened


@pytest.fixture
def oled(book, tmp_path):
    return Oled(tmp_path / "books" / "config.json")


@pytest.fixture
def person(oled):
    holder = Person(oled)
    holder.make_key()
    return holder


def edit(oled, old, new):
    """Replace text in the ledger by hand."""
    paths = [path for path in oled.folder.rglob("*.beancount") if old in path.read_text()]
    assert paths, f"{old!r} is not in the ledger"
    for path in paths:
        path.write_text(path.read_text().replace(old, new))


def paragraph(oled, containing):
    parts = [part for path in oled.folder.rglob("*.beancount") for part in path.read_text().split("\n\n")]
    (found,) = [part for part in parts if containing in part]
    return found.strip() + "\n"
