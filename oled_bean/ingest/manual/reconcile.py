"""Proving an agent's rows: the opening plus this file's rows must give the printed closing balance.

The ledger's own balance is never the test, because an opening or a gap entry makes that fit whatever the rows are.
"""

import datetime
from decimal import Decimal
from typing import NamedTuple

from oled_bean import money
from oled_bean.books import asking, names, statements
from oled_bean.books.names import Chart
from oled_bean.books.statements import DAY, Covered
from oled_bean.contract.manual import Reconciliation
from oled_bean.errors import InputRequired, Invalid
from oled_bean.importers.statement import Row
from oled_bean.ingest.manual import causes, coverage, fitting, workspace
from oled_bean.ingest.manual.workspace import Finding
from oled_bean.store.change import Change
from oled_bean.store.index import Index
from oled_bean.store.model import Transaction


class Printed(NamedTuple):
    """What the statement says. A card's debt is positive."""

    account: str
    closing: Decimal
    date: datetime.date | None = None
    opening: Decimal | None = None
    currency: str | None = None


def reconcile(change: Change, file: str, printed: Printed, found: list[Finding]) -> Reconciliation:
    index, chart = change.index, Chart(change.index)
    named = chart.name(printed.account)
    account = named.account
    records = statements.of_file(index, file)
    entries = statements.vouched_by(index, file)
    if not named.exists and (entries or printed.opening is None):
        chart.existing(printed.account)
    currency = _currency(chart, account, printed.currency or named.currency, records, entries, found)
    sign = -1 if chart.type_of(account) == "liability" else 1
    closing, given = (n if n is None else money.checked(n * sign, currency) for n in (printed.closing, printed.opening))
    assert closing is not None
    parts = fitting.parts(entries, file, account, currency)
    own = [covered for covered in records if covered[1:3] == (account, currency)]
    if entries and not parts and not own:
        others = " and ".join(sorted({covered.account for covered in records})) or "other accounts"
        raise Invalid(f"{file} has no rows on {account}; its rows are on {others}", "name that one with --account")
    rows = [part.row for part in parts]
    if own and own[-1].tied and own[-1].closing == closing and printed.date in (None, own[-1].end):
        return _report(own[-1], sign, len(rows))
    if len(own) > 1 or any(covered.tied and covered.layout for covered in own):
        message = f"the reader has posted {file}, whose own figures close at {_shown(own[-1].closing, sign)}"
        raise Invalid(message, f"if that reading is wrong, run `oled files drop {file} --yes` and start again")
    finding = workspace.finding_for(found, account, currency)
    proofs = coverage.Proofs(index)
    covered = _period(own[0] if own else None, file, (account, currency), rows, printed.date, finding, proofs)
    stated = given if given is not None else covered.opening
    before = (o for o in proofs.of(account, currency) if o.end < min(covered.end, covered.start + coverage.WEEK))
    previous = max(before, key=lambda other: other.end, default=None)
    openings = [stated] if stated is not None else _openings(index, chart, covered, parts, previous, finding)
    moved = money.total(row.amount for row in rows)
    covered = covered._replace(tied=True, opening=closing - moved, closing=closing, rows=len(rows))
    if covered.opening not in openings:
        is_known = any(figure is not None for figure in (stated, previous, finding.opening))
        raise _mismatch(index, covered, openings[0], rows, sign, is_known=is_known)
    if previous and previous.firm_end and DAY <= covered.start - previous.end <= coverage.WEEK:
        _refuse_unless_it_continues(previous, covered, sign)
    chart.open(change, account, covered.start - DAY, (currency,))
    return _report(fitting.fit(change, covered, entries), sign, len(rows))


def _currency(
    chart: Chart,
    account: str,
    asked: str | None,
    records: list[Covered],
    entries: list[Transaction],
    found: list[Finding],
) -> str:
    if asked:
        return money.currency_code(asked)
    used = {covered.currency for covered in records if covered.account == account}
    used = used or {part.currency for entry in entries for part in entry.postings if part.account == account}
    used = used or {str(code) for code in chart.opens[account].values} if account in chart.opens else used
    used = used or {finding.currency for finding in found if finding.currency}
    if len(used) != 1:
        raise InputRequired(f"which currency is the balance of {account} in?", "add --currency CODE")
    return used.pop()


def _period(
    record: Covered | None,
    file: str,
    key: tuple[str, str],
    rows: list[Row],
    date: datetime.date | None,
    finding: Finding,
    proofs: coverage.Proofs,
) -> Covered:
    last = max((row.date for row in rows), default=None)
    if date and last and date < last:
        late = sum(row.date > date for row in rows)
        message = f"the statement cannot close on {date}: {late} of its rows are later, up to {last}"
        raise Invalid(message, "correct --date, or the dates of those rows")
    end = date or (finding.end if finding.end and finding.end >= (last or finding.end) else last)
    if not end:
        raise InputRequired("the statement has no rows, so its closing date is not known", "add --date YYYY-MM-DD")
    base = record or Covered(file, *key, end, end)
    since = min(base.start, end) if base.opening is not None else None
    covered = coverage.spanning(base, [row.date for row in rows], since, finding._replace(end=end), proofs)
    return covered._replace(start=min(covered.start, end), end=end, firm_end=True)


