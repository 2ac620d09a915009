"""Cutting a merchant's name out of a bank's text: processors, store numbers, places, dates and references go."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from oled_bean.books.categories import brands, text, trades

LONGEST = 300  # characters; a name is never further in than this
_MOST_WORDS = 6
# Fields that banks label: SEPA's /NAME/, an ACH originator, a beneficiary.
_LABELLED = re.compile(
    r"(?:/NAME/|\b(?:orig co name|naam|empf(?:ä|ae)nger|auftraggeber|beneficiary|payee|merchant|to|from) ?: ?)([^/]+)",
    re.IGNORECASE,
)
_ENDINGS = r"com?\.[a-z]{2}|com|net|org|gov|edu|io|co|ai|tv|me|app|us|uk|de|fr|nl|es|it|ca|ch|se|in|eu"
_ADDRESS = re.compile(rf"(?:https?://)?(?:[\w-]+\.)*?([\w-]+)\.(?:{_ENDINGS})\b(?:/\S*)?", re.IGNORECASE)
_BREAK = re.compile(r"\s{2,}|\s[-–]\s|//|[|;,\\\t\n]|(?<=[^\x00-\u2fff])[-:(]|-(?=[\u3400-\u9fff])|(?=#)|\s\(")
_NUMBERED = re.compile(r"([^\W\d_][^\d]{2,}?)[-_.:]?\d{2,}[^A-Za-z]*|([^\W\d_][^\d]{4,}?)[-_.:]?\d{2,}.*")
_CODE = re.compile(r"\d.*\d|^#|[xX*•]{4}|@")
_FORMS = re.compile(
    r"株式会社|有限会社|合同会社|\(株\)|股份有限公司|有限责任公司|有限公司|\(주\)|주식회사|บริษัท|จำกัด|\(มหาชน\)|^カ\)"
)
# Japanese banks print a hyphen for a long vowel, and the voicing marks apart.
_KANA_DASH, _LOOSE_MARK = re.compile("(?<=[ァ-ヶ])[-−]"), re.compile(" (?=[\u3099\u309a])")
_BRANCH = re.compile(r".+[店점]|สาขา.*")
_SMALL = frozenset(("of", "and", "the", "de", "du", "di", "da", "del", "von", "van", "der", "und", "et", "y"))
_CUT = ""  # stands among the tokens where the bank's layout ends a field


class Cleaned(NamedTuple):
    name: str  # empty where the text names nobody
    starts: tuple[str, ...]  # the text from each place where a brand could begin, best last
    processor: str = ""


@cache
def noise(kind: str) -> frozenset[str]:
    return _lists()[kind]


@cache
def _lists() -> dict[str, frozenset[str]]:
    return {heading: frozenset(entries) for heading, entries in text.sections("noise.txt")}


@lru_cache(maxsize=65536)
def _key(token: str) -> str:
    return text.key(token)


def clean(descriptor: str) -> Cleaned:
    raw = _FORMS.sub(" ", unicodedata.normalize("NFKC", descriptor[:LONGEST])).strip()
    if not raw.isascii():
        raw = unicodedata.normalize("NFC", _LOOSE_MARK.sub("", _KANA_DASH.sub("ー", raw)))
    if labelled := _LABELLED.search(raw):
        raw = labelled[1]
    elif raw.count("/") > 3 and re.match(r"/?[A-Za-z]{3,4}/", raw):
        raw = raw.replace("/", " | ")
    before, star, after = raw.partition("*")
    if star and re.match(r"\s*[^\W\d_]|\s*\d+ [^\W\d_]", after) and (last := text.words(before)[-1:]):
        head = _named(before)
        if last[0] in noise("processor") or not head.name or (len(head.name) <= 3 and " " not in head.name):
            inner = clean(after) if after.count("*") < 3 else _named(after)
            if inner.name:
                return Cleaned(inner.name, inner.starts, last[0])
        # The star parts a company from its product, as in UBER *EATS.
        return head._replace(starts=tuple(f"{start} {after}" for start in head.starts))
    return _named(raw)


def _named(raw: str) -> Cleaned:
    tokens = [token for field in _BREAK.split(raw) for token in (*field.split(), _CUT)]
    first = _name_start(tokens)
    starts = tuple(
        " ".join(tokens[at : at + 8]) for at in range(max(0, first - 4), first + 1) if any(tokens[at : at + 1])
    )
    return Cleaned(_titled(_name(tokens[first:])), starts)


def _name_start(tokens: list[str]) -> int:
    """Past "PURCHASE AUTHORIZED ON 03/04", but not past the first word of "Mobile Mini"."""
    opened = False
    for at, token in enumerate(tokens):
        parts = text.words(token)
        letters = [part for part in parts if not part.isdigit()]
        if not parts:
            continue
        if letters and all(part in noise("opener") or part in noise("joiner") for part in letters):
            opened |= not noise("opener").isdisjoint(letters) or len(letters) < len(parts)
            opened |= at > 0 and letters == ["credit"]
        elif _CODE.search(token) and not _NUMBERED.fullmatch(token):
            if not opened and _is_part_of_name(token, tokens[at + 1]):
                return 0
            opened = True
        else:
            return at if opened else 0
    return len(tokens) if opened else 0


def _is_part_of_name(token: str, following: str) -> bool:
    """As in "54th Street Grill" and "99 Ranch"."""
    short = re.fullmatch(r"[1-9]\d{1,2}(?:st|nd|rd|th)?", token, re.IGNORECASE)
    return bool(short) and following.isalpha() and _key(following) not in noise("opener") | noise("joiner")


def _name(tokens: list[str]) -> list[str]:
    kept: list[str] = []
    ended = False  # by something other than a place
    for at, token in enumerate(tokens):
        if not kept and not _key(token):
            continue
        if address := _ADDRESS.fullmatch(token.strip("*")):
            kept, ended = kept or [address[1]], True
            break
        label = _key(token.partition(":")[0])
        if kept and (token == _CUT or label in noise("stop") or _BRANCH.fullmatch(token)):
            ended = token != _CUT or any(tokens[at:])
            break
        if len(kept) == 1 and len(token) < 3 and token.isdigit() and trades.is_word(_key(tokens[at + 1])):
            kept.append(token)  # Route 66 Diner
            continue
        if kept and token.isdigit():
            ended = True
            break
        if _CODE.search(token) and (kept or not _is_part_of_name(token, tokens[at + 1])):
            numbered = (match := _NUMBERED.fullmatch(token)) and (match[1] or match[2])
            kept += [numbered] if numbered and (not kept or len(numbered) > 3) and "xxx" not in label else []
            ended = True
            break
        if kept and _is_place([_key(word) for word in kept[1:]], _key(token), token.isupper(), tokens[at + 1]):
            kept.append(token)
            break
        kept.append(token)
    return _without_tail(_without_place(kept, ended))[:_MOST_WORDS]


def _is_place(earlier: list[str], word: str, capitals: bool, following: str) -> bool:
    """A state after a city ends the name, when a card's number or the like comes next."""
    after = _key(following)
    closes = after in noise("stop") or after == "card" or bool(_CODE.search(following))
    return (
        bool(earlier)
        and capitals
        and closes
        and word in noise("region")
        and word != "co"
        and not (word == "on" and "/" in following)
    )


