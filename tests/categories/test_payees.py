from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oled_bean.books.categories import brands, chart, text
from oled_bean.books.categories.payees import identify


@pytest.mark.parametrize(
    ("descriptor", "name", "kind"),
    [
        ("SQ *MOTH CAFE 0442", "Moth Cafe", "coffee"),
        ("PAYPAL *EBAY", "eBay", "shopping"),
        ("PAYPAL *SPOTIFY 4029357733 CA", "Spotify", "subscriptions"),
        ("PURCHASE AUTHORIZED ON 03/04 SAFEWAY #1234 SAN JOSE CA S384063 CARD 1234", "Safeway", "groceries"),
        ("CHECKCARD 0304 HERON WORKS PORTLAND OR 24692164", "Heron Works", None),
        ("HERON WORKS SAN MATEO CA", "Heron Works", None),
        ("AMZN Mktp US*2K4AB1CD0 Amzn.com/bill WA", "Amazon", "shopping"),
        ("UBER *EATS help.uber.com CA", "Uber Eats", "dining"),
        ("UBER   *TRIP", "Uber", "taxi"),
        ("TST* LUNA ROSSA - DOWNTOWN", "Luna Rossa", "dining"),
        ("WAL-MART #1234", "Walmart", "shopping"),
        ("KROGER FUEL #44", "Kroger Fuel", "fuel"),
        ("7-ELEVEN 33441", "7-Eleven", "groceries"),
        ("BP#9531104CIRCLE K", "BP", "fuel"),
        ("SHELL BEACH DENTAL", "Shell Beach Dental", "health"),
        ("TARGET PRACTICE RANGE", "Target Practice Range", None),
        ("RIVERSIDE ANIMAL HOSPITAL", "Riverside Animal Hospital", None),
        ("MERCY HOSPITAL PARKING", "Mercy Hospital Parking", "parking"),
        ("ZELLE TO WENDY SMITH ON 03/04 REF # PP0", "Wendy Smith", None),
        ("NORTHWIND LABS DES:PAYROLL ID:123", "Northwind Labs", "salary"),
        ("FOREIGN TRANSACTION FEE STARBUCKS", "Foreign Transaction Fee", "bank_fee"),
        ("Kartenzahlung REWE SAGT DANKE. 41400673//Hamburg", "REWE", "groceries"),
        ("/IBAN/NL00BANK0000000001/NAME/Otter Apotheek/REMI/0042", "Otter Apotheek", "pharmacy"),
        ("消费 财付通-拼多多平台商户", "拼多多", "shopping"),
        ("ｽﾀｰﾊﾞｯｸｽ ｺｰﾋｰ", "スターバックス", "coffee"),
        ("喫茶ふくろう 渋谷店", "喫茶ふくろう", None),
        ("ร้านข้าวป้านิด สาขา 2", "ร้านข้าวป้านิด", None),
        ("ROUTE 66 DINER 0042", "Route 66 Diner", "dining"),
        ("SQ *SQ *HARBOR PIZZA", "Harbor Pizza", "dining"),
        ("CHECK 1042", None, None),
        ("MOBILE DEPOSIT", None, None),
    ],
)
def test_a_descriptor_gives_a_clean_name_and_only_a_sure_kind(descriptor, name, kind):
    payee = identify(descriptor, None, "US")
    assert (payee.name, payee.kind) == (name, kind)


def test_a_chain_with_an_everyday_name_counts_only_at_home():
    assert identify("MIGROS 0042", None, "CH").kind == "groceries"
    assert identify("ICELAND 0042", None, "GB").kind == "groceries"
    assert identify("ICELAND 0042", None, "US").kind is None


def test_the_data_files_are_consistent():
    kinds = {"", "cash", *chart.EXPENSES, *chart.INCOME}
    spellings = defaultdict(set)
    for kind, entries in text.sections("services.txt"):
        assert kind in kinds
        for entry in entries:
            for spelling in entry.split("="):
                spellings[text.key(spelling)].add(entry)
    assert [found for found in spellings.values() if len(found) > 1] == []
    assert {kind for kind, _ in text.sections("words.txt")} <= kinds
    table = brands._table()
    assert table == sorted(table) and {line.split("\t")[2] for line in table} <= kinds


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["POS", "*", "#", "-", " ", "12", "/", "CA", "to:", "(", "é", "カ", "SQ"]) | st.text(max_size=5)
    )
)
def test_any_text_can_be_cleaned(parts):
    for descriptor in ("".join(parts), " ".join(parts)):
        name = identify(descriptor, None, "US").name
        assert name is None or name.strip()
