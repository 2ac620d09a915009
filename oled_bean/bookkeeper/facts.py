"""What the books say when a request comes in."""

import datetime
from typing import NamedTuple

from oled_bean.books.company import lookups, policy
from oled_bean.books.session import Books
from oled_bean.contract.company import BranchRow, ChartRow, CompanyRow, CounterpartyRow, PeriodRow


class Facts(NamedTuple):
    company: CompanyRow | None
    currency: str | None
    today: datetime.date
    accounts: list[ChartRow]
    branches: list[BranchRow]
    periods: list[PeriodRow]
    counterparties: list[CounterpartyRow]
    policy: str

    def period_of(self, day: datetime.date) -> PeriodRow | None:
        return next((period for period in self.periods if period["start"] <= str(day) <= period["end"]), None)

    @property
    def usual_date(self) -> str:
        """For a request that names none: today, or where the books lag behind, their last open day."""
        today = str(self.today)
        if self.period_of(self.today):
            return today
        return max(
            (p["end"] for p in self.periods if p["status"] == "open" and p["end"] < today and self.company),
            default=today,
        )


def gather(books: Books, today: datetime.date | None = None) -> Facts:
    with books.store.read():
        return Facts(
            lookups.company(books),
            lookups.currency(books),
            today or lookups.today(books),
            lookups.accounts(books),
            lookups.branches(books),
            lookups.periods(books),
            lookups.counterparties(books),
            policy.text(books),
        )
