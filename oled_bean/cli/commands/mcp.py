from oled_bean import config as configs
from oled_bean.cli.command import Call, Command
from oled_bean.errors import Usage


def _run(call: Call) -> None:
    if call.args.no_redact:
        raise Usage("the MCP server always redacts", "leave --no-redact out")
    from oled_bean.mcp.server import build

    build(configs.absolute(call.args.config or configs.DEFAULT_PATH)).run()


COMMANDS = [Command("mcp", "Serve the ledger to an MCP client over stdio", "oled mcp", _run)]
