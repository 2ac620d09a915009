"""Exports with no delimiter: columns padded with spaces, or a "Label: value" line for each field."""

import re
from collections.abc import Sequence

from oled_bean.importers import dates
from oled_bean.importers.tables.headings import heads_a_table

_FIELD = re.compile(r"([^\W\d][^:\d]{1,30}):\s*(.*)")


def rows(text: str) -> list[list[str]]:
    lines = [line.rstrip().expandtabs()[:400] for line in text.replace("\xa0", " ").splitlines()]
    return _fields(lines) or _padded(lines)


def _fields(lines: Sequence[str]) -> list[list[str]]:
    """The fields that recur are a table; the ones above them are its preamble."""
    pairs = [found.groups() for line in lines if (found := _FIELD.fullmatch(line.strip()))]
    labels = [label for label, _ in pairs]
    start = labels.index(labels[-1]) if labels else 0
    width = labels.index(labels[-1], start + 1) - start if labels and labels.count(labels[-1]) > 1 else 0
    first = start - width + 1
    headings = labels[first : start + 1]
    if not width or first < 0 or not heads_a_table(headings):
        return []
    records = [pairs[at : at + width] for at in range(first, len(pairs), width)]
    if any([label for label, _ in record] != headings for record in records):
        return []
    return [*map(list, pairs[:first]), headings, *([value for _, value in record] for record in records)]


def _padded(lines: Sequence[str]) -> list[list[str]]:
    """Columns part where the header and every dated line have a gap."""
    table = [line for line in lines if dates.match(line.lstrip()) or heads_a_table(re.split(r" {2,}", line))][:2000]
    marks = "".join(
        " x"[any(line[at : at + 1].strip() for line in table)] for at in range(max(map(len, table), default=0))
    )
    cuts = [0, *(gap.end() for gap in re.finditer(r"(?<=x) {2,}", marks))]

    def cut(line: str) -> list[str]:
        if any(line[at - 1 : at].strip() and line[at : at + 1].strip() for at in cuts[1:]):
            return re.split(r" {2,}", line.strip())
        return [line[start:stop] for start, stop in zip(cuts, [*cuts[1:], None], strict=True)]

    return [cut(line) for line in lines]
