"""Dates as banks print them. A printed date keeps all its readings until the whole file chooses one."""

import datetime
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from oled_bean.importers.statement import DateOrder
from oled_bean.importers.vocabulary import fold, months

type Parts = tuple[int | None, int, int]  # the year as printed, if it is; month; day
_ERAS = {"令和": 2018, "R": 2018, "平成": 1988, "H": 1988, "民國": 1911, "民国": 1911}
_BUDDHIST = 543
_NAME = r"(?P<name>[^\W\d_][^\s\d,/'’()\-:;]{1,14})"
_YEAR = r"(?P<y>(?:19|20|25)\d\d(?![.,]\d\d(?![\d.])|\d)|\d\d(?![.,:/]?\d))"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|ST|ND|RD|TH|o|°)?"
_FORMS = tuple(
    map(
        re.compile,
        (
            r"(?P<a>\d{1,4})(?P<s>[./-]) ?(?P<b>\d\d?)(?:(?P=s) ?|' ?)(?P<c>\d{4}|\d\d?)(?!\d|,\d\d\b)\.?",
            r"(?:(?P<era>令和|平成|民國|民国|[RH])? ?(?P<y>\d{1,4}|元) ?[年년] ?)?"
            r"(?P<m>\d\d?) ?[月월] ?(?P<d>\d\d?) ?[日일]?",
            r"(?P<y>(?:19|20)\d\d):(?P<m>\d\d):(?P<d>\d\d)(?!\d)",
            r"(?P<era>令和|平成|[RH]) ?(?P<y>\d\d?)[./-] ?(?P<m>\d\d?)[./-] ?(?P<d>\d\d?)(?!\d)",
            rf"(?P<y>(?:19|20)\d\d)[ ./-]+{_NAME}[ /-]*(?P<d>\d\d?)(?!\d)\.?",
            rf"{_DAY}[ ./-]{{0,2}}(?:de |of )?{_NAME}(?:[ ,/'’-]{{0,2}}(?:de |พ\.ศ\. ?)?{_YEAR})?",
            rf"{_NAME}[ /-]?{_DAY}(?![.,:]\d\d(?!\d)|\d)"
            rf"(?:(?:, ?|[/-]| '?|')(?=\d{{4}}|\d\d(?!\d| ?[^\W\d]{{3}})){_YEAR})?",
            r"(?P<a>\d\d?)(?P<s>[./-])(?P<b>\d\d?)(?![.,/-]?\d)\.?",
        ),
    )
)
_START = re.compile(r"(?<![\d.,/])\d|(?<![^\W\d_])[^\W\d_](?=[^\s\d]{0,14}[ /-]?\d)|令和|平成|民國")
_COMPACT = re.compile(r"(\d{4}) (\d\d) (\d\d)|(\d\d?) (\d\d?) (\d{4})|(\d{8})(?:\d{6}(?:\.\d+)?|\d{4})?")
_TIME_FIRST = re.compile(r"^\d\d?:\d\d(?::\d\d)?[ ,-]+(?=\d\d?[./-]\d\d?[./-]\d{4}$)")
_CLOCK_INSIDE = re.compile(r"^(\w{3} \w{3} \d\d?) \d\d:\d\d:\d\d(?: [A-Z]{3,4})? (\d{4})$")  # as C prints a time
_WEEKDAY = re.compile(r"(?:[^\W\d_]{2,9}\.?,? )?")
_TIME = re.compile(
    r"(?:(?:\. )?[ ,/T_-]*(?:at |à |um |kl\.? ?|klo |г\.?|r\.?|[上下]午|오[전후] )?"
    r"(?:\d\d?[:.h時]\d\d(?:[:.]\d\d(?:[.:,]\d+)?)?|\d{6})?"
    r" ?(?:[AaPp]\.?[Mm]\.?|Uhr|น\.)? ?(?:Z|UTC|GMT|[A-Z]{1,3}[SD]?T)? ?"
    r"(?:[-+]\d\d:?(?:\d\d)?)?|\[.*\]| ?\(\w{1,3}\)| +(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun))\*?"
)


class Stamp(NamedTuple):
    """A printed date under each order. A reading is None where there is no such day."""

    dmy: Parts | None
    mdy: Parts | None
    ymd: Parts | None
    dotted: bool = False

    def under(self, order: DateOrder) -> Parts | None:
        return self.dmy if order == "dmy" else self.mdy if order == "mdy" else self.ymd

    @property
    def has_year(self) -> bool:
        return any(parts and parts[0] is not None for parts in self[:3])


