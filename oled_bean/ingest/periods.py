"""Which days a statement covers, alone and beside its neighbours, and which day each row's entry gets."""

import datetime
from collections.abc import Iterable
from decimal import Decimal

from oled_bean import money
from oled_bean.books import statements
from oled_bean.books.statements import DAY, Covered
from oled_bean.errors import Invalid
from oled_bean.importers.statement import Row, Statement
from oled_bean.ingest import dating
from oled_bean.store.change import Change
from oled_bean.store.index import Index

_LONGEST_QUIET = datetime.timedelta(45)  # between two statements that follow one another
_LATEST_POSTING = datetime.timedelta(20)  # how long before a statement its first purchase may lie


def first_day(statement: Statement) -> datetime.date:
    printed = [date for date in (statement.start, statement.end) if date]
    if not printed and not statement.rows:
        raise Invalid("the statement has no rows and no dates", "check that this is the right file")
    return min([*printed, *(row.date for row in statement.rows)])


def last_day(statement: Statement) -> datetime.date:
    return max([statement.end or first_day(statement), *(row.date for row in statement.rows)])


def drafted(statement: Statement, file: str, account: str, currency: str, layout: str, *, is_page: bool) -> Covered:
    """The statement's record, before its neighbours are considered."""
    end = last_day(statement)
    printed_end = statement.end == end  # a closing date before the last row is not one
    posted = [row.posted or row.date for row in statement.rows]
    if not printed_end:
        end = max([end, *posted])
    # An export is cut by posting date, so that is where its own days begin.
    start = statement.start if statement.start and statement.start <= end else min([*posted, end])
    if not is_page:
        start = min([start, *posted])
    tied = statement.proof == "tied"
    opening, closing = (
        None if number is None else money.padded(number, currency) for number in (statement.opening, statement.closing)
    )
    moved = money.total(row.amount for row in statement.rows)
    if tied and opening is None and closing is not None:
        opening = closing - moved
    elif tied and closing is None and opening is not None:
        closing = opening + moved
    firm_start, firm_end = is_page and start == statement.start, is_page and printed_end
    rows = sum(bool(row.amount) for row in statement.rows)
    return Covered(file, account, currency, start, end, tied, opening, closing, rows, firm_start, firm_end, layout)


def is_proved(covered: Covered) -> bool:
    """Tied by balances. Printed totals alone confirm the rows, but say nothing about the account."""
    return covered.tied and covered.opening is not None and covered.closing is not None


def meet(earlier: Covered, later: Covered) -> bool:
    """Whether the second begins about where the first ends, with the same balance."""
    return (
        is_proved(earlier)
        and is_proved(later)
        and earlier.closing == later.opening
        and earlier.start <= later.start
        and earlier.end <= later.end
        and -_LATEST_POSTING <= later.start - earlier.end <= _LONGEST_QUIET
    )


def joined(known: Iterable[Covered]) -> list[Covered]:
    """The same days, with statements that follow one another as one."""
    stretches: list[Covered] = []
    for covered in sorted(known, key=lambda item: (item.layout, item.start)):
        if stretches and (last := stretches[-1]).layout == covered.layout and meet(last, covered):
            stretches[-1] = last._replace(end=covered.end, closing=covered.closing, firm_end=covered.firm_end)
        else:
            stretches.append(covered)
    return stretches


def fit_in(change: Change, new: Covered, rows: list[Row]) -> tuple[Covered, set[int]]:
    """Agree on the boundary with the statements just before and after. Returns their keys: they share no row."""
    apart = set()
    others = statements.of_account(change.index, new.account, new.currency)
    before = [o for o in others if meet(o, new) and not _repeats(change.index, o, new, rows, new_is_later=True)]
    if before:
        apart |= {other.key for other in before}
        new = new._replace(start=_start_after(max(before, key=lambda other: other.end), new))
    for other in others:
        if (
            other.key not in apart
            and meet(new, other)
            and not _repeats(change.index, other, new, rows, new_is_later=False)
        ):
            apart.add(other.key)
            if (start := _start_after(new, other)) > other.start:
                _begin_later(change, other, start)
    return new, apart


def entry_date(row: Row, covered: Covered) -> datetime.date:
    if covered.holds(row.date):
        return row.date
    if row.posted and covered.holds(row.posted):
        return row.posted
    return min(max(row.date, covered.start), covered.end)


def _repeats(index: Index, old: Covered, new: Covered, rows: list[Row], *, new_is_later: bool) -> bool:
    """Equal balances do not show that one follows the other if the days they share add up to nothing."""
    earlier, later = (old, new) if new_is_later else (new, old)
    if later.start > earlier.end:
        return False
    query = "SELECT number FROM postings WHERE account = ? AND currency = ? AND date BETWEEN ? AND ?"
    there = index.sql(query, new.account, new.currency, str(later.start), str(earlier.end))
    ours = [row.amount for row in rows if later.start <= entry_date(row, new) <= earlier.end]
    return bool(ours) and not money.total(ours) and sorted(ours) == sorted(Decimal(number) for (number,) in there)


def _start_after(earlier: Covered, later: Covered) -> datetime.date:
    if later.start > earlier.end:
        return later.start if later.firm_start else earlier.end + DAY
    # After an export taken at midday, the rest of that day belongs to the next file.
    return min(earlier.end + DAY, later.end) if earlier.firm_end else earlier.end


def _begin_later(change: Change, covered: Covered, start: datetime.date) -> None:
    """The statement that came before has arrived, and some of the days that this one was given are that one's."""
    statements.save(change, covered._replace(start=start))
    for entry in change.index.posted_to(covered.account, covered.start, start - DAY):
        for position, posting in enumerate(entry.postings):
            if posting.account == covered.account and any(
                s.file == covered.file for s in statements.sources(posting.meta)
            ):
                dating.redate(change, entry, position, start)
                break
