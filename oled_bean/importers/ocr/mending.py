"""Tesseract's habitual slips around figures. No digit is ever turned into another, and the proof still has its say."""

import re
from collections.abc import Iterable

from oled_bean.importers.pages.lines import Word

_SPECKS = '|_~=“”‘"«»¦©®§►▶•'
_FIGURE = re.compile(r"[-+($£€]*[\dO][\dO.,/-]*\)?")
_AMOUNT_END = re.compile(r"\d[.,]\d\d$")
_ONE_MARK = re.compile(r"([-+($£€]*\d{1,3}(?:([.,])\d{3})+)\2(\d\d[-)]?)")


def mended(words: Iterable[Word]) -> list[Word]:
    """The words come line by line, each from left to right."""
    result: list[Word] = []
    for word in words:
        if not (text := _word(word.text)):
            continue
        word = word._replace(text=text)
        last = result[-1] if result and _adjoins(result[-1], word) else None
        if last and re.fullmatch(r"\d [.,]\d\d|[.,] \d\d", f"{last.text[-1]} {text}") and _is_whole(last.text):
            result[-1] = last._replace(right=word.right, text=last.text + text)  # "20745 .98"
            continue
        if last and last.text == "S" and _AMOUNT_END.search(text):
            result[-1] = last._replace(text="$")
        result.append(word)
    return result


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


def _adjoins(one: Word, other: Word) -> bool:
    height = one.bottom - one.top
    return abs(one.bottom - other.bottom) < height / 2 and -height < other.left - one.right < 0.6 * height
