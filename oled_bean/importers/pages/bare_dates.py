"""Numbers that are dates only because a date's heading stands over them: "03 13", and a day of the month alone."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from oled_bean.importers.date_order import ORDERS, Calendar, Clues
from oled_bean.importers.document import Cell, Line
from oled_bean.importers.pages.headers import Header
from oled_bean.importers.pages.lines import PageLine, Piece
from oled_bean.importers.tables import headings, period

_PAIR = re.compile(r"\d\d? \d\d?")
_DAY = re.compile(r"0?[1-9]|[12]\d|3[01]")
type _Place = tuple[int, int, Cell]  # a line, a piece of it, and the heading over that


def completed(lines: Sequence[PageLine], found: Mapping[int, Header]) -> Sequence[PageLine]:
    """The lines, with those numbers as dates. Only where no proper date stands under any such heading."""
    places = []
    for at, position, heading in _under_dates(lines, found):
        if lines[at].pieces[position].kind == "date" and lines[at].having("money"):
            return lines
        places.append((at, position, heading))
    texts = {place: lines[place[0]].pieces[place[1]].cell.text for place in places}
    full = {place: text.replace(" ", "/") for place, text in texts.items() if _PAIR.fullmatch(text)}
    full = full or _days(lines, {place: int(text) for place, text in texts.items() if _DAY.fullmatch(text)})
    mended = list(lines)
    for (at, position, _), text in full.items():
        pieces = list(mended[at].pieces)
        pieces[position] = Piece("date", pieces[position].cell._replace(text=text))
        mended[at] = mended[at]._replace(pieces=pieces)
    return mended


def _under_dates(lines: Sequence[PageLine], found: Mapping[int, Header]) -> Iterator[_Place]:
    columns: list[Cell] = []
    for at, line in enumerate(lines):
        if at in found:
            columns = [cell for cell in found[at].cells if headings.role(cell.text) == "date"]
        for position, piece in enumerate(line.pieces if len(line.pieces) > 1 else ()):
            yield from [(at, position, cell) for cell in columns if cell.overlap(piece.cell) > 0][:1]


def _days(lines: Sequence[PageLine], days: Mapping[_Place, int]) -> dict[_Place, str]:
    """Nothing, unless every day falls just once in its period and each column then runs in order."""
    months = _months(lines) if days else {}
    dated = {}
    for place, number in days.items():
        earlier = [month for page, month in months.items() if page <= lines[place[0]].page]
        fitting = [day for day in (earlier[-1] if earlier else ()) if day.day == number]
        if len(fitting) != 1:
            return {}
        dated[place] = fitting[0]
    for _, column in groupby(sorted(dated, key=lambda place: (place[2], place[0])), key=lambda place: place[2]):
        run = [dated[place] for place in column]
        if run not in (sorted(run), sorted(run, reverse=True)):
            return {}
    return {place: day.isoformat() for place, day in dated.items()}


def _months(lines: Sequence[PageLine]) -> dict[int, list[datetime.date]]:
    """The days of the month-long period that each page prints; none, where it reads more than one way."""
    text = [Line([piece.cell for piece in line.pieces], line.page) for line in lines]
    spans: dict[int, set[tuple[datetime.date, int]]] = {}
    for at, printed in sorted(period.ranges(text, range(len(text))), key=lambda item: item[0]):
        for order in ORDERS:
            _, _, start, end = Calendar(order).around(Clues(period=printed))
            if start and end and 27 <= (end - start).days <= 34:
                spans.setdefault(lines[at].page, set()).add((start, (end - start).days + 1))
    return {
        page: [start + datetime.timedelta(n) for start, length in found for n in range(length) if len(found) == 1]
        for page, found in spans.items()
    }
