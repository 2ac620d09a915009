"""What `ingest read` and `ingest run` share: the flags that help the reader, and asking for a password."""

import sys

from oled_bean.cli.command import Call, argument, switch
from oled_bean.cli.output import plain
from oled_bean.errors import Usage
from oled_bean.importers.ocr.endpoint import settings_of
from oled_bean.importers.statement import Hints

READING_ARGUMENTS = (
    argument("--password", "opens a locked PDF; never stored", metavar="TEXT"),
    switch("--password-stdin", "take the password from standard input, which keeps it out of shell history"),
    argument("--date-order", "how to read 04/05/25, where the file does not settle it", choices=("dmy", "mdy", "ymd")),
    argument("--sign", "reversed: positive amounts are money spent", choices=("as-printed", "reversed")),
)


def hints_from(call: Call) -> Hints:
    """Call it once: it may read standard input."""
    args, config = call.args, call.config
    password = args.password
    if args.password_stdin:
        if password is not None:
            raise Usage("--password and --password-stdin exclude each other", "give only one of them")
        password = sys.stdin.readline().rstrip("\r\n")
    return Hints(password, args.date_order, args.sign, currency=config.currency, ocr=settings_of(config))


def prompt_password(name: str) -> str | None:
    """None where there is nobody to ask: off a terminal, or under --json."""
    if "--json" in sys.argv or not (sys.stdin.isatty() and sys.stderr.isatty()):
        return None
    import getpass

    try:
        return getpass.getpass(f"Password for {plain(name)}: ") or None
    except EOFError:
        return None
