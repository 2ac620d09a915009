from decimal import Decimal

import pytest

from oled_bean.importers.read import objection
from tests.formats.files import ROWS, closing_of, figures, mt940, only, reading
from tests.support import day


def row(line, details="Shop"):
    text = f":20:A\n:25:12345678\n:60F:C251201EUR0,\n:61:{line}\n:86:{details}\n:62F:C260331EUR0,\n:86:Our terms\n"
    (found,) = only(text).rows
    return found


@pytest.mark.parametrize(
    ("line", "date", "posted", "amount"),
    [
        ("260302D4,5NTRFNONREF", "2026-03-02", None, "-4.5"),
        ("260302    DR20,N051A-very-long-reference-indeed//B1\nmore", "2026-03-02", None, "-20"),
        ("2603020302RC7,00NRTI", "2026-03-02", None, "-7.00"),
        ("2603020302RDR7,00NRTI", "2026-03-02", None, "7.00"),
        ("2512310102C1,00NMSC", "2025-12-31", "2026-01-02", "1.00"),
        ("2601011230C1,00NMSC", "2025-12-30", "2026-01-01", "1.00"),
        ("2602300302DR\n000000000003,10S   X", "2026-02-28", "2026-03-02", "-3.10"),
    ],
)
def test_statement_lines(line, date, posted, amount):
    found = row(line)
    assert (found.date, found.posted, found.amount) == (day(date), posted and day(posted), Decimal(amount))


@pytest.mark.parametrize(
    ("details", "description", "counterparty"),
    [
        ("105?00LASTSCHRIFT?20EREF+NOTPROVIDED?21SVWZ+Str\nom?32Otter AG", "Otter AG Strom LASTSCHRIFT", "Otter AG"),
        ("/TRTP/SEPA/NAME/Otter B\nV/REMI/Nota 3/26/EREF/NOTPROVIDED", "Otter BV Nota 3/26 SEPA", "Otter BV"),
        ("/CNTP/NL01X/INGBNL2A/Otter///REMI/USTD//Stroom/", "Otter Stroom NL01X", "Otter"),
        ("CARD 12\n:20:05 MOTH", "CARD 12 :20:05 MOTH", None),
    ],
)
def test_descriptions(details, description, counterparty):
    found = row("260302D4,50NTRFNONREF//B77", details)
    assert (found.description, found.counterparty, found.reference) == (description, counterparty, "B77")


def test_an_original_amount():
    assert row("260302D4,50NTRF", "Shop /OCMT/USD5,00/").foreign == (Decimal("-5.00"), "USD")


def test_pages_in_swift_envelopes_are_one_statement():
    first = mt940(ROWS[:2], dates=("260228", "260302"), ends="FM")
    second = mt940(ROWS[2:], closing_of(ROWS[:2]), dates=("260302", "260331"), ends="MF")
    statement = only("".join("{1:F01BANK}{2:O940}{4:\n" + page.rstrip() + "}{5:}\n" for page in (first, second)))
    assert (statement.start, statement.end, statement.proof) == (day("2026-03-01"), day("2026-03-31"), "tied")
    assert figures(statement.rows) == figures(ROWS)
    assert "more pages follow" in objection(reading(first)).message


def test_accounts_and_months_stay_apart():
    april = mt940([(day("2026-04-02"), Decimal("-1.00"), "Fee")], closing_of(ROWS), dates=("260331", "260430"))
    found = reading(april + mt940(ROWS[:1], Decimal("-5.00"), "87654321EUR") + mt940())
    assert not objection(found)
    assert [(item.number[-4:], item.end.month, len(item.rows)) for item in found.statements] == [
        ("4300", 3, 4),
        ("4300", 4, 1),
        ("4321", 3, 1),
    ]


def test_a_statement_missing_from_a_run_holds_the_file():
    later = mt940(ROWS[3:], Decimal("7.00"), dates=("260326", "260327"))
    assert "one is missing" in objection(reading(mt940(ROWS[:2], dates=("260301", "260302")) + later)).message


def test_an_interim_report_leaves_expected_entries_out():
    statement = only(":20:A\n:25:12345678\n:34F:EURD0,\n:61:260302D4,50NTRF\n:61:260303ED9,00NTRF\n:90D:2EUR13,50\n")
    assert (len(statement.rows), statement.pending, statement.currency, statement.proof) == (1, 1, "EUR", "none")
