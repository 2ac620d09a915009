"""Exact amounts, and the currencies that they are in."""

import re
from collections.abc import Iterable
from decimal import MAX_PREC, Context, Decimal
from functools import reduce

from oled_bean.errors import Invalid

ZERO = Decimal(0)
LARGEST = Decimal(10) ** 15
_EXACT = Context(prec=MAX_PREC)

# ISO 4217's exceptions to two decimals. Asking Babel would add a third to the time of a write.
_PLACES = {
    **dict.fromkeys(re.findall(r"\w+", "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF"), 0),
    **dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3),
}

# Roughly what a US dollar buys. It ranks amounts and tells a conversion from a coincidence; it never prices anything.
PER_DOLLAR: dict[str, float] = {
    "USD": 1, "EUR": 0.9, "GBP": 0.77, "CHF": 0.87, "CAD": 1.35, "AUD": 1.5, "NZD": 1.65, "SGD": 1.33,
    "HKD": 7.8, "TWD": 31, "CNY": 7, "JPY": 135, "KRW": 1330, "THB": 34, "MYR": 4.4, "IDR": 15800,
    "PHP": 56, "VND": 24500, "INR": 84, "SEK": 10, "NOK": 10, "DKK": 6.7, "PLN": 3.9, "CZK": 22.5,
    "HUF": 350, "RON": 4.5, "ILS": 3.5, "AED": 3.67, "SAR": 3.75, "ZAR": 17.5, "MXN": 19, "BRL": 5.3,
}  # fmt: skip


def total(numbers: Iterable[Decimal]) -> Decimal:
    """Add without the rounding that Decimal applies past 28 digits."""
    return reduce(_EXACT.add, numbers, ZERO)


def places(currency: str) -> int:
    """How many decimals the currency's minor unit has."""
    return _PLACES.get(currency, 2)


def padded(number: Decimal, currency: str) -> Decimal:
    """Write 4.5 USD as 4.50. Further digits stay: nothing is ever rounded."""
    short = _EXACT.quantize(number, Decimal(1).scaleb(-places(currency)))
    return _EXACT.plus(short) if short == number else number


def checked(number: Decimal, currency: str) -> Decimal:
    """An amount that somebody typed, refused unless the currency can hold it."""
    if not number.is_finite() or abs(number) >= LARGEST:
        raise Invalid(f"amount {number} is out of range", f"amounts must be below {LARGEST:,}")
    result = padded(number, currency)
    if result.as_tuple().exponent != -places(currency):
        raise Invalid(
            f"amount {number} has more decimals than {currency} allows ({places(currency)})",
            "give the amount as it was printed; it is never rounded",
        )
    return result


def currency_code(text: str) -> str:
    """A typed currency, as Beancount spells it."""
    code = text.strip().upper()
    if not re.fullmatch(r"[A-Z][A-Z0-9'._-]{0,22}[A-Z0-9]", code) or code in ("TRUE", "FALSE", "NULL"):
        raise Invalid(f"{text!r} is not a currency code", "use a code such as USD, EUR or THB")
    return code
