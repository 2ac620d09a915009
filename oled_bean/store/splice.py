"""Put entries into one file's text, and take them out, leaving every other byte as it was."""

import bisect
import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from oled_bean.store import blocks


class Written(NamedTuple):
    key: int
    line: int
    text: str


class Spliced(NamedTuple):
    text: str
    written: list[Written]
    moved: Callable[[int], int]  # an untouched entry's old line → its new line


class Splice:
    """Collects edits by the line numbers of the text as it was read, then applies them in one pass."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.newline = blocks.newline_of(text)
        self._lines = text.split("\n")
        self._offsets = [0, *itertools.accumulate(len(line) + 1 for line in self._lines)]
        self._replaced: dict[int, tuple[int, str]] = {}
        self._inserted: dict[int, list[tuple[int, str]]] = {}
        self.end = len(self._lines) + (1 if self._lines[-1] else 0)

    def entry_at(self, line: int) -> str:
        return blocks.entry_at(self.text, self._offsets[line - 1])

    def lines_starting(self, prefix: str) -> Sequence[tuple[int, str]]:
        return [(number, line) for number, line in enumerate(self._lines, 1) if line.startswith(prefix)]

    def replace(self, line: int, key: int, text: str) -> None:
        self._replaced[line] = (key, text)

    def remove(self, line: int) -> None:
        self.replace(line, 0, "")

    def insert(self, before: int, key: int, text: str) -> None:
        """Add an entry above that line, and above the comments that introduce it. Key 0 adds a plain line."""
        while key and 1 < before < self.end and self._lines[before - 2].startswith(";"):
            before -= 1
        self._inserted.setdefault(before, []).append((key, text.replace("\r\n", "\n").replace("\n", self.newline)))

    def apply(self) -> Spliced:
        out = _Output(self.newline)
        starts, shifts = [0], [0]
        cursor = 1
        for line in sorted({*self._replaced, *self._inserted, self.end}):
            if cursor < line:
                starts.append(cursor)
                shifts.append(out.keep(self.text[self._offsets[cursor - 1] : self._offsets[line - 1]]) - cursor)
                cursor = line
            for key, text in self._inserted.get(line, ()):
                out.add(key, text, apart=bool(key))
            if line in self._replaced:
                key, text = self._replaced[line]
                cursor = line + self.entry_at(line).rstrip("\n").count("\n") + 1
                if text:
                    out.add(key, text, apart=False)
                elif out.ends_blank() and cursor < self.end and not self._lines[cursor - 1].strip():
                    cursor += 1
                elif cursor >= self.end:
                    out.ends_early = True
        return Spliced(out.text(), out.written, lambda old: old + shifts[bisect.bisect_right(starts, old) - 1])


class _Output:
    """The new text as it grows, with one blank line around each added entry."""

    def __init__(self, newline: str) -> None:
        self.written: list[Written] = []
        self.ends_early = False  # the last entry went, so the blank line before it goes too
        self._newline = newline
        self._parts: list[str] = []
        self._line = 1
        self._owes_blank = False

    def ends_blank(self) -> bool:
        last_lines = "".join(self._parts[-2:])[-200:].rsplit("\n", 2)
        return not self._parts or (len(last_lines) > 1 and not "".join(last_lines[-2:]).strip())

    def keep(self, text: str) -> int:
        """Append text, and return the line where it begins."""
        if self._parts and not self._parts[-1].endswith("\n"):
            self._append(self._newline)
        if self._owes_blank and text.partition("\n")[0].strip():
            self._append(self._newline)
        self._owes_blank = False
        start = self._line
        self._append(text)
        return start

    def add(self, key: int, text: str, *, apart: bool) -> None:
        self._owes_blank |= apart and not self.ends_blank()
        line = self.keep(text)
        self._owes_blank, self.ends_early = apart, False
        if key:
            self.written.append(Written(key, line, text))

    def text(self) -> str:
        text = "".join(self._parts)
        return text.removesuffix(self._newline) if self.ends_early and self.ends_blank() else text

    def _append(self, text: str) -> None:
        self._parts.append(text)
        self._line += text.count("\n")
