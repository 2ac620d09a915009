"""`ingest commit`: what it takes, what it refuses, and what it reports."""

import subprocess
import sys
from decimal import Decimal

import pytest

from oled_bean import wire
from tests.manual.conftest import BANK, CARD, numbered, opening, row


def test_an_openledger_agent_runs_its_loop_unchanged(oled, agent, usd):
    file, card = agent.prepare(), "usd:liability:credit_card:heron"
    rows = numbered(
        opening("03-01", "-100", card),
        row("03-04", "-4.5", "Coffee", "usd:expense:food", card, merchant={"canonical_name": "Moth Cafe"}),
        row("03-09", "-20", "Lunch", "usd:expense:food", card, raw_descriptor="TST* LUNA 77"),
    )
    commits = int(oled.git("rev-list", "--count", "HEAD"))
    result = agent.commit(file, *rows)
    assert int(oled.git("rev-list", "--count", "HEAD")) == commits + 1
    _, coffee, lunch = result.rows
    assert coffee["sides"][0] == {
        "side": "debit",
        "requested": "usd:expense:food",
        "resolved": "Expenses:Food",
        "how": "placeholder_created",
    }
    assert (coffee["merchant"]["how"], lunch["sides"][0]["how"]) == ("linked", "exact")
    counts = {"posted": 3, "duplicates": 0, "failed": 0, "file_status": "pending", "file_transaction_count": 2}
    assert result.summary.items() >= counts.items()
    assert usd("Liabilities") == Decimal("-124.50")
    assert oled("transactions", "show", lunch["transaction_id"]).row["raw_descriptor"] == "TST* LUNA 77"
    done = agent.done(file, "124.50", "--agent", "claude", account=card).row
    assert done["reconciliation"]["balance"] == done["reconciliation"]["closing"] == Decimal("124.50")
    assert "2026-03-10 balance Liabilities:Credit-Card:Heron  -124.50 ~ 0 USD" in oled.text()
    assert (
        oled("files", "show", file).row.items() >= {"status": "ingested", "source": "claude", "proof": "tied"}.items()
    )
    assert agent.commit(file, *rows).summary["duplicates"] == 3


@pytest.mark.parametrize(
    ("change", "reason", "named"),
    [
        ({"date": "2025-02-30"}, "dirty_input", "2025-02-30"),
        ({"date": "2569-03-02"}, "dirty_input", "2569-03-02"),
        ({"amount": Decimal("10.005")}, "dirty_input", "10.005"),
        ({"amount": "10.00"}, "dirty_input", "amount"),
        ({"amount": True}, "dirty_input", "amount"),
        ({"amount": 0}, "dirty_input", "amount"),
        ({"amount": 10**15}, "dirty_input", "amount"),
        ({"amount": Decimal("1e99")}, "dirty_input", "amount"),
        ({"description": None}, "dirty_input", "description"),
        ({"row_index": Decimal("1.5")}, "dirty_input", "row_index"),
        ({"id": "7"}, "dirty_input", "id"),
        ({"debit_account": "??", "credit_account": "!!"}, "dirty_input", "??"),
        ({"debit_account": BANK}, "dirty_input", BANK),
        ({"source_file_id": "sf-0"}, "dirty_input", "sf-0"),
        ({"amount": 1000, "currency": "JPY"}, "currency_mismatch", "JPY"),
        ({"debit_account": "uds:expense:food"}, "currency_mismatch", "UDS"),
    ],
)
def test_a_bad_row_is_refused_by_name_and_the_rest_land(agent, usd, change, reason, named):
    rows = [row("03-01", "-1", "First"), row("03-02", "-10", "Bad") | change, row("03-03", "-2", "Last")]
    result = agent.commit(agent.prepare(), *rows, code=7, flags=["--quiet"])
    assert (result.row["index"], result.row["ok"], result.row["reason"]) == (1, False, reason)
    assert named in result.row["message"]
    assert (result.summary["posted"], result.summary["failed"], usd(BANK)) == (2, 1, -3)
    assert agent.questions() == [reason]


def test_a_failed_rows_question_closes_when_the_row_comes_right(agent):
    file = agent.prepare()
    agent.commit(file, row("02-30", "-5", "Kiosk"), code=7)
    agent.commit(file, row("02-28", "-5", "Kiosk"))
    assert agent.questions() == []


