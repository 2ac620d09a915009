"""Edits of imported entries: the bank's figures stand, and a later download does not undo the edit."""

BANK = "Assets:Checking"
MARCH = ("03-02 -20.00 OTTER POWER", "03-04 -4.50 MOTH CAFE", "03-20 -9.00 LUNA GRILL")
LATER = (*MARCH, "03-28 -1.00 KIOSK")


def typed(oled, amount, date, debit, *flags):
    sides = ("--debit-account", debit, "--credit-account", BANK)
    return oled("transactions", "add", *sides, "--amount", amount, "--date", date, *flags).row["transaction_id"]


def test_a_change_that_breaks_a_statement_is_refused_with_its_id(oled, papers, ingest, find):
    file = ingest(papers.csv(*MARCH, opening="100.00"), BANK).row["file_id"]
    id = find("moth")["id"]
    for change in (["update", id, "--amount", "5"], ["update", id, "--date", "2026-05-01"], ["delete", id, "--yes"]):
        assert file in oled("transactions", *change, code=6).error["message"]
    oled("transactions", "update", id, "--description", "Coffee with Ann")
    assert find("coffee")["raw_descriptor"] == "MOTH CAFE"


def test_a_deleted_row_stays_deleted(oled, papers, ingest, find, usd):
    ingest(papers.csv(*MARCH), BANK)
    id = find("moth")["id"]
    oled("transactions", "delete", id, code=4)
    assert oled("transactions", "delete", id, "--yes").row == {"transaction_id": id, "deleted": True, "unvoided": 0}
    assert ingest(papers.csv(*LATER), BANK).row["kept_deleted"] == 1
    assert usd(BANK) == -30


def test_a_changed_amount_stands_and_can_be_changed_back(oled, papers, ingest, find, usd):
    ingest(papers.csv(*MARCH), BANK)
    id = find("moth")["id"]
    oled("transactions", "update", id, "--amount", "6")
    ingest(papers.csv(*LATER), BANK)
    assert usd(BANK) == -36
    oled("transactions", "update", id, "--amount", "4.50")
    assert "oled-deleted" not in oled.text()
    assert ingest(papers.csv(*LATER, opening="100.00"), BANK).row["duplicates"] == 4


def test_deleting_one_day_of_a_transfer_leaves_a_question_on_the_other(oled, papers, ingest, find):
    ingest(papers.csv("01-30 -300.00 TRANSFER TO SAVINGS"), BANK)
    ingest(papers.csv("02-02 300.00 TRANSFER FROM CHECKING"), "Assets:Savings")
    oled("transactions", "delete", find("from checking")["id"], "--yes")
    assert oled("questions", "list").row["kind"] == "lone_transfer"
    assert find("to savings")["group_id"] is None


def test_a_merged_row_does_not_come_back_and_revives_with_its_source(oled, papers, ingest, find, usd):
    file = ingest(papers.csv(*MARCH), BANK).row["file_id"]
    imported = find("moth")
    own = typed(oled, "4.50", "2026-03-05", imported["debit_account_id"], "--description", "Coffee")
    merge = ("transactions", "merge", "--from", imported["id"], "--to", own, "--yes")
    assert oled(*merge).row == {"from": imported["id"], "to": own, "voided": True}
    assert oled(*merge).row == {"from": imported["id"], "to": own, "voided": False, "already_void": True}
    assert find("coffee")["source_file_id"] == file
    assert (
        find("moth", "--include-void")
        == oled("transactions", "show", imported["id"]).row
        == imported | {"void_of": own}
    )
    oled("transactions", "merge", "--from", own, "--to", imported["id"], "--yes", code=6)
    oled("transactions", "merge", "--from", own, "--to", find("luna")["id"], "--yes", code=6)
    assert ingest(papers.csv(*LATER), BANK).row["posted"] == 1
    assert oled("transactions", "delete", own, "--yes").row["unvoided"] == 1
    assert find("moth") == imported
    assert ingest(papers.csv(*LATER, opening="100.00"), BANK).row["posted"] == 0


def test_two_rows_of_one_file_stay_merged(oled, papers, ingest, usd):
    doubled = (*MARCH[:2], *MARCH[1:])
    ingest(papers.csv(*doubled), BANK)
    one, other = (row["id"] for row in oled("transactions", "list", "--query", "moth").rows)
    oled("transactions", "merge", "--from", one, "--to", other, "--yes")
    ingest(papers.csv(*doubled, "03-28 -1.50 KIOSK"), BANK)
    assert usd(BANK) == -35


def test_auto_merge_takes_copies_and_never_real_repeats(oled, papers, ingest, find, usd):
    ingest(papers.csv("03-01 -1.00 KIOSK", *MARCH[:2], *MARCH[1:]), BANK)
    power = find("otter")
    copy = typed(oled, "20", "2026-03-02", power["debit_account_id"], "--merchant-name", power["merchant_name"])
    for _ in range(2):  # after the file's last day, nothing says how many there were
        typed(oled, "3", "2026-04-01", power["debit_account_id"], "--merchant-name", "Bus")
    found = oled("transactions", "dedupe")
    assert [(row["group"], row["verdict"]) for row in found.rows] == [
        *[(0, "unsure"), (0, "copy")],
        *[(1, "repeat")] * 2,
        *[(2, "unsure")] * 2,
    ]
    assert oled("transactions", "dedupe", "--limit", 1, "--offset", 2).summary["has_more"] is False
    summary = oled("transactions", "dedupe", "--auto-merge").summary
    assert (summary["auto_merged"], summary["groups"]) == (1, 2)
    assert oled("transactions", "show", copy).row["void_of"] == power["id"]
    assert usd(BANK) == -45


def test_auto_merge_takes_an_entry_that_was_pasted_twice(oled, papers, ingest, usd):
    ingest(papers.csv(*MARCH), BANK)
    (text,) = [block for block in oled.text().split("\n\n") if "OTTER POWER" in block]
    oled.append("".join(line + "\n" for line in text.splitlines() if not line.startswith("  id:")))
    assert oled("transactions", "dedupe", "--auto-merge").summary["auto_merged"] == 1
    assert (usd(BANK), oled.errors()) == (-33.5, [])


def test_look_alikes_chain_over_two_days_and_adjustments_are_not_any(home_books, add):
    for day in (1, 3, 5, 8):
        add("5", f"2026-03-0{day}")
    for _ in range(2):
        add("5", debit="Equity:Adjustments")
    assert [row["date"][-1] for row in home_books("transactions", "dedupe").rows] == ["1", "3", "5"]
