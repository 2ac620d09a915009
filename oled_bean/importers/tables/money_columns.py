"""Which columns hold the money, the balance and their currencies."""

from collections.abc import Sequence
from itertools import permutations

from oled_bean.importers import currencies
from oled_bean.importers.tables import rivals
from oled_bean.importers.tables.columns import Columns
from oled_bean.importers.tables.content import Column
from oled_bean.importers.tables.headings import CHARGED
from oled_bean.importers.vocabulary import LABELS


def money_choices(base: Columns, columns: Sequence[Column]) -> list[Columns]:
    def having(*roles: str) -> list[Column]:
        found = [column for column in columns if column.role in roles and column.is_number]
        return sorted(found, key=lambda c: (not any(c.used), not c.says & CHARGED, not c.is_local, _is_sparse(c)))

    singles, debits, credits = having("amount", "direction"), having("debit"), having("credit")
    singles = [column for column in singles if column.filled]
    if not debits:  # "Payments" is money out beside "Deposits", and money in beside "Charges"
        debits = having("payment")
    elif not credits:
        credits = having("payment")
    balances = [column.at for column in having("balance") if column.filled and "opening" not in LABELS(column.heading)]
    if credits and not debits and len(singles) == 1 and _take_turns(singles[0], credits[0]):
        debits, singles = singles, []
    elif bool(debits) != bool(credits):  # the other side's heading is a word that is not known
        debits, credits = debits or _partners(credits[0], columns), credits or _partners(debits[0], columns)
    choices = [_single(base, column, singles) for column in singles]
    if any(column.filled for column in debits + credits):
        debit, credit = (_best_side(found) for found in (debits, credits))
        rival = _other_side(debit, debits) or _other_side(credit, credits)
        pair = base._replace(debit=_place(debit), credit=_place(credit), rival=_place(rival))
        covered = [any(column.used[row] for column in debits + credits) for row in range(len(columns[0].cells))]
        if base.posted is not None:  # a row that is not yet booked has only its original amount
            covered = [has or not day for has, day in zip(covered, columns[base.posted].cells, strict=True)]
        complete = not singles or all(has for has, needs in zip(covered, singles[0].used, strict=True) if needs)
        choices.insert(0 if complete and not (singles and "billed" in singles[0].says) else len(choices), pair)
    if not choices:
        return _by_content(base, columns, balances) or [base._replace(amount=c.at) for c in having("foreign")[:1]]
    choices = [choice._replace(rival=rivals.find(choice, columns)) for choice in choices]
    fees = [column.at for column in having("fee") if any(column.used)]
    if fees and not any("net" in column.says for column in singles + debits):
        choices = [choice._replace(rival=fees[0]) for choice in choices] + [choices[0]._replace(fee=fees[0])]
    unnamed = [c.at for c in columns if not c.role and c.has_decimals and c.at > choices[0].money[-1]]
    places: list[int | None] = [*balances[:2]] or [None, *unnamed[-1:]]
    return [choice._replace(balance=at) for at in places for choice in choices]


def _partners(known: Column, columns: Sequence[Column]) -> list[Column]:
    beside = [c for c in columns if abs(c.at - known.at) == 1 and not c.role and c.is_number and any(c.used)]
    beside = [c for c in beside if c.like_money or all(c.amounts)]  # cheque numbers leave blanks, not zeros
    return [column for column in beside if not any(map(min, column.used, known.used, strict=True))]


def _is_sparse(column: Column) -> bool:
    return 10 * sum(column.used) < 9 * len(column.used)


def _place(column: Column | None) -> int | None:
    return column.at if column else None


def _best_side(found: Sequence[Column]) -> Column | None:
    return min(found, key=lambda c: (not c.says & {"billed", "posted"}, not c.has_decimals), default=None)


def _other_side(chosen: Column | None, found: Sequence[Column]) -> Column | None:
    """A second column under a heading for the same side, where nothing says which of the two was charged."""
    if not chosen or chosen.says & {"billed", "posted"}:
        return None
    others = (column for column in found if any(column.used) and column.has_decimals == chosen.has_decimals)
    return next((column for column in others if column.amounts != chosen.amounts), None)


def _single(base: Columns, column: Column, singles: Sequence[Column]) -> Columns:
    if "cents" in column.says:
        return base._replace(cents=column.at)

    unit = currencies.unit_in(column.heading)
    for other in singles if unit else ():
        if currencies.unit_in(other.heading) not in (None, unit) and _take_turns(column, other):
            return base._replace(amount=column.at, second=other.at)

    def sizes(of: Column) -> list[object]:
        return [amount and abs(amount.number) for amount in of.amounts]

    settled = column.says & CHARGED or (column.is_local and sum(other.is_local for other in singles) == 1)
    others = [other.at for other in singles if sizes(other) != sizes(column) and all(other.used) and not settled]
    return base._replace(amount=column.at, rival=next(iter(others), None))


