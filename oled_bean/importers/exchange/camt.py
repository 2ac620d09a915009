"""ISO 20022 statements (CAMT.053) in any version, and the reports (052) and notices (054) that share their entries."""

import datetime
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import errors

from defusedxml import DefusedXmlException, ElementTree

from oled_bean.errors import Invalid, OledError
from oled_bean.importers import amounts, limits
from oled_bean.importers.exchange import fields, runs
from oled_bean.importers.exchange.runs import Balance
from oled_bean.importers.statement import Hints, Reading, Row, Statement

_REPORTS = {"BkToCstmrStmt": "Stmt", "BkToCstmrAcctRpt": "Rpt", "BkToCstmrDbtCdtNtfctn": "Ntfctn"}
_AMOUNT = re.compile(rf"[-+]?(?:0*\d{{1,{amounts.MOST_DIGITS}}}(?:\.\d{{0,8}})?|\.\d{{1,8}})")
_NOT_BOOKED = ("PDNG", "INFO", "FUTR")
_ENDS_EARLY = (
    errors.XML_ERROR_NO_ELEMENTS,
    errors.XML_ERROR_UNCLOSED_TOKEN,
    errors.XML_ERROR_PARTIAL_CHAR,
    errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
)


def read(text: str, hints: Hints) -> Reading:
    return read_all([text])


def read_all(texts: Iterable[str]) -> Reading:
    reports = [
        report
        for root in map(_parse, texts)
        for name, inner in _REPORTS.items()
        for message in root.iter(name)
        for report in message.findall(inner)
    ]
    statements = [statement for report in reports for statement in _statements(report)]
    holder = dict.fromkeys(_text(report, "Acct/Ownr/Nm") for report in reports)
    return Reading("camt", runs.joined(statements), "camt", holder=list(filter(None, holder)))


def _parse(text: str) -> Element:
    limits.check(text.count("<"), limits.CELLS, "tags")
    try:
        root: Element = ElementTree.fromstring(text.lstrip())
    except DefusedXmlException:
        raise Invalid("the XML declares entities, as no bank's statement does", "download it again") from None
    except ParseError as error:
        raise _broken(error) from None
    for element in root.iter():  # each version has a namespace of its own
        element.tag = element.tag.rpartition("}")[2].removesuffix("V01")
    return root


def _broken(error: ParseError) -> OledError:
    if errors.messages.get(error.code) in _ENDS_EARLY:
        return fields.cut_short(f"the XML ends unfinished on line {error.position[0]}")
    return fields.damaged(f"line {error.position[0]}", f"is not XML ({errors.messages.get(error.code)})")


def _statements(report: Element) -> Iterator[Statement]:
    """One for each currency."""
    own = _text(report, "Acct/Ccy")
    by_currency: dict[str, list[Element]] = {}
    for element in [*report.findall("Bal"), *report.findall("Ntry")]:
        amount = element.find("Amt")
        by_currency.setdefault(own if amount is None else amount.get("Ccy", own).upper(), []).append(element)
    for currency, elements in by_currency.items():
        entries = [element for element in elements if element.tag == "Ntry"]
        booked = [entry for entry in entries if _text(entry, "Sts/Cd", "Sts/Prtry", "Sts").upper() not in _NOT_BOOKED]
        opening, closing = _ends([element for element in elements if element.tag == "Bal"])
        frame = Statement(
            [],
            "none",
            "card" if _text(report, "Acct/Tp/Cd") == "CARD" else "bank",
            currency if re.fullmatch("[A-Z]{3}", currency) and currency != "XXX" else None,
            institution=_text(report, "Acct/Svcr/FinInstnId/Nm") or None,
            number=_text(report, "Acct/Id/IBAN", "Acct/Id/Othr/Id", "Acct/Id/BBAN", "Acct/Id/PrtryAcct/Id") or None,
            pending=len(entries) - len(booked),
        )
        if not (opening and closing and opening.date and closing.date):  # dated balances mark the period best
            start, end = (fields.day(_text(report, f"FrToDt/{edge}")) for edge in ("FrDtTm", "ToDtTm"))
            frame = frame._replace(start=start, end=(closing and closing.date) or end)
        if entries or opening or closing:
            yield runs.proved(frame, [_row(entry, currency) for entry in booked], opening, closing)


