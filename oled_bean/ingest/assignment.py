"""Mending a first, greedy pairing of rows with postings, both given by position."""

from collections import defaultdict
from collections.abc import Callable


def shift_chains(edges: list[tuple[int, int]], taken: dict[int, int], is_due: Callable[[int, int], bool]) -> None:
    """A daily coffee that two formats date a day apart pairs off by one, and strands a row at each end.

    `edges` are rows and their candidates, and `taken` gives each candidate its row. A chain from a stranded row ends
    only at a candidate for which `is_due` says that one of the two must have a partner.
    """
    options: dict[int, list[int]] = defaultdict(list)
    for row, at in edges:
        options[row].append(at)
    # What earlier searches walked in vain is walked again only for a row that a free candidate there would suit.
    walked: set[int] = set()
    unsuited: set[int] = set()
    for start in sorted(options.keys() - set(taken.values())):
        if any(is_due(start, at) for at in unsuited):
            walked, unsuited = set(), set()
        came_by: dict[int, tuple[int, int | None]] = {}  # candidate → the row that wants it, and the one that row has
        queue: list[tuple[int, int | None]] = [(start, None)]
        free = None
        for row, has in queue:
            for at in options[row]:
                if at not in came_by and at not in walked and free is None:
                    came_by[at] = (row, has)
                    if at in taken:
                        queue.append((taken[at], at))
                    elif is_due(start, at):
                        free = at
        if free is None:
            walked.update(came_by)
            unsuited.update(at for at in came_by if at not in taken)
        while free is not None:
            taken[free], free = came_by[free]


def displace_both(
    edges: list[tuple[int, int]], taken: dict[int, int], rows: set[int], candidates: set[int]
) -> dict[int, int]:
    """Those rows and candidates get a partner if they can, at the cost of others. No pair is added."""
    taken = _displace([(at, row) for row, at in edges], taken, candidates)
    by_row = _displace(edges, {row: at for at, row in taken.items()}, rows)
    return {at: row for row, at in by_row.items()}


def _displace(edges: list[tuple[int, int]], partners: dict[int, int], needed: set[int]) -> dict[int, int]:
    """Find each needed one a partner, by moving others along until one that is not needed goes without."""
    options: dict[int, list[int]] = defaultdict(list)
    for one, partner in edges:
        options[one].append(partner)
    holders = {partner: one for one, partner in partners.items()}
    hopeless: set[int] = set()  # needed ones that can only move one another along
    for start in sorted((needed & options.keys()) - partners.keys()):
        moves: dict[int, tuple[int, int] | None] = {start: None}  # who gives way → who takes its partner, and which
        queue = [start]
        for one in queue:
            if one not in needed:
                while move := moves[one]:
                    one, holders[move[1]] = move[0], move[0]
                break
            for partner in options[one]:
                if partner in holders and holders[partner] not in moves and holders[partner] not in hopeless:
                    moves[holders[partner]] = (one, partner)
                    queue.append(holders[partner])
        else:
            hopeless.update(moves)
    return {one: partner for partner, one in holders.items()}
