"""Propose, then prove: try the few structural readings of one account's entries, and let its arithmetic choose."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.importers import proof
from oled_bean.importers.document import Line
from oled_bean.importers.proof import Printed, Verdict
from oled_bean.importers.statement import Kind, Sign
from oled_bean.importers.tables import order, signs, totals
from oled_bean.importers.tables.entries import CHARGE, DATED, LOOKALIKE, SAME_DAY, Entry
from oled_bean.importers.tables.figures import Figure
from oled_bean.importers.tables.signs import Scheme
from oled_bean.importers.vocabulary import LABELS
from oled_bean.redact import shortened

_MOST_GROUPS = 12
_STANDINGS = ((DATED, SAME_DAY), (DATED,), (DATED, SAME_DAY, LOOKALIKE), (DATED, SAME_DAY, CHARGE), (DATED, CHARGE))


class Problem(NamedTuple):
    entries: Sequence[Entry]
    days: Mapping[int, tuple[datetime.date, datetime.date | None]]  # by id of entry: its date and posting date
    figures: Sequence[Figure]  # this account's own
    elsewhere: Sequence[Figure]  # the rest of the file's, for a summary of all accounts
    lines: Sequence[Line]
    kind: Kind | None
    sign: Sign | None
    english: bool
    paged: bool
    pending: Decimal  # the size of the rows left out as pending


class Solution(NamedTuple):
    entries: Sequence[Entry]  # oldest first
    moves: Sequence[Decimal]
    verdict: Verdict
    polarity: int  # -1 where balances are printed as debt
    reversed: bool = False
    sign_unsure: bool = False
    unsigned: Sequence[int] = ()
    left_out: Sequence[Entry] = ()


def solve(problem: Problem) -> Solution:
    first = None
    for entries in _selections(problem):
        solution = _best(problem, entries)
        chosen = set(map(id, entries))
        solution = solution._replace(left_out=[entry for entry in problem.entries if id(entry) not in chosen])
        dropped = [entry for entry in solution.left_out if entry.standing == DATED]
        # Only both ends of the period can show that a table is not rows.
        if solution.verdict.sealed or (solution.verdict.proof == "tied" and repeats(dropped, entries)):
            return solution
        first = first or solution
    return first or Solution([], [], Verdict("none"), 1, left_out=problem.entries)


def repeats(group: Sequence[Entry], others: Sequence[Entry]) -> bool:
    """Whether a table only lists again, as a table of cheques may, what other tables hold."""
    sizes = [Counter(abs(entry.amount.number) for entry in entries) for entries in (group, others)]
    return not sizes[0] - sizes[1]


def _selections(problem: Problem) -> Iterator[list[Entry]]:
    """Which tables are rows, and whether lines with no date are. Single rows are never picked or dropped."""
    groups: dict[tuple[int, str], list[Entry]] = defaultdict(list)
    for entry in problem.entries:
        groups[entry.group].append(entry)
    tables = {group[0] for group in groups}
    omissions: list[set[tuple[int, str]]] = [set()]
    if 1 < len(groups) <= 5 * _MOST_GROUPS:
        rest = {group: [entry for entry in problem.entries if entry.group != group] for group in groups}
        again = {group for group in groups if repeats(groups[group], rest[group])}
        omissions += [{group for group in again if "cheques" in LABELS(group[1])}, again]
        omissions += [{group for group in groups if group[0] != table} for table in sorted(tables)[:_MOST_GROUPS]]
        if problem.paged:
            omissions += [{group for group in groups if group[0] == table} for table in sorted(tables)[:_MOST_GROUPS]]
            omissions += [{group} for group in list(groups)[:_MOST_GROUPS]]
    seen = set()
    for omitted in omissions:
        for standings in _STANDINGS:
            entries = [e for e in problem.entries if e.standing in standings and e.group not in omitted]
            key = tuple(map(id, entries))
            if entries and key not in seen:
                seen.add(key)
                yield entries


def _best(problem: Problem, entries: Sequence[Entry]) -> Solution:
    orders = order.candidates([problem.days[id(e)] for e in entries], any(entry.balance for entry in entries))
    fallback: Solution | None = None
    for scheme in signs.schemes(entries, problem.kind, problem.paged):
        solution = _under(problem, entries, scheme, orders)
        if solution.verdict.proof == "tied" and not solution.unsigned:
            return solution
        if not fallback or _merit(solution) > _merit(fallback):
            fallback = solution
    assert fallback
    polarity = -1 if problem.kind == "card" else 1
    for sequence in orders if fallback.verdict.proof != "tied" and len(entries) > 1 else ():
        ordered = [entries[at] for at in sequence]
        opening = next((f.amount.held(polarity) for f in problem.figures if f.role in ("opening", "carried")), None)
        if found := signs.by_balance(ordered, opening, polarity, problem.kind):
            verdict = _check(problem, ordered, found.moves, polarity)
            solution = Solution(ordered, found.moves, verdict, polarity, unsigned=found.unsigned)
            fallback = max(fallback, solution, key=_merit)
    return fallback


def _merit(solution: Solution) -> tuple[bool, int]:
    return solution.verdict.proof == "tied", solution.verdict.reached // 2


def _under(problem: Problem, entries: Sequence[Entry], scheme: Scheme, orders: Sequence[Sequence[int]]) -> Solution:
    """The best reading under one scheme of signs."""
    likely = 1 if scheme.absolute else signs.orientation(entries, scheme.moves, problem.kind, problem.english)
    given = {"as-printed": 1, "reversed": -1, None: 0}[problem.sign]
    # A remembered --sign must not overturn a file that names its debits and credits.
    flips = [1] if scheme.absolute else [given] if given else [likely or 1, -(likely or 1)]
    usual = -1 if problem.kind == "card" else 1
    tried = []
    for sequence, ordered in _arrangements(problem, entries, scheme, orders):
        for flip in flips:
            moves = [scheme.moves[at] * flip + 0 for at in sequence]
            for polarity in (usual, -usual):
                verdict = _check(problem, ordered, moves, polarity)
                tried.append(Solution(ordered, moves, verdict, polarity, flip < 0, unsigned=scheme.unsigned))
        tied = [solution for solution in tried if solution.verdict.proof == "tied"]
        if tied:
            chosen = _facing(problem, tied, likely)
            if chosen.reversed and likely == 1 and not given and problem.kind != "card" and chosen.polarity == 1:
                chosen = chosen._replace(sign_unsure=True)  # a bank does not print its signs backwards
            return chosen._replace(unsigned=()) if chosen.verdict.sealed or chosen.verdict.reached else chosen
    same = [solution for solution in tried if solution.reversed == tried[0].reversed]
    best = max(same, key=lambda solution: solution.verdict.reached)
    return best._replace(sign_unsure=not likely and not given)


def _arrangements(
    problem: Problem, entries: Sequence[Entry], scheme: Scheme, orders: Sequence[Sequence[int]]
) -> Iterator[tuple[Sequence[int], list[Entry]]]:
    for sequence in orders:
        yield sequence, [entries[at] for at in sequence]
    balances = [entry.balance.held(1) for entry in entries if entry.balance]
    days = [problem.days[id(entry)] for entry in entries]
    if len(balances) == len(entries) > 2 and (chain := order.chained(days, scheme.moves, balances)):
        yield chain, [entries[at] for at in chain]


def _facing(problem: Problem, tied: Sequence[Solution], likely: int) -> Solution:
    """Reversing every amount and every balance ties just as well, so the kind of account must decide."""
    first = tied[0]
    if all(solution.reversed == first.reversed for solution in tied):
        return first
    if first.verdict.closing is None:  # proved by totals, which have no sign
        return first._replace(sign_unsure=not likely)
    upright = next((solution for solution in tied if solution.polarity == 1), first)
    as_debt = next((solution for solution in tied if solution.polarity == -1), first)
    printed = (upright.verdict.opening or 0) + (upright.verdict.closing or 0)
    if upright.reversed == as_debt.reversed:  # the rows come to nothing, so the balances say nothing of their signs
        return (as_debt if problem.kind == "card" and printed > 0 else upright)._replace(sign_unsure=not likely)
    if problem.kind == "bank":
        return upright
    agree, disagree = signs.votes(upright.entries, upright.moves, problem.kind)
    lean = sum((move < 0) - (move > 0) for move in upright.moves)  # on any account, most rows are money out
    running = any(entry.balance for entry in first.entries)
    if problem.kind == "card":
        if printed > 0:  # debt, unless the rows say that this is no card after all
            # Every row that is not negative has a plus sign.
            spelt = {entry.amount.plus for entry in first.entries if entry.amount.number >= 0} == {True}
            doubtful = (lean > 0 and (running or agree > disagree + 1)) or (spelt and as_debt.reversed and lean >= 0)
            return as_debt._replace(sign_unsure=doubtful)
        # A card in credit, or one whose debt is printed negative.
        if lean > 0 and any(entry.amount.plus for entry in first.entries) and not upright.reversed:
            return upright  # every figure has its sign, and most rows are money out
        if lean * (agree - disagree) < 0 or not (lean or agree - disagree):
            return upright._replace(sign_unsure=True)
        return upright if lean + agree - disagree > 0 else as_debt
    if disagree > 2 * agree and lean <= 0:
        return as_debt if likely == (-1 if as_debt.reversed else 1) else upright._replace(sign_unsure=True)
    earned = any(
        move > 0 < signs.flow(e.description, None) for e, move in zip(upright.entries, upright.moves, strict=True)
    )
    customary = any(entry.amount.plus for entry in first.entries) or not (problem.english or problem.paged)
    return upright._replace(sign_unsure=not (running or lean > 0 or earned or customary))


def _check(problem: Problem, entries: Sequence[Entry], moves: Sequence[Decimal], polarity: int) -> Verdict:
    def name(at: int) -> str:
        entry = entries[at]
        return f"{problem.days[id(entry)][0]} {shortened(entry.description, 40)!r} ({problem.lines[entry.line].place})"

    balances = [entry.balance.held(polarity) if entry.balance else None for entry in entries]
    openings, closings = (_printed(problem, role, polarity) for role in ("opening", "closing"))
    verdict = proof.check(moves, balances, openings, closings, name)
    if verdict.proof == "none" and not any(entry.balance for entry in entries):
        due = [figure for figure in problem.figures if figure.role in ("balance", "closing") and problem.kind == "card"]
        pages = [problem.lines[entry.line].page for entry in entries]
        return totals.check(entries, moves, pages, problem.figures, due, problem.pending) or verdict
    return verdict


def _printed(problem: Problem, role: str, polarity: int) -> Printed:
    def having(figures: Sequence[Figure], *roles: str) -> list[Decimal]:
        return [figure.amount.held(polarity) for figure in figures if figure.role in roles]

    own, other = having(problem.figures, role), having(problem.elsewhere, role)
    rows = range(problem.entries[0].line, problem.entries[-1].line)
    carried = [figure for figure in problem.figures if figure.role == "carried" and figure.line not in rows]
    if not own and any((figure.line < rows.start) == (role == "opening") for figure in carried):
        # Above the first row it is the opening, unless the rows run newest first and it is the closing.
        own = having(carried, "carried") if len(carried) > 1 or having(problem.figures, "opening", "closing") else []
    # A total may be the closing, unless the one account on the page has a balance to be that.
    balances = set(having(problem.figures, "balance")) - {*having(problem.figures, "opening"), Decimal(0)}
    summed = role == "closing" and problem.paged and (problem.elsewhere or not balances)
    loose = ("carried", "balance", "total") if summed else ("carried", "balance")
    possible = having(problem.figures, *loose)
    if not having(problem.figures, "opening", "closing"):
        # Among many unnamed balances some pair would tie by chance, so only the outermost count.
        unnamed = having(problem.figures, "carried", "balance")
        possible = (
            unnamed[:1] if role == "opening" else unnamed[1:2] + unnamed[-1:] + having(problem.figures, *loose[2:])
        )
    return Printed(own + other if own else [], possible + other)
