"""Bringing a ledger in line with a scenario. What the scenario leaves out stays, and so does the policy."""

import datetime
import itertools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from oled_bean import money
from oled_bean.books import names
from oled_bean.books.company import closing, lookups, scenario
from oled_bean.books.company.scenario import Item, Scenario
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.contract.company import Seeded, Tally
from oled_bean.errors import Invalid
from oled_bean.plugins import records
from oled_bean.plugins.records import INACTIVE, Fault, Period
from oled_bean.store import layout, model, related
from oled_bean.store.model import AccountValue, Directive, Meta

if TYPE_CHECKING:
    from oled_bean.store.change import Change

# Metadata that the scenario decides. Whatever else stands on a record is a person's or a statement's.
_DECIDED = ("code", "name", "description", "alias", "kind", "tax-id", INACTIVE)


def seed(books: Books, wanted: Scenario, *, currency: str | None = None, years: Sequence[int] = ()) -> Seeded:
    """`years` adds each of their months that no period touches."""
    currency = money.currency_code(currency) if currency is not None else None
    with books.store.change("Seed the company") as change:
        seeder = _Seeder(change, wanted)
        scenario.refuse(list(seeder.faults()))
        before = seeder.company_records()
        branches = _tally([seeder.record(records.BRANCH, item) for item in wanted.branches])
        accounts = _tally([seeder.account(item) for item in wanted.accounts])
        parties = _tally([seeder.record(records.COUNTERPARTY, item) for item in wanted.counterparties])
        seeder.company(currency, books.config.currency)
        periods = _tally([_period(books, change, period) for period in seeder.periods(years)])
        company = lookups.company(books)
        assert company
        change.message = f"Seed {company['name']}"
        tallies = (branches, accounts, parties, periods)
        closed = {period.id for period in lookups.periods_in(change.index) if period.closed}
        return {
            "type": "seed",
            "company": company,
            "changed": before != seeder.company_records() or any(t["added"] or t["updated"] for t in tallies),
            "accounts": accounts,
            "branches": branches,
            "periods": periods,
            "counterparties": parties,
            "kept_closed": [period.id for period in wanted.periods if not period.closed and period.id in closed],
        }


