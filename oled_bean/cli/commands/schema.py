import json

from oled_bean.cli import registry
from oled_bean.cli.command import Call, Command
from oled_bean.contract.common import Diff
from oled_bean.contract.schema import Schema, schema


def contract() -> Schema:
    return schema({command.name: [*command.prints, *[Diff] * command.writes] for command in registry.commands()})


def _run(call: Call) -> None:
    print(json.dumps(contract(), indent=None if call.out.json else 2))


COMMANDS = [Command("schema", "Print the JSON Schema of every command's output", "oled schema", _run, (), [Schema])]
