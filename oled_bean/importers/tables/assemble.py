"""One account's entries, and the text around them, into a statement with its proof and its doubt."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.errors import InputRequired
from oled_bean.importers import amounts, currencies, date_order, dates
from oled_bean.importers.date_order import Calendar, Clues
from oled_bean.importers.document import Document
from oled_bean.importers.statement import Hints, Kind, Row, Statement
from oled_bean.importers.tables import doubts, identity, period
from oled_bean.importers.tables.accounts import Part
from oled_bean.importers.tables.columns import Columns
from oled_bean.importers.tables.entries import DATED, SAME_DAY, Entry
from oled_bean.importers.tables.figures import Figure
from oled_bean.importers.tables.identity import Mention
from oled_bean.importers.tables.period import Period
from oled_bean.importers.tables.solve import Problem, Solution, repeats, solve
from oled_bean.importers.vocabulary import FLOW
from oled_bean.money import ZERO, total

_MOST_CONTEXT = 600
_THREE_DECIMALS = re.compile(r"\d\.\d{3}(?![\d.])")


class File(NamedTuple):
    """What all the statements of a file share."""

    document: Document
    columns: Mapping[int, Columns]  # by table
    hints: Hints
    context: Sequence[int]  # the lines that are not rows
    figures: Sequence[Figure]
    numbers: Sequence[Mention]
    periods: Sequence[tuple[int, Period]]
    language: str
    mark: str

    def texts(self, lines: Sequence[int]) -> list[str]:
        return [cell.text for at in lines[:_MOST_CONTEXT] for cell in self.document.lines[at].cells]


class Assembled(NamedTuple):
    statement: Statement
    doubt: InputRequired | None
    sealed: bool


def assemble(file: File, part: Part, alone: bool) -> Assembled:
    document, hints = file.document, file.hints
    context = [at for at in file.context if at in part.lines]
    figures = [figure for figure in file.figures if figure.line in part.lines]
    described = _describe(file, part, context, figures)
    clues = _clues(file, part, context, described)
    settled = [entry for entry in part.entries if not entry.pending]
    stamps = [entry.stamp for entry in settled if entry.stamp]
    calendar, date_doubt = date_order.choose(stamps, clues, hints.date_order)
    long = calendar.start and calendar.end and (calendar.end - calendar.start).days > 366
    if (long or not calendar.end) and not all(stamp.has_year for stamp in stamps):
        cause = "the dates have no year, and no period settles it"
        date_doubt = doubts.about_file(cause, "download it with full dates, or for a year at most")
        calendar = calendar._replace(end=calendar.end or datetime.date.today())
    days = _days(settled, calendar)
    newest = max((day for day, _ in days.values()), default=datetime.date.min)
    if not document.is_page and not all(entry.unbooked for entry in settled):
        settled = [e for e in settled if not e.unbooked or e.balance or (newest - days[id(e)][0]).days > 14]
    elsewhere = [] if alone else [figure for figure in file.figures if figure.line not in part.lines]
    kind = hints.kind or described.kind
    english = file.language in ("en", "")
    pending = total(abs(entry.amount.number) for entry in part.entries) - total(abs(e.amount.number) for e in settled)
    problem = Problem(
        settled, days, figures, elsewhere, document.lines, kind, hints.sign, english, document.is_page, pending
    )
    solution = solve(problem)
    if solution.verdict.proof == "failed" and any(entry.pending and entry.balance for entry in part.entries):
        # Some wallets call a row pending although their running balance has taken it in.
        taken = [entry for entry in part.entries if not entry.pending or (entry.balance and entry.stamp)]
        again = solve(problem._replace(entries=taken, days=_days(taken, calendar)))
        if again.verdict.proof == "tied":
            settled, days, solution = taken, _days(taken, calendar), again
    verdict = solution.verdict
    rows = list(_rows(document, solution, days))
    start, end = _period(calendar, clues, rows)
    statement = described._replace(
        rows=rows,
        proof=verdict.proof,
        kind=hints.kind or _kind(kind, solution),
        start=start,
        end=end,
        opening=verdict.opening,
        closing=verdict.closing,
        failure=verdict.failure,
        pending=len(part.entries) - len(settled),
    )
    doubt = next(_doubts(file, statement, solution, figures, calendar, clues), None)
    return Assembled(statement, date_doubt or doubt, verdict.sealed)


def quiet(file: File) -> Statement | None:
    """A period in which nothing happened: it closes as it opened, and no total says otherwise."""
    ends = [{f.amount for f in file.figures if f.role == role} for role in ("opening", "closing")]
    if len(ends[0]) != 1 or ends[0] != ends[1] or any(f.role == "total" and f.amount.number for f in file.figures):
        return None
    part = Part([], range(len(file.document.lines)))
    described = _describe(file, part, file.context, file.figures)
    clues = _clues(file, part, file.context, described)
    calendar, doubt = date_order.choose([stamp for stamp in clues.period if stamp], clues, file.hints.date_order)
    if doubt or not clues.period[1] or not calendar.end:
        return None
    kind = file.hints.kind or described.kind
    balance = ends[0].pop().held(-1 if kind == "card" else 1) + 0
    return described._replace(
        proof="tied", kind=kind, start=calendar.start, end=calendar.end, opening=balance, closing=balance
    )


def _describe(file: File, part: Part, context: Sequence[int], figures: Sequence[Figure]) -> Statement:
    lines = file.document.lines
    first = part.entries[0].line if part.entries else len(lines)
    near, everywhere = file.texts(context), file.texts(file.context)
    # A printed statement with no running balance is as likely a card's as a bank's.
    leniently = file.document.is_page and bool(part.entries) and not any(entry.balance for entry in part.entries)
    kind = identity.kind(near, False) or identity.kind(everywhere, leniently)
    before = [mention for mention in file.numbers if mention.line < first and mention.line in part.lines]
    mentions = before[-1:] if part.lines.start or len(part.lines) < len(lines) else before[:1]
    mentions += [mention for mention in file.numbers if mention.line in part.lines]
    column = part.entries[0].account if part.entries else None
    number = column if column and sum(map(str.isdigit, column)) >= 4 else None
    number = number or (mentions[0].value if mentions else identity.unlabelled_number(near, kind))
    country = identity.country([lines[at].text for at in file.context[:_MOST_CONTEXT]], number)
    units = [entry.unit for entry in part.entries if entry.unit]
    if not set(units) & currencies.CODES:
        labelled = [figure.amount.unit or currencies.unit_in(figure.label) for figure in figures]
        units += filter(None, [identity.stated_unit(lines, context[:_MOST_CONTEXT]), *labelled])
    ranked = [unit for unit, _ in Counter(units).most_common()]
    sign = next((unit for unit in ranked if unit not in currencies.CODES), None)
    code = next((unit for unit in ranked if unit in currencies.CODES), None)
    currency = code or (currencies.in_country(sign, country) if sign else None)
    summary = max((f.line for f in figures if f.role == "opening" and f.line < first), default=first)
    heading = [at for at in context if at < first]
    nearest = file.texts([at for at in heading[::-1] if at < summary] if len(part.lines) < len(lines) else heading)
    institution = identity.institution(
        tuple(file.texts([at for at in file.context[:60] if at < first])), tuple(everywhere)
    )
    product = None if kind == "card" else identity.product([column or "", *nearest])
    return Statement(
        [],
        "none",
        kind,
        currency,
        None if code else sign,
        country,
        institution,
        number,
        product,
    )


def _clues(file: File, part: Part, context: Sequence[int], described: Statement) -> Clues:
    lines = file.document.lines
    labelled = period.labelled(lines, context[:_MOST_CONTEXT])
    if part.lines.start:
        labelled += period.labelled(lines, file.context[:80])
    own_first = sorted(file.periods, key=lambda item: item[0] not in part.lines)
    stamps = [entry.stamp for entry in part.entries if entry.stamp]
    return period.clues(
        [found for _, found in own_first], labelled, file.texts(file.context), stamps, file.document.is_page
    )._replace(
        second=[(entry.stamp, entry.posted) for entry in part.entries if entry.stamp and entry.posted],
        language=file.language,
        country=described.country,
        currency=described.currency or described.currency_sign,
        one_period=file.document.is_page,
    )


def _days(entries: Sequence[Entry], calendar: Calendar) -> dict[int, tuple[datetime.date, datetime.date | None]]:
    known = {stamp: calendar.date(stamp) for stamp in {s for entry in entries for s in (entry.stamp, entry.posted)}}
    # Interest and fees with no date of their own are charged as the period ends.
    last = max(filter(None, known.values()), default=datetime.date.min)
    last = calendar.end if calendar.end and 0 <= (calendar.end - last).days <= 45 else last
    return {id(entry): (known[entry.stamp] or last, known[entry.posted]) for entry in entries}


def _rows(
    document: Document, solution: Solution, days: Mapping[int, tuple[datetime.date, datetime.date | None]]
) -> Iterator[Row]:
    tied = solution.verdict.proof == "tied"
    running = solution.verdict.opening or ZERO
    for entry, move in zip(solution.entries, solution.moves, strict=True):
        day, posted = days[id(entry)]
        running += move
        if move:
            yield Row(
                day,
                move,
                entry.description,
                posted if posted != day else None,
                running if tied and entry.balance else None,
                entry.counterparty,
                entry.reference,
                document.lines[entry.line].page,
                entry.foreign and (entry.foreign[0].copy_sign(move), entry.foreign[1]),
            )


def _period(calendar: Calendar, clues: Clues, rows: Sequence[Row]) -> tuple[datetime.date | None, datetime.date | None]:
    """As printed, unless the rows belie it."""
    start, end = calendar.start, calendar.end if clues.period[1] else None
    if end and any(min(row.date, row.posted or row.date) > end for row in rows):
        return None, None
    if start and sum(max(row.date, row.posted or row.date) < start for row in rows) > len(rows) / 2:
        return None, end
    return start, end


def _kind(kind: Kind | None, solution: Solution) -> Kind | None:
    verdict = solution.verdict
    if kind == "card" and verdict.proof == "tied" and solution.polarity > 0 and not solution.sign_unsure:
        # Unmarked balances that rise with its credits are no card's, whatever the page advertises.
        rising = min(verdict.opening or 0, verdict.closing or 0) > 0 and verdict.opening != verdict.closing
        return "bank" if rising else kind
    if kind:
        return kind
    repaid = (
        move > 0 and "repayment" in FLOW(e.description)
        for e, move in zip(solution.entries, solution.moves, strict=True)
    )
    if solution.verdict.proof == "tied" and solution.verdict.closing is not None:
        return "card" if solution.polarity < 0 else "bank" if solution.verdict.closing >= 0 else None
    return "card" if solution.reversed or any(repaid) else None


def _doubts(
    file: File, statement: Statement, solution: Solution, figures: Sequence[Figure], calendar: Calendar, clues: Clues
) -> Iterator[InputRequired]:
    document, entries = file.document, solution.entries
    lines, tied = document.lines, statement.proof == "tied"
    if not statement.rows or statement.proof == "failed":
        return
    if not _covers_the_page(solution, figures):
        skipped = [entry for entry in solution.left_out if entry.standing <= SAME_DAY and entry.amount.number]
        if document.is_page or solution.verdict.sealed:
            skipped = [
                e for e in skipped if e.standing == DATED or e.balance or dates.parse(lines[e.line].cells[0].text)
            ]
        if skipped and not repeats(skipped, entries):
            yield doubts.about_line(lines[skipped[0].line], "looks like a transaction, but was left out", len(skipped))
    if solution.unsigned:
        yield doubts.about_line(
            lines[solution.unsigned[0]], "does not say which way the money went", len(solution.unsigned)
        )
    if not tied and not document.is_page:
        undated = [entry for entry in entries if entry.standing and entry.amount.number]
        if undated:
            yield doubts.about_line(lines[undated[0].line], "has an amount but no date", len(undated))
        if odd := [entry for entry in entries if entry.odd_status and entry.amount.number]:
            problem = "has a status that does not say whether it went through, and no balance shows it"
            yield doubts.about_line(lines[odd[0].line], problem, len(odd))
    for at, columns in file.columns.items():
        if columns.rival is not None and _rival_stands(document, at, columns.rival, solution):
            names = [document.tables[at].headings[c] or f"column {c + 1}" for c in (columns.money[0], columns.rival)]
            yield doubts.about_file(
                f"no balance shows whether {names[0]!r} is the whole amount, or {names[1]!r} counts"
            )
    if document.format == "csv" and _may_be_cents(file, statement, entries):
        yield doubts.about_file(
            f"no amount has decimals, so {abs(statement.rows[0].amount)} may be counted in cents",
            "if so, pin that column as `cents` in rules.yaml; if not, pin it as `amount`, or add --accept",
        )
    if not document.is_page and _may_be_thousandths(file, statement, entries):
        yield doubts.about_file(
            f"every amount has three digits after its point, so {abs(statement.rows[0].amount)} may be"
            f" {abs(statement.rows[0].amount).scaleb(-3)}",
            "if so, give any amount a fourth decimal, 0; if they are thousands, add --accept",
        )
    if solution.sign_unsure:
        yield doubts.about_sign(statement.rows, solution.reversed)
    if document.is_page and calendar.end and clues.period[1]:
        earliest = (calendar.start or calendar.end - datetime.timedelta(370)) - datetime.timedelta(45)
        for entry, row in zip((e for e in entries if e.amount.number), statement.rows, strict=False):
            early = statement.kind != "card" and max(row.date, row.posted or row.date) < earliest
            if early or (min(row.date, row.posted or row.date) - calendar.end).days > 45:
                yield doubts.about_line(lines[entry.line], "is dated far outside the statement's period")


def _covers_the_page(solution: Solution, figures: Sequence[Figure]) -> bool:
    """Whether the seal shows that rows left out are no transactions. That of one account among several does not."""
    verdict = solution.verdict
    ends = {abs(verdict.opening or ZERO), abs(verdict.closing or ZERO)}

    def printed(role: str) -> set[Decimal]:
        return {abs(figure.amount.number) for figure in figures if figure.role == role}

    # A card that is paid in full closes on a subtotal whichever section is left out, so that is no closing.
    closings = printed("closing") or printed("balance") - {ZERO}
    labelled = bool(closings and (printed("opening") or printed("carried")))
    tables = {entry.group[0] for entry in solution.entries}
    alike = any(e.balance or e.group[0] in tables for e in solution.left_out if e.standing == DATED)
    return verdict.sealed and labelled and (closings - {ZERO}) | printed("opening") <= ends and not alike


def _rival_stands(document: Document, table: int, rival: int, solution: Solution) -> bool:
    """Any column adds up to its own total, and running balances say nothing of the first row."""
    verdict = solution.verdict
    if verdict.proof != "tied":
        return not document.is_page
    if verdict.closing is None:
        return not any(document.tables[table].headings)
    used = {r.line for r in document.tables[table].records if (a := amounts.parse(r.cells[rival])) and a.number}
    return not verdict.sealed and used == {solution.entries[0].line}


def _may_be_thousandths(file: File, statement: Statement, entries: Sequence[Entry]) -> bool:
    """In English, 4.500 is no way to write thousands, unless the currency has no use for decimals."""
    currency = statement.currency or file.hints.currency
    if file.mark or file.language not in ("en", "") or (currency and currencies.is_whole(currency)):
        return False
    lines = [file.document.lines[entry.line] for entry in entries if entry.amount.number]
    dotted = all(any(_THREE_DECIMALS.search(cell.text) for cell in line.cells) for line in lines)
    return dotted and all(entry.amount.unsure for entry in entries if entry.amount.number)


def _may_be_cents(file: File, statement: Statement, entries: Sequence[Entry]) -> bool:
    currency = statement.currency or file.hints.currency
    if file.mark or file.hints.columns or file.language in ("ja", "ko", "zh", "vi", "id", "hu"):
        return False
    if currency and currencies.is_whole(currency):
        return False
    sizes = sorted(abs(entry.amount.number) for entry in entries)
    plain = not any(entry.amount.unsure or entry.amount.unit or entry.amount.mark for entry in entries)
    return plain and sizes[len(sizes) // 2] >= 1000 and any(size % 50 for size in sizes)
