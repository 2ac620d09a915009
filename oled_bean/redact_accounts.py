"""Masking a name inside an account's name, in a way that can be sent back: `Assets:Bank:USER_kqztb-Savings`.

The letters are a checksum of that part of the account's name, by which the ledger finds it again. No real account has
an underscore, and no shell or query gives it a meaning.
"""

import re
from collections.abc import Iterable

from oled_bean.errors import NotFound
from oled_bean.redact_names import Names

_LETTERS, _LENGTH = "bcdfghjkmnpqrstvwxz", 5  # with no vowels they spell no word
_KIND = "(?:USER|PARTNER|EMPLOYER|ADDRESS)"
MASK = re.compile(rf"{_KIND}_[{_LETTERS}]{{{_LENGTH}}}")
_PART = r"[\w\-\u0300-\u1fff]+"  # \w lacks the combining marks of Thai and the Indic scripts


def masked(account: str, names: Names) -> str:
    def part(match: re.Match[str]) -> str:
        if MASK.search(real := match[0]):
            return real
        return re.sub(rf"\[({_KIND})\w*\]", rf"\1_{_checksum(real)}", names.masked(real))

    root, colon, rest = account.partition(":")
    return root + colon + re.sub(_PART, part, rest)


def restored(text: str, accounts: Iterable[str], names: Names) -> str:
    """The text with each masked part of an account's name as the ledger spells it."""

    def part(match: re.Match[str]) -> str:
        if not (mask := MASK.search(typed := match[0])):
            return typed
        # An account that a draft proposes is not open yet, but can be spelled from the names themselves.
        spellings = ("-".join(form.split()) for name in names.known for form in (name, name.title()))
        candidates = {real for account in accounts for real in account.split(":")}
        candidates |= {MASK.sub(spelling.replace("\\", ""), typed) for spelling in spellings}
        shape = re.compile(".+".join(map(re.escape, MASK.split(typed))))
        found = [real for real in candidates if mask[0].endswith(_checksum(real)) and shape.fullmatch(real)]
        if len(found) != 1:
            hint = "give it exactly as `oled accounts list` prints it, or use the real name"
            raise NotFound(f"{typed} holds a masked value that no account has", hint)
        return found[0]

    return re.sub(_PART, part, text) if MASK.search(text) else text


def _checksum(part: str) -> str:
    import zlib

    number, base = zlib.crc32(part.encode(errors="replace")), len(_LETTERS)
    return "".join(_LETTERS[number // base**place % base] for place in range(_LENGTH))
