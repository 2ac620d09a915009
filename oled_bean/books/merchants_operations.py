"""What can be done with merchants: list, resolve, upsert, update, set a default, merge."""

from typing import TYPE_CHECKING

from oled_bean.books import merchants, questions
from oled_bean.books.categories import text, waiting
from oled_bean.books.merchants import Merchant
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.contract.common import Page, page
from oled_bean.contract.merchants import (
    AliasConflict,
    DefaultSet,
    MerchantRow,
    MerchantsMerged,
    MerchantUpdated,
    Resolved,
    Upserted,
)
from oled_bean.errors import Invalid, NotFound, Usage
from oled_bean.redact import is_masked, refuse_masked
from oled_bean.store import layout
from oled_bean.store.index import Index

if TYPE_CHECKING:
    from oled_bean.store.change import Change

_LONG_AGO = f"{layout.BEGINNING}T00:00:00.000Z"


def list_merchants(books: Books, limit: int = 200, offset: int = 0) -> tuple[list[MerchantRow], Page]:
    with books.store.read() as index:
        names = sorted(merchants.names(index), key=str.casefold)
        found = filter(None, (merchants.named(index, name) for name in names[offset : offset + limit]))
        rows = [MerchantRow(**_fields(merchant), alias_count=len(merchant.aliases)) for merchant in found]  # type: ignore[typeddict-unknown-key]
    return rows, page(len(names), len(rows), limit, offset)


def resolve(books: Books, descriptor: str) -> Resolved:
    """The merchant that ingestion would give a row with this text."""
    from oled_bean.books.categories import payees
    from oled_bean.books.categories.history import History

    country = payees.country_of(books.config.currency, books.config.country)
    payee = payees.identify(descriptor, None, country)
    with books.store.read() as index:
        merchant = merchants.Directory(index).for_row(payee, descriptor)
        if not merchant and payee.name:
            past = History(index, country).of(payee)
            merchant = merchants.named(index, past.payee or payee.name)
    if not merchant:
        return {"found": False, "payee": payee.name}
    return {
        "found": True,
        "merchant_id": merchant.id,
        "canonical_name": merchant.name,
        "default_account_id": merchant.default,
    }


def upsert(books: Books, name: str, alias: str | None = None, default: str | None = None) -> Upserted:
    with books.store.change(f"Save the merchant {name}") as change:
        merchant = merchants.upsert(change, _unmasked(name), _checked_alias(alias), _account(change, default))
        row = _fields(merchant)
        if conflict := _conflict(change.index, merchant, alias):
            row["alias_conflict"] = conflict
        if default and (moved := _categorize_waiting(change, merchant)):
            row["categorized"] = moved
    return row


def update(
    books: Books, id: str, name: str | None = None, alias: str | None = None, default: str | None = None
) -> MerchantUpdated:
    if name is None and alias is None and default is None:
        raise Usage("there is nothing to change", "give --name, --alias or --default-account")
    with books.store.change(f"Update the merchant {id}") as change:
        old = merchant = _existing(change.index, id)
        if name is not None and (name := merchants.checked_name(_unmasked(name))) != old.name:
            if taken := merchants.named(change.index, name):
                hint = f"to make them one, run `oled merchants merge --from {old.id} --to {taken.id} --yes`"
                raise Invalid(f"there is a merchant called {name} already", hint)
            merchant = merchants.save(change, _succeeding(change.index, old._replace(name=name), old), old.name)
            _rename_payees(change, old.name, name)
        aliases = merchant.aliases
        merchant = merchants.upsert(change, merchant.name, _checked_alias(alias), _account(change, default))
        row: MerchantUpdated = {"merchant_id": merchant.id}
        if name is not None:
            row["before"], row["after"] = old.name, merchant.name
        if merchant.aliases != aliases:
            row["alias_added"] = merchant.aliases[-1]
        if conflict := _conflict(change.index, merchant, alias):
            row["alias_conflict"] = conflict
        if default and merchant.default:
            row["default_account"] = merchant.default
            row["categorized"] = _categorize_waiting(change, merchant)
    return row


