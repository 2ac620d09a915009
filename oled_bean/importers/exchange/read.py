"""Telling the exchange formats apart by their content."""

import io
import re
from importlib import import_module

from oled_bean.errors import Invalid, Usage
from oled_bean.importers import delimited, limits
from oled_bean.importers.statement import Hints, Reading

_HEAD = 20_000
_LITTER = re.compile(r"^__MACOSX/|\.DS_Store$")
# Each is anchored to the start of the file or of a line, so that a CSV which quotes one of them stays a CSV.
_SIGNATURES = {
    "ofx": r"(?im)^[ \t]*(?:OFXHEADER ?:|(?:<[?!][^<>]*>\s*){0,4}<(?:\?OFX|OFX[\s>]))",
    "camt": r"\A\s*<(?s:.*?)(?:<(?:\w+:)?BkToCstmr|xsd:camt\.05[234])",
    "qif": r"(?i)\A\s*(?:!(?:type ?:|account\b|option:|clear:)|D[ \d].{4,20}\n(?:[A-Z$].*\n){1,12}\^)",
    "mt940": r"(?m)(?:^|\{4:):(?:20|25):(?s:.{0,2000}?)\n:(?:28C?|60[FM]?|61|34F):",
}


def read_exchange(text: str, hints: Hints) -> Reading | None:
    """None if the text is in none of these formats."""
    head = _plain_lines(text[:_HEAD])
    format = next((name for name, signature in _SIGNATURES.items() if re.search(signature, head)), None)
    if not format:
        return None
    return _checked(import_module(f"{__package__}.{format}").read(_plain_lines(text), hints))


def read_archive(content: bytes) -> Reading | None:
    """A ZIP of CAMT files, one a day, as many banks hand them out. None if it is anything else, such as a workbook."""
    import zipfile
    import zlib

    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except zipfile.BadZipFile, NotImplementedError, ValueError:
        return None
    members = [item for item in archive.infolist() if not item.is_dir() and not _LITTER.search(item.filename)]
    if not members or not all(item.filename.lower().endswith(".xml") for item in members):
        return None
    limits.check(sum(item.file_size for item in members), limits.UNPACKED_BYTES, "unpacked bytes")
    try:
        texts = [delimited.decode(archive.read(item)) or "" for item in sorted(members, key=lambda item: item.filename)]
    except zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError:
        raise Invalid("the archive is damaged or locked", "unpack it, and give the files inside") from None
    if not all(re.search(_SIGNATURES["camt"], text[:_HEAD]) for text in texts):
        return None
    from oled_bean.importers.exchange import camt

    return _checked(camt.read_all(texts))


def _checked(reading: Reading) -> Reading:
    limits.check(sum(len(statement.rows) for statement in reading.statements), limits.ROWS, "rows")
    # An account with neither rows nor dates cannot be placed in time, and says nothing.
    kept = [statement for statement in reading.statements if statement.rows or statement.end]
    if not kept:
        pending = sum(statement.pending for statement in reading.statements)
        cause = f"only {pending} pending transactions" if pending else "no bank or card transactions"
        raise Usage(
            f"this {reading.format.upper()} file holds {cause}", "export a period in which the account was used"
        )
    return reading._replace(statements=kept)


def _plain_lines(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return re.sub("[\0-\x08\x0b\x0c\x0e-\x1f\ufeff]", "", text)
