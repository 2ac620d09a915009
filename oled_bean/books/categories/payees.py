"""Who a row is with, and what built-in knowledge makes of it."""

import re
from functools import lru_cache
from typing import NamedTuple

from oled_bean.books.categories import brands, cleaning, text, trades
from oled_bean.books.categories.brands import Brand
from oled_bean.books.categories.cleaning import Cleaned

_PASS_THROUGH = ("paypal", "klarna", "stripe", "adyen", "mollie", "sumup", "alipay")
_PEOPLE = frozenset(("zelle", "venmo", "paynow", "swish", "bizum", "twint", "pix", "cashapp"))
_RESTAURANT_TILLS = ("tst", "toast")
_COUNTERS = ("fuel", "pharmacy")  # what a supermarket sells at a till of its own
_ALIKE = ({"dining", "coffee"}, {"hotel", "travel", "flights"}, {"health", "pharmacy"}, {"phone", "internet"})
_AFTER_A_BRAND = frozenset(
    ("store", "stores", "shop", "com", "online", "us", "usa", "uk", "the", "express", "station", "s")
)
_NUMBER = re.compile(r"\d{4,}|(?<=#)\d+")
_DAY = re.compile(r"\b\d\d/\d\d\b")
_ABBREVIATIONS = {"Atm": "ATM", "Nsf": "NSF"}


class Payee(NamedTuple):
    name: str | None  # None where the text names nobody, as on a cheque
    key: str = ""
    kind: str | None = None  # of spending or income, where that is sure
    is_brand: bool = False
    printed: str = ""  # the words of the name as the bank has it, before a brand's own spelling replaces it


def country_of(currency: str | None, configured: str | None) -> str | None:
    """Where a statement's shops mostly are. A national currency's code begins with its country's."""
    return configured if currency in (None, "EUR") else currency[:2]


def identify(description: str, counterparty: str | None = None, country: str | None = None) -> Payee:
    # Dates and long numbers never decide anything, and without them most rows are repeats.
    return _identify(_DAY.sub("00/00", _NUMBER.sub("0000", description[: cleaning.LONGEST])), counterparty, country)


@lru_cache(maxsize=65536)
def _identify(description: str, counterparty: str | None, country: str | None) -> Payee:
    cleaned = cleaning.clean(counterparty or description)
    if counterparty and (not cleaned.name or text.key(cleaned.name).startswith(_PASS_THROUGH)):
        behind = cleaning.clean(description)
        cleaned = behind if behind.processor or not cleaned.name else cleaned
    named, everything = text.words(cleaned.name), text.words(description)
    key, printed = "".join(named), " ".join(named)
    if not _PEOPLE.isdisjoint(everything) and cleaned.name:  # Wendy is a friend, and "pizza" is why she was paid
        return Payee(cleaned.name, key, printed=printed)
    in_name, in_text = trades.found_in(named), trades.found_in(everything)
    own = min((word for word in in_text if word.sure and word.kind in trades.BANKS_OWN), key=_rank, default=None)
    if own and own.kind in ("bank_fee", "cash"):
        name = " ".join(_ABBREVIATIONS.get(word, word) for word in own.text.title().split())
        return Payee(name, text.key(name), own.kind, printed=own.text)
    trade = next((word for word in reversed(in_name) if word.sure and word.kind not in trades.BANKS_OWN), None)
    if found := _brand(cleaned, named, country):
        brand, spelled, rest = found
        printed = " ".join(spelled + rest)
        parent = brands.service(text.key(brand.name))
        name, kind = (
            _qualified(parent, spelled[1:] + rest) if parent and brand.kind in _COUNTERS else _qualified(brand, rest)
        )
        if own and own.kind in ("salary", "dividends"):
            name, kind = f"{name} {own.text.title()}", own.kind
            printed = text.phrase(name)
        return Payee(name, text.key(name), kind or None, True, printed)
    if own and (not trade or (trade.text == "bank" and own.kind != "taxes") or own.kind == "salary"):
        name = cleaned.name or own.text.title()
        return Payee(name, text.key(name), own.kind, printed=printed)
    if trade:
        return Payee(cleaned.name, key, trade.kind or None, printed=printed)
    if cleaned.processor in _RESTAURANT_TILLS:
        return Payee(cleaned.name, key, "dining", printed=printed)
    return Payee(cleaned.name or None, key, _purpose(in_text), printed=printed)


def _rank(word: trades.Word) -> int:
    return trades.BANKS_OWN.index(word.kind)


def _purpose(found: list[trades.Word]) -> str | None:
    """Outside the name, a word may be part of an address. These few say what a payment is for."""
    kinds = {word.kind for word in found if word.sure}
    return kinds.pop() if len(kinds) == 1 and kinds <= {"rent", "insurance", "education", "utilities"} else None


def _brand(cleaned: Cleaned, named: list[str], country: str | None) -> tuple[Brand, list[str], list[str]] | None:
    """The brand, the words that spell it, and those of the name that follow."""
    for start in cleaned.starts:
        words = text.words(start)
        if not (found := brands.leading(words, country)):
            continue
        brand, size = found
        if start is not cleaned.starts[-1] or not named:
            # It begins among the words that were taken for noise: "BP 4471", "Direct Line".
            reaches_name = bool(named) and named[0] in words[:size]
            if reaches_name or (brands.service("".join(words[:size])) and _stands_alone(words[size:], named)):
                return brand, words[:size], []
            continue
        rest = named[size:]
        if _fits(brand, rest, famous=bool(brands.service("".join(words[:size])))):
            return brand, words[:size], rest
    inside = (brands.service(word) for word in named[1:] if len(word) > 6)
    famous = next((brand for brand in inside if brand and brand.kind and not brand.ordinary), None)
    return (famous, named, []) if famous and not any(word.sure for word in trades.found_in(named)) else None


def _fits(brand: Brand, rest: list[str], *, famous: bool) -> bool:
    """Whether the rest of the name leaves it that brand: Shell Beach Dental is no Shell."""
    said = trades.found_in(rest)
    if brand.ordinary:
        return _AFTER_A_BRAND.issuperset(rest) or any(_agree(word.kind, brand.kind) for word in said if word.kind)
    last = next((word for word in reversed(said) if word.sure), None)
    return famous or not last or _agree(last.kind, brand.kind) or _is_counter(brand, last)


def _stands_alone(following: list[str], named: list[str]) -> bool:
    return not named or (following[:1] != [] and following[0].isdigit())


def _qualified(brand: Brand, rest: list[str]) -> tuple[str, str]:
    """Kroger Fuel is another merchant than Kroger."""
    for word in trades.found_in(rest):
        if _is_counter(brand, word):
            return f"{brand.name} {word.text.title()}", word.kind
    return brand.name, brand.kind


def _is_counter(brand: Brand, word: trades.Word) -> bool:
    return brand.kind in ("groceries", "shopping") and word.kind in _COUNTERS


def _agree(one: str, other: str) -> bool:
    return one == other or any(one in group and other in group for group in _ALIKE)
