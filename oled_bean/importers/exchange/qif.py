"""Quicken's QIF: one field a line, named by its first letter. It gives no currency, no date order and no balances."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.errors import InputRequired, Usage
from oled_bean.importers import amounts, currencies, date_order, dates, limits
from oled_bean.importers.date_order import Calendar, Clues
from oled_bean.importers.dates import Stamp
from oled_bean.importers.exchange import fields
from oled_bean.importers.statement import Hints, Kind, Reading, Row, Statement
from oled_bean.importers.tables import doubts
from oled_bean.importers.vocabulary import LABELS
from oled_bean.money import places

_KINDS: dict[str, Kind] = {"ccard": "card", "credit card": "card", "oth l": "card"}
_LISTS = {"account", "cat", "class", "tag", "memorized", "prices", "security", "budget", "template", "invitem"}
_INVESTMENTS = {"invst", "port", "mutual", "401(k)/403(b)"}


class _Record(NamedTuple):
    account: str
    type: str
    line: int
    fields: dict[str, str]
    closed: bool

    def __call__(self, code: str) -> str:
        return self.fields.get(code, "")

    @property
    def amount(self) -> str:
        return self("T") or self("U")

    @property
    def is_opening(self) -> bool:
        """Quicken begins a register with a transfer from the account to itself."""
        named = "opening" in LABELS.whole(self("P")) and self("L").startswith("[")
        return named or self("L") == f"[{self.account}]"


def read(text: str, hints: Hints) -> Reading:
    limits.check(text.count("\n^"), limits.ROWS, "rows")
    records = [record for record in _records(text) if record.type not in _LISTS]
    if any(record.type in _INVESTMENTS for record in records):
        raise Usage(
            "this QIF file holds an investment account, and only bank and card accounts are read",
            "export those accounts alone, or name a beangulp importer with `oled config --importers FILE`",
        )
    if not records:
        return Reading("qif", [])
    if not records[-1].closed and not (records[-1].amount and records[-1]("D")):
        raise fields.cut_short(f"it ends inside the transaction on line {records[-1].line}")
    stamps = [_stamp(record) for record in records]
    calendar, doubt = date_order.choose(stamps, Clues(), hints.date_order)
    mark = amounts.decimal_mark(record.amount for record in records)
    if not mark and places(hints.currency or "") == 3:
        mark = "."
    elif not mark and (dotted := next((r for r in records if re.search(r"[1-9]\d*\.\d{3}$", r.amount)), None)):
        doubt = doubt or doubts.about_file(f"the point in {dotted.amount} is read as marking thousands", fields.ACCEPT)
    accounts: dict[tuple[str, str], list[tuple[_Record, Row]]] = {}
    for record, stamp in zip(records, stamps, strict=True):
        accounts.setdefault(record[:2], []).append((record, _row(record, stamp, calendar, mark)))
    statements = []
    for listed in accounts.values():
        statement, question = _statement(listed, hints)
        statements.append(statement)
        doubt = doubt or question
    if not records[-1].closed:
        doubt = doubt or doubts.about_file(
            "the last transaction has no closing ^, so the file may be cut short", fields.ACCEPT
        )
    first = records[0]
    return Reading("qif", statements, fields.layout("qif", first.type, re.sub(r"[\w ]", "", first("D"))), doubt)


def _records(text: str) -> Iterator[_Record]:
    account, type, start = "", "", 0
    found: dict[str, str] = {}
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        code, value = line[:1], line[1:].strip()
        if code in ("^", "!"):
            if found and type == "account":
                account = found.get("N", "")
            elif found:
                yield _Record(account, type, start, found, True)
            found = {}
            if code == "!" and (header := re.match(r"type ?: ?(.*)|(account)", value.lower())):
                type = header[1] or header[2] or ""
        elif value:
            if code in "DT" and code in found and type not in _LISTS:
                raise fields.damaged(f"line {number}", "begins a transaction before a ^ ends the last", line)
            start = start if found else number
            found.setdefault(code, value)
    if found:
        yield _Record(account, type, start, found, False)


def _stamp(record: _Record) -> Stamp:
    # Quicken pads with spaces, and writes the years from 2000 after an apostrophe: " 1/ 2' 5".
    text = re.sub(r"['’] ?(\d\d?)$", lambda year: f"'{2000 + int(year[1])}", record("D"))
    text = re.sub(r"(?<=[/.'-]) +", "", text)
    # Some old bank systems count years from 1900, and run the description on: "03/25/099Withdrawal".
    text = re.sub(r"^(\d\d?/\d\d?/)([01]\d\d)(?!\d).*", lambda date: f"{date[1]}{1900 + int(date[2])}", text)
    stamp = dates.parse(text, True)
    if not stamp or not stamp.has_year:
        raise fields.damaged(f"the transaction on line {record.line}", "has no real date", record("D"))
    return stamp


def _row(record: _Record, stamp: Stamp, calendar: Calendar, mark: str) -> Row:
    date, figure = calendar.date(stamp), amounts.parse(record.amount, mark)
    if not date or not figure:
        what, text = ("readable amount", record.amount) if date else ("real date", record("D"))
        raise fields.damaged(f"the transaction on line {record.line}", f"has no {what}", text)
    description = fields.sentence(record("P"), record("M")) or fields.sentence(record("L"), record("N"))
    reference = fields.reference(record("N")) if re.search(r"\d", record("N")) else None  # else "ATM" or "DEP"
    return Row(date, figure.held(1), description, reference=reference)


def _statement(listed: Sequence[tuple[_Record, Row]], hints: Hints) -> tuple[Statement, InputRequired | None]:
    first, first_row = listed[0]
    opening: Decimal | None = first_row.amount if first.is_opening else None
    rows = fields.oldest_first((row.date, row) for _, row in listed[first.is_opening :])
    # Card issuers write !Type:Bank too, so a caller who knows better is believed.
    kind = _KINDS.get(first.type) or hints.kind or "bank"
    doubt = None
    if hints.sign == "reversed":
        rows = [row._replace(amount=-row.amount) for row in rows]
    elif kind == "card" and not hints.sign and 2 * sum(row.amount > 0 for row in rows) > len(rows):
        doubt = doubts.about_sign(rows, False)
    name = first.account or (first("L").strip("[]") if first.is_opening else "") or None
    unit = (figure := amounts.parse(first.amount)) and figure.unit
    code, sign = (unit, None) if unit in currencies.CODES else (None, unit)
    start = first_row.date if first.is_opening else None
    return Statement(rows, "none", kind, code, sign, number=name, product=name, start=start, opening=opening), doubt
