"""Generic words that show what a row is: payroll, interest, pharmacy, 保険."""

from functools import cache
from typing import NamedTuple

from oled_bean.books.categories import text

BANKS_OWN = ("bank_fee", "taxes", "fee", "interest", "salary", "dividends", "rewards", "cash")  # the first prevails


class Word(NamedTuple):
    text: str
    kind: str
    sure: bool


class _Lists(NamedTuple):
    whole: dict[str, Word]
    firsts: frozenset[str]
    endings: tuple[str, ...]
    unspaced: list[str]


def found_in(words: list[str]) -> list[Word]:
    """In the order in which they stand. A longer phrase hides the words inside it."""
    lists, found, at = _lists("".join(words).isascii()), [], 0
    while at < len(words):
        word, size = words[at], 1
        if word in lists.firsts:
            phrases = ((" ".join(words[at : at + length]), length) for length in (4, 3, 2, 1))
            phrase, size = next((pair for pair in phrases if pair[0] in lists.whole), ("", 1))
            found += [lists.whole[phrase]] if phrase else []
        elif word.endswith(lists.endings):
            found += [lists.whole[ending] for ending in lists.endings if word.endswith(ending)][:1]
        elif text.is_unspaced(word):
            inside = sorted((word.find(part) + len(part), len(part), part) for part in lists.unspaced if part in word)
            found += [lists.whole[part] for *_, part in inside]
        at += size
    return found


def is_word(word: str) -> bool:
    return word in _lists(word.isascii()).whole


@cache
def _lists(latin_only: bool) -> _Lists:
    whole, endings = {}, []
    for kind, entries in text.sections("words.txt"):
        for entry in filter(str.isascii, entries) if latin_only else entries:
            word = entry.strip("-?") if entry.isascii() else text.phrase(entry)
            whole[word] = Word(word, kind, not entry.endswith("?"))
            endings += [word] if entry.startswith("-") else []
    firsts = frozenset(word.partition(" ")[0] for word in whole)
    return _Lists(whole, firsts, tuple(endings), [word for word in whole if text.is_unspaced(word)])
