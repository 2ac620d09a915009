"""Requests from end to end. The first four are the demos of FlareX Accounting's README."""

import datetime
import json

import pytest

from tests.bookkeeper.scripted import call, pay, post, reject, reverse, said, submit


def codes(report):
    return [found["code"] for found in report["violations"]]


def journals(oled):
    return [row["id"] for row in oled("journal", "list").rows]


def test_a_request_becomes_a_checked_entry(teashop, server, run):
    entry = post(("6106", 3000), ("1281", 150), ("1103", -3150), description="電話費")
    report = run(
        "本店以銀行存款付電話費 NT$3,150，含 5% 進項稅額 NT$150。",
        call("find_accounts", query="辦公室電話費"),
        submit(entry),
    )
    assert json.loads(server.told())["found"][0]["code"] == "6106"
    assert (report["status"], report["turns"], report["tokens"]) == ("posted", 2, {"prompt": 200, "completion": 20})
    assert [step["kind"] for step in report["steps"]] == ["tool", "reasoning"]
    assert teashop.balances()["Expenses:6106-郵電費", "TWD"] == 3000 and teashop.errors() == []
    assert teashop.git("log", "-1", "--format=%s") == "Post JE-0001: 電話費\n"


def test_the_policy_steers_the_account(teashop, run):
    policy = "- 客戶禮品一律列  廣告費（6108）。\n  問題請洽 02-2345-6789\n"

    def model(request):
        steered = policy in request["messages"][0]["content"]
        return submit(post(("6108", 800, {"memo": "依公司政策"}) if steered else ("6115", 800), ("1101", -800)))

    assert run("送客戶禮盒 800 元，付現", model)["entries"][0]["lines"][0]["account_code"] == "6115"
    teashop("policy", "set", stdin=policy)
    line = run("送客戶禮盒 800 元，付現", model)["entries"][0]["lines"][0]
    assert (line["account_code"], line["memo"]) == ("6108", "依公司政策")


def test_a_mistake_is_reversed_and_then_posted_anew_by_recall(teashop, run):
    def repost(request):
        reversal, original = json.loads(request["messages"][-1]["content"])["found"]
        assert (reversal["reverses"], original["reversed_by"]) == ("JE-0001", "JE-0002")
        debit, credit = (line["account"] for line in original["lines"])
        return submit(post((debit, 3500), (credit, -3500), description=original["description"]))

    run("電話費 5,300", submit(post(("6106", 5300), ("1103", -5300), description="電話費")))
    assert run("沖銷 JE-0001", submit(reverse("JE-0001")))["entries"][0]["reverses"] == "JE-0001"
    assert run("用正確金額 3,500 重新入帳", call("recent_entries"), repost)["entries"][0]["description"] == "電話費"
    assert teashop.balances() == {("Expenses:6106-郵電費", "TWD"): 3500, ("Assets:1103-銀行存款", "TWD"): -3500}


@pytest.mark.parametrize("account", ["6199", "6115"])
def test_an_inactive_account_is_refused_whether_the_model_obeys_or_substitutes(teashop, server, run, account):
    report = run("把 500 元記到舊制雜項，付現", submit(post((account, 500), ("1101", -500))), code=6)
    assert (report["status"], codes(report), len(server.requests)) == ("rejected", ["inactive_account"], 1)
    assert "6199" in report["reason"] and journals(teashop) == []


def test_a_request_for_what_is_shut_is_never_redirected(studio, run):
    for request, action, code in [
        ("Put $60 on account 6990", pay(60), "inactive_account"),
        ("$60 of sundries", pay(60), "inactive_account"),
        ("A $60 bill from old anchor", pay(60), "inactive_counterparty"),
        ("Rent of $60", pay(60, date="2026-04-30"), "closed_period"),
        ("Rent of $60 on 2026-04-22", pay(60), "closed_period"),
        ("Backdate $60 of rent to April", pay(60), "closed_period"),
        ("補登 2026 年 4 月租金 60", pay(60), "closed_period"),
        ("Rent of $60 in 2031", pay(60, date="2031-01-01"), "no_period"),
    ]:
        report = run(request, submit(action), code=6)
        assert (report["status"], codes(report), report["turns"]) == ("rejected", [code], 1), request
    assert journals(studio) == []


def test_a_mere_likeness_to_what_is_shut_is_no_refusal(studio, run):
    for request, action in [
        ("Rent of 6990", pay(6990)),
        ("April's rent of $60, paid on 12 May", pay(60)),
        ("Paid April's rent of $60 today", pay(60, date="2026-05-28")),
    ]:
        assert run(request, submit(action), flags=["--dry-run"])["status"] == "previewed"


def test_every_violation_goes_back_to_the_model(studio, server, run):
    report = run("Rent 1,200", submit(post(("9999", 1200), ("1010", -1100), branch_id="east")), submit(pay(1200)))
    told = json.loads(server.told())["violations"]
    assert {"unknown_account", "unbalanced", "unknown_branch"} == {found["code"] for found in told}
    assert (report["violations"], journals(studio)) == (told, ["JE-0001"])


def test_a_hundredfold_slip_is_sent_back(studio, run):
    report = run("Rent of $1,200", submit(pay(120000)), submit(pay(1200)))
    assert (codes(report), report["entries"][0]["amount"]) == (["unfounded_amount"], 1200)


