"""Money that moves between the user's own accounts is on two statements, and counts once.

Two rows of one day become one entry. On different days each keeps its own, through the transit account, linked.
"""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.books import asking, names, questions, statements
from oled_bean.books.names import Chart
from oled_bean.ingest import dating, unsorted
from oled_bean.ingest.transfer_signs import LIKELY, SURE, Side, Signs, disparity
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.model import Amount, Posting, Transaction

WAITING, POSSIBLE = "lone_transfer", "possible_transfer"
_EARLIEST, _LATEST = -4, 7  # days from leaving to arriving; a card is often credited before the bank is debited
_GUESSES = ("builtin", "history")


class _Pair(NamedTuple):
    rank: tuple[int, Decimal]  # the lowest is the best
    strength: int
    new: Transaction
    old: Transaction


class Transfers:
    def __init__(self, change: Change, holder: str = "") -> None:
        self._change, self._index = change, change.index
        self._chart = Chart(change.index)
        self._accounts = [account for account in statements.accounts(change.index) if account in self._chart.opens]
        self._signs = Signs(self._chart, self._accounts, holder)
        self._transit = self._chart.system(names.TRANSFERS)
        self._unknown = questions.uncategorized_accounts(change.index)

    def parked(self, draft: Transaction) -> Transaction:
        """A new entry, waiting in transit if it is surely one side of a transfer."""
        return self.waiting(draft) if self.is_free(draft) and self._signs.waits(_side(draft)) else draft

    def pair(self, entries: Sequence[Transaction]) -> int:
        """Join new entries of one account to their twins, or ask where the evidence falls short."""
        pairs = sorted(self._pairs(entries), key=lambda pair: pair.rank)
        used: set[int] = set()
        joined = 0
        for pair in pairs:
            keys = {pair.new.key, pair.old.key}
            if keys & used:
                continue
            rivals = {
                other.old.postings[0].account
                for other in pairs
                if (other.new.key, other.strength) == (pair.new.key, pair.strength) and other.old.key not in used
            }
            used |= keys
            if pair.strength >= SURE and len(rivals) == 1:
                self.join(pair.new, pair.old)
                joined += 1
            else:
                self._ask(pair.new, pair.old)
        left = [entry for entry in entries if entry.key not in used and self._signs.may_convert(_side(entry))]
        return joined + (self._pair_anew(left) if left and len(self._accounts) > 1 else 0)

    def pair_again(self, entries: Sequence[Transaction]) -> None:
        """Give old entries another look, after their twins have gone or their accounts have become one."""
        for account in sorted({entry.postings[0].account for entry in entries}):
            keys = ",".join(str(entry.key) for entry in entries if entry.postings[0].account == account)
            self.pair([entry for entry in self._index.transactions(f"e.key IN ({keys})") if self.is_free(entry)])

    def _pair_anew(self, left: list[Transaction]) -> int:
        """Two like transfers within days can be paired crosswise, and strand a side of each. Part that pair."""
        account, reach = left[0].postings[0].account, datetime.timedelta(_LATEST - _EARLIEST)
        dates = [entry.date for entry in left]
        parted = 0
        for entry in self._index.posted_to(account, min(dates) - reach, max(dates) + reach):
            sides = self._sides(entry)
            if len(sides) != 2:
                continue
            rival, twin = sorted(sides, key=lambda side: side.postings[0].account != account)
            lone = _best_sure(self._weigh(other, twin) for other in left if abs(other.date - twin.date) <= reach)
            if lone and _best_sure([self._weigh(rival, twin)]) and (spare := _best_sure(self._pairs([rival]))):
                self._part(rival, twin, lone.new, spare.old)
                left.remove(lone.new)
                parted += 1
        return parted

    def _part(self, rival: Transaction, twin: Transaction, lone: Transaction, spare: Transaction) -> None:
        if rival.key == twin.key:  # one entry for both: the arriving side gets its own again
            leaving, arriving = sorted((rival, twin), key=lambda side: side.postings[0].number)
            arriving = arriving._replace(
                key=0, meta={"id": dating.derived_id(leaving.id, arriving.postings[0].account)}
            )
            self._chart.open(self._change, self._transit, leaving.date)
            parted = [self._change.replace(leaving), self._change.add(arriving)]
            rival, twin = parted if rival.postings[0].number < 0 else parted[::-1]
        self.join(lone, self._change.replace(twin))
        self.join(self._change.replace(rival), spare)

    def _sides(self, entry: Transaction) -> list[Transaction]:
        """The two rows of a paired transfer, each as it would wait alone."""
        links = {link for link in entry.links if link.startswith("transfer-")}
        linked = [other for link in links for other in self._index.marked("^", link) if isinstance(other, Transaction)]
        sides = []
        for holder in linked or [entry]:
            for posting in holder.postings if len(holder.postings) == 2 else ():
                if (cited := statements.sources(posting.meta)) and not cited[0].claimed:
                    meta = model.without(posting.meta, "descriptor")
                    own = posting._replace(price=None, total=None, meta=meta, line=0)
                    text = model.text(posting.meta, "descriptor") or holder.narration
                    postings = (own, Posting(self._transit, -own.number, own.currency))
                    sides.append(holder._replace(narration=text, postings=postings, links=holder.links - links))
        return sides

    def join(self, one: Transaction, other: Transaction) -> None:
        for entry in (one, other):
            self.withdraw_question(entry)
        leaving, arriving = sorted(
            (self._current(one), self._current(other)), key=lambda entry: entry.postings[0].number
        )
        sent, received = leaving.postings[0], arriving.postings[0]
        if sent.currency != received.currency:
            received = received._replace(total=Amount(-sent.number, sent.currency))
        leaving, arriving = (_settled(entry) for entry in (leaving, arriving))
        if leaving.date == arriving.date:
            received = received._replace(meta={**received.meta, "descriptor": arriving.narration}, line=0)
            self._change.replace(leaving._replace(postings=(sent, received)))
            self._change.remove(arriving)
            return
        self._chart.open(self._change, self._transit, min(leaving.date, arriving.date))
        link = dating.transfer_link(leaving.id)
        for entry, own, number in ((leaving, sent, -sent.number), (arriving, received, sent.number)):
            transit = entry.postings[1]._replace(account=self._transit, number=number, currency=sent.currency)
            self._change.replace(entry._replace(postings=(own, transit), links=entry.links | {link}))

    def release(self, entry: Transaction) -> Transaction:
        """The entry's twin has gone, so it is a lone row again."""
        entry = self._current(entry)
        kept = [posting for posting in entry.postings if statements.sources(posting.meta)]
        if len(entry.postings) != 2 or len(kept) != 1:
            return entry
        cited = [source._replace(claimed=False) for source in statements.sources(kept[0].meta)]
        own = kept[0]._replace(price=None, total=None, meta=model.without(kept[0].meta, "descriptor"))
        own = statements.with_sources(own, cited)
        other = Posting(unsorted.account_for(self._chart, own), -own.number, own.currency)
        links = frozenset(link for link in entry.links if not link.startswith("transfer-"))
        if descriptor := model.text(kept[0].meta, "descriptor"):
            # It had been folded into the other side's entry, whose id that side will want back.
            meta = {"id": dating.derived_id(entry.id, own.account)}
            entry = entry._replace(narration=descriptor, payee=None, meta=meta)
        entry = self.parked(unsorted.with_question(entry._replace(postings=(own, other), links=links)))
        self._chart.open(self._change, entry.postings[1].account, entry.date)
        return self._change.replace(entry)

    def withdraw_question(self, entry: Transaction) -> None:
        """A question about a pair stands on both of its entries."""
        for asked in asking.questions_on(entry):
            for carrier in asking.carriers(self._index, asked.id) if asked.kind == POSSIBLE else ():
                if isinstance(carrier, Transaction):
                    self._change.replace(asking.without_questions(carrier, asked.id))

    def _pairs(self, entries: Sequence[Transaction]) -> Iterator[_Pair]:
        free = [entry for entry in entries if self.is_free(entry) and self._signs.may_pair(_side(entry))]
        if not free:
            return
        first, last = min(entry.date for entry in free), max(entry.date for entry in free)
        window = [str(date) for date in (first - datetime.timedelta(_LATEST), last + datetime.timedelta(_LATEST))]
        own = free[0].postings[0]
        wanted = {-entry.postings[0].number for entry in free}
        query = "SELECT entry, currency, number FROM postings WHERE account = ? AND date BETWEEN ? AND ?"
        by_amount: dict[Decimal | None, list[Transaction]] = {}
        for account in set(self._accounts) - {own.account}:
            for key, currency, number in self._index.sql(query, account, *window):
                amount = Decimal(number) if currency == own.currency else None
                old = self._index.entry(key) if amount is None or amount in wanted else None
                if isinstance(old, Transaction) and old.postings[0].account == account and self.is_free(old):
                    side = _side(old)
                    if self._signs.may_pair(side) and (amount is not None or self._signs.may_convert(side)):
                        by_amount.setdefault(amount, []).append(old)
        for new in free:
            side = _side(new)
            foreign = by_amount.get(None, []) if self._signs.may_convert(side) else []
            for old in (*by_amount.get(-side.amount.number, ()), *foreign):
                if pair := self._weigh(new, old):
                    yield pair

    def _weigh(self, new: Transaction, old: Transaction) -> _Pair | None:
        side, other = _side(new), _side(old)
        days = (old.date - new.date).days * (1 if side.amount.number < 0 else -1)
        if not _EARLIEST <= days <= _LATEST or side.amount.number * other.amount.number >= 0:
            return None
        converted = other.amount.currency != side.amount.currency
        if not converted and side.amount.number != -other.amount.number:
            return None
        strength = self._signs.strength(side, other)
        # A guessed category yields to a sure twin, but is not worth a question.
        if strength < (SURE if "by" in new.meta or "by" in old.meta else LIKELY):
            return None
        # A known merchant's bill may happen to equal a card's payment.
        stranger = self._signs.names_stranger
        if ("by" in new.meta and stranger(side, other)) or ("by" in old.meta and stranger(other, side)):
            strength = LIKELY
        # Money seldom arrives before it leaves, and a rate that is off by 1% counts as much as a day.
        distance = (2 * days if days >= 0 else 1 - 4 * days) + (disparity(side.amount, other.amount) - 1) * 200
        return _Pair((converted + 2 * (strength < SURE), distance - strength * 100), strength, new, old)

    def is_free(self, entry: Transaction) -> bool:
        """A statement's row that nobody has said anything about, and that has no twin yet."""
        if len(entry.postings) != 2 or "source" not in entry.postings[0].meta or "source" in entry.postings[1].meta:
            return False
        other = entry.postings[1].account
        if other == self._transit:
            return not any(link.startswith("transfer-") for link in entry.links)
        return other in self._unknown or entry.meta.get("by") in _GUESSES

    def waiting(self, entry: Transaction) -> Transaction:
        own = entry.postings[0]
        towards = "go to" if own.number < 0 else "come from"
        prompt = f"which account did {abs(own.number)} {own.currency} {towards}? It closes when that statement is in"
        entry = _settled(entry).with_posting(1, entry.postings[1]._replace(account=self._transit))
        return asking.with_question(entry, asking.question(WAITING, str(entry.meta.get("id")), prompt))

    def _ask(self, one: Transaction, other: Transaction) -> None:
        one, other = sorted((self._current(one), self._current(other)), key=lambda entry: entry.postings[0].number)
        if any(asked.kind == POSSIBLE for entry in (one, other) for asked in asking.questions_on(entry)):
            return
        sides = (f"“{e.narration}” ({e.date}, {e.postings[0].number} {e.postings[0].currency})" for e in (one, other))
        asked = asking.question(POSSIBLE, f"{one.id}|{other.id}", f"are {' and '.join(sides)} one transfer?")
        for entry in (one, other):
            self._change.replace(asking.with_question(entry, asked))

    def _current(self, entry: Transaction) -> Transaction:
        current = self._index.entry(entry.key)
        assert isinstance(current, Transaction)
        return current


def _best_sure(pairs: Iterable[_Pair | None]) -> _Pair | None:
    return min((pair for pair in pairs if pair and pair.strength >= SURE), key=lambda pair: pair.rank, default=None)


def _side(entry: Transaction) -> Side:
    own, original = entry.postings[0], entry.meta.get("original")
    text = model.text(entry.meta, "descriptor") or entry.narration
    return Side(own.account, Amount(own.number, own.currency), text, original if isinstance(original, Amount) else None)


def _settled(entry: Transaction) -> Transaction:
    """A transfer has no merchant, and no category to ask about."""
    entry = asking.without_questions(entry, "uncategorized", WAITING)
    return entry._replace(payee=None, meta=model.without(entry.meta, "by"))
