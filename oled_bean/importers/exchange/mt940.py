"""SWIFT MT940 statements, and MT942 interim reports. Hardly a bank keeps to the lengths that SWIFT sets."""

import calendar
import datetime
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.importers import amounts, limits
from oled_bean.importers.exchange import fields, mt940_details, runs
from oled_bean.importers.exchange.runs import Balance
from oled_bean.importers.statement import Hints, Reading, Row, Statement

_TAG = re.compile(r"(?:^|(?<=\{4:)):(\d\d[A-Z]?|NS):", re.MULTILINE)
_KNOWN = re.compile(r"2[0158][A-Z]?|13D?|34F|6[0-5][FM]?|86|90[CD]|NS")
_TRAILER = re.compile(r"\n-(?:\}|XXX|[ \t]*(?:\n|$))")
_NUMBER = rf"(?P<number>0*\d{{1,{amounts.MOST_DIGITS}}}(?:[,.]\d{{0,6}})?|,\d{{1,6}})(?![\d,.])"
_BALANCE = re.compile(rf"(?P<mark>[CD]) ?(?P<date>\d{{6}}) ?(?P<currency>[A-Z]{{3}})? *(?P<minus>-)?{_NUMBER}")
_LINE = re.compile(
    rf"(?P<value>\d{{6}})(?P<entry>\d{{6}}|\d{{4}})? *(?P<mark>[RE]?[CD])[A-Z]?\s*(?P<minus>-)?{_NUMBER}"
    r"(?: ?[A-Z][A-Z0-9 ]{3})?(?P<references>.*)\n?(?P<extra>(?s:.*))"
)
_MONEY_IN = ("C", "RD")  # RD reverses a debit


class _Field(NamedTuple):
    tag: str
    text: str
    line: int

    def unreadable(self, what: str) -> Exception:
        return fields.damaged(f"line {self.line}", f"is not {what}", f":{self.tag}:{self.text}".partition("\n")[0])


def read(text: str, hints: Hints) -> Reading:
    limits.check(text.count(":61:"), limits.ROWS, "rows")
    statements: list[Statement] = []
    last_tags: set[str] = set()
    for message in _messages(_fields(text)):
        statements.append(_statement(message, statements[-1] if statements else Statement([], "none")))
        last_tags = {field.tag for field in message}
    if "62M" in last_tags and "62F" not in last_tags and statements[-1].proof != "failed":
        failure = "the last page ends on an intermediate balance (:62M:), so more pages follow"
        statements[-1] = statements[-1]._replace(proof="failed", failure=failure)
    return Reading("mt940", runs.joined(statements), "mt940")


def _fields(text: str) -> Iterator[_Field]:
    # A description can wrap so that a line begins with the middle of a time, ":15:".
    tags = [tag for tag in _TAG.finditer(text) if _KNOWN.fullmatch(tag[1])]
    line, seen = 1, 0
    for tag, end in zip(tags, [*(tag.start() for tag in tags[1:]), len(text)], strict=False):
        line, seen = line + text.count("\n", seen, tag.start()), tag.start()
        yield _Field(tag[1], _TRAILER.split(text[tag.end() : end], 1)[0].strip("\n"), line)


def _messages(found: Iterator[_Field]) -> Iterator[list[_Field]]:
    message: list[_Field] = []
    seen: set[str] = set()
    previous = ""
    for field in found:
        tag = field.tag[:2]
        if previous == "86" and tag in ("20", "21", "25", "28", "13") and "60" in seen and "62" not in seen:
            message[-1] = message[-1]._replace(text=f"{message[-1].text}\n:{field.tag}:{field.text}")
            continue
        if tag in ("20", "25", "60") and seen & {"60", "61", "62"}:
            yield message
            message, seen = [], set()
        message.append(field)
        seen.add(previous := tag)
    yield message


