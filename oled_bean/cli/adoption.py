"""Telling a person what moving in did to their ledger."""

from oled_bean import config as configs
from oled_bean.books.session import command_line
from oled_bean.cli.output import Output
from oled_bean.contract.ledger import ConfigReport


def show_adoption(out: Output, report: ConfigReport) -> None:
    adopted = report["adopted"]
    size = f"{adopted['transactions']:,} transactions in {adopted['accounts']:,} accounts"
    out.say(f"Using {report['ledgerPath']}: {size}.", "bold")
    for name, lines in adopted["added"].items():
        out.say(f"\nAdded to {name}:")
        out.say("\n".join(f"+ {line}" for line in lines), "green")
    out.say("\nEvery other line is as it was." if adopted["added"] else "It needed no change.")
    for note in adopted["notes"]:
        out.say(f"Note: {note}", "yellow")
    command = command_line(configs.load(report["config_path"]), "ingest", "run")
    out.say(f"\nNext: put statements in {report['dataDir']}, and run {command}", "dim")
