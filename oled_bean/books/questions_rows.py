"""A page of the queue, with all that somebody needs in order to answer."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cache, partial
from typing import Any

from oled_bean import money
from oled_bean.books import files, questions, statements
from oled_bean.books.categories import text
from oled_bean.books.categories.suggestions import MOST, Suggester
from oled_bean.books.names import Chart
from oled_bean.books.questions import Queued
from oled_bean.contract.common import ByCurrency
from oled_bean.contract.questions import QuestionRow
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Amount, Entry, Posting, Transaction, Value

_OUR_OWN = ("question", "deferred", "answered", "file", "batch", "id", "by")


def rows(index: Index, queue: Sequence[Queued], deferrals: Mapping[str, str]) -> list[QuestionRow]:
    if not queue:
        return []
    largest = [max(queued.amounts)[1] for queued in queue]
    entries = {entry.key: entry for entry in index.entries(f"WHERE e.key IN ({','.join(map(str, largest))})")}
    chart = Chart(index)
    suggester, file_of = Suggester(index, chart), cache(partial(files.get, index))
    others = cache(partial(_without_statements, index, chart))
    waiting_in = cache(partial(questions.waiting_in, index))
    result = []
    for queued, key in zip(queue, largest, strict=True):
        entry = entries[key]
        asked = questions.asked_on(entry, queued.id)
        postings = entry.postings if isinstance(entry, Transaction) else ()
        waiting = next((posting for posting in postings if posting.account in waiting_in(asked.kind)), None)
        source = next((source for posting in postings for source in statements.sources(posting.meta)), None)
        file_id = source.file if source else model.text(entry.meta, "file")
        file = file_of(file_id) if file_id else None
        suggestions = []
        if isinstance(entry, Transaction) and asked.kind == "uncategorized":
            suggestions = suggester.accounts(entry)
        elif asked.kind == "lone_transfer":
            suggestions = others()[:MOST]
        row: QuestionRow = {
            "id": asked.id,
            "kind": asked.kind,
            "prompt": asked.prompt,
            "transaction_id": entry.id if postings else None,
            "account_id": waiting.account if waiting else _lookalike(entry, asked.kind),
            "context": context(entry, asked.kind, waiting_in(asked.kind)),
            "file_id": file_id,
            "created_at": (file and (file.ingested or file.created)) or f"{entry.date}T00:00:00.000Z",
            "count": len({amount[1] for amount in queued.amounts}),
            "total": _total(queued),
            "suggestions": suggestions,
            "options": list(questions.OPTIONS.get(asked.kind, ())),
            "file": file.path.rpartition("/")[2] if file else None,
            "page": source.page if source else None,
        }
        if until := deferrals.get(asked.id):
            row["deferred_until"] = until
        result.append(row)
    return result


def context(entry: Entry, kind: str, waiting_in: Sequence[str]) -> dict[str, Any]:
    """OpenLedger's keys for its kinds, and the row as the bank printed it."""
    is_kept = kind == "unknown_merchant" or not isinstance(entry, Transaction)
    meta = entry.meta if is_kept else {}
    given = {name: _plain(value) for name, value in meta.items() if model.series_name(name) not in _OUR_OWN}
    for side in {"debit", "credit"} & given.keys() if kind == "currency_mismatch" else ():
        prefix = re.match(r"([A-Za-z]{3}):", str(given[side]))
        given[side] = {"id": given[side], "currency": prefix and prefix[1].upper()}
    if not isinstance(entry, Transaction):
        return given
    descriptor = model.text(entry.meta, "descriptor") or entry.narration
    found: dict[str, Any] = {"date": str(entry.date), "descriptor": descriptor}
    waiting = next((posting for posting in entry.postings if posting.account in waiting_in), None)
    if waiting and kind == "uncategorized":
        found |= {"rule_key": f"account:{waiting.account}", "placeholder_id": waiting.account, "side": _side(waiting)}
    elif (similar := _lookalike(entry, kind)) and (new := model.text(entry.meta, "created")):
        pair = "|".join(sorted((new, similar)))
        found |= {"rule_key": f"account-pair:{pair}", "created_id": new, "similar_id": similar}
        found["side"] = next((_side(posting) for posting in entry.postings if posting.account == new), None)
    elif kind == "unknown_merchant":
        found |= {"rule_key": f"descriptor:{text.letters(descriptor)}", **given}
    return found


def _lookalike(entry: Entry, kind: str) -> str | None:
    return model.text(entry.meta, "similar") if kind == "similar_accounts" else None


def _side(posting: Posting) -> str:
    return "debit" if posting.number > 0 else "credit"


def _without_statements(index: Index, chart: Chart) -> list[str]:
    """The user's other accounts. One that has statements gets its side of a transfer from them."""
    taken = {*statements.accounts(index), *questions.waiting_in(index, "lone_transfer")}
    return [name for name in chart.opens if name.partition(":")[0] in chart.roots[:2] and name not in taken]


def _total(queued: Queued) -> ByCurrency:
    numbers = defaultdict(list)
    for _, _, currency, number in queued.amounts:
        if currency:
            numbers[currency].append(Decimal(number))
    return {currency: money.total(numbers[currency]) for currency in sorted(numbers)}


def _plain(value: Value) -> object:
    if isinstance(value, Amount):
        return f"{value.number} {value.currency}"
    return value if value is None or isinstance(value, bool | Decimal) else str(value)
