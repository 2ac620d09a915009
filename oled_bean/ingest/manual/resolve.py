"""From an agent's item to the postings of one transaction, with its merchant."""

from collections import defaultdict
from collections.abc import Sequence

from oled_bean import money
from oled_bean.books import asking, merchants, questions
from oled_bean.contract.manual import MerchantLink, Side
from oled_bean.ingest.manual.items import Item, Merchant, Refused
from oled_bean.ingest.manual.lines import Line
from oled_bean.ingest.manual.sides import Sides
from oled_bean.redact import is_masked
from oled_bean.store import layout
from oled_bean.store.change import Change
from oled_bean.store.model import Amount, Meta, Posting


class Resolver:
    def __init__(self, change: Change, sides: Sides) -> None:
        self._change, self._sides = change, sides
        self._unknown = questions.uncategorized_accounts(change.index)
        self._merchants: dict[Merchant | str, merchants.Merchant | None] = {}

    def line(self, at: int, item: Item, file_currency: str | None) -> Line:
        fallback = self._unknown[0]
        postings: list[Posting] = []
        sides: list[Side] = []
        for leg in item.legs:
            pair = self._sides.pair(leg, item.currency or file_currency)
            number = money.checked(leg.amount, pair.currency)
            memo = {"memo": leg.description} if leg.description else {}
            postings.append(Posting(pair.debit or fallback, number, pair.currency, memo))
            postings.append(Posting(pair.credit or fallback, -number, pair.currency, memo))
            sides += [_side(True, leg.debit, pair.debit, fallback), _side(False, leg.credit, pair.credit, fallback)]
        if item.linked:
            postings = _merged(postings)
        if len({(posting.account, posting.currency) for posting in postings}) < 2:
            raise Refused("the row moves nothing from one account to another")
        payee, link, meta = self._merchant(item)
        known = [posting.account for posting in postings if posting.account not in self._unknown]
        unsorted = len(postings) == 2 and len(known) == 1 and self._sides.holds_money(known[0])
        return Line(at, item, tuple(postings), sides, payee, link, meta, unsorted, item.id)

    def _merchant(self, item: Item) -> tuple[str | None, MerchantLink, Meta]:
        key = item.merchant_id or item.merchant
        if not key or (isinstance(key, Merchant) and is_masked(key.name)):
            return None, {"how": "none"}, {}
        if key not in self._merchants:
            index = self._change.index
            self._merchants[key] = merchants.find(index, key) if isinstance(key, str) else self._upserted(key)
        if merchant := self._merchants[key]:
            return merchant.name, {"how": "linked", "merchant_id": merchant.id}, {}
        prompt = f"which merchant is “{item.description}”? There is no {key}"
        asked = asking.question("unknown_merchant", item.description.casefold(), prompt)
        return None, {"how": "unknown"}, {"question": str(asked), "attempted_id": str(key)}

    def _upserted(self, merchant: Merchant) -> merchants.Merchant:
        default = self._sides.named(merchant.default) if merchant.default else None
        if merchant.default and not default:
            raise Refused(f"the merchant's default_account_id {merchant.default!r} names no account")
        if default:
            self._sides.chart.open(self._change, default.account, layout.BEGINNING)
            self._sides.created.pop(default.account, None)
        return merchants.upsert(self._change, merchant.name, merchant.alias, default.account if default else None)


def priced(line: Line, equity: str) -> Line:
    """A conversion's two passes through equity become a price, where one posting can carry it."""
    through = [p for p in line.postings[1:] if p.account.casefold().startswith(f"{equity}:conversion".casefold())]
    if len(through) != 2 or through[0].number * through[1].number > 0:
        return line
    foreign, local = sorted(through, key=lambda posting: posting.currency == line.own.currency)
    rest = [posting for posting in line.postings if posting not in through]
    abroad = [posting for posting in rest if posting.currency == foreign.currency]
    if local.currency != line.own.currency or foreign.currency == local.currency or len(abroad) != 1:
        return line
    total = Amount(abs(local.number), local.currency)
    return line._replace(postings=tuple(p._replace(total=total) if p is abroad[0] else p for p in rest))


def _side(debit: bool, requested: str, account: str | None, fallback: str) -> Side:
    return {
        "side": "debit" if debit else "credit",
        "requested": requested,
        "resolved": account or fallback,
        "how": "exact" if account else "uncategorized_fallback",
    }


def _merged(postings: Sequence[Posting]) -> list[Posting]:
    """One posting for each account, so that a split purchase is the one amount that its bank prints."""
    by_account: dict[tuple[str, str], list[Posting]] = defaultdict(list)
    for posting in postings:
        by_account[posting.account, posting.currency].append(posting)
    merged = []
    for (account, currency), parts in by_account.items():
        memos = dict.fromkeys(str(part.meta["memo"]) for part in parts if part.meta)
        if number := money.total(part.number for part in parts):
            meta = {"memo": "; ".join(memos)} if memos and len(parts) < len(postings) // 2 else {}
            merged.append(Posting(account, number, currency, meta))
    return merged
