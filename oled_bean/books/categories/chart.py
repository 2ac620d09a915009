"""The default chart, and which account stands for each kind of spending in a ledger that has its own."""

import datetime
from functools import cached_property
from typing import NamedTuple

from oled_bean.books import names
from oled_bean.books.categories import text
from oled_bean.books.names import Chart
from oled_bean.errors import Invalid, NotFound
from oled_bean.store import layout
from oled_bean.store.index import Index, Roots


class Kind(NamedTuple):
    default: str  # under the root
    called: str  # how other charts end its name, best first; `a:b` asks for the parent too
    wider: str | None = None  # the kind that takes it where a chart has nothing so narrow


EXPENSES = {
    "groceries": Kind("Food:Groceries", "groceries grocery supermarket lebensmittel boodschappen supermercado", "food"),
    "dining": Kind("Food:Dining", "dining diningout restaurant restaurants eatingout takeout meals 外食", "food"),
    "coffee": Kind("Food:Dining", "coffee cafe cafes coffeeshops kaffee", "dining"),
    "food": Kind("", "food essen alimentation comida 食費 餐饮 อาหาร"),
    "transport": Kind("Transport", "transport transportation transports transporte verkehr vervoer 交通費 交通"),
    "car": Kind("Transport", "car auto vehicle", "transport"),
    "fuel": Kind("Transport", "fuel petrol gasoline car:gas auto:gas transport:gas transportation:gas tanken", "car"),
    "parking": Kind("Transport", "parking", "car"),
    "transit": Kind("Transport", "transit publictransport publictransit transport:public", "transport"),
    "taxi": Kind("Transport", "taxi taxis rideshare", "transport"),
    "utilities": Kind("Utilities", "utilities utility nebenkosten 水道光熱費"),
    "phone": Kind("Utilities", "phone mobile cellphone telephone telefon 通信費", "utilities"),
    "internet": Kind("Utilities", "internet broadband 通信費", "utilities"),
    "rent": Kind("Housing", "rent housing miete loyer alquiler huur 家賃 地代家賃 房租"),
    "shopping": Kind("Shopping", "shopping merchandise einkauf compras 购物"),
    "health": Kind("Health", "medical health healthcare gesundheit sante salud 医療費"),
    "pharmacy": Kind("Health", "pharmacy medicine medication apotheke", "health"),
    "fitness": Kind("Health", "gym fitness sport sports health"),
    "entertainment": Kind("Entertainment", "entertainment leisure recreation fun freizeit loisirs ocio 娯楽費"),
    "subscriptions": Kind("Subscriptions", "subscriptions subscription abos abonnements"),
    "travel": Kind("Travel", "travel vacation holidays reisen urlaub voyages viajes"),
    "flights": Kind("Travel", "flights flight airfare", "travel"),
    "hotel": Kind("Travel", "hotel hotels lodging accommodation", "travel"),
    "insurance": Kind("Insurance", "insurance versicherung versicherungen assurance seguros 保険料"),
    "education": Kind("Education", "education tuition bildung 教育費"),
    "taxes": Kind("Taxes", "taxes tax steuern impots impuestos 税金"),
    "fee": Kind("Fees", "bankfees bankcharges fees gebuhren gebuehren frais 支払手数料 手数料"),
    "bank_fee": Kind("Fees", "", "fee"),
    "interest": Kind("Fees", "interest zinsen", "fee"),
}  # fmt: skip
INCOME = {
    "salary": Kind("Salary", "salary wages paycheck payroll gehalt salaire salario 給与 工资"),
    "interest": Kind("Interest", "interest zinsen interets 受取利息"),
    "dividends": Kind("Dividends", "dividends dividend"),
    "rewards": Kind("Rewards", "rewards cashback"),
}
# Car:Insurance is not where every insurer goes, and Vacation:Restaurants not every restaurant.
_NARROWING = frozenset(("car", "auto", "health", "home", "house", "medical", "life", "broker", "investments"))
_BROAD = ("insurance", "taxes", "fee", "interest")
_OCCASIONS = ("vacation", "holiday", "trip", "travel", "business", "work", "rental", "pet", "kids", "wedding")
_CASH = frozenset(
    ("cash", "wallet", "pettycash", "cashonhand", "bargeld", "especes", "efectivo", "現金", "现金", "เงินสด")
)