def _statement(message: Sequence[_Field], before: Statement) -> Statement:
    """`before` lends its account to a page that does not repeat it."""
    by_tag: dict[str, _Field] = {field.tag[:2]: field for field in message}
    is_interim = "60" not in by_tag and bool(by_tag.keys() & {"34", "13", "90"})
    if "62" not in by_tag and not is_interim:
        line = message[0].line if message else 1
        raise fields.cut_short(f"the statement that begins on line {line} has no closing balance (:62F:)")
    opening, currency = _balance(by_tag.get("60"))
    closing, closing_currency = _balance(by_tag.get("62"))
    if "34" in by_tag and (floor := re.match("[A-Z]{3}", by_tag["34"].text)):
        currency = currency or floor[0]
    currency = currency or closing_currency or before.currency
    number = before.number
    if "25" in by_tag:
        number = by_tag["25"].text.partition("\n")[0].strip(" /").removesuffix(currency or "").strip() or None
    booked, pending = [], 0
    for field, details in _entries(message):
        if found := _row(field, details, currency):
            booked.append(found)
        else:
            pending += 1
    frame = Statement([], "none", "bank", currency, number=number, pending=pending)
    return runs.proved(frame, booked, opening, closing)


def _entries(message: Sequence[_Field]) -> list[tuple[_Field, list[str]]]:
    """Each :61: line, with the descriptions that follow it. One after the closing balance is about the statement."""
    entries: list[tuple[_Field, list[str]]] = []
    details: list[str] = []
    for field in message:
        if field.tag == "86":
            details.append(field.text)
        elif field.tag == "NS":
            details.append(re.sub(r"(?m)^\d\d", " ", field.text))
        else:
            details = []
            if field.tag == "61":
                entries.append((field, details))
    return entries


def _balance(field: _Field | None) -> tuple[Balance | None, str | None]:
    if not field:
        return None, None
    found = _BALANCE.match(field.text.strip())
    if not found:
        raise field.unreadable("a balance")
    number = _number(found)
    negative = found["mark"] == "D" or found["minus"]
    return Balance(-number if negative else number, _day(found["date"])), found["currency"]


def _row(field: _Field, details: Sequence[str], currency: str | None) -> tuple[datetime.date, Row] | None:
    """With its booking day; None for an entry that is only expected."""
    found = _LINE.match(field.text.strip())
    value = found and _day(found["value"])
    booked = found and value and _entry_day(found["entry"], value)
    if not found or not booked:
        raise field.unreadable("a transaction with a date and an amount")
    if found["mark"][0] == "E":
        return None
    amount = _number(found) if found["mark"] in _MONEY_IN else -_number(found)
    customers, _, banks = found["references"].partition("//")
    told = mt940_details.parse("\n".join(details))
    # Past the sixteen letters of a reference, some banks put the other party's name.
    name = customers[16:] if re.search(r"[A-Za-z]{3}", customers[16:]) and customers[15] == " " else ""
    description = (
        fields.sentence(name, told.text) if told.text else fields.sentence(fields.reference(customers), found["extra"])
    )
    original = mt940_details.original(f"{found['extra']} {' '.join(details)}")
    foreign = (original[0].copy_sign(amount), original[1]) if original and original[1] != currency else None
    date, posted = fields.two_dates(booked, value)
    return booked, Row(
        date, amount, description, posted, None, told.counterparty, fields.reference(banks), None, foreign
    )


def _number(found: re.Match[str]) -> Decimal:
    return Decimal(found["number"].replace(",", "."))


def _day(digits: str) -> datetime.date | None:
    year, month, day = int(digits[:2]), int(digits[2:4]), int(digits[4:])
    year += 1900 if year >= 80 else 2000
    if month == 2 and day in (29, 30):  # interest is reckoned in months of thirty days
        day = 28 + calendar.isleap(year)
    return fields.day(f"{year}{month:02}{day:02}")


def _entry_day(digits: str | None, value: datetime.date) -> datetime.date | None:
    """It has no year, and may lie on either side of New Year from the value date."""
    if not digits or not int(digits):
        return value
    if len(digits) == 6:
        return _day(digits)
    days = filter(None, (_day(f"{(value.year + shift) % 100:02}{digits}") for shift in (0, -1, 1)))
    return min(days, key=lambda day: abs(day - value), default=None)
