"""What a column holds: dates, amounts, currencies or directions."""

from collections.abc import Sequence

from oled_bean.importers import amounts, currencies, dates
from oled_bean.importers.document import Table
from oled_bean.importers.tables import headings
from oled_bean.importers.vocabulary import FLOW, HEADINGS, LABELS

_SAMPLE = 400


class Column:
    def __init__(self, at: int, heading: str, cells: Sequence[str], leads: bool) -> None:
        self.at, self.heading, self.cells = at, heading, cells
        self.role, self.says = headings.role(heading), headings.meanings(heading)
        # "Amount EUR" beside a plain "Amount" is what the account was charged.
        self.is_local = "account" in self.says or currencies.unit_in(heading) in currencies.CODES
        self.filled = [text for text in cells if not amounts.is_blank(text)]
        self.amounts = [amounts.parse(text) for text in cells]
        numbers = [amount for amount in self.amounts if amount]
        stamps = [dates.parse(text, self.role == "date") for text in self.filled]
        self.dated = sum(map(bool, stamps))
        # 12.05 is an amount unless the heading says otherwise, or it leads a printed row.
        doubtful = (
            self.role != "date"
            and not leads
            and bool(numbers)
            and all(stamp.dotted and not stamp.has_year for stamp in stamps if stamp)
        )
        self.is_date = not doubtful and self.role not in headings.MONEY and 2 * self.dated >= len(self.filled)
        self.is_date |= self.role == "date" and self.dated > 0
        if self.role == "date" and len(numbers) > self.dated and any(amount.mark for amount in numbers):
            self.is_date = False
        self.is_number = not self.is_date and 2 * len(numbers) >= len(self.filled)
        self.like_money = self.is_number and any(not amount.bare for amount in numbers)
        self.has_decimals = self.is_number and any(amount.mark or amount.unit for amount in numbers)
        if self.role == "date" and self.has_decimals and self.filled:  # "Wert" and "Valeur" name a date or an amount
            self.role = ""
        self.used = [bool(amount and amount.number) for amount in self.amounts]
        named = "currency" in self.says
        units = [currencies.unit(text) or (named and currencies.unit(text.upper())) for text in cells if text]
        self.is_currency = bool(units) and 2 * sum(map(bool, units)) > len(units)

    @property
    def is_direction(self) -> bool:
        sides = [side(text, self.heading) for text in self.cells if text]
        if self.role == "direction":
            return any(sides)
        if self.role in ("account", "card", "party", "reference", "status", "other"):
            return False
        letters = {text.lower() for text in self.cells if len(text) == 1}
        return bool(sides) and all(sides) and not letters & {"a", "b"} and set(self.cells) - {""} != {"-"}


def side(text: str, heading: str = "") -> int:
    """1 or -1 where a cell says nothing but a direction. A letter stands first for a word of its heading."""
    for word, meanings in HEADINGS.find(heading).phrases if len(text) == 1 else ():
        if word[0] == text.lower() and meanings & {"debit", "credit"}:
            return 1 if "credit" in meanings else -1
    if text in ("+", "-"):
        return 1 if text == "+" else -1
    found = FLOW.find(text)
    ways = {("plus" in meanings) - ("minus" in meanings) for _, meanings in found.phrases}
    return 0 if found.unknown or len(ways) != 1 or any(map(str.isdigit, text)) else ways.pop()


def profile(table: Table, paged: bool) -> list[Column]:
    sample = table.records[:: len(table.records) // _SAMPLE + 1]
    dated = [record for record in sample if any(dates.parse(text, True) for text in record.cells)]
    if paged:  # rows may go undated, but a line of totals fills both sides at once
        days = set(map(id, dated))
        dated = [record for record in sample if id(record) in days or "total" not in LABELS(" ".join(record.cells))]
    rows = [record.cells for record in dated or sample]
    return [
        Column(at, heading, [row[at] for row in rows], paged and not at) for at, heading in enumerate(table.headings)
    ]
