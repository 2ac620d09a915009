"""The holder's name and address, which are masked wherever they could reach a model."""

import re
from collections.abc import Sequence

from oled_bean.importers import dates
from oled_bean.importers.document import Line
from oled_bean.importers.tables.identity import BANK
from oled_bean.importers.vocabulary import ACCOUNTS, HEADINGS, LABELS


def find(lines: Sequence[Line], institution: str | None) -> list[str]:
    """Labelled names, and the block of a postal address that begins with one. `lines` stand above the first row."""
    found: list[str] = []
    brand = (institution or "").split(" ")[0].lower()
    for at, line in enumerate(lines[:60]):
        for position, cell in enumerate(line.cells):
            label, _, value = cell.text.replace("：", ":").partition(":")
            if "holder" in LABELS.whole(label):
                beside = [near.text.lstrip(": ") for near in line.cells[position + 1 :][:1] if _is_plain(near.text)]
                found += [value.strip()] if value.strip() else beside or _below(lines, at, position)[:1]
            elif line.page == 1 and _like_a_name(cell.text) and not (brand and brand in cell.text.lower()):
                block = _below(lines, at, position)
                if any(re.search(r"\d", text) for text in block) and not any(map(BANK.search, block)):
                    found += [cell.text, *block]
    return list(dict.fromkeys(text for text in found if len(text) > 2 and any(map(str.isalpha, text))))


def _is_plain(text: str) -> bool:
    return not (LABELS(text) - {"filler"} or HEADINGS.whole(text) or any(dates.find(text)) or BANK.search(text))


def _like_a_name(text: str) -> bool:
    words = re.sub(r"[.&'’-]", " ", text).split()
    capitals = 1 <= len(words) <= 5 and all(word.isalpha() and word[0].isupper() for word in words)
    return (
        capitals and (len(words) > 1 or text.isupper()) and _is_plain(text) and not (HEADINGS(text) or ACCOUNTS(text))
    )


def _below(lines: Sequence[Line], at: int, position: int) -> list[str]:
    left = lines[at].cells[position].left
    block: list[str] = []
    for line in lines[at + 1 : at + 9]:
        for cell in line.cells:
            if abs(cell.left - left) < (3 if line.page else 0.5):
                street = re.match(r"#?\d+\S* \D", cell.text) and not any(dates.find(cell.text))
                if len(block) == 4 or len(cell.text) > 50 or ":" in cell.text or not (street or _is_plain(cell.text)):
                    return block
                block.append(cell.text)
    return block
