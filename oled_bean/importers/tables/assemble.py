"""One account's entries, and the text around them, into a statement with its proof and its doubt."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from oled_bean.errors import InputRequired
from oled_bean.importers import date_order
from oled_bean.importers.date_order import Calendar, Clues
from oled_bean.importers.document import Document
from oled_bean.importers.statement import Kind, Row, Statement
from oled_bean.importers.tables import doubts
from oled_bean.importers.tables.accounts import Part
from oled_bean.importers.tables.context import File, date_clues, describe
from oled_bean.importers.tables.entries import Entry
from oled_bean.importers.tables.review import open_questions
from oled_bean.importers.tables.solve import Problem, Solution, solve
from oled_bean.importers.vocabulary import FLOW
from oled_bean.money import ZERO, total


class Assembled(NamedTuple):
    statement: Statement
    doubt: InputRequired | None
    sealed: bool


def assemble(file: File, part: Part, alone: bool) -> Assembled:
    document, hints = file.document, file.hints
    context = [at for at in file.context if at in part.lines]
    figures = [figure for figure in file.figures if figure.line in part.lines]
    described = describe(file, part, context, figures)
    clues = date_clues(file, part, context, described)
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
    doubt = next(open_questions(file, statement, solution, figures, calendar, clues), None)
    return Assembled(statement, date_doubt or doubt, verdict.sealed)


def quiet(file: File) -> Statement | None:
    """A period in which nothing happened: it closes as it opened, and no total says otherwise."""
    ends = [{f.amount for f in file.figures if f.role == role} for role in ("opening", "closing")]
    if len(ends[0]) != 1 or ends[0] != ends[1] or any(f.role == "total" and f.amount.number for f in file.figures):
        return None
    part = Part([], range(len(file.document.lines)))
    described = describe(file, part, file.context, file.figures)
    clues = date_clues(file, part, file.context, described)
    calendar, doubt = date_order.choose([stamp for stamp in clues.period if stamp], clues, file.hints.date_order)
    if doubt or not clues.period[1] or not calendar.end:
        return None
    kind = file.hints.kind or described.kind
    balance = ends[0].pop().held(-1 if kind == "card" else 1) + 0
    return described._replace(
        proof="tied", kind=kind, start=calendar.start, end=calendar.end, opening=balance, closing=balance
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
