"""Which account a statement belongs to, and in which currency."""

import datetime
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from oled_bean.books import names, statements
from oled_bean.books.names import Chart
from oled_bean.errors import InputRequired, Invalid, Usage
from oled_bean.importers.statement import Statement
from oled_bean.ingest import currencies, evidence, periods, wording
from oled_bean.ingest.transfers import Transfers
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.index import Index
from oled_bean.store.model import Directive

# On an account that a file with no number opened unasked. It holds the name that we made up, which a rename outdates.
_PLACEHOLDER = "placeholder"


class Wishes(NamedTuple):
    """What the user said, in flags or in the config."""

    account: str | None = None
    currency: str | None = None
    usual_currency: str | None = None


def place(change: Change, statement: Statement, layout: str, wishes: Wishes, file: str = "") -> tuple[str, str]:
    """The statement's account, opened if it is new, and its currency."""
    index, chart = change.index, Chart(change.index)
    siblings = evidence.siblings(index, file, statement)
    asked_currency = wishes.currency
    if wishes.account:
        named = chart.name(wishes.account)
        account: str | None = named.account
        asked_currency = asked_currency or named.currency
        _refuse_unfit(index, chart, named.account, statement)
    else:
        account = recognize(index, chart, statement, statement.currency or asked_currency, siblings)
    held_in = currencies_of(index, chart, account) if account else []
    currency = currencies.settle(statement, asked_currency, held_in, wishes.usual_currency)
    is_placeholder = not (statement.number or wishes.account) and (not account or _is_placeholder(chart, account))
    if account is None:
        _refuse_if_doubtful(index, chart, statement, layout, currency, siblings)
        account = new_name(chart, statement, currency)
    _refuse_if_closed(index, account, statement)
    chart.open(change, account, periods.first_day(statement) - statements.DAY, (currency,))
    if _gather(change, chart, statement, account, currency, siblings):
        chart = Chart(index)
    meta = model.without(chart.opens[account].meta, _PLACEHOLDER)
    meta = {**meta, **model.present(placeholder=account.rpartition(":")[2] if is_placeholder else None)}
    _remember(change, chart.opens[account]._replace(meta=meta), statement, currency)
    return account, currency


def recognize(
    index: Index, chart: Chart, statement: Statement, currency: str | None, siblings: Collection[str] = ()
) -> str | None:
    """`siblings` are the accounts of the file's other sections, which this one is not."""
    kinds = {"bank": ("asset",), "card": ("liability",), None: ("asset", "liability")}
    own = [a for a in chart.opens if chart.type_of(a) in kinds[None] and a != chart.system(names.TRANSFERS)]
    # A sign such as `$` yields to the account's currency, even where the page's address suggests another.
    wanted = None if statement.currency_sign and statement.number else currency
    own = [account for account in own if _may_hold(currencies_of(index, chart, account), wanted, statement)]
    own = [account for account in own if account not in siblings]
    candidates = [account for account in own if chart.type_of(account) in kinds[statement.kind]]
    if statement.number:
        numbered = [
            a for a in own if any(evidence.same_number(statement.number, number) for number in _numbers(chart, a))
        ]
        found = [account for account in numbered if evidence.same_bank(chart.opens[account], statement)]
        found = [a for a in found if not _is_chance(index, chart, a, statement, a in candidates)]
        found = [account for account in found if account in candidates] or found
        if len(found) != 1:
            others = numbered + [account for account in candidates if not _numbers(chart, account)]
            found = evidence.linked_accounts(index, statement, found or others) or found
            # One bank may print an account's number in two unlike ways; its rows still give it away.
            found = found or [
                account for account in candidates if evidence.overlaps(index, account, statement, least=5)
            ]
            found = found or [a for a in candidates if evidence.is_replacement(index, chart.opens[a], statement)]
    else:
        found = evidence.linked_accounts(index, statement, candidates)
        found = found or [
            a for a in evidence.printed_beside(index, siblings) if a in candidates and not _numbers(chart, a)
        ]
    if len(found) > 1:  # a placeholder that the statement ties to another account is that account
        spare = [a for a in found if _is_placeholder(chart, a) and evidence.is_surely_of(index, a, statement)]
        found = [account for account in found if account not in spare] or spare[:1]
    if len(found) > 1:
        raise _which(found, "it fits")
    return found[0] if found else None


def _is_chance(index: Index, chart: Chart, account: str, statement: Statement, same_kind: bool) -> bool:
    """With no bank's name in common, a few digits yield to another kind of account, or another country's money."""
    opened = chart.opens[account]
    if evidence.has_whole_number(opened, statement) or (statement.institution and "institution" in opened.meta):
        return False
    local, held_in = currencies.local(statement), currencies_of(index, chart, account)
    return not same_kind or bool(local and held_in and local not in held_in and not statement.currency_sign)


def _may_hold(held_in: list[str], currency: str | None, statement: Statement) -> bool:
    if not held_in:
        return True
    return currency in held_in if currency else any(currencies.fits(statement, code) for code in held_in)


def _numbers(chart: Chart, account: str) -> list[str]:
    return model.series(chart.opens[account].meta, "number")


def currencies_of(index: Index, chart: Chart, account: str) -> list[str]:
    declared = [str(code) for code in chart.opens[account].values] if account in chart.opens else []
    return declared or [
        code for (code,) in index.sql("SELECT DISTINCT currency FROM totals WHERE account = ?", account)
    ]


