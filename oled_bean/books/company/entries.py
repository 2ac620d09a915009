"""Reading journals, and the invoices and bills that are still open."""

import datetime
import json
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple, cast

from oled_bean import money
from oled_bean.books.company import lookups
from oled_bean.books.company.drafting import DOCUMENTS
from oled_bean.books.company.scope import Scope
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.contract.common import Page, page
from oled_bean.contract.company import JournalLine, JournalRow, OpenItemRow
from oled_bean.errors import NotFound
from oled_bean.plugins import records, relations
from oled_bean.plugins.records import Setup
from oled_bean.store import model, related
from oled_bean.store.index import Index
from oled_bean.store.model import Transaction

_JOURNALS = "FROM marks j JOIN entries e ON e.key = j.entry WHERE j.name = 'journal' AND j.value GLOB 'JE-[0-9]*'"
_MARKED = "SELECT entry FROM marks WHERE name = ? AND value = ?"


class Debt(NamedTuple):
    """What one entry, with the payments and reversals that answer it, leaves on one receivable or payable."""

    entry: Transaction
    line: records.Line  # its number is what the entry first put there
    left: Decimal


def find(index: Index, id: str) -> Transaction:
    """By its number, however that is padded, or by its transaction id."""
    digits = re.fullmatch(r"(?:JE-?)?([0-9]{1,9})", id.strip(), re.IGNORECASE)
    found = related.named(index, [records.numbered(int(digits[1]))]) if digits else [index.transaction(id.strip())]
    if not found or not found[0]:
        raise NotFound(f"there is no entry {id}", "`oled journal list` shows the journals")
    return found[0]


def show(books: Books, id: str) -> JournalRow:
    with books.store.read() as index:
        return rows(index, [find(index, id)])[0]


def listing(
    books: Books,
    scope: Scope = Scope(),  # noqa: B008
    *,
    account: str | None = None,
    counterparty: str | None = None,
    only_open: bool = False,
    limit: int = 50,
    offset: int = 0,
) -> tuple[list[JournalRow], Page]:
    """Numbered journals, the latest first."""
    with books.store.read() as index:
        span = scope.resolved(index)
        where, values = ["+e.date BETWEEN ? AND ?"], [str(span.start), str(span.end)]
        if counterparty is not None and not index.custom(records.COUNTERPARTY, counterparty):
            raise NotFound(f"there is no counterparty {counterparty!r}", "give its id, as the scenario has it")
        for name, value in (("branch", span.branch), ("counterparty", counterparty)):
            if value is not None:
                where.append(f"e.key IN ({_MARKED})")
                values += [name, value]
        if account is not None:
            where.append("e.key IN (SELECT entry FROM postings WHERE account = ?)")
            values.append(Chart(index).existing(account).account)
        if only_open:
            where.append(f"e.key {related.IN_LIST}")
            values.append(json.dumps([debt.entry.key for debt in debts(index) if _is_open_item(index, debt)]))
        clauses = f"{_JOURNALS} AND {' AND '.join(where)}"
        total = index.sql(f"SELECT count(*) {clauses}", *values)[0][0]
        order = "ORDER BY length(j.value) DESC, j.value DESC LIMIT ? OFFSET ?"
        keys = index.sql(f"SELECT e.key {clauses} {order}", *values, limit, offset)
        found = [entry for (key,) in keys if isinstance(entry := index.entry(key), Transaction)]
        return rows(index, found), page(total, len(found), limit, offset)


def recent(books: Books, count: int = 5) -> list[JournalRow]:
    """The last journals posted, the latest first; where there are too few, then the latest other transactions."""
    journals = listing(books, limit=count)[0]
    with books.store.read() as index:
        latest = "SELECT key FROM entries WHERE kind = 'transaction' ORDER BY date DESC LIMIT ?"
        found = index.transactions(f"e.key IN ({latest})", count)
        others = [entry for entry in reversed(found) if not records.number_of(entry)]
        return journals + rows(index, others[: count - len(journals)])


def open_items(books: Books, counterparty_id: str | None = None) -> list[OpenItemRow]:
    """Invoices and bills of which something is unpaid, the oldest first."""
    with books.store.read() as index:
        found = [debt for debt in debts(index) if _is_open_item(index, debt)]
    return [
        {
            "id": records.name_of(entry),
            "date": str(entry.date),
            "description": entry.narration,
            "kind": "receivable" if line.number > 0 else "payable",
            "account": line.account,
            "counterparty_id": line.counterparty,
            "branch_id": line.branch,
            "currency": line.currency,
            "amount": abs(line.number),
            "open": abs(left),
        }
        for entry, line, left in found
        if counterparty_id in (None, line.counterparty)
    ]


