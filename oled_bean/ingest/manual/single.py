"""One row by the rules of `ingest commit`, as `transactions add --resolve` sends it."""

from typing import Any, cast

from oled_bean.books.session import Books
from oled_bean.contract.manual import Resolved, SingleResult
from oled_bean.errors import Invalid
from oled_bean.ingest.manual.commit import land


def add_resolved(books: Books, item: dict[str, Any]) -> Resolved:
    """A row that cannot stand raises, and leaves no question behind: whoever typed it is there to see why."""
    with books.store.change("Add a transaction") as change:
        (result,), _ = land(books, {0: {**item, "linked": None}}, None, {})
        if not result["ok"]:
            raise Invalid(result["message"], result.get("hint", "correct it, and run the command again"))
        change.message = f"Add {item['description']}"
    single = cast(SingleResult, result)
    return {
        "transaction_id": single["transaction_id"],
        "duplicate": single["duplicate"],
        "raised_questions": single["raised_questions"],
        "currency_overridden": single["currency_overridden"],
    }
