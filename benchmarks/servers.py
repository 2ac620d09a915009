"""Time what runs in a long-lived process: each MCP tool, each Fava page, and the Python API.

python -m benchmarks.servers [SIZE...]
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import anyio
from mcp import Client, StdioServerParameters

from benchmarks import api, timing
from benchmarks.commands import Bench
from oled_bean import config as configs
from oled_bean.fava.server import application

REPEATS = 5
ROW = {"date": "2025-12-20", "debit_account": "Expenses:Fees", "credit_account": "Assets:Cash", "amount": 4.5}


def show(name, seconds):
    baseline = statistics.median(timing.once(timing.BASELINE)[0] for _ in range(3))
    median = statistics.median(seconds)
    print(f"{name:38}{median * 1000:8.1f} ms{median / baseline:8.3f} B", flush=True)


async def time_tools(bench):
    def waiting_pdf():
        path = bench.statement(0)[3]
        return path.rename(bench.folder / "data" / path.name).name

    tools = {
        **dict.fromkeys(("status", "list_files", "list_questions", "list_transactions", "list_accounts"), dict),
        **dict.fromkeys(("report", "budget_status"), dict),
        "query": lambda: {"bql": "SELECT account, sum(position) WHERE year = 2024 GROUP BY account"},
        "answer_question": lambda: {"id": bench.lines("questions", "list")[0]["id"], "answer": "Expenses:Shopping"},
        "update_transaction": lambda: {"id": bench.new_entry(), "description": "Reworded"},
        "delete_transaction": lambda: {"id": bench.new_entry()},
        "commit_rows": lambda: {"rows": [ROW | {"description": f"Row {bench.rng.random()}"}]},
        "record_cost": lambda: {"amount": 1, "description": "Tea"},
        "ask_gate": lambda: {"question": f"May I, {bench.rng.random()}?"},
        "ingest": lambda: {"paths": [waiting_pdf()]},
        "prepare_file": lambda: {"path": waiting_pdf()},
        "close_file": lambda: {"file_id": bench.lines("ingest", "prepare", waiting_pdf())[0]["file_id"], "error": "No"},
    }
    server = StdioServerParameters(command=str(timing.BIN / "oled"), args=["mcp", "--config", str(bench.config)])
    async with Client(server) as client:
        for name, make_arguments in tools.items():
            seconds = []
            for _ in range(REPEATS):
                arguments, start = make_arguments(), time.perf_counter()
                result = await client.call_tool(name, arguments)
                seconds.append(time.perf_counter() - start)
                assert not result.is_error, result
            show(f"MCP {name}", seconds)


def time_pages(bench):
    client = application(configs.load(bench.config)).test_client()
    for page in ("api/income_statement", "extension/Overview/", "extension/Review/", "extension/Statements/"):
        seconds = []
        for _ in range(REPEATS):
            start = time.perf_counter()
            assert client.get(f"/ledger/{page}?partial=true").status_code == 200
            seconds.append(time.perf_counter() - start)
        show(f"Fava {page}", seconds)


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or (1000, 100_000)):
        print(f"\n{size:,} transactions")
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(Path(scratch), size, lots_and_pads=False)
            anyio.run(time_tools, bench)
            api.main(scratch)
            time_pages(bench)
