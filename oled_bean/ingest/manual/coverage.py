"""Which days a statement covers while an agent is still sending its rows."""

import datetime
from collections.abc import Sequence

from oled_bean.books import statements
from oled_bean.books.statements import DAY, Covered
from oled_bean.ingest import periods
from oled_bean.ingest.candidates import DRIFT
from oled_bean.ingest.manual.items import Refused
from oled_bean.ingest.manual.workspace import Finding
from oled_bean.store.index import Index

WEEK = DAY * DRIFT


class Proofs:
    """The proved periods of accounts, looked up once."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._known: dict[tuple[str, str], list[Covered]] = {}

    def statements(self, account: str, currency: str) -> list[Covered]:
        """Proved or not."""
        if (account, currency) not in self._known:
            self._known[account, currency] = statements.of_account(self._index, account, currency)
        return self._known[account, currency]

    def of(self, account: str, currency: str) -> list[Covered]:
        return [covered for covered in self.statements(account, currency) if periods.is_proved(covered)]

    def at(self, account: str, currency: str, date: datetime.date) -> Covered | None:
        holding = (covered for covered in self.statements(account, currency) if covered.holds(date))
        return next(filter(periods.is_proved, holding), None)


def spanning(
    covered: Covered, dates: Sequence[datetime.date], since: datetime.date | None, found: Finding, proofs: Proofs
) -> Covered:
    """The record with its period: the printed one where the rows bear it out, else the rows' own.

    `since` is the date of the agent's opening row.
    """
    dates = sorted(dates) or [since or found.end or covered.end]
    first, middle, last = dates[0], dates[len(dates) // 2], dates[-1]
    firm_end = bool(found.end and last <= found.end)
    firm_start = bool(found.start and found.start - 2 * WEEK <= first and found.start <= last)
    start = found.start if found.start and firm_start else min(first, since or first)
    end = found.end if found.end and firm_end else last
    for other in proofs.of(covered.account, covered.currency):
        if other.file == covered.file:
            continue
        # A card prints the last purchases of one period on the next statement.
        if not firm_start and start <= other.end < middle and (other.end < first + WEEK * other.firm_end):
            start = other.end + DAY
        elif not firm_end and not other.firm_start and middle < other.start <= end < other.start + WEEK:
            end = other.start - DAY
    return covered._replace(start=start, end=end, firm_start=firm_start, firm_end=firm_end)


def has_part_of(proof: Covered, date: datetime.date) -> bool:
    """An export can begin or end at any hour, so another file may have the rest of that day."""
    on_edge = (date == proof.start and not proof.firm_start) or (date == proof.end and not proof.firm_end)
    return on_edge and bool(proof.layout)


def refusal(proof: Covered) -> Refused:
    return Refused(
        f"statement {proof.file} proves {proof.account} from {proof.start} to {proof.end}, and has no such row",
        "check the amount and the account, and date the row by the day that the bank posted it;"
        f" if that statement is wrong, run `oled files drop {proof.file} --yes`",
    )
