"""Creating, describing and deleting accounts."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from oled_bean import redact, wire
from oled_bean.books import statements
from oled_bean.books.accounts import details, mentions
from oled_bean.books.names import Chart, Named
from oled_bean.books.session import Books
from oled_bean.books.transactions.edits import typed_text, without_doubt_about
from oled_bean.contract.accounts import (
    AccountBatchSummary,
    AccountCreated,
    AccountDeleted,
    AccountResult,
    AccountUpdated,
)
from oled_bean.errors import Invalid, NotFound, Usage
from oled_bean.store import layout, model
from oled_bean.store.change import Change
from oled_bean.store.model import Meta, Transaction, Value

_SPELLINGS = {"parent": "parent_id", "bank": "bank_name", "masked": "account_number_masked"}
_TEXTS = {"name": "name", "subtype": "subtype", "bank_name": "institution"}
_DAYS = {"due_day": "due-day", "statement_day": "statement-day"}


class Exists(Invalid):
    """In a batch, this is a duplicate and no failure."""

    def __init__(self, account: str) -> None:
        super().__init__(f"{account} exists already", f"change it with `oled accounts update {account}`")
        self.account = account


def create(books: Books, item: Mapping[str, Any]) -> AccountCreated:
    """`item` has `id`, and any of the keys of an account's row that describe it."""
    with books.store.change("Open an account") as change:
        return _create(change, Chart(change.index), item)


def create_all(books: Books, items: Sequence[object]) -> tuple[list[AccountResult], AccountBatchSummary]:
    """The items that are valid land as one change."""
    rows: list[AccountResult] = []
    with books.store.change("Open accounts") as change:
        chart = Chart(change.index)
        for position, item in enumerate(items):
            row: AccountResult = {"type": "result", "index": position, "ok": True}
            try:
                if not isinstance(item, Mapping):
                    raise Invalid("an item must be a JSON object", "give at least its id")
                row.update(_create(change, chart, item))  # type: ignore[typeddict-item]
            except Exists as error:
                row.update({"id": error.account, "duplicate": True})
            except (Invalid, NotFound, Usage) as error:
                row.update({"ok": False, "message": error.message})
            rows.append(row)
        created, duplicates, failed = (sum(key in row for row in rows) for key in ("created", "duplicate", "message"))
        change.message = f"Open {created} accounts" if created > 1 else change.message
    return rows, {"type": "summary", "created": created, "duplicates": duplicates, "failed": failed}


def update(books: Books, typed: str, patch: Mapping[str, Any]) -> AccountUpdated:
    """`patch` has keys of an account's row, `metadata` (merged into what is there) and `points`."""
    fields = _fields(patch)
    if not fields:
        raise Usage("there is nothing to change", "give --name, --bank, --masked or another flag; see --help")
    with books.store.change("Update an account") as change:
        chart = Chart(change.index)
        account = details.known(chart, typed).account
        change.message = f"Update {account}"
        if account not in chart.opens:
            chart.open(change, account, layout.BEGINNING)
        opened, before = chart.opens[account], details.row(chart, account, "")
        meta = _described(
            account, opened.meta, fields, on_statements=bool(statements.of_account(change.index, account))
        )
        chart.opens[account] = change.replace(opened._replace(meta=meta))
        after = details.row(chart, account, "")
    result: AccountUpdated = {"id": account}
    if "name" in fields:
        result.update({"name": after["name"], "renamed": True})
    if keys := [key for key in after if key in fields and key != "name"] + ["metadata"] * (
        "metadata" in fields or "points" in fields
    ):
        result["before"], result["after"] = (_patched(row, keys) for row in (before, after))
    return result


def delete(books: Books, typed: str) -> AccountDeleted:
    """Only an account that nothing is booked to. Merchants that had it as their default lose that."""
    with books.store.change("Delete an account") as change:
        index, chart = change.index, Chart(change.index)
        account = details.known(chart, typed).account
        change.message = f"Delete {account}"
        if below := details.children(chart, account):
            raise Invalid(f"{account} has sub-accounts, such as {below[0]}", "delete or merge those first")
        hint = f"move them with `oled accounts merge --from {account} --to ACCOUNT --yes`"
        if count := sum(part.postings for part in index.totals(under=account)):
            raise Invalid(f"{account} has postings ({count})", hint)
        for entry in mentions.naming(change, account):
            if isinstance(entry, Transaction):
                change.replace(without_doubt_about(entry, {account}))
            elif mentions.is_default_of_merchant(entry, account):
                change.replace(entry._replace(meta=model.without(entry.meta, "default", "by")))
            elif entry.kind in ("open", "close") and entry.subject == account:
                change.remove(entry)
            else:
                what = entry.subject if entry.kind == "custom" else entry.kind
                raise Invalid(f"{account} is named by other entries, such as the {what} of {entry.date}", hint)
    return {"id": account, "deleted": True}


