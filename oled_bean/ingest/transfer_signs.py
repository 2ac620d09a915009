"""What a row's wording says about its being one side of a transfer. Equal amounts alone say nothing."""

import re
import tomllib
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from oled_bean import money
from oled_bean.books.names import Chart
from oled_bean.ingest import wording
from oled_bean.store import model
from oled_bean.store.model import Amount

# How strongly one side speaks for a pair. Two sides that add up to SURE are paired; to LIKELY, asked about.
NOTHING, THIRD_PARTY, PLAIN, NAMES_IT, NUMBERS_IT = 0, 1, 2, 4, 6
LIKELY, SURE = 2, 4
_MASKED = re.compile(r"(?i)(?:\.{2,}|…|\*{2,}|\bx+|ending(?: in)? )(\d{4})\b")
_RATE_SLACK = Decimal("1.35")


class Side(NamedTuple):
    account: str
    amount: Amount
    text: str
    original: Amount | None  # the foreign amount that the row printed


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("transfer_words.toml").read_text(encoding="utf-8"))


@cache
def _list(name: str) -> tuple[frozenset[str], tuple[str, ...]]:
    """A list's whole words, and those of its entries that match anywhere."""
    entries = _data()[name]
    folded = [" ".join(wording.words(entry)) for entry in (entries.split() if isinstance(entries, str) else entries)]
    # A phrase keeps to whole words, or "line pay" would be found in every "online payment".
    phrases = [f" {entry}{plural} " for entry in folded if " " in entry for plural in ("", "s")]
    parts = [entry for entry in folded if " " not in entry and (entry > "\u0e00" or len(entry) > 9)]
    return frozenset(folded), (*phrases, *parts)


def has(name: str, text: str) -> bool:
    """Whether the text has a word from that list of `transfer_words.toml`."""
    whole, anywhere = _list(name)
    words = wording.words(text)
    joined = f" {' '.join(words)} "
    return not whole.isdisjoint(words) or any(entry in joined for entry in anywhere)


def reads_as_transfer(text: str) -> bool:
    return has("transfer", text) or has("exchange", text) or (has("direction", text) and has("account", text))


