"""Tables of figures: JSON rows, CSV for a spreadsheet, or a terminal table with money in the user's locale."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from oled_bean import money
from oled_bean.cli.command import Call, switch
from oled_bean.cli.output import NARROWEST_PROSE, Row, cell
from oled_bean.errors import Usage
from oled_bean.localized import localized

CSV = switch("--csv", "print CSV, with a header")

# Where a spreadsheet could begin a formula: at the start, or after the semicolon that some locales split cells on.
_FORMULA_START = r"""(^|;)(?=[\s"]*[-=+@＝＋－＠])"""
_PICTURE = "[ ▏▎▍▌▋▊▉█▁▂▃▄▅▆▇░·]+"
_WIDEST_NAME = 32


class _Column(NamedTuple):
    heading: str
    texts: list[str]
    numeric: bool
    picture: bool
    fixed: bool  # it is never wrapped
    least: int  # the width that it needs
    unbroken: int  # the width at which no word is cut


def show(
    call: Call,
    rows: Iterable[Row],
    columns: Mapping[str, str],
    summary: Row | None = None,
    empty: str = "",
    *,
    priced: bool = True,
) -> None:
    """`columns` maps each key that people see to its heading. JSON has every key, and then the summary."""
    rows = list(rows)
    if call.args.csv and call.out.json:
        raise Usage("--csv and --json are two formats", "give one of them")
    if call.args.csv:
        _write_csv([call.out.clean(row) for row in rows], list(columns))
    elif call.out.json:
        call.out.table(rows, columns, summary)
    elif not call.out.terminal:
        call.out.table([{key: _spelled(row.get(key)) for key in columns} for row in rows], columns)
    elif rows:
        draw(call, rows, columns, priced=priced)
    elif empty:
        call.out.say(empty)
    if summary:
        point_to_more(call, summary)


def point_to_more(call: Call, summary: Row) -> None:
    """A page must not pass for the whole, in a pipe or a file least of all."""
    if summary.get("has_more") and not call.out.json:
        more = f"{summary['returned']} of {summary['total']} rows; for more, add --offset "
        more += str(summary["offset"] + summary["returned"])
        if is_drawn(call):
            call.out.say(more, "dim")
        else:
            call.out.warning(more)


def is_drawn(call: Call) -> bool:
    """Whether a person is looking, so that headings and charts belong in the output."""
    return call.out.terminal and not call.args.csv


def draw(
    call: Call, rows: Sequence[Row], columns: Mapping[str, str], total: Row | None = None, *, priced: bool = True
) -> None:
    """A terminal table. If `priced`, a row's Decimals are money in its `currency`, but for keys ending in `percent`."""
    from rich import box
    from rich.table import Table

    shown = [call.out.clean(row) for row in (*rows, *([total] if total else []))]
    laid = [_column(call, key, heading, shown, priced) for key, heading in columns.items()]
    usual = call.out.console.width
    # On a narrow terminal the pictures go first.
    while sum(column.unbroken + 2 for column in laid) - 2 > usual and any(column.picture for column in laid):
        laid.remove([column for column in laid if column.picture][-1])
    needed = sum(column.least + 2 for column in laid) - 2
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for column in laid:
        table.add_column(
            column.heading,
            justify="right" if column.numeric else "left",
            no_wrap=column.fixed,
            overflow="fold",
            style="cyan" if column.picture else "",
        )
    for position, line in enumerate(zip(*(column.texts for column in laid), strict=True)):
        table.add_row(*line, style="bold" if position == len(rows) else "")
    call.out.print_whole(table, needed)


def _column(call: Call, key: str, heading: str, rows: Sequence[Row], priced: bool) -> _Column:
    from rich.cells import cell_len

    texts = [_text(call, row.get(key), _unit(key, row) if priced else None) for row in rows]
    numeric = any(type(row.get(key)) in (int, Decimal) or _amounts(row.get(key)) for row in rows)
    picture = any(texts) and all(re.fullmatch(_PICTURE, text) for text in texts if text)
    width = max(cell_len(line) for text in (heading, *texts) for line in text.split("\n"))
    is_name = width <= _WIDEST_NAME and not any(" " in text for text in texts)
    fixed = numeric or picture or is_name or width <= NARROWEST_PROSE
    least = width if fixed else NARROWEST_PROSE
    unbroken = max([least, *(cell_len(word) for text in texts for word in text.split())])
    return _Column(cell(heading), texts, numeric, picture, fixed, least, unbroken)


def _unit(key: str, row: Row) -> str | None:
    return "%" if key.endswith("percent") else row.get("currency")


def _text(call: Call, value: object, unit: str | None) -> str:
    if isinstance(value, Decimal):
        return (
            localized(call.config.locale, value, None) + unit
            if unit == "%"
            else localized(call.config.locale, value, unit)
        )
    if amounts := _amounts(value):
        return "\n".join(
            localized(call.config.locale, item["number"], item["currency"]) + _cost(call, item) for item in amounts
        )
    return cell(_spelled(value))


def _spelled(value: object) -> object:
    """Amounts and metadata as Beancount writes them."""
    if amounts := _amounts(value):
        return [
            f"{item['number']:f} {item['currency']}"
            + (f" {{{cell(_spelled(item['cost']))}}}" if "cost" in item else "")
            for item in amounts
        ]
    return [f"{key}: {cell(_spelled(item))}" for key, item in value.items()] if isinstance(value, Mapping) else value


def _cost(call: Call, position: Row) -> str:
    cost = position.get("cost")
    return f" {{{localized(call.config.locale, cost['number'], cost['currency'])}}}" if cost else ""


def _amounts(value: Any) -> list[Row]:
    """The amounts in a value that is one amount, a list of them, or a mapping from currencies to numbers."""
    if isinstance(value, list):
        return [amount for item in value for amount in _amounts(item)]
    if not isinstance(value, Mapping):
        return []
    if isinstance(value.get("number"), Decimal) and isinstance(value.get("currency"), str):
        return [value]
    by_currency = all(key.isupper() and isinstance(number, Decimal) for key, number in value.items())
    return [{"number": number, "currency": key} for key, number in value.items()] if by_currency else []


def _write_csv(rows: list[Row], keys: list[str]) -> None:
    """A column of amounts becomes one column of plain numbers for each currency, which a spreadsheet can add."""
    import csv

    columns: list[list[object]] = []
    for key in keys:
        amounts = [_amounts(row.get(key)) for row in rows]
        currencies = sorted({amount["currency"] for held in amounts for amount in held})
        mixed = any(row.get(key) and not held for row, held in zip(rows, amounts, strict=True))
        if mixed or not currencies:
            columns.append([key, *(_spelled(row.get(key)) for row in rows)])
            continue
        for currency in currencies:
            numbers = ([amount["number"] for amount in held if amount["currency"] == currency] for held in amounts)
            columns.append([f"{key} ({currency})", *(money.total(found) if found else None for found in numbers)])
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerows(map(_inert, line) for line in zip(*columns, strict=True))


def _inert(value: object) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. Numbers stay numbers."""
    return cell(value) if isinstance(value, Decimal | int) else re.sub(_FORMULA_START, r"\1'", cell(value))