def _create(change: Change, chart: Chart, item: Mapping[str, Any]) -> AccountCreated:
    """Everything is checked before anything is written, so a refused item leaves no trace."""
    fields = _fields(item)
    account, currency, exists = _new_name(chart, fields)
    if exists and (not currency or currency in _currencies(change, chart, account)):
        raise Exists(account)
    if parent := next((a for a in model.lineage(account)[1:-1] if statements.of_account(change.index, a)), None):
        hint = "put the new account beside it instead"
        raise Invalid(f"{parent} has statements, and their balances would include {account}", hint)
    had = {name for other in chart.opens for name in model.lineage(other)}
    old = details.meta_of(chart, account)
    meta, declared = {**_described(account, {}, fields), **old}, details.declared_currencies(chart, account)
    if currency and (declared or (details.holds_money(chart, account) and not exists)):
        declared.append(currency)
    elif currency:
        meta = dict(model.with_series(meta, "currency", [*model.series(old, "currency"), currency]))
    if exists:  # the same path in a second currency is the same account
        chart.opens[account] = change.replace(chart.opens[account]._replace(values=tuple(declared), meta=meta))
    else:
        chart.open(change, account, layout.BEGINNING, tuple(declared), meta)
    change.message = f"Open {account}"
    parents = [name for name in model.lineage(account)[1:-1] if name not in had]
    row: AccountCreated = {"id": account, "created": True, "created_parents": parents}
    if masked := details.shown_number(meta):
        row["account_number_masked"] = masked
    return row


def _currencies(change: Change, chart: Chart, account: str) -> list[str]:
    return details.named_currencies(chart, account) + details.held_currencies(change.index, account)


def _new_name(chart: Chart, fields: Mapping[str, Any]) -> Named:
    typed = _text(fields, "id")
    try:
        named = chart.name(typed)
    except NotFound as error:
        raise Invalid(f"{typed!r} is not an account's full name", error.hint) from None
    kind = chart.type_of(named.account)
    if fields.get("type", kind) != kind:
        raise Invalid(f"{named.account} is of type {kind}, not {fields['type']}", "correct the id or the type")
    if ":" not in named.account:
        raise Exists(named.account)
    if "parent_id" in fields:
        parent = details.known(chart, _text(fields, "parent_id")).account
        if parent != named.account.rpartition(":")[0]:
            raise Invalid(f"{named.account} is not directly under {parent}", "an account's path gives its parent")
    return named


def _fields(item: Mapping[str, Any]) -> dict[str, Any]:
    """Keys may be in camelCase, as those of `ingest commit` may."""
    given = {re.sub("[A-Z]", r"_\g<0>", key).lower(): value for key, value in item.items() if value is not None}
    return {_SPELLINGS.get(key, key): value for key, value in given.items()}


def _text(fields: Mapping[str, Any], key: str) -> str:
    if not isinstance(value := fields.get(key), str):
        raise Invalid(f"{key} must be text", "put it in double quotes")
    return typed_text(key, value)


def _described(account: str, meta: Meta, fields: Mapping[str, Any], *, on_statements: bool = False) -> Meta:
    """The metadata of an `open` line, with those fields set. Empty text clears one."""
    changes: dict[str, Value] = {}
    for field, key in _TEXTS.items():
        if field in fields:
            text = "" if fields[field] == "" and field != "name" else _text(fields, field)
            changes[key] = (text.upper() if field == "bank_name" else text) or None
    if changes.get("name") == details.plain_name(account):
        changes["name"] = None
    for field, key in _DAYS.items():
        if field in fields:
            if str(fields[field]).removeprefix("0") not in map(str, range(1, 32)):
                raise Invalid(f"{field} {fields[field]} is not a day of the month", "give a whole number, 1 to 31")
            changes[key] = Decimal(fields[field])
    if "metadata" in fields or "points" in fields:
        given = _object(fields.get("metadata", {}))
        redact.refuse_masked("metadata", wire.dumps(given))
        merged = _object(model.text(meta, "metadata") or {}) | given
        merged |= {"points_balance": fields["points"]} if "points" in fields else {}
        changes["metadata"] = wire.dumps(merged) if merged else None
    if "account_number_masked" in fields:
        typed = "" if fields["account_number_masked"] == "" else _text(fields, "account_number_masked")
        meta = _numbered(meta, typed, model.series(meta, "number") if on_statements else [])
    return {key: value for key, value in {**meta, **changes}.items() if value is not None or key not in changes}


def _numbered(meta: Meta, typed: str, printed: list[str]) -> Meta:
    """Statements find the account by `number`, so those that they `printed` stay. `masked` is what is shown."""
    if typed == details.shown_number(meta):
        return meta
    meta = model.with_series(model.without(meta, "masked"), "number", printed)
    if not typed:
        return meta
    if not (key := details.number_key(typed)):
        raise Invalid(f"the masked number {typed!r} does not end in digits", "give one such as xxx-7652")
    is_whole = not any(mark in typed for mark in details.MASKS)
    number = "••" + re.sub(r"[^0-9]", "", typed)[-4:] if is_whole else typed
    meta = model.with_series(meta, "number", list(dict.fromkeys([*printed, number])))
    shown = (re.split(r"[0-9]", typed)[0] or "••") + key
    return meta if shown == details.shown_number(meta) else {**meta, "masked": shown}


def _object(given: object) -> dict[str, Any]:
    try:
        value = wire.loads(given) if isinstance(given, str) else given
        if isinstance(value, dict) and not re.search(r"[:,\[]-?(NaN|Infinity)[,\]}]", wire.dumps(value)):
            return value
    except ValueError, RecursionError:
        pass
    raise Usage("metadata must be a JSON object", """for example '{"limit": 5000}'""")


def _patched(row: Mapping[str, Any], keys: list[str]) -> dict[str, Any]:
    return {key: _object(row["metadata_json"] or {}) if key == "metadata" else row[key] for key in keys}
