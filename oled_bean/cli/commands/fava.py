import contextlib
import sys

from oled_bean.cli.command import Call, Command, argument, switch
from oled_bean.contract.ledger import Serving


def _run(call: Call) -> None:
    from oled_bean.fava.server import serve

    def announce(url: str) -> None:
        call.out.record(Serving(url=url), f"Fava is at {url}\nCtrl-C stops it.")
        sys.stdout.flush()

    with contextlib.suppress(KeyboardInterrupt):
        serve(call.books.config, call.args.port, read_only=call.args.read_only, on_ready=announce)


COMMANDS = [
    Command(
        "fava",
        "Open the ledger in Fava, with the Overview, Review and Statements pages",
        "oled fava --port 5000",
        _run,
        [
            argument(
                "--port", "on 127.0.0.1 (default 5000; 0 takes any free one)", type=int, default=5000, metavar="N"
            ),
            switch("--read-only", "refuse every write"),
        ],
        [Serving],
    )
]
