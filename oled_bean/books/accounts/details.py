"""What the ledger says about one account, apart from its balance."""

import re

from oled_bean import money
from oled_bean.books import names
from oled_bean.books.names import Chart, Named
from oled_bean.contract.accounts import AccountRow
from oled_bean.errors import InputRequired, Invalid, NotFound, Usage
from oled_bean.store import layout, model
from oled_bean.store.index import Index
from oled_bean.store.model import Meta

STRUCTURAL = (names.UNCATEGORIZED, names.UNCATEGORIZED_INCOME, names.OPENING, names.ADJUSTMENTS)
MASKS = "Xx•*…"


def known(chart: Chart, typed: str) -> Named:
    """An account that is open, or that opens on first use: a structural one, or the parent of an open one."""
    if not typed.strip():
        raise Usage("the account's name is empty", "`oled accounts list` shows those there are")
    implied = [chart.system(which) for which in STRUCTURAL]
    try:
        named = chart.name(typed)
    except NotFound:
        every = {name for account in (*chart.opens, *implied) for name in model.lineage(account)}
        ending = sorted(name for name in every if name.casefold().endswith(":" + typed.strip().casefold()))
        if len(ending) > 1:
            raise Invalid(f"{typed!r} could be {' or '.join(ending[:5])}", "give the full name") from None
        if not ending:
            raise
        return Named(ending[0], None, False)
    return named if any(model.is_within(account, named.account) for account in implied) else chart.branch(typed)


def children(chart: Chart, account: str) -> list[str]:
    """The open accounts at any depth under this one."""
    return [other for other in chart.opens if other.startswith(account + ":")]


def meta_of(chart: Chart, account: str) -> Meta:
    return chart.opens[account].meta if account in chart.opens else {}


def plain_name(account: str) -> str:
    """The last part of the path, as words."""
    return re.sub(rf"^{names.CASELESS_PREFIX}(?=[^\x00-\x7f])", "", account.rpartition(":")[2]).replace("-", " ")


def name_of(chart: Chart, account: str) -> str:
    return model.text(meta_of(chart, account), "name") or plain_name(account)


def holds_money(chart: Chart, account: str) -> bool:
    return chart.type_of(account) in ("asset", "liability")


def sign_of(chart: Chart, account: str) -> int:
    """What turns Beancount's sign into the one that people expect, where debt and income are positive."""
    return 1 if chart.type_of(account) in ("asset", "expense") else -1


def declared_currencies(chart: Chart, account: str) -> list[str]:
    """The only currencies that the account may hold; none means any."""
    return [str(code) for code in chart.opens[account].values] if account in chart.opens else []


def named_currencies(chart: Chart, account: str) -> list[str]:
    """Those that it was created in. A category is shared by all currencies, so there they are only a note."""
    return declared_currencies(chart, account) or model.series(meta_of(chart, account), "currency")


def held_currencies(index: Index, account: str) -> list[str]:
    return sorted(code for (code,) in index.sql("SELECT DISTINCT currency FROM totals WHERE account = ?", account))


def accepts(chart: Chart, account: str, currency: str) -> bool:
    return currency in (declared_currencies(chart, account) or [currency])


def require_currency(chart: Chart, account: str, currency: str) -> None:
    if not accepts(chart, account, currency):
        held = " and ".join(declared_currencies(chart, account))
        raise Invalid(f"{account} holds {held}, not {currency}", "give the amount in the account's own currency")


def currency_for(index: Index, chart: Chart, sides: list[Named], typed: str | None, usual: str | None) -> str:
    """The one currency that an amount between these accounts can be in."""
    convert = "post a conversion with `oled ingest commit`, as two linked legs"
    stated = {side.currency for side in sides if side.currency}
    stated |= set() if typed is None else {money.currency_code(typed)}
    if len(stated) > 1:
        raise Invalid(f"one amount cannot be in both {' and '.join(sorted(stated))}", convert)
    accounts = [side.account for side in sides]
    if stated:
        (currency,) = stated
        for account in accounts:
            require_currency(chart, account, currency)
        return currency
    own = {
        account: declared_currencies(chart, account) or held_currencies(index, account) * holds_money(chart, account)
        for account in accounts
    }
    limits = [set(codes) for codes in own.values() if codes]
    if limits and not set.intersection(*limits):
        raise Invalid(", but ".join(f"{name} holds {' and '.join(codes)}" for name, codes in own.items()), convert)
    hinted = {code for name in accounts for code in (*named_currencies(chart, name), *held_currencies(index, name))}
    options = sorted(set.intersection(*limits) if limits else hinted)
    if len(options) == 1:
        return options[0]
    if usual and not limits and usual in (options or [usual]):
        return usual
    question = f"is the amount in {' or '.join(options)}?" if options else "which currency is the amount in?"
    raise InputRequired(question, "add --currency CODE", {"ask": "currency", "options": options})


def number_key(text: str, *, masked: bool = True) -> str:
    """The four digits that an account is known by. Of five or more, the last is taken for a check digit."""
    tail = re.split(f"[{MASKS}]", text)
    runs = re.findall(r"[0-9]+", tail[-1])
    digits = "".join(runs) if masked or len(tail) > 1 else max(runs, key=len, default="")
    return (digits[:-1] if len(digits) >= 5 else digits)[-4:]


def shown_number(meta: Meta) -> str | None:
    """Never more than four digits, though a statement may have printed them all."""
    digits = "".join(re.findall(r"[0-9]", model.text(meta, "number") or ""))
    return model.text(meta, "masked") or (f"••{digits[-4:]}" if digits else None)


def row(chart: Chart, account: str, currency: str) -> AccountRow:
    meta = meta_of(chart, account)
    opened = chart.opens[account].date if account in chart.opens else layout.BEGINNING
    due, closes = model.number(meta, "due-day"), model.number(meta, "statement-day")
    return {
        "id": account,
        "name": name_of(chart, account),
        "type": chart.type_of(account),
        "parent_id": account.rpartition(":")[0] or None,
        "subtype": model.text(meta, "subtype"),
        "bank_name": model.text(meta, "institution"),
        "account_number_masked": shown_number(meta),
        "due_day": None if due is None else int(due),
        "statement_day": None if closes is None else int(closes),
        "metadata_json": model.text(meta, "metadata"),
        "created_at": f"{opened}T00:00:00.000Z",
        "currency": currency,
    }
