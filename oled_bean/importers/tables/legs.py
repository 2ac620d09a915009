"""Tables that give each transfer a source and a target, each with its own amount and currency."""

from collections.abc import Iterator
from decimal import Decimal

from oled_bean.importers import amounts
from oled_bean.importers.document import Record, Table
from oled_bean.importers.tables import headings
from oled_bean.importers.tables.content import side
from oled_bean.importers.vocabulary import FLOW

_LEGS = ("source", "target")
_ADDED = ("Amount", "Account currency", "Original amount", "Original currency", "Counterparty")
type _Places = dict[tuple[str, str], int]  # by leg and role


def signed(table: Table) -> Table:
    """The same table with one signed amount a row: the leg that is the holder's. Any other table is left alone."""
    places: _Places = {}
    for at, heading in enumerate(table.headings):
        says = headings.meanings(heading)
        role = next((role for role in ("currency", "fee", "amount", "party") if role in says), None)
        for leg in says.intersection(_LEGS) if role else ():
            places[leg, "fee currency" if says >= {"fee", "currency"} else role or ""] = at
    roles = [headings.role(heading) for heading in table.headings]
    complete = all((leg, role) in places for leg in _LEGS for role in ("amount", "currency"))
    if not complete or "direction" not in roles or "amount" in roles:
        return table
    direction = roles.index("direction")
    kept = [at for at in range(len(roles)) if at != direction and at not in places.values()]
    mark = amounts.decimal_mark(record.cells[places[leg, "amount"]] for record in table.records for leg in _LEGS)
    records = [
        record._replace(cells=[*(record.cells[at] for at in kept), *added], slipped=record.slipped or not added[0])
        for record in table.records
        for added in _moves(table, record, places, record.cells[direction], mark)
    ]
    return Table([*(table.headings[at] for at in kept), *_ADDED], records)


def _moves(table: Table, record: Record, places: _Places, direction: str, mark: str) -> Iterator[list[str]]:
    """A conversion between the holder's own currencies is two rows. One that makes no sense has no amount."""

    def cell(leg: str, role: str) -> str:
        return record.cells[places[leg, role]] if (leg, role) in places else ""

    way = side(direction)
    own = _LEGS if "own" in FLOW.whole(direction) else {-1: _LEGS[:1], 1: _LEGS[1:], 0: ()}[way]
    if not own:
        yield [""] * len(_ADDED)
    for leg in own:
        other = _LEGS[leg == "source"]
        amount, fee = (amounts.parse(cell(leg, role), mark) for role in ("amount", "fee"))
        size = abs(amount.number) if amount else Decimal(0)
        charged = abs(fee.number) if fee and leg == "source" else 0
        # The source pays its fee on top of an amount that is given net. Of any other amount, that is not known.
        net = "net" in headings.meanings(table.headings[places[leg, "amount"]])
        known = amount and (not charged or (net and cell(leg, "fee currency") in ("", cell(leg, "currency"))))
        text = f"{'-' if leg == 'source' else '+'}{size + charged + Decimal('0.0000'):f}" if known else ""
        converted = cell(other, "currency") != cell(leg, "currency")
        original = [cell(other, role) if converted else "" for role in ("amount", "currency")]
        yield [text, cell(leg, "currency"), *original, cell(other, "party")]
