"""Tesseract's habitual slips around figures. No digit is ever turned into another, and the proof still has its say."""

import re
from collections.abc import Iterable
from statistics import median

from oled_bean.importers.pages.lines import Word

_WIDEST_SPACE = 0.7  # of a line's height
_SPECKS = '|_~=“”‘"«»¦©®§►▶•'
_FIGURE = re.compile(r"[-+($£€]*[\dO][\dO.,/-]*\)?")
_AMOUNT_END = re.compile(r"\d[.,]\d\d$")
_ONE_MARK = re.compile(r"([-+($£€]*\d{1,3}(?:([.,])\d{3})+)\2(\d\d[-)]?)")


def mended(words: Iterable[Word]) -> list[Word]:
    """As a text layer would have them: each line at one level and of one height, with even spaces."""
    legible = [word._replace(text=text) for word in words if (text := _word(word.text))]
    if not legible:
        return []
    usual = median(word.bottom - word.top for word in legible)
    result = []
    for line in _lines(legible, usual):
        level = median(map(_middle, line))
        space = _WIDEST_SPACE * max(usual, median(word.bottom - word.top for word in line))
        result += [
            word._replace(top=level - usual / 2, bottom=level + usual / 2) for word in _spaced(line, space, usual)
        ]
    return result


def _lines(words: list[Word], height: float) -> list[list[Word]]:
    """Each word follows the line whose last few words are nearest its level, so a line may sag as a photo's do."""
    lines: list[list[Word]] = []
    levels: list[float] = []
    for word in sorted(words):
        middle = _middle(word)
        near = [
            (abs(level - middle), at)
            for at, level in enumerate(levels)
            if abs(level - middle) < height / 2 and lines[at][-1].right < word.left + height / 2
        ]
        at = min(near)[1] if near else len(lines)
        if not near:
            lines.append([])
            levels.append(middle)
        lines[at].append(word)
        levels[at] = median(map(_middle, lines[at][-5:]))
    return lines


def _spaced(line: list[Word], space: float, height: float) -> list[Word]:
    """Boxes hug the ink, so the space after a 1 looks like the gap between two columns."""
    result = line[:1]
    for word in line[1:]:
        last = result[-1]
        if word.left - last.right > space:
            result.append(word)
        elif re.fullmatch(r"\d [.,]\d\d|[.,] \d\d", f"{last.text[-1]} {word.text}") and _is_whole(last.text):
            result[-1] = last._replace(right=word.right, text=last.text + word.text)  # "20745 .98"
        else:
            if last.text == "S" and _AMOUNT_END.search(word.text):
                result[-1] = last._replace(text="$")
            result.append(word._replace(left=min(word.left, last.right + height / 4)))
    return result


def _middle(word: Word) -> float:
    return (word.top + word.bottom) / 2


def _word(text: str) -> str:
    text = text.strip(_SPECKS)
    if not text.strip(".,:;'’—"):
        return ""
    if _FIGURE.fullmatch(text) and re.search(r"\d", text):
        text = re.sub(r"^(?:O0|0O)(?=\d(?!\d))", "0", text).replace("O", "0")  # one nought is often seen as both
    if _AMOUNT_END.search(text[:-1]) and text[-1] in ".,:;'’":
        text = text[:-1]
    if same := _ONE_MARK.fullmatch(text):  # "5.244.00": whichever mark was misread, the last two digits are cents
        text = f"{same[1].replace(same[2], '')}{same[2]}{same[3]}"
    return text


def _is_whole(text: str) -> bool:
    return bool(re.fullmatch(r"[-+($£€]*(?:\d{3,}|\d{1,3}(?:[.,]\d{3})+)[.,]?|[-+($£€]*\d\d?\.?", text))
