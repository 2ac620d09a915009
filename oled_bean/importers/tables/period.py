"""The dates that a statement prints outside its rows: its period, and what gives its rows their year."""

import datetime
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from oled_bean.importers import dates
from oled_bean.importers.date_order import ORDERS, Calendar, Clues
from oled_bean.importers.dates import Stamp
from oled_bean.importers.document import Line
from oled_bean.importers.tables.figures import above
from oled_bean.importers.vocabulary import LABELS, fold, months

type Period = tuple[Stamp | None, Stamp | None]
type Labelled = tuple[frozenset[str], Stamp]
_JOINS = re.compile(
    r"(?i)\W*(?:to|through|thru|and|till?|until|bis|bis zum|au|al?|até|t/m|tot|do|по|ถึง|至|到|から|s/?d|đến|hasta)?\W*"
)
_MONTH_YEAR = re.compile(r"([^\W\d_]\S{2,12}) ((?:20|25)\d\d)\b|(20\d\d) ?[年년] ?(\d\d?) ?[月월]")


def ranges(lines: Sequence[Line], context: Sequence[int]) -> list[tuple[int, Period]]:
    """Each range of dates with its line, the labelled ones first."""
    found = []
    for at in context:
        text = dates.normal(lines[at].text)
        stamps = list(dates.find(text)) if len(text) < 200 else []
        for (first, start, stop), (second, resume, _) in pairwise(stamps):
            between = re.sub(r"\d\d:\d\d(:\d\d)?", "", text[stop:resume])
            if (_JOINS.fullmatch(between) or "end" in LABELS(between)) and (second.has_year or first.has_year):
                before = LABELS.find(text[:start][-60:])
                labelled = bool(before.meanings & {"period", "start"})
                if (between.strip() or labelled or not lines[at].page) and not before.meanings & {"otherdate", "aside"}:
                    found.append((before.unknown > 0 if labelled else 1 + (before.unknown > 3), at, (first, second)))
    return [(at, period) for rank, at, period in sorted(found, key=lambda item: item[:2]) if rank < 2]


def labelled(lines: Sequence[Line], context: Sequence[int]) -> list[Labelled]:
    """Each date outside the rows, with what its label means."""
    found = []
    for at in context:
        cells = lines[at].cells
        for position, cell in enumerate(cells):
            text = dates.normal(cell.text)
            for stamp, start, _ in dates.find(text) if len(text) < 120 else ():
                labels = [text[:start]]
                if not any(map(str.isalpha, text[:start])):
                    labels = [near.text for near in cells[max(position - 1, 0) : position]]
                    labels += [*list(above(lines, at, cell))[:1], *(near.text for near in cells[position + 1 :][:1])]
                meanings = (LABELS(label) - {"filler"} for label in labels)
                found.append((next(filter(None, meanings), frozenset()), stamp))
    return found


def clues(
    printed: Sequence[Period], others: Sequence[Labelled], texts: Sequence[str], stamps: Sequence[Stamp], paged: bool
) -> Clues:
    """The period is the first one printed that holds the rows: a page has other ranges, for offers and fees."""

    def dated(*meanings: str) -> Iterator[Stamp]:
        return (stamp for wanted in meanings for says, stamp in others if wanted in says and "otherdate" not in says)

    ends: list[Period] = [(next(dated("start"), None), end) for end in dated("end", "closing")]
    ends += [(None, end) for end in list(dated("balance"))[::-1] if paged]
    loose = [stamp for says, stamp in sorted(others, key=lambda item: not item[0] or "otherdate" in item[0])]
    rows = [stamp for stamp in stamps[::-1] if stamp.has_year][:1]
    anchor = next((s for s in (*dated("end", "closing", "balance"), *rows, *loose) if s.has_year), None)
    found = [Clues(period=period, anchor=anchor or _month_named(texts)) for period in (*printed[:8], *ends[:8])]
    sample = stamps[:: len(stamps) // 50 + 1]
    chosen = next((some for some in found if _holds(some, sample)), None)
    if not chosen:
        # One that no row fits is still the period if nothing else is dated, and the rows are then in doubt.
        chosen = found[0] if found and (rows or not anchor) else Clues(anchor=anchor or _month_named(texts))
    known = [stamp for says, stamp in others if says and stamp.has_year]
    return chosen._replace(others=known + [stamp for stamp in chosen.period if stamp])


def _holds(candidate: Clues, stamps: Sequence[Stamp]) -> bool:
    for order in ORDERS:
        calendar = Calendar(order).around(candidate)
        days = [day for day in map(calendar.date, stamps) if day]
        if calendar.end and len(days) == len(stamps):
            start = calendar.start or calendar.end - datetime.timedelta(190)
            if 2 * sum(start <= day <= calendar.end for day in days) >= len(days):
                return True
    return False


def _month_named(texts: Sequence[str]) -> Stamp | None:
    """For a statement that prints its year only as in "March 2025"."""
    for text in texts:
        for found in _MONTH_YEAR.finditer(text):
            if month := found[4] or months().get(fold(found[1]).replace(".", "")):
                return dates.parse(f"{found[2] or found[3]}-{month}-28")
    return None
