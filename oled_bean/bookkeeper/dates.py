"""The days and months that a request names."""

import calendar
import datetime
import re
from typing import NamedTuple

from oled_bean.bookkeeper import numerals
from oled_bean.importers.vocabulary import fold, months

_ENGLISH = "january february march april may june july august september october november december"
_YEAR, _DAY = r"(?:19|20)\d\d", r"(?:3[01]|[12]\d|0?[1-9])"
_END = r"(?![\d%]|[.,]\d)"
_COUNT = r"\d{1,2}|[一二三四五六七八九十]{1,3}"
_SHAPES = [
    rf"(?<![\w$.,-])(?P<y>{_YEAR})(?P<gap>[-/])(?P<m>\d\d?)(?:(?P=gap)(?P<d>\d\d?))?{_END}",
    rf"(?<!\d)(?P<y>{_YEAR}|1[01]\d)(?P<gap>[-/.])(?P<m>\d\d?)(?P=gap)(?P<d>\d\d?)(?!\d)",
    rf"(?<![\d.,])(?P<d>\d\d?)(?P<either>[-/.])(?P<m>\d\d?)(?P=either)(?P<y>{_YEAR}|\d\d)(?!\d)",
    rf"(?<![\d.,/])(?P<m>\d\d?)/(?P<y>{_YEAR})(?!\d)",
    rf"(?<![\d-])(?P<y>{_YEAR})-(?P<m>\d\d)(?![\d-])",
    r"(?:(?<=\bon )|(?<=\bdated )|(?<=[於在]))(?P<d>\d\d?)(?P<either>/)(?P<m>\d\d?)(?![\d/])",
    rf"(?:(?P<y>\d{{3,4}}) ?[年년] ?)?(?<!\d)(?P<m>{_COUNT}) ?[月월]份?(?: ?(?P<d>{_COUNT}) ?[日號号일])?",
]
_BEFORE = re.compile(rf"(?<![\d$.,])({_DAY})(?:st|nd|rd|th|\.|er)? (?:of |de )?$")
_AFTER = re.compile(rf"\.?(?: ({_DAY})(?:st|nd|rd|th)?{_END}\b)?(?:,? (?:of |de )?({_YEAR}){_END})?")
_DAYS_AGO = {
    r"\b(?:today|heute|hoy|aujourd.hui)\b|今[天日]|本日|오늘|วันนี้": 0,
    r"\byesterday\b|昨[天日]|어제|เมื่อวาน": 1,
}
_MONTHS_AGO = {r"\bthis month|[本今]月|[這这][個个]月": 0, r"\blast month|上[個个]?月|先月|지난 ?달|เดือนที่แล้ว": 1}


class Span(NamedTuple):
    start: datetime.date
    end: datetime.date


class Dated(NamedTuple):
    spans: list[Span]
    rest: str  # the text without them, so that no part of a date is taken for an amount


def read(text: str, today: datetime.date) -> Dated:
    text, spans = numerals.normal(text), []

    def take(match: re.Match[str]) -> str:
        parts = match.groupdict()
        year, month, day = (int(sum(numerals.figures(parts.get(key) or "")[:1])) for key in "ymd")
        orders = [(month, day), (day, month)] if parts.get("either") else [(month, day)]
        found = [span for month, day in orders if (span := _span(year, month, day, today))]
        spans.extend(found)
        return ";" * len(match[0]) if found else match[0]

    for shape in _SHAPES:
        text = re.sub(shape, take, text)
    for word in list(re.finditer(r"[^\W\d_]{3,}", text)):
        if not (month := months().get(fold(word[0]))):
            continue
        before, after = _BEFORE.search(text[: word.start()]), _AFTER.match(text, word.end())
        assert after
        day, year = int(after[1] or (before[1] if before else 0)), int(after[2] or 0)
        if _is_month(word[0], text[: word.start()], day, year) and (span := _span(year, month, day, today)):
            spans.append(span)
            start = before.start() if before and not after[1] else word.start()
            text = text[:start] + ";" * (after.end() - start) + text[after.end() :]
    days = [today - datetime.timedelta(ago) for words, ago in _DAYS_AGO.items() if re.search(words, text)]
    spans += [Span(day, day) for day in days]
    for words, ago in _MONTHS_AGO.items():
        if re.search(words, text) and (span := _span(0, (today.month - ago - 1) % 12 + 1, 0, today)):
            spans.append(span)
    return Dated(spans, text)


def _is_month(word: str, before: str, day: int, year: int) -> bool:
    """Short names, and other languages', are often other words: may, set, Marco."""
    if word == "may":
        return bool(day or year or re.search(r"\b(?:in|for|of|the|to|last) $", before))
    if word in _ENGLISH.split():
        return True
    return bool(year or (day and (len(word) > 3 or f" {word}" in f" {_ENGLISH}")))


def _span(year: int, month: int, day: int, today: datetime.date) -> Span | None:
    """With no year, the month is at most two months ahead, and else past."""
    if not year:
        year = (today.year * 12 + today.month + 2 - month) // 12
    elif year < 1000:
        year += 2000 if year < 100 else 1911  # Taiwan counts from 1912
    try:
        first = datetime.date(year, month, day or 1)
        return Span(first, first if day else first.replace(day=calendar.monthrange(year, month)[1]))
    except ValueError:
        return None
