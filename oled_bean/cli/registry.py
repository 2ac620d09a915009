"""Finding commands. `oled ingest …` lives in `commands/ingest.py` and `commands/ingest_*.py`; only those load."""

import importlib
import os

from oled_bean.cli.command import Command

# What a first word with subcommands is for.
GROUPS = {
    "accounts": "The chart of accounts",
    "budget": "Revenue, costs and the spending cap",
    "files": "Statements that the ledger knows",
    "gate": "Decisions that only a person can approve",
    "ingest": "Read statements and post them",
    "journal": "Numbered journal entries in company books",
    "merchants": "Merchants and their default accounts",
    "notes": "Notes for you and your agent",
    "policy": "The bookkeeping policy that a model follows",
    "questions": "What the evidence did not settle",
    "transactions": "List and change transactions",
}


def commands(first_word: str | None = None) -> list[Command]:
    """Every command, or those that begin with that word."""
    stem = (first_word or "").replace("-", "_")
    files = os.listdir(os.path.join(os.path.dirname(__file__), "commands"))
    names = sorted(file[:-3] for file in files if file.endswith(".py") and not file.startswith("_"))
    modules = [name for name in names if first_word is None or name == stem or name.startswith(stem + "_")]
    found = [
        command for name in modules for command in importlib.import_module(f"{__package__}.commands.{name}").COMMANDS
    ]
    return [command for command in found if first_word in (None, command.name.split()[0])]
