import pytest


@pytest.fixture
def merchants(oled):
    return lambda *words, code=0: oled("merchants", *words, code=code)


def test_every_payee_is_listed_with_or_without_a_record(oled, post, merchants):
    post("03-01 -4.00 STARBUCKS 1", "03-02 -5.00 OTTER WORKS", "03-03 -5.00 CHECK 12")
    merchants("upsert", "--name", " heron ", "--alias", "HRN LFT 22", "--default-account", "usd:expense:hobby")
    rows = merchants("list").rows
    assert [row["canonical_name"] for row in rows] == ["heron", "Otter Works", "Starbucks"]
    assert (rows[0]["default_account_id"], rows[0]["alias_count"]) == ("Expenses:Hobby", 1)
    assert merchants("list", "--limit", 1, "--offset", 2).row == rows[2]
    assert merchants("resolve", "--descriptor", "POS STARBUCKS #9").row["merchant_id"] == rows[2]["id"]
    assert merchants("resolve", "--descriptor", "WREN YARD 3").row == {"found": False, "payee": "Wren Yard"}


def test_aliases_keep_processors_merchants_and_other_scripts_apart(post, booked, merchants):
    aliases = {"Auctions": "PAYPAL *EBAY", "Music": "PAYPAL *SPOTIFY", "Owl": "ふくろう堂", "Lark": "ひばり堂"}
    ids = {name: merchants("upsert", "--name", name, "--alias", alias).row["id"] for name, alias in aliases.items()}
    for name, alias in aliases.items():
        assert merchants("resolve", "--descriptor", alias + " 0042").row["canonical_name"] == name
    conflict = merchants("upsert", "--name", "Other", "--alias", "paypal *ebay").row["alias_conflict"]
    assert conflict == {"pattern": "ebay", "held_by": ids["Auctions"]}
    merchants("set-default", "--merchant", ids["Owl"], "--account", "Expenses:Books")
    post("03-01 -4.00 ふくろう堂 渋谷店")
    assert booked("03-01") == ("Owl", "Expenses:Books", "merchant")


def test_renaming_keeps_the_entries_the_question_and_the_old_id(post, booked, queue, merchants):
    post("03-01 -4.00 OTTER WORKS", "03-02 -5.00 STARBUCKS")
    old = merchants("list").rows[0]["id"]
    merchants("update", "--merchant", old, "--name", "Starbucks", code=6)
    merchants("update", "--merchant", old, "--name", "[USER] Works", code=6)
    merchants("update", "--merchant", old, code=2)
    row = merchants("update", "--merchant", old, "--name", "The Otter").row
    assert (row["before"], row["after"]) == ("Otter Works", "The Otter")
    post("04-01 -4.00 OTTER WORKS 7")
    assert [(asked["prompt"], asked["count"]) for asked in queue()] == [("which account is The Otter?", 2)]
    assert merchants("update", "--merchant", old, "--default-account", "Travel").row["categorized"] == 2
    assert booked("04-01")[:2] == ("The Otter", "Expenses:Travel") and queue() == []


def test_setting_and_clearing_a_default(post, booked, merchants):
    post("03-01 -4.00 STARBUCKS")
    row = merchants("set-default", "--merchant", "starbucks", "--account", "Expenses:Treats").row
    assert (row["before"], row["after"]) == (None, "Expenses:Treats")
    post("04-01 -4.00 STARBUCKS")
    assert (booked("03-01")[1], booked("04-01")[1]) == ("Expenses:Food:Dining", "Expenses:Treats")
    assert merchants("set-default", "--merchant", "Starbucks", "--clear").row["after"] is None
    merchants("set-default", "--merchant", "Starbucks", code=2)
    merchants("set-default", "--merchant", "m:nobody", "--clear", code=5)


def test_merging(post, booked, answer, merchants):
    post("03-01 -4.00 OTTR WRKS", "03-02 -5.00 OTTER WORKS")
    answer("Ottr", "Expenses:Hobby")
    words = ("merge", "--from", "Ottr Wrks", "--to", "Otter Works")
    merchants(*words, code=4)
    row = merchants(*words, "--yes").row
    assert (row["moved_transactions"], row["adopted_default_account"]) == (1, "Expenses:Hobby")
    post("04-01 -6.00 OTTR WRKS")
    assert {booked(day)[:2] for day in ("03-01", "03-02", "04-01")} == {("Otter Works", "Expenses:Hobby")}
    assert merchants("list").summary["total"] == 1
    merchants("merge", "--from", row["from"], "--to", row["to"], "--yes", code=6)
