"""What shows that a statement is of an account: its number, rows that both have, or a balance that it continues."""

import datetime
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from decimal import Decimal

from oled_bean.books import statements
from oled_bean.books.categories.chart import is_cash
from oled_bean.importers.statement import Statement
from oled_bean.ingest import periods, wording
from oled_bean.store import model
from oled_bean.store.index import Index
from oled_bean.store.model import Directive

_NEAR = datetime.timedelta(3)
_WHOLE_NUMBER = 8  # digits
_OVERLAP_SHARE = 0.6  # of the amounts on days that both have; less is two accounts with habits in common


def linked_accounts(index: Index, statement: Statement, candidates: Sequence[str]) -> list[str]:
    """Those of the accounts whose rows the statement repeats, or else whose balance it continues."""
    overlapping = [account for account in candidates if overlaps(index, account, statement)]
    return overlapping or [account for account in candidates if _continues(index, account, statement)]


def is_surely_of(index: Index, account: str, statement: Statement) -> bool:
    """Evidence enough to make two accounts one."""
    return overlaps(index, account, statement, least=1 if statement.number else 3) or _continues(
        index, account, statement
    )


def rules_out(index: Index, account: str, statement: Statement) -> bool:
    """Whether the account's files cover several of the statement's days, and lack most of those amounts."""
    known = statements.of_account(index, account)
    rows = [row for row in statement.rows if any(c.start + _NEAR <= row.date <= c.end - _NEAR for c in known)]
    if len(rows) < 3:
        return False
    query = "SELECT number FROM postings WHERE account = ? AND date BETWEEN ? AND ?"
    first, last = periods.first_day(statement) - _NEAR, periods.last_day(statement) + _NEAR
    there = {abs(Decimal(number)) for (number,) in index.sql(query, account, str(first), str(last))}
    return sum(abs(row.amount) in there for row in rows) <= len(rows) // 3


def is_replacement(index: Index, opened: Directive, statement: Statement) -> bool:
    """A lost card's successor has a new number at the same bank, and takes over the debt."""
    if statement.kind != "card" or not statement.institution or "institution" not in opened.meta:
        return False
    middle = periods.last_day(statement) - 2 * _NEAR
    is_free = not any(covered.holds(middle) for covered in statements.of_account(index, opened.subject))
    return is_free and same_bank(opened, statement) and _continues(index, opened.subject, statement)


def siblings(index: Index, file: str, statement: Statement) -> set[str]:
    """A combined statement's other accounts: those that it has closed on the same day at another balance."""
    if statement.closing is None or len(re.findall(r"\d", statement.number or "")) >= _WHOLE_NUMBER:
        return set()
    return {
        other.account
        for other in statements.of_file(index, file)
        if other.end == statement.end and other.closing not in (None, statement.closing, statement.opening)
    }


def printed_beside(index: Index, accounts: Collection[str]) -> list[str]:
    """The accounts that have shared a file with these."""
    files = {covered.file for account in accounts for covered in statements.of_account(index, account)}
    return sorted({covered.account for file in files for covered in statements.of_file(index, file)} - set(accounts))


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


def has_whole_number(opened: Directive, statement: Statement) -> bool:
    numbers = model.series(opened.meta, "number") or [""]
    return all(len(re.findall(r"\d", number)) >= _WHOLE_NUMBER for number in (statement.number or "", *numbers))


def same_bank(opened: Directive, statement: Statement) -> bool:
    """A few last digits recur from bank to bank; a whole number does not."""
    known = model.text(opened.meta, "institution")
    if has_whole_number(opened, statement) or not known or not statement.institution:
        return True
    return wording.alike(*(re.sub(r"(?i)\bbank\b", "", name) for name in (known, statement.institution)))


def overlaps(index: Index, account: str, statement: Statement, least: int = 1, *, faintly: bool = False) -> bool:
    """`faintly` is enough to ask, not to join: a shared row or two may be dated days apart."""
    if not statement.rows:
        return False
    first, last = periods.first_day(statement), periods.last_day(statement)
    query = (
        "SELECT date, number, entry FROM postings WHERE account = ? AND date BETWEEN ? AND ?"
        " AND entry NOT IN (SELECT entry FROM marks WHERE name = 'balancing')"
    )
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
        and (faintly or entry.date in (row.date, row.posted))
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
    if is_cash(account, index.roots):  # notes and coins get no statement
        return False
    oldest = "SELECT entry FROM postings WHERE account = ? ORDER BY date LIMIT 3"
    written = [entry for entry in index.transactions(f"e.key IN ({oldest})", account) if "id" not in entry.meta]
    return len(written) == 3 and not statements.of_account(index, account) and not index.count("close", account)
