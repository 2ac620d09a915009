"""Bringing an account to a balance that somebody has counted."""

import datetime
from decimal import Decimal

from oled_bean import money
from oled_bean.books import names
from oled_bean.books.accounts import details
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.books.transactions import adding, edits
from oled_bean.contract.accounts import AccountAdjusted


def adjust(
    books: Books, typed: str, to: Decimal, reason: str, date: datetime.date | None = None, currency: str | None = None
) -> AccountAdjusted:
    """Post the difference between `to` and the account's own balance over all time."""
    reason = edits.typed_text("the reason", reason)
    with books.store.change("Adjust an account") as change:
        chart = Chart(change.index)
        named = details.known(chart, typed)
        account, sign = named.account, details.sign_of(chart, named.account)
        code = details.currency_for(change.index, chart, [named], currency, books.config.currency)
        held = money.total(part.net for part in change.index.totals(under=account) if part[:2] == (account, code))
        delta = money.padded(money.checked(to, code) - sign * held, code)
        if not delta:
            return {"transaction_id": None, "delta": delta}
        change.message = f"Adjust {account}: {reason}"
        sides = (account, chart.system(names.ADJUSTMENTS))
        debit, credit = sides if delta * sign > 0 else reversed(sides)
        entry = adding.post(change, chart, debit, credit, abs(delta), code, date, reason)
    return {"transaction_id": entry.id, "delta": delta}
