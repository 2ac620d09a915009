"""The figures, dates and accounts in a sentence."""

import datetime
from decimal import Decimal

import pytest

from oled_bean.bookkeeper import dates, numerals, search
from oled_bean.bookkeeper.evidence import Evidence

TODAY = datetime.date(2026, 5, 28)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$1,200.50, and €1.200,50.", "1200.50 1200.50"),
        ("NT$３，１５０ with 5% tax", "3150"),
        ("1,23,456.00 or 1'200", "123456 1200"),
        ("3.5k, 2 million, 5 lakh, $1500k", "3500 2000000 500000 1500000"),
        ("5kg in 20 m", "5 20"),
        ("twelve hundred and fifty", "1250"),
        ("two thousand five hundred twenty-five", "2525"),
        ("一萬八千元，三百五十萬，1500萬，3萬5千，十五，一百零五", "18000 3500000 15000000 35000 15 105"),
        ("三千五", "3005 3500"),
        ("5만원", "50000"),
        ("๕๐๐ บาท", "500"),
        ("75 cents", "0.75"),
        ("台灣電力 千葉", ""),
    ],
)
def test_figures(text, expected):
    assert numerals.figures(text) == list(map(Decimal, expected.split()))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("on 2026-04-22 for 2,000", ["2026-04-22"]),
        ("period 2026-04.", ["2026-04"]),
        ("22/04/2026", ["2026-04-22"]),
        ("on 3/4", ["2026-04-03", "2026-03-04"]),
        ("2026 年 4 月", ["2026-04"]),
        ("民國115年四月二十日", ["2026-04-20"]),
        ("五月份", ["2026-05"]),
        ("April 3rd, 2025", ["2025-04-03"]),
        ("the 3rd of May", ["2026-05-03"]),
        ("rent for July, and December's", ["2026-07", "2025-12"]),
        ("am 5. März", ["2026-03-05"]),
        ("April 1,200", ["2026-04"]),
        ("last month", ["2026-04"]),
        ("yesterday", ["2026-05-27"]),
        ("Marco may set 20 aside, 2000.10 or 1/2", []),
    ],
)
def test_dates(text, expected):
    assert [str(start)[: 10 if start == end else 7] for start, end in dates.read(text, TODAY).spans] == expected


@pytest.mark.parametrize(
    ("request_text", "right", "wrong"),
    [
        ("$1,200 on 2026-05-10", ["1200"], ["120000", "12000", "12", "1.20", "2026", "1210"]),
        ("10,000 plus 5% tax", ["10500", "10000 500 10500"], ["1000000 50000 1050000", "50000"]),
        ("3,150 with 150 of tax", ["3000 150 3150"], ["314850 150 315000"]),
        ("3 at $42.50 and 2 at $10", ["127.50", "147.50"], ["14750"]),
        ("taxi 12, lunch 30.50, hotel 200", ["242.50"], ["243"]),
        ("10.5 gallons at 3.459", ["36.32"], ["36.50"]),
        ("1 200,50 €", ["1200.50"], ["120050"]),
        ("5,000 less a discount of 500", ["4500"], ["450"]),
        ("Correct JE-0100 of 20 May", [], ["100", "20"]),
    ],
)
def test_which_amounts_follow_from_a_request(request_text, right, wrong):
    evidence = Evidence(dates.read(request_text, TODAY).rest, "", "USD")
    assert [text for text in right + wrong if evidence.supports(list(map(Decimal, text.split())))] == right


def test_a_recalled_amount_is_no_multiplier():
    evidence = Evidence("redo that with 3,500, for 2 months", "", "USD")
    evidence.recall([{"amount": Decimal(100), "open": None}])
    assert [evidence.supports([Decimal(number)]) for number in (100, 200, 3600, 350000)] == [True, True, True, False]


CHART = [
    {"code": code, "name": name, "aliases": aliases, "description": description}
    for code, name, aliases, description in [
        ("6109", "水電瓦斯費", ["電費"], None),
        ("6106", "郵電費", ["電話費"], None),
        ("6200", "Büromaterial", [], None),
        ("6300", "ค่าเช่าสำนักงาน", [], None),
        ("6400", "Travel Insurance", [], None),
        ("6410", "Travel", ["flights"], "Hotels and taxis"),
        ("6500", "Аренда", [], None),
    ]
]


def test_account_search():
    expected = {"6106": "6106", "上個月的電話費": "6106", "電費": "6109", "buromaterial": "6200", "ค่าเช่า": "6300"}
    expected |= {"travel": "6410", "flight": "6410", "taxi": "6410", "insurence": "6400", "АРЕНДЫ": "6500"}
    assert {query: search.ranked(query, CHART, 3)[0]["code"] for query in expected} == expected
