"""`oled mcp`, driven by the SDK's own client."""

import os
from decimal import Decimal

import anyio
from mcp import Client, StdioServerParameters

from oled_bean import wire
from oled_bean.mcp.server import build
from tests.manual.conftest import misprinted_card


class Tools:
    def __init__(self, client):
        self.client, self.heard = client, ""

    async def __call__(self, name, *, fails=False, **arguments):
        result = await self.client.call_tool(name, arguments)
        (content,) = result.content
        assert result.is_error == fails, content.text
        self.heard += content.text
        return [wire.loads(line) if line.startswith("{") else line for line in content.text.split("\n")]


def talk(server, conversation):
    async def main():
        async with Client(server) as client:
            await conversation(Tools(client))

    anyio.run(main)


def hundred_rows(papers):
    shops = ("TRADER JOE'S #552", "SQ *MOTH CAFE 0442", "SHELL OIL 5744", "QUUXLY WORKS")
    rows = [f"03-{1 + n // 4:02} -{n + 1}.{n:02} {shops[n % 4]}" for n in range(100)]
    return papers.bank("03-01", "03-31", "9000.00", *rows).read_bytes()


def test_the_whole_loop_over_stdio(oled, papers):
    oled("config", "--user-name", "Zorblat Jones")
    (oled.config.data_dir / "march.pdf").write_bytes(hundred_rows(papers))
    config = oled.config_path.read_bytes()

    async def conversation(call):
        statement, _ = await call("ingest")
        assert (statement["proof"], statement["posted"]) == ("tied", 100) and len(call.heard.encode()) < 1000
        assert (await call("ingest"))[0]["files"] == 0
        question = next(row for row in await call("list_questions") if "Quuxly" in row["prompt"])
        await call("answer_question", id=question["id"], answer="Expenses:Tools")

        (oled.config.data_dir / "april.pdf").write_bytes(misprinted_card())
        assert (await call("list_files"))[0]["rel_path"] == "april.pdf"
        file = (await call("ingest", paths=["april.pdf"]))[0]["file_id"]
        about, *text = await call("prepare_file", path=file)
        assert any("[USER_FIRST] WORKS" in line for line in text)
        assert (await call("prepare_file", path=file, show="draft"))[1]["row_index"] == 0
        card = about["statements"][0]["account"]
        await call("commit_rows", file_id=file, with_draft=True, rows=[{"row_index": 0, "amount": 4.05}])
        (refusal,) = await call("close_file", file_id=file, account=card, closing_balance=160.5, fails=True)
        assert refusal["error"]["details"]["difference"] == Decimal("48.45")
        missed = {"date": "2026-04-09", "description": "LUNA GRILL", "amount": 48, "row_index": 1}
        missed |= {"debit_account": "Expenses:Food", "credit_account": card}
        (summary,) = await call("commit_rows", file_id=file, with_draft=True, rows=[missed])
        assert (summary["posted"], summary["corrected"], summary["duplicates"]) == (2, 1, 1)
        assert (await call("close_file", file_id=file, account=card, closing_balance=160.5))[0]["proof"] == "tied"

        (cash, _) = await call("commit_rows", rows=[missed | {"credit_account": "Assets:Cash", "amount": 0.1}])
        await call("update_transaction", id=cash["transaction_id"], amount=0.3, date="2026-04-10")
        assert (await call("list_transactions", account="Assets:Cash"))[0]["amount"] == Decimal("0.30")
        await call("delete_transaction", id=cash["transaction_id"])
        assert (await call("list_accounts", type="liability"))[0]["balance"] == Decimal("160.50")
        assert (await call("report", start="2026-04-01", end="2026-04-30"))[0]["expenses"] == {"USD": Decimal("160.50")}
        for kind in ("categories", "merchants", "networth", "subscriptions", "budgets", "coverage"):
            assert (await call("report", kind=kind, start="2026-03-01", end="2026-04-30"))[-1]["type"] == "summary"
        await call("query", bql="SELECT narration AS id WHERE year = 2026 AND month = 4")
        oled.append('2020-01-01 open Assets:Safe\n  customer_id: "4111111111111111"\n')
        assert "4111111111111111" not in str(await call("query", bql="SELECT open_meta(account) FROM #accounts"))
        assert (await call("status"))[0]["files"]["ingested"] == 2

        assert oled.config_path.read_bytes() == config
        oled("budget", "set", "100000")
        await call("record_cost", amount=5, description="A domain")
        await call("record_cost", amount=100000, description="A yacht", fails=True)
        assert (await call("budget_status"))[0]["cap"] == 100000
        (decision,) = await call("ask_gate", question="May I buy a yacht?")
        await call("answer_question", id=decision["id"], answer="yes", fails=True)
        assert (await call("ask_gate", question="May I buy a yacht?"))[0]["status"] == "pending"
        assert "zorblat" not in call.heard.lower()

    command, *arguments = oled.argv("mcp", json=False)
    talk(StdioServerParameters(command=command, args=arguments, env=dict(os.environ)), conversation)
    assert oled.errors() == []


