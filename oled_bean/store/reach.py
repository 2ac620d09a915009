"""Whether an edit's effect can be worked out from the edited entries alone, or needs Beancount's full load."""

import datetime
from collections.abc import Iterable

from oled_bean.store.index import LAST_DAY, Index
from oled_bean.store.model import Directive, Entry, Transaction, is_within


def is_local(index: Index, entries: Iterable[Entry]) -> bool:
    """`entries` are the old and new versions of what was edited."""
    if index.fact("foreign_plugins"):
        return False
    lots = {(account, currency) for account, currency in index.fact("lots")}
    pads = {pad.subject: pad.date for pad in index.directives("pad")}
    horizons: dict[tuple[str, str], datetime.date] = {}

    def feeds_pad(account: str, currency: str, date: datetime.date) -> bool:
        for padded in pads:
            if is_within(account, padded):
                if (padded, currency) not in horizons:
                    horizons[padded, currency] = _horizon(index, padded, currency, pads[padded])
                if date <= horizons[padded, currency]:
                    return True
        return False

    def reaches(entry: Entry) -> bool:
        if isinstance(entry, Transaction):
            return any(
                posting.cost
                or (posting.account, posting.currency) in lots
                or feeds_pad(posting.account, posting.currency, entry.date)
                for posting in entry.postings
            )
        if entry.kind == "balance":
            return feeds_pad(entry.subject, entry.amount.currency, entry.date)
        return entry.kind == "pad" or (entry.kind == "open" and any(entry.subject == held for held, _ in lots))

    return not any(map(reaches, entries))


def _horizon(index: Index, account: str, currency: str, last_pad: datetime.date) -> datetime.date:
    """A pad fills up to the next assertion in each currency; nothing after that one can change it."""
    assertions: list[Directive] = index.directives("balance", account)
    later = (found.date for found in assertions if found.date > last_pad and found.amount.currency == currency)
    return next(later, LAST_DAY)