class _Seeder:
    """Each step answers "added", "updated" or "unchanged"."""

    def __init__(self, change: Change, wanted: Scenario) -> None:
        self._change, self._index, self._wanted = change, change.index, wanted
        self._chart = Chart(change.index)
        self._by_code = {model.text(entry.meta, "code"): entry for entry in self._chart.opens.values()}

    def company_records(self) -> list[Directive]:
        return self._index.directives("custom", records.COMPANY)

    def faults(self) -> Iterator[Fault]:
        wanted, known = self._wanted, self.company_records()
        if not wanted.company and not known:
            yield Fault("missing_company", "it names no company, and this ledger has none yet")
        elif wanted.company and known and known[0].id != wanted.company.id:
            message = f"this ledger holds company {known[0].id}, not {wanted.company.id}; give that its own --config"
            yield Fault("two_companies", message)
        branches = self._branch_ids()
        if not branches:
            yield Fault("missing_branch", "a company needs at least one branch")
        roots = {code: entry.subject.partition(":")[0] for code, entry in self._by_code.items()}
        for item in wanted.accounts:
            root, was = getattr(self._chart.roots, item.root), self._by_code.get(item.id)
            if was and roots[item.id] != root and self._is_used(was.subject):
                yield Fault("type_changed", f"{was.subject} is in use, so its type cannot change; add another account")
            if (branch := item.meta.get("branch")) and branch not in branches:
                yield Fault("unknown_branch", f"account {item.id} names the branch {branch!r}, and there is none such")
            roots[item.id] = root
        code = wanted.company and wanted.company.retained_earnings_code
        if code and roots.get(code) != self._chart.roots.equity:
            yield Fault("bad_retained_earnings", f"retained_earnings_code {code} is not the code of an equity account")
        periods = {period.id: period for period in lookups.periods_in(self._index)}
        for period in wanted.periods:
            if (old := periods.get(period.id)) and old.closed and old[:3] != period[:3]:
                yield Fault("closed_period", f"period {period.id} is closed, so its dates cannot change")
            periods[period.id] = period
        for earlier, later in itertools.pairwise(sorted(periods.values(), key=lambda period: period.start)):
            if later.start <= earlier.end:
                yield Fault("bad_period", f"periods {earlier.id} and {later.id} overlap")

    def company(self, currency: str | None, usual_currency: str | None) -> None:
        wanted, known = self._wanted.company, next(iter(self.company_records()), None)
        meta = dict(known.meta) if known else {}
        if wanted:
            meta |= {"name": wanted.name, "timezone": wanted.timezone}
            if wanted.retained_earnings_code:
                meta["retained-earnings"] = AccountValue(self._by_code[wanted.retained_earnings_code].subject)
        meta |= model.present(
            currency=currency or (wanted and wanted.currency) or meta.get("currency") or usual_currency
        )
        if "default-branch" not in meta or (wanted and self._wanted.branches):
            meta["default-branch"] = self._branch_ids()[0]
        if known:
            self._change.replace(known._replace(meta=meta))
        elif wanted:
            self._change.add(Directive("custom", layout.BEGINNING, records.COMPANY, (wanted.id,), meta))
        for which in lookups.SYSTEM_ACCOUNTS:
            if self._chart.system(which) not in self._chart.opens:
                self._chart.open(self._change, self._chart.system(which), layout.BEGINNING)

    def record(self, type: str, item: Item) -> str:
        known = self._index.custom(type, item.id)
        uses = "SELECT max(date) FROM marks JOIN entries ON key = entry WHERE name = 'counterparty' AND value = ?"
        meta = self._meta(known, item, uses, item.id)
        if not known:
            self._change.add(Directive("custom", layout.BEGINNING, type, (item.id,), meta))
            return "added"
        return self._updated(known, known._replace(meta=meta))

    def account(self, item: Item) -> str:
        """An account that is in use keeps its Beancount name, since journals are never rewritten."""
        known = self._by_code.get(item.id)
        name = self._free_name(item, known)
        known = known or self._chart.opens.get(name)
        meta = self._meta(
            known, item, "SELECT max(date) FROM postings WHERE account = ?", known.subject if known else ""
        )
        if known and (known.subject == name or self._is_used(known.subject)):
            self._by_code[item.id] = self._chart.opens[known.subject] = known._replace(meta=meta)
            return self._updated(known, known._replace(meta=meta))
        if known:
            self._change.remove(self._chart.opens.pop(known.subject))
        self._chart.open(self._change, name, layout.BEGINNING, meta=meta)
        self._by_code[item.id] = self._chart.opens[name]
        return "updated" if known else "added"

    def periods(self, years: Sequence[int]) -> list[Period]:
        given = list(self._wanted.periods)
        taken = [*given, *lookups.periods_in(self._index)]
        for year, number in itertools.product(dict.fromkeys(years), range(1, 13)):
            if not (month := lookups.month(f"{year}-{number:02}")):
                raise Invalid(f"{year} is not a year", "give four digits, such as 2026")
            if not any(p.id == month.id or (p.start <= month.end and month.start <= p.end) for p in taken):
                given.append(month)
        return sorted(given, key=lambda period: period.start)

    def _branch_ids(self) -> list[str]:
        known = [record.id for record in self._index.directives("custom", records.BRANCH)]
        return [item.id for item in self._wanted.branches] + known

    def _free_name(self, item: Item, known: Directive | None) -> str:
        """Two codes can differ in punctuation alone."""
        label = names.component(f"{item.id} {item.meta['name']}"[:120], first=True)
        base = f"{getattr(self._chart.roots, item.root)}:{label}"
        options = (f"{base}-{count}" if count > 1 else base for count in itertools.count(1))
        opens = self._chart.opens
        return next(n for n in options if n not in opens or opens[n] is known or "code" not in opens[n].meta)

    def _meta(self, known: Directive | None, item: Item, last_use: str, subject: str) -> Meta:
        old = known.meta if known else {}
        meta = dict(item.meta)
        if not item.active and INACTIVE in old:
            meta[INACTIVE] = old[INACTIVE]
        elif not item.active:  # what it took while it was active stands
            last = self._index.sql(last_use, subject)[0][0]
            meta[INACTIVE] = datetime.date.fromisoformat(last) + datetime.timedelta(1) if last else layout.BEGINNING
        return {
            key: value for key, value in old.items() if key in meta or model.series_name(key) not in _DECIDED
        } | meta

    def _updated(self, old: Directive, new: Directive) -> str:
        return "unchanged" if self._change.replace(new) == old else "updated"

    def _is_used(self, account: str) -> bool:
        index = self._index
        posted = index.sql("SELECT 1 FROM postings WHERE account = ? LIMIT 1", account)
        named = index.sql("SELECT 1 FROM marks WHERE name IN ('account', 'default') AND value = ? LIMIT 1", account)
        kept = any(record.meta.get("retained-earnings") == account for record in self.company_records())
        kept &= not (self._wanted.company and self._wanted.company.retained_earnings_code)
        return bool(
            posted or named or kept or any(index.count(k, account) for k in ("balance", "note", "close", "pad"))
        )


def _period(books: Books, change: Change, wanted: Period) -> str:
    """A period is never reopened. One with entries is closed as `oled close` would, so that its income is not lost."""
    record = change.index.custom(records.PERIOD, wanted.id)
    known = related.period_of(record) if record else None
    if known and (known.closed or known == wanted):
        return "unchanged"
    period = closing.save(change, wanted._replace(closed=False))
    if wanted.closed and related.in_period(change.index, period):
        closing.close(books, period.id, allow_empty=True)
    elif wanted.closed:
        closing.lock(change, period)
    return "updated" if known else "added"


def _tally(outcomes: list[str]) -> Tally:
    return {
        "added": outcomes.count("added"),
        "updated": outcomes.count("updated"),
        "unchanged": outcomes.count("unchanged"),
    }
