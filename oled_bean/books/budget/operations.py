"""Showing and changing the cap."""

from decimal import Decimal
from typing import TYPE_CHECKING

from oled_bean import config as configs
from oled_bean import money
from oled_bean.books.budget import cap as caps
from oled_bean.books.budget import entries, permission
from oled_bean.books.budget.cap import Cap
from oled_bean.books.budget.valuation import Valuation, Worth
from oled_bean.books.gate import keys, pins
from oled_bean.books.gate import operations as gate
from oled_bean.books.names import Chart
from oled_bean.books.session import Books, command_line
from oled_bean.config import Config
from oled_bean.contract.budget import BudgetStatus
from oled_bean.errors import Invalid, NotReady
from oled_bean.money import ZERO
from oled_bean.store.index import Index, Roots

if TYPE_CHECKING:
    from oled_bean.store.change import Change


def status(books: Books) -> BudgetStatus:
    with books.store.read() as index:
        return _status(index, pins.fresh(books.config))


def summary(index: Index, config: Config) -> BudgetStatus | None:
    """None with no cap."""
    config = pins.fresh(config)
    return _status(index, config) if caps.of(config) else None


def set_cap(books: Books, limit: Decimal | None, currency: str | None = None) -> None:
    """Setting and lowering are free. Raising it, or removing it with None, takes an approval."""
    with books.store.change("Set the cap") as change:
        config = pins.fresh(books.config)
        old = caps.of(config)
        code = money.currency_code(currency) if currency else entries.currency_of(config)
        if old and code != old.currency:
            raise Invalid(f"the cap is in {old.currency}, not {code}", "remove it first, which takes an approval")
        if limit is None:
            if old:
                permission.require(change, config, f"Remove the spending cap of {old.shown(old.limit)}?")
                _save(change, config, None)
            return
        limit = money.checked(limit, code)
        if limit < 0:
            raise Invalid("a cap cannot be negative", "0 stops all spending")
        if old and limit > old.limit:
            question = f"Raise the spending cap from {old.shown(old.limit)} to {old.shown(limit)}?"
            permission.require(change, config, question)
        if not old:
            old = Cap(limit, code, tuple(change.index.roots), ZERO)
        _save(change, config, old._replace(limit=limit, spent=old.counted(_costs(change.index, old).number)))


def set_account(books: Books, typed: str) -> None:
    """Name the account that costs and revenue post against."""
    with books.store.change("Name the account") as change:
        account = entries.money_account(Chart(change.index), typed)
        if not change.dry_run:
            configs.save(pins.fresh(books.config), {entries.ACCOUNT_SETTING: account})


def release(books: Books) -> None:
    """With an approval, bring the count down to what the ledger shows."""
    with books.store.change("Release") as change:
        cap = caps.current(books.config)
        if not cap:
            raise NotReady("there is no cap", f"set one with `{command_line(books.config, 'budget', 'set', 'AMOUNT')}`")
        in_ledger = _costs(change.index, cap).number
        if withheld := cap.counted(in_ledger) - in_ledger:
            question = (
                f"Free {cap.shown(withheld)} under the spending cap, which was counted as spent "
                "and has since been refunded or edited out of the ledger?"
            )
            permission.require(change, books.config, question)
            _save(change, books.config, cap._replace(spent=in_ledger, held=()))


def free_refund(books: Books, question: str) -> None:
    """If this approved question was about a statement's refund, free its room."""
    with books.store.change("Free a refund") as change:
        cap = caps.current(books.config)
        held = next((held for held in cap.held if held.question == question), None) if cap else None
        if cap and held:
            permission.require(change, books.config, question)
            others = list(cap.held)
            others.remove(held)
            spent = cap.counted(_costs(change.index, cap).number) - held.amount
            _save(change, books.config, cap._replace(spent=spent, held=tuple(others)))
            if held in others:  # a second refund just like it
                permission.queue(change, books.config, question)


def _save(change: Change, config: Config, cap: Cap | None) -> None:
    if not change.dry_run:
        caps.save(config, cap)


def _costs(index: Index, cap: Cap) -> Worth:
    return Valuation(index, Roots(*cap.roots).expenses, cap.currency).of_ledger()


def _status(index: Index, config: Config) -> BudgetStatus:
    cap, code, key = caps.of(config), entries.currency_of(config), pins.of(config).publicKey
    costs = _costs(index, cap) if cap else Valuation(index, index.roots.expenses, code).of_ledger()
    revenue = -Valuation(index, index.roots.income, code).of_ledger().number
    spent = cap.counted(costs.number) if cap else costs.number

    def shown(number: Decimal) -> Decimal:
        return money.padded(number, code)

    return {
        "currency": code,
        "cap": shown(cap.limit) if cap else None,
        "spent": shown(spent),
        "remaining": shown(max(cap.limit - spent, ZERO)) if cap else None,
        "overrun": shown(max(spent - cap.limit, ZERO) if cap else ZERO),
        "withheld": shown(spent - costs.number),
        "unpriced": costs.unpriced,
        "revenue": shown(revenue),
        "balance": shown(revenue - costs.number),
        "account": entries.account_of(config, index.roots),
        "key_fingerprint": keys.fingerprint(key) if key else None,
        "pending_decisions": gate.count_pending(index, config),
    }
