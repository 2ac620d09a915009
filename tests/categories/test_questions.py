import io
import json
import os
from decimal import Decimal

import pexpect

from importers import make_samples
from tests.categories.conftest import BANK
from tests.support import day

ROWS = (
    "03-01 -4.50 OTTER WORKS 1",
    "03-02 -5.50 SQ *OTTER WORKS 2",
    "03-03 -80.00 HERON LOFT",
    "03-04 -2.00 WREN MARKET",
)


def commits(oled):
    return int(oled.git("rev-list", "--count", "HEAD"))


def commit(oled, **row):
    item = {"date": "2026-03-09", "description": "Lamp", "credit_account": "Assets:Purse", "amount": 12, **row}
    return oled("ingest", "commit", stdin=json.dumps(item), code=None)


def test_one_question_a_merchant_largest_first(oled, post, queue):
    post(*ROWS)
    post("03-05 -900 KESTREL DO", account="Liabilities:Yen", currency="JPY")
    heron, otter, yen, wren = queue()
    assert (heron["total"], otter["total"], yen["total"]) == ({"USD": 80}, {"USD": Decimal("10.00")}, {"JPY": 900})
    assert (otter["count"], otter["file"], otter["account_id"]) == (2, "export-1.csv", "Expenses:Uncategorized")
    assert otter["context"]["rule_key"] == "account:Expenses:Uncategorized"
    assert wren["suggestions"][0] == "Expenses:Food:Groceries" and len(wren["suggestions"]) == 3
    page = oled("questions", "list", "--limit", 1, "--offset", 1)
    assert (page.row["id"], page.summary["total"], page.summary["has_more"]) == (otter["id"], 4, True)


def test_an_answer_fixes_every_entry_remembers_and_can_be_repeated(oled, post, booked, answer):
    post(*ROWS)
    result = answer("Otter", "usd:expense:hobby")
    assert (result.row["changed"], result.row["remembered"], result.summary["open"]) == (2, ["Otter Works"], 2)
    assert oled.query("SELECT DISTINCT flag, account WHERE payee ~ 'Otter' AND number > 0") == [("*", "Expenses:Hobby")]
    assert oled("questions", "answer", result.row["id"], "--answer", "Travel").row["outcome"] == "already_closed"
    post("04-01 -1.00 OTTER WORKS 3 SALEM OR")
    assert booked("04-01")[1:] == ("Expenses:Hobby", "merchant")
    oled("questions", "answer", "cn:000000000000", "--answer", "Travel", code=5)


def test_an_answer_changes_only_the_account_the_flag_and_the_question(oled, post, answer, edit):
    post("03-03 -80.00 HERON LOFT")
    edit("03", "2026-03-03 !", "; above\n2026-03-03 !")
    edit("03", " 80.00 USD\n", " 80.00 USD ; after\n  ; inside\n")
    path = oled.folder / "2026" / "2026-03.beancount"
    before = [line for line in path.read_text().splitlines(keepends=True) if "question:" not in line]
    answer("Heron", "Expenses:Entertainment")
    assert path.read_text() == "".join(before).replace(" ! ", " * ").replace("Uncategorized", "Entertainment")


def test_free_text_is_recorded_and_an_account_can_still_follow(oled, post, booked, queue, answer):
    post(*ROWS)
    row = answer("Heron", 'a gift, "I think"\n2020-01-01 open Assets:X').row
    assert row["outcome"] == "recorded" and "a gift" in oled.text() and len(queue()) == 2
    assert booked("03-03")[1] == "Expenses:Uncategorized"
    oled("questions", "answer", row["id"], "--answer", "shopping")
    assert booked("03-03")[1] == "Expenses:Shopping" and "a gift" not in oled.text()


def test_a_slip_does_not_close_the_question(oled, post, queue, answer):
    post(*ROWS)
    oled.append("1970-01-01 open Expenses:Euros EUR\n")
    for text in ("Expnses:Food", "Expenses", "Liabilities:Card", "Expenses:Euros", "Income: from my aunt"):
        assert answer("Heron", text, code=6).error["hint"]
    answer("Heron", " ", code=2)
    assert len(queue()) == 3


def test_a_question_closes_when_it_is_fixed_by_hand(oled, post, booked, queue, edit):
    post(*ROWS)
    otter = queue()[1]
    oled.append("1970-01-01 open Expenses:Hobby\n")
    edit("03", "Expenses:Uncategorized", "Expenses:Hobby", 1)
    assert [row["count"] for row in queue() if row["id"] == otter["id"]] == [1]
    edit("03", "Expenses:Uncategorized", "Expenses:Hobby", 1)
    assert oled("status").row["questions"] == {"open": 2, "deferred": 0}
    assert oled("questions", "answer", otter["id"], "--answer", "Travel").row["outcome"] == "already_closed"
    assert booked("03-01")[1] == "Expenses:Hobby" and otter["id"] not in oled.text()


def test_deferring(oled, post, queue, edit):
    post(*ROWS)
    id = queue()[0]["id"]
    row = oled("questions", "defer", id).row
    assert row["days"] == 7 and oled("status").row["questions"] == {"open": 2, "deferred": 1}
    assert len(queue()) == 2 and queue("--include-deferred")[0]["deferred_until"] == row["until"]
    edit("03", f"{id} {row['until']}", f"{id} 2020-01-01")
    assert len(queue()) == 3
    oled("questions", "defer", id, "--days", -1, code=2)
    oled("questions", "defer", "cn:nothing", code=5)


