"""`oled ingest read`."""

from decimal import Decimal

import pymupdf
import pytest

from tests.importers.generator import sample
from tests.importers.test_exports import HEAD, SHAPES
from tests.importers.test_pages import SIMPLE, drawn


@pytest.fixture
def show(bare, tmp_path):
    def run(content, *flags, **options):
        path = tmp_path / "statement.dat"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return bare("ingest", "read", str(path), *flags, **options)

    return run


def test_it_needs_no_ledger_and_prints_a_cards_debt_positive(show, home):
    made = sample(1, "card", 5)
    statement, *rows, summary = show(made.content()).lines
    assert (statement["kind"], statement["proof"], statement["opening"]) == ("card", "tied", -made.opening)
    assert sorted(row["amount"] for row in rows) == sorted(item.amount for item in made.items)
    assert (summary["rows"], summary["postable"]) == (5, True)
    assert not list(home.iterdir())


def test_what_was_read_is_printed_even_when_it_is_held(show):
    result = show(drawn(SIMPLE.replace("-4.50", "-4.60")), code=6)
    assert [row["amount"] for row in result.rows[1:]] == [Decimal("-4.60"), 1200]
    assert "0.10" in result.error["message"]


def test_a_question_names_the_flag_that_settles_it(show):
    text = HEAD + "04/05/25,Moth,-4.50"
    assert "--date-order mdy" in show(text, code=4).error["hint"]
    assert show(text, "--date-order", "mdy").rows[1]["date"] == "2025-04-05"


def test_a_password_from_standard_input_is_never_shown(show):
    locked = drawn(SIMPLE, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="sesame", owner_pw="owner")
    assert "--password" in show(locked, code=4).error["hint"]
    assert "sesamo" not in show(locked, "--password", "sesamo", code=4).stderr
    assert show(locked, "--password-stdin", stdin="sesame\n").summary["rows"] == 2


@pytest.mark.parametrize(
    ("content", "cause"), [("", "empty"), ("Dear Ada,\nhello", "no transactions"), (bytes(range(256)), "kind")]
)
def test_other_files_are_refused_by_cause(show, content, cause):
    assert cause in show(content, code=2).error["message"]


def test_a_pipe_gets_a_row_a_line(show):
    assert show(SHAPES["plain"], json=False).stdout == "2025-03-13\tMoth Cafe\t-4.50\n2025-03-14\tBadger\t1200.00\n"
