"""What the exchange formats have in common: their dates, their texts, and the ways in which they break."""

import datetime
import re
import zlib
from collections.abc import Iterable

from oled_bean.errors import Invalid
from oled_bean.importers.statement import Row
from oled_bean.redact import shortened

ACCEPT = "compare the rows shown with the bank's own list; --accept posts them as they are"
_DAY = re.compile(r"\s*((?:19|20)\d\d)[-/]?(\d\d)[-/]?(\d\d)")
_NO_REFERENCE = re.compile(r"(?i)non ?ref|not ?provided|n/?a|none|null|[0\W]*")


def day(text: str) -> datetime.date | None:
    """The day of a year-first timestamp, as printed. Its time and zone are left out, since converting moves days."""
    found = _DAY.match(text)
    try:
        return datetime.date(*map(int, found.groups())) if found else None
    except ValueError:
        return None


def two_dates(booked: datetime.date, other: datetime.date | None) -> tuple[datetime.date, datetime.date | None]:
    """A row's `date` and `posted`: the earlier and the later of the two that the bank gives."""
    if not other or other == booked or abs(other - booked).days > 366:  # a placeholder, such as 1900-01-01
        return booked, None
    return min(booked, other), max(booked, other)


def sentence(*parts: str | None) -> str:
    """The parts as one description, less those that another part contains, such as a name cut short."""
    texts = list(dict.fromkeys(" ".join(part.split()) for part in parts if part and part.strip()))
    if len(texts) < 10:
        texts = [text for text in texts if not any(text != other and text in other for other in texts)]
    return " ".join(texts)


def reference(*candidates: str) -> str | None:
    """The first that is more than a placeholder."""
    return next((text.strip() for text in candidates if not _NO_REFERENCE.fullmatch(text.strip())), None)


def oldest_first(dated: Iterable[tuple[datetime.date, Row]]) -> list[Row]:
    """By the day that comes with each row. A file that runs backwards does so within each day too."""
    pairs = list(dated)
    if pairs and pairs[0][0] > pairs[-1][0]:
        pairs.reverse()
    return [row for _, row in sorted(pairs, key=lambda pair: pair[0])]


def layout(format: str, *traits: str | None) -> str:
    shape = "|".join(trait or "" for trait in traits)
    return f"{format}-{zlib.crc32(shape.encode(errors='replace')):08x}"


def cut_short(evidence: str) -> Invalid:
    return Invalid(f"the file is cut short: {evidence}", "download it again in full")


def damaged(place: str, problem: str, text: str | None = None) -> Invalid:
    shown = "" if text is None else f": {shortened(text, 80)!r}"
    return Invalid(f"the file is damaged: {place} {problem}{shown}", "download it again, or correct it in an editor")
