"""Words into lines, and lines into phrases, dates and amounts."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from oled_bean.importers import amounts, currencies, dates
from oled_bean.importers.document import Cell

_LEADER = re.compile(r"\.{3,}|_{2,}|…+|·{3,}|\|")
_AFTER = re.compile(r"(?i:cr|dr|db|od)\.?|\((?i:cr|dr)\)|[-+−–)CDHS]|Af|Bij")
_BEFORE = re.compile(r"[-+−–(]")
_DIGIT = re.compile(r"\d")


class Word(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    text: str


class Piece(NamedTuple):
    kind: str  # "text", "date", "money", or "number" for bare digits that stand alone
    cell: Cell
    glued: bool = False  # no more than a space parts it from the text before it


class PageLine(NamedTuple):
    page: int
    middle: float
    height: float
    phrases: Sequence[Sequence[Word]]
    pieces: Sequence[Piece]

    def having(self, *kinds: str) -> list[Piece]:
        return [piece for piece in self.pieces if piece.kind in kinds]


def lines_of(words: Sequence[Word], page: int) -> list[PageLine]:
    found = []
    for row in _rows(words):
        height = median(word.bottom - word.top for word in row)
        phrases = _phrases(row, height)
        pieces = _with_affixes([piece for phrase in phrases for piece in _pieces(phrase)], height)
        found.append(PageLine(page, median((word.top + word.bottom) / 2 for word in row), height, phrases, pieces))
    return found


def cell_of(words: Sequence[Word]) -> Cell:
    return Cell(" ".join([word.text for word in words]), words[0].left, words[-1].right)


def _rows(words: Sequence[Word]) -> Iterator[list[Word]]:
    parts = [part for word in words if word.bottom > word.top for part in _without_leaders(word)]
    usual = median(word.bottom - word.top for word in parts) if parts else 0
    row: list[Word] = []
    level = 0.0
    for word in sorted(parts, key=lambda word: word.top + word.bottom):
        height, middle = word.bottom - word.top, (word.top + word.bottom) / 2
        if not usual / 5 < height < usual * 4:  # a hidden marker, or a watermark
            continue
        if row and middle - level > 0.36 * min(height, row[0].bottom - row[0].top, 1.5 * usual):
            yield from _untangled(row)
            row = []
        level = middle if not row else level + (middle - level) / (len(row) + 1)
        row.append(word)
    if row:
        yield from _untangled(row)


def _without_leaders(word: Word) -> Iterator[Word]:
    if not _LEADER.search(word.text) or re.fullmatch(r"\W*\.{3}\d{4}\W*", word.text):
        yield word
        return
    width = (word.right - word.left) / len(word.text)
    for part in re.finditer(r"(?:[^\s.]|\.(?=\d))+", _LEADER.sub(lambda found: " " * len(found[0]), word.text)):
        yield word._replace(left=word.left + part.start() * width, right=word.left + part.end() * width, text=part[0])


def _untangled(row: list[Word]) -> Iterator[list[Word]]:
    """Drops the second printing that fakes bold type, and parts a footer from the row that it is printed over."""
    kept: list[Word] = []
    tangled = False
    for word in sorted(row):
        if kept and kept[-1].right - word.left > 0.5 * min(word.right - word.left, kept[-1].right - kept[-1].left):
            if word.text == kept[-1].text:
                continue
            tangled = True
        kept.append(word)
    levels = sorted({round(word.top + word.bottom) for word in kept}) if tangled else []
    if len(levels) < 2:
        yield kept
        return
    cut = max(pairwise(levels), key=lambda pair: pair[1] - pair[0])[0]
    yield [word for word in kept if round(word.top + word.bottom) <= cut]
    yield [word for word in kept if round(word.top + word.bottom) > cut]


def _phrases(row: Sequence[Word], height: float) -> list[list[Word]]:
    phrases = [[row[0]]]
    for before, word in pairwise(row):
        gap = word.left - before.right
        # In a typewriter face a space is as wide as a letter.
        letters = ((one.right - one.left) / len(one.text) for one in (before, word))
        typed = all(abs(letter - gap) < 0.04 * gap for letter in letters)
        if gap < 0.42 * height or typed:
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return phrases


def _pieces(words: Sequence[Word]) -> list[Piece]:
    """Dates come off the front of a phrase and amounts off its end, for columns may stand only a space apart."""
    whole = cell_of(words)
    if not _DIGIT.search(whole.text):
        return [Piece("text", whole)]
    if (amount := amounts.parse(whole.text)) and not _is_two_amounts(words):
        return [Piece("number" if amount.bare else "money", whole)]
    front: list[Piece] = []
    back: list[Piece] = []
    while words and (length := _date_length(words)):
        front.append(Piece("date", cell_of(words[:length])))
        words = words[length:]
    lead = amounts.parse(words[0].text) if len(words) > 1 and words[1].text.isalpha() else None
    if lead and lead.mark and not amounts.parse(cell_of(words[:2]).text):
        front.append(Piece("money", cell_of(words[:1])))
        words = words[1:]
    while words and (length := _amount_length(words)):
        rest = words[:-length]
        back.insert(0, Piece("money", cell_of(words[-length:]), glued=bool(rest) and not _amount_length(rest)))
        words = rest
    return [*front, *([Piece("text", cell_of(words))] if words else []), *back]


def _is_two_amounts(words: Sequence[Word]) -> bool:
    return sum(bool(re.search(r"[.,]\d\d$", word.text)) for word in words) > 1


def _date_length(words: Sequence[Word]) -> int:
    if not _DIGIT.search("".join([word.text for word in words[:3]])):
        return 0
    for length in range(min(len(words), 6), 0, -1):
        text = cell_of(words[:length]).text
        if dates.parse(text) and not (amounts.parse(text) and not text.endswith(".")):
            # In "12 May 13 May" and "12 May 24 HOUR GYM" the two digits are no year.
            short_year = length == 3 < len(words) and len(words[2].text) == 2 and not _date_length(words[3:])
            if not (short_year and (_date_length(words[2:]) or not int("0" + re.sub(r"\D", "", words[2].text)) >= 15)):
                return length
    return 0


def _amount_length(words: Sequence[Word]) -> int:
    if not _DIGIT.search("".join([word.text for word in words[-3:]])):
        return 0
    for length in range(min(len(words), 4), 0, -1):
        tail = words[-length:]
        amount = amounts.parse(cell_of(tail).text)
        # After other words, "12 345,00" may be a shop's number and an amount.
        spaced = sum(bool(_DIGIT.search(word.text)) for word in tail) > 1
        if amount and (amount.mark or amount.unsure or amount.unit) and not (spaced and length < len(words)):
            return length
    return 0


def _with_affixes(pieces: Sequence[Piece], height: float) -> list[Piece]:
    """A sign, a currency or CR that stands a little apart still belongs to its amount, which keeps its own place."""
    joined: list[Piece] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        gap = piece.cell.left - last.cell.right if last else 0
        text = f"{last.cell.text} {piece.cell.text}" if last else ""
        apart = last and {last.kind, piece.kind} == {"text", "number"} and gap < 1.5 * height and len(text) <= 7
        if last and apart and len(joined) <= 2 and dates.parse(text):  # a day set flush right, away from its month
            joined[-1] = Piece("date", Cell(text, last.cell.left, piece.cell.right))
            continue
        if last and last.kind in ("money", "number") and piece.kind == "text" and gap < 3 * height:
            dash = piece.cell.text in "-–" and gap > 0.8 * height  # what an unused column holds
            unit = currencies.unit(piece.cell.text) and gap < height and piece.cell.text != "$"
            if ((_AFTER.fullmatch(piece.cell.text) and not dash) or unit) and amounts.parse(text):
                joined[-1] = last._replace(kind="money", cell=last.cell._replace(text=text))
                continue
        if last and last.kind == "text" and piece.kind in ("money", "number") and len(last.cell.text) <= 4:
            sign = _BEFORE.fullmatch(last.cell.text) and gap < height
            symbol = currencies.unit(last.cell.text.strip("-+ ")) and not last.cell.text.isalpha() and gap < 8 * height
            if (sign or symbol) and amounts.parse(text):
                joined[-1] = Piece("money", piece.cell._replace(text=text))
                continue
        joined.append(piece)
    return joined
