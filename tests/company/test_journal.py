import json
from decimal import Decimal

import pytest

from oled_bean.books.company import entries, journal
from oled_bean.books.company.journal import Action
from tests.company.conftest import BANK, RENT, codes, draft


def test_a_journal_is_numbered_shown_and_listed(firm, post, tmp_path):
    text = 'Rent "May"\n2020-01-01 open Assets:X'
    more = {"source": {"kind": "bill", "number": "B-7"}, "tags": ["shop", "店"], "period_id": "2026-05"}
    row = post("2026-05-04", "6100", "2000", "900.5", party="S1", description=text, **more).row
    (tmp_path / "next.json").write_text(json.dumps(draft("2026-06-01", "6115", "活存", 30, "no")), encoding="utf-8-sig")
    assert firm("journal", "post", "--input", tmp_path / "next.json").row["id"] == "JE-0002"
    assert firm("journal", "show", "je-1").row == row
    assert (row["id"], row["description"], row["open"]) == ("JE-0001", text, Decimal("900.50"))
    assert (row["source"], row["tags"]) == (more["source"], more["tags"])
    assert (firm.balances()[RENT, "USD"], firm.errors()) == (Decimal("900.50"), [])

    def listed(*flags):
        return [found["id"] for found in firm("journal", "list", *flags).rows]

    assert listed() == ["JE-0002", "JE-0001"]
    assert listed("--branch", "no") == listed("--period", "2026-06") == listed("--limit", "1") == ["JE-0002"]
    assert listed("--counterparty", "S1") == listed("--account", "6100") == listed("--open") == ["JE-0001"]
    assert "900.50" in firm("journal", "show", "1", json=False).stdout
    firm("journal", "show", "JE-0009", code=5)


def test_every_violation_is_reported_at_once(firm):
    lines = [
        {"account_code": "6199", "side": "debit", "amount": 10, "branch_id": "hq", "counterparty_id": "S9"},
        {"account_code": "7777", "side": "debit", "amount": 5, "branch_id": "moon", "counterparty_id": "C1"},
        {"account_code": "0100", "side": "credit", "amount": 20, "counterparty_id": "nobody"},
    ]
    text = firm.text()
    result = firm("journal", "post", stdin=json.dumps({"date": "2026-04-09", "lines": lines}), code=6)
    assert {(found["code"], found["line"]) for found in result.error["details"]["violations"]} == {
        ("missing_description", None),
        ("closed_period", None),
        ("unbalanced", None),
        ("mixed_branches", None),
        ("mixed_counterparties", None),
        ("inactive_account", 1),
        ("inactive_counterparty", 1),
        ("unknown_account", 2),
        ("unknown_branch", 2),
        ("unknown_counterparty", 3),
    }
    assert firm.text() == text


def test_bad_values_are_refused_by_name_and_never_coerced(firm, post):
    for amount in (0, -5, 10.005, "1,000", True, 1e30, float("nan")):
        assert set(codes(post("2026-05-04", "6100", "0100", amount, code=6))) == {"bad_amount"}, amount
    for changes, code in (
        ({"date": "2026-02-30"}, "bad_date"),
        ({"date": "2031-01-01"}, "no_period"),
        ({"period_id": "2026-06"}, "wrong_period"),
        ({"currency": "$"}, "bad_currency"),
        ({"tags": ["closing"]}, "bad_tags"),
        ({"lines": []}, "too_few_lines"),
        ({"curency": "EUR"}, "unknown_field"),
    ):
        given = json.dumps(draft("2026-05-04", "6100", "0100", 5) | changes)
        assert codes(firm("journal", "post", stdin=given, code=6)) == [code]
    assert set(codes(post("2026-05-04", "6100", "0100", 5, None, code=6))) == {"missing_branch"}
    firm("journal", "post", stdin="{", code=2)
    assert codes(firm("journal", "post", stdin="7", code=6)) == ["malformed"]


def test_an_entry_is_reversed_once_and_exactly(firm, post):
    post("2026-05-04", "6100", "2000", 900, party="S1")
    assert codes(firm("journal", "reverse", "JE-0001", "--date", "2026-05-01", code=6)) == ["before_target"]
    row = firm("journal", "reverse", "JE-0001").row
    assert (row["reverses"], row["date"], row["counterparty_id"]) == ("JE-0001", "2026-05-04", "S1")
    assert (firm("journal", "show", "JE-0001").row["reversed_by"], firm.balances()) == ("JE-0002", {})
    assert codes(firm("journal", "reverse", "JE-0001", code=6)) == ["already_reversed"]
    assert codes(firm("journal", "settle", "JE-0001", "--account", "0100", code=6)) == ["nothing_open"]


