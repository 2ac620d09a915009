"""An account's assertions, opening and gaps. They follow from its statements alone, so any order gives the same."""

import datetime
from decimal import Decimal
from typing import NamedTuple

from oled_bean import money
from oled_bean.books import asking, names, statements
from oled_bean.books.company import hooks
from oled_bean.books.names import Chart
from oled_bean.books.statements import DAY, Covered
from oled_bean.errors import Invalid
from oled_bean.ingest import dating, periods
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.index import Index
from oled_bean.store.model import AccountValue, Amount, Directive, Posting, Transaction


class _Anchor(NamedTuple):
    """The balance on the morning of a day."""

    date: datetime.date
    number: Decimal
    file: str
    printed: bool = True


class _Span(NamedTuple):
    """No balancing entry may fall between these two."""

    first: _Anchor
    last: _Anchor


def settle(change: Change, account: str, currency: str, changed: Covered) -> None:
    """Bring them in line after `changed` has come or gone."""
    known = statements.of_account(change.index, account, currency)
    spans = _spans(change.index, known)
    _write_assertions(change, changed, spans)
    _write_balancing(change, account, currency, spans)


def rebalance(change: Change, account: str) -> None:
    """Bring them in line after postings have moved, in each of the account's currencies."""
    for covered in {covered.currency: covered for covered in statements.of_account(change.index, account)}.values():
        settle(change, account, covered.currency, covered)


def _spans(index: Index, known: list[Covered]) -> list[_Span]:
    proved = [covered for covered in known if periods.is_proved(covered)]
    spans = []
    for covered in proved:
        first, last = _opening(index, covered, proved), _closing(index, covered, proved)
        if first.date <= last.date:
            spans.append(_Span(first, last))
    for covered in known:
        # A balance that no arithmetic confirms counts only where nothing better does.
        if not covered.tied and (covered.closing is not None or (covered.opening is not None and not covered.layout)):
            anchor = (_opening if covered.closing is None else _closing)(index, covered, [])
            if not any(span.first.date <= anchor.date <= span.last.date for span in spans):
                spans.append(_Span(anchor, anchor))
    return sorted(spans)


def _opening(index: Index, covered: Covered, proved: list[Covered]) -> _Anchor:
    assert covered.opening is not None
    clash = any(other.end + DAY == covered.start and other.closing != covered.opening for other in proved)
    if not covered.firm_start and (own := _part_of_day(index, covered, covered.start, clash)) is not None:
        return _Anchor(covered.start + DAY, covered.opening + own, covered.file, printed=False)
    return _Anchor(covered.start, covered.opening, covered.file)


def _closing(index: Index, covered: Covered, proved: list[Covered]) -> _Anchor:
    assert covered.closing is not None
    clash = any(other.start == covered.end + DAY and other.opening != covered.closing for other in proved)
    if not covered.firm_end and (own := _part_of_day(index, covered, covered.end, clash)) is not None:
        return _Anchor(covered.end, covered.closing - own, covered.file, printed=False)
    return _Anchor(covered.end + DAY, covered.closing, covered.file)


def _part_of_day(index: Index, covered: Covered, date: datetime.date, clash: bool) -> Decimal | None:
    """The sum of the statement's rows on its edge day, if it has only part of that day."""
    marked = "SELECT entry FROM marks WHERE name = ? AND value >= ? AND value < ?"
    rows = index.sql(
        f"SELECT number, entry IN ({marked}) FROM postings WHERE account = ? AND date = ? AND currency = ?"
        f" AND entry NOT IN ({marked})",
        *("source", covered.file + " ", covered.file + "!"),
        *(covered.account, str(date), covered.currency),
        *("balancing", covered.account, covered.account + " "),
    )
    if clash or not all(own for _, own in rows):
        return money.total(Decimal(number) for number, own in rows if own)
    return None