def set_default(books: Books, id: str, account: str | None) -> DefaultSet:
    """None clears it. Entries that wait for a category take it; the others stay where they are."""
    with books.store.change(f"Set the default account of {id}") as change:
        old = _existing(change.index, id)
        merchant = merchants.save(change, old._replace(default=_account(change, account), learned=False))
        moved = _categorize_waiting(change, merchant)
    return {"merchant_id": merchant.id, "before": old.default, "after": merchant.default, "categorized": moved}


def merge(books: Books, source: str, target: str) -> MerchantsMerged:
    with books.store.change(f"Merge the merchant {source} into {target}") as change:
        old, kept = _existing(change.index, source), _existing(change.index, target)
        if old.name == kept.name:
            raise Invalid(f"both are {kept.name}", "name two different merchants")
        merchants.forget(change, old.name)
        merged = _succeeding(change.index, kept, old)
        if not kept.default:
            merged = merged._replace(default=old.default, learned=old.learned)
        merchants.save(change, merged)
        moved = _rename_payees(change, old.name, kept.name)
        row: MerchantsMerged = {
            "from": old.id,
            "to": kept.id,
            "moved_transactions": moved,
            "moved_aliases": len(old.aliases),
        }
        if old.default and not kept.default:
            row["adopted_default_account"] = old.default
        if categorized := _categorize_waiting(change, merged):
            row["categorized"] = categorized
    return row


def _fields(merchant: Merchant) -> Upserted:
    return {
        "id": merchant.id,
        "canonical_name": merchant.name,
        "default_account_id": merchant.default,
        "created_at": merchant.created or _LONG_AGO,
    }


def _existing(index: Index, id_or_name: str) -> Merchant:
    if merchant := merchants.find(index, id_or_name):
        return merchant
    raise NotFound(f"there is no merchant {id_or_name}", "`oled merchants list` shows their ids and names")


def _succeeding(index: Index, heir: Merchant, old: Merchant) -> Merchant:
    """With the other's aliases, and its name as one more."""
    name = text.phrase(old.name)
    free = [name] if name and not merchants.holder(index, name) else []
    return heir._replace(
        aliases=tuple(dict.fromkeys([*heir.aliases, *old.aliases, *free])),
        former_ids=tuple(dict.fromkeys([*heir.former_ids, *old.former_ids, old.id])),
    )


def _rename_payees(change: Change, old: str, new: str) -> int:
    entries = merchants.transactions(change.index, old)
    for entry in entries:
        change.replace(waiting.with_payee(entry, new))
    return len(entries)


def _categorize_waiting(change: Change, merchant: Merchant) -> int:
    if not merchant.default:
        return 0
    unknown = questions.uncategorized_accounts(change.index)
    account = Chart(change.index).name(merchant.default).account
    return waiting.move(
        change, merchants.transactions(change.index, merchant.name, unknown), unknown, account, waiting.KIND
    )


def _account(change: Change, typed: str | None) -> str | None:
    """It is opened when it is first posted to."""
    if typed is None:
        return None
    from oled_bean.books.categories.chart import Categories

    account = Categories(change.index, Chart(change.index)).typed(typed)
    if account in questions.uncategorized_accounts(change.index):
        raise Invalid(f"{account} is where rows wait for a category", "to be asked again, use `set-default --clear`")
    return account


def _conflict(index: Index, merchant: Merchant, alias: str | None) -> AliasConflict | None:
    pattern = merchants.pattern(alias) if alias else ""
    holder = merchants.holder(index, pattern) if pattern else None
    return {"pattern": pattern, "held_by": holder.id} if holder and holder.name != merchant.name else None


def _checked_alias(alias: str | None) -> str | None:
    refuse_masked("the alias", alias)
    if alias is not None and not merchants.pattern(alias):
        raise Invalid(f"the alias {alias!r} has no letters or digits", "give the text that the bank prints")
    return alias


def _unmasked(name: str) -> str:
    if is_masked(name):
        raise Invalid(f"{name!r} is masked, and would replace the real name", "use the merchant's id, or --no-redact")
    return name
