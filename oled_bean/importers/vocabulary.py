"""Looking words up in the multilingual lists under `words/`."""

import os
import re
import unicodedata
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

# Thai, Chinese, Japanese and Korean run their words together, so there each character is a token.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(f"[{_UNSPACED}]|[\u0900-\u097f]+|(?:(?![{_UNSPACED}])[^\\W\\d_])+")
# Accents, apostrophes, and Thai tone marks, which PDFs often lose or move to the private-use area.
_IGNORED = re.compile("[\u0300-\u036f'’`´\u0e47-\u0e4e\uf700-\uf71f\u00ad\u00ba]")
_PLAIN = str.maketrans("łøđıæ", "lodia")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


class Found(NamedTuple):
    meanings: frozenset[str]
    unknown: int  # tokens that no phrase accounts for
    languages: frozenset[str]
    phrases: tuple[tuple[str, frozenset[str]], ...]  # in order, each with its meanings


def fold(text: str) -> str:
    """Without case, accents or width."""
    if text.isascii():
        return text.lower().replace("'", "")
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", _IGNORED.sub("", text)).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


def lines_of(name: str) -> list[str]:
    with open(os.path.join(os.path.dirname(__file__), "words", name + ".txt"), encoding="utf-8") as file:
        return [line for line in file.read().splitlines() if line and line[0] != "#"]


class Vocabulary:
    def __init__(self, name: str) -> None:
        self._name = name
        self.find = lru_cache(maxsize=8192)(self._find)

    def __call__(self, text: str) -> frozenset[str]:
        return self.find(text).meanings

    def whole(self, text: str) -> frozenset[str]:
        """The meanings of a text that holds nothing but known phrases."""
        found = self.find(text)
        return frozenset() if found.unknown else found.meanings

    @cached_property
    def _index(self) -> tuple[dict[str, tuple[frozenset[str], str]], dict[str, int], list[str]]:
        phrases: dict[str, tuple[frozenset[str], str]] = {}
        longest: dict[str, int] = {}
        stems = []
        meanings: frozenset[str] = frozenset()
        for line in lines_of(self._name):
            if line[0] == "[":
                meanings = frozenset(line[1:-1].split())
                continue
            language, _, listed = line.partition(": ")
            for phrase in fold(listed).split(", "):
                tokens = phrase.lstrip("*").split() if phrase.isascii() else _TOKEN.findall(phrase)
                key = " ".join(tokens)
                known = phrases.get(key)
                phrases[key] = (known[0] | meanings, known[1]) if known else (meanings, language)
                longest[tokens[0]] = max(longest.get(tokens[0], 0), len(tokens))
                if phrase[0] == "*":
                    stems.append(key)
        return phrases, longest, stems

    def _find(self, text: str) -> Found:
        phrases, longest, stems = self._index
        tokens = _TOKEN.findall(fold(_HUMP.sub(" ", text[:400])))
        keys = []
        unknown = at = 0
        while at < len(tokens):
            for length in range(min(longest.get(tokens[at], 0), len(tokens) - at), 0, -1):
                if (key := " ".join(tokens[at : at + length])) in phrases:
                    keys.append(key)
                    at += length
                    break
            else:
                inside = [stem for stem in stems if stem in tokens[at]]
                keys += inside
                unknown += not inside
                at += 1
        found = tuple((key, phrases[key][0]) for key in keys)
        meanings = frozenset(meaning for _, some in found for meaning in some)
        return Found(meanings, unknown, frozenset(phrases[key][1] for key in keys), found)


@cache
def months() -> dict[str, int]:
    return {name: month for month, line in enumerate(lines_of("months"), 1) for name in fold(line).split()}


HEADINGS = Vocabulary("headings")
LABELS = Vocabulary("labels")
FLOW = Vocabulary("flow")
ACCOUNTS = Vocabulary("accounts")
