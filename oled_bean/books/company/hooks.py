"""What ingestion does differently for company books and numbered journals."""

import datetime
from collections.abc import Sequence
from typing import TYPE_CHECKING

from oled_bean.books import names
from oled_bean.plugins import records
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Meta, Posting, Transaction

if TYPE_CHECKING:
    from oled_bean.store.change import Change

_OFFSETS, _CLEARS = "offsets", "clears"


def posting_meta(change: Change, account: str) -> Meta:
    """For each posting of a new entry on that bank account: the account's default branch, else the company's."""
    for company in change.index.directives("custom", records.COMPANY):
        opened = change.index.opened(account)
        own = model.text(opened.meta, "branch") if opened else None
        return model.present(branch=own or model.text(company.meta, "default-branch"))
    return {}


def takes_rows(index: Index, account: str) -> bool:
    """Whether a row may be categorized there unasked. A company's chart is its own, so no guess adds to it."""
    opened = index.opened(account)
    return records.INACTIVE not in opened.meta if opened else not index.count("custom", records.COMPANY)


def cancelled(postings: Sequence[tuple[Transaction, int]]) -> set[tuple[int, int]]:
    """Of these postings on one bank account, those that undo each other and so were never the bank's business.

    A journal is corrected by adding to the ledger, which leaves such pairs behind. Returns keys and positions.
    """
    free = [(e, at) for e, at in postings if "source" not in e.postings[at].meta and _journal_of(e)]
    paired: set[tuple[int, int]] = set()
    for same_journal in (True, False):
        for entry, at in free:
            undone = entry.meta.get("reverses") or entry.meta.get(_OFFSETS)
            for other, other_at in free if undone else ():
                pair = {(entry.key, at), (other.key, other_at)}
                opposite = other.postings[other_at].number == -entry.postings[at].number
                if opposite and not pair & paired and (not same_journal or _journal_of(other) == undone):
                    paired |= pair
    return paired


def redate_journal(change: Change, entry: Transaction, position: int, date: datetime.date) -> Transaction | None:
    """A journal keeps its date, so the money waits in transit until the bank's. None for any other entry.

    Returns the entry that now moves the money on that day.
    """
    number = records.number_of(entry)
    if not number:
        return None
    chart, own = names.Chart(change.index), entry.postings[position]
    transit = chart.system(names.TRANSFERS)
    for account in (transit, own.account):
        chart.open(change, account, min(date, entry.date))
    branch = model.present(branch=records.lines_of(entry)[position].branch)
    evidence = {key: value for key, value in own.meta.items() if model.series_name(key) in ("source", "ref")}
    change.replace(entry.with_posting(position, own._replace(meta=model.without(own.meta, *evidence))))

    def moving(day: datetime.date, sign: int, narration: str, relation: str, cited: Meta) -> Transaction:
        bank = Posting(own.account, own.number * sign, own.currency, {**branch, **cited})
        postings = (bank, Posting(transit, -bank.number, own.currency, branch))
        return Transaction(day, narration, postings, entry.payee, meta={relation: number}, links=frozenset([number]))

    change.add(moving(entry.date, -1, f"The bank has {number} on another day", _OFFSETS, {}))
    return change.add(moving(date, 1, entry.narration, _CLEARS, evidence))


def _journal_of(entry: Transaction) -> str | None:
    return records.number_of(entry) or model.text(entry.meta, _OFFSETS) or model.text(entry.meta, _CLEARS)
