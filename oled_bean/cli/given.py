"""A document that a command is handed, in a file or on standard input."""

import sys

from oled_bean.errors import Invalid, NotFound, Usage


def content(path: str | None, flag: str, largest: int) -> bytes:
    if path in (None, "-") and sys.stdin.isatty():
        raise Usage("there is nothing to read", f"pipe it in, or name a file with {flag}")
    try:
        if path is None or path == "-":
            found = sys.stdin.buffer.read(largest + 1)
        else:
            with open(path, "rb") as file:
                found = file.read(largest + 1)
    except FileNotFoundError, IsADirectoryError:
        raise NotFound(f"there is no file {path}", f"check the path after {flag}") from None
    if len(found) > largest:
        raise Invalid(f"the input is over {largest:,} bytes", "send less at a time")
    return found
