"""Moving one posting to the day that its bank gives it, without moving another bank's."""

import datetime
import hashlib

from oled_bean import money
from oled_bean.books import names
from oled_bean.books.company import hooks
from oled_bean.books.names import Chart
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.model import Posting, Transaction


def derived_id(*content: object) -> str:
    """Ids come from content, so that two machines that ingest one statement agree."""
    return "tx:" + hashlib.sha256("|".join(map(str, content)).encode(errors="replace")).hexdigest()[:16]


def transfer_link(id: str) -> str:
    return "transfer-" + derived_id(id)[3:13]


def redate(change: Change, entry: Transaction, position: int, date: datetime.date) -> Transaction:
    """Returns the entry that now holds the posting."""
    if moved := hooks.redate_journal(change, entry, position, date):
        return moved
    chart = Chart(change.index)
    transit = chart.system(names.TRANSFERS)
    posting = entry.postings[position]
    others = {other.account for other in entry.postings} - {posting.account, transit}
    if not any(chart.type_of(account) in ("asset", "liability") for account in others):
        for account in model.accounts_of(entry):
            chart.open(change, account, date)
        meta = {
            key: value
            for key, value in {"purchased": entry.date, **entry.meta}.items()
            if (key, value) != ("purchased", date)
        }
        return change.replace(entry._replace(date=date, meta=meta))
    # The other side has a bank of its own. Each keeps its day, and the money waits in between.
    chart.open(change, transit, min(date, entry.date))
    chart.open(change, posting.account, date)
    number, currency = model.weight(posting)
    number = money.padded(number, currency)
    links = entry.links | {transfer_link(entry.id)}
    change.replace(entry.with_posting(position, Posting(transit, number, currency))._replace(links=links))
    narration = model.text(posting.meta, "descriptor") or entry.narration
    own = posting._replace(meta=model.without(posting.meta, "descriptor"), line=0)
    if own.price:
        own = own._replace(price=None, total=model.Amount(abs(number), currency))
    meta = {"id": derived_id(entry.id, posting.account, date)}
    return change.add(
        Transaction(date, narration, (own, Posting(transit, -number, currency)), entry.payee, meta=meta, links=links)
    )
