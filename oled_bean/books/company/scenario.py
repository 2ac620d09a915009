"""Scenario files: a company, its chart, branches, periods and counterparties, in YAML or JSON."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from oled_bean import money
from oled_bean.books.company import clock
from oled_bean.books.company.fields import Fields
from oled_bean.errors import Invalid, NotFound
from oled_bean.plugins.records import OPEN_ITEMS, Fault, Period
from oled_bean.store import model
from oled_bean.store.model import Meta

STARTER = Path(__file__).with_name("starter.yaml")
LARGEST_FILE = 20_000_000
ROOTS = {
    "asset": "assets",
    "liability": "liabilities",
    "equity": "equity",
    "revenue": "income",
    "income": "income",
    "expense": "expenses",
}
_KEYS = {
    "accounts": ("code", "name", "type", "active", "description", "aliases", "branch_id", "number", "open_items"),
    "branches": ("id", "name"),
    "periods": ("id", "start", "end", "status"),
    "counterparties": ("id", "name", "kind", "tax_id", "active", "aliases", "description"),
}
_MOST_ITEMS = 100_000


class Company(NamedTuple):
    id: str
    name: str
    timezone: str
    retained_earnings_code: str | None
    currency: str | None


class Item(NamedTuple):
    """An account, a branch or a counterparty, with the metadata that it is to have."""

    id: str
    meta: Meta
    active: bool = True
    root: str = ""


class Scenario(NamedTuple):
    company: Company | None = None  # None adds to the company that the ledger has
    accounts: Sequence[Item] = ()
    branches: Sequence[Item] = ()
    periods: Sequence[Period] = ()
    counterparties: Sequence[Item] = ()


def read(path: Path) -> Scenario:
    """A file, or a folder whose YAML files (or, with none, JSON files) are the parts of one scenario."""
    paths = [path]
    if path.is_dir():
        inside = sorted(found for found in path.iterdir() if found.is_file() and not found.name.startswith("."))
        paths = [found for found in inside if found.suffix.lower() in (".yaml", ".yml")]
        paths = paths or [found for found in inside if found.suffix.lower() == ".json"]
    if not paths or not path.exists():
        raise NotFound(f"there is no scenario at {path}", "name a YAML or JSON file, or use `oled seed --starter`")
    faults: list[Fault] = []
    parts = [_scenario(document(found), faults, found.name) for found in paths]
    companies = [part.company for part in parts if part.company]
    if len(ids := sorted({company.id for company in companies})) > 1:
        faults.append(Fault("two_companies", f"a ledger holds one company, and these files have {', '.join(ids)}"))
    refuse(faults)
    # Where files repeat an item, the later one wins, as if they had been seeded in turn.
    merged: dict[str, Any] = {
        key: list({item.id: item for part in parts for item in getattr(part, key)}.values()) for key in _KEYS
    }
    return Scenario(companies[-1] if companies else None, **merged)


def refuse(faults: Sequence[Fault]) -> None:
    if faults:
        listed = "; ".join(fault.message for fault in faults[:10]) + f"; and {len(faults) - 10} more" * (
            len(faults) > 10
        )
        details = {"violations": [{"code": fault.code, "message": fault.message} for fault in faults[:200]]}
        raise Invalid(f"the scenario cannot be applied: {listed}", "nothing was written; correct the file", details)


def document(path: Path) -> object:
    """Every scalar stays text, so that a code such as 0100 or a branch called `no` is read as it was written."""
    with open(path, "rb") as file:
        content = file.read(LARGEST_FILE + 1)
    if len(content) > LARGEST_FILE:
        raise Invalid(f"{path} is over {LARGEST_FILE // 10**6} MB", "split it into a folder of smaller files")
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        if path.suffix.lower() == ".json":
            return json.loads(content, parse_int=str, parse_float=str)
        return _without_nulls(YAML(typ="base").load(content), 4)
    except (ValueError, YAMLError, RecursionError) as error:
        reason = " ".join(str(error).replace('in "<byte string>", ', "").split())[:300]
        raise Invalid(f"{path} cannot be read: {reason}", "correct that place, and save the file as UTF-8") from None


def _without_nulls(value: object, depth: int) -> object:
    if isinstance(value, dict) and depth:
        return {key: _without_nulls(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list) and depth > 1:
        return [_without_nulls(item, depth - 1) for item in value]
    return None if value in ("null", "~") else value


def _scenario(document: object, faults: list[Fault], file: str) -> Scenario:
    top = Fields(document, ("company", *_KEYS, "name", "description"), faults, file)

    def each(key: str) -> Iterator[tuple[str, Fields]]:
        seen: Counter[str] = Counter()
        for at, item in enumerate(top.items(key, _MOST_ITEMS), 1):
            fields = Fields(item, _KEYS[key], faults, f"{file}, item {at} of {key}")
            id = fields.text(_KEYS[key][0], required=True) or ""
            seen[id] += 1
            if id and seen[id] == 2:
                fields.fault("duplicate", f"{id} is there twice")
            yield id, fields

    given = top.get("company")
    keys = ("id", "name", "timezone", "retained_earnings_code", "currency")
    return Scenario(
        _company(Fields(given, keys, faults, f"{file}, company")) if given is not None else None,
        [_account(*pair) for pair in each("accounts")],
        [Item(id, {"name": fields.text("name") or id}) for id, fields in each("branches")],
        [period for pair in each("periods") if (period := _period(*pair))],
        [_counterparty(*pair) for pair in each("counterparties")],
    )


def _company(fields: Fields) -> Company:
    id, timezone, currency = fields.text("id", required=True), fields.text("timezone") or "UTC", fields.text("currency")
    try:
        clock.today_in(timezone)
        currency = currency and money.currency_code(currency)
    except Invalid as error:
        fields.fault("bad_company", f"{error.message}; {error.hint}")
    return Company(id or "", fields.text("name") or id or "", timezone, fields.text("retained_earnings_code"), currency)


def _account(code: str, fields: Fields) -> Item:
    meta = model.present(
        code=code,
        name=fields.text("name", required=True),
        description=fields.text("description"),
        branch=fields.text("branch_id"),
        number=fields.text("number"),
        **{OPEN_ITEMS: fields.flag("open_items")},
    )
    root = ROOTS.get(fields.choice("type", list(ROOTS), required=True) or "", "")
    return Item(
        code, model.with_series(meta, "alias", fields.texts("aliases")), fields.flag("active") is not False, root
    )


def _period(id: str, fields: Fields) -> Period | None:
    start, end = fields.date("start", required=True), fields.date("end", required=True)
    closed = fields.choice("status", ("open", "closed")) == "closed"
    if start and end and end < start:
        fields.fault("bad_period", f"it ends on {end}, before it starts")
    return Period(id, start, end, closed) if start and end else None


def _counterparty(id: str, fields: Fields) -> Item:
    meta = model.present(
        name=fields.text("name", required=True),
        kind=fields.choice("kind", ("customer", "supplier", "both")) or "both",
        description=fields.text("description"),
        **{"tax-id": fields.text("tax_id")},
    )
    return Item(id, model.with_series(meta, "alias", fields.texts("aliases")), fields.flag("active") is not False)