def _without_place(tokens: list[str], ended: bool) -> list[str]:
    keys = [_key(token) for token in tokens]
    end = len(keys)
    while not ended and end > 1 and keys[end - 1] in noise("region") and tokens[end - 1].isupper():
        end -= 1
    for size in (3, 2, 1):
        start = end - size
        if start > 0 and " ".join(keys[start:end]) in noise("city") and keys[start - 1] not in _SMALL:
            return tokens[:start]
    # CO is Colorado, and the end of a company's name.
    if (
        end == len(keys)
        or end == 1
        or keys[end:] == ["co"]
        or trades.is_word(keys[end - 1])
        or _is_famous(keys[end - 1])
    ):
        return tokens[:end]
    two_words = keys[end - 2] in noise("city_start") or keys[end - 1] in noise("city_end")
    return tokens[: end - 2] if two_words and end > 2 and not trades.is_word(keys[end - 2]) else tokens[: end - 1]


def _is_famous(word: str) -> bool:
    return bool((brand := brands.service(word)) and not brand.ordinary)


def _without_tail(tokens: list[str]) -> list[str]:
    while len(tokens) > 1 and (_key(tokens[-1]) in noise("tail") or _key(tokens[-1]) in ("", "coltd")):
        if len(tokens) == 2 and (_key(tokens[0]) == "the" or trades.is_word(_key(tokens[0]))):  # "Water Bill"
            break
        tokens = tokens[:-1]
    return tokens


def _titled(tokens: list[str]) -> str:
    name = " ".join(tokens).strip(" .,:;-_/*+\"'")
    if sum(char.isalpha() for char in name) < (2 if name.isascii() else 1):
        return ""
    if name not in (name.upper(), name.lower()):
        return name
    return " ".join(_capitalized(word, at) for at, word in enumerate(name.lower().split()))


def _capitalized(word: str, position: int) -> str:
    if position and word in _SMALL:
        return word
    if word.isascii() and not re.search(r"[aeiouy\d]", word) and len(word) <= 4 and word not in ("st", "mr", "mrs"):
        return word.upper()  # initials
    return re.sub(r"(?:^|(?<=[-/&.(])|(?<=^[odl]'))\w", lambda first: first[0].upper(), word)