def test_an_unopened_currency_is_named_and_then_accepted(oled, agent):
    euros = row("03-01", "-5", "Kiosk", "eur:expense:food", "eur:asset:cash")
    agent.commit(None, row("03-01", "-1", "Gum", "usd:expense:food", "usd:asset:cash"))
    assert agent.commit(None, euros, code=7).row["unopened_ledger"] == "eur"
    oled("accounts", "create", "--id", "eur:expense:food", "--name", "Food", "--type", "expense", code=None)
    oled("accounts", "create", "--id", "eur:asset:wallet", "--name", "Wallet", "--type", "asset")
    agent.commit(None, euros)
    assert oled.balances()["Assets:Cash", "EUR"] == -5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("array", [False, True])
def test_every_input_shape_gives_the_same(oled, tmp_path, usd, encoding, array):
    camel = {"date": "2026-03-02", "description": "食費", "debitAccountId": "Expenses:Food", "creditAccount": BANK}
    lines = [wire.dumps(row("03-01", "-1.10", "Café")), wire.dumps(camel | {"amount": 2, "rowIndex": 1, "x": 1})]
    text = "\r\n[" + ",\r\n".join(lines) + "]" if array else "\r\n\r\n".join(lines) + "\r\n"
    (tmp_path / "rows").write_bytes(text.encode(encoding))
    assert oled("ingest", "commit", "--input", tmp_path / "rows").summary["posted"] == 2
    assert usd(BANK) == Decimal("-3.10") and '"食費"' in oled.text()


def test_a_batch_that_cannot_be_read_posts_nothing(oled):
    good, before = wire.dumps(row("03-01", "-1", "Gum")), oled.text()
    assert oled("ingest", "commit", stdin=f"{good}\n\n{{oops", code=2).error["details"] == {"line": 3}
    assert "nested" in oled("ingest", "commit", stdin="[" * 100_000, code=2).error["message"]
    oled("ingest", "commit", stdin=b"\xff\xfa{", code=2)
    oled("ingest", "commit", stdin=" \n", code=2)
    for odd in ('"description":"\\ud800"', '"amount":1e999999999', '"amount":NaN'):
        oled("ingest", "commit", "--dry-run", stdin=f"{good[:-1]},{odd}}}", code=7)
    oled("ingest", "commit", "--file", "sf-0", stdin=good, code=5)
    oled("ingest", "commit", "--input", "missing.ndjson", code=5)
    assert any(line.get("type") == "diff" for line in oled("ingest", "commit", "--dry-run", stdin=good).lines)
    assert oled.text() == before


def test_a_new_account_lands_where_it_was_sent_and_a_lookalike_is_asked_about(oled, agent, usd):
    agent.commit(
        None, row("03-01", "-3", "Card interest", "Expenses:Interest"), row("03-01", "-9", "A", "Expenses:Groceries")
    )
    result = agent.commit(
        None, row("03-02", "7", "Interest", "Income:Interest"), row("03-03", "-8", "B", "Expenses:Grocerys")
    )
    assert (usd("Income:Interest"), usd("Expenses:Interest"), usd("Expenses:Grocerys")) == (-7, 3, 8)
    assert result.rows[0]["raised_questions"] == 0
    assert result.rows[1]["sides"][0].items() >= {"how": "similar_account", "similar_to": "Expenses:Groceries"}.items()
    (question,) = oled("questions", "list", "--batch", result.summary["batch_id"]).rows
    assert (question["kind"], question["account_id"]) == ("similar_accounts", "Expenses:Groceries")


def test_a_row_with_no_usable_category_is_categorized_or_asked_about(oled, agent, usd):
    gym = {"canonical_name": "Zorblat", "default_account_id": "usd:expense:gym"}
    result = agent.commit(
        agent.prepare(),
        row("03-01", "-30", "ZRBLT 1", "usd:expense:uncategorized", merchant=gym),
        row("03-02", "-4", "QUUXLY", "not an account"),
        row("03-03", "-5", "Somebody", merchant_id="m:nobody"),
    )
    assert usd("Expenses:Gym") == 30 and result.rows[0]["sides"][0]["resolved"] == "Expenses:Gym"
    assert (result.rows[1]["sides"][0]["how"], result.rows[1]["raised_questions"]) == ("uncategorized_fallback", 1)
    assert result.rows[2]["merchant"] == {"how": "unknown"}
    assert agent.questions() == ["uncategorized", "unknown_merchant"]
    assert result.summary["raised_questions"] == result.summary["file_open_question_count"] == 2


