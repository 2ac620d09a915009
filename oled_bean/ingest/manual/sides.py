"""Which accounts and which currency a leg means. New accounts are opened exactly as they were asked for."""

from typing import NamedTuple

from oled_bean import money
from oled_bean.books import names
from oled_bean.books.accounts.similarity import lookalike
from oled_bean.books.names import Chart, Named
from oled_bean.errors import OledError
from oled_bean.ingest.manual.items import Leg, Refused
from oled_bean.redact import is_masked
from oled_bean.store import layout, model
from oled_bean.store.change import Change

UNKNOWN_ACCOUNT = "ACCOUNT"  # stands in a draft for a statement's account that the reader could not tell


class Pair(NamedTuple):
    """None stands for a side that names no usable account."""

    debit: str | None
    credit: str | None
    currency: str


class Sides:
    def __init__(self, change: Change, usual_currency: str | None) -> None:
        self.chart = Chart(change.index)
        self.created: dict[str, str | None] = {}  # each new account, and the older one that it looks like
        self._change, self._usual = change, usual_currency
        self._transit = self.chart.system(names.TRANSFERS)
        self._pairs: dict[tuple[str | None, ...], Pair] = {}

    def pair(self, leg: Leg, fallback: str | None) -> Pair:
        """`fallback` is the currency to take if neither the leg nor its accounts give one."""
        key = (leg.debit, leg.credit, leg.currency, fallback)
        if key not in self._pairs:
            self._pairs[key] = self._resolved(leg, fallback)
        return self._pairs[key]

    def holds_money(self, account: str) -> bool:
        """Whether a bank could send a statement of it."""
        return account.partition(":")[0] in self.chart.roots[:2] and account != self._transit

    def named(self, typed: str) -> Named | None:
        if typed == UNKNOWN_ACCOUNT:
            raise Refused(f"the draft's {typed} has not been filled in", "replace it with the statement's account")
        try:
            named = self.chart.name(typed)
        except OledError:
            return None
        if ":" not in named.account and self.holds_money(named.account):
            raise Refused(f"{typed!r} is a root, and takes no postings", f"name one such as {named.account}:Bank:Main")
        return named if ":" in named.account and not is_masked(typed) else None

    def close_unused(self) -> None:
        """A row that was refused, or that was there already, leaves no account behind."""
        index = self._change.index
        for account in list(self.created):
            posted = index.db.execute("SELECT 1 FROM postings WHERE account = ?", (account,)).fetchone()
            if not posted and not index.marked("account", account) and not index.marked("default", account):
                self._change.remove(index.directives("open", account)[0])
                del self.created[account]

    def _resolved(self, leg: Leg, fallback: str | None) -> Pair:
        debit, credit = self.named(leg.debit), self.named(leg.credit)
        known = [named for named in (debit, credit) if named]
        if not known:
            hint = f"give full names, such as {self.chart.roots.expenses}:Food or usd:expense:food"
            raise Refused(f"neither {leg.debit!r} nor {leg.credit!r} names an account", hint)
        currency = self._currency(leg, known, fallback)
        if debit and credit and debit.account == credit.account:
            raise Refused(f"debit_account and credit_account are both {debit.account}")
        for named in known:
            self._admit(named, currency, leg)
        return Pair(debit and debit.account, credit and credit.account, currency)

    def _currency(self, leg: Leg, known: list[Named], fallback: str | None) -> str:
        spelled = list(dict.fromkeys(named.currency for named in known if named.currency))
        for prefix in spelled:
            self._refuse_if_unopened(prefix, leg)
        if len(spelled) > 1:
            hint = "send a conversion as two linked legs, one in each currency, through equity:conversion"
            raise _mismatch(f"{leg.debit} and {leg.credit} are in different currencies", hint, leg)
        stated = leg.currency and money.currency_code(leg.currency)
        if stated and spelled and stated != spelled[0]:
            raise _wrong_currency(stated, known[-1].account, spelled, leg)
        if code := stated or next(iter(spelled), None):
            return code
        held = [codes for named in known if (codes := self._held_in(named.account))]
        common = [code for code in held[0] if all(code in codes for codes in held)] if held else []
        if held and not common:
            raise _wrong_currency(held[0][0], known[-1].account, held[-1], leg)
        if len(common) == 1:
            return common[0]
        # An account with several currencies is too easily given the wrong one.
        if code := (fallback if fallback in common else None) if held else fallback or self._usual:
            return money.currency_code(code)
        raise Refused("the row's currency is not known", 'add "currency", such as "USD"')

    def _held_in(self, account: str) -> list[str]:
        opened = self.chart.opens.get(account)
        if not opened or opened.values or not self.holds_money(account):
            return [str(code) for code in opened.values] if opened else []
        return [code for (code,) in self._change.index.sql(_CURRENCIES + " WHERE account = ?", account)]

    def _admit(self, named: Named, currency: str, leg: Leg) -> None:
        account, chart = named.account, self.chart
        opened = chart.opens.get(account)
        if not opened:
            self.created[account] = lookalike(chart, account)
            chart.open(self._change, account, layout.BEGINNING, (currency,) if self.holds_money(account) else ())
        elif (held := self._held_in(account)) and currency not in held:
            # `usd:asset:cash` and `eur:asset:cash` are one account here, unless a bank has vouched for its currency.
            if not named.currency or self._change.index.count("balance", account):
                raise _wrong_currency(currency, account, held, leg)
            if opened.values:
                chart.opens[account] = self._change.replace(opened._replace(values=(*opened.values, currency)))

    def _refuse_if_unopened(self, code: str, leg: Leg) -> None:
        """Any three letters pass for a currency, so a slip of the pen would start books of its own."""
        opens = self.chart.opens.values()
        if not self._usual or code == self._usual:
            return
        if any(code in opened.values or code in model.series(opened.meta, "currency") for opened in opens):
            return
        if not self._change.index.sql(_CURRENCIES + " WHERE currency = ?", code):
            hint = f"if that is meant, first run `oled accounts create --id {code.lower()}:asset:NAME --name NAME"
            side = "debit" if leg.debit.upper().startswith(code) else "credit"
            context = {"side": side, "account_id": getattr(leg, side), "ledger": code.lower()}
            raise Refused(f"the ledger has no account in {code}", hint + " --type asset`", "currency_mismatch", context)


_CURRENCIES = "SELECT DISTINCT currency FROM totals"


def _wrong_currency(currency: str, account: str, held: list[str], leg: Leg) -> Refused:
    hint = f"send the amount that the account was charged, in {' or '.join(held)}; nothing is converted"
    return _mismatch(f"the amount is in {currency}, but {account} holds {' and '.join(held)}", hint, leg)


def _mismatch(message: str, hint: str, leg: Leg) -> Refused:
    return Refused(message, hint, "currency_mismatch", {"debit": leg.debit, "credit": leg.credit})