def _ends(balances: Sequence[Element]) -> tuple[Balance | None, Balance | None]:
    """The booked balances. A page of a long statement has interim ones in their place."""

    def typed(*codes: str) -> list[Balance]:
        found = [
            Balance(_signed(balance, "a balance"), _date(balance, "Dt"))
            for balance in balances
            if _text(balance, "Tp/CdOrPrtry/Cd", "Tp/CdOrPrtry/Prtry", "Tp/Cd") in codes
        ]
        return sorted(found, key=lambda balance: balance.date or datetime.date.min)

    openings, closings, interim = typed("OPBD") or typed("PRCD"), typed("CLBD"), typed("ITBD")
    if not openings and len(interim) > (not closings):
        openings = [interim.pop(0)]
    closings = closings or interim
    return openings[0] if openings else None, closings[-1] if closings else None


def _row(entry: Element, currency: str) -> tuple[datetime.date, Row]:
    """With its booking day. A batch is one row, as it is on the account."""
    reference = fields.reference(_text(entry, "AcctSvcrRef"), _text(entry, "NtryDtls/TxDtls/Refs/AcctSvcrRef"))
    amount = _signed(entry, f"the entry {reference}" if reference else "an entry")
    value = _date(entry, "ValDt")
    booked = value if entry.find("BookgDt") is None else _date(entry, "BookgDt")
    if not booked:
        raise fields.damaged(f"the entry of {amount}", "has no real date", _text(entry, "BookgDt/Dt", "BookgDt/DtTm"))
    details = [*entry.findall("NtryDtls/TxDtls"), *entry.findall("TxDtls")]
    # In a reversal the parties keep the roles that they had in the payment.
    is_payer = (amount < 0) != (_text(entry, "RvslInd") in ("true", "1"))
    names = list(dict.fromkeys(filter(None, (_party(detail, is_payer) for detail in details))))
    purposes = [
        element.text
        for detail in details
        for path in ("RmtInf/Ustrd", "RmtInf/Strd/CdtrRefInf/Ref", "RmtInf/Strd/AddtlRmtInf", "AddtlTxInf")
        for element in detail.findall(path)
    ]
    description = fields.sentence(*names, *purposes, _text(entry, "AddtlNtryInf")) or _text(entry, "BkTxCd/Prtry/Cd")
    date, posted = fields.two_dates(booked, value)
    counterparty = names[0] if len(names) == 1 else None
    foreign = _original([entry, *details] if len(details) == 1 else [entry], currency, amount)
    return booked, Row(date, amount, description, posted, None, counterparty, reference, None, foreign)


def _party(detail: Element, is_payer: bool) -> str:
    role = "Cdtr" if is_payer else "Dbtr"
    return _text(detail, *(f"RltdPties/{who}/{name}" for who in (role, "Ultmt" + role) for name in ("Nm", "Pty/Nm")))


def _original(holders: Sequence[Element], currency: str, amount: Decimal) -> tuple[Decimal, str] | None:
    for holder in holders:
        for found in holder.findall("AmtDtls/*/Amt"):
            code, text = found.get("Ccy", ""), (found.text or "").strip()
            if code != currency and re.fullmatch("[A-Z]{3}", code) and _AMOUNT.fullmatch(text):
                return Decimal(text).copy_sign(amount), code
    return None


def _signed(element: Element, name: str) -> Decimal:
    """The indicator gives the way that the money went, in a reversal too."""
    text, side = _text(element, "Amt"), _text(element, "CdtDbtInd")
    if not _AMOUNT.fullmatch(text) or side not in ("CRDT", "DBIT"):
        raise fields.damaged(name, "has no readable amount and direction", f"{text} {side}")
    return -abs(Decimal(text)) if side == "DBIT" else Decimal(text)


def _date(element: Element, name: str) -> datetime.date | None:
    return fields.day(_text(element, f"{name}/Dt", f"{name}/DtTm", name))


def _text(element: Element, *paths: str) -> str:
    """Of the first path that has any."""
    for path in paths:
        found: Element | None = element
        for name in path.split("/"):  # step by step, which is many times quicker than a path
            found = None if found is None else found.find(name)
        if found is not None and found.text and (text := found.text.strip()):
            return text
    return ""
