"""Where a row with no known category posts."""

from oled_bean.books import names
from oled_bean.books.categories.waiting import with_question
from oled_bean.books.names import Chart
from oled_bean.store.model import Posting

__all__ = ["account_for", "with_question"]


def account_for(chart: Chart, own: Posting, *, refund: bool = False) -> str:
    """Money into a bank account is income until known better; into a card, it is a refund."""
    income = own.number > 0 and chart.type_of(own.account) == "asset" and not refund
    return chart.system(names.UNCATEGORIZED_INCOME if income else names.UNCATEGORIZED)