def _by_content(base: Columns, columns: Sequence[Column], balances: Sequence[int]) -> list[Columns]:
    free = [c for c in columns if c.role in ("", "description", "type") and c.is_number and any(c.used)]
    found = _likeliest_money(free)
    base = base._replace(description=tuple(at for at in base.description if at not in [c.at for c in found]))
    for before, move, after in permutations(found[:4], 3):
        rows = zip(before.amounts, move.amounts, after.amounts, strict=True)
        if (
            before.at < after.at
            and abs(before.at - after.at) == 1
            and all(a and b and c and a.number + b.number == c.number for a, b, c in rows)
        ):
            return [base._replace(amount=move.at, balance=after.at)]
    choices = []
    for at, column in enumerate(found[:4]):
        partner = next((other for other in found[at + 1 : at + 2] if _take_turns(column, other)), None)
        if partner:
            choices.append(base._replace(debit=column.at, credit=partner.at, guessed=True))
        elif not (at and _take_turns(found[at - 1], column)):
            choices.append(base._replace(amount=column.at))
    proposals = []
    for choice in choices:
        rest = [c.at for c in found if c.at not in choice.money and not _is_idle(c, columns[choice.money[0]])]
        # One column to the right of the amount is taken for the balance, and held to that.
        owing = [any(amount and amount.number < 0 for amount in columns[at].amounts) for at in (*choice.money, *rest)]
        rival = (
            rest[0] if rest and (balances or rest[1:] or rest[0] < choice.money[0] or owing == [False, True]) else None
        )
        running = [at for at in rest[::-1] if sum(columns[at].used) > 1 or len(columns[at].cells) <= 2]
        places: list[int | None] = [*balances] or [*running[:2], None]
        proposals += [choice._replace(balance=at, rival=rival) for at in places]
    proposals.sort(key=lambda choice: choice.balance is None)
    earlier = [choice for choice in proposals if choice.balance is not None and choice.balance < choice.money[0]]
    return proposals + [choice._replace(balance_before=True) for choice in earlier]


def _likeliest_money(free: Sequence[Column]) -> list[Column]:
    """Those with decimals, unless they leave most rows empty, as a foreign amount does beside whole yen."""
    large = [c for c in free if c.like_money or any(amount and amount.number > 99 for amount in c.amounts)]
    whole = [c for c in large if not _is_sparse(c) and all(len(text) < 9 and text[0] != "0" for text in c.filled)]
    for found in ([c for c in free if c.has_decimals], [c for c in free if c.like_money]):
        used = [any(row) for row in zip(*(column.used for column in found), strict=True)]
        if len(found) == 1 and (partners := _partners(found[0], free)):
            return sorted([found[0], partners[0]], key=lambda column: column.at)
        if found:
            return found if 2 * sum(used) >= len(used) or not whole else whole
    return large or list(free)  # small whole numbers count instalments or rows


def _is_idle(column: Column, amount: Column) -> bool:
    """One that repeats the amount, or counts instalments and never changes, is neither a balance nor a rival."""
    steady = len(set(column.filled)) == 1 and not column.has_decimals
    repeats = all(own == other for own, other in zip(column.amounts, amount.amounts, strict=True) if other)
    return len(amount.filled) > 1 and (repeats or steady)


def _take_turns(first: Column, second: Column) -> bool:
    return any(first.used) and any(second.used) and not any(map(min, first.used, second.used, strict=False))


def with_currency(choice: Columns, columns: Sequence[Column]) -> Columns:
    """Pair the amount, and any original amount, each with its currency's column."""
    if not choice.money:
        return choice
    amount = columns[choice.money[0]]
    originals = [c for c in columns if c.role == "foreign" and c.filled and c.at not in choice.money]
    if amount.says & {"billed", "posted"} or amount.is_local:
        originals += [c for c in columns if c.role == "amount" and c.filled and not (c.says & CHARGED or c.is_local)]
    foreign = originals[0] if originals else None
    named = [column for column in columns if column.is_currency and column.role not in ("other", "fee")]
    plain = [column for column in named if "foreign" not in column.says and not _is_occasional(column, amount)]
    own = min(
        plain,
        key=lambda c: (not c.says & {"billed", "account", "posted"}, "" in c.cells, abs(c.at - amount.at - 0.4)),
        default=None,
    )
    others = [column for column in named if column is not own]
    theirs = min(others, key=lambda column: abs(column.at - foreign.at - 0.4), default=None) if foreign else None
    if foreign and own and not theirs and abs(own.at - foreign.at) <= 2 and not own.says & {"billed", "account"}:
        own, theirs = (None, own) if own.at != amount.at + 1 or foreign.at < own.at else (own, None)
    if own and currencies.unit_in(amount.heading) in currencies.CODES:  # "Amount (EUR)" outranks a column
        own, theirs = None, theirs or own
    return choice._replace(currency=_place(own), foreign=_place(foreign), foreign_currency=_place(theirs))


def _is_occasional(currency: Column, amount: Column) -> bool:
    """The account's currency is on every row; one that is named only now and then is a foreign one."""
    named = [bool(text) for text, used in zip(currency.cells, amount.used, strict=True) if used]
    return 2 * sum(named) < len(named) and not currency.says & {"debit", "credit", "account", "billed"}