def _refuse_unfit(index: Index, chart: Chart, account: str, statement: Statement) -> None:
    if chart.type_of(account) not in ("asset", "liability"):
        hint = f"name one such as {chart.roots.assets}:Bank:Checking, or {chart.roots.liabilities}:Card:Visa for a card"
        raise Usage(f"{account} cannot have statements", hint)
    if child := next((other for other in chart.opens if other.startswith(account + ":")), None):
        hint = "name an account that has none under it"
        raise Invalid(f"{account} has sub-accounts such as {child}, which its balance would include", hint)
    numbers = _numbers(chart, account) if account in chart.opens else []
    if statement.number and not any(evidence.same_number(statement.number, number) for number in numbers):
        owners = (other for other in chart.opens if any(n == statement.number for n in _numbers(chart, other)))
        for owner in owners:
            if evidence.same_bank(chart.opens[owner], statement) and statement.currency in (
                None,
                *currencies_of(index, chart, owner),
            ):
                raise Invalid(
                    f"this statement's number belongs to {owner}, so its rows could be counted twice",
                    f"leave --account out, or first run `oled accounts merge --from {owner} --to {account} --create`",
                )


def _refuse_if_doubtful(
    index: Index, chart: Chart, statement: Statement, layout: str, currency: str, siblings: Collection[str]
) -> None:
    """A file that looks like an account's earlier ones may be its next month, or its sibling at the same bank."""
    kind = "liability" if statement.kind == "card" else "asset"
    possible = [
        account
        for account in statements.accounts(index)
        if account in chart.opens and account not in siblings and not (statement.number and _numbers(chart, account))
        if evidence.same_bank(chart.opens[account], statement) and currency in currencies_of(index, chart, account)
    ]
    sharing = [
        account
        for account in possible
        if not statement.kind or chart.type_of(account) == kind
        if evidence.overlaps(index, account, statement, faintly=True)
    ]
    if sharing:
        raise _which(sharing, "a row or two of it may be the same as in")
    lookalikes = [
        account
        for account in possible
        if any(layout and other.layout == layout for other in statements.of_account(index, account, currency))
        if not evidence.rules_out(index, account, statement)
    ]
    if lookalikes:
        raise _which(lookalikes, "it has no account number in common with the ledger, and looks like the files of")
    by_hand = [
        account
        for account in chart.opens
        if chart.type_of(account) == kind and not _numbers(chart, account)
        if currency in currencies_of(index, chart, account) and evidence.is_kept_by_hand(index, account)
    ]
    if by_hand:
        raise _which(by_hand, "it may be a new one, but the ledger knows no account number for")


def _refuse_if_closed(index: Index, account: str, statement: Statement) -> None:
    for closed in index.directives("close", account):
        if any(row.date > closed.date for row in statement.rows):
            hint = "name the right account with --account, or remove the `close` line"
            raise Invalid(f"{account} was closed on {closed.date}, but this statement has later rows", hint)


def _is_placeholder(chart: Chart, account: str) -> bool:
    return model.text(chart.opens[account].meta, _PLACEHOLDER) == account.rpartition(":")[2]


def _gather(
    change: Change, chart: Chart, statement: Statement, account: str, currency: str, siblings: Collection[str]
) -> bool:
    """Exports with no number may have opened accounts of their own before this statement could tie them in."""
    index, merged = change.index, False
    for other in statements.accounts(index):
        if other in (account, *siblings) or other not in chart.opens or _numbers(chart, other):
            continue
        if currency not in currencies_of(index, chart, other):
            continue
        if _is_placeholder(chart, other) and evidence.is_surely_of(index, other, statement):
            from oled_bean.ingest.account_merge import merge_accounts

            merge_accounts(change, other, account)
            merged = True
        elif statement.number and evidence.overlaps(index, other, statement, least=3):
            raise InputRequired(
                f"this is a statement of {account}, but its rows are in {other} already",
                f"if they are one, run `oled accounts merge --from {other} --to {account} --create --yes` first",
            )
    if merged:
        Transfers(change).pair_again(index.posted_to(account, datetime.date.min, datetime.date.max))
    return merged


def _which(accounts: Sequence[str], reason: str) -> InputRequired:
    details = {"ask": "account", "options": list(accounts)}
    return InputRequired(
        f"which account is this? {reason[0].upper()}{reason[1:]} {' and '.join(accounts)}", None, details
    )


def new_name(chart: Chart, statement: Statement, currency: str) -> str:
    card = statement.kind == "card"
    parent = f"{chart.roots.liabilities}:Card" if card else f"{chart.roots.assets}:Bank"
    digits = "".join(re.findall(r"\d", statement.number or ""))[-4:]
    label = next((text for text in (statement.institution, statement.product) if text and wording.words(text)), None)
    words = (label or ("" if digits else "Account")).split()[:3]
    words = [word.title() if len(word) > 4 and word.isupper() else word for word in words]  # acronyms stay
    name = names.component(" ".join([*words, digits]), first=False)
    # Under an account that takes postings itself, ours would spoil that one's assertions.
    base = f"{parent}-{name}" if parent in chart.opens else f"{parent}:{name}"
    taken = {ancestor.casefold() for account in chart.opens for ancestor in model.lineage(account)}
    same_currency = base in chart.opens and currency in chart.opens[base].values
    options = [
        base,
        *([] if same_currency else [f"{base}-{currency}"]),
        *(f"{base}-{n}" for n in range(2, len(taken) + 3)),
    ]
    return next(option for option in options if option.casefold() not in taken)


def _remember(change: Change, opened: Directive, statement: Statement, currency: str) -> None:
    if opened.values and currency not in opened.values:
        held = ", ".join(map(str, opened.values))
        raise Invalid(f"the statement is in {currency}, but {opened.subject} holds {held}", "name another --account")
    meta, numbers = opened.meta, model.series(opened.meta, "number")
    if statement.number and not any(evidence.same_number(statement.number, number) for number in numbers):
        meta = model.with_series(meta, "number", [*numbers, statement.number])
    change.replace(opened._replace(meta={**model.present(institution=statement.institution), **meta}))
