"""The one redactor. Whatever could reach a model passes through it; the ledger itself stays verbatim."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from oled_bean import redact_numbers
from oled_bean.config import Config

T = TypeVar("T")

_MASK = re.compile(
    r"\[(?:USER|USER_FIRST|USER_LAST|PARTNER|EMPLOYER|ADDRESS|EMAIL|PHONE|NATID|CARD|ACCT|IBAN)(?: \w{4})?\]"
)
# A program needs these keys' values back exactly, and they are ours, not the user's text.
_VERBATIM = re.compile(
    r"(?:.*_)?(?:ids?|account)|type|kind|status|code|commit|undone|(?:file_)?hash|(?:key_)?fingerprint|public_key|decision|currency|proof|layout"
)
_PLACES = re.compile(r"config_path|context_path|ledger_path|data_dir|cache_removed|\w+(?:Path|Dir|Url)")
_TITLES = {"mr", "mrs", "ms", "miss", "dr", "and", "und", "the", "van", "von", "del", "herr", "frau", "mme", "jr", "sr"}
_SPACED = r"[A-Za-z\u00c0-\u058f]"  # scripts that put spaces between words
# Our own ids, and account names, which must come back as they went out.
_OURS = r"\b(?:tx|tg|cn|ib|dc|m):[\w~-]+|\bsf-[0-9a-f]+"
_OURS += r"|\b(?=\d*[a-f])[0-9a-f]{32,}\b|\btransfer-[0-9a-f]{10}\b|\b(?:sha256|SHA256|ed25519):[\w+/=]+"
_ACCOUNT = r"\b(?:Assets|Liabilities|Equity|Income|Expenses)(?::[^\s:\"',;`]+)+"


def is_masked(text: str) -> bool:
    """Whether the text came out of the redactor, and so must not be stored over the real thing."""
    return bool(_MASK.search(text))


class Redactor:
    def __init__(self, config: Config, holder: Sequence[str] = ()) -> None:
        self._config, self._holder = config, holder
        self._seen: dict[str, str] = {}

    def knowing(self, holder: Iterable[str]) -> "Redactor":
        """One that also masks a statement's name and address block."""
        return Redactor(self._config, [*self._holder, *holder])

    def value(self, value: T) -> T:
        """A copy of a row, a list or a text, masked."""
        result: Any = value
        if isinstance(value, str):
            result = self.text(value)
        elif isinstance(value, Mapping):
            result = {key: self._field(key, item) for key, item in value.items()}
        elif isinstance(value, list | tuple):
            result = [self.value(item) for item in value]
        return result  # type: ignore[no-any-return]

    def text(self, text: str) -> str:
        if text not in self._seen:
            if len(self._seen) > 10_000:
                self._seen.clear()
            self._seen[text] = self._masked(text)
        return self._seen[text]

    def _field(self, key: object, value: object) -> object:
        if value is None or isinstance(value, int):
            return value
        if isinstance(value, str | list) and isinstance(key, str):
            if _is_spared(key):
                return value
            if key in ("number", "account_number") and isinstance(value, str):
                return redact_numbers.account_number(value)
        return self.value(value)

    def _masked(self, text: str) -> str:
        names = self._names
        if not (names and names[0].search(text)) and not redact_numbers.may_hold_one(text):
            return text
        # Odd parts are spared: ids, accounts, and the folders that the config names, which commands have to be given.
        parts = self._spared.split(text)
        for position in range(0, len(parts), 2):
            part = redact_numbers.masked(parts[position])
            if names:
                part = names[0].sub(lambda match: names[1][(match.lastindex or 1) - 1], part)
            parts[position] = part
        return "".join(parts)

    @cached_property
    def _spared(self) -> re.Pattern[str]:
        config = self._config
        paths = (config.path, config.path.parent, config.data_dir, config.cache_dir, config.ledger_path.parent)
        folders = sorted({re.escape(str(path)) for path in paths if len(path.parts) > 1}, key=len, reverse=True)
        return re.compile(f"({'|'.join([*folders, _OURS, _ACCOUNT, _MASK.pattern])})")

    @cached_property
    def _names(self) -> tuple[re.Pattern[str], list[str]] | None:
        """One pattern with a group for each name, longest first, and each group's mask."""
        masks: dict[str, str] = {}
        for line in [*self._holder, *self._config.values.get("statementHolders", ())]:
            is_address = any(char.isdigit() for char in line) or "," in line
            masks |= {line: "[ADDRESS]"} if is_address else _variants(line, "[USER]", parts=False)
        masks |= _from_context(self._config)
        if (user := self._config.text("userName")) != "User":
            words = user.split()
            masks |= _variants(user, "[USER]", parts=False)
            if len(words) > 1:
                masks |= {words[0]: "[USER_FIRST]", words[-1]: "[USER_LAST]"}
        ordered = sorted((name for name in masks if len(name.strip(". ")) > 1), key=len, reverse=True)
        if not ordered:
            return None
        return re.compile("|".join(f"({_loosely(name)})" for name in ordered), re.IGNORECASE), [
            masks[n] for n in ordered
        ]


@lru_cache(maxsize=1024)
def _is_spared(key: str) -> bool:
    return bool(_VERBATIM.fullmatch(key) or _PLACES.fullmatch(key))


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
                r"(?i:employer:?|works? at|from|at)\s+([^\Wa-z\d][\w&'-]*(?: [^\Wa-z\d][\w&'-]*)*)", bullet
            )
            masks |= dict.fromkeys(employers, "[EMPLOYER]")
    return masks


def _variants(name: str, mask: str, *, parts: bool) -> dict[str, str]:
    """A name as banks print it: whole, without its title or middle names, and with the family name first."""
    words = [word for word in name.split() if word.strip(".").casefold() not in _TITLES]
    forms = [name, " ".join(words)]
    if len(words) > 1:
        forms += [f"{words[0]} {words[-1]}", f"{words[-1]} {words[0]}", f"{words[0][0]} {words[-1]}"]
        forms += [word for word in (words[0], words[-1]) if parts and (len(word) > 2 or not word.isascii())]
    return dict.fromkeys(forms, mask)


def _loosely(name: str) -> str:
    """A whole word in any letter case, with or without its accents, however a file's name would join its words."""
    import unicodedata

    def letter(char: str) -> str:
        bare = unicodedata.normalize("NFD", char)[0]
        return f"(?:{re.escape(char)}|{bare}[e\u0300-\u036f]?)" if bare != char and bare.isascii() else re.escape(char)

    body = r"[\s,._-]{0,3}".join("".join(map(letter, word.strip(",."))) for word in name.split())
    before, after = (bool(re.match(_SPACED + r"|\d", char)) for char in (name.strip()[0], name.strip()[-1]))
    edge = r"[A-Za-z\u00c0-\u058f]" if name.strip()[0].isalpha() else r"[\w.,]"
    return f"(?<!{edge})" * before + body + f"(?!{_SPACED})" * after
