"""What one record's cells say, given the roles of the columns: its amount, balance, currency and status."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from oled_bean.importers import amounts, currencies
from oled_bean.importers.amounts import Amount
from oled_bean.importers.document import Record, Table
from oled_bean.importers.tables import headings
from oled_bean.importers.tables.columns import Columns
from oled_bean.importers.tables.content import side
from oled_bean.importers.vocabulary import FLOW, LABELS

_FOREIGN = re.compile(r"\b([A-Z]{3}) ?(\d[\d.,]*\d)(?![\d/:-])|(?<![\d/:*#-])(\d[\d.,]*[.,]\d+) ?([A-Z]{3})\b")


def cell(record: Record, at: int | None) -> str:
    return "" if at is None else record.cells[at]


def is_pending(record: Record, columns: Columns) -> bool:
    status = FLOW.find(cell(record, columns.status))
    if "unsettled" in status.meanings and status.unknown <= 1:
        return True
    for at in (columns.date, columns.posted, columns.balance):
        if at is not None and not record.cells[at][-1:].isdigit() and "unsettled" in FLOW(record.cells[at]):
            return True
    return "pending" in LABELS(record.section) and LABELS.find(record.section).unknown <= 3


class Reader:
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
        elif columns.money == [columns.credit] and not paged:  # with no column for money out, a minus stands for it
            self.turn = {columns.money[0]: 1}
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
        self.usual_status = self._usual_status()
        self.directed = columns.direction is not None and not self._signs_repeat_direction()

    def parse(self, record: Record, at: int | None) -> Amount | None:
        return None if at is None else amounts.parse(record.cells[at], self.mark)

    def balance(self, record: Record) -> Amount | None:
        balance = self.parse(record, self.columns.balance)
        if self.columns.balance_before and balance and (amount := self.amount(record)):
            return balance._replace(number=balance.number + amount.held(1))
        way = side(cell(record, self.columns.balance_side))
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
        elif self.directed and cell(record, columns.direction) in ("+", "-"):  # a sign, which a card turns round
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
        column = currencies.unit(cell(record, self.columns.currency).upper())
        second = self.parse(record, self.columns.second)
        units = self.units[1:] if second and second.number else self.units
        found = [unit for unit in (column, amount.unit, *units, balance and balance.unit) if unit]
        if not found and (original := self.parse(record, self.columns.foreign)) and original.number == amount.number:
            return currencies.unit(cell(record, self.columns.foreign_currency))  # nothing was converted
        return next((unit for unit in found if unit in currencies.CODES), found[0] if found else None)

    def foreign(self, record: Record, description: str, amount: Amount) -> tuple[Decimal, str] | None:
        original = self.parse(record, self.columns.foreign)
        code = original and (original.unit or currencies.unit(cell(record, self.columns.foreign_currency)))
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

    def sums_up(self, record: Record, above: Sequence[Amount]) -> bool:
        """A dated "Total" is a filling station, unless it has both sides or is the sum of the rows above it."""
        if not any("total" in LABELS.whole(text) for text in record.cells) or len(above) < 2:
            return False
        sides = [found for at in self.columns.money if (found := self.parse(record, at)) and found.number]
        amount = self.amount(record)
        return len(sides) > 1 or bool(amount and amount.held(1) == sum(other.held(1) for other in above))

    def way(self, record: Record) -> int:
        at = self.columns.direction
        return 0 if at is None else side(record.cells[at], self.table.headings[at])

    def is_flagged(self, record: Record) -> bool:
        return bool(self.flags) and any("flagged" in FLOW.whole(record.cells[at]) for at in self.flags)

    def has_odd_status(self, record: Record) -> bool:
        """Some banks offset a reversed row with another and some do not; and an unknown word may mean "failed"."""
        if not (status := cell(record, self.columns.status)):
            return False
        says = FLOW(status)
        unknown = self.usual_status not in (None, status) and "settled" not in says and not amounts.is_blank(status)
        return unknown or bool(says & {"undone", "unsettled"}) or says >= {"negation", "settled"}

    def is_unbooked(self, record: Record) -> bool:
        return self.books and amounts.is_blank(cell(record, self.columns.posted))

    def has_stray_money(self, record: Record, ignored: Sequence[int] = ()) -> bool:
        """Its cells have slipped, as when a description holds the delimiter with no quotes around it."""
        known = (self.columns.balance, self.columns.foreign, self.columns.rival, self.columns.date, *ignored)
        found = (amounts.parse(text) for at, text in enumerate(record.cells) if at not in known)
        return any(amount and (amount.mark or amount.unsure) and amount.number for amount in found)

    def _usual_status(self) -> str | None:
        """The one that most rows have stands for "booked", unless a known word does. None if they are no statuses."""
        if self.columns.status is None:
            return None
        found = Counter(cell(record, self.columns.status) for record in self.table.records if any(record.cells))
        if any("settled" in FLOW(text) for text in found):
            return ""
        unknown = [text for text, _ in found.most_common() if "unsettled" not in FLOW(text)]
        # Under "State", short codes and long lists are places.
        return unknown[0] if 1 < len(unknown) <= 4 and max(map(len, unknown)) > 3 else None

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