def leg(debit, credit, amount, **more):
    return {"debit_account": debit, "credit_account": credit, "amount": Decimal(amount), **more}


def test_linked_legs_are_one_transaction(oled, agent):
    legs = [leg("Expenses:Food", CARD, "30"), leg("Expenses:Home", CARD, "20", description="A lamp")]
    split = {"date": "2026-03-04", "description": "Big shop", "linked": legs}
    file = agent.prepare()
    result = agent.commit(file, split).row
    (id,) = {item["transaction_id"] for item in result["legs"]}
    shown = oled("transactions", "show", id).row
    assert [(p["account_id"], p["amount"]) for p in shown["postings"]] == [
        (CARD, -50),
        ("Expenses:Food", 30),
        ("Expenses:Home", 20),
    ]
    assert shown["group_id"] == result["group_id"] and 'memo: "A lamp"' in oled.text()
    assert agent.commit(file, split).row["duplicate"]
    agent.commit(file, split | {"date": "2026-03-05", "linked": [legs[0], leg("Expenses:Home", CARD, "-1")]}, code=7)
    agent.done(file, "50", account=CARD)


@pytest.mark.parametrize("fee", [[], [leg("eur:expense:fees", "eur:equity:conversion", "3")]])
def test_a_conversion_is_one_transaction(oled, agent, fee):
    oled("accounts", "create", "--id", "eur:asset:euros", "--name", "Euros", "--type", "asset")
    legs = [
        leg("usd:equity:conversion", "usd:asset:bank:main", "540"),
        leg("eur:asset:euros", "eur:equity:conversion", "500"),
    ]
    agent.commit(None, {"date": "2026-03-04", "description": "Exchange", "linked": [*legs, *fee]})
    assert oled("status").row["counts"]["transactions"] == 1
    assert oled.balances().items() >= {(BANK, "USD"): -540, ("Assets:Euros", "EUR"): 500}.items()
    assert ("500.00 EUR @@ 540.00 USD" in oled.text(), "Equity:Conversion" in oled.text()) == (not fee, bool(fee))


def test_a_row_that_breaks_one_of_the_ledgers_rules_fails_alone(oled, agent, usd):
    oled.append("2020-01-01 open Expenses:Old\n2021-01-01 close Expenses:Old\n2020-01-01 open Assets:Safe\n")
    oled.append("2026-04-01 balance Assets:Safe 0 USD\n")
    rows = [row("03-01", "-1", f"Row {number}") for number in range(9)]
    rows[2], rows[7] = row("03-01", "-50", "Closed", "Expenses:Old"), row("03-02", "-60", "Asserted", "Assets:Safe")
    for flags in (["--dry-run"], []):
        result = agent.commit(None, *rows, code=7, flags=flags)
        failures = {line["index"]: line["message"] for line in result.rows if line.get("ok") is False}
        assert list(failures) == [2, 7] and "Expenses:Old" in failures[2] and "balance" in failures[7]
    assert usd(BANK) == -7


def test_a_rows_text_stays_text(oled, agent):
    text = 'x"\n2020-01-01 open Assets:X\n<script>=1+1'
    agent.commit(None, row("03-01", "-1", text, merchant={"canonical_name": text}), row("13-01", "-1", text), code=7)
    assert oled.query("SELECT DISTINCT narration") == [(text,)]
    assert not oled.query("SELECT account FROM #accounts WHERE account = 'Assets:X'")


def test_one_row_by_the_same_rules(oled, agent):
    flags = ["--debit-account", "usd:expense:food", "--credit-account", "usd:asset:cash", "--resolve"]
    added = oled("transactions", "add", *flags, "--amount", "4.50").row
    assert added.items() >= {"duplicate": False, "raised_questions": 0, "currency_overridden": False}.items()
    assert oled("transactions", "show", added["transaction_id"]).row["amount"] == Decimal("4.50")
    assert "4.505" in oled("transactions", "add", *flags, "--amount", "4.505", code=6).error["message"]
    assert agent.questions() == []


def test_a_commit_loads_no_reader(oled, agent):
    argv = [sys.executable, "-X", "importtime", *oled.argv("ingest", "commit", "--file", agent.prepare())[1:]]
    done = subprocess.run(argv, input=wire.dumps(row("03-01", "-1", "Gum")), capture_output=True, text=True, check=True)
    assert "pymupdf" not in done.stderr and "importers.tables" not in done.stderr
