"""Rows that cite a file. They are a statement arriving in parts, and are posted just as the reader's would be."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from oled_bean.books import asking, names, statements
from oled_bean.books.files import File
from oled_bean.books.statements import Covered
from oled_bean.config import Config
from oled_bean.contract.manual import Earlier
from oled_bean.ingest import balances, candidates, drop, matching, posting
from oled_bean.ingest.manual import cited, coverage, loose, resends, workspace
from oled_bean.ingest.manual.cited import Cited
from oled_bean.ingest.manual.crossings import Crossings
from oled_bean.ingest.manual.items import Refused
from oled_bean.ingest.manual.lines import Landed, Line, Tally, earlier, figures, with_ids
from oled_bean.ingest.manual.resolve import priced
from oled_bean.ingest.manual.sides import Sides
from oled_bean.redact import is_masked
from oled_bean.store.change import Change
from oled_bean.store.model import Transaction

_OPENING_NOTE = "taken as the statement's opening balance"


class FileRows:
    def __init__(self, change: Change, config: Config, sides: Sides, file: File, tally: Tally) -> None:
        self._change, self._index, self._config = change, change.index, config
        self._sides, self._file, self._tally = sides, file, tally
        self._found = workspace.findings(config, file.id)
        self._records = {covered[1:3]: covered for covered in statements.of_file(change.index, file.id)}
        self._was: dict[int, Earlier] = {}

    def post(self, lines: Sequence[Line]) -> None:
        lines = self._led_by_their_statements(lines)
        openings = {line.statement: line for line in lines if self._is_opening(line)}
        for line in lines:
            if self._is_opening(line) and openings[line.statement] is not line:
                self._tally.refused[line.at] = Refused(f"a later row gives another opening for {line.own.account}")
        sent = cited.rows(self._index, self._file.id)
        fresh = self._without_resends([line for line in lines if not self._is_opening(line)], sent)
        if self._was:
            sent = cited.rows(self._index, self._file.id)
        numbers = self._numbers(fresh, sent)
        groups: dict[tuple[str, str], list[Line]] = defaultdict(list, {key: [] for key in openings})
        for line in with_ids(self._index, fresh):
            groups[line.statement].append(line)
        for key, group in groups.items():
            if not self._sides.holds_money(key[0]):
                loose.write(self._change, self._config, group, self._tally, numbers)
            else:
                kept = [row for row in sent if (row.account, row.currency) == key]
                self._post_statement(key, group, openings.get(key), kept, numbers)
        for at, was in self._was.items():
            if at in self._tally.refused:  # the row that it replaces is gone already, so the whole change must go
                raise self._tally.refused[at]
            self._tally.add(self._tally.landed[at]._replace(outcome="corrected", was=was))

    def _led_by_their_statements(self, lines: Sequence[Line]) -> list[Line]:
        """A transfer names two of the user's accounts. The statement's own is the one that its other rows use."""
        uses = Counter(part.account for line in lines for part in line.postings)
        chart, own = self._sides.chart, {account for account, _ in self._records}
        kinds = {"liability" if found.kind == "card" else "asset" for found in self._found}
        rank = {
            account: (
                self._sides.holds_money(account),
                account in own,
                count,
                any(found.account == account for found in self._found),
                chart.type_of(account) in kinds,
            )
            for account, count in uses.items()
        }

        def lead(line: Line) -> Line:
            parts = line.postings
            led = line.led_by(max(range(len(parts)), key=lambda at: (rank[parts[at].account], parts[at].number < 0)))
            return priced(led, chart.roots.equity) if line.item.linked else led

        return [lead(line) for line in lines]

    def _is_opening(self, line: Line) -> bool:
        against_opening = line.postings[-1].account.startswith(self._sides.chart.system(names.OPENING))
        return against_opening and len(line.postings) == 2 and self._sides.holds_money(line.own.account)

    def _without_resends(self, lines: list[Line], sent: list[Cited]) -> list[Line]:
        """The rows to post: new ones, and corrections, whose earlier versions are taken out here."""
        resent = resends.find(lines, sent, closed=self._file.status == "ingested")
        fresh = []
        for line in lines:
            if row := resent.again.get(line.at):
                fresh += self._resent(line, row)
            elif line.id and self._index.transaction(line.id):
                self._tally.refused[line.at] = loose.id_in_use(line.id)
            elif (row := resent.perhaps.get(line.at)) and isinstance(row.entry, Transaction):
                fresh.append(line._replace(lookalike=row.entry))
            else:
                fresh.append(line)
        return fresh

    def _resent(self, line: Line, row: Cited) -> list[Line]:
        record = self._records.get((row.account, row.currency))
        is_open = self._file.status != "ingested" and not (record and record.tied)
        if not isinstance(row.entry, Transaction):
            if is_open and not row.shared:  # deleted in order to be sent again
                self._change.remove(row.entry)
                return [line]
            self._tally.add(Landed(line, "deleted", None, note="it was deleted on purpose, and stays deleted"))
            return []
        entry = self._index.entry(row.entry.key) if self._was or row.shared else row.entry
        if not isinstance(entry, Transaction):
            return [line]
        sent_alike = entry.id.endswith(line.mark)
        moved = line.own.account != row.account and all(part.account != row.account for part in line.postings)
        recast = not (sent_alike or row.shared or line.unsorted) and figures(line.postings) != figures(entry.postings)
        if line.own.number == row.amount and not (is_open and (moved or recast)):
            if is_open:
                self._renumber(entry, row, line)
            self._tally.add(Landed(line, "duplicate", entry.id))
            return []
        if record and record.tied:
            self._tally.refused[line.at] = coverage.refusal(record)
            return []
        self._was[line.at] = earlier(entry, row.position)
        if is_masked(line.item.description) and not row.shared:
            line = line._replace(item=line.item._replace(description=entry.narration))
        gone = drop.withdraw(self._change, self._file.id, [entry])
        if gone and sent_alike and not row.shared:
            line = _keeping_edits(line._replace(id=entry.id), entry, self._sides)
        return [line._replace(item=line.item._replace(row=row.source.row)) if line.item.row is None else line]

    def _renumber(self, entry: Transaction, row: Cited, line: Line) -> None:
        place = line.item.page, line.item.row
        if line.item.row is not None and place != row.source[2:4]:
            part, moved = entry.postings[row.position], row.source._replace(page=place[0], row=line.item.row)
            sources = [moved if source == row.source else source for source in statements.sources(part.meta)]
            self._change.replace(entry.with_posting(row.position, statements.with_sources(part, sources)))

    def _numbers(self, lines: list[Line], sent: list[Cited]) -> dict[int, int]:
        """Rows that came without a number are counted on from the last."""
        last = max((row.source.row for row in sent), default=0)
        return {line.at: last + n if line.item.row is None else line.item.row for n, line in enumerate(lines, 1)}

    def _post_statement(
        self, key: tuple[str, str], lines: list[Line], opening: Line | None, kept: list[Cited], numbers: dict[int, int]
    ) -> None:
        record = self._records.get(key)
        by_reader = (covered for covered in self._records.values() if covered.tied and covered.layout)
        if proof := record if record and record.tied else None if record else next(by_reader, None):
            self._refuse_all(proof, lines, opening)
            return
        proofs = coverage.Proofs(self._index)
        found = workspace.finding_for(self._found, *key)
        first = (opening or lines[0]).date
        base = record or Covered(self._file.id, *key, first, first)
        since = opening.date if opening else base.start if base.opening is not None else None
        if opening:
            base = base._replace(opening=opening.own.number)

        def spanning(lines: list[Line]) -> Covered:
            dates = [row.source.date for row in kept] + [line.date for line in lines]
            known = found._replace(start=base.start, end=base.end) if base.layout else found
            covered = coverage.spanning(base, dates, since, known, proofs)._replace(rows=len(dates))
            return covered._replace(firm_start=base.firm_start, firm_end=base.firm_end) if base.layout else covered

        crossings = Crossings(self._change, proofs)
        covered = spanning(lines)
        lines = self._admitted(covered, [crossings.routed(line, covered) for line in lines], proofs)
        if not lines and not opening:
            return
        given = {position: line.given(numbers[line.at]) for position, line in enumerate(lines)}
        posted = posting.post(self._change, self._config, spanning(lines), [line.row for line in lines], given)
        ids = {line.at: id for line, id in zip(lines, posted.ids, strict=True)}
        ids |= crossings.join(ids)
        for line, outcome in zip(lines, posted.outcomes, strict=True):
            self._tally.add(Landed(line, outcome, ids[line.at]))
        if opening:
            self._report_opening(opening, record)
        for account in {part.account for line in lines for part in line.postings[1:]}:
            if self._sides.holds_money(account):
                balances.rebalance(self._change, account)

    def _admitted(self, covered: Covered, lines: list[Line], proofs: coverage.Proofs) -> list[Line]:
        """A row that would post inside a proved period, on any of its accounts, has to claim a posting there."""
        inside: dict[int, Covered] = {}
        for position, line in enumerate(lines):
            date = min(max(line.date, covered.start), covered.end)
            for part in line.postings:
                proof = proofs.at(part.account, part.currency, date)
                if proof and not (part is line.own and coverage.has_part_of(proof, date)):
                    inside[position] = proof
        if inside:
            found = candidates.near(self._index, covered, set())
            claims = matching.match(self._index, covered, [line.row for line in lines], found)
            for position in inside.keys() - claims.sure.keys() - claims.settled.keys():
                self._tally.refused[lines[position].at] = coverage.refusal(inside[position])
        return [line for line in lines if line.at not in self._tally.refused]

    def _refuse_all(self, proof: Covered, lines: list[Line], opening: Line | None) -> None:
        if opening and opening.own.number == proof.opening:
            self._report_opening(opening, proof)
        elif opening:
            lines = [opening, *lines]
        for line in lines:
            self._tally.refused[line.at] = coverage.refusal(proof)

    def _report_opening(self, line: Line, before: Covered | None) -> None:
        """Its entry is the account's one opening entry, which a statement that continues another does not need."""
        marked = self._index.marked("balancing", before.account if before else line.own.account)
        id = next((entry.id for entry in marked if isinstance(entry, Transaction) and "opening" in entry.tags), None)
        landed = Landed(line, "posted", id, note=_OPENING_NOTE)
        if before and before.opening == line.own.number:
            landed = landed._replace(outcome="duplicate")
        elif before and before.opening is not None:
            own, other = line.postings
            old = (own._replace(number=before.opening), other._replace(number=-before.opening))
            landed = landed._replace(outcome="corrected", was=earlier(Transaction(line.date, "", old)))
        self._tally.add(landed)


def _keeping_edits(line: Line, entry: Transaction, sides: Sides) -> Line:
    """Only the amount is corrected, so a category that was chosen since stays."""
    if len(entry.postings) != 2 or len(line.postings) != 2 or asking.questions_on(entry):
        return line
    category = next((part.account for part in entry.postings if part.account != line.own.account), line.own.account)
    if sides.chart.type_of(category) not in ("income", "expense"):
        return line
    return line._replace(postings=(line.own, line.postings[1]._replace(account=category)), unsorted=False)