def _write_assertions(change: Change, changed: Covered, spans: list[_Span]) -> None:
    wanted: dict[datetime.date, _Anchor] = {}
    for anchor in [span.last for span in spans] + [span.first for span in spans]:
        if not anchor.printed and any(span.first.date < anchor.date < span.last.date for span in spans):
            continue  # a file that continues an export replaces its provisional balance
        other = wanted.setdefault(anchor.date, anchor)
        if other.number != anchor.number and changed.file in (anchor.file, other.file):
            raise Invalid(
                f"two statements disagree about {changed.account} on the morning of {anchor.date}:"
                f" {other.file} has {other.number}, and {anchor.file} has {anchor.number}",
                "check that both are of that account, and name the right one with --account",
            )
    for entry in change.index.directives("balance", changed.account):
        source = model.text(entry.meta, "source") or ""
        if source.startswith("sf-") and entry.amount.currency == changed.currency:
            kept = wanted.get(entry.date)
            if kept and kept.number == entry.amount.number:
                change.replace(entry._replace(meta={**entry.meta, "source": wanted.pop(entry.date).file}))
            else:
                change.remove(entry)
    for anchor in wanted.values():
        # Further away, a missing assertion is one that a person has removed.
        if changed.start - DAY <= anchor.date <= changed.end + 2 * DAY or not anchor.printed:
            values = (Amount(anchor.number, changed.currency), Decimal(0))
            change.add(Directive("balance", anchor.date, changed.account, values, {"source": anchor.file}))


def _write_balancing(change: Change, account: str, currency: str, spans: list[_Span]) -> None:
    index = change.index
    marked = (entry for entry in index.marked("balancing", account) if isinstance(entry, Transaction))
    old = {
        entry.key: (entry, posting.number)
        for entry in marked
        for posting in entry.postings
        if (posting.account, posting.currency) == (account, currency)
    }
    wanted: list[tuple[datetime.date, Decimal, datetime.date | None]] = []
    reach = None
    for first, last in spans:
        if reach is None or first.date > reach:
            balanced = [number for entry, number in old.values() if entry.date < first.date]
            there = index.balance(account, currency, first.date) - money.total(balanced)
            missing = first.number - there - money.total(number for _, number, _ in wanted)
            date, since = (first.date - DAY, reach) if reach else _beginning(index, account, currency, first, set(old))
            if missing:
                wanted.append((date, missing, since))
        reach = max(reach or last.date, last.date)
    for entry, number in old.values():
        # One that still fits stays as it is, with whatever a person has made of it.
        same = (
            item for item in wanted if (*item[:2], item[2] is None) == (entry.date, number, "opening" in entry.tags)
        )
        if kept := next(same, None):
            wanted.remove(kept)
        else:
            change.remove(entry)
    chart = Chart(index) if wanted else None
    for date, number, since in wanted:
        assert chart
        own = Posting(account, money.padded(number, currency), currency, hooks.posting_meta(change, account))
        entry = _balancing(chart, own, date, since)
        for name in model.accounts_of(entry):
            chart.open(change, name, date)
        change.add(entry)


def _beginning(
    index: Index, account: str, currency: str, first: _Anchor, ours: set[int]
) -> tuple[datetime.date, datetime.date | None]:
    """When to date what the first printed balance lacks; and, if that is a gap and no opening, since when."""
    query = "SELECT entry FROM postings WHERE account = ? AND currency = ? ORDER BY date LIMIT 20"
    oldest = [entry for entry in index.transactions(f"e.key IN ({query})", account, currency) if entry.key not in ours]
    for entry in oldest:
        # An adopted ledger has its own name for the equity account, but its first entries are history all the same.
        is_history = "id" not in entry.meta and entry.date < first.date
        if is_history and any(model.is_within(posting.account, index.roots.equity) for posting in entry.postings):
            return first.date - DAY, entry.date
        if any(posting.account.startswith(f"{index.roots.equity}:Opening") for posting in entry.postings):
            if entry.date < first.date:
                return first.date - DAY, entry.date
            raise Invalid(
                f"{account} has an opening balance on {entry.date}, but this statement begins before that",
                f"the statement gives an opening of its own; run `oled transactions delete {entry.id} --yes` first",
            )
    asserted = [entry.date for entry in index.directives("balance", account) if "source" not in entry.meta]
    if earlier := [date for date in asserted if date < first.date]:
        return first.date - DAY, max(earlier)
    return min([first.date, *(entry.date for entry in oldest)]) - DAY, None


def _balancing(chart: Chart, own: Posting, date: datetime.date, since: datetime.date | None) -> Transaction:
    kind, other = ("gap", names.GAP) if since else ("opening", names.OPENING)
    meta = {"id": dating.derived_id(kind, own.account, own.currency, date), "balancing": AccountValue(own.account)}
    postings = (own, own._replace(account=chart.system(other), number=-own.number))
    narration = f"Not on any statement since {since}" if since else "Opening balance"
    entry = Transaction(date, narration, postings, meta=meta, tags=frozenset([kind]))
    if not since:
        return entry
    prompt = (
        f"{own.number} {own.currency} of {own.account} is unexplained from {since} to {date}; is a statement missing?"
    )
    return asking.with_question(entry, asking.question("gap", meta["id"], prompt))