def _openings(
    index: Index, chart: Chart, covered: Covered, parts: list[fitting.Part], previous: Covered | None, finding: Finding
) -> list[Decimal]:
    """Where no opening was sent: the last statement's closing, what the reader saw, and the ledger's own history."""
    account, currency, start = covered.account, covered.currency, covered.start
    asserted = [
        entry.date
        for entry in index.directives("balance", account)
        if entry.amount.currency == currency and entry.date <= start and entry.meta.get("source") != covered.file
    ]
    # A balancing entry since the last assertion was worked out from a later statement, and so proves nothing.
    since = max(asserted, default=datetime.date.min)
    balancing = [entry for entry in index.marked("balancing", account) if since <= entry.date < start]
    typed_openings = [
        entry
        for entry in index.posted_to(account, start, start)
        if "balancing" not in entry.meta
        and any(part.account.startswith(chart.system(names.OPENING)) for part in entry.postings)
    ]

    def moved(entries: list[Transaction]) -> Decimal:
        found = (part for entry in entries for part in entry.postings)
        return money.total(part.number for part in found if (part.account, part.currency) == (account, currency))

    history = index.balance(account, currency, start) + moved(typed_openings)
    history -= moved([entry for entry in balancing if isinstance(entry, Transaction)])
    history -= money.total(part.row.amount for part in parts if part.entry.date < start)
    adjacent = previous and previous.closing if previous and start - previous.end < 4 * coverage.WEEK else None
    known = [adjacent, finding.opening, history if history or finding.opening is None else None]
    return [money.padded(number, currency) for number in known if number is not None]


def _mismatch(
    index: Index, covered: Covered, opening: Decimal, rows: list[Row], sign: int, *, is_known: bool
) -> Invalid:
    assert covered.opening is not None and covered.closing is not None
    difference = covered.opening - opening
    reached = covered.closing - difference
    likely = causes.likely(difference, rows)
    if reached == -covered.closing:
        likely.insert(0, "the closing balance may have the wrong sign: give a card's debt as a positive number")
    if 2 * opening == -difference:
        likely.insert(0, "the opening balance may have debit and credit swapped")
    if failed := [entry for entry in asking.standalone_of(index, covered.file) if "reason" in entry.meta]:
        likely.append(f"rows that were refused have not been sent again: {len(failed)}")
    if others := [o.account for o in statements.of_file(index, covered.file) if o.account != covered.account]:
        likely.append(f"some of its rows are on {' and '.join(others)}, and may belong here")
    if not is_known and not opening:
        likely.append(
            f"the opening may be missing; if it is printed as {_shown(difference, sign)}, add --opening-balance"
        )
    likely.append(causes.missing_row(difference, is_debt=sign < 0))
    figures = {"opening": opening, "balance": reached, "closing": covered.closing, "difference": difference}
    details = {name: _shown(number, sign) for name, number in figures.items()}
    return Invalid(
        f"{covered.account} does not tie on {covered.end}: the opening {details['opening']} and this file's"
        f" rows ({len(rows)}) give {details['balance']}, not {details['closing']}; a difference of {abs(difference)}",
        "; or ".join(likely) + ". Send the right row with `oled ingest commit`, or delete a wrong one, and try again",
        {"account": covered.account, "date": str(covered.end), **details, "causes": likely},
    )


def _refuse_unless_it_continues(previous: Covered, covered: Covered, sign: int) -> None:
    """No statement can be missing between these two, so a gap entry would only hide a wrong figure."""
    if previous.closing != covered.opening:
        assert previous.closing is not None and covered.opening is not None
        raise Invalid(
            f"this statement opens at {_shown(covered.opening, sign)}, but {previous.file} closed {covered.account}"
            f" at {_shown(previous.closing, sign)} on {previous.end}",
            "check the opening balance and the account; then look for a missing or misread row",
            {"difference": _shown(covered.opening - previous.closing, sign)},
        )


def _report(covered: Covered, sign: int, rows: int) -> Reconciliation:
    closing = _shown(covered.closing, sign)
    return {
        "account": covered.account,
        "closing": closing,
        "balance": closing,
        "opening": _shown(covered.opening, sign),
        "date": str(covered.end),
        "rows": rows,
    }


def _shown(number: Decimal | None, sign: int) -> Decimal:
    return (money.ZERO if number is None else number) * sign + 0
