"""Which way each amount points: the few schemes that banks use, and the evidence between a sign and its opposite."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.importers.statement import Kind
from oled_bean.importers.tables.content import side
from oled_bean.importers.tables.entries import Entry
from oled_bean.importers.vocabulary import FLOW, LABELS


class Scheme(NamedTuple):
    moves: Sequence[Decimal]
    absolute: bool  # the file says which side is the holder's; otherwise all may yet be reversed
    unsigned: Sequence[int] = ()  # lines whose direction nothing gives


def schemes(entries: Sequence[Entry], kind: Kind | None, paged: bool) -> Iterator[Scheme]:
    """Likeliest first."""
    amounts = [entry.amount for entry in entries]
    plain = [entry for entry in entries if not entry.amount.side and entry.amount.number]
    if not plain:
        yield Scheme([amount.held(1) for amount in amounts], True)
        return
    sides = {amount.side for amount in amounts if amount.number} - {0}
    signed = any(entry.amount.number < 0 for entry in plain)
    titled = _by_section(entries, kind, paged and not signed)
    several = len({entry.group for entry in plain}) > 1
    if titled and ((several or not signed) if paged else (several and not signed)):
        yield titled
    if sides:
        # Unmarked amounts go the other way from the marked ones.
        polarity = 1 if signed and kind != "card" else -min(sides) if len(sides) == 1 else -1
        unknown = [entry.line for entry in plain if not signed and (len(sides) > 1 or entry.direction)]
        yield Scheme([amount.held(polarity) for amount in amounts], True, unknown)
        yield Scheme([amount.held(-polarity) for amount in amounts], True, [entry.line for entry in plain])
    elif not signed and any(amount.plus for amount in amounts) and not all(entry.amount.plus for entry in plain):
        yield Scheme([amount.number if amount.plus else -amount.number for amount in amounts], True)
    else:
        ways = [] if signed or any(amount.plus for amount in amounts) else [_typed(entry, kind) for entry in entries]
        if ways and all(ways):
            yield Scheme([amount.number * way for amount, way in zip(amounts, ways, strict=True)], True)
        mixed = not signed and {1, -1} <= {flow(entry.words or entry.description, kind) for entry in plain}
        yield Scheme([amount.number for amount in amounts], False, [plain[0].line] if mixed else [])


def by_balance(entries: Sequence[Entry], opening: Decimal | None, polarity: int, kind: Kind | None) -> Scheme | None:
    """Amounts with no sign at all, each beside a balance that rises or falls. Their sizes remain to be proved."""
    if any(entry.amount.side or entry.amount.number < 0 or not entry.balance for entry in entries):
        return None
    moves = []
    for entry in entries:
        balance = entry.balance.held(polarity) if entry.balance else Decimal(0)
        way = flow(entry.words or entry.description, kind) if opening is None else 1 if balance > opening else -1
        moves.append(entry.amount.number * (way or -1))
        opening = balance if way else None
        if not way:
            rest = by_balance(entries[1:], balance, polarity, kind)
            return rest and Scheme([*moves, *rest.moves], True, [entry.line])
    return Scheme(moves, True)


def flow(text: str, kind: Kind | None) -> int:
    """1 where the words say money in, -1 where they say out, else 0."""
    says = FLOW(text)
    if "repayment" in says:
        return int(kind != "bank")
    way = ("in" in says) - ("out" in says)
    if not says & {"in", "out"} and "payments" in FLOW.whole(text):
        return {"card": 1, "bank": -1, None: 0}[kind]
    return way or (side(text) if len(text) < 12 else 0)


def _typed(entry: Entry, kind: Kind | None) -> int:
    """A card is repaid by a direct debit, which is money in for all that."""
    way = flow(entry.words, kind)
    return 1 if way and kind == "card" and "repayment" in FLOW(entry.description) else way


def orientation(entries: Sequence[Entry], moves: Sequence[Decimal], kind: Kind | None, english: bool) -> int:
    """Short of a proof: 1 if the moves are from the holder's side, -1 if reversed, 0 if nothing tells."""
    ups, downs = sum(move > 0 for move in moves), sum(move < 0 for move in moves)
    agree, disagree = votes(entries, moves, kind)
    if kind != "card" and any(entry.amount.plus or (downs and entry.balance) for entry in entries):
        return 1
    marks = {side(entry.words) * (1 if move > 0 else -1) for entry, move in zip(entries, moves, strict=True) if move}
    if ups and downs and marks in ({1}, {-1}):  # every row says which side it is on
        return marks.pop()
    if not ups and marks == {-1} and all(len(entry.words) > 2 for entry in entries):  # credits, printed negative
        return 0
    if not ups and kind != "bank" and all("repayment" in FLOW(entry.description) for entry in entries):
        return -1 if kind else 0
    if not downs:  # all purchases, or all deposits
        if not agree and (disagree >= ups or (kind == "card" and ups > 1)):
            return -1
        return int(not disagree and (agree >= ups or (kind == "bank" and ups <= 2)))
    if kind is None and ups > downs and not agree and _has_refunds(entries, moves):
        return 0
    if kind is None and ups > downs:
        # A few large negative rows among small positive ones are what a card's repayments look like.
        says = [FLOW(entry.description) for entry, move in zip(entries, moves, strict=True) if move < 0]
        earned = any(move > 0 < flow(entry.description, None) for entry, move in zip(entries, moves, strict=True))
        if not earned and any("repayment" in words for words in says):
            return -1
        if not earned and -min(moves) > 2 * max(moves):
            return 0
    if disagree > 2 * agree and (kind == "card" or (kind is None and ups >= downs)):
        enough = disagree > 1 or len(moves) <= 4  # one stray word does not turn a whole file round
        return -1 if kind or (enough and (english or ups > 2 * downs)) else 0
    if kind is None and ups > 2 * downs and agree <= downs:
        return 0  # the few negative rows may be a card's repayments, whatever they are called
    if kind is None and english and ups > downs and not agree:
        return 0
    if agree > 2 * disagree or (downs > ups and disagree <= agree + 1):
        return 1
    if kind == "card":
        return -1 if ups >= 2 * downs and agree <= disagree else 0
    # Cards that print purchases positive are mostly from English-speaking countries.
    paid = all("payments" in FLOW(entry.description) for entry, move in zip(entries, moves, strict=True) if move < 0)
    return int(kind == "bank" or (disagree <= agree and not (english and paid)))


