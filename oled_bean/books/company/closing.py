"""Closing a period: its income goes to retained earnings, branch by branch, and its figures are fixed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from oled_bean import money
from oled_bean.books import asking, names, statements
from oled_bean.books.company import lookups
from oled_bean.books.company.drafting import with_number
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.contract.company import Closed
from oled_bean.errors import Invalid, NotFound, NotReady
from oled_bean.plugins import periods, records
from oled_bean.plugins.records import Period
from oled_bean.store import model, related
from oled_bean.store.index import Index
from oled_bean.store.model import Directive, Posting, Transaction

if TYPE_CHECKING:
    from oled_bean.store.change import Change


def close(books: Books, id: str, *, allow_empty: bool = False) -> Closed:
    """Closing a closed period changes nothing. In a personal ledger it only locks the month."""
    with books.store.change(f"Close {id}") as change:
        index, company = change.index, lookups.company(books)
        period = _period(index, id, is_company=bool(company))
        if period.closed:
            return _row(index, period, changed=False)
        if (today := lookups.today(books)) <= period.end:
            where = f" in {company['timezone']}" if company else ""
            message = f"period {id} has not ended: it runs through {period.end}, and today is {today}{where}"
            raise Invalid(message, "close it once that day is over")
        chart, own = Chart(index), related.in_period(index, period)
        if unsettled := list(_unsettled(index, chart, period, own)):
            hint = "`oled questions list` shows them; answer those, or ingest the missing statement"
            raise Invalid(f"period {id} has {' and '.join(unsettled)}", hint)
        if company:
            _drain(change, chart, period, own, company["retained_earnings"], allow_empty=allow_empty)
        return _row(index, lock(change, period), changed=True)


def reopen(books: Books, id: str) -> Closed:
    with books.store.change(f"Reopen {id}") as change:
        if lookups.company(books):
            hint = "post the correction in an open period, with `oled journal post` or `oled journal reverse`"
            raise Invalid("a company's period stays closed", hint)
        period = _period(change.index, id, is_company=False)
        for record in change.index.customs(records.PERIOD, id):
            change.remove(record)
        return _row(change.index, Period(*period[:3]), changed=period.closed)


def lock(change: Change, period: Period) -> Period:
    """Fix the period's figures as they are now."""
    return save(change, periods.sealed(period, related.in_period(change.index, period)))


def save(change: Change, period: Period) -> Period:
    meta: model.Meta = {"end": period.end, "status": "closed" if period.closed else "open"}
    if period.closed:
        meta = {**meta, "entries": Decimal(period.entries), "digest": period.digest}
    if known := change.index.custom(records.PERIOD, period.id):
        change.replace(known._replace(date=period.start, meta={**known.meta, **meta}))
    else:
        change.add(Directive("custom", period.start, records.PERIOD, (period.id,), meta))
    return period


def _period(index: Index, id: str, *, is_company: bool) -> Period:
    known = lookups.periods_in(index)
    period = next((found for found in known if found.id == id), None) or (None if is_company else lookups.month(id))
    if not period:
        waiting = ", ".join([found.id for found in known if not found.closed][:12]) or "none; `oled seed` adds them"
        hint = f"the open periods are {waiting}" if is_company else "name a month, such as 2026-05"
        raise NotFound(f"there is no period {id!r}", hint)
    return period


def _unsettled(index: Index, chart: Chart, period: Period, own: Sequence[Transaction]) -> Iterator[str]:
    unknown = {chart.system(names.UNCATEGORIZED), chart.system(names.UNCATEGORIZED_INCOME)}
    posted = [entry for entry in own if unknown & model.accounts_of(entry)]
    # A journal cannot be recategorized, so one that has been reversed is as good as gone.
    reversals = [entry for entry in posted if "reverses" in entry.meta]
    undone = {entry.meta["reverses"] for entry in reversals}
    if rows := [entry for entry in posted if entry not in reversals and records.name_of(entry) not in undone]:
        yield f"{len(rows)} uncategorized row{'s' * (len(rows) > 1)}, from “{rows[0].narration}” of {rows[0].date}"
    for gap in index.marked("#", "gap"):
        account = model.text(gap.meta, "balancing")
        if account and gap.date >= period.start and any(asked.kind == "gap" for asked in asking.questions_on(gap)):
            # It is dated at the end of the days that no statement covers, which may begin periods earlier.
            proved = [found.end for found in statements.of_account(index, account) if found.tied]
            if gap.date <= period.end or max((end for end in proved if end <= gap.date), default=gap.date) < period.end:
                yield f"a gap in the statements of {account}, up to {gap.date}"


def _drain(
    change: Change,
    chart: Chart,
    period: Period,
    own: Sequence[Transaction],
    retained: str | None,
    *,
    allow_empty: bool,
) -> None:
    amounts: dict[str, dict[tuple[str, str], list[Decimal]]] = defaultdict(lambda: defaultdict(list))
    sources: dict[str, dict[str, None]] = defaultdict(dict)
    for entry in own:
        for line in records.lines_of(entry):
            if chart.type_of(line.account) in ("income", "expense"):
                amounts[line.branch or ""][line.account, line.currency].append(line.number)
                sources[line.branch or ""][records.name_of(entry)] = None
    if not amounts and not allow_empty:
        raise Invalid(f"period {period.id} has no revenue or expenses", "to lock it all the same, add --allow-empty")
    if amounts and retained not in chart.opens:
        hint = "set company.retained_earnings_code in the scenario, and run `oled seed` again"
        raise NotReady("the company has no retained earnings account", hint)
    for branch, by_account in sorted(amounts.items()):
        meta = model.present(branch=branch or None)
        drained = [Posting(key[0], -money.total(numbers), key[1], meta) for key, numbers in sorted(by_account.items())]
        postings = [posting for posting in drained if posting.number]
        for currency in sorted({posting.currency for posting in postings}):
            if profit := money.total(posting.number for posting in drained if posting.currency == currency):
                postings.append(Posting(retained or "", -profit, currency, meta))
        if postings:
            links = model.with_series({records.CLOSES_PERIOD: period.id}, "closes", list(sources[branch]))
            narration = f"Close {period.id}" + (f" for branch {branch}" if branch else "")
            entry = Transaction(period.end, narration, tuple(postings), meta=links, tags=frozenset(["closing"]))
            change.add(with_number(change.index, entry))


def _row(index: Index, period: Period, *, changed: bool) -> Closed:
    from oled_bean.books.company.scope import Span
    from oled_bean.books.company.totals import totals
    from oled_bean.books.status import by_currency

    earning = (index.roots.income, index.roots.expenses)
    parts = totals(index, Span(period.start, period.end, None), with_closing=False)
    net = by_currency([part for part in parts if part.account.partition(":")[0] in earning])
    return {
        "type": "close",
        "period_id": period.id,
        "status": "closed" if period.closed else "open",
        "changed": changed,
        "digest": period.digest or None,
        "entries": period.entries,
        "closing_entries": [records.name_of(entry) for entry in index.marked(records.CLOSES_PERIOD, period.id)],
        "net_income": {currency: money.ZERO - number for currency, number in net.items()},
    }
