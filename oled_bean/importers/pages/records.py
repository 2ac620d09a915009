"""A block's lines into the records of a table: which row each line belongs to."""

from collections.abc import Iterator, Sequence

from oled_bean.importers import dates
from oled_bean.importers.document import Record, Table
from oled_bean.importers.pages.blocks import Block, says_something
from oled_bean.importers.pages.layout import ENDS, SIDES, Layout, Placed
from oled_bean.importers.tables.summaries import is_only_a_label
from oled_bean.importers.vocabulary import LABELS


def tables(blocks: Sequence[Block]) -> Iterator[Table]:
    """A block that runs on under the same headings overleaf is taken with the last, since a row or a day may too."""
    runs: list[tuple[list[str], list[Placed], set[int]]] = []
    for block in blocks:
        layout = Layout(block)
        if not layout.money or not layout.dates:
            continue
        names, placed = [cell.text for cell in layout.columns], [layout.place(strip) for strip in block.strips]
        last_page = next((line.strip.line.page for line in reversed(runs[-1][1]) if line.paid), 0) if runs else 0
        if not (last_page and layout.headed and runs[-1][0] == names and block.strips[0].line.page > last_page):
            runs.append((names, [], set()))
        runs[-1][1].extend(placed)
        runs[-1][2].update(layout.dates, (at for _, at in layout.money))
    return (Table(names, _records(placed, single)) for names, placed, single in runs)


def _records(placed: Sequence[Placed], single: set[int]) -> list[Record]:
    """A record is a line with money, and the lines of words that belong to it. `single` are the columns of figures."""
    # Where a date's own line has no amount, descriptions run down to their amounts; otherwise they hang below them.
    leading = 12 * sum(line.dated and not line.paid for line in placed) > sum(line.dated for line in placed)
    records: list[Record] = []
    waiting: list[Placed] = []  # lines that belong to the next amount
    last: Placed | None = None  # the latest line of the latest record
    adrift = True
    for position, line in enumerate(placed):
        if waiting and waiting[0].strip.line.page != line.strip.line.page and not (last and _gap(last, waiting[0]) < 3):
            waiting = []  # a footer's date is not the next page's
        words = " ".join(piece.cell.text for piece in line.strip.pieces[:2] if piece.kind == "text")
        says = LABELS(words)
        if not (line.paid or line.dated) and says & {"opening", "closing"} and is_only_a_label(words):
            adrift = True  # the figures below it are a summary's
        elif line.paid:
            ends = not line.dated and bool(says & ENDS) and is_only_a_label(words)
            if ends or (line.dated and any(other.dated for other in waiting)):
                # A date with no amount, close under a row, is that row's second date.
                if records and last and waiting and _gap(last, waiting[0]) < 2.2:
                    joined = _merged([records[-1].cells, *(other.cells for other in waiting)], single)
                    records[-1] = records[-1]._replace(cells=joined)
                else:
                    records += [Record(o.cells, o.strip.at, o.strip.section) for o in waiting if o.dated]
                waiting = []
            cells = _merged([*(other.cells for other in waiting), line.cells], single)
            dated = line.dated or any(other.dated for other in waiting)
            adrift = not dated and (
                adrift
                or (says_something(line.strip.section) and not (last and last.strip.section == line.strip.section))
            )
            records.append(Record(cells, line.strip.at, line.strip.section, adrift or not (dated or line.inside)))
            adrift |= ends
            waiting, last = [], line
        elif line.dated:
            waiting = [line, *(other for other in waiting if not other.dated and _gap(other, line) < 1)]
            if len(line.strip.pieces) == 1 and line.strip.section == (last.strip.section if last else ""):
                adrift = False
        elif _runs_on(line, says):
            following = placed[position + 1] if position + 1 < len(placed) else None
            above = _gap(last, line) if last and not waiting else 99
            below = _gap(line, following) if following else 99
            ahead = following and (below < 0.75 * above or (leading and not following.dated))
            if (waiting and _gap(waiting[-1], line) < 2.2) or (ahead and below < 2.2):
                waiting.append(line)
            elif above < 2.2 and records:
                records[-1] = records[-1]._replace(cells=_merged([records[-1].cells, line.cells], single))
                last = line
    return records


def _runs_on(line: Placed, says: frozenset[str]) -> bool:
    """Whether a line with no date and no amount may be more of a description."""
    pieces = line.strip.pieces
    sums_up = "total" in says and pieces[-1].kind == "money" and LABELS.find(pieces[-2].cell.text).unknown <= 1
    return line.inside and not (sums_up or says & {"carried", "continued"} or pieces[0].cell.text == line.strip.section)


def _gap(upper: Placed, lower: Placed) -> float:
    """In lines."""
    first, second = upper.strip.line, lower.strip.line
    return (second.middle - first.middle) / first.height if first.page == second.page else 99


def _merged(rows: Sequence[Sequence[str]], single: set[int]) -> list[str]:
    columns = ([text for text in column if text] for column in zip(*rows, strict=True))
    return [_one_of(texts) if at in single else " ".join(texts) for at, texts in enumerate(columns)]


def _one_of(texts: Sequence[str]) -> str:
    """A column's figure or date, with the sign or the year that has wrapped."""
    if len(texts) < 2:
        return "".join(texts)
    if texts[1] in SIDES:
        return " ".join(texts[:2])
    return next((text for text in (" ".join(texts[:2]), *texts) if dates.parse(text, True)), texts[0])
