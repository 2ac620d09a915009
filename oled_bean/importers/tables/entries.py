"""Sorting a table's records into transactions, pending rows, balance lines and lines that make no sense."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.importers import amounts, currencies, dates
from oled_bean.importers.amounts import Amount
from oled_bean.importers.dates import Stamp
from oled_bean.importers.document import Record, Table
from oled_bean.importers.tables import headings
from oled_bean.importers.tables.columns import Columns
from oled_bean.importers.tables.content import side
from oled_bean.importers.vocabulary import FLOW, HEADINGS, LABELS

BALANCES = frozenset({"opening", "closing", "carried", "balance"})
_FOREIGN = re.compile(r"\b([A-Z]{3}) ?(\d[\d.,]*\d)(?![\d/:-])|(?<![\d/:*#-])(\d[\d.,]*[.,]\d+) ?([A-Z]{3})\b")
_WORD = re.compile(r"[^\W\d_]{2}")
# How sure it is that a record with no date of its own is a transaction. A lookalike begins as a total does.
DATED, SAME_DAY, LOOKALIKE, CHARGE, STRAY = range(5)


class Entry(NamedTuple):
    line: int
    group: tuple[int, str]  # its table and section
    stamp: Stamp | None
    posted: Stamp | None
    amount: Amount
    balance: Amount | None
    description: str
    words: str  # the cells that name its type
    standing: int = DATED
    pending: bool = False
    unbooked: bool = False  # its booking date is blank
    counterparty: str | None = None
    reference: str | None = None
    unit: str | None = None
    account: str | None = None
    foreign: tuple[Decimal, str] | None = None
    direction: str = ""  # its cell in the column of directions
    odd_status: bool = False  # it says neither that the row went through, nor that it did not


class Sorted(NamedTuple):
    entries: list[Entry]
    unread: list[int]  # lines that look like transactions, but whose date or amount makes no sense
    blank: list[int]  # dated lines with no amount: notices, if the figures tie without them


def read(table: Table, number: int, columns: Columns, mark: str, paged: bool) -> Sorted:
    reader = _Reader(table, columns, mark, paged)
    entries: list[Entry] = []
    unread, blank = [], []
    last: Stamp | None = None
    subtotal = ""  # "Total paid out", where a day's total heads its rows
    resumed = False  # such a total, with no date of its own, has not ended the day
    reach = -2  # the last line of the latest entry, whose description may run on below it
    for position, record in enumerate(table.records):
        printed = _cell(record, columns.date)
        stamp, posted = dates.parse(printed, True), dates.parse(_cell(record, columns.posted), True)
        amount, balance = reader.amount(record), reader.balance(record)
        pending = _is_pending(record, columns) or reader.is_flagged(record)
        description = " ".join(dict.fromkeys(filter(None, (record.cells[at] for at in columns.description))))
        dated = bool(stamp or posted)
        if dated and not (paged or balance) and columns.balance is not None:
            # A row that the balance has not taken in yet may say so anywhere, or have its amount set aside.
            pending |= "unsettled" in FLOW(" ".join([description, *(record.cells[at] for at in columns.kinds)]))
        garbled = not amount and any(not amounts.is_blank(record.cells[at]) for at in columns.money)
        if dated and not (paged or amount or garbled) and reader.is_unbooked(record):
            amount, pending = Amount(Decimal(0)), True
        last = stamp or posted or last
        at_edge = paged or position < 2 or position >= len(table.records) - 2
        if dated and _is_dated_total(description, paged):
            subtotal = description
            continue
        if dated and not paged and position == len(table.records) - 1 and reader.sums_up(record, entries):
            continue
        if not dated and subtotal and last and _is_dated_total(description, paged) and FLOW(description):
            subtotal, resumed = description, True  # the same day's other total
            continue
        subtotal = "" if dated else subtotal
        labelled = not dated and _is_labelled(record)
        resumed &= not (dated or labelled)
        if labelled and (
            not amount
            or columns.balance is None
            or record.adrift
            or not last
            or is_only_a_label(" ".join(record.cells))
        ):
            continue
        if dated and (
            _is_dated_balance(record, description, at_edge) if amount else LABELS(" ".join(record.cells)) & BALANCES
        ):
            # With no opening balance to answer to, "New balance" at the edge of an export may yet be the shop.
            if amount and not paged and "new balance" in description.lower() and not _has_opening(table):
                unread.append(record.line)
            continue
        if record.slipped:
            unread.append(record.line)
            continue
        if not amount:
            if dated and not pending and not paged and (garbled or reader.has_stray_money(record)):
                unread.append(record.line)
            elif balance and entries and not entries[-1].balance and paged and not record.adrift:
                entries[-1] = entries[-1]._replace(balance=balance)
            elif garbled and dated and not pending:
                unread.append(record.line)
            elif dated and description and not (pending or paged):
                blank.append(record.line)
            elif entries and not (dated or paged or printed) and record.line == reach + 1 and description:
                entries[-1] = entries[-1]._replace(description=f"{entries[-1].description} {description}".strip())
                reach = record.line
            continue
        if not dated and not pending and not paged and (not amounts.is_blank(printed) or not last):
            if amount.number and not LABELS(" ".join(record.cells)):
                unread.append(record.line)
            continue
        standing = DATED if dated or pending else LOOKALIKE if labelled else SAME_DAY
        if standing and ((record.adrift and not resumed) or not last):
            standing = CHARGE if len(description) < 100 and "charge" in LABELS(description) else STRAY
        reach = record.line
        entries.append(
            Entry(
                record.line,
                (number, subtotal or record.section or reader.title),
                last if standing <= LOOKALIKE else None,
                posted if stamp else None,
                amount,
                balance,
                description or " ".join(record.cells[at] for at in columns.kinds).strip(),
                " ".join(_cell(record, at) for at in (*columns.kinds, columns.direction)).strip(),
                standing,
                pending,
                reader.is_unbooked(record),
                _cell(record, columns.counterparty) or None,
                _cell(record, columns.reference).strip("'*") or None,
                reader.unit(record, amount),
                _cell(record, columns.account).strip("'") or None,
                reader.foreign(record, description, amount),
                _cell(record, columns.direction),
                reader.has_odd_status(record),
            )
        )
    if not paged:
        unread += _out_of_place(table, entries, reader)
    return Sorted(entries, unread, blank)


def _out_of_place(table: Table, entries: Sequence[Entry], reader: _Reader) -> list[int]:
    """Rows that read well enough one by one, and that the rest of their table gives away."""
    records = {record.line: record for record in table.records}
    rows = [records[entry.line] for entry in entries]
    # A row of 0.00 may have its money in a column whose heading is not known.
    zeros = [records[entry.line] for entry in entries if not (entry.amount.number or entry.pending)]
    named = [at for at, heading in enumerate(table.headings) if headings.role(heading) and len(zeros) < len(rows)]
    if stray := [record.line for record in zeros if reader.has_stray_money(record, named)]:
        return stray
    if any(table.headings) or len(rows) < 3 or reader.columns.balance is not None:
        return []
    # With no header, a balance may stand first or last with nothing to mark it but the words that it lacks.
    return [
        edge.line
        for edge in (rows[0], rows[-1])
        if not any(_WORD.search(text) for text in edge.cells)
        and all(any(map(_WORD.search, row.cells)) for row in rows if row is not edge)
    ]


def _cell(record: Record, at: int | None) -> str:
    return "" if at is None else record.cells[at]


def _is_pending(record: Record, columns: Columns) -> bool:
    status = FLOW.find(_cell(record, columns.status))
    if "unsettled" in status.meanings and status.unknown <= 1:
        return True
    marked = (_cell(record, at) for at in (columns.date, columns.posted, columns.balance))
    return any("unsettled" in FLOW(text) for text in marked if not text[-1:].isdigit()) or (
        "pending" in LABELS(record.section) and LABELS.find(record.section).unknown <= 3
    )


def is_only_a_label(text: str) -> bool:
    """True of "Total withdrawals" and "New balance", and not of the shops Total Energies and New Balance Boston."""
    known = sum(len(phrase.split()) for phrase, _ in HEADINGS.find(text).phrases if not LABELS(phrase))
    months = sum(any(map(str.isalpha, text[start:end])) for _, start, end in dates.find(text))
    units = sum(word in currencies.CODES for word in re.findall(r"\b[A-Z]{3}\b", text))
    return LABELS.find(text).unknown <= known + months + units


def _is_labelled(record: Record) -> bool:
    """Whether a record with no date reads as a balance or a total."""
    found = LABELS.find(" ".join(record.cells))
    if found.meanings & (BALANCES - {"balance"}) or (found.phrases and "total" in found.phrases[0][1]):
        return True
    return bool(found.meanings & {"balance", "total"}) and found.unknown <= 3 and "aside" not in found.meanings


def _is_dated_total(description: str, paged: bool) -> bool:
    """In an export the word must lead, since "CARTE TOTAL" is a tank of fuel."""
    words = description.split()
    return len(words) > 1 and "total" in LABELS(description if paged else words[0]) and is_only_a_label(description)


def _has_opening(table: Table) -> bool:
    ends = (*table.records[:2], *table.records[-2:])
    return any(LABELS(" ".join(record.cells)) & {"opening", "carried"} for record in ends)


def _is_dated_balance(record: Record, description: str, at_edge: bool) -> bool:
    """With a date and an amount, it must say nothing else; and "New balance" in mid-table is the shop."""
    for text in (description, *(cell for cell in record.cells if len(cell) < 50 and not cell[:1].isdigit())):
        says = LABELS(text)
        # In another column, a mere "Balance" is how a wallet paid.
        loose = text is description and says & {"balance", "carried"} and "balance" in HEADINGS(text)
        if (loose or says & {"opening", "closing", "turnover"}) and "aside" not in says and is_only_a_label(text):
            return at_edge or "new balance" not in text.lower()
    return False


class _Reader:
    def __init__(self, table: Table, columns: Columns, mark: str, paged: bool) -> None:
        self.table, self.columns, self.mark = table, columns, mark
        self.units = [currencies.unit_in(table.headings[at]) for at in (*columns.money, columns.balance or 0)]
        self.books = columns.posted is not None and "posted" in headings.meanings(table.headings[columns.posted])
        # Some banks print a whole column negative. Elsewhere a negative debit is a reversal.
        self.turn = {at: -1 if self._mostly_negative(table.records, at) else 1 for at in columns.money}
        self.spent = columns.amount is not None and "spent" in headings.meanings(table.headings[columns.amount])
        if len(columns.money) == 1 and any("+" in record.cells[columns.money[0]] for record in table.records):
            # One column with both signs spelt out holds both sides, whichever of them its heading names.
            self.spent, self.turn = False, {columns.money[0]: 1 if columns.debit is None else -1}
        lone = self.spent or (columns.money == [columns.debit] and not paged)
        self.one_sided = lone and any(self.way(record) <= 0 for record in table.records)
        # A table of numbered cheques, with nothing else to say of them, needs no title.
        numbered = [heading for heading in table.headings if headings.role(heading) == "cheque"]
        self.title = "cheques" if paged and numbered and not columns.description and columns.balance is None else ""
        # Gross, fee and net are an account's own books, where most rows may well be money in.
        says = [headings.meanings(heading) for heading in table.headings]
        net = columns.amount is not None and "net" in says[columns.amount] and any("fee" in some for some in says)
        parsed = (self.parse(record, columns.amount) for record in table.records)
        self.takings = net and any(found and found.number < 0 for found in parsed)
        self.flags = [at for at, some in enumerate(says) if "flag" in some]  # "Pending: true"
        self.settles = any("settled" in FLOW(text) for text in {_cell(r, columns.status) for r in table.records})
        self.directed = columns.direction is not None and not self._signs_repeat_direction()

    def parse(self, record: Record, at: int | None) -> Amount | None:
        return None if at is None else amounts.parse(record.cells[at], self.mark)

    def balance(self, record: Record) -> Amount | None:
        balance = self.parse(record, self.columns.balance)
        if self.columns.balance_before and balance and (amount := self.amount(record)):
            return balance._replace(number=balance.number + amount.held(1))
        way = side(_cell(record, self.columns.balance_side))
        return balance._replace(side=way) if balance and way else balance

    def amount(self, record: Record) -> Amount | None:
        columns = self.columns
        parsed = [self.parse(record, at) for at in columns.money]
        if any(
            not found and not amounts.is_blank(record.cells[at])
            for at, found in zip(columns.money, parsed, strict=True)
        ):
            return None
        amount = next((found for found in parsed if found and found.number), None) or next(filter(None, parsed), None)
        if not amount:
            return None
        if columns.cents is not None:
            amount = amount._replace(number=amount.number.scaleb(-2), bare=False, mark=".")
        if columns.debit is not None or columns.credit is not None:
            net = self._side(record, columns.credit) - self._side(record, columns.debit)
            if not columns.guessed:
                amount = _sided(amount, net)
            elif -1 not in self.turn.values():  # else the printed signs tell the two columns apart
                amount = amount._replace(number=net, side=0, plus=False)
        elif self.directed and _cell(record, columns.direction) in ("+", "-"):  # a sign, which a card turns round
            way = self.way(record)
            amount = amount._replace(number=amount.number * way, plus=way > 0)
        elif self.directed and (way := self.way(record)):
            amount = _sided(amount, amount.number * way)
        elif self.spent and not amount.side:
            amount = _sided(amount, -amount.number * self.turn[columns.money[0]])
        elif self.takings:
            amount = amount._replace(plus=amount.number > 0)
        if self.one_sided and amount.side < 0 and self._is_typed_in(record):
            amount = amount._replace(side=1)
        if (fee := self.parse(record, columns.fee)) and fee.number:
            net = amount.held(1) - abs(fee.number)
            amount = _sided(amount, net) if amount.side else amount._replace(number=net)
        return amount

    def unit(self, record: Record, amount: Amount) -> str | None:
        balance = self.parse(record, self.columns.balance)
        column = currencies.unit(_cell(record, self.columns.currency).upper())
        second = self.parse(record, self.columns.second)
        units = self.units[1:] if second and second.number else self.units
        found = [unit for unit in (column, amount.unit, *units, balance and balance.unit) if unit]
        if not found and (original := self.parse(record, self.columns.foreign)) and original.number == amount.number:
            return currencies.unit(_cell(record, self.columns.foreign_currency))  # nothing was converted
        return next((unit for unit in found if unit in currencies.CODES), found[0] if found else None)

    def foreign(self, record: Record, description: str, amount: Amount) -> tuple[Decimal, str] | None:
        original = self.parse(record, self.columns.foreign)
        code = original and (original.unit or currencies.unit(_cell(record, self.columns.foreign_currency)))
        if not original and (found := _FOREIGN.search(description)):
            original, code = amounts.parse(found[2] or found[3]), found[1] or found[4]
            if not original or original.bare:
                return None
        if (
            original
            and original.number
            and code
            and code in currencies.CODES
            and abs(original.number) != abs(amount.number)
        ):
            return abs(original.number), code
        return None

    def sums_up(self, record: Record, entries: Sequence[Entry]) -> bool:
        """A dated "Total" is a filling station, unless it has both sides or is the sum of the rows above it."""
        if not any("total" in LABELS.whole(text) for text in record.cells) or len(entries) < 2:
            return False
        sides = [found for at in self.columns.money if (found := self.parse(record, at)) and found.number]
        amount = self.amount(record)
        return len(sides) > 1 or bool(amount and amount.held(1) == sum(entry.amount.held(1) for entry in entries))

    def way(self, record: Record) -> int:
        at = self.columns.direction
        return 0 if at is None else side(record.cells[at], self.table.headings[at])

    def is_flagged(self, record: Record) -> bool:
        return any("flagged" in FLOW.whole(record.cells[at]) for at in self.flags)

    def has_odd_status(self, record: Record) -> bool:
        """Some banks offset a reversed row with another and some do not; and an unknown word may mean "failed"."""
        status = _cell(record, self.columns.status)
        says = FLOW(status)
        unknown = self.settles and "settled" not in says and not amounts.is_blank(status)
        return unknown or bool(says & {"undone", "unsettled"})

    def is_unbooked(self, record: Record) -> bool:
        return self.books and amounts.is_blank(_cell(record, self.columns.posted))

    def has_stray_money(self, record: Record, ignored: Sequence[int] = ()) -> bool:
        """Its cells have slipped, as when a description holds the delimiter with no quotes around it."""
        known = (self.columns.balance, self.columns.foreign, self.columns.rival, self.columns.date, *ignored)
        found = (amounts.parse(text) for at, text in enumerate(record.cells) if at not in known)
        return any(amount and (amount.mark or amount.unsure) and amount.number for amount in found)

    def _is_typed_in(self, record: Record) -> bool:
        """A list of spending may print a refund or a top-up like any purchase, but for its type."""
        says = FLOW(" ".join(record.cells[at] for at in self.columns.kinds))
        # A bare "Credit" may be the kind of card, unless a whole column names the sides.
        return self.way(record) > 0 or ("in" in says and not says & {"out", "plus"})

    def _side(self, record: Record, at: int | None) -> Decimal:
        amount = self.parse(record, at)
        if amount and amount.side and not self.columns.guessed:  # its own DR or CR outranks the heading
            return amount.held(1) * (1 if at == self.columns.credit else -1)
        return amount.number * self.turn[at] if amount and at is not None else Decimal(0)

    def _mostly_negative(self, records: Sequence[Record], at: int) -> bool:
        numbers = [amount.number for record in records if (amount := self.parse(record, at)) and amount.number]
        return 2 * sum(number < 0 for number in numbers) > len(numbers)

    def _signs_repeat_direction(self) -> bool:
        """Then the printed sign rules, and the direction only tells which way it points."""
        if self.columns.amount is None:
            return False
        ways = [(self.way(record), record) for record in self.table.records]
        groups = ([record for way, record in ways if way == wanted] for wanted in (1, -1))
        if len({way for way, _ in ways} - {0}) == 1 and all(
            way for way, record in ways if self.parse(record, self.columns.amount)
        ):
            # One letter on every row, beside amounts that have signs, may be anything.
            return any((found := self.parse(record, self.columns.amount)) and found.number < 0 for _, record in ways)
        return any(self._mostly_negative(records, self.columns.amount) for records in groups)


def _sided(amount: Amount, held: Decimal) -> Amount:
    return amount._replace(number=abs(held), side=-1 if held < 0 else 1)
