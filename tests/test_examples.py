"""The top-level `ledger/` and `plugins/` work as they are."""

import shutil
import subprocess
import sys
from pathlib import Path

from fava.application import create_app

from tests.support import Oled

ROOT = Path(__file__).parents[1]
MAIN = ROOT / "ledger" / "main.beancount"
BIN = Path(sys.executable).parent


def test_beancounts_tools_open_the_example_ledger():
    subprocess.run([BIN / "bean-check", "--no-cache", MAIN], check=True)
    printed = subprocess.check_output([BIN / "bean-query", MAIN, "SELECT DISTINCT account"], text=True)
    assert "Assets:Bank:Kestrel-Bank-6789" in printed
    client = create_app([str(MAIN)], load=True).test_client()
    assert client.get("/ledger/api/errors").json["data"] == []
    assert client.get("/ledger/journal/").status_code == 200


def test_the_house_rule_holds_for_hand_edits_and_for_commands(tmp_path):
    shutil.copytree(ROOT / "ledger", tmp_path / "ledger")
    oled = Oled(tmp_path / "config.json")
    oled("config", "--init")
    words = ["transactions", "add", "--debit-account", "Expenses:Transport", "--credit-account", "Assets:Cash"]
    oled(*words, "--amount", "20")
    assert "needs a receipt" in oled(*words, "--amount", "900", code=6).error["message"]
    month = oled.folder / "2026" / "2026-03.beancount"
    month.write_text(month.read_text().replace('  receipt: "in the blue folder"\n', ""))
    assert oled.errors() == ["An expense over 100 needs a receipt"]
