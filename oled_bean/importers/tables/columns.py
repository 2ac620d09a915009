"""Proposing what each column of a table is, from its heading and its content."""

from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import NamedTuple

from oled_bean.errors import Usage
from oled_bean.importers import currencies
from oled_bean.importers.document import Table
from oled_bean.importers.tables import headings
from oled_bean.importers.tables.content import Column, profile
from oled_bean.importers.vocabulary import FLOW, LABELS, fold

_CHARGED = {"billed", "net", "posted"}


class Columns(NamedTuple):
    """Positions in a table. The money is `amount`, or else `debit` and `credit`."""

    date: int | None = None
    posted: int | None = None
    amount: int | None = None
    debit: int | None = None
    credit: int | None = None
    cents: int | None = None  # the amount, counted in hundredths
    fee: int | None = None  # charged on top of the amount
    balance: int | None = None
    direction: int | None = None
    counterparty: int | None = None
    reference: int | None = None
    currency: int | None = None
    foreign: int | None = None
    foreign_currency: int | None = None
    status: int | None = None
    account: int | None = None
    description: tuple[int, ...] = ()
    kinds: tuple[int, ...] = ()  # "Sale", "Refund": words that hint at the sign
    balance_side: int | None = None  # CR or DR, beside the balance
    balance_before: bool = False  # the balance is the one before the row
    guessed: bool = False  # no heading says which of `debit` and `credit` is which
    rival: int | None = None  # another column that could be, or add to, the amount
    second: int | None = None  # the amount, on rows in a second currency

    @property
    def money(self) -> list[int]:
        return [at for at in (self.amount, self.second, self.cents, self.debit, self.credit) if at is not None]


ROLES = Columns._fields[: Columns._fields.index("description") + 1]


def propose(table: Table, pins: Mapping[str, str], paged: bool) -> list[Columns]:
    """The plausible readings, likeliest first. None, if the table has no dates or no money."""
    if paged and any("goods" in headings.meanings(heading) for heading in table.headings):
        return []  # an invoice, or a list of shares
    columns = profile(table, paged)
    pinned = _pinned(table, pins)
    when = _dates(columns)
    base = _words(columns)._replace(date=when[0] if when else None, posted=when[1] if when[1:] else None)
    proposals = [_with_currency(choice, columns) for choice in _money(base, columns)]
    if pinned:
        if pinned.keys() & {"amount", "cents", "debit", "credit"}:
            balance = proposals[0].balance if proposals else None
            proposals = [_with_currency(base._replace(balance=balance), columns)]
        proposals = [_pin(proposal, pinned) for proposal in proposals]
    return [proposal for proposal in proposals if proposal.date is not None]


def _dates(columns: Sequence[Column]) -> list[int]:
    """The day of the purchase, then the day that it was booked, or failing that took value."""
    found = [column for column in columns if column.is_date and column.dated]
    named = [column for column in found if column.role in ("date", "time", "description", "currency", "")]

    def rank(column: Column) -> tuple[bool, int]:
        sparse = 2 * column.dated < max(other.dated for other in found)
        late = 2 if "value" in column.says else 1 if "posted" in column.says else 0 if "date" in column.says else 3
        return sparse, late

    ranked = sorted(named or found, key=rank)
    later = sorted(ranked[1:], key=lambda column: "posted" not in column.says)
    return [column.at for column in ranked[:1] + later[:1]]


def _words(columns: Sequence[Column]) -> Columns:
    def having(*roles: str) -> list[int]:
        return [column.at for column in columns if column.role in roles and column.filled and not column.is_date]

    sides = [column.at for column in columns if column.is_direction]
    balance_side = next((at for at in sides[1:] if columns[at - 1].role == "balance"), None)
    direction = next(iter(sides), None)
    prose = [
        column.at
        for column in columns
        if column.filled and not (column.is_date or column.is_number or column.is_currency or column.at in sides)
    ]
    parties = [at for at in having("party") if at in prose]
    described = [at for at in having("description", "party") if at != direction and (at in prose or not prose)]
    if not set(described) & set(prose):
        unnamed = [at for at in prose if columns[at].role in ("", "type", "reference")]
        described += [at for at in unnamed if _is_wordy("".join(columns[at].filled))]
    references = [at for at in having("reference") if len(set(columns[at].filled)) == len(columns[at].filled)]
    described += [at for at in having("reference") if at in prose and any(" " in text for text in columns[at].filled)]
    statuses = [at for at in having("status") if not columns[at].is_number]
    statuses += [at for at in prose if _holds_statuses(columns[at])]
    described = [at for at in described if at not in statuses[:1]]
    return Columns(
        direction=direction,
        balance_side=balance_side,
        counterparty=parties[0] if len(parties) == 1 else None,
        reference=next((at for at in references + having("cheque") if at not in described), None),
        status=next(iter(statuses), None),
        account=_own_account(columns),
        description=tuple(sorted(set(described))),
        kinds=tuple(at for at in having("type", "direction") if at in prose),
    )


def _holds_statuses(column: Column) -> bool:
    known = [bool(FLOW.whole(text) & {"unsettled", "settled", "undone"}) for text in column.filled]
    return all(known) or (not column.role and 2 * sum(known) > len(known))


def _is_wordy(text: str) -> bool:
    return 4 * sum(map(str.isalpha, text)) > sum(map(str.isdigit, text))


