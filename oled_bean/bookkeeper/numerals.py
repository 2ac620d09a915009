"""The numbers in a sentence: 1,200.50, 1.200,50, 3.5k, 5%, 三千五百, 3萬5, twelve hundred."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

from oled_bean.importers import amounts

_ONES = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_COUNTING = (f"{_ONES} {_TEENS}".split(), "零一二三四五六七八九", "〇壹貳參肆伍陸柒捌玖")
_VALUES = {word: value for words in _COUNTING for value, word in enumerate(words)} | {"兩": 2, "两": 2}
_VALUES |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_POWERS = {1: "十 拾", 2: "hundred 百 佰 백 ร้อย", 3: "thousand k grand 千 仟 천 พัน ribu rb", 4: "萬 万 만 หมื่น"}
_POWERS |= {5: "lakh lakhs แสน", 6: "million m mio ล้าน juta jt triệu", 7: "crore", 8: "億 亿 억", 9: "billion bn"}
_SCALES = {word: 10**power for power, words in _POWERS.items() for word in words.split()}

_DIGITS = r"\d{1,15}(?:[.,'’]\d{1,15}){0,6}|(?<!\w)\.\d{1,8}"
_WORD = "|".join(
    rf"(?<![a-z]){word}(?![a-z])" if word[0].isascii() else word for word in sorted({*_VALUES, *_SCALES}, key=len)[::-1]
)
_TOKEN = re.compile(f"{_DIGITS}|{_WORD}")
_PERCENT = re.compile(r"(\d{1,3}(?:[.,]\d{1,4})?) ?(?:%|percent|per cent)")
_SPACED = re.compile(r"(?<![\d.,])\d{1,3}(?: \d{3}){1,4}(?:[.,]\d\d?)?(?!\d)")
_CENTS = re.compile(r"(?<![\d.,])(\d\d?) ?(?:cents?\b|pence\b|p\b|¢)")


def normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def rates(text: str) -> set[Decimal]:
    """5% as 0.05."""
    return {Decimal(digits.replace(",", ".")) / 100 for digits in _PERCENT.findall(normal(text))}


def figures(text: str, places: int = 2) -> list[Decimal]:
    """Every number but the percentages. What reads two ways gives both. `places` is the currency's."""
    text = _PERCENT.sub(";", normal(text))
    found = [Decimal(cents) / 100 for cents in _CENTS.findall(text)]
    text = _CENTS.sub(";", text)
    found += [number for digits in _SPACED.findall(text) for number in _readings(digits, places)]
    for run in _runs(text):
        if len(run) == 1 and run[0] not in _VALUES | _SCALES:
            found += _readings(run[0], places)
        elif len(run) > 1 or run[0] in _VALUES or run[0] in ("十", "hundred", "thousand", "grand", "million"):
            found += _spoken(run)
    return [number for number in found if number]


def _readings(digits: str, places: int) -> list[Decimal]:
    if not (amount := amounts.parse(digits)):  # a list with no spaces, or a price such as .125
        parts = [digits] if digits[0] == "." else digits.split(",")
        return [Decimal(part) for part in parts if re.fullmatch(r"\d*\.?\d+", part)]
    # 3.459 may be a unit price; but were 1,200 also 1.20, a thousandfold slip would pass.
    if amount.unsure and (places == 3 or digits[-1] != "0"):
        return [amount.number, amount.number / 1000]
    return [amount.number]


def _runs(text: str) -> Iterator[list[str]]:
    """The tokens that make up one number each."""
    run: list[str] = []
    end = 0
    for match in _TOKEN.finditer(text):
        token, gap = match[0], text[end : match.start()]
        if token in _SCALES:
            joins = gap == "" or (gap in (" ", "-") and token != "m")
        elif token.isalpha() and token.isascii():
            joins = bool(run) and run[-1].isalpha() and gap in (" ", "-", " and ")
            joins = joins and (run[-1] in _SCALES or (_VALUES[run[-1]] >= 20 and gap != " and "))
        else:
            joins = bool(run) and not gap and not run[-1].isascii() and (run[-1] in _SCALES or run[-1] in "零〇")
        if run and not joins:
            yield run
            run = []
        run, end = [*run, token], match.end()
    if run:
        yield run


def _spoken(run: list[str]) -> list[Decimal]:
    parts: list[Decimal] = []
    for at, token in enumerate(run[:30]):
        if scale := _SCALES.get(token):
            # A scale multiplies the smaller parts before it: 三百五十萬. It always takes bare digits: 1500萬.
            smaller = [part for part in parts if part < scale] or parts[-1:] * run[at - 1][0].isdigit()
            parts = [*parts[: len(parts) - len(smaller)], (sum(smaller) or Decimal(1)) * scale]
        elif token in _VALUES:
            parts.append(Decimal(_VALUES[token]))
        else:
            parts += _readings(token, 2)[:1]
    if len(run) > 2 and not run[-2].isascii() and run[-2] in _SCALES and run[-1] not in _SCALES and parts[-1] < 10:
        # 三千五 is 3,500 in Chinese and 3,005 in Japanese.
        return [sum(parts, Decimal(0)), sum(parts[:-1], parts[-1] * _SCALES[run[-2]] / 10)]
    return [sum(parts, Decimal(0))]
