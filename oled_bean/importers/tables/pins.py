"""What `rules.yaml` says of an export's columns, and of the words in them."""

from collections.abc import Mapping

from oled_bean.errors import Usage
from oled_bean.importers.document import Table
from oled_bean.importers.tables.columns import ROLES, Columns
from oled_bean.importers.vocabulary import fold

# Each lists values of one pinned column: that column's role, what the listed values mean, and what all others do.
_VALUES = {"money_in": ("direction", "credit", "debit"), "left_out": ("status", "pending", "booked")}


def are_headings(texts: list[str], pins: Mapping[str, str]) -> bool:
    named = {_plain(name) for role, name in pins.items() if role not in _VALUES and not str(name).isdigit()}
    return bool(named) and named <= set(map(fold, texts))


def places(table: Table, pins: Mapping[str, str]) -> dict[str, int]:
    known = [fold(heading) for heading in table.headings]
    found = {}
    for role, given in pins.items():
        name = _plain(given)
        if role in _VALUES:
            if _VALUES[role][0] not in pins:
                raise Usage(f"`{role}` lists the values of a column", f"pin that column as `{_VALUES[role][0]}`")
        elif role not in ROLES:
            raise Usage(f"{role!r} is not a role that a column can have", "use " + ", ".join([*ROLES, *_VALUES]))
        elif name in known:
            found[role] = known.index(name)
        elif name.isdecimal() and 1 <= int(name) <= len(known):
            found[role] = int(name) - 1
        else:
            return {}  # they are meant for another table
    return found


def translated(table: Table, pins: Mapping[str, str]) -> Table:
    """With the bank's own words for a direction or a status replaced by ones that are known."""
    pinned = places(table, pins)
    for key, (role, meaning, otherwise) in _VALUES.items():
        if key in pins and role in pinned:
            at, listed = pinned[role], {_plain(value) for value in str(pins[key]).split(",")}
            words = (meaning if _plain(record.cells[at]) in listed else otherwise for record in table.records)
            records = [
                record._replace(cells=[*record.cells[:at], word, *record.cells[at + 1 :]])
                for record, word in zip(table.records, words, strict=True)
            ]
            table = table._replace(records=records)
    return table


def applied(proposal: Columns, pinned: Mapping[str, int]) -> Columns:
    taken = set(pinned.values())
    kept = {role: None if at in taken else at for role, at in zip(ROLES[:-1], proposal, strict=False)}
    described = [at for at in proposal.description if at not in taken]
    rest = {
        "description": (pinned["description"],) if "description" in pinned else tuple(described),
        "kinds": tuple(at for at in proposal.kinds if at != pinned.get("ignore")),
        "rival": None if proposal.rival in taken else proposal.rival,
    }
    return proposal._replace(**{**kept, **pinned, **rest})  # type: ignore[arg-type]


def _plain(text: str) -> str:
    return fold(str(text)).strip()
