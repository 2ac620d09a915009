"""Telling the lines of balances and totals in a table from its transactions."""

import re

from oled_bean.importers import currencies, dates
from oled_bean.importers.document import Record, Table
from oled_bean.importers.vocabulary import HEADINGS, LABELS

BALANCES = frozenset({"opening", "closing", "carried", "balance"})


def is_only_a_label(text: str) -> bool:
    """True of "Total withdrawals" and "New balance", and not of the shops Total Energies and New Balance Boston."""
    known = sum(len(phrase.split()) for phrase, _ in HEADINGS.find(text).phrases if not LABELS(phrase))
    months = sum(any(map(str.isalpha, text[start:end])) for _, start, end in dates.find(text))
    units = sum(word in currencies.CODES for word in re.findall(r"\b[A-Z]{3}\b", text))
    return LABELS.find(text).unknown <= known + months + units


def is_labelled(record: Record) -> bool:
    """Whether a record with no date reads as a balance or a total."""
    found = LABELS.find(" ".join(record.cells))
    if found.meanings & (BALANCES - {"balance"}) or (found.phrases and "total" in found.phrases[0][1]):
        return True
    return bool(found.meanings & {"balance", "total"}) and found.unknown <= 3 and "aside" not in found.meanings


def is_dated_total(description: str, paged: bool) -> bool:
    """In an export the word must lead, since "CARTE TOTAL" is a tank of fuel."""
    words = description.split()
    return len(words) > 1 and "total" in LABELS(description if paged else words[0]) and is_only_a_label(description)


def has_opening(table: Table) -> bool:
    ends = (*table.records[:2], *table.records[-2:])
    return any(LABELS(" ".join(record.cells)) & {"opening", "carried"} for record in ends)


def is_dated_balance(record: Record, description: str, at_edge: bool) -> bool:
    """With a date and an amount, it must say nothing else; and "New balance" in mid-table is the shop."""
    for text in (description, *(cell for cell in record.cells if len(cell) < 50 and not cell[:1].isdigit())):
        says = LABELS(text)
        # In another column, a mere "Balance" is how a wallet paid.
        loose = text is description and says & {"balance", "carried"} and "balance" in HEADINGS(text)
        if (loose or says & {"opening", "closing", "turnover"}) and "aside" not in says and is_only_a_label(text):
            return at_edge or "new balance" not in text.lower()
    return False
