"""The rules between entries: a reversal mirrors its original, once, and a settlement pays no more than is open."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from oled_bean import money
from oled_bean.plugins import records
from oled_bean.plugins.records import AnyTransaction, Fault, Line, Setup, lines_of, name_of, target_of

Owed = dict[tuple[str, str], Decimal]  # by account and currency; a payable is negative


def faults(entries: Sequence[AnyTransaction], setup: Setup) -> Iterator[tuple[AnyTransaction, Fault]]:
    """Where two entries clash, the later one in `entries` is blamed."""
    linked = [entry for entry in entries if ("reverses" in entry.meta or "settles" in entry.meta) and target_of(entry)]
    if not linked:
        return
    named = by_name(entries)
    reversed_by: dict[int, AnyTransaction] = {}
    families: dict[int, list[AnyTransaction]] = defaultdict(list)
    for entry in linked:
        relation, name = target_of(entry) or ("", "")
        target = named.get(name)
        if target is None or target is entry:
            yield entry, Fault("unknown_entry", f"it {relation} {name}, but there is no such entry")
            continue
        if entry.date < target.date:
            yield entry, Fault("before_target", f"it is dated before {name} of {target.date}, which it {relation}")
        if relation == "settles":
            found = _settlement_faults(entry, target, setup)
        else:
            found = _reversal_faults(entry, target, reversed_by.setdefault(id(target), entry))
        yield from ((entry, fault) for fault in found)
        root = root_of(entry, named)
        families[id(root)] = [*(families[id(root)] or [root]), entry]
    for root, *later in families.values():
        if any("settles" in entry.meta for entry in later):
            yield from ((later[-1], fault) for fault in _overpaid(root, later, setup))


def by_name(entries: Iterable[AnyTransaction]) -> dict[str, AnyTransaction]:
    return {name: e for e in entries for name in (e.meta.get("id"), e.meta.get("journal")) if isinstance(name, str)}


def root_of(entry: AnyTransaction, named: dict[str, AnyTransaction]) -> AnyTransaction:
    """The entry that began a chain of settlements and reversals."""
    seen = set()
    while (target := target_of(entry)) and target[1] in named and target not in seen:
        seen.add(target)
        entry = named[target[1]]
    return entry


def item_lines(entry: AnyTransaction, setup: Setup) -> list[Line]:
    """Its lines on receivables and payables."""
    return [line for line in lines_of(entry) if setup.keeps_open_items(line.account)]


def owed(entries: Iterable[AnyTransaction], setup: Setup) -> Owed:
    sums: Owed = {}
    for line in (line for entry in entries for line in item_lines(entry, setup)):
        key = line.account, line.currency
        sums[key] = money.total((sums.get(key, money.ZERO), line.number))
    return sums


def still_open(item: AnyTransaction, family: Sequence[AnyTransaction], setup: Setup) -> Owed:
    """What is left of an invoice or a bill after the entries that answer it."""
    left = owed([item, *(entry for entry in family if target_of(entry))], setup)
    return {key: left[key] for key, number in owed([item], setup).items() if number}


def unpayable(item: AnyTransaction, setup: Setup) -> Fault | None:
    """Why the entry is nothing that could be settled."""
    if target_of(item):
        return Fault("not_an_item", f"{name_of(item)} is itself a settlement or a reversal; name the invoice or bill")
    if not any(owed([item], setup).values()):
        how = "an account is one by its name, or by `open_items: true` in the scenario"
        return Fault("not_an_item", f"{name_of(item)} has no line on a receivable or payable ({how})")
    return None


def _reversal_faults(entry: AnyTransaction, original: AnyTransaction, first: AnyTransaction) -> Iterator[Fault]:
    name = name_of(original)
    if first is not entry:
        yield Fault("already_reversed", f"{name} has been reversed already, by {name_of(first)}")
    if records.CLOSES_PERIOD in original.meta:
        yield Fault("closing_entry", f"{name} closed a period, and cannot be reversed")
    mirror = Counter(line._replace(number=line.number.copy_negate()) for line in lines_of(original))
    if Counter(lines_of(entry)) != mirror:
        yield Fault("not_a_mirror", f"it reverses {name}, but is not its exact mirror")


def _settlement_faults(entry: AnyTransaction, item: AnyTransaction, setup: Setup) -> Iterator[Fault]:
    name, due, paid = name_of(item), owed([item], setup), owed([entry], setup)
    if fault := unpayable(item, setup):
        yield fault
    elif not any(number * due.get(key, 0) < 0 for key, number in paid.items()):
        wanted = " or ".join(f"{'credit' if n > 0 else 'debit'} {key[0]} in {key[1]}" for key, n in due.items() if n)
        yield Fault("settles_nothing", f"to settle {name} it must {wanted}")
    else:
        theirs, ours = records.counterparty_of(lines_of(item)), records.counterparty_of(lines_of(entry))
        if theirs and ours != theirs:
            yield Fault("wrong_counterparty", f"{name} is with counterparty {theirs}, and its settlement must be too")
        branches = {line.branch for line in item_lines(item, setup)}
        if None not in branches and any(line.branch not in branches for line in item_lines(entry, setup)):
            named = ", ".join(sorted(map(str, branches)))
            yield Fault("wrong_branch", f"{name} is in branch {named}, and its settlement must be too")


def _overpaid(item: AnyTransaction, later: Sequence[AnyTransaction], setup: Setup) -> Iterator[Fault]:
    left, before = owed([item, *later], setup), owed([item, *later[:-1]], setup)
    for key, number in owed([item], setup).items():
        if left[key] * number >= 0:
            continue
        if "reverses" in later[-1].meta and later[-1].meta["reverses"] in by_name([item]):
            yield Fault(
                "has_settlements", f"{name_of(item)} has been paid in part or whole; reverse the payments first"
            )
        else:
            taken, was_open = abs(left[key] - before[key]), max(before[key] * (1 if number > 0 else -1), money.ZERO)
            was = money.padded(was_open, key[1])
            yield Fault("over_settled", f"it settles {taken} {key[1]}, but {name_of(item)} has only {was} open")