def _own_account(columns: Sequence[Column]) -> int | None:
    """The other party's account often has the same heading, but it varies and stands further right."""
    first_date = next((column.at for column in columns if column.is_date), 0)
    for column in columns:
        values = set(column.filled)
        if column.role in ("account", "card") and values and len(column.filled) == len(column.cells):
            early = column.at <= max(first_date - 1, 1)
            if (len(values) == 1 and (early or len(column.cells) > 2)) or (early and column.role == "account"):
                return column.at
    return None


def _money(base: Columns, columns: Sequence[Column]) -> list[Columns]:
    def having(*roles: str) -> list[Column]:
        found = [column for column in columns if column.role in roles and column.is_number]
        return sorted(found, key=lambda c: (not any(c.used), not c.says & _CHARGED, not c.is_local, _is_sparse(c)))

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
        pair = base._replace(debit=_place(debit), credit=_place(credit))
        covered = [any(column.used[row] for column in debits + credits) for row in range(len(columns[0].cells))]
        complete = not singles or all(has for has, needs in zip(covered, singles[0].used, strict=True) if needs)
        choices.insert(0 if complete and not (singles and "billed" in singles[0].says) else len(choices), pair)
    if not choices:
        return _by_content(base, columns, balances) or [base._replace(amount=c.at) for c in having("foreign")[:1]]
    choices = [choice._replace(rival=choice.rival or _converted(choice, columns)) for choice in choices]
    fees = [column.at for column in having("fee") if any(column.used)]
    if fees and not any("net" in column.says for column in singles + debits):
        choices = [choice._replace(rival=fees[0]) for choice in choices] + [choices[0]._replace(fee=fees[0])]
    unnamed = [c.at for c in columns if not c.role and c.has_decimals and c.at > choices[0].money[-1]]
    places: list[int | None] = [*balances[:2]] or [None, *unnamed[-1:]]
    return [choice._replace(balance=at) for at in places for choice in choices]


def _converted(choice: Columns, columns: Sequence[Column]) -> int | None:
    """A column under an unknown heading that repeats the amount on most rows may be what the account was charged."""
    if choice.amount is None or columns[choice.amount].says & _CHARGED or columns[choice.amount].is_local:
        return None
    for column in columns:
        if (not column.role or column.says >= {"other", "amount"}) and column.has_decimals:
            pairs = zip(column.amounts, columns[choice.amount].amounts, strict=True)
            same = [abs(own.number) == abs(other.number) for own, other in pairs if own and other and own.number]
            if len(same) <= 2 * sum(same) < 2 * len(same):
                return column.at
    return None


def _partners(known: Column, columns: Sequence[Column]) -> list[Column]:
    beside = [c for c in columns if abs(c.at - known.at) == 1 and not c.role and c.is_number and any(c.used)]
    beside = [c for c in beside if c.like_money or all(c.amounts)]  # cheque numbers leave blanks, not zeros
    return [column for column in beside if not any(map(min, column.used, known.used, strict=True))]


def _is_sparse(column: Column) -> bool:
    return 10 * sum(column.used) < 9 * len(column.used)


def _place(column: Column | None) -> int | None:
    return column.at if column else None


def _best_side(found: Sequence[Column]) -> Column | None:
    return min(found, key=lambda column: not column.says & {"billed", "posted"}, default=None)


def _single(base: Columns, column: Column, singles: Sequence[Column]) -> Columns:
    if "cents" in column.says:
        return base._replace(cents=column.at)

    unit = currencies.unit_in(column.heading)
    for other in singles if unit else ():
        if currencies.unit_in(other.heading) not in (None, unit) and _take_turns(column, other):
            return base._replace(amount=column.at, second=other.at)

    def sizes(of: Column) -> list[object]:
        return [amount and abs(amount.number) for amount in of.amounts]

    settled = column.says & _CHARGED or (column.is_local and sum(other.is_local for other in singles) == 1)
    rivals = [other.at for other in singles if sizes(other) != sizes(column) and all(other.used) and not settled]
    return base._replace(amount=column.at, rival=next(iter(rivals), None))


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


def _with_currency(choice: Columns, columns: Sequence[Column]) -> Columns:
    """Pair the amount, and any original amount, each with its currency's column."""
    if not choice.money:
        return choice
    amount = columns[choice.money[0]]
    originals = [c for c in columns if c.role == "foreign" and c.filled and c.at not in choice.money]
    if amount.says & {"billed", "posted"} or amount.is_local:
        originals += [c for c in columns if c.role == "amount" and c.filled and not (c.says & _CHARGED or c.is_local)]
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


def _pinned(table: Table, pins: Mapping[str, str]) -> dict[str, int]:
    known = [fold(heading) for heading in table.headings]
    found = {}
    for role, given in pins.items():
        name = fold(str(given)).strip()
        if role not in ROLES:
            raise Usage(f"{role!r} is not a role that a column can have", "use " + ", ".join(ROLES))
        if name in known:
            found[role] = known.index(name)
        elif name.isdecimal() and 1 <= int(name) <= len(known):
            found[role] = int(name) - 1
        else:
            return {}  # they are meant for another table
    return found


def _pin(proposal: Columns, pinned: Mapping[str, int]) -> Columns:
    taken = set(pinned.values())
    kept = {role: None if at in taken else at for role, at in zip(ROLES[:-1], proposal, strict=False)}
    described = [at for at in proposal.description if at not in taken]
    description = (pinned["description"],) if "description" in pinned else tuple(described)
    return proposal._replace(**{**kept, **pinned, "description": description})  # type: ignore[arg-type]