@lru_cache(maxsize=16384)
def parse(text: str, expected: bool = False) -> Stamp | None:
    """The date, if the text is nothing else but for a weekday and a time. `expected`: a heading says that it is one."""
    if ":" in text and len(text) <= 80:
        text = _TIME_FIRST.sub("", _CLOCK_INSIDE.sub(r"\1 \2", text.partition(" GMT")[0]))
    if not 3 <= len(text) <= 48:
        return None
    text = normal(text).strip(" '[]")
    if expected and re.fullmatch(r"\d{6}", text):
        return _numeric(text[:2], text[2:4], text[4:])
    if expected and re.fullmatch(r"[34]\d{4}(\.\d+)?", text):  # a spreadsheet's day number
        day = datetime.date(1899, 12, 30) + datetime.timedelta(int(text[:5]))
        return _fixed(day.year, day.month, day.day)
    if expected and re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", text):  # Unix time, in seconds or milliseconds
        day = datetime.datetime.fromtimestamp(int(text[:10]), datetime.UTC)
        return _fixed(day.year, day.month, day.day)
    if (compact := _COMPACT.match(text)) and _TIME.fullmatch(text + "]" * ("[" in text), compact.end()):
        fields = [field for field in compact.groups() if field]
        if len(fields) == 3:
            return _numeric(*fields)
        (run,) = fields
        return _numeric(run[:4], run[4:6], run[6:]) or (_numeric(run[:2], run[2:4], run[4:]) if expected else None)
    weekday = _WEEKDAY.match(text)
    for start in {0, weekday.end() if weekday and (expected or "," in weekday[0] or weekday.end() < 6) else 0}:
        found = match(text, start)
        if found and _TIME.fullmatch(text, found[1]):
            return found[0]
    return None


def normal(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFKC", text).replace("–", "-").replace("‐", "-")


def match(text: str, start: int = 0) -> tuple[Stamp, int] | None:
    """The date that begins there, and where it ends."""
    for form in _FORMS:
        if (found := form.match(text, start)) and (stamp := _stamp(found.groupdict())):
            return stamp, found.end()
    return None


def find(text: str) -> Iterator[tuple[Stamp, int, int]]:
    """Each date in a text that has been through `normal`, with its span. 12.05 alone is taken for an amount."""
    at = 0
    while start := _START.search(text, at):
        found = match(text, start.start())
        at = start.start() + 1
        if found and (found[0].has_year or not found[0].dotted or text[found[1] - 1] == "."):
            yield found[0], start.start(), found[1]
            at = found[1]


def full_year(year: int, language: str = "") -> int:
    """In the common era. 2568 is Buddhist, and so is 68 in Thai; 113 is Taiwan's; 06 in Japanese is Reiwa."""
    if year >= 2400:
        return year - _BUDDHIST
    if year >= 1000:
        return year
    if year >= 100:
        return year + _ERAS["民國"]
    if language == "ja" and year <= 12:
        return year + _ERAS["令和"]
    if year >= 50 and (language == "th" or year < 80):
        return 2500 + year - _BUDDHIST
    return year + (1900 if year >= 80 else 2000)


def _stamp(fields: dict[str, str | None]) -> Stamp | None:
    if a := fields.get("a"):
        stamp = _numeric(a, fields["b"] or "", fields.get("c"))
        return stamp and stamp._replace(dotted=fields["s"] == ".")
    name, printed = fields.get("name"), fields["y"]
    month = months().get(fold(name).replace(".", "")) if name else int(fields["m"] or 0)
    year = None if not printed else (1 if printed == "元" else int(printed)) + _ERAS.get(fields.get("era") or "", 0)
    return _fixed(year, month, int(fields["d"] or 0)) if month else None


def _fixed(year: int | None, month: int, day: int) -> Stamp | None:
    parts = _real(year, month, day)
    return parts and Stamp(parts, parts, parts)


def _numeric(first: str, second: str, third: str | None) -> Stamp | None:
    a, b = int(first), int(second)
    if third is None:
        stamp = Stamp(_real(None, b, a), _real(None, a, b), _real(None, a, b))
    elif len(first) > 2:
        return _fixed(a, b, int(third)) if len(third) < 3 and (len(first) == 4 or 100 <= a < 150) else None
    else:
        c = int(third)
        stamp = Stamp(_real(c, b, a), _real(c, a, b), _real(a, b, c) if len(third) < 3 else None)
    return stamp if any(stamp[:3]) else None


def _real(year: int | None, month: int, day: int) -> Parts | None:
    if year is not None and year >= 150 and not (1950 <= year < 2100 or 2500 <= year < 2643):
        return None
    try:
        datetime.date(2000 if year is None else full_year(year), month, day)
    except ValueError:
        return None
    return year, month, day
