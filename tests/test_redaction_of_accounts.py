"""A name inside an account's name is masked, and the masked account can be sent back to every front."""

import json
import re
from decimal import Decimal

import pytest

from oled_bean.mcp.server import build
from oled_bean.redact import Redactor, is_masked
from tests.bookkeeper.conftest import server  # noqa: F401
from tests.bookkeeper.scripted import post, submit
from tests.manual.conftest import misprinted_card
from tests.manual.test_mcp import talk

SAVINGS, ORRIN, IDA = "Assets:Bank:Zoe-Quillfeather-Savings", "Expenses:Kids:Orrin", "Expenses:Kids:Ida"
NAMES = re.compile("zoe|quillfeather|orrin|:ida", re.IGNORECASE)


@pytest.fixture
def family(oled):
    oled("config", "--user-name", "Zoë Quillfeather")
    oled.config.context_path.write_text("## Family\n- Orrin (son)\n- Ida (daughter)\n- สมหญิง\n", encoding="utf-8")
    for account in (SAVINGS, ORRIN, IDA):
        oled("accounts", "create", "--id", account)
    return oled


def masked(oled, *accounts):
    return [Redactor(oled.config).text(account) for account in accounts]


@pytest.mark.parametrize(
    ("account", "shape"),
    [
        ("Assets:Bank:Zoe-Quillfeather-Savings", r"Assets:Bank:USER_\w{5}-Savings"),
        ("Assets:ZoeSavings:ForOrrin", r"Assets:USER_\w{5}Savings:ForPARTNER_\w{5}"),
        ("Expenses:X-ค่าเรียนสมหญิง", r"Expenses:X-ค่าเรียนPARTNER_\w{5}"),
    ],
)
def test_only_the_name_goes_and_the_rest_finds_the_account(family, account, shape):
    family.append(f"2020-01-01 open {account}:Old\n")
    (shown,) = masked(family, account)
    assert re.fullmatch(shape, shown) and is_masked(shown) and masked(family, shown) == [shown]
    assert family("accounts", "show", f"{shown}:Old", "--no-redact").row["id"] == f"{account}:Old"


def test_commands_print_no_name_and_take_back_what_they_print(family, tmp_path):
    savings, orrin, ida = masked(family, SAVINGS, ORRIN, IDA)
    add = ["transactions", "add", "--debit-account", orrin, "--credit-account", savings, "--amount", "1"]
    family(*add)
    row = {"date": "2026-03-04", "description": "Books", "debit_account": ida, "credit_account": savings, "amount": 2}
    family("ingest", "commit", stdin=json.dumps(row))
    unknown = {"description": "QUUXLY WORKS", "debit_account": "Expenses:Uncategorized", "amount": 8}
    lines = [{"account_code": a, "side": side, "amount": 4} for a, side in ((orrin, "debit"), (savings, "credit"))]
    family("journal", "post", stdin=json.dumps({"date": "2026-03-05", "description": "Boots", "lines": lines}))
    family("ingest", "commit", stdin=json.dumps(row | unknown))
    answer = {"id": family("questions", "list").row["id"], "answer": ida}
    family("questions", "answer", "--input", "-", stdin=json.dumps(answer))
    assert family.balances() == {(SAVINGS, "USD"): -15, (ORRIN, "USD"): 5, (IDA, "USD"): 10}
    (batch := tmp_path / "accounts.json").write_text(json.dumps({"id": f"{ida}:School"}))
    family("accounts", "create", "--input", batch)
    assert f"open {IDA}:School" in family.text()
    bql = f"SELECT sum(number) AS spent WHERE account ~ '^{orrin}$'"
    assert family("query", bql).row == family("query", "-", stdin=bql).row == {"spent": 5}
    for words in (
        *(["accounts", "list"], ["accounts", "tree"], ["transactions", "list"], ["journal", "list"], ["log"]),
        *(["report", "spending", "--year", "2026"], ["report", "trial-balance"], ["merchants", "list"]),
        *(["query", "PRINT"], ["query", "SELECT account, leaf(account)"], [*add, "--dry-run"]),
        ["accounts", "delete", orrin, "--yes"],
    ):
        for as_json in (True, False):
            result = family(*words, json=as_json, code=None)
            assert result.stdout + result.stderr and not NAMES.search(result.stdout + result.stderr), words


def test_a_mask_that_no_account_has_opens_none(family):
    before, (orrin,) = family.text(), masked(family, ORRIN)
    for typed in ("Expenses:PARTNER_bbbbb", f"{orrin}-School"):
        assert "masked value" in family("accounts", "create", "--id", typed, code=5).error["message"]
    assert family.text() == before


@pytest.mark.parametrize("chosen", [None, "Liabilities:Card:Main"])
def test_a_draft_whose_new_account_holds_a_name_is_posted_through_mcp(family, chosen):
    family.config.context_path.write_text("## Family\n- Heron (son)\n")
    (family.config.data_dir / "april.pdf").write_bytes(misprinted_card())

    async def conversation(call):
        about, *_ = await call("prepare_file", path="april.pdf", show="draft")
        await call("commit_rows", file_id=about["file_id"], with_draft=True, draft_account=chosen)
        (card, _) = await call("list_accounts", type="liability")
        assert len(await call("list_transactions", account=card["id"])) == 3
        assert "heron" not in call.heard.casefold()

    talk(build(family.config_path), conversation)
    assert family.balances()[chosen or "Liabilities:Card:Heron-Card-4417", "USD"] == Decimal("-112.50")


def test_the_bookkeepers_model_sees_no_name_in_the_chart(family, server):  # noqa: F811
    savings, ida = masked(family, SAVINGS, IDA)
    family("config", "--llm-base-url", server.url, "--llm-model", "scripted")
    server.script(submit(post((ida, 30), (savings, -30), branch_id=None)))
    family("book-run", "--request", "School books for 30 on 2026-05-12")
    assert ida in server.system and not NAMES.search(json.dumps(server.requests))
    assert family.balances()[IDA, "USD"] == 30