def test_a_settlement_may_be_partial_but_never_more_than_is_open(firm, post):
    post("2026-05-04", "1200", "4000", 1000, "no", "C1")

    def settle(*flags, **options):
        return firm("journal", "settle", "JE-0001", *flags, **options)

    row = settle("--account", "0100", "--amount", "400", "--date", "2026-05-10").row
    assert (row["settles"], row["branch_id"], row["counterparty_id"]) == ("JE-0001", "no", "C1")
    assert "only 600.00 open" in settle("--account", "0100", "--amount", "600.01", code=6).error["message"]
    assert codes(firm("journal", "reverse", "JE-0001", code=6)) == ["has_settlements"]
    assert codes(firm("journal", "settle", "JE-0002", "--account", "0100", code=6)) == ["not_an_item"]
    for wrong, code in (
        (draft("2026-06-01", "0100", "1200", 5, "no", "C2"), "wrong_counterparty"),
        (draft("2026-06-01", "0100", "1200", 5, "hq"), "wrong_branch"),
        (draft("2026-06-01", "1200", "0100", 5, "no"), "settles_nothing"),
    ):
        assert codes(settle("--input", "-", stdin=json.dumps(wrong), code=6)) == [code]
    firm("journal", "reverse", "JE-0002")
    assert firm("journal", "show", "JE-0001").row["open"] == 1000
    settle("--input", "-", stdin=json.dumps(draft("2026-06-01", "6115", "1200", 15, None)))
    assert settle("--account", "0100").row["amount"] == 985
    assert (firm("journal", "list", "--open").rows, firm.errors()) == ([], [])


def test_several_actions_land_together_or_not_at_all(firm):
    bill, wrong = draft("2026-05-04", "6100", "2000", 900, party="S1"), draft("2026-05-04", "6199", "0100", 1)
    actions = [Action("post", bill), Action("settle", {"entry_id": "JE-0001", "account_code": "0100", "amount": 100})]
    text = firm.text()
    with firm.books() as books:
        rows, violations = journal.preview(books, [*actions, Action("post", wrong)])
        assert (rows, [(found["action"], found["code"]) for found in violations]) == ([], [(3, "inactive_account")])
        assert [row["id"] for row in journal.preview(books, actions).rows] == ["JE-0001", "JE-0002"]
        with pytest.raises(journal.Refused), books.store.change("Both"):
            journal.post(books, bill)
            journal.post(books, wrong)
        assert firm.text() == text
        journal.apply(books, actions)
        assert [(item["id"], item["kind"], item["open"]) for item in entries.open_items(books, "S1")] == [
            ("JE-0001", "payable", 800)
        ]
        assert [row["id"] for row in entries.recent(books)] == ["JE-0002", "JE-0001"]
    assert firm("log").rows[0]["message"].startswith("Post JE-0001 to JE-0002")


def test_a_dry_run_writes_nothing(firm):
    text, given = firm.text(), json.dumps([draft("2026-05-04", "6100", "0100", n) for n in (1, 2)])
    assert [row["id"] for row in firm("journal", "post", "--dry-run", stdin=given).rows[:2]] == ["JE-0001", "JE-0002"]
    assert firm.text() == text


def test_journals_are_append_only_through_every_command(firm, post):
    post("2026-05-04", "6100", "0100", 900)
    assert "journal reverse JE-0001" in firm("undo", code=6).error["hint"]
    id, text = firm("journal", "show", "JE-0001").row["transaction_id"], firm.text()
    for words in (
        ("transactions", "delete", id, "--yes"),
        ("transactions", "update", id, "--description", "Other"),
        ("transactions", "update", id, "--amount", "901"),
        ("transactions", "update", id, "--date", "2026-06-01"),
        ("transactions", "recategorize", "--filter-account", "6100", "--set-account", "6115"),
        ("accounts", "merge", "--from", "6100", "--to", "6115", "--yes"),
    ):
        assert "numbered journal" in firm(*words, code=6).error["message"]
    assert firm.text() == text
    assert firm.balances()[RENT, "USD"] == 900


def test_numbers_go_on_past_four_digits(firm, post):
    lines = f'  {RENT} 1 USD\n    branch: "hq"\n  {BANK}\n'
    firm.append(f'2026-05-01 * "Carried over"\n  journal: "JE-9999"\n{lines}')
    assert [post("2026-05-04", "6100", "0100", 1).row["id"] for _ in range(2)] == ["JE-10000", "JE-10001"]
    assert firm("journal", "list").rows[0]["id"] == "JE-10001"


def test_a_personal_ledger_takes_journals_and_reverses_any_entry(oled, post):
    given = json.dumps(draft("2026-03-04", "Assets:Receivable:Sam", "Assets:Cash", 40, None))
    assert set(codes(oled("journal", "post", stdin=given, code=6))) == {"unknown_account"}
    assert oled("journal", "post", "--open-accounts", stdin=given).row["open"] == 40
    assert set(codes(post("2026-03-04", "Sam", "Cash", 1, code=6))) == {"unknown_branch"}
    oled("journal", "settle", "JE-0001", "--account", "Cash", "--amount", "15")
    oled.append('2026-03-05 * "By hand"\n  Assets:Receivable:Sam 3 USD\n  Assets:Cash\n')
    with oled.books() as books:
        by_hand = entries.recent(books)[-1]["id"]
    assert oled("journal", "reverse", by_hand).row["reverses"] == by_hand
    assert (oled.balances()["Assets:Receivable:Sam", "USD"], oled.errors()) == (25, [])
    assert oled("report", "ageing").rows[0]["counterparty"] == "Assets:Receivable:Sam"
