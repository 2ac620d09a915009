"""Which months of each account a statement proves, which are only recorded, and which are missing."""

import datetime
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator

from oled_bean.books import files, statements
from oled_bean.books.reports import periods
from oled_bean.books.reports.periods import DAY, LATEST, Asked, Period
from oled_bean.books.session import Books
from oled_bean.books.statements import Covered
from oled_bean.contract.reports import CoverageRow, CoverageStatus, CoverageSummary, CoveringFile
from oled_bean.store.index import LAST_DAY, Index

_NEXT_IS_DUE = 35  # days after a statement's last, by which the next one exists
_QUIET_DAYS = 7  # an export begins and ends with a row, so the days around it may just have had none


def coverage(books: Books, when: Asked = LATEST) -> tuple[list[CoverageRow], CoverageSummary]:
    """A month takes the status of its worst day. By default: the ledger's latest twelve months."""
    with books.store.read() as index:
        period = when.settled(index, 12)
        by_account = defaultdict(list)
        for covered in sorted(statements.every(index), key=lambda covered: (covered.start, covered.end)):
            by_account[covered.account, covered.currency].append(covered)
        rows = [row for key in sorted(by_account) for row in _rows(index, by_account[key], period)]
    counts = Counter(row["status"] for row in rows)
    return rows, {
        "type": "summary",
        **period.span,
        "returned": len(rows),
        "proved": counts["proved"],
        "unproven": counts["unproven"],
        "missing": counts["missing"],
    }


def _rows(index: Index, known: list[Covered], period: Period) -> Iterator[CoverageRow]:
    account, currency = known[0].account, known[0].currency
    life = Period(_first_day(index, known[0]), _last_day(index, known))
    # What was written down before the first statement is there, but nothing vouches for it.
    before = [(Period(life.start, known[0].start - DAY), False)] if life.start < known[0].start else []
    recorded: set[int] = set()
    proved: set[int] = set()
    for stretch, tied in (*before, *_stretches(known)):
        (proved if tied else recorded).update(_ordinals(stretch.overlap(period)))
    for month in period.overlap(life).split():
        days = Counter(_status(day in proved, day in recorded) for day in _ordinals(month))
        yield {
            "account": account,
            "currency": currency,
            "month": month.start.isoformat()[:7],
            "status": _status(days["proved"] == month.days, not days["missing"]),
            "proved_days": days["proved"],
            "unproven_days": days["unproven"],
            "missing_days": days["missing"],
            "files": [_file(index, item) for item in known if item.start <= month.end and month.start <= item.end],
        }


def _stretches(known: list[Covered]) -> Iterator[tuple[Period, bool]]:
    """Each statement's days, and those between two that evidently follow one another; and whether they are tied."""
    for covered in known:
        yield Period(covered.start, covered.end), covered.tied
    earlier = known[0]
    for previous, later in itertools.pairwise(known):
        earlier = previous if previous.end > earlier.end else earlier
        between = Period(earlier.end + DAY, later.start - DAY)
        if between.days and not (earlier.firm_end and later.firm_start):
            if earlier.closing is None or later.opening is None:
                if between.days <= _QUIET_DAYS:
                    yield between, False
            elif earlier.closing == later.opening:
                yield between, earlier.tied and later.tied


def _first_day(index: Index, first: Covered) -> datetime.date:
    balancing = "SELECT entry FROM marks WHERE name = 'balancing'"
    query = f"SELECT date FROM postings WHERE account = ? AND currency = ? AND entry NOT IN ({balancing}) ORDER BY date"
    oldest = index.sql(f"{query} LIMIT 1", first.account, first.currency)
    return min([first.start, *(datetime.date.fromisoformat(date) for (date,) in oldest)])


def _last_day(index: Index, known: list[Covered]) -> datetime.date:
    """Days whose statement cannot have been issued yet are not missing, and nor are those of a closed account."""
    last, today = max(covered.end for covered in known), datetime.date.today()
    closed = min((entry.date for entry in index.directives("close", known[0].account)), default=LAST_DAY)
    if (today - last).days <= _NEXT_IS_DUE:
        return last
    return max(last, min(closed - DAY, periods.month_start(today) - DAY))


def _ordinals(period: Period) -> range:
    return range(period.start.toordinal(), period.end.toordinal() + 1)


def _status(proved: bool, recorded: bool) -> CoverageStatus:
    return "proved" if proved else "unproven" if recorded else "missing"


def _file(index: Index, covered: Covered) -> CoveringFile:
    file = files.get(index, covered.file)
    return {
        "file_id": covered.file,
        "document": file.document if file else None,
        "proof": "tied" if covered.tied else "unproven",
        **Period(covered.start, covered.end).span,
    }
