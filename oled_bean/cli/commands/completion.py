import sys

from oled_bean.cli.command import Call, Command, argument
from oled_bean.cli.completion import SHELLS, script
from oled_bean.contract.tools import CompletionScript


def _run(call: Call) -> None:
    # The script is our own text, and must reach the shell unmasked and unwrapped.
    text = script(call.args.shell)
    if call.out.json:
        call.out.line(CompletionScript(shell=call.args.shell, script=text))
    else:
        sys.stdout.write(text)


COMMANDS = [
    Command(
        "completion",
        "Print a script that makes Tab complete commands, flags and accounts",
        "oled completion bash",
        _run,
        [argument("shell", "your shell", choices=list(SHELLS))],
        [CompletionScript],
    )
]
