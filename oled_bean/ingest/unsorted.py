"""A row with no known category: where it posts, and the question that it carries."""

from oled_bean.books import asking, names
from oled_bean.books.names import Chart
from oled_bean.ingest import wording
from oled_bean.store.model import Posting, Transaction


def account_for(chart: Chart, own: Posting) -> str:
    """Money into a bank account is income until known better; into a card, it is a refund."""
    income = own.number > 0 and chart.type_of(own.account) == "asset"
    return chart.system(names.UNCATEGORIZED_INCOME if income else names.UNCATEGORIZED)


def with_question(entry: Transaction) -> Transaction:
    """One question for each merchant, however many rows it has."""
    name = entry.payee or entry.narration or "a row with no description"
    about = " ".join(wording.words(name)) or name
    return asking.with_question(entry, asking.question("uncategorized", about, f"which account is {name}?"))
