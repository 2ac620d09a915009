"""Looking a solved statement over for what its arithmetic does not vouch for."""

import datetime
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from oled_bean.errors import InputRequired
from oled_bean.importers import amounts, currencies, dates
from oled_bean.importers.date_order import Calendar, Clues
from oled_bean.importers.document import Document
from oled_bean.importers.statement import Statement
from oled_bean.importers.tables import doubts, signs, unexplained
from oled_bean.importers.tables.context import File
from oled_bean.importers.tables.entries import DATED, SAME_DAY, Entry
from oled_bean.importers.tables.figures import Figure
from oled_bean.importers.tables.solve import Solution, repeats
from oled_bean.money import ZERO

_THREE_DECIMALS = re.compile(r"\d\.\d{3}(?![\d.])")


def open_questions(
    file: File, statement: Statement, solution: Solution, figures: Sequence[Figure], calendar: Calendar, clues: Clues
) -> Iterator[InputRequired]:
    document, entries = file.document, solution.entries
    lines, tied = document.lines, statement.proof == "tied"
    if not statement.rows or statement.proof == "failed":
        return
    if (solution.sign_unsure and not solution.unsigned) or _sides_are_guessed(file, solution):
        yield doubts.about_sign(statement.rows, solution.reversed)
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
        if not (document.is_page or solution.verdict.sealed):
            yield from unexplained.questions(document, at, columns, solution)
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
    if document.is_page and calendar.end and clues.period[1]:
        earliest = (calendar.start or calendar.end - datetime.timedelta(370)) - datetime.timedelta(45)
        for entry, row in zip((e for e in entries if e.amount.number), statement.rows, strict=False):
            early = statement.kind != "card" and max(row.date, row.posted or row.date) < earliest
            if early or (min(row.date, row.posted or row.date) - calendar.end).days > 45:
                yield doubts.about_line(lines[entry.line], "is dated far outside the statement's period")


def _sides_are_guessed(file: File, solution: Solution) -> bool:
    """Of two unsigned columns with no headings, the busier is money out. With no such lead, words must tell."""
    if file.hints.sign or solution.verdict.proof == "tied":
        return False
    tables = [(file.document.tables[at], columns.money) for at, columns in file.columns.items() if columns.guessed]
    if not tables or any("-" in r.cells[at] for table, money in tables for r in table.records for at in money):
        return False
    agree, disagree = signs.votes(solution.entries, solution.moves, None)
    return agree <= disagree and sum((move < 0) - (move > 0) for move in solution.moves) <= 0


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
