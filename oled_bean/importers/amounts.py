"""Amounts as banks print them: 1.234,56, (12.00), 5.00-, $-30.00, 1,23,456.00 Cr."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from oled_bean.importers import currencies

_SHAPE = re.compile(r"(\D{0,12}?)((?:\d[\d.,' ]{0,28})?\d|[.,]\d{1,2})(\D{0,12})")
_AFFIX = re.compile(r"[-+()*=]|[^-+()*=\s]+")
_WHOLE = re.compile(r"\d+|[1-9]\d{0,2}(?:([.,' ])\d{3})(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}")
_LAKHS = re.compile(r"\d{1,3}(?:,\d{2,3})+\.\d\d")  # the point leaves no doubt, however the commas fall
_SCIENTIFIC = re.compile(r"-?\d\.\d{1,14}[eE][-+]0?\d")  # larger ones are ids that a spreadsheet has mangled
_LOST_SIGN = re.compile("(?<!\\d)[·\ufffd\ue000-\uf8ff](?= ?\\d)")  # a currency sign that the font does not name
_RUPEE = re.compile(r"^([-+ ]*)[C`] ?(?=[\d,]+\.\d\d)")  # Indian fonts draw their sign for these characters
_SIDES = {"cr": 1, "c": 1, "h": 1, "dr": -1, "db": -1, "d": -1, "s": -1, "od": -1, "af": -1, "bij": 1}
_SIDES |= {"/credit": 1, "/debit": -1, "/debet": -1}  # as in "12,00 +/CREDIT"
_ALIKE = str.maketrans("−–—‐‑‒△▲’‘`٫٬", "--------'''.,", "\u200b\u200e\u200f\u202a\u202b\u202c\ufeff⧫♦◆†‡")
_NOTHING = re.compile(r"[\W_]*|n/?a|null|nil|none|nan", re.IGNORECASE)
MOST_DIGITS = 15


class Amount(NamedTuple):
    number: Decimal  # negative where a minus or brackets are printed
    side: int = 0  # 1 for CR and -1 for DR: the holder's side, whatever the account
    plus: bool = False
    unit: str | None = None  # a currency's code, or a shared sign
    mark: str = ""  # the decimal mark that this text gives away, if any
    unsure: bool = False  # 1.234 or 1,234, which reads two ways
    bare: bool = False  # only digits, so it may as well be a cheque number

    def held(self, polarity: int) -> Decimal:
        """From the holder's side. `polarity` is -1 where a figure with no CR or DR counts against them."""
        return abs(self.number) * self.side if self.side else self.number * polarity


@lru_cache(maxsize=16384)
def parse(text: str, mark: str = "") -> Amount | None:
    """The amount, if the text is nothing else. `mark` is the file's decimal mark; without it 1.234 is a thousand."""
    if len(text) > 48:
        return None
    if "C" in text[:3] or "`" in text[:3]:
        text = _RUPEE.sub(r"\1", text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_ALIKE)
        text = _LOST_SIGN.sub("", text)
    if _SCIENTIFIC.fullmatch(text):
        return Amount(Decimal(f"{Decimal(text):f}"), mark=".")
    shape = _SHAPE.fullmatch(text.strip().removeprefix("'"))
    if not shape:
        return None
    before, digits, after = shape.groups()
    if digits[0] in ".," and before[-1:].isalpha():  # the dot of "Rs.50"
        digits = digits[1:]
    if after[:2] in (",-", ".-"):  # "50,-" is fifty exactly
        after = after[2:]
    figure = _figure(digits, mark)
    if not figure:
        return None
    number, shown, unsure = figure
    side, unit = 0, None
    tokens = _AFFIX.findall(f"{before} {after}")
    for token in tokens:
        if token in "-+()*=":
            continue
        word = token.lower().rstrip(".")
        if word in _SIDES and not side and (token in after or len(word) > 1) and (len(word) > 1 or token.isupper()):
            side = _SIDES[word]
        elif found := currencies.unit(token) or currencies.unit(token.strip("$")):
            unit = unit if unit in currencies.CODES else found
        else:
            return None
    if tokens.count("(") != tokens.count(")") or tokens.count("-") + tokens.count("+") > 1:
        return None
    negative = "-" in tokens or ("(" in before and ")" in after)
    bare = digits.isdigit() and not tokens
    return Amount(-number if negative else number, side, "+" in tokens, unit, shown, unsure, bare)


def _figure(digits: str, mark: str) -> tuple[Decimal, str, bool] | None:
    at = max(digits.rfind("."), digits.rfind(","))
    whole, last, fraction = (digits[:at], digits[at], digits[at + 1 :]) if at >= 0 else (digits, "", "")
    grouped = bool(_WHOLE.fullmatch(digits))
    decimal = (
        fraction.isdigit()
        and last not in whole
        and bool(not whole or _WHOLE.fullmatch(whole) or _LAKHS.fullmatch(digits))
    )
    unsure = grouped and decimal
    if grouped and not (unsure and last == mark):
        whole, fraction = digits, ""
        shown = "" if unsure or not last else ",."[last == ","]
    elif decimal:
        shown = "" if unsure else last
    else:
        return None
    whole = whole if whole.isdigit() else "".join(filter(str.isdigit, whole))
    if len(whole.lstrip("0")) > MOST_DIGITS or len(fraction) > 20:
        return None
    if len(fraction) > 8:  # a float's noise, as in 12.340000000000002
        fraction = f"{round(Decimal('0.' + fraction), 8):f}"
        return (Decimal(whole or 0) + Decimal(fraction)).normalize() + Decimal("0.00"), shown, unsure
    if len(fraction) > 3:
        fraction = fraction.rstrip("0").ljust(2, "0")
    return Decimal(f"{whole or 0}.{fraction}"), shown, unsure


def is_blank(text: str) -> bool:
    """Empty, or what banks print in an unused column."""
    return not text or bool(_NOTHING.fullmatch(text)) or bool(currencies.unit(text.strip("- ")))


def decimal_mark(texts: Iterable[str]) -> str:
    """The mark that most of these amounts give away, or "" if none does."""
    marks = Counter(amount.mark for amount in map(parse, texts) if amount and amount.mark)
    return marks.most_common(1)[0][0] if marks else ""
