"""A row's payee and category: by the user's rules, a merchant's default, history, then built-in knowledge."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from oled_bean.books import merchants, rules
from oled_bean.books.categories import payees, text, voting
from oled_bean.books.categories.chart import INCOME, Categories
from oled_bean.books.categories.history import History, Past, Vote
from oled_bean.books.categories.payees import Payee
from oled_bean.books.merchants import Merchant
from oled_bean.books.names import Chart
from oled_bean.config import Config
from oled_bean.errors import OledError
from oled_bean.importers.statement import Row
from oled_bean.ingest import transfer_signs
from oled_bean.store.change import Change

_ALWAYS_A_CHARGE = ("bank_fee", "fee")  # a transfer's fee is no transfer
_STORE_CARD = re.compile(
    r"\b(?:pymt|pmt|autopay|epay|store ?card|srvc|synchrony|syf|comenity|chg)\b|\bpayment\b.*\bid\b"
)
_DIGITS = re.compile(r"\d+")


class Choice(NamedTuple):
    payee: str | None
    account: str | None = None  # None means ask; it need not be open yet
    by: str | None = None  # "rule", "merchant", "history" or "builtin"
    tags: frozenset[str] = frozenset()
    refund: bool = False  # money in that returns a purchase, and so is no income


class _Wording(NamedTuple):
    refund: bool
    transfer: bool
    payment: bool
    card_bill: bool
    store_card: bool


class _Case(NamedTuple):
    """One row, and what is known about its merchant."""

    row: Row
    payee: Payee
    merchant: Merchant | None
    past: Past
    on_card: bool
    wording: _Wording


class Categorizer:
    """Made once for each statement, before any of its rows is posted."""

    def __init__(self, change: Change, config: Config) -> None:
        index = change.index
        self._chart = Chart(index)
        self._categories = Categories(index, self._chart)
        self._rules = rules.load(change, self._chart)
        self._ruled_payees = {rule.payee for rule in self._rules if rule.payee}
        self._merchants = merchants.Directory(index)
        self._country = config.country
        self._history: History | None = None
        self._index = index
        self._bought: dict[tuple[str, Decimal], Choice] = {}  # this statement's purchases, which are not posted yet

    def choose(self, row: Row, account: str, currency: str) -> Choice:
        """`account` is the statement's own."""
        country = payees.country_of(currency, self._country)
        self._history = self._history or History(self._index, country)
        payee = payees.identify(row.description, row.counterparty, country)
        ruled = self._by_rules(row, payee, account)
        case = self._case(row, payee, ruled.payee, account, self._history)
        purchase = self._purchase(case)
        is_refund = bool(purchase) or (row.amount > 0 and (case.on_card or case.wording.refund))
        decided = (
            ruled if ruled.account else purchase if purchase and purchase.account else self._decide(case, is_refund)
        )
        category, by = decided.account, decided.by
        # A closed account, or one held to another currency, would keep the whole statement out.
        if category and (category == account or not self._categories.takes(category, currency, row.date)):
            category = None
        if category in self._categories.unknown:  # a rule's way of saying "always ask"
            category = None
        choice = Choice(case.payee.name, category, category and by, ruled.tags, is_refund)
        if row.amount < 0 and case.payee.key:
            self._bought[case.payee.key, -row.amount] = choice
        return choice

    def by_rules_alone(self, row: Row, account: str, currency: str) -> Choice:
        """For a row whose category is known. It spares a search of the history."""
        if not self._rules:
            return Choice(None)
        payee = payees.identify(row.description, row.counterparty, payees.country_of(currency, self._country))
        return self._by_rules(row, payee, account)

    def _by_rules(self, row: Row, payee: Payee, account: str) -> Choice:
        """The first rule that gives an account, the first that gives a payee, and the tags of all."""
        choice = Choice(None, by="rule")
        if self._rules:
            raw = f"{row.description} {row.counterparty}" if row.counterparty else row.description
            phrase = f"{text.phrase(raw)} | {text.phrase(payee.name or '')}"
            for rule in self._rules:
                if rule.matches(raw, phrase, row.amount, account):
                    choice = Choice(
                        choice.payee or rule.payee, choice.account or rule.account, "rule", choice.tags | rule.tags
                    )
        return choice

    def _case(self, row: Row, payee: Payee, ruled: str | None, account: str, history: History) -> _Case:
        merchant = None if ruled else self._merchants.for_row(payee, row.description)
        if name := ruled or (merchant and merchant.name):
            payee = payee._replace(name=name, key=text.key(name))
        past = history.of(payee) if payee.name else history.of_amount(row.description, row.amount, account, row.date)
        if not name and past.payee and past.payee not in self._ruled_payees:
            payee = payee._replace(name=past.payee, key=text.key(past.payee))
        merchant = merchant or self._merchants.match(payee.key)
        on_card = account.startswith(self._chart.roots.liabilities + ":")
        return _Case(row, payee, merchant, past, on_card, _wording(_DIGITS.sub("0", row.description)))

    def _purchase(self, case: _Case) -> Choice | None:
        """The purchase of this very amount, if the row is its refund."""
        amount, votes = case.row.amount, case.past.votes
        if amount < 0 or case.payee.kind in INCOME or (not case.wording.refund and self._moves_money(case)):
            return None
        if chosen := self._bought.get((case.payee.key, amount)):
            return chosen
        bought = next((vote for vote in votes if vote.outward and vote.number == amount and vote.account), None)
        return bought and Choice(None, bought.account, "history")

    def _decide(self, case: _Case, is_refund: bool) -> Choice:
        outward, amount = case.row.amount < 0, abs(case.row.amount)
        builtin = self._builtin(case, is_refund)
        # What we chose ourselves is no evidence, unless somebody has corrected it since.
        votes = [
            vote for vote in case.past.votes if vote.by != "rule" and (vote.by, vote.account) != ("builtin", builtin)
        ]
        bought = [vote for vote in votes if vote.outward] if is_refund else []
        votes = bought or [vote for vote in votes if vote.outward == outward]
        # Wages from a shop are not one more of its refunds.
        earned = case.payee.kind in INCOME and not outward and not is_refund
        spending = self._chart.roots.expenses + ":"
        votes = [vote for vote in votes if not (earned and (vote.account or "").startswith(spending))]
        shown = voting.winner(votes, amount) if len(votes) >= (1 if case.payee.name else 2) else None
        default = self._default(case, is_refund)
        if default and earned and default.startswith(spending):
            default = None
        if default and not (shown and case.merchant and case.merchant.learned and _is_overruled(default, votes)):
            return Choice(None, default, "merchant")
        return Choice(None, shown, "history") if votes else Choice(None, builtin, "builtin")

    def _default(self, case: _Case, is_refund: bool) -> str | None:
        if not case.merchant or not case.merchant.default:
            return None
        try:
            account = self._chart.name(case.merchant.default).account
        except OledError:  # written by hand, and naming nothing
            return None
        # An answer about what was bought there says nothing of wages from the same firm, nor the reverse.
        against = "expense" if case.row.amount > 0 and not is_refund else "income" if case.row.amount < 0 else None
        if case.merchant.learned and self._chart.type_of(account) == against:
            seen = (vote.account for vote in case.past.votes if vote.outward == (case.row.amount < 0))
            return account if account in seen else None
        return account if ":" in account else None

    def _builtin(self, case: _Case, is_refund: bool) -> str | None:
        kind = case.payee.kind
        if not kind or (kind not in _ALWAYS_A_CHARGE and self._moves_money(case)):
            return None
        if case.row.amount < 0:
            pays_store_card = kind == "shopping" and not case.on_card and case.wording.store_card
            return None if pays_store_card else self._categories.account(kind)
        if kind in INCOME and (kind == "rewards" or not is_refund):
            return self._categories.account(kind, income=True)
        return self._categories.account(kind) if is_refund and kind != "cash" else None

    def _moves_money(self, case: _Case) -> bool:
        """Whether it is worded as a transfer or a card's bill, which have no category of their own."""
        wording = case.wording
        pays_card = case.on_card and case.row.amount > 0 and wording.payment and not wording.refund
        return wording.transfer or wording.card_bill or pays_card


@lru_cache(maxsize=65536)
def _wording(description: str) -> _Wording:
    payment = transfer_signs.has("payment", description)
    return _Wording(
        transfer_signs.has("refund", description),
        transfer_signs.reads_as_transfer(description),
        payment,
        payment and transfer_signs.has("card", description),
        bool(_STORE_CARD.search(description.lower())),
    )


def _is_overruled(default: str, votes: list[Vote]) -> bool:
    """Whether the entries that an answer placed have been moved since."""
    moved = votes[0].account != default and votes[0].by in ("merchant", "history")
    return moved or all(vote.account != default for vote in votes)
