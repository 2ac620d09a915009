"""Whether two descriptions could be the same event, as two files or a person might word it."""

import re
import unicodedata
from functools import lru_cache

# Words that banks put on rows of every kind.
_FILLER = re.compile(r"ach|and|card|credit|debit|direct|for|from|inc|llc|ltd|online|payment|pos|purchase|ref|the|visa")


@lru_cache(maxsize=65536)
def words(text: str) -> tuple[str, ...]:
    """Runs of letters in any script, without case or accents."""
    folded = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text).casefold())
    return tuple("".join(char if unicodedata.category(char)[0] in "LM" else " " for char in folded).split())


def same(one: str, other: str) -> bool:
    return words(one) == words(other)


def alike(one: str, other: str) -> bool:
    """Some telling word of either is in the other, whatever the spacing."""
    return same(one, other) or _shares(words(one), words(other)) or _shares(words(other), words(one))


def _shares(these: tuple[str, ...], those: tuple[str, ...]) -> bool:
    joined = "".join(those)
    telling = (word for word in these if len(word) >= (3 if word.isascii() else 2) and not _FILLER.fullmatch(word))
    return any(word in those or ((len(word) > 3 or not word.isascii()) and word[:6] in joined) for word in telling)
