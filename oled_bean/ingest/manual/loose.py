"""Rows that belong to no statement: cash, or something that the user only mentioned."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from oled_bean.books import statements
from oled_bean.books.statements import Covered, Source
from oled_bean.config import Config
from oled_bean.ingest import balances, candidates, dating, matching, posting
from oled_bean.ingest.manual import coverage
from oled_bean.ingest.manual.items import Refused
from oled_bean.ingest.manual.lines import Landed, Line, Tally, earlier, figures, with_ids
from oled_bean.ingest.manual.resolve import priced
from oled_bean.ingest.manual.sides import Sides
from oled_bean.store.change import Change
from oled_bean.store.index import Index
from oled_bean.store.model import Transaction


def post(change: Change, config: Config, sides: Sides, lines: Sequence[Line], tally: Tally) -> None:
    index, proofs = change.index, coverage.Proofs(change.index)
    groups: dict[tuple[str, str], list[Line]] = defaultdict(list)
    for line in lines:
        line = _led(line, sides, proofs)
        if line.item.linked and line.item.group:
            line = line._replace(id=dating.derived_id(line.item.group))
        if line.id and (entry := index.transaction(line.id)):
            _resent(change, line, entry, tally)
        else:
            groups[line.statement].append(line)
    admitted = [_admitted(index, group, proofs, tally) for group in groups.values()]
    for group in admitted:
        if group:
            write(change, config, with_ids(index, _with_lookalikes(index, group)), tally, {})
    touched = {(part.account, part.currency) for group in admitted for line in group for part in line.postings}
    for account in {account for account, currency in touched if proofs.statements(account, currency)}:
        balances.rebalance(change, account)


def write(change: Change, config: Config, lines: Sequence[Line], tally: Tally, numbers: Mapping[int, int]) -> None:
    """Add rows that are all led by one account. Those of a file have their `numbers` in it."""
    writer = posting.Writer(change, config, _period(lines))
    for line in lines:
        item = line.item
        source = Source(item.file, item.date, item.page, numbers[line.at]) if item.file else None
        tally.add(Landed(line, "posted", writer.draft(line.row, source, line.given(), None)))
    change.add_all(writer.drafts)


def id_in_use(id: str) -> Refused:
    return Refused(f"{id} is the id of a different transaction", "leave id out, or use `oled transactions update`")


def _led(line: Line, sides: Sides, proofs: coverage.Proofs) -> Line:
    """The account that a statement might have the row on comes first."""

    def rank(at: int) -> tuple[bool, bool, bool]:
        part = line.postings[at]
        covered = any(other.holds(line.date) for other in proofs.statements(part.account, part.currency))
        return sides.holds_money(part.account), covered, part.number < 0

    led = line.led_by(max(range(len(line.postings)), key=rank))
    return priced(led, sides.chart.roots.equity) if line.item.linked else led


def _resent(change: Change, line: Line, entry: Transaction, tally: Tally) -> None:
    """A row with an id is known by it."""
    is_ours = not any(statements.sources(part.meta) for part in entry.postings)
    has_amount = any(part[:3] == line.own[:3] for part in entry.postings)
    same_title = (entry.date, entry.narration) == (line.date, line.item.description)
    if has_amount and (not is_ours or (same_title and line.unsorted)):
        tally.add(Landed(line, "duplicate", entry.id))
    elif not same_title or not is_ours:
        tally.refused[line.at] = id_in_use(entry.id)
    elif figures(line.postings) == figures(entry.postings):
        tally.add(Landed(line, "duplicate", entry.id))
    else:
        postings = line.postings
        if line.unsorted and len(entry.postings) == 2:
            postings = (line.own, entry.postings[1]._replace(number=-line.own.number, currency=line.own.currency))
        change.replace(entry._replace(postings=postings))
        tally.add(Landed(line, "corrected", entry.id, earlier(entry)))


def _admitted(index: Index, lines: list[Line], proofs: coverage.Proofs, tally: Tally) -> list[Line]:
    """What a statement has already is not added again, and what a proved one lacks is refused."""
    known = proofs.statements(*lines[0].statement)
    inside = [line for line in lines if any(covered.holds(line.date) for covered in known)]
    if inside:
        period = _period(inside)
        period = period._replace(start=period.start - coverage.WEEK, end=period.end + coverage.WEEK, layout="typed")
        found = [candidate for candidate in candidates.near(index, period, set()) if candidate.files]
        for position, candidate in matching.match(index, period, [line.row for line in inside], found).sure.items():
            if isinstance(candidate.entry, Transaction):
                tally.add(Landed(inside[position], "duplicate", candidate.entry.id))
    left = []
    for line in lines:
        proved = (proofs.at(part.account, part.currency, line.date) for part in line.postings)
        if line.at in tally.landed:
            continue
        if proof := next(filter(None, proved), None):
            tally.refused[line.at] = coverage.refusal(proof)
        else:
            left.append(line)
    return left


def _with_lookalikes(index: Index, lines: list[Line]) -> list[Line]:
    """With no file and no id, nothing tells a second coffee from a batch sent twice; so it posts, with a question."""
    account = lines[0].own.account
    wanted = {(str(line.date), str(line.own.number)) for line in lines if not line.id}
    period = _period(lines)
    query = "SELECT date, number, entry FROM postings WHERE account = ? AND date BETWEEN ? AND ?"
    there: dict[tuple[str, str, str], list[Transaction]] = defaultdict(list)
    for date, number, key in index.sql(query, account, str(period.start), str(period.end)):
        if (date, number) in wanted and isinstance(entry := index.entry(key), Transaction):
            there[date, number, entry.narration].append(entry)
    if not there:
        return lines
    twins = (there.get((str(line.date), str(line.own.number), line.item.description)) for line in lines)
    return [line._replace(lookalike=twin.pop()) if twin else line for line, twin in zip(lines, twins, strict=True)]


def _period(lines: Sequence[Line]) -> Covered:
    dates = [line.date for line in lines]
    return Covered("", *lines[0].statement, min(dates), max(dates))
