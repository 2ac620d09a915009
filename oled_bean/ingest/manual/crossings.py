"""A row that an agent sends to another of the user's accounts, which has statements of its own."""

import datetime

from oled_bean.books import names
from oled_bean.books.names import Chart
from oled_bean.books.statements import Covered
from oled_bean.ingest import dating, periods
from oled_bean.ingest.manual.coverage import WEEK, Proofs
from oled_bean.ingest.manual.lines import Line
from oled_bean.ingest.transfers import Transfers
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.model import Posting, Transaction


class Crossings:
    """Only an account's own rows may post inside its proved periods, so such a row passes through transit."""

    def __init__(self, change: Change, proofs: Proofs) -> None:
        self._change, self._proofs = change, proofs
        self._transit = Chart(change.index).system(names.TRANSFERS)
        self._transfers = Transfers(change)
        self._twins: dict[int, Transaction | None] = {}  # by the row's index in the batch
        self._awaited: set[int] = set()

    def routed(self, line: Line, covered: Covered) -> Line:
        """The row, sent to transit if its twin is in the ledger, or may be on a statement still to come."""
        other = line.postings[-1]
        if len(line.postings) != 2 or not self._proofs.statements(other.account, other.currency):
            return line
        if self._await(line, periods.entry_date(line.row, covered)):
            return line
        twin = self._twin(line, other)
        proved = [self._proofs.at(other.account, other.currency, line.date + WEEK * side) for side in (-1, 0, 1)]
        if not twin and (all(proved) or not proved[1]):
            return line
        self._twins[line.at] = twin
        return line._replace(postings=(line.own, Posting(self._transit, -line.own.number, line.own.currency)))

    def join(self, ids: dict[int, str | None]) -> dict[int, str | None]:
        """Once the rows are in. Returns the ids that have changed, as two rows of one day become one entry."""
        index, transfers = self._change.index, self._transfers
        changed: dict[int, str | None] = {}
        for at, found in self._twins.items():
            entry, twin = index.transaction(ids.get(at) or ""), found and index.entry(found.key)
            if not entry or not transfers.is_free(entry):
                continue
            if isinstance(twin, Transaction) and transfers.is_free(twin):
                transfers.join(entry, twin)
                if not index.entry(entry.key):
                    changed[at] = twin.id
            else:
                self._change.replace(transfers.waiting(entry))
        return changed

    def _await(self, line: Line, date: datetime.date) -> bool:
        """The other account's row may have made this side already. It moves to this row's day, to be claimed."""
        near = self._change.index.posted_to(line.own.account, date - WEEK, date + WEEK)
        for entry in sorted(near, key=lambda entry: abs(entry.date - date)):
            at = next(at for at, part in enumerate(entry.postings) if part.account == line.own.account)
            own, far = entry.postings[at], line.postings[1].account
            sent_by_other = any(part.account == far and "source" in part.meta for part in entry.postings)
            in_transit = bool(entry.links) and self._transit in model.accounts_of(entry)
            is_open = own[:3] == line.own[:3] and "source" not in own.meta and entry.key not in self._awaited
            if is_open and (sent_by_other or in_transit):
                self._awaited.add((entry if entry.date == date else dating.redate(self._change, entry, at, date)).key)
                return True
        return False

    def _twin(self, line: Line, other: Posting) -> Transaction | None:
        taken = {twin.key for twin in self._twins.values() if twin}
        near = self._change.index.posted_to(other.account, line.date - WEEK, line.date + WEEK)
        fitting = (
            entry
            for entry in near
            if entry.postings[0][:3] == other[:3] and entry.key not in taken and self._transfers.is_free(entry)
        )
        return min(fitting, key=lambda entry: abs(entry.date - line.date), default=None)