def _has_refunds(entries: Sequence[Entry], moves: Sequence[Decimal]) -> bool:
    """Whether a negative row undoes a positive one of the same size and wording, as on a list of spending."""
    rows = {(entry.description, move) for entry, move in zip(entries, moves, strict=True) if entry.description}
    return any(move < 0 and (description, -move) in rows for description, move in rows)


def votes(entries: Sequence[Entry], moves: Sequence[Decimal], kind: Kind | None) -> tuple[int, int]:
    """How many rows have words that agree with their sign, and how many that disagree."""
    step = len(entries) // 500 + 1
    pairs = zip(entries[::step], moves[::step], strict=True)
    found = [(_typed(entry, kind) or flow(entry.description, kind)) * move for entry, move in pairs]
    return sum(vote > 0 for vote in found) * step, sum(vote < 0 for vote in found) * step


def _by_section(entries: Sequence[Entry], kind: Kind | None, leniently: bool) -> Scheme | None:
    numbers = defaultdict(list)
    for entry in entries:
        if not entry.amount.side and entry.amount.number:
            numbers[entry.group].append(entry.amount.number)
    ways = {group: flow(group[1], kind) or -("cheques" in LABELS(group[1])) for group in numbers}
    if kind == "card":
        ways = {group: way or int("payments" in FLOW(group[1])) for group, way in ways.items()}
    if not any(ways.values()) or (kind != "card" and not all(ways.values()) and not (leniently and 1 in ways.values())):
        return None
    # Whatever is not under payments, deposits or credits is a charge. A page has its proof to show if that is wrong.
    turns = {
        group: (ways[group] or -1) * (-1 if max(found) < 0 and ways[group] else 1) for group, found in numbers.items()
    }
    return Scheme([entry.amount.held(turns.get(entry.group, 1)) for entry in entries], True)