def test_no_file_outside_the_data_folder_is_read(oled, papers):
    outside, data = papers.bank("03-01", "03-31", "10.00", "03-02 -1.00 PRIVATE"), oled.config.data_dir
    (data / "link.pdf").symlink_to(outside)
    (data / "folder").symlink_to(outside.parent)
    (data / "inner").mkdir()
    (data / "inner" / "link.pdf").symlink_to(outside)
    file = oled("ingest", "prepare", outside).row["file_id"]

    async def conversation(call):
        for path in (str(outside), os.path.relpath(outside, data), "link.pdf", f"folder/{outside.name}", "..", file):
            for name, arguments in (("prepare_file", {"path": path}), ("ingest", {"paths": [path]})):
                assert "outside the data folder" in (await call(name, fails=True, **arguments))[0]["error"]["message"]
        await call("commit_rows", file_id=file, with_draft=True, fails=True)
        await call("close_file", file_id=file, fails=True)
        for arguments in ({}, {"paths": ["inner"]}, {"paths": ["."]}):
            assert (await call("ingest", **arguments))[0]["files"] == 0
        assert (await call("list_files"))[0]["total"] == 0
        await call("query", bql=f"CREATE TABLE t USING 'csv:{outside}'", fails=True)

    talk(build(oled.config_path), conversation)
    assert "PRIVATE" not in oled.text()


def test_the_tools_are_few_and_described_and_fail_clearly(bare):
    async def conversation(call):
        tools = (await call.client.list_tools()).tools
        assert len(tools) < 20 and all(len(tool.description) > 60 for tool in tools)
        parameters = {name for tool in tools for name in tool.input_schema["properties"]}
        assert not parameters & {"request", "config", "no_redact", "public_key", "verdict", "cap"}
        assert (await call("status", fails=True))[0]["error"]["code"] == "E_NOT_READY"
        await call("report", start="2026-02-30", fails=True)
        await call("record_cost", amount=True, description="A slip", fails=True)

    talk(build(bare.config_path), conversation)
    bare("mcp", "--no-redact", code=2)


def test_a_wrong_argument_is_refused_and_never_passed_over(oled):
    id = oled("budget", "cost", "5", "A domain").row["id"]
    before = oled.text()

    async def conversation(call):
        for name, arguments, cause in (
            ("report", {"month": "2026-01"}, "no argument month"),
            ("delete_transaction", {"id": id, "dry_run": True}, "no argument dry_run"),
            ("report", {"start": "03/01/2026"}, "YYYY-MM-DD"),
            ("record_cost", {"amount": 5}, "description"),
            ("query", {"bql": ""}, "empty"),
        ):
            error = (await call(name, fails=True, **arguments))[0]["error"]
            assert error["code"] == "E_USAGE" and cause in error["message"]

    talk(build(oled.config_path), conversation)
    assert oled.text() == before


def test_no_tool_spends_past_the_cap_or_frees_room_under_it(oled):
    oled("budget", "set", "100")
    row = {"date": "2026-04-09", "description": "Hosting", "debit_account": "Expenses:Tools", "amount": 41}
    row |= {"credit_account": "Assets:Cash"}

    async def conversation(call):
        async def refusal(name, **arguments):
            return (await call(name, fails=True, **arguments))[0]["error"]

        (cost,) = await call("record_cost", amount=60, description="A domain")
        assert "would pass the cap" in (await refusal("record_cost", amount=40.01, description="More"))["message"]
        assert "would pass the cap" in (await refusal("update_transaction", id=cost["id"], amount=101))["message"]
        failed, summary = await call("commit_rows", rows=[row])
        assert "would pass the cap" in failed["message"] and summary["posted"] == 0
        for name, change in (("update_transaction", {"amount": 1}), ("delete_transaction", {})):
            assert (await refusal(name, id=cost["id"], **change))["code"] == "E_INPUT_REQUIRED"
        assert (await call("budget_status"))[0]["spent"] == 60
        assert (await call("commit_rows", rows=[row | {"amount": 40}]))[-1]["posted"] == 1
        assert (await call("budget_status"))[0]["remaining"] == 0

    talk(build(oled.config_path), conversation)
    assert oled.query("SELECT sum(number) WHERE account ~ '^Expenses'") == [(100,)]
