import os
import sys

from oled_bean.cli.command import Call, Command
from oled_bean.cli.commands.book_run import BRANCH, MODEL, NO_VECTORS, TIMEOUT, TOKENS, TURNS
from oled_bean.cli.output import plain
from oled_bean.errors import Usage


def _run(call: Call) -> None:
    from oled_bean.bookkeeper.chat import Chat
    from oled_bean.bookkeeper.session import Bookkeeper
    from oled_bean.bookkeeper.settings import settings_of

    args = call.args
    settings = settings_of(call.config, args.model)
    if not call.out.terminal or not sys.stdin.isatty():
        raise Usage("`oled tui` needs a terminal, and has no --json", "from a script, use `oled book-run`")
    if args.no_color:
        os.environ["NO_COLOR"] = "1"
    from oled_bean.tui.app import BookkeeperApp

    with settings.connected() as connection:
        chat = Chat(connection, settings.model, args.timeout, args.max_tokens)
        keeper = Bookkeeper(call.books, chat, vector_search=not args.no_vector_search)
        if args.branch:
            keeper.use_branch(args.branch)
        BookkeeperApp(keeper, lambda text: plain(call.out.clean(text)), args.max_turns).run()


COMMANDS = [
    Command(
        "tui",
        "Talk to the bookkeeper, and confirm each entry before it is posted",
        "oled tui",
        _run,
        [MODEL, BRANCH, TURNS, TIMEOUT, TOKENS, NO_VECTORS],
    )
]
