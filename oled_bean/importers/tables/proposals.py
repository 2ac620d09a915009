"""Proposing what each column of a table is, from its heading and its content."""

from collections.abc import Mapping, Sequence

from oled_bean.importers.document import Table
from oled_bean.importers.tables import headings
from oled_bean.importers.tables.columns import Columns
from oled_bean.importers.tables.content import Column, profile
from oled_bean.importers.tables.money_columns import money_choices, with_currency
from oled_bean.importers.tables.pins import applied, places
from oled_bean.importers.vocabulary import FLOW


def propose(table: Table, pins: Mapping[str, str], paged: bool) -> list[Columns]:
    """The plausible readings, likeliest first. None, if the table has no dates or no money."""
    if paged and any("goods" in headings.meanings(heading) for heading in table.headings):
        return []  # an invoice, or a list of shares
    columns = profile(table, paged)
    pinned = places(table, pins)
    when = _dates(columns)
    base = _words(columns)._replace(date=when[0] if when else None, posted=when[1] if when[1:] else None)
    proposals = [with_currency(choice, columns) for choice in money_choices(base, columns)]
    if pinned:
        if pinned.keys() & {"amount", "cents", "debit", "credit"}:
            balance = proposals[0].balance if proposals else None
            proposals = [with_currency(base._replace(balance=balance), columns)]
        proposals = [applied(proposal, pinned) for proposal in proposals]
    return [proposal for proposal in proposals if proposal.date is not None]


def _dates(columns: Sequence[Column]) -> list[int]:
    """The day of the purchase, then the day that it was booked, or failing that took value."""
    found = [column for column in columns if column.is_date and column.dated]
    named = [column for column in found if column.role in ("date", "time", "description", "currency", "")]

    def rank(column: Column) -> tuple[bool, int, bool]:
        sparse = 2 * column.dated < max(other.dated for other in found)
        late = 2 if "value" in column.says else 1 if "posted" in column.says else 0 if "date" in column.says else 3
        return sparse, late, len(set(column.filled)) == 1  # one that never changes may be the statement's date

    ranked = sorted(named or found, key=rank)
    later = sorted(ranked[1:], key=lambda column: "posted" not in column.says)
    return [column.at for column in ranked[:1] + later[:1]]


def _words(columns: Sequence[Column]) -> Columns:
    def having(*roles: str) -> list[int]:
        return [column.at for column in columns if column.role in roles and column.filled and not column.is_date]

    sides = [column.at for column in columns if column.is_direction]
    balance_side = next((at for at in sides[1:] if columns[at - 1].role == "balance"), None)
    named = [at for at in sides if columns[at].role == "direction" and at != balance_side]
    direction = next(iter(named + sides), None)
    prose = [
        column.at
        for column in columns
        if column.filled and not (column.is_date or column.is_number or column.is_currency or column.at in sides)
    ]
    parties = [at for at in having("party") if at in prose]
    described = [at for at in having("description", "party") if at != direction and (at in prose or not prose)]
    if not set(described) & set(prose):
        unnamed = [at for at in prose if columns[at].role in ("", "type", "reference")]
        described += [at for at in unnamed if _is_wordy("".join(columns[at].filled))]
    references = [at for at in having("reference") if len(set(columns[at].filled)) == len(columns[at].filled)]
    described += [at for at in having("reference") if at in prose and any(" " in text for text in columns[at].filled)]
    statuses = [at for at in having("status") if not columns[at].is_number]
    statuses += [at for at in prose if _holds_statuses(columns[at])]
    described = [at for at in described if at not in statuses[:1]]
    return Columns(
        direction=direction,
        balance_side=balance_side,
        counterparty=parties[0] if len(parties) == 1 else None,
        reference=next((at for at in references + having("cheque") if at not in described), None),
        status=next(iter(statuses), None),
        account=_own_account(columns),
        description=tuple(sorted(set(described))),
        kinds=tuple(at for at in having("type", "direction") if at in prose),
    )


def _holds_statuses(column: Column) -> bool:
    known = [bool(FLOW.whole(text) & {"unsettled", "settled", "undone"}) for text in column.filled]
    return all(known) or (not column.role and 2 * sum(known) > len(known))


def _is_wordy(text: str) -> bool:
    return 4 * sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))


def _own_account(columns: Sequence[Column]) -> int | None:
    """The other party's account often has the same heading, but it varies and stands further right."""
    first_date = next((column.at for column in columns if column.is_date), 0)
    for column in columns:
        values = set(column.filled)
        if column.role in ("account", "card") and values and len(column.filled) == len(column.cells):
            early = column.at <= max(first_date - 1, 1)
            if (len(values) == 1 and (early or len(column.cells) > 2)) or (early and column.role == "account"):
                return column.at
    return None