class Signs:
    def __init__(self, chart: Chart, accounts: list[str], holder: str) -> None:
        """`accounts` are those that have statements."""
        self._chart = chart
        self._tails = {account: self._number_tails(account) for account in accounts}
        self._names = {account: self._telling_words(account) for account in accounts}
        self._holder = set(wording.words(holder))

    def waits(self, side: Side) -> bool:
        """Whether a row with no twin yet is surely no income or spending. Any other "transfer" may be the rent."""
        if self._is_card(side.account):
            return self._pays_card(side)
        if side.amount.number < 0 and has("card", side.text) and has("payment", side.text):
            return not _is_trade(side.text)
        return any(self._mention(side, other) == NUMBERS_IT for other in self._tails if other != side.account) or (
            reads_as_transfer(side.text)
            and not self._strangers(side.text, "")
            and any(self._mention(side, other) for other in self._tails if other != side.account)
        )

    def may_pair(self, side: Side) -> bool:
        """A quick no for most rows. A card's purchase is never the start of a transfer."""
        if self._is_card(side.account):
            return self._pays_card(side) or reads_as_transfer(side.text)
        return True

    def may_convert(self, side: Side) -> bool:
        """Whether the row is worth comparing with those of other currencies, where no amount picks out its twin."""
        return reads_as_transfer(side.text) or self.waits(side)

    def strength(self, one: Side, other: Side) -> int:
        levels = sorted((self._level(one, other), self._level(other, one)))
        if self._points_elsewhere(one, other) or self._points_elsewhere(other, one):
            return NOTHING
        if one.amount.currency == other.amount.currency:
            # One side's wording, however clear, does not speak for a row that reads like a shop or a salary.
            if not levels[0] and levels[1] < NUMBERS_IT:
                return min(levels[1], LIKELY)
            # A card's payment came from somewhere, so any row that pays exactly that is enough.
            return sum(levels) + (self._pays_card(one) or self._pays_card(other))
        if _quotes(one, other) or _quotes(other, one):
            return sum(levels) + LIKELY if levels[1] else NOTHING
        if not levels[0] or disparity(one.amount, other.amount) > _RATE_SLACK:
            return NOTHING
        # With no equal amount to go by, the wording has to say more.
        exchanged = _speaks_of_exchange(one, other) + _speaks_of_exchange(other, one)
        if not exchanged and sum(levels) < NUMBERS_IT:
            return LIKELY
        return sum(levels) + (exchanged == 2 and sum(levels) >= SURE)

    def names_stranger(self, side: Side, other: Side) -> bool:
        return self._level(side, other) == THIRD_PARTY

    def _level(self, side: Side, other: Side) -> int:
        if self._pays_card(side):
            return PLAIN
        if mention := self._mention(side, other.account):
            return mention
        if self._pays_card(other) and (has("payment", side.text) or has("card", side.text)):
            if _is_trade(side.text):
                return NOTHING
            words = wording.words(side.text)
            bills = has("card", side.text) or ("card" in words[1:] and "to" not in words) or "autopay" in words
            return PLAIN if bills or not self._strangers(side.text, other.text) else THIRD_PARTY
        if reads_as_transfer(side.text):
            return THIRD_PARTY if self._strangers(side.text, other.text) else PLAIN
        return THIRD_PARTY if _shares_name(side.text, other.text) and reads_as_transfer(other.text) else NOTHING

    def _mention(self, side: Side, account: str) -> int:
        """Whether the row names that account. A shop's number may equal an account's, so it must read as a transfer."""
        moves = reads_as_transfer(side.text) or (self._is_card(account) and has("payment", side.text))
        numbers = re.findall(r"\d{3,}", side.text)
        by_number = any(number.endswith(tail) for tail in self._tails.get(account, ()) for number in numbers)
        by_name = not (self._names.get(account, set()) - self._names.get(side.account, set())).isdisjoint(
            wording.words(side.text)
        )
        if by_number and (moves or by_name):
            return NUMBERS_IT
        return NAMES_IT if by_name and moves else NOTHING

    def _points_elsewhere(self, side: Side, other: Side) -> bool:
        numbered = [name for name in self._tails if name != side.account and self._mention(side, name) == NUMBERS_IT]
        if numbered:
            return other.account not in numbered
        if self._pays_card(other) and not self._mention(side, other.account) and not has("payment", side.text):
            codes = {word.upper() for word in wording.words(side.text)} & money.PER_DOLLAR.keys()
            return has("savings", side.text) or bool(codes - {side.amount.currency, other.amount.currency})
        # "TO SAV ...0042" may be an account whose statements are still to come.
        tails = self._tails.get(other.account)
        masked = set(_MASKED.findall(side.text)).difference(self._tails.get(side.account, ()))
        return bool(tails and masked) and not self._is_card(other.account)

    def _is_card(self, account: str) -> bool:
        return self._chart.type_of(account) == "liability"

    def _pays_card(self, side: Side) -> bool:
        if side.amount.number < 0 or not self._is_card(side.account) or has("refund", side.text):
            return False
        if _is_trade(side.text):
            return False
        return has("payment", side.text) or reads_as_transfer(side.text) or "direct debit" in side.text.casefold()

    def _strangers(self, text: str, twin: str) -> set[str]:
        """Words that may name somebody else."""
        known = self._holder.union(wording.words(twin), *self._names.values(), map(str.casefold, money.PER_DOLLAR))
        named = wording.words(re.sub(r"\S*\d\S*", " ", text))
        return {word for word in named if len(word) > 1 and word not in known and not _is_common(word)}

    def _number_tails(self, account: str) -> list[str]:
        opened = self._chart.opens.get(account)
        written = [*(model.series(opened.meta, "number") if opened else ()), account.rpartition(":")[2]]
        return [digits[-4:] for text in written if len(digits := re.sub(r"\D", "", text)) >= 4]

    def _telling_words(self, account: str) -> set[str]:
        opened = self._chart.opens.get(account)
        texts = [
            account.rpartition(":")[2],
            *(model.text(opened.meta, key) or "" for key in ("institution", "name") if opened),
        ]
        words = {word for text in texts for word in wording.words(text) if len(word) > 2}
        return words - _list("filler")[0] - {"account", "card"}


def _is_trade(text: str) -> bool:
    """Whether a row that speaks of paying is a shop's, a refund or a fee. "PROCESSOR *SHOP" names a shop."""
    is_processed = re.match(r"\w{2,8} ?\* ?[^\W\d]", text) and not has("payment", text[3:])
    return bool(is_processed) or has("wallet", text) or (has("purchase", text) and "thank" not in wording.words(text))


@cache
def _is_common(word: str) -> bool:
    return word == "card" or any(
        has(name, word) for name in ("transfer", "account", "direction", "filler", "exchange", "payment")
    )


def _shares_name(one: str, other: str) -> bool:
    return any(len(word) > 3 and not _is_common(word) for word in set(wording.words(one)) & set(wording.words(other)))


def _speaks_of_exchange(side: Side, other: Side) -> bool:
    return has("exchange", side.text) or other.amount.currency.casefold() in wording.words(side.text)


def _quotes(side: Side, other: Side) -> bool:
    """Whether the row prints the other side's amount."""
    number = abs(other.amount.number)
    if side.original:
        return (abs(side.original.number), side.original.currency) == (number, other.amount.currency)
    printed = {re.sub(r"\D", "", figure) for figure in re.findall(r"\d[\d.,']*\d", side.text)}
    return other.amount.currency in side.text.upper() and not printed.isdisjoint(
        {re.sub(r"\D", "", f"{number:f}"), f"{number.normalize():f}"}
    )


def disparity(one: Amount, other: Amount) -> Decimal:
    """How many times the larger is worth the smaller, at usual rates."""
    rates = money.PER_DOLLAR
    if one.currency not in rates or other.currency not in rates:
        return Decimal(1)
    dollars = [abs(amount.number) / Decimal(str(rates[amount.currency])) for amount in (one, other)]
    return max(dollars) / min(dollars)
