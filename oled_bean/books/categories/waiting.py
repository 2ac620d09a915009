"""Entries that wait for a category: the question that they carry, and moving them once it is known."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from oled_bean.books import asking
from oled_bean.books.categories import text
from oled_bean.books.categories.chart import Categories
from oled_bean.books.names import Chart
from oled_bean.errors import Invalid
from oled_bean.store import model
from oled_bean.store.model import Transaction

if TYPE_CHECKING:
    from oled_bean.store.change import Change

KIND = "uncategorized"


def with_question(entry: Transaction) -> Transaction:
    """One question for each merchant, however many rows it has. Rows that name nobody share one only by amount."""
    if entry.payee:
        about, name = text.key(entry.payee) or entry.payee, entry.payee
    else:
        own = entry.postings[0]
        about = f"{text.letters(entry.narration)}|{own.number.normalize():f} {own.currency}"
        row = f"“{entry.narration}”" if entry.narration else "the row with no description"
        name = f"{row}, {own.number} {own.currency}"
    return asking.with_question(entry, asking.question(KIND, about, f"which account is {name}?"))


def with_payee(entry: Transaction, payee: str) -> Transaction:
    """If it waits for a category, it joins that merchant's question."""
    others = asking.without_questions(entry, KIND)
    return entry._replace(payee=payee) if others is entry else with_question(others._replace(payee=payee))


def move(change: Change, entries: Sequence[Transaction], waiting_in: Collection[str], account: str, kind: str) -> int:
    """Put the entries' waiting postings on that account, and take their question of that kind off."""
    if not entries:
        return 0
    chart = Chart(change.index)
    categories = Categories(change.index, chart)
    for entry in entries:
        if len(entry.postings) == 2 and account in model.accounts_of(entry):
            raise Invalid(f"{account} is the account that the row is on", "name the other side of the entry")
        for posting in entry.postings:
            if posting.account in waiting_in and not categories.takes(account, posting.currency, entry.date):
                problem = f"{account} is closed by {entry.date}, or does not take {posting.currency}"
                raise Invalid(problem, "name another account, or change its lines in the ledger")
        chart.open(change, account, entry.date)
        postings = tuple(p._replace(account=account) if p.account in waiting_in else p for p in entry.postings)
        change.replace(asking.without_questions(entry._replace(postings=postings), kind))
    return len(entries)
