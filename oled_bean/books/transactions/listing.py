"""Finding transactions. Only the page that is asked for is ever loaded."""

import datetime
import json
import unicodedata
from decimal import Decimal
from typing import NamedTuple, cast

from oled_bean import money
from oled_bean.books.accounts import details
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.books.transactions import rows, voids
from oled_bean.contract.common import Page, page
from oled_bean.contract.transactions import TransactionDetail, TransactionGroup, TransactionRow
from oled_bean.errors import Usage
from oled_bean.store import model
from oled_bean.store.index import FIRST_DAY, LAST_DAY, Index
from oled_bean.store.model import Transaction

_IN_LIST = "IN (SELECT value FROM json_each(?))"
_NEWEST_FIRST = "ORDER BY e.date DESC, e.id DESC, e.key DESC LIMIT ? OFFSET ?"
_FEW = 3000  # up to this many matches are sorted; with more, walking back from the newest entry finds a page sooner
_MOST_PLACES = 12


class Filter(NamedTuple):
    account: str | None = None  # with its children
    start: datetime.date | None = None
    end: datetime.date | None = None
    query: str | None = None
    amount: Decimal | None = None  # of any posting, either way
    currency: str | None = None
    include_void: bool = False


def list_transactions(
    books: Books, wanted: Filter | None = None, limit: int = 50, offset: int = 0
) -> tuple[list[TransactionRow], Page]:
    """Newest first."""
    wanted = wanted or Filter()
    with books.store.read() as index:
        chart = Chart(index)
        search = _Search(index, chart, wanted)
        void = [item for item in voids.every(index) if search.accepts(item.entry)] if wanted.include_void else []
        # Void rows ahead of the page push live ones into it, so the live ones are read from that much earlier.
        skipped = max(0, offset - len(void))
        total, live = search.run(limit + offset - skipped, skipped)
        found = [rows.row(chart, entry) for entry in live] + [_void_row(chart, item) for item in void]
    found.sort(key=lambda row: (row["date"], row["id"].partition("~")[0]), reverse=True)
    shown = found[offset - skipped :][:limit]
    return shown, page(total + len(void), len(shown), limit, offset)


def grouped(found: list[TransactionRow]) -> list[TransactionGroup]:
    """A transaction that has no group stands alone."""
    groups: dict[str, TransactionGroup] = {}
    for row in found:
        group = groups.setdefault(row["group_id"] or row["id"], {"group_id": row["group_id"], "transactions": []})
        group["transactions"].append(row)
    return list(groups.values())


def show(books: Books, id: str) -> TransactionDetail:
    with books.store.read() as index:
        chart = Chart(index)
        if not index.transaction(id) and (void := voids.find(index, id)):
            return cast(TransactionDetail, _void_row(chart, void))
        entry = voids.live(index, id)
        result = cast(TransactionDetail, rows.row(chart, entry))
        if group := result["group_id"]:
            members = index.marked("group", group) or index.marked("^", group.removeprefix("tg:"))
            result["group"] = [rows.row(chart, member) for member in members if isinstance(member, Transaction)]
    return result


def _void_row(chart: Chart, void: voids.Void) -> TransactionRow:
    return {**rows.row(chart, void.entry), "void_of": void.into}


