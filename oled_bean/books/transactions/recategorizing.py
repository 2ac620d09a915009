"""Moving many postings to another account: an account's, a merchant's, or one entry's."""

from collections import Counter
from typing import NamedTuple

from oled_bean.books import merchants, names, questions
from oled_bean.books.accounts import details
from oled_bean.books.names import Chart, Named
from oled_bean.books.session import Books
from oled_bean.books.transactions import edits, rows, voids
from oled_bean.contract.transactions import Recategorized
from oled_bean.errors import Invalid, NotFound, Usage
from oled_bean.store import model
from oled_bean.store.index import Index, within
from oled_bean.store.model import Transaction

_SAMPLES = 10


class Selection(NamedTuple):
    """Whatever is given must all hold. With no account, it is each entry's category that moves."""

    account: str | None = None
    transaction: str | None = None
    merchant: str | None = None
    children: bool = True


def recategorize(books: Books, selection: Selection, to: str) -> Recategorized:
    if selection[:3] == (None, None, None):
        raise Usage("nothing is selected", "give --filter-account, --transaction or --merchant")
    outcomes: Counter[str] = Counter()
    ids = []
    with books.store.change("Recategorize") as change:
        index, chart = change.index, Chart(change.index)
        target = details.known(chart, to)
        source = None if selection.account is None else details.known(chart, selection.account)
        if source and source.account == target.account:
            raise Invalid(f"the postings are in {target.account} already", "name another account to move them to")
        # Moving an account's postings down to one of its children must not empty the other children.
        deep = bool(source and selection.children and not model.is_within(target.account, source.account))
        for key in _selected(index, selection, source):
            entry = index.entry(key)  # read late, since moving one day of a transfer changes the other
            assert isinstance(entry, Transaction)
            positions = _on_account(entry, source, deep) if source else _categories(index, chart, entry)
            moving = [entry.postings[at] for at in positions]
            staying = [posting for at, posting in enumerate(entry.postings) if at not in positions]
            if not source and selection.transaction is not None and len({p.account for p in moving}) != 1:
                has = "several categories" if moving else "no category"
                raise Invalid(f"{entry.id} has {has}", "say which account to move, with --filter-account")
            if all(posting.account == target.account for posting in moving):
                continue
            if not source and len({posting.account for posting in moving}) > 1:
                outcomes["split"] += 1
            elif not all(_takes(chart, target, posting.currency) for posting in moving):
                outcomes["currency"] += 1
            elif all(posting.account == target.account for posting in staying):
                outcomes["self"] += 1
            else:
                edits.save(change, entry, edits.moved(change, chart, entry, positions, target.account))
                ids.append(entry.id)
        change.message = f"Recategorize {ids[0] if len(ids) == 1 else f'{len(ids)} entries'} as {target.account}"
    return {
        "affected": len(ids),
        "skipped_self_transaction": outcomes["self"],
        "skipped_currency_mismatch": outcomes["currency"],
        "skipped_split": outcomes["split"],
        "sample_transaction_ids": ids[:_SAMPLES],
    }


def _selected(index: Index, selection: Selection, source: Named | None) -> list[int]:
    """The entries' keys, oldest first."""
    conditions: list[str] = []
    parameters: list[object] = []
    if selection.transaction is not None:
        conditions.append("key = ?")
        parameters.append(voids.live(index, selection.transaction).key)
    if selection.merchant is not None:
        if not (merchant := merchants.find(index, selection.merchant)):
            raise NotFound(f"there is no merchant {selection.merchant!r}", "`oled merchants list` shows them")
        conditions.append("kind = 'transaction' AND subject = ?")
        parameters.append(merchant.name)
    if source and not conditions:
        scope, scoped = within(source.account)
        conditions.append(f"file AND key IN (SELECT entry FROM postings WHERE {scope})")
        parameters += scoped
    query = f"SELECT key FROM entries WHERE {' AND '.join(conditions)} ORDER BY +date, file, line"
    return [key for (key,) in index.sql(query, *parameters)]


def _on_account(entry: Transaction, source: Named, deep: bool) -> list[int]:
    return [
        at
        for at, posting in enumerate(entry.postings)
        if posting.account == source.account or (deep and model.is_within(posting.account, source.account))
        if source.currency in (None, posting.currency)
    ]


def _categories(index: Index, chart: Chart, entry: Transaction) -> list[int]:
    """The postings that still wait for a category; failing those, the ones that have one."""
    waiting = [*questions.uncategorized_accounts(index)]
    waiting += [] if rows.transfer_links(entry) else [chart.system(names.TRANSFERS)]
    accounts = list(enumerate(posting.account for posting in entry.postings))
    return [at for at, account in accounts if account in waiting] or [
        at for at, account in accounts if chart.type_of(account) in ("income", "expense")
    ]


def _takes(chart: Chart, target: Named, currency: str) -> bool:
    return target.currency in (None, currency) and details.accepts(chart, target.account, currency)
