"""Masking the names that the config, `context.md` and a statement's address block give away."""

import re
from collections.abc import Sequence
from functools import cache

from oled_bean.config import Config

_TITLES = {"mr", "mrs", "ms", "miss", "dr", "and", "und", "the", "van", "von", "del", "herr", "frau", "mme", "jr", "sr"}
_PERSON = r"(?i)\s*(?:mrs?|ms|miss|dr|herrn?|frau|mme)\b"
_COMPANY_FORM = r"(?i)(?:[ ,]+(?:inc|corp|corporation|co|company|ltd|limited|llc|llp|plc|gmbh|ag|sa|bv|pty)\.?)+$"
_SPACED = r"[A-Za-z\u00c0-\u058f]"  # scripts that put spaces between words
_HUMP = "(?-i:(?<=[a-z]{2})(?=[A-Z]))"  # where two words meet in a file's or an account's name, as in ZoeSavings
_OTHER_WIDTH = "[\uff21-\uff9f]"  # Japanese banks print Latin letters wide, and katakana narrow
# People are called these too, and beside a day or a year they are a date.
_MONTHS = {"jan", "mar", "march", "april", "avril", "abril", "may", "mai", "mayo", "jun", "june", "juli", "julio"}
_MONTHS |= {"july", "august", "agosto"}
_NO_DAY_BEFORE = "".join(rf"(?<!(?<![\d.,/-]){day}{gap})" for day in (r"\d", r"\d\d") for gap in ("", "[ /-]", r"\. "))
_NO_DAY_AFTER = r"(?!\.?[ /-]?(?:\d\d?|\d{4})(?!\d|[.,]\d))"


class Names:
    def __init__(self, config: Config, holder: Sequence[str]) -> None:
        masks = _masks(config, holder)
        self.known = sorted((name for name in masks if len(name.strip("., ")) > 1), key=len, reverse=True)
        self._masks = [masks[name] for name in self.known]
        self._patterns: dict[bool, re.Pattern[str]] = {}

    def occur_in(self, text: str) -> bool:
        return bool(self.known and self._pattern(text).search(text))

    def masked(self, text: str) -> str:
        if not self.known:
            return text
        return self._pattern(text).sub(lambda match: self._masks[(match.lastindex or 1) - 1], text)

    def _pattern(self, text: str) -> re.Pattern[str]:
        """A group for each name, longest first. Other widths are slow to compile, so they wait for a text with them."""
        widths = not text.isascii() and bool(re.search(_OTHER_WIDTH, text))
        if widths not in self._patterns:
            groups = (f"({_loosely(name, widths)})" for name in self.known)
            self._patterns[widths] = re.compile("|".join(groups), re.IGNORECASE)
        return self._patterns[widths]


def _masks(config: Config, holder: Sequence[str]) -> dict[str, str]:
    masks: dict[str, str] = {}
    for line in [*holder, *config.values.get("statementHolders", ())]:
        if any(char.isdigit() for char in line) or "," in line:
            streets = (part.strip() for part in line.split(",") if len(part.split()) > 2 and re.search(r"\d", part))
            masks |= dict.fromkeys([line, *streets], "[ADDRESS]")
        else:  # without a title it may be a company, whose words are everybody's
            masks |= _variants(line, "[USER]", parts=bool(re.match(_PERSON, line)))
    masks |= _from_context(config)
    if (user := config.text("userName")) != "User":
        masks |= _variants(user, "[USER]", parts=False)
        if len(words := _words(user)) > 1:
            masks |= {words[0]: "[USER_FIRST]", words[-1]: "[USER_LAST]"}
    return masks


def _from_context(config: Config) -> dict[str, str]:
    """Names in bullets under `## Family` and `## Income`."""
    try:
        text = config.context_path.read_text(encoding="utf-8-sig", errors="replace")
    except FileNotFoundError:
        return {}
    masks: dict[str, str] = {}
    section = ""
    for line in text.splitlines():
        bullet = line.strip()[1:].strip() if line.strip().startswith(("-", "*")) else ""
        if line.startswith("#"):
            section = line.strip("# ").casefold()
        elif bullet and section == "family":
            name = re.split(r"[(（,]| [-–—] ", bullet)[0].rpartition(":")[2].strip("* ")
            masks |= _variants(name, "[PARTNER]", parts=True)
        elif bullet and section == "income":
            employers = re.findall(
                r"\b(?i:employer:?|works? (?:at|for)|from|at)\s+([^\Wa-z\d][\w&'-]*(?: [^\Wa-z\d][\w&'-]*)*)", bullet
            )
            masks |= dict.fromkeys([*employers, *(re.sub(_COMPANY_FORM, "", name) for name in employers)], "[EMPLOYER]")
    return masks


def _variants(name: str, mask: str, *, parts: bool) -> dict[str, str]:
    """A name as banks print it: whole, without its title or middle names, and with the family name first."""
    words = _words(name)
    forms = [name, " ".join(words)]
    if len(words) > 1:
        forms += [f"{words[0]} {words[-1]}", f"{words[-1]} {words[0]}", f"{words[0][0]} {words[-1]}"]
        forms += [word for word in (words[0], words[-1]) if parts and (len(word) > 2 or not word.isascii())]
    return dict.fromkeys(forms, mask)


def _words(name: str) -> list[str]:
    return [word for word in name.split() if word.strip(".,").casefold() not in _TITLES]


def _loosely(name: str, widths: bool) -> str:
    """A whole word in any letter case, with or without its accents, however a file's name would join its words."""
    import unicodedata

    def letter(char: str) -> str:
        parts = unicodedata.normalize("NFD", char)
        forms = {re.escape(char), re.escape(parts)}
        if parts[0] != char and parts[0].isascii():
            forms.add(f"{parts[0]}[e\u0300-\u036f]?")
        if widths:
            forms.add(re.escape(parts.translate(_other_widths())))
        return f"(?:{'|'.join(sorted(forms, key=len, reverse=True))})" if len(forms) > 1 else forms.pop()

    spellings = dict.fromkeys((name, unicodedata.normalize("NFKC", name)))
    body = "|".join(
        r"[\s,._-]{0,3}".join("".join(map(letter, word.strip(",."))) for word in spelling.split())
        for spelling in spellings
    )
    if name.casefold() in _MONTHS:
        body = _NO_DAY_BEFORE + body + _NO_DAY_AFTER
    before, after = (bool(re.match(_SPACED + r"|\d", char)) for char in (name.strip()[0], name.strip()[-1]))
    edge = _SPACED if name.strip()[0].isalpha() else r"[\w.,]"
    return f"(?:(?<!{edge})|{_HUMP})" * before + f"(?:{body})" + f"(?:(?!{_SPACED})|{_HUMP})" * after


@cache
def _other_widths() -> dict[int, int]:
    import unicodedata

    return {ord(unicodedata.normalize("NFKC", chr(code))): code for code in range(0xFF21, 0xFFA0)}
