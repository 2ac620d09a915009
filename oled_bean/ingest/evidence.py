"""What shows that a statement is of an account: its number, rows that both have, or a balance that it continues."""

import datetime
import re
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from oled_bean.books import statements
from oled_bean.importers.statement import Statement
from oled_bean.ingest import periods, wording
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Directive

_NEAR = datetime.timedelta(3)
_OVERLAP_SHARE = 0.6  # of the amounts on days that both have; less is two accounts with habits in common


def linked_accounts(index: Index, statement: Statement, candidates: Sequence[str]) -> list[str]:
    """Those of the accounts whose rows the statement repeats, or else whose balance it continues."""
    overlapping = [account for account in candidates if overlaps(index, account, statement)]
    return overlapping or [account for account in candidates if _continues(index, account, statement)]


def same_number(one: str, other: str) -> bool:
    """Masks match anything, and an IBAN holds its account's domestic number."""
    if not re.search(r"\d", one) or not re.search(r"\d", other):  # a QIF file knows its accounts by name
        return one.casefold() == other.casefold()
    short, long = sorted((_characters(one), _characters(other)), key=len)
    pairs = [(a, b) for a, b in zip(reversed(short), reversed(long), strict=False) if "*" not in (a, b)]
    if len(pairs) >= 3 and all(a == b for a, b in pairs):
        return True
    tail = short.rpartition("*")[2]
    if "*" in short and "*" in long:  # masks of unlike length put the leading digits out of line
        return len(tail) >= 4 and tail == long.rpartition("*")[2] and not (short[0] != "*" != long[0] != short[0])
    return len(short.lstrip("0")) >= 7 and short.lstrip("0") in long and long[:2].isalpha()


def _characters(number: str) -> str:
    return re.sub(r"[^0-9A-Z*]", "", re.sub(r"[X•●·#…]|\.{2,}", "*", number.upper()))


def same_bank(opened: Directive, statement: Statement) -> bool:
    """A few last digits recur from bank to bank; a whole number does not."""
    known = model.text(opened.meta, "institution")
    digits = min(
        len(re.findall(r"\d", number)) for number in (statement.number or "", *model.series(opened.meta, "number"))
    )
    if digits >= 8 or not known or not statement.institution:
        return True
    return wording.alike(*(re.sub(r"(?i)\bbank\b", "", name) for name in (known, statement.institution)))


def overlaps(index: Index, account: str, statement: Statement, least: int = 1) -> bool:
    if not statement.rows:
        return False
    first, last = periods.first_day(statement), periods.last_day(statement)
    query = "SELECT date, number, entry FROM postings WHERE account = ? AND date BETWEEN ? AND ?"
    there: dict[Decimal, list[tuple[datetime.date, int]]] = defaultdict(list)
    for date, number, key in index.sql(query, account, str(first - _NEAR), str(last + _NEAR)):
        there[Decimal(number)].append((datetime.date.fromisoformat(date), key))
    twins = [
        (row, keys)
        for row in statement.rows
        if (keys := [key for date, key in there.get(row.amount, ()) if abs(date - row.date) <= _NEAR])
    ]
    # Counted by amount, since the same coffee on two cards proves nothing however often it recurs.
    shared = {row.amount for row, _ in twins}
    if len(shared) < least:
        return False
    # A file may have only part of its first and last days, so what is unshared there does not count against it.
    dates = [date for found in there.values() for date, _ in found]
    earliest, latest = min(dates), max(dates)
    only_here = {row.amount for row in statement.rows if earliest < row.date < latest} - shared
    only_there = {amount for amount, found in there.items() if any(first < date < last for date, _ in found)} - shared
    if len(shared) < _OVERLAP_SHARE * (len(shared) + max(len(only_here), len(only_there))):
        return False
    if len(shared) >= 3:
        return True
    # One or two amounts agree by chance too often, so the day and the wording must agree as well.
    return any(
        isinstance(entry := index.entry(key), model.Transaction)
        and entry.date in (row.date, row.posted)
        and wording.alike(row.description, f"{entry.payee or ''} {entry.narration}")
        for row, keys in twins
        for key in keys
    )


def _continues(index: Index, account: str, statement: Statement) -> bool:
    if statement.proof != "tied":
        return False
    draft = periods.drafted(statement, "", account, "", "", is_page=False)
    if draft.opening and is_kept_by_hand(index, account):
        held = index.totals(end=draft.start - statements.DAY, under=account)
        return any(total.net == draft.opening for total in held)
    for other in statements.of_account(index, account):
        for earlier, later in ((other, draft), (draft, other)):
            if earlier.closing and periods.meet(earlier, later):  # any two accounts can be at zero
                return True
    return False


def is_kept_by_hand(index: Index, account: str) -> bool:
    """Whether its history was written in an editor, as an adopted ledger's is, and no statement has joined it yet."""
    oldest = "SELECT entry FROM postings WHERE account = ? ORDER BY date LIMIT 3"
    written = [entry for entry in index.transactions(f"e.key IN ({oldest})", account) if "id" not in entry.meta]
    return len(written) == 3 and not statements.of_account(index, account) and not index.count("close", account)
