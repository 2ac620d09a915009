"""Each account's debits and credits over some days, for one branch or all, with or without closing entries."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from oled_bean import money
from oled_bean.books.company.scope import Span
from oled_bean.plugins import records
from oled_bean.store.index import Index, Total

_BRANCHED = "SELECT entry FROM marks WHERE name = 'branch'"
_MIXED = f"{_BRANCHED} GROUP BY entry HAVING count(*) > 1"
_CLOSING = f"SELECT entry FROM marks WHERE name = '{records.CLOSES_PERIOD}'"

Numbers = dict[tuple[str, str], list[Decimal]]


def totals(index: Index, span: Span, *, with_closing: bool) -> list[Total]:
    days = str(span.start), str(span.end)
    closing = _lines(index, f"e.key IN ({_CLOSING})", days, span.branch) if not with_closing else {}
    if span.branch is None:
        found = index.totals(span.start, span.end)
    else:
        # Only an entry that names two branches has to be read to know whose its postings are.
        own = (
            f"IN ({_BRANCHED} AND value = ? EXCEPT SELECT * FROM ({_MIXED}))"
            if span.branch
            else f"NOT IN ({_BRANCHED})"
        )
        query = (
            f"SELECT account, currency, group_concat(number) FROM postings WHERE date BETWEEN ? AND ? AND entry {own}"
        )
        numbers = _lines(index, f"e.key IN ({_MIXED})", days, span.branch)
        for account, currency, joined in index.sql(f"{query} GROUP BY 1, 2", *days, *filter(None, [span.branch])):
            numbers[account, currency] += map(Decimal, joined.split(","))
        found = [_total(key, values) for key, values in sorted(numbers.items())]
    left = (_less(part, _total(part[:2], closing.get(part[:2], []))) for part in found)
    return [part for part in left if part.postings]


def _lines(index: Index, where: str, days: tuple[str, str], branch: str | None) -> Numbers:
    numbers: Numbers = defaultdict(list)
    for entry in index.transactions(f"{where} AND +e.date BETWEEN ? AND ?", *days):
        for line in records.lines_of(entry):
            if branch in (None, line.branch or ""):
                numbers[line.account, line.currency].append(line.number)
    return numbers


def _total(key: tuple[str, str], numbers: list[Decimal]) -> Total:
    debits: Iterable[Decimal] = (number for number in numbers if number > 0)
    credits = (number.copy_abs() for number in numbers if number < 0)
    return Total(*key, money.total(debits), money.total(credits), len(numbers))


def _less(part: Total, other: Total) -> Total:
    debits = money.total((part.debits, other.debits.copy_negate()))
    credits = money.total((part.credits, other.credits.copy_negate()))
    return part._replace(debits=debits, credits=credits, postings=part.postings - other.postings)
