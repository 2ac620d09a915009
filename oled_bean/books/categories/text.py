"""Text in any script, reduced to what counts when two names are compared."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

_ASCII_GAP = re.compile(r"[^a-z0-9]+")
_ASCII_WORD = re.compile(r"[a-z]+|\d+")
# The other patterns are slow to compile, and are compiled only when text needs them.
# Python's \w leaves out the vowel and tone marks of Indic scripts and Thai.
_WORD = r"[a-z]+|\d+|(?:[^\W\d_a-z]|[\u0900-\u0dff\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff])+"
_UNSPACED = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_SILENT = "['`’´\u0300-\u036f\u200b-\u200f\ufeff]"
_KANA_DASH = "(?<=[ァ-ヶ])[-‐−ー]|(?<=[ァ-ヶ]) (?=[\u3099\u309a])"
_LETTERS = {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i", "ð": "d", "þ": "th"}
# Japanese banks print small kana full size.
_PLAINER = str.maketrans(_LETTERS) | str.maketrans("ァィゥェォッャュョ", "アイウエオツヤユヨ")


def folded(text: str) -> str:
    """Without letter case, accents, apostrophes or differences of width."""
    if text.isascii():
        return text.lower().replace("'", "")
    bare = re.sub(_SILENT, "", unicodedata.normalize("NFKD", text.replace("´", "")).casefold())
    return unicodedata.normalize("NFC", re.sub(_KANA_DASH, "", bare.translate(_PLAINER)))


def words(text: str) -> list[str]:
    """Runs of letters, and runs of digits."""
    plain = folded(text)
    return _ASCII_WORD.findall(plain) if plain.isascii() else re.findall(_WORD, plain)


def phrase(text: str) -> str:
    return " ".join(words(text))


def letters(text: str) -> str:
    """The phrase without its numbers."""
    return " ".join(word for word in words(text) if not word.isdigit())


@lru_cache(maxsize=16384)  # each file of a batch asks again for every merchant
def key(text: str) -> str:
    """The same for WAL-MART, Wal Mart and Walmart."""
    return _ASCII_GAP.sub("", text.lower()) if text.isascii() else "".join(words(text))


def is_unspaced(text: str) -> bool:
    """Whether it is in a script whose words run together."""
    return not text.isascii() and bool(re.search(_UNSPACED, text))


def contains(whole: str, part: str) -> bool:
    """Whether one phrase is in another, as whole words where the script has them."""
    return part in whole and (is_unspaced(part) or f" {part} " in f" {whole} ")


def sections(name: str) -> Iterator[tuple[str, list[str]]]:
    """A data file beside this one: `[heading]` lines, each followed by entries between commas."""
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    for section in ",".join(line for line in lines if not line.startswith("#")).split("[")[1:]:
        heading, _, body = section.partition("]")
        yield heading, [entry for part in body.split(",") if (entry := part.strip())]
