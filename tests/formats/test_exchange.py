"""What holds for every exchange format, fuzzing included."""

import datetime
import random
import re
from decimal import Decimal

import pytest

from oled_bean.errors import Invalid, OledError
from oled_bean.importers import limits
from oled_bean.importers.read import objection
from oled_bean.importers.rows import statement_row, transaction_row
from tests.formats.files import ROWS, WRITERS, figures, only, reading

each_format = pytest.mark.parametrize("format", WRITERS)


def posted(text):
    """The rows that would be posted, or None if the file is refused or held."""
    try:
        found = reading(text)
    except OledError as error:
        assert error.hint
        return None
    for statement in found.statements:
        assert statement_row(statement) and all(transaction_row(row, statement) for row in statement.rows)
    return None if objection(found) else [pair for item in found.statements for pair in figures(item.rows)]


@each_format
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r")])
def test_each_is_known_by_content_however_it_was_saved(format, encoding, newline):
    rows = [*ROWS[:3], (*ROWS[3][:2], "Müller Café")]
    found = reading(("\n" + WRITERS[format](rows)).replace("\n", newline).encode(encoding))
    (statement,) = found.statements
    assert (found.format, objection(found)) == (format, None)
    assert [row[:3] for row in statement.rows] == rows
    assert statement.proof == ("tied" if format in ("mt940", "camt") else "none")


@each_format
def test_random_months_read_back_exactly(format):
    chance = random.Random(format)
    for _ in range(15):
        days = sorted([28, *(chance.randint(1, 31) for _ in range(chance.randint(0, 12)))])
        rows = [
            (datetime.date(2026, 3, day), Decimal(chance.randint(-(10**8), 10**8)).scaleb(-2), "Shop") for day in days
        ]
        assert figures(only(WRITERS[format](rows)).rows) == figures(rows)


@each_format
def test_a_file_cut_anywhere_never_posts_short(format):
    text = WRITERS[format]()
    for end in range(1, len(text), 3):
        if format != "qif" or not text[:end].rstrip().endswith("^"):  # QIF has no end mark but each row's own
            assert posted(text[:end]) in (None, figures(ROWS)), text[:end]
    with pytest.raises(Invalid, match="cut short"):
        reading(text[: text.index("2026" if format == "qif" else "Salary") + 3])


@pytest.mark.parametrize("format", ["mt940", "camt"])
def test_a_changed_digit_or_a_lost_row_is_caught(format):
    text = WRITERS[format]()
    assert "a difference of 0.10" in objection(reading(re.sub(r"81([.,])20", r"81\g<1>30", text))).message
    assert only(re.sub(r":61:260327.*\n.*\n|<Ntry>.*Otter.*\n", "", text)).proof == "failed"


@each_format
def test_mangled_files_give_a_reading_or_a_clear_error(format):
    chance, clean = random.Random(format), WRITERS[format]()
    pieces = [
        "<",
        ">",
        "</",
        ":",
        "^",
        "!",
        "\n",
        "-",
        ",",
        ".",
        "9" * 40,
        "&#0;",
        "<![CDATA[",
        "?",
        "/",
        "é",
        "²",
        "00",
    ]
    for _ in range(400):
        text = clean
        for _ in range(chance.randint(1, 3)):
            at, other = chance.randrange(len(text)), chance.randrange(len(clean))
            put = chance.choice(["", chance.choice(pieces), clean[other : other + chance.randint(1, 60)]])
            text = text[:at] + put + text[at + chance.choice([0, 1, 1, 8, 50]) :]
        rows = posted(text)
        if rows and format in ("mt940", "camt") and all(item.proof == "tied" for item in reading(text).statements):
            assert sum(amount for _, amount in rows) == sum(amount for _, amount, _ in ROWS), text


@each_format
def test_too_many_rows_are_refused(format, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 3)
    with pytest.raises(Invalid, match="limit of 3 rows"):
        reading(WRITERS[format]())


def test_a_csv_that_quotes_a_format_is_still_a_csv():
    assert reading("Date,Description,Amount\n2026-03-14,<OFX> :20:A :61:B !Type:Bank,-5.00\n").format == "csv"


def test_one_month_in_all_four_formats_is_counted_once(oled, tmp_path):
    for format, write in WRITERS.items():
        (tmp_path / f"march-{format}.txt").write_text(write())
        oled("ingest", "run", tmp_path / f"march-{format}.txt", "--currency", "EUR")
    assert oled.errors() == []
    assert oled.balances()["Assets:Bank:Kestrel-4300", "EUR"] == Decimal("3059.80")
    assert len(oled.query("SELECT date WHERE account ~ 'Kestrel' AND narration ~ 'Moth'")) == 2
