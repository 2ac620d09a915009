"""Chains and online services, by the names that they have on statements."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from oled_bean.books.categories import text

WORLD = "*"
_MOST_WORDS = 6


class Brand(NamedTuple):
    name: str
    kind: str  # empty where the name says nothing about what was bought
    ordinary: bool  # the name is everyday words or a surname, so a longer name may well be somebody else's
    countries: str = WORLD

    def trades_in(self, country: str | None) -> bool:
        return self.countries == WORLD or (country or "?").lower() in self.countries.split()


def leading(words: list[str], country: str | None) -> tuple[Brand, int] | None:
    """The brand with the longest name that these words begin with, and how many of them that name takes."""
    if not words or ("".join(words[:2]).isascii() and not _may_begin(words[0] + "".join(words[1:2]), words[0])):
        return None
    for key, size in _prefixes(words):
        if brand := named(key, country):
            return brand, size
    return None


def service(key: str) -> Brand | None:
    """Only the best known, which can be told in the middle of a text."""
    return _services().get(key)


@lru_cache(maxsize=65536)
def named(key: str, country: str | None) -> Brand | None:
    if known := service(key):
        return known
    lines = _table()
    found = []
    at = bisect_left(lines, key + "\t")
    while at < len(lines) and lines[at].startswith(key + "\t"):
        _, name, kind, ordinary, countries = lines[at].split("\t")
        found.append(Brand(name, kind, bool(ordinary), countries))
        at += 1
    local = [brand for brand in found if brand.trades_in(country)]
    # A short name from another country is more often a coincidence than a purchase on holiday.
    abroad = [brand._replace(ordinary=True) for brand in found if not brand.ordinary and len(key.encode()) > 5]
    choices = local or abroad
    if len({brand.kind for brand in choices}) > 1:
        return choices[0]._replace(kind="")
    return choices[0] if choices else None


@lru_cache(maxsize=65536)
def _may_begin(two_words: str, first: str) -> bool:
    """A quick no for most texts."""
    for keys in (_service_keys(), _table()):
        for start in (first + "\t", two_words):
            at = bisect_left(keys, start)
            if at < len(keys) and keys[at].startswith(start):
                return True
    return False


@cache
def _service_keys() -> list[str]:
    return sorted(key + "\t" for key in _services())


def _prefixes(words: list[str]) -> Iterator[tuple[str, int]]:
    for size in range(min(len(words), _MOST_WORDS), 0, -1):
        key = "".join(words[:size])
        yield key, size
        if text.is_unspaced(words[size - 1]):
            # Two characters are a name in Chinese, and a mere syllable in Thai or kana.
            shortest = 2 if "\u3400" <= key[0] <= "\u9fff" else 3 if key[0] >= "\uac00" else 4
            for end in range(min(len(key) - 1, 20), max(shortest, len(key) - len(words[size - 1]) + 1) - 1, -1):
                yield key[:end], size


@cache
def _table() -> list[str]:
    """Sorted, so it is searched as it stands."""
    return Path(__file__).with_name("brands.tsv").read_text(encoding="utf-8").splitlines()


@cache
def _services() -> dict[str, Brand]:
    found = {}
    for kind, entries in text.sections("services.txt"):
        for entry in entries:
            spellings = entry.split("=")
            for spelling in spellings:
                found[text.key(spelling)] = Brand(spellings[0].rstrip("?"), kind, spelling.endswith("?"))
    return found
