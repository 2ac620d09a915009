"""Which account a statement is for. Whatever is not printed plainly stays unknown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from oled_bean.importers import currencies, dates
from oled_bean.importers.document import Line
from oled_bean.importers.statement import Kind
from oled_bean.importers.tables.figures import above
from oled_bean.importers.vocabulary import ACCOUNTS, HEADINGS, LABELS, fold

_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b")
_NUMBER = re.compile(r"(?<![\w*•])(?:[\dXx*•]++(?:[-. /]|\.\.\.)){0,8}[\dXx*•]++(?![\w/]|[.,]\d)")
_CARD = re.compile(r"(?<![\w-])[2-6Xx*][\dXx*]{3}([- ]?)[\dXx*]{4}\1[\dXx*]{4}\1\d{4}(?![\w-])")
_STATES = (
    "A[KLRZ]|C[AOT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]|T[NX]|UT|V[AT]|W[AIVY]"
)
_ADDRESSES = {
    "US": re.compile(rf"[A-Za-z],? (?:{_STATES}),? \d{{5}}(?:-\d{{4}})?\b|, N\.A\."),
    "CA": re.compile(r"\b(?:ON|QC|BC|AB|MB|SK|NS|NB|NL|PE),? [A-Z]\d[A-Z] ?\d[A-Z]\d\b"),
    "AU": re.compile(r"\b(?:NSW|VIC|QLD|TAS|ACT|WA|SA|NT),? \d{4}$"),
}
_WORD = r"(?:[A-Z][\w&'’-]+ )"
BANK = re.compile(
    rf"{_WORD}{{0,3}}(?:(?:Bank|BANK) (?:of|OF)(?: [A-Z]\w+){{1,2}}"
    rf"|(?:Banco|BANCO|Banque|Banca|Sparkasse)(?: (?:de |do )?[A-Z]\w+){{1,2}}"
    rf"|(?<=\w )(?:Bank|BANK|Credit Union|CREDIT UNION|Building Society|Card$)\b|\b[A-Za-z]\w+[bB]ank\b)"
    r"|ธนาคาร[\u0e01-\u0e4e]+|[\u3040-\u9fff]{2,8}?(?:银行|銀行)|[\uac00-\ud7af]{2,6}(?:은행|카드)(?!\w)"
)
_GENERIC = re.compile(
    r"(?i)\b(your|our|the|this|international|any|other|online|central|credit|debit|visa|statement|account|about|to|by)\b"
)
_SCRIPTS = {"th": "[\u0e01-\u0e3a]", "ja": "[\u3041-\u30fa]", "ko": "[\uac00-\ud7af]", "zh": "[\u4e00-\u9fff]"}


class Mention(NamedTuple):
    line: int
    value: str


def numbers(lines: Sequence[Line], context: Sequence[int]) -> list[Mention]:
    """Each labelled account or card number."""
    return [Mention(at, number) for at in context for number in _numbers_on(lines, at)]


def _numbers_on(lines: Sequence[Line], at: int) -> Iterator[str]:
    cells = lines[at].cells
    for position, cell in enumerate(cells):
        if len(cell.text) > 120:
            continue
        found = _IBAN.search(cell.text) or next(filter(_is_number, _NUMBER.finditer(cell.text)), None)
        if not found:
            continue
        labels = [cell.text[: found.start()]]
        if not any(map(str.isalpha, labels[0])):
            labels = [cells[position - 1].text] if position else []
            labels += list(above(lines, at, cell))[:1]
        for label in labels:
            says = LABELS.find(label)
            numbered = bool(says.phrases) and "number" in says.phrases[-1][1]
            named = fold(label).strip(" :#-–—").endswith("account") and len(found[0]) > 5
            if (numbered or named) and says.unknown <= 2 + named and not re.search(r"\d{4}", label):
                yield found[0]
                break


def _is_number(found: re.Match[str]) -> bool:
    digits = re.sub(r"\D", "", found[0])
    return len(digits) >= 4 and not (len(digits) <= 8 and len(found[0]) > len(digits) and dates.parse(found[0]))


def unlabelled_number(texts: Sequence[str], kind: Kind | None) -> str | None:
    found = {match[0] for text in texts for match in (_CARD if kind == "card" else _IBAN).finditer(text)}
    return found.pop() if len(found) == 1 else None


def kind(texts: Sequence[str], leniently: bool) -> Kind | None:
    """By how many different things are said that only a card's statement says, or only a bank's.

    `leniently` also counts what a bank's statement might say, if nothing speaks for a bank.
    """
    phrases = {phrase for text in texts if len(text) < 90 for phrase in ACCOUNTS.find(text).phrases}
    card, bank = (sum(which in meanings for _, meanings in phrases) for which in ("card", "bank"))
    card += leniently and not bank and any("cardlike" in meanings for _, meanings in phrases)
    return "card" if card > bank or card > 3 else "bank" if bank > card else None


def product(texts: Sequence[str]) -> str | None:
    for text in texts:
        found = ACCOUNTS.find(text)
        names = [meaning for meaning in found.meanings if meaning.istitle()]
        if len(names) == 1 and found.unknown <= (6 if text.isascii() else 40) and not text.endswith("."):
            return names[0]
    return None


def country(texts: Sequence[str], number: str | None) -> str | None:
    if number and _IBAN.fullmatch(number) and _checks_out(number):
        return number[:2]
    votes = Counter(meaning for text in texts for meaning in ACCOUNTS(text) if meaning.isupper())
    votes.update(code for text in texts for code, address in _ADDRESSES.items() if address.search(text))
    for code, language in (("TH", "th"), ("JP", "ja"), ("KR", "ko")):  # scripts that one country has to itself
        votes[code] += any(re.search(_SCRIPTS[language], text) for text in texts[:40] if not text.isascii())
    votes = +votes
    ranked = [*votes.most_common(2), ("", 0)]
    return ranked[0][0] if votes and ranked[0][1] >= 2 * ranked[1][1] else None


def _checks_out(iban: str) -> bool:
    iban = iban.replace(" ", "")
    return int("".join(str(int(character, 36)) for character in iban[4:] + iban[:4])) % 97 == 1


def language(headings: Sequence[str]) -> str:
    """Of the column headings, or "" if there are none."""
    joined = " ".join(headings)
    votes = Counter(language for heading in headings for language in HEADINGS.find(heading).languages)
    for code, script in _SCRIPTS.items():
        if not joined.isascii() and re.search(script, joined):
            return "ja" if code == "zh" and votes["ja"] else code
    english = votes.pop("en", 0)
    return votes.most_common(1)[0][0] if 2 * votes.total() > english else "en" if english else ""


def script(texts: Sequence[str]) -> str:
    """For a table with no headings: the language, where its script belongs to no other."""
    joined = fold(" ".join(texts))
    return next((code for code in ("th", "ja", "ko") if re.search(_SCRIPTS[code], joined)), "")


@lru_cache(maxsize=8)  # each statement in a file asks
def institution(heading: tuple[str, ...], texts: tuple[str, ...]) -> str | None:
    """`heading` is what stands above the first row; further down, other banks are named too."""
    from oled_bean import datasets

    if known := next(filter(None, (datasets.find_institution(text) for text in heading[:40] if len(text) < 60)), None):
        return known.name
    names = [found[0] for text in texts if len(text) < (100 if text.isascii() else 45) and (found := BANK.search(text))]
    names = [name for name in names if not _GENERIC.search(name)]
    return next((name for name in names if name.isascii()), names[0] if names else None)


def stated_unit(lines: Sequence[Line], context: Sequence[int]) -> str | None:
    """As in "Currency: EUR", or a code beside the account's number."""
    for at in context:
        line = lines[at]
        if len(line.text) < 120 and _states_unit(line) and (unit := currencies.unit_in(line.text)):
            return unit
        for cell in line.cells:
            if (unit := currencies.unit(cell.text)) and any("currency" in LABELS(t) for t in above(lines, at, cell)):
                return unit
    return None


def _states_unit(line: Line) -> bool:
    """Not so "Foreign currency USD 11.00" under a row, nor a sentence about conversion."""
    if not LABELS(line.text) & {"currency", "number"} or "foreign" in HEADINGS(line.text):
        return False
    return "number" in LABELS(line.text) or any(
        "currency" in found.meanings and found.unknown <= 4 for found in map(LABELS.find, (c.text for c in line.cells))
    )