class Categories:
    def __init__(self, index: Index, chart: Chart) -> None:
        self._index, self._chart = index, chart
        self._resolved: dict[tuple[str, bool], str | None] = {}

    def account(self, kind: str, *, income: bool = False) -> str | None:
        """None where the ledger has a chart of its own, with no clear place for it."""
        if (kind, income) not in self._resolved:
            self._resolved[kind, income] = self._resolve(kind, income)
        return self._resolved[kind, income]

    def typed(self, typed: str) -> str:
        """The account that somebody means, which need not be open yet."""
        try:
            account = self._chart.name(typed).account
        except NotFound:
            if not (default := self._default_named(typed)):
                raise
            return default
        if ":" not in account:
            raise Invalid(f"{account} is a root, and takes no postings", f"name an account under it: {account}:Other")
        return account

    def offered(self) -> list[str]:
        """Every account that is open, and the default chart's unless the ledger has its own."""
        roots = self._chart.roots
        kinds = () if self.is_own else ((roots.expenses, EXPENSES), (roots.income, INCOME))
        defaults = {f"{root}:{kind.default}" for root, group in kinds for kind in group.values() if kind.default}
        return sorted((defaults | self._chart.opens.keys()) - self._closed.keys())

    def _default_named(self, typed: str) -> str | None:
        """The default account that a short name such as "groceries" means, though it is not open yet."""
        roots, wanted = self._chart.roots, text.key(typed)
        for root, kinds in ((roots.expenses, EXPENSES), (roots.income, INCOME)):
            for name, kind in kinds.items():
                if wanted and wanted in (text.key(kind.default), text.key(kind.default.rpartition(":")[2])):
                    usual = None if self.is_own else f"{root}:{kind.default}"
                    return usual or (self.account(name, income=kinds is INCOME) if text.key(name) == wanted else None)
        return None

    def is_category(self, account: str) -> bool:
        return account.partition(":")[0] in self._chart.roots[3:] and account not in self.unknown

    def takes(self, account: str, currency: str, date: datetime.date) -> bool:
        """Whether a posting there would pass bean-check."""
        opened = self._chart.opens.get(account)
        allowed = not opened or not opened.values or currency in opened.values
        return allowed and date <= self._closed.get(account, date)

    @cached_property
    def unknown(self) -> tuple[str, str]:
        return self._chart.system(names.UNCATEGORIZED), self._chart.system(names.UNCATEGORIZED_INCOME)

    @cached_property
    def is_own(self) -> bool:
        """Whether somebody has laid out the expenses, rather than added a few accounts to ours."""
        root = self._chart.roots.expenses
        defaults = {f"{root}:{kind.default}" for kind in EXPENSES.values()}
        opens = [self._chart.opens[account] for account in self._under(root)]
        by_hand = sum(entry.date != layout.BEGINNING for entry in opens)
        ours = sum(entry.subject in defaults and entry.date == layout.BEGINNING for entry in opens)
        return by_hand > ours or len(opens) - ours > max(3, 2 * ours)

    @cached_property
    def uses(self) -> dict[str, int]:
        """How many postings each account has."""
        roots = self._chart.roots
        query = "SELECT account, sum(count) FROM totals WHERE account > ? AND account < ? GROUP BY account"
        return {row[0]: row[1] for root in roots[3:] for row in self._index.sql(query, root + ":", root + ";")}

    @cached_property
    def _closed(self) -> dict[str, datetime.date]:
        return {entry.subject: entry.date for entry in self._index.directives("close")}

    def _under(self, root: str) -> list[str]:
        return [name for name in self._chart.opens if name.startswith(root + ":") and name not in self.unknown]

    def _resolve(self, kind: str, income: bool) -> str | None:
        if kind == "cash":
            return self._clear_favourite([name for name in self._chart.opens if is_cash(name, self._chart.roots)])
        kinds, root = (INCOME, self._chart.roots.income) if income else (EXPENSES, self._chart.roots.expenses)
        if kind not in kinds:
            return None
        usual = f"{root}:{kinds[kind].default}"
        paths = {account: self._path(account) for account in self._under(root) if account not in self._closed}
        step: str | None = kind
        while step and (step != "food" or self.is_own or usual not in paths):
            for called in kinds[step].called.split():
                ending = [text.key(part) for part in called.split(":")]
                found = [name for name, path in paths.items() if path[-len(ending) :] == ending and _fits(step, path)]
                if found and step == "food" and any(name.startswith(found[0] + ":") for name in paths):
                    break  # it is only a heading
                if found:
                    return usual if usual in found else self._clear_favourite(found)
            step = kinds[step].wider
        return usual if usual in paths or not self.is_own else None

    def _path(self, account: str) -> list[str]:
        """Its parts under the root, without the codes that some charts begin them with."""
        parts = (text.words(part.removeprefix(names.CASELESS_PREFIX)) for part in account.split(":")[1:])
        return ["".join(word for word in words if not word.isdigit()) for words in parts]

    def _clear_favourite(self, accounts: list[str]) -> str | None:
        if len(accounts) < 2:
            return next(iter(accounts), None)
        first, second, *_ = sorted(accounts, key=lambda account: -self.uses.get(account, 0))
        return first if self.uses.get(first, 0) > 3 * self.uses.get(second, 0) else None


def is_cash(account: str, roots: Roots) -> bool:
    """Notes and coins; not a broker's cash."""
    root, *parts = account.split(":")
    outer = [text.key(part) for part in parts if part not in ("Current", "Personal") and not _is_code(part)]
    return root == roots.assets and bool(outer) and outer[0].removeprefix("x") in _CASH


def _fits(kind: str, path: list[str]) -> bool:
    if kind in _BROAD and not _NARROWING.isdisjoint(path[:-1]):
        return False
    return EXPENSES.get(kind, INCOME["salary"]).default == "Travel" or not any(
        part.startswith(_OCCASIONS) for part in path[:-1]
    )


def _is_code(part: str) -> bool:
    """A country or a currency, as in Assets:US:Cash."""
    return len(part) <= 3 and part.isascii() and part.isupper() and part != "IRA" and part != "HSA"
