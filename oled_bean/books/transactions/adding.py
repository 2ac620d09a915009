"""A transaction that somebody types."""

import datetime
from decimal import Decimal
from typing import NamedTuple

from oled_bean import money
from oled_bean.books.accounts import details
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.books.transactions import edits
from oled_bean.contract.transactions import TransactionAdded
from oled_bean.errors import Invalid
from oled_bean.store.change import Change
from oled_bean.store.model import Posting, Transaction


class Draft(NamedTuple):
    debit_account: str
    credit_account: str
    amount: Decimal
    date: datetime.date | None = None  # today, in UTC
    description: str | None = None
    merchant_name: str | None = None
    currency: str | None = None  # needed only where the accounts leave it open

    @property
    def narration(self) -> str:
        given = self.merchant_name if self.description is None else self.description
        return "Manual entry" if given is None else edits.typed_text("the description", given)

    def as_item(self) -> dict[str, object]:
        """In the shape that `ingest commit` takes."""
        item: dict[str, object] = {
            "date": str(self.date or today()),
            "description": self.narration,
            "debit_account": self.debit_account,
            "credit_account": self.credit_account,
            "amount": self.amount,
            "currency": self.currency,
            "merchant": None if self.merchant_name is None else {"canonical_name": self.merchant_name},
        }
        return {key: value for key, value in item.items() if value is not None}


def add(books: Books, draft: Draft) -> TransactionAdded:
    """Both accounts must exist."""
    payee = None
    if draft.merchant_name is not None:
        from oled_bean.books.merchants import checked_name

        payee = checked_name(edits.typed_text("the merchant's name", draft.merchant_name))
    with books.store.change(f"Add {draft.narration}") as change:
        chart = Chart(change.index)
        debit, credit = (details.known(chart, typed) for typed in (draft.debit_account, draft.credit_account))
        currency = details.currency_for(change.index, chart, [debit, credit], draft.currency, books.config.currency)
        amount = positive(draft.amount, currency)
        entry = post(change, chart, debit.account, credit.account, amount, currency, draft.date, draft.narration, payee)
    return {"transaction_id": entry.id, "duplicate": False}


def post(
    change: Change,
    chart: Chart,
    debit: str,
    credit: str,
    amount: Decimal,
    currency: str,
    date: datetime.date | None,
    narration: str,
    payee: str | None = None,
) -> Transaction:
    if debit == credit:
        raise Invalid(f"{debit} is both the debit and the credit account", "name two different accounts")
    date = plausible(date or today())
    for account in (debit, credit):
        chart.open(change, account, date)
    postings = (Posting(debit, amount, currency), Posting(credit, -amount, currency))
    return change.add(Transaction(date, narration, postings, payee))


def positive(amount: Decimal, currency: str) -> Decimal:
    if money.checked(amount, currency) <= 0:
        raise Invalid(f"amount {amount} is not above zero", "for a refund, swap the debit and credit accounts")
    return money.checked(amount, currency)


def plausible(date: datetime.date) -> datetime.date:
    """A slip in the year would hide the entry from every report, and stretch their range over centuries."""
    if not 1900 <= date.year < 2200:
        raise Invalid(f"date {date} is out of range", "give the Gregorian year; a Buddhist-era year is 543 ahead")
    return date


def today() -> datetime.date:
    return datetime.datetime.now(datetime.UTC).date()