class _Search:
    def __init__(self, index: Index, chart: Chart, wanted: Filter) -> None:
        if wanted.amount is not None and wanted.account is None and wanted.currency is None:
            raise Usage("--amount needs --account or --currency", "add --currency USD, for example")
        self._index, self._amount = index, None if wanted.amount is None else wanted.amount.copy_abs()
        self._days = (str(wanted.start or FIRST_DAY), str(wanted.end or LAST_DAY))
        if self._days[0] > self._days[1]:
            raise Usage(f"--from {wanted.start} is after --to {wanted.end}", "swap the two dates")
        self._currency = None if wanted.currency is None else money.currency_code(wanted.currency)
        self._under = None
        if wanted.account is not None:
            self._under, currency, _ = details.known(chart, wanted.account)
            self._currency = currency or self._currency
        self._text = unicodedata.normalize("NFC", (wanted.query or "").encode(errors="replace").decode()).casefold()
        # The index holds accounts' paths. One that is called something else is found by that too.
        self._called = [
            account
            for account in (chart.opens if self._text else ())
            if self._text in details.name_of(chart, account).casefold() and self._text not in account.casefold()
        ]

    def run(self, limit: int, offset: int) -> tuple[int, list[Transaction]]:
        """How many match, and one page of them."""
        index, (sets, probes, parameters) = self._index, self._conditions()
        dated = "e.kind = 'transaction' AND e.date BETWEEN ? AND ?"
        if not sets:
            ((total,),) = index.sql(f"SELECT count(*) FROM entries e WHERE {dated}", *self._days)
        else:
            is_dated = self._under or self._currency or self._days == (str(FIRST_DAY), str(LAST_DAY))
            days = () if is_dated else self._days
            matches = " INTERSECT ".join([*sets, *([f"SELECT key FROM entries e WHERE {dated}"] if days else [])])
            ((total, keys),) = index.sql(f"SELECT count(*), group_concat(entry) FROM ({matches})", *parameters, *days)
            if total <= _FEW:
                clauses = f"WHERE e.key IN ({keys or ''}) {_NEWEST_FIRST}"
                return total, cast(list[Transaction], index.entries(clauses, limit, offset))
        clauses = f"WHERE {' AND '.join([dated, *probes])} {_NEWEST_FIRST}"
        return total, cast(list[Transaction], index.entries(clauses, *self._days, *parameters, limit, offset))

    def accepts(self, entry: Transaction) -> bool:
        """The same test, for a void entry, which the index does not hold."""
        accounts = model.accounts_of(entry)
        texts = [entry.payee or "", entry.narration, model.text(entry.meta, "descriptor") or "", *accounts]
        return (
            self._days[0] <= str(entry.date) <= self._days[1]
            and (any(self._text in text.casefold() for text in texts) or not accounts.isdisjoint(self._called))
            and any(
                model.is_within(posting.account, self._under or posting.account)
                and self._currency in (None, posting.currency)
                and self._amount in (None, abs(posting.number))
                for posting in entry.postings
            )
        )

    def _conditions(self) -> tuple[list[str], list[str], list[object]]:
        """Each condition twice, with the same parameters: as a set of keys, and as a test of the entry `e`."""
        sets, probes, parameters = [], [], []
        if self._under or self._currency:
            held = [part for part in self._index.totals(under=self._under) if self._currency in (None, part.currency)]
            where = f"date BETWEEN ? AND ? AND account {_IN_LIST}"
            parameters += [*self._days, json.dumps(sorted({part.account for part in held}))]
            if self._currency:
                where += " AND currency = ?"
                parameters.append(self._currency)
            if self._amount is not None:
                where += f" AND number {_IN_LIST}"
                parameters.append(json.dumps(_spellings(self._amount)))
            sets.append(f"SELECT DISTINCT entry FROM postings WHERE {where}")
            # The plus keeps SQLite from reading the whole range of days for each entry.
            probes.append(f"EXISTS (SELECT 1 FROM postings WHERE date = e.date AND entry = e.key AND +{where})")
        if self._text:
            needles = [self._text, *(f"\n{account.casefold()}\n" for account in self._called)]
            where = " OR ".join(["instr(text, ?)", *["instr(text || char(10), ?)"] * len(self._called)])
            parameters += needles
            sets.append(f"SELECT entry FROM texts WHERE {where}")
            probes.append(f"EXISTS (SELECT 1 FROM texts WHERE entry = e.key AND ({where}))")
        return sets, probes, list(parameters)


def _spellings(amount: Decimal) -> list[str]:
    """The index keeps numbers as they were written, and SQLite could compare them only as floats."""
    texts = {f"{amount:.{places}f}" for places in range(_MOST_PLACES + 1)} | {f"{amount:f}"}
    return [sign + str(Decimal(text)) for text in texts if Decimal(text) == amount for sign in ("", "-")]