def test_also_and_a_batch_are_one_commit_each(oled, post, booked, queue):
    post(*ROWS, "03-05 -1.00 FINCH YARD")
    ids, before = [row["id"] for row in queue()], commits(oled)
    oled("questions", "answer", ids[0], "--answer", "Travel", "--also", f"{ids[1]},cn:nothing", code=5)
    assert oled("questions", "answer", ids[0], "--answer", "Travel", "--also", ids[1]).summary["answered"] == 2
    items = [{"id": ids[2], "answer": "Groceries"}, {"id": "cn:x", "answer": "a"}, 7, {"id": ids[3], "answer": "Fees"}]
    result = oled("questions", "answer", "--input", "-", stdin="\n".join(map(json.dumps, items)), code=7)
    assert [row["index"] for row in result.rows if "error" in row] == [1, 2]
    assert (queue(), commits(oled), booked("03-04")[1]) == ([], before + 2, "Expenses:Food:Groceries")
    oled("questions", "answer", "--input", "-", stdin="{", code=2)


def test_an_account_answers_a_lone_transfer(oled, post, booked, queue, answer):
    post("03-01 -300.00 CREDIT CARD AUTOPAY", account=BANK)
    assert queue()[0]["kind"] == "lone_transfer"
    answer("300.00", "Liabilities:Other-Card")
    assert (booked("03-01")[1], queue()) == ("Liabilities:Other-Card", [])


def test_an_account_answers_a_gap_and_a_held_file_comes_first(oled, tmp_path, queue, answer):
    def statement(month, opening, code=0):
        path = tmp_path / f"{month}.pdf"
        rows = [(day(f"2026-{month}-10"), "OTTER WORKS", Decimal("-10.00"))]
        path.write_bytes(
            make_samples.bank_pdf(day(f"2026-{month}-01"), day(f"2026-{month}-28"), Decimal(opening), rows)
        )
        oled("ingest", "run", path, "--account", BANK, code=code)

    statement("01", "500.00")
    statement("03", "400.00")
    assert (queue()[0]["kind"], queue()[0]["total"]) == ("gap", {"USD": 90})
    answer("unexplained", "Expenses:Lost")
    assert oled.balances()["Expenses:Lost", "USD"] == 90
    words = ("--debit-account", "Expenses:Lost", "--credit-account", BANK, "--amount", 7, "--date", "2026-05-15")
    stray = oled("transactions", "add", *words).row["transaction_id"]
    statement("05", "390.00", code=4)
    assert (queue()[0]["kind"], queue()[0]["options"]) == ("unclaimed", ["move", "delete"])
    oled("transactions", "delete", stray, "--yes")
    assert [row["kind"] for row in queue()] == ["uncategorized"]


def test_an_option_acts_on_a_possible_transfer(oled, post, queue, answer):
    post("03-01 -300.00 TRANSFER 0042", account=BANK)
    post("03-02 300.00 OTTER WORKS", account="Assets:Other")
    (asked,) = [row for row in queue() if row["kind"] == "possible_transfer"]
    assert asked["options"] == ["yes", "no"]
    assert answer("one transfer", "Yes").summary["closed_siblings"] == 2
    assert oled.balances() == {(BANK, "USD"): -300, ("Assets:Other", "USD"): 300}


def test_the_kinds_that_an_agents_rows_raise(oled, queue, answer):
    commit(oled, debit_account="Expenses:Furniture")
    batch = commit(oled, debit_account="Expenses:Furnitures", amount=13).summary["batch_id"]
    commit(oled, debit_account="Expenses:Furniture", amount=14, merchant_id="m:nobody")
    commit(oled, debit_account="Expenses:Furniture", date="2026-02-30")
    assert [row["kind"] for row in queue()] == ["unknown_merchant", "similar_accounts", "dirty_input"]
    assert [row["context"]["created_id"] for row in queue("--batch", batch)] == ["Expenses:Furnitures"]
    oled("merchants", "upsert", "--name", "Wren Lamps")
    answer("the same as", "merge")
    answer("which merchant", "wren lamps")
    answer("not posted", "it was a misprint")
    assert queue() == [] and oled.errors() == [] and "it was a misprint" in oled.text()
    assert oled.balances()["Expenses:Furniture", "USD"] == 39
    assert oled.query("SELECT payee WHERE number = 14") == [("Wren Lamps",)]


def test_review_at_a_keyboard(oled, post, booked, queue):
    post(*ROWS, "03-05 -1.00 FINCH YARD")
    oled("questions", "review", code=4)
    program, *words = oled.argv("questions", "review", json=False)
    child = pexpect.spawn(program, words, encoding="utf-8", timeout=60, env={**os.environ, "TERM": "xterm"})
    child.logfile_read = screen = io.StringIO()

    def press(keys, after="[q]uit"):
        child.expect_exact(after)
        child.waitnoecho()
        child.send(keys)

    press("1")
    press("u")
    press("a")
    press("trav\t\r", "Account")
    press("d")
    press("1")
    press("q")
    child.expect_exact("Answered 2. Still open: 1.")
    child.expect(pexpect.EOF)
    assert "SQ *OTTER WORKS 2" in screen.getvalue()
    assert (booked("03-03")[1], booked("03-04")[1]) == ("Expenses:Travel", "Expenses:Food:Groceries")
    assert oled("status").row["questions"] == {"open": 1, "deferred": 1}
