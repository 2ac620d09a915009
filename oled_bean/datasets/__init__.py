"""Reference data for four countries, read from the tables beside this file. Any layer may import it."""

import os
import re
import unicodedata
from functools import cache
from typing import NamedTuple

COUNTRIES = ("CN", "JP", "TH", "US")
KINDS = (
    *("bank", "card_issuer", "wallet", "payment_rail", "broker"),
    *("crypto_exchange", "insurer", "gov", "telco", "utility"),
)
ISSUERS = ("bank", "card_issuer", "wallet", "broker")  # the kinds that send statements of account


class Institution(NamedTuple):
    country: str
    code: str
    kind: str
    name: str  # short and in Latin letters, to name an account with
    label: str
    spellings: tuple[str, ...]  # as statements print it, besides the label; none is an everyday word


class Defaults(NamedTuple):
    country: str
    locale: str
    currency: str


class Noise(NamedTuple):
    country: str
    token: str


@cache
def institutions() -> list[Institution]:
    return [
        Institution(country, code, kind, name, label, tuple("".join(rest).split("|")) if rest else ())
        for country in COUNTRIES
        for code, kind, name, label, *rest in _table(f"institutions-{country.lower()}")
    ]


def defaults() -> list[Defaults]:
    return [Defaults(*fields) for fields in _table("defaults")]


def noise() -> list[Noise]:
    """Words in a bank's description of a row that say nothing about the merchant."""
    lists = {fields[0]: fields[1] for fields in _table("noise")}
    return [Noise(country, token) for country in COUNTRIES for token in f"{lists['*']} {lists[country]}".split()]


def find_institution(text: str, kinds: tuple[str, ...] = ISSUERS) -> Institution | None:
    """The first that the text names; of names that begin at one place, the longest.

    Give it a statement's heading, not its rows, which name other people's banks.
    """
    words = _spaced(text)
    places = ((words.find(name), name, item) for name, item in _names(kinds))
    found = [(at + name.startswith(" "), -len(name.strip()), item) for at, name, item in places if at >= 0]
    return min(found)[2] if found else None


@cache
def _names(kinds: tuple[str, ...]) -> list[tuple[str, Institution]]:
    """A Latin name must stand as whole words. Thai, Japanese and Chinese put no spaces around theirs."""
    return [
        (_spaced(name) if name.isascii() else _spaced(name).strip(), item)
        for item in institutions()
        if item.kind in kinds
        for name in (item.label, *item.spellings)
    ]


def _spaced(text: str) -> str:
    folded = unicodedata.normalize("NFKC", text).casefold()
    words = re.findall(r"[a-z0-9]+|[^\s -~’·・—–]+", folded)
    return f" {' '.join(words)} "


def _table(name: str) -> list[list[str]]:
    with open(os.path.join(os.path.dirname(__file__), f"{name}.tsv"), encoding="utf-8") as file:
        return [line.rstrip("\n").split("\t") for line in file if not line.startswith("#")]