def test_an_old_amount_counts_once_it_is_recalled(studio, run):
    run("Rent of $1,200", submit(pay(1200)))
    report = run("The same rent again", submit(pay(1200)), call("get_entry", entry_id="JE-0001"), submit(pay(1200)))
    assert (codes(report), report["status"]) == (["unfounded_amount"], "posted")


def test_turns_are_bounded(studio, server, run):
    report = run("Paid the rent", submit(pay(999)), code=6)
    assert (report["status"], len(server.requests), journals(studio)) == ("failed", 8, [])
    assert run("Rent", call("recent_entries"), code=6, flags=["--max-turns", "2"])["turns"] == 2
    assert [len(request["tools"]) for request in server.requests] == [6, 1]


def test_several_actions_land_together_or_not_at_all(studio, run):
    run("Rent 315", submit(pay(315)))
    commits = studio.git("rev-list", "--count", "HEAD")
    run("It was 351", submit(reverse("JE-0001"), pay(351, "nothing")), code=6, flags=["--max-turns", "1"])
    assert run("It was 351", submit(reverse("JE-0001"), reject("No.")), code=6)["reason"] == "No."
    assert codes(run("351", submit(*[pay(351)] * 11), submit(reject()), code=6)) == ["bad_actions"]
    assert journals(studio) == ["JE-0001"]
    assert run("It was 351", submit(reverse("JE-0001"), pay(351)))["intents"] == ["reverse_journal", "post_journal"]
    assert int(studio.git("rev-list", "--count", "HEAD")) == int(commits) + 1


def test_a_settlement_is_never_more_than_is_open(studio, server, run):
    def settle(amount):
        return submit({"kind": "settle", "entry_id": "JE-0001", "account_code": "1010", "amount": amount})

    run("Invoice Juniper 900", submit(post(("1200", 900, {"counterparty_id": "C-1"}), ("4100", -900))))
    looks = said(None, ("find_counterparties", {"query": "juniper"}), ("open_items", {"counterparty_id": "C-1"}))
    report = run("Juniper paid 400 of a 1,000 order", looks, settle(1000), settle(400))
    party, items = (json.loads(message["content"])["found"] for message in server.requests[1]["messages"][-2:])
    assert (party[0]["id"], items[0]["open"], codes(report)) == ("C-1", 900, ["over_settled"])
    assert codes(run("Juniper paid 100", settle(None), settle(100))) == ["unfounded_amount"]
    assert studio("journal", "show", "JE-0001").row["open"] == 400


def test_a_dry_run_previews(studio, server):
    server.script(submit(pay(50)))
    before = studio.text()
    report, *diffs = studio(
        "book-run", "--request", "Rent 50", "--dry-run", "--branch", "West workshop", json=False
    ).lines
    assert report["status"] == "previewed" and any("JE-0001" in diff["diff"] for diff in diffs)
    assert studio.text() == before and "Use branch west" in server.told()


def test_books_that_lag_behind_say_which_date_was_used(studio, server, run, monkeypatch):
    monkeypatch.setattr("oled_bean.books.company.clock.now", lambda: datetime.datetime(2027, 1, 9, tzinfo=datetime.UTC))
    (note,) = run("Rent 50", submit(pay(50, date="2026-06-30")))["notes"]
    assert "use 2026-06-30" in server.system and "2026-06-30" in note


def test_a_personal_ledger_gains_accounts_but_not_by_a_slip(personal, server, run):
    def coffee(account):
        return submit(post((account, 4.5), ("Assets:Cash", -4.5), branch_id=None))

    assert "Expenses:Coffee is a new account." in run("Coffee 4.50 cash", coffee("Expenses:Coffee"))["notes"]
    report = run("Coffee 4.50 cash", coffee("Expenses:Food:Coffees"), coffee("Expenses:Coffee"))
    assert (codes(report), report["notes"]) == (["new_account"], []) and "Expenses:Coffee " in server.told()
    assert personal.balances()["Expenses:Coffee", "USD"] == 9 and personal.errors() == []


def test_ledger_text_is_masked_on_the_way_out_and_whole_on_the_way_back(studio, server, run):
    def copy(request):
        (entry,) = json.loads(request["messages"][-1]["content"])["found"]
        return submit(pay(50, description=entry["description"]))

    private = "Rent for Ada Quill, ada@example.com, card 4111 1111 1111 1111"
    studio("config", "--user-name", "Ada Quill")
    run("Rent 50", submit(pay(50, description=private)))
    run("The same again", call("recent_entries"), copy, flags=["--no-redact"])
    sent = json.dumps(server.requests)
    assert "[EMAIL]" in sent and not any(secret in sent for secret in ("Quill", "ada@", "4111 1111"))
    assert studio.text().count(private) == 2


def test_only_clean_runs_are_recorded(studio, run, tmp_path):
    flags = ["--record", tmp_path / "runs.jsonl"]
    run("Rent 50", submit(pay(5000)), submit(pay(50)), flags=flags)
    run("Rent 60", submit(pay(60)), flags=flags)
    (record,) = map(json.loads, flags[1].read_text().splitlines())
    assert [message["role"] for message in record["messages"]] == ["system", "user", "assistant", "tool"]


def test_a_bad_request_costs_no_tokens(studio, server):
    studio("book-run", "--request", " ", code=2)
    studio("book-run", "--request", "x" * 10_001, code=6)
    studio("book-run", "--request", "Rent 5", "--branch", "east", code=5)
    assert server.requests == []
