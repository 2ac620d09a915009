"""Showing results: JSON lines for programs, tables on a terminal, tab-separated rows in a pipe."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any

from oled_bean import wire
from oled_bean.errors import OledError

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

    from oled_bean.redact import Redactor

type Row = Mapping[str, Any]
NARROWEST_PROSE = 14
# A statement's text must not be able to drive the terminal.
_CONTROLS = dict.fromkeys([*range(32), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)], " ")


class Output:
    def __init__(self, *, json: bool, color: bool = True) -> None:
        self.json = json
        self.terminal = not json and sys.stdout.isatty()
        self.redactor: Redactor | None = None
        self._color = color and not os.environ.get("NO_COLOR")

    @cached_property
    def console(self) -> Console:
        from rich.console import Console

        return Console(no_color=not self._color, markup=False, emoji=False, highlight=False)

    def clean[T](self, value: T) -> T:
        """Everything shown passes through here first. Call it on whatever you draw on `console` yourself."""
        return self.redactor.value(value) if self.redactor else value

    def know(self, holder: Iterable[str]) -> None:
        """From now on, mask a statement's name and address block too."""
        self.redactor = self.redactor and self.redactor.knowing(holder)

    def line(self, row: Row) -> None:
        """A row for programs; people get nothing."""
        if self.json:
            print(wire.dumps(self.clean(row)))

    def say(self, text: str, style: str = "") -> None:
        """Text for people; programs get nothing."""
        if self.json:
            return
        text = "\n".join(map(plain, self.clean(text).split("\n")))
        if self.terminal and style:
            self.console.print(text, style=style, soft_wrap=True)
        else:
            print(text)

    def record(self, row: Row, message: str | None = None) -> None:
        """One object: as JSON; on a terminal as `message` if there is one; else as keys and values."""
        if self.json:
            self.line(row)
        elif self.terminal and message:
            self.say(message)
        else:
            pairs = list(_flattened(self.clean(row)))
            width = max(len(key) for key, _ in pairs) + 2
            for key, value in pairs:
                print(f"{key:{width}}{cell(value)}" if self.terminal else f"{key}\t{cell(value)}")

    def table(
        self, rows: Iterable[Row], columns: Mapping[str, str], summary: Row | None = None, empty: str = ""
    ) -> None:
        """`columns` maps each key that people see to its heading. JSON has every key, and then the summary."""
        if self.json:
            lines = (*rows, *([summary] if summary else []))
            sys.stdout.writelines(wire.dumps(self.clean(row)) + "\n" for row in lines)
            return
        values = [[row.get(key) for key in columns] for row in map(self.clean, rows)]
        if not self.terminal:
            sys.stdout.writelines("\t".join(map(cell, row)) + "\n" for row in values)
        elif values:
            self._draw(list(columns.values()), values)
            if summary and summary.get("has_more"):
                shown = summary["offset"] + summary["returned"]
                self.say(f"{summary['returned']} of {summary['total']}; for more, add --offset {shown}", "dim")
        elif empty:
            self.say(empty)

    def error(self, error: OledError) -> None:
        body = self.clean(wire.error_body(error))
        sys.stdout.flush()
        if self.json:
            print(wire.dumps({"error": body}), file=sys.stderr)
            return
        print(f"error: {plain(body['message'])}", file=sys.stderr)
        if "hint" in body:
            print(f"hint: {plain(body['hint'])}", file=sys.stderr)

    def warning(self, message: str) -> None:
        message = self.clean(message)
        print(
            wire.dumps({"warning": {"message": message}}) if self.json else f"warning: {plain(message)}",
            file=sys.stderr,
        )

    def print_whole(self, table: Table, needed: int) -> None:
        """On too narrow a terminal the lines run over, since a cut figure is a wrong one."""
        usual = self.console.width
        self.console.width = max(usual, needed)
        self.console.print(table)
        self.console.width = usual

    def _draw(self, headings: Sequence[str], values: Sequence[Sequence[object]]) -> None:
        from rich import box
        from rich.cells import cell_len
        from rich.table import Table

        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        lines = [[f"{value:,f}" if isinstance(value, Decimal) else cell(value) for value in row] for row in values]
        needed = 0
        for position, heading in enumerate(headings):
            numeric = any(type(row[position]) in (int, Decimal) for row in values)
            texts = [line[position] for line in lines]
            # Ids and amounts are useless once cut; only prose wraps.
            prose = any(" " in text for text in texts)
            width = max(map(cell_len, (heading, *texts)))
            needed += (min(width, NARROWEST_PROSE) if prose else max(width, 1)) + 2
            table.add_column(heading, justify="right" if numeric else "left", no_wrap=not prose, overflow="fold")
        for line in lines:
            table.add_row(*line)
        self.print_whole(table, needed - 2)


def plain(text: str) -> str:
    return text.translate(_CONTROLS)


def cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, Mapping):
        return ", ".join(f"{cell(item)} {key}" for key, item in value.items())
    if isinstance(value, list | tuple):
        return ", ".join(map(cell, value))
    return "" if value is None else plain(str(value))


def _flattened(row: Row, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in row.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], Mapping):
            yield from _flattened({str(position): item for position, item in enumerate(value)}, f"{prefix}{key}.")
        else:
            yield plain(prefix + key), value
