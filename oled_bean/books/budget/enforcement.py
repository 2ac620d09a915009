"""Holding one change against the cap."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean import money
from oled_bean.books.budget import cap as caps
from oled_bean.books.budget import permission, valuation
from oled_bean.books.budget.cap import Cap, Held
from oled_bean.books.budget.permission import BudgetExceeded
from oled_bean.books.budget.valuation import Valuation, Worth
from oled_bean.books.session import command_line
from oled_bean.config import Config
from oled_bean.errors import Invalid
from oled_bean.redact import shortened
from oled_bean.store import fill
from oled_bean.store.change import Change
from oled_bean.store.index import Roots
from oled_bean.store.model import Transaction
from oled_bean.store.store import Store

_MOST_NAMED = 5  # entries that a question spells out
_LONGEST_NAME = 80


class Move(NamedTuple):
    """What a change does to one entry's costs. Entries are judged apart, so that a refund cannot pay for a cost."""

    before: Transaction | None
    after: Transaction | None
    worth: Worth


def enforce(change: Change, config: Config) -> None:
    cap = caps.current(config)
    if not cap:
        return
    are_facts = "statement" in change.reasons
    costs = Valuation(change.index, Roots(*cap.roots).expenses, cap.currency)
    moves = _moves(change, costs)
    if moves and not are_facts and change.index.roots != cap.roots:
        hint = "take back the `name_…` option in the main file; if there is none, delete the cache folder"
        raise Invalid(f"the root accounts were {', '.join(cap.roots)} when the cap was set", hint)
    if not any(move.worth.number or move.worth.unpriced for move in moves):
        return
    freeing = [move for move in moves if move.worth.number < 0]
    more = money.total(move.worth.number for move in moves if move.worth.number > 0)
    freed = -money.total(move.worth.number for move in freeing)
    spent = cap.counted(costs.of_ledger(remember=True).number - more + freed)
    held: tuple[Held, ...] = ()
    if not are_facts:
        _refuse_unpriced(cap, moves)
        if more > freed and spent + more - freed > cap.limit:
            raise _exceeded(config, cap, spent, more - freed)
        if freeing:
            permission.require(change, config, _question(cap, freeing, freed))
    elif freeing:
        held = (Held(_question(cap, freeing, freed, "a statement"), freed),)
        permission.queue(change, config, held[0].question)
    if not change.dry_run:
        _pin(change, config, cap._replace(spent=spent), more if are_facts else more - freed, held)


def _pin(change: Change, config: Config, cap: Cap, step: Decimal, held: tuple[Held, ...]) -> None:
    """Costs are counted before they land, so that killing the process in between gains nothing."""
    caps.save(config, cap._replace(spent=cap.spent + step, held=(*cap.held, *held)))

    def take_back(store: Store) -> None:
        if change.landed:
            return
        with store.locked():
            if now := caps.current(config):
                kept = now.held[:-1] if held and now.held[-1:] == held else now.held
                caps.save(config, now._replace(spent=now.spent - step, held=kept))

    change.sequels.insert(0, take_back)


def _moves(change: Change, costs: Valuation) -> list[Move]:
    moves = []
    sides: dict[str, tuple[list[Transaction], list[Transaction]]] = defaultdict(lambda: ([], []))
    for before, after in change.edits:
        if isinstance(before, Transaction) and isinstance(after, Transaction):
            moves.append(_move(costs, [before], [after]))
        elif isinstance(entry := before or after, Transaction):
            # Undo rewrites whole files, so it reports an altered entry as one removed and one added.
            sides[fill.transaction_id(entry)][entry is after].append(entry)
    return moves + [_move(costs, *pair) for pair in sides.values()]


def _move(costs: Valuation, before: list[Transaction], after: list[Transaction]) -> Move:
    worth = valuation.added([*map(costs.of_entry, after), *(-costs.of_entry(entry) for entry in before)])
    return Move(next(iter(before), None), next(iter(after), None), worth)


def _refuse_unpriced(cap: Cap, moves: Sequence[Move]) -> None:
    for code, number in (pair for move in moves for pair in move.worth.unpriced.items()):
        if number > 0:
            raise BudgetExceeded(
                f"the cap is in {cap.currency}, and {number:,f} {code} has no price to count it by",
                f"give the amount in {cap.currency}, or add a line such as `DATE price {code} RATE {cap.currency}`",
            )


def _exceeded(config: Config, cap: Cap, spent: Decimal, cost: Decimal) -> BudgetExceeded:
    left = max(cap.limit - spent, money.ZERO)
    return BudgetExceeded(
        f"{cap.shown(cost)} would pass the cap of {cap.shown(cap.limit)}: {cap.shown(left)} is left",
        f"nothing was written; `{command_line(config, 'budget', 'set', 'AMOUNT')}` asks a person for a higher cap",
        {"cap": cap.limit, "spent": spent, "cost": cost, "remaining": left, "currency": cap.currency},
    )


def _question(cap: Cap, freeing: Sequence[Move], freed: Decimal, cause: str = "a change") -> str:
    """The same change words it the same on every try, and no other change does."""
    items = sorted(_described(cap, move) for move in freeing)
    listed = "; ".join(items[:_MOST_NAMED])
    if rest := items[_MOST_NAMED:]:
        listed += f"; and {len(rest)} more ({hashlib.sha256(ascii(rest).encode()).hexdigest()[:16]})"
    return f"Free {cap.shown(freed)} under the spending cap, for {cause} that {listed}?"


def _described(cap: Cap, move: Move) -> str:
    entry = move.before or move.after
    assert entry
    name = shortened(" ".join(filter(None, (entry.payee, entry.narration))), _LONGEST_NAME).replace('"', "'")
    amount = cap.shown(-move.worth.number)
    if not move.before:  # a new entry's id and default date differ from one try to the next
        return f'credits {amount} as "{name}"'
    verb = f"takes {amount} off" if move.after else f"removes {amount},"
    return f'{verb} "{name}" of {entry.date} ({entry.id[:_LONGEST_NAME]})'
