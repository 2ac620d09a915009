"""An entry as one row: a debit account, a credit account and an amount, with all its postings beside them."""

from decimal import Decimal
from typing import NamedTuple

from oled_bean import money
from oled_bean.books import statements
from oled_bean.books.accounts import details
from oled_bean.books.names import Chart
from oled_bean.contract.transactions import PostingRow, TransactionRow
from oled_bean.store import model
from oled_bean.store.model import Posting, Transaction

TRANSFER_LINK = "transfer-"


class Sides(NamedTuple):
    debit: str
    credit: str
    amount: Decimal
    currency: str


def row(chart: Chart, entry: Transaction) -> TransactionRow:
    from oled_bean.books.merchants import merchant_id  # a write needs this module too, but not that one

    debit, credit, amount, currency = sides(entry)
    cited = cited_rows(entry)
    imported = any(not source.claimed for source in cited)
    return {
        "id": entry.id,
        "group_id": group_id(entry),
        "date": entry.date.isoformat(),
        "description": entry.narration or entry.payee or "",
        "merchant_id": merchant_id(entry.payee) if entry.payee else None,
        "raw_descriptor": model.text(entry.meta, "descriptor") or (entry.narration if imported else None),
        "source_file_id": cited[0].file if cited else None,
        "source_page": cited[0].page if cited else None,
        "debit_account_id": debit,
        "credit_account_id": credit,
        "amount": amount,
        "currency": currency,
        "void_of": None,
        "created_at": f"{entry.date}T00:00:00.000Z",
        "debit_account_name": details.name_of(chart, debit) or None,
        "credit_account_name": details.name_of(chart, credit) or None,
        "merchant_name": entry.payee or None,
        "postings": [_posting_row(posting) for posting in entry.postings],
    }


def sides(entry: Transaction) -> Sides:
    """The largest debit and credit, and the sum of the debits, in the currency that the entry first balances in."""
    if not entry.postings:
        return Sides("", "", money.ZERO, "")
    weights = [(model.weight(posting), posting.account) for posting in entry.postings]
    currency = weights[0][0].currency
    numbers = [(amount.number, account) for amount, account in weights if amount.currency == currency]
    debit, credit = max(numbers, key=lambda item: item[0]), min(reversed(numbers), key=lambda item: item[0])
    # A rate can leave the priced side a hair off what was really paid, so the side without one speaks.
    priced_debit = any(posting.number > 0 and (posting.price or posting.cost) for posting in entry.postings)
    amount = money.total(number.copy_abs() for number, _ in numbers if (number < 0) == priced_debit)
    return Sides(debit[1], credit[1], money.padded(amount, currency), currency)


def cited_rows(entry: Transaction) -> list[statements.Source]:
    return [source for posting in entry.postings for source in statements.sources(posting.meta)]


def transfer_links(entry: Transaction) -> list[str]:
    return sorted(link for link in entry.links if link.startswith(TRANSFER_LINK))


def group_id(entry: Transaction) -> str | None:
    """What ties the entry to others: the group that an agent named, or the two days of one transfer."""
    return model.text(entry.meta, "group") or next((f"tg:{link}" for link in transfer_links(entry)), None)


def _posting_row(posting: Posting) -> PostingRow:
    result: PostingRow = {"account_id": posting.account, "amount": posting.number, "currency": posting.currency}
    if posting.price:
        result["price"] = {"amount": posting.price.number, "currency": posting.price.currency}
    if posting.cost:
        result["cost"] = {"amount": posting.cost.number, "currency": posting.cost.currency}
    return result
