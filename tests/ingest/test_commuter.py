"""A card with the same fare most days, in formats that date it by purchase, by posting, or by both."""

import datetime
import random
from decimal import Decimal

import pytest

from oled_bean.books import files
from oled_bean.importers.statement import Hints, Reading, Row, Statement
from oled_bean.ingest import filing

CARD = "Liabilities:Card:Heron"
MONTHS = [(0, 29), (30, 59), (60, 95)]


def day(number):
    return datetime.date(2026, 1, 1) + datetime.timedelta(number)


def commute(rng):
    """Each purchase posts within three days, or on the Monday after."""
    rows = []
    for number in range(80):
        bought = [("-2.90", "METRO FARE")] * rng.choice([0, 1, 2, 2]) * (day(number).weekday() < 5)
        bought += [("-4.50", "MOTH CAFE")] * (rng.random() < 0.3)
        bought += [(f"-{10 + number}.{rng.randint(10, 99)}", "ZORBLAX MARKET")] * (rng.random() < 0.7)
        for amount, text in bought:
            posted = day(number + rng.choice([0, 1, 1, 1, 2, 2, 3]))
            posted += datetime.timedelta({5: 2, 6: 1}.get(posted.weekday(), 0))
            rows.append(Row(day(number), Decimal(amount), text, posted))
    return rows


def listed(rows, first, last, dates):
    """Banks cut files by posting date, whichever date they print."""
    shown = {
        "both": lambda row: row._replace(posted=row.posted if row.posted != row.date else None),
        "purchase": lambda row: row._replace(posted=None),
        "posting": lambda row: row._replace(date=row.posted, posted=None),
    }[dates]
    return sorted((shown(row) for row in rows if day(first) <= row.posted <= day(last)), key=lambda row: row.date)


def monthly(rows, dates):
    def before(number):
        return sum((row.amount for row in rows if row.posted < day(number)), Decimal(0))

    for first, last in MONTHS:
        ends = {"start": day(first), "end": day(last), "opening": before(first), "closing": before(last + 1)}
        yield Reading("pdf", [Statement(listed(rows, first, last, dates), "tied", "card", "USD", **ends)], "pdf")


def exports(rng, rows, dates):
    first = last = 0
    while last < 95:
        last = first + rng.randint(12, 45)
        last = 95 if last > 75 else last
        yield Reading("csv", [Statement(listed(rows, first, last, dates), "none", "card", "USD")], f"csv-{dates}")
        first = last + 1 - rng.choice([0, 0, 3, 7, 10])


def assert_true_books(oled, books, rng, rows, pile):
    rng.shuffle(pile)
    for number, reading in enumerate(pile):
        path, content = oled.config.data_dir / str(number), str(number).encode()
        job = filing.Job(path, files.identify(books.config, path, content), content, Hints(), reading)
        filing.post_file(books, job, CARD, None, accept=False)
    spent = oled.query("SELECT number WHERE account ~ '^Expenses'")
    assert sorted(number for (number,) in spent) == sorted(-row.amount for row in rows)
    assert ({row["kind"] for row in oled("questions", "list").rows}, oled.errors()) == ({"uncategorized"}, [])


@pytest.mark.parametrize("printed", ["both", "purchase", "posting"])
@pytest.mark.parametrize("exported", ["both", "purchase", "posting"])
def test_statements_settle_how_many_fares_there_were(oled, books, printed, exported):
    rng = random.Random(printed + exported)
    rows = commute(rng)
    assert_true_books(oled, books, rng, rows, [*monthly(rows, printed), *exports(rng, rows, exported)])


@pytest.mark.parametrize("seed", range(3))
def test_exports_with_both_dates_need_no_statement(oled, books, seed):
    rng = random.Random(seed)
    rows = commute(rng)
    assert_true_books(oled, books, rng, rows, list(exports(rng, rows, "both")))


def test_a_fare_on_the_ragged_edge_of_two_exports_is_asked_about_until_a_statement_counts_it(oled, papers, ingest, usd):
    january = ["01-14 -11.00 ZORBLAX", "01-28 -12.00 QUILLON", "01-28 -2.90 METRO", "01-29 -2.90 METRO"]
    february = ["01-27 -13.00 LUNA GRILL", "01-29 -2.90 METRO", "02-14 -14.00 OTTER"]
    for rows in (january, february):
        ingest(papers.csv(*rows), CARD, "--sign", "as-printed")
    assert (usd(CARD), oled.text().count("possible_duplicate")) == (Decimal("-58.70"), 1)
    ingest(papers.card("01-01", "01-30", "0.00", *january), CARD)
    ingest(papers.card("01-31", "02-28", "28.80", *february), CARD)
    assert (usd(CARD), usd("Equity"), oled.text().count("possible_duplicate")) == (Decimal("-58.70"), 0, 0)


def test_a_statement_folds_a_suspected_copy_that_it_does_not_have(oled, papers, ingest, usd):
    ingest(papers.csv("03-01 -1.00 TEA", "03-14 -20.00 BOOKSHOP"), "Assets:Bank:A")
    ingest(papers.csv("03-14 -20.00 QUILLON LTD", "03-20 -2.00 JAM"), "Assets:Bank:A")
    rows = ["03-01 -1.00 TEA", "03-14 -20.00 BOOKSHOP", "03-20 -2.00 JAM"]
    ingest(papers.bank("03-01", "03-31", "100.00", *rows), "Assets:Bank:A")
    assert (usd("Expenses"), oled.text().count("possible_duplicate")) == (23, 0)


@pytest.mark.parametrize("dates", ["both", "purchase", "posting"])
def test_one_late_posting_among_prompt_ones_is_still_its_own_row(oled, books, dates):
    rows = [Row(day(number), Decimal(-10 - number), "ZORBLAX MARKET", day(number)) for number in range(4)]
    rows += [
        Row(day(bought), Decimal("-2.90"), "METRO FARE", day(posted)) for bought, posted in [(1, 1), (1, 2), (2, 2)]
    ]
    pile = [Reading("csv", [Statement(listed(rows, 0, 3, d), "none", "card", "USD")], d) for d in ("both", dates)]
    assert_true_books(oled, books, random.Random(0), rows, pile)