def debts(index: Index, until: datetime.date = datetime.date.max) -> list[Debt]:
    """They add up to the balances of the receivables and payables on that day. The oldest come first."""
    setup = lookups.setup_of(index, Chart(index))
    accounts = json.dumps([account for account in setup.accounts if setup.keeps_open_items(account)])
    posted = f"SELECT entry FROM postings WHERE account {related.IN_LIST} AND date <= ?"
    found = index.transactions(f"e.key IN ({posted})", accounts, str(until))
    named = relations.by_name(found)
    sums: dict[tuple[object, ...], Debt] = {}
    for entry in found:
        root = relations.root_of(entry, named)
        party = records.counterparty_of(records.lines_of(root))
        for line in relations.item_lines(entry, setup):
            key = (root.key, line.account, line.currency, line.branch)
            debt = sums.get(key) or Debt(root, line._replace(number=money.ZERO, counterparty=party), money.ZERO)
            first = money.total((debt.line.number, line.number)) if entry is root else debt.line.number
            sums[key] = Debt(root, debt.line._replace(number=first), money.total((debt.left, line.number)))
    return sorted((debt for debt in sums.values() if debt.left), key=lambda debt: debt.entry.date)


def _is_open_item(index: Index, debt: Debt) -> bool:
    """Not a payment that names no invoice."""
    return debt.line.number * (1 if model.is_within(debt.line.account, index.roots.assets) else -1) > 0


def rows(index: Index, entries: Sequence[Transaction]) -> list[JournalRow]:
    setup = lookups.setup_of(index, Chart(index))
    relatives = related.relatives(index, entries)
    named = relations.by_name([*entries, *relatives])
    families = defaultdict(list)
    for entry in relatives:
        families[relations.root_of(entry, named).key].append(entry)
    closer = cache(lambda key: records.name_of(index.entry(key)))
    return [_row(index, setup, entry, families[relations.root_of(entry, named).key], closer) for entry in entries]


def _row(
    index: Index, setup: Setup, entry: Transaction, family: list[Transaction], closer: Callable[[int], str]
) -> JournalRow:
    lines, name, period = records.lines_of(entry), records.name_of(entry), setup.period_of(entry.date)
    currency = lines[0].currency if lines else None
    branches = {line.branch for line in lines}

    def answering(relation: str) -> list[str]:
        return [records.name_of(other) for other in family if other.meta.get(relation) in (name, entry.id)]

    left = {} if records.target_of(entry) else relations.still_open(entry, family, setup)
    documents = [{"kind": kind, "number": text} for kind in DOCUMENTS if (text := model.text(entry.meta, kind))]
    return {
        "type": "journal",
        "id": name,
        "transaction_id": entry.id,
        "date": str(entry.date),
        "period_id": period.id if period else None,
        "description": entry.narration,
        "currency": currency,
        "amount": money.total(line.number for line in lines if line.number > 0 and line.currency == currency),
        "branch_id": branches.pop() if len(branches) == 1 else None,
        "counterparty_id": records.counterparty_of(lines),
        "lines": [_line(setup, line, posting.meta) for line, posting in zip(lines, entry.postings, strict=True)],
        "source": cast(Any, documents[0]) if documents else None,
        "tags": [*sorted(entry.tags), *model.series(entry.meta, "label")],
        "reverses": model.text(entry.meta, "reverses"),
        "settles": model.text(entry.meta, "settles"),
        "closes": model.series(entry.meta, "closes"),
        "reversed_by": next(iter(answering("reverses")), None),
        "settled_by": answering("settles"),
        "closed_by": [closer(key) for (key,) in index.sql(_MARKED, "closes", name)],
        "open": money.total(map(abs, left.values())) if left else None,
    }


def _line(setup: Setup, line: records.Line, meta: model.Meta) -> JournalLine:
    return {
        "account": line.account,
        "account_code": model.text(setup.accounts.get(line.account, {}), "code"),
        "side": "debit" if line.number > 0 else "credit",
        "amount": line.number.copy_abs(),
        "currency": line.currency,
        "branch_id": line.branch,
        "counterparty_id": line.counterparty,
        "memo": model.text(meta, "memo"),
    }
