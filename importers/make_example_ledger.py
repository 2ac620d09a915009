"""Write the example in `ledger/` again, by ingesting the samples and doing what a user would do next.

python importers/make_example_ledger.py
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOUSE_RULE = """\
; A house rule of your own. The option puts this folder on Python's path, and receipts.py here points to plugins/.
option "insert_pythonpath" "TRUE"
plugin "receipts" "100"

; Fava's Import page reads the sample statements through these.
1970-01-01 custom "fava-option" "import-config" "../importers/import.py"
1970-01-01 custom "fava-option" "import-dirs" "../importers/samples"
"""
BY_HAND = """
; Entries that you type need no id, and no statement.
2026-03-31 * "Second-hand bicycle"
  receipt: "in the blue folder"
  Assets:Cash                                      -150.00 USD
  Expenses:Transport                                150.00 USD
"""


def main():
    with tempfile.TemporaryDirectory() as scratch:
        config, ledger = Path(scratch, "config.json"), Path(scratch, "ledger")

        def oled(*words):
            argv = [sys.executable, "-m", "oled_bean", *words, "--config", str(config), "--json"]
            return [json.loads(line) for line in subprocess.check_output(argv).splitlines()]

        shutil.copytree(ROOT / "importers" / "samples", Path(scratch, "data"))
        oled("ingest", "run", "--init", "--currency", "USD")
        withdrawals = next(row for row in oled("questions", "list") if "ATM" in row.get("prompt", ""))
        oled("questions", "answer", withdrawals["id"], "--answer", "Assets:Cash")
        with open(ledger / "2026" / "2026-03.beancount", "a", encoding="utf-8") as file:
            file.write(BY_HAND)
        main_file = ledger / "main.beancount"
        ours = 'plugin "oled_bean.plugins.rules"\n'
        main_file.write_text(main_file.read_text("utf-8").replace(ours, f"{ours}\n{HOUSE_RULE}"), "utf-8")
        shutil.rmtree(ROOT / "ledger", ignore_errors=True)
        shutil.copytree(
            ledger, ROOT / "ledger", ignore=shutil.ignore_patterns(".git", ".oled", "Assets", "Liabilities")
        )
        (ROOT / "ledger" / "receipts.py").symlink_to("../plugins/receipts.py")


if __name__ == "__main__":
    main()
