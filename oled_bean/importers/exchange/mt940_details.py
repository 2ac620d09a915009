"""An MT940 entry's description (:86:), which is free text or follows one of several national conventions."""

import re
from decimal import Decimal
from typing import NamedTuple

from oled_bean.importers.exchange import fields

_WIDTH = 65  # a line this long was wrapped, perhaps inside a word
_NUMBERED = re.compile(r"\s*\w{0,4}\s?([?~<>^])\d\d")  # German and Polish: 166?00GUTSCHRIFT?20…
_CODES = re.compile(  # Dutch, and SWIFT's own: /NAME/…/REMI/…
    r"/(TRTP|NAME|REMI|CNTP|ORDP|BENM|EREF|MARF|CSID|IBAN|BIC|ADDR|PREF|RTRN|PURP|ULTC|ULTD|ULTB|ISDT|ACCW|ID"
    r"|OCMT|CHGS|EXCH|SVCL|IREF|CDTRREFTP|CDTRREF|ISSR|CD)(?=/)"
)
_SEPA = re.compile(r"(EREF|KREF|MREF|CRED|DEBT|COAM|OAMT|SVWZ|ABWA|ABWE|IBAN|BIC)\+")
_ORIGINAL = re.compile(r"/OCMT/([A-Z]{3})(\d{1,15},\d{0,6})")


class Details(NamedTuple):
    text: str
    counterparty: str | None = None


def parse(text: str) -> Details:
    unwrapped = text.replace("\n", "")
    if numbered := _NUMBERED.match(unwrapped):
        return _by_number(unwrapped, numbered[1])
    if _CODES.match(unwrapped.strip()):
        return _by_code(unwrapped)
    return Details(fields.sentence("".join(line + " " * (len(line) != _WIDTH) for line in text.split("\n"))))


def original(text: str) -> tuple[Decimal, str] | None:
    found = _ORIGINAL.search(text.replace("\n", ""))
    return (Decimal(found[2].replace(",", ".")), found[1]) if found else None


def _by_number(text: str, separator: str) -> Details:
    pieces = re.split(rf"{re.escape(separator)}(\d\d)", text)
    parts = [(int(number), part) for number, part in zip(pieces[1::2], pieces[2::2], strict=True)]

    def joined(*numbers: int) -> str:
        # Subfields are cut at 27 letters, so only a shorter one ends a word.
        return "".join(part + " " * (len(part) < 27) for number, part in parts if number in numbers)

    name = fields.sentence(joined(32, 33))
    lead, *keyed = _SEPA.split(joined(*range(20, 30), *range(60, 66)))
    # The payer's own words first, since references and mandates are for machines.
    pairs = sorted(zip(keyed[::2], keyed[1::2], strict=True), key=lambda pair: pair[0] != "SVWZ")
    told = [value if key == "SVWZ" else f"{key}+{value}" for key, value in pairs if fields.reference(value)]
    return Details(fields.sentence(name, lead, *told, joined(0)), name or None)


def _by_code(text: str) -> Details:
    pieces = _CODES.split(text)
    parts: dict[str, str] = {}
    for code, value in zip(pieces[1::2], pieces[2::2], strict=True):
        parts.setdefault(code, value[1:])
    party = parts.get("CNTP", "").split("/")  # account, BIC, name, city
    name = fields.sentence(parts.get("NAME", "").strip("/") or "".join(party[2:3]))
    purpose = re.sub(r"^(?:USTD/+|STRD/\w*/)", "", parts.get("REMI", "")).strip("/ ")
    known = (name, purpose, parts.get("TRTP"), fields.reference(parts.get("EREF", "").strip("/")))
    return Details(fields.sentence(*known, parts.get("IBAN") or party[0]) or fields.sentence(text), name or None)
