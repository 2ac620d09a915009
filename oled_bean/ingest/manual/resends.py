"""Which rows of a batch were sent before. Content decides; a position only tells twins and corrections apart."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from oled_bean.ingest.manual.cited import Cited
from oled_bean.ingest.manual.lines import Line


class Resent(NamedTuple):
    """By the row's index in the batch."""

    again: dict[int, Cited]  # the same row, perhaps with another amount
    perhaps: dict[int, Cited]  # these post, with a question


class _Facts(NamedTuple):
    date: object
    amount: object
    text: str
    place: tuple[int | None, int | None]


def find(lines: Sequence[Line], earlier: Sequence[Cited], *, closed: bool) -> Resent:
    """`closed` is a file whose rows are all in, so that any row which fits one of them is a repeat."""
    found = Resent({}, {})
    if not earlier:
        return found
    new = [
        (line, _Facts(line.date, line.own.number, _folded(line.item.description), (line.item.page, line.item.row)))
        for line in lines
    ]
    old = [(row, _Facts(row.source.date, row.amount, _folded(row.text), row.source[2:4])) for row in earlier]
    batch = _Shape([facts for _, facts in new], old, closed=closed)
    taken: set[int] = set()

    def pair(
        key: Callable[[_Facts], Hashable], allowed: Callable[[Line, Cited], bool], into: dict[int, Cited] = found.again
    ) -> None:
        waiting: dict[Hashable, list[int]] = defaultdict(list)
        for at in reversed(range(len(old))):
            if at not in taken:
                waiting[key(old[at][1])].append(at)
        for line, facts in new:
            rivals = [] if line.at in found.again or line.at in into else waiting.get(key(facts), [])
            for position in reversed(range(len(rivals))):
                if allowed(line, old[rivals[position]][0]):
                    taken.add(at := rivals.pop(position))
                    into[line.at] = old[at][0]
                    break

    pair(lambda facts: facts, _always)
    pair(lambda facts: (facts.date, facts.amount, facts.text), batch.may_have_moved)
    pair(lambda facts: (facts.date, facts.amount, facts.place), _always)
    pair(lambda facts: (facts.date, facts.amount), batch.may_be_reworded)
    pair(lambda facts: (facts.date, facts.text, facts.place), _always)
    pair(lambda facts: (facts.date, facts.text), batch.may_be_corrected)
    pair(lambda facts: (facts.date, facts.amount, facts.text, facts.place[0]), _always, found.perhaps)
    pair(lambda facts: (facts.amount, facts.text, facts.place), _always, found.perhaps)
    return found


class _Shape:
    """What the batch as a whole says: is it more of the statement, or a part of it over again?"""

    def __init__(self, new: list[_Facts], old: list[tuple[Cited, _Facts]], *, closed: bool) -> None:
        self._closed = closed
        self._old_pages = {row.source.page for row, _ in old}
        self._spans: dict[int | None, tuple[int, int]] = {}
        for page, number in (facts.place for facts in new):
            if number is not None:
                first, last = self._spans.get(page, (number, number))
                self._spans[page] = (min(first, number), max(last, number))
        known = {facts[:2] for _, facts in old}
        repeats = [facts[:2] for facts in new if facts[:2] in known]
        self._is_resend = len(set(repeats)) > 1 and 2 * len(repeats) > len(new)
        titles = {(facts.date, facts.text) for _, facts in old}
        self._familiar = sum((f.date, f.text) in titles or f[:2] in known for f in new) / max(len(new), 1)
        self._places = {facts.place for facts in new}

    def may_have_moved(self, line: Line, row: Cited) -> bool:
        """The same coffee twice in a day is two rows, if the batch only carries on where the last one stopped."""
        if self._closed:
            return True
        if not self._same_page(line, row):
            return self._is_resend and line.item.page not in self._old_pages
        if self._is_resend:
            return True
        return row.account == line.own.account and (line.item.row is None or self._is_overwritten(line, row))

    def may_be_reworded(self, line: Line, row: Cited) -> bool:
        return (self._closed or self._is_resend or row.shared) and self.may_have_moved(line, row)

    def may_be_corrected(self, line: Line, row: Cited) -> bool:
        if row.account != line.own.account or not self._same_page(line, row):
            return False
        if line.item.row is None:
            return self._familiar == 1
        if self._is_resend:
            return self._is_overwritten(line, row)
        return self._familiar > 0.5 and (line.item.page, row.source.row) in self._places

    def _same_page(self, line: Line, row: Cited) -> bool:
        return line.item.page == row.source.page or None in (line.item.page, row.source.page)

    def _is_overwritten(self, line: Line, row: Cited) -> bool:
        first, last = self._spans[line.item.page]
        return first <= row.source.row <= last


def _always(line: Line, row: Cited) -> bool:
    return True


def _folded(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold())) or text
