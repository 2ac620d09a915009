"""What a beangulp importer extracted, as statements whose rows can be matched, proved and posted like any others."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from beancount.core import amount, convert, data, inventory, position

from oled_bean.books.statements import DAY
from oled_bean.errors import Invalid
from oled_bean.importers import proof
from oled_bean.importers.statement import Row, Statement
from oled_bean.ingest.posting import Given
from oled_bean.money import total
from oled_bean.redact import shortened
from oled_bean.store import beans, model
from oled_bean.store.beans import Bean
from oled_bean.store.model import Amount, Meta, Posting, Transaction

# Importers post to these when they do not know, which is what categories and questions are for.
_PLACEHOLDER = re.compile(r"(?i):(?:fixme|todo|tbd|unknown|uncategori[sz]ed|unclassified|unassigned)$")
_OUR_KEYS = {"id", "source", "question", "balancing", "by", "descriptor", "purchased", "posted", "original"}


class Part(NamedTuple):
    account: str
    statement: Statement
    given: dict[int, Given]


def statements(entries: Sequence[Bean], account: str) -> list[Part]:
    """One for each currency of the importer's account, and of each account under it."""
    found: dict[tuple[str, str], list[tuple[Row, Given]]] = {}
    for bean in sorted((bean for bean in entries if isinstance(bean, data.Transaction)), key=data.entry_sortkey):
        entry = beans.ours(_completed(bean))
        assert isinstance(entry, Transaction)
        own = next((posting for posting in entry.postings if model.is_within(posting.account, account)), None)
        if not own:
            raise _unfit(bean, f"has no posting on {account}, which its importer names as its account")
        row, given = _split(entry, own)
        if row.amount:
            found.setdefault((own.account, own.currency), []).append((row, given))
        elif any(posting.number for posting in given.others):
            raise _unfit(bean, f"moves nothing on {own.account}")
    balances = sorted((bean for bean in entries if isinstance(bean, data.Balance)), key=data.entry_sortkey)
    parts = []
    for (name, currency), pairs in found.items():
        asserted = [bean for bean in balances if (bean.account, bean.amount.currency) == (name, currency)]
        statement = _proved([row for row, _ in pairs], asserted)._replace(currency=currency)
        parts.append(Part(name, statement, dict(enumerate(given for _, given in pairs))))
    return parts


def _proved(rows: list[Row], balances: Sequence[Bean]) -> Statement:
    """Assertions before the first row and after the last are the opening and the closing."""
    before = next((bean for bean in reversed(balances) if bean.date <= rows[0].date), None)
    after = next((bean for bean in balances if bean.date > rows[-1].date), None)
    verdict = proof.prove(rows, before and before.amount.number, after and after.amount.number)
    return Statement(
        rows,
        verdict.proof,
        start=before and before.date,
        end=after and after.date - DAY,
        opening=verdict.opening,
        closing=verdict.closing,
        failure=verdict.failure,
    )


def _split(entry: Transaction, own: Posting) -> tuple[Row, Given]:
    mine = [posting for posting in entry.postings if (posting.account, posting.currency) == (own.account, own.currency)]
    others = [posting._replace(meta=_kept(posting.meta), line=0) for posting in entry.postings if posting not in mine]
    number, foreign = total(posting.number for posting in mine), None
    if any(posting.cost or posting.price for posting in mine):
        if own.cost or len(mine) > 1 or len(others) != 1 or others[0].price or others[0].cost:
            raise _unfit(entry, f"has a cost or a price on {own.account}, and only cash accounts are ingested")
        others = [
            others[0]._replace(total=Amount(abs(number), own.currency))
        ]  # the same rate, told from the other side
    if len(others) == 1 and _PLACEHOLDER.search(others[0].account):
        if others[0].currency != own.currency:
            foreign = (-others[0].number, others[0].currency)
        others = []
    description = " ".join(dict.fromkeys(filter(None, (entry.payee, entry.narration))))
    row = Row(entry.date, number, description, counterparty=entry.payee or None, foreign=foreign)
    meta = _kept({**own.meta, **entry.meta})
    return row, Given(tuple(others), entry.payee or None, entry.narration or None, meta, entry.tags, links=entry.links)


def _kept(meta: Meta) -> Meta:
    return {f"imported_{key}" if model.series_name(key) in _OUR_KEYS else key: value for key, value in meta.items()}


def _completed(bean: Bean) -> Bean:
    """With the amount that was left out filled in, and each cost spelled out."""
    postings = [posting._replace(cost=_cost(bean, posting.cost)) for posting in bean.postings]
    known = [posting for posting in postings if isinstance(getattr(posting.units, "number", None), Decimal)]
    blank = [posting for posting in postings if posting not in known]
    if len(blank) > 1 or not known or any(isinstance(getattr(p.units, "number", None), float) for p in blank):
        raise _unfit(bean, "lacks amounts, or has one that is not a Decimal")
    rest = inventory.Inventory()
    for posting in known:
        rest.add_amount(convert.get_weight(posting))
    filled = [
        posting._replace(units=amount.Amount(-left.units.number, left.units.currency))
        for posting in blank
        for left in rest
    ]
    return bean._replace(postings=[*known, *filled])


def _cost(bean: Bean, cost: Any) -> Any:
    if not isinstance(cost, position.CostSpec):
        return cost
    if not isinstance(cost.number_per, Decimal) or cost.number_total is not None or not isinstance(cost.currency, str):
        raise _unfit(bean, "leaves a lot's cost to be worked out")
    return position.Cost(cost.number_per, cost.currency, cost.date or bean.date, cost.label)


def _unfit(entry: Any, problem: str) -> Invalid:
    return Invalid(
        f"the importer's entry of {entry.date}, {shortened(entry.narration or entry.payee or '', 40)!r}, {problem}",
        "correct the importer, or run it with beangulp's own `extract` for this file",
    )
