"""A question's exact text, in a form that a terminal shows faithfully and a ledger string holds without loss."""

import re

# Python calls these printable, but they draw nothing: joiners, fillers, variation selectors, the blank braille cell.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")
_ESCAPE = re.compile(r"\\(?:[\\nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U00(?:0[0-9a-f]|10)[0-9a-f]{4})")


def visible(text: str) -> str:
    """One line, with Python's escapes for the backslash and for whatever cannot be seen."""
    return "".join(
        char.encode("unicode_escape").decode() if char == "\\" or not char.isprintable() or _BLANK.match(char) else char
        for char in text
    )


def original(shown: str) -> str:
    """The inverse of `visible`."""
    return _ESCAPE.sub(lambda escape: escape[0].encode().decode("unicode_escape"), shown)
