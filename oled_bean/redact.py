"""The one redactor. Whatever could reach a model passes through it; the ledger itself stays verbatim."""

import contextlib
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

from oled_bean import redact_accounts, redact_numbers, wire
from oled_bean.config import Config
from oled_bean.errors import Invalid
from oled_bean.redact_names import Names

ROOTS_SETTING = "accountRoots"  # those of an adopted ledger, where it has renamed them

_MASK = re.compile(
    r"\[(?:USER|USER_FIRST|USER_LAST|PARTNER|EMPLOYER|ADDRESS|EMAIL|PHONE|NATID|CARD|ACCT|IBAN)(?: \w{4})?\]"
    rf"|{redact_accounts.MASK.pattern}"
)
# A program needs these keys' values back exactly, and but for an account's name they are ours, not the user's.
_VERBATIM = re.compile(
    r"(?:.*_)?(?:ids?|account)|type|kind|status|code|commit|undone|(?:file_)?hash|(?:key_)?fingerprint"
    r"|public_key|decision|currency|proof|layout"
)
_PLACES = re.compile(r"config_path|context_path|ledger_path|data_dir|cache_removed|\w+(?:Path|Dir|Url)")
# Our own ids, and account names, which must be fit to come back.
_OURS = r"\b(?:tx|tg|cn|ib|dc):[\w~-]+|\bm:[0-9a-f]{12}\b|\bsf-[0-9a-f]+"
_OURS += r"|\b(?=\d*[a-f])[0-9a-f]{32,}\b|\btransfer-[0-9a-f]{10}\b|\b(?:sha256|SHA256|ed25519):[\w+/=]+"
_USUAL_ROOTS = ("Assets", "Liabilities", "Equity", "Income", "Expenses")
_UNDER_ROOT = r"(?::[^\s:\"',;`]+)+(?: +-?\d+(?= [A-Z]))?"  # with the amount, in a posting or an assertion
_NUL = "\0"  # stands for a spared part while the rest is masked
_LONGEST_AMOUNT = 10**10  # in free metadata, a whole number above this is taken for somebody's


def is_masked(text: str) -> bool:
    """Whether the text came out of the redactor, and so must not be stored over the real thing."""
    return bool(_MASK.search(text))


def refuse_masked(what: str, *texts: str | None) -> None:
    if any(text and is_masked(text) for text in texts):
        raise Invalid(f"{what} holds a masked value", "read the real text with --no-redact, or leave it out")


def shortened(text: str, most: int) -> str:
    """Cut a text that is yet to be masked. A word or a number goes whole, since half of one is not recognized."""
    if len(text) <= most:
        return text
    words = text[: most + 1].split(" ")[:-1]
    if any(map(str.isdigit, text[len(" ".join(words)) :].lstrip().partition(" ")[0])):
        while words and any(map(str.isdigit, words[-1])):  # the earlier groups of a card, a phone or an IBAN
            words.pop()
    return " ".join(words).rstrip() or text[:most]


class Redactor:
    def __init__(self, config: Config, holder: Sequence[str] = ()) -> None:
        self._config, self._holder = config, holder
        self._seen: dict[str, str] = {}

    def knowing(self, holder: Iterable[str]) -> Redactor:
        """One that also masks a statement's name and address block."""
        return Redactor(self._config, [*self._holder, *holder])

    def value[T](self, value: T) -> T:
        """A copy of a row, a list or a text, masked."""
        result: Any = value
        if isinstance(value, str):
            result = self.text(value)
        elif isinstance(value, dict | Mapping):  # dict first, which is several times quicker to test
            result = {key: self._field(key, item) for key, item in value.items()}
        elif isinstance(value, list | tuple):
            result = [self.value(item) for item in value]
        return result  # type: ignore[no-any-return]

    def free(self, value: Any) -> Any:
        """Like `value`, where the user chose the keys: one such as `id` then says nothing about what it holds."""
        if isinstance(value, Mapping):
            return {
                self.text(key): self._field(key, item) if _is_number_key(key) else self.free(item)
                for key, item in value.items()
            }
        if isinstance(value, list | tuple):
            return [self.free(item) for item in value]
        if type(value) is int and value >= _LONGEST_AMOUNT:
            return redact_numbers.account_number(str(value))
        return self.value(value)

    def text(self, text: str) -> str:
        if text not in self._seen:
            if len(self._seen) > 10_000:
                self._seen.clear()
            self._seen[text] = self._masked(text)
        return self._seen[text]

    def _field(self, key: object, value: object) -> object:
        if value is None or isinstance(value, int):
            return value
        if type(value) is str and _is_prose(key):
            return self.text(value)
        if key == "metadata":
            return self.free(value)
        if key == "metadata_json" and isinstance(value, str):
            with contextlib.suppress(ValueError):  # it may have been edited by hand
                return wire.dumps(self.free(wire.loads(value)))
        if isinstance(value, str | list) and isinstance(key, str):
            if _is_spared(key):
                return self._identifier(value) if isinstance(value, str) else list(map(self._identifier, value))
            if _is_number_key(key) and isinstance(value, str):
                return redact_numbers.account_number(value)
        return self.value(value)

    def _identifier[T](self, value: T) -> T | str:
        """Left as it is, unless it is an account with somebody's name in it."""
        if isinstance(value, str) and ":" in value and self._names.occur_in(value) and value.startswith(self._roots):
            return redact_accounts.masked(value, self._names)
        return value

    def _masked(self, text: str) -> str:
        if not self._names.occur_in(text) and not redact_numbers.may_hold_one(text):
            return text
        # Odd parts are spared: ids, accounts, and the folders that the config names, which commands have to be given.
        parts = self._spared.split(text)
        # The rest is masked as one text, because whether a number is an amount can depend on its table.
        parts[::2] = self._names.masked(redact_numbers.masked(_NUL.join(parts[::2]))).split(_NUL)
        parts[1::2] = map(self._identifier, parts[1::2])
        return "".join(parts)

    @cached_property
    def _roots(self) -> tuple[str, ...]:
        return tuple(f"{root}:" for root in (*_USUAL_ROOTS, *self._config.values.get(ROOTS_SETTING, ())))

    @cached_property
    def _spared(self) -> re.Pattern[str]:
        config = self._config
        paths = (config.path, config.path.parent, config.data_dir, config.cache_dir, config.ledger_path.parent)
        folders = sorted({re.escape(str(path)) for path in paths if len(path.parts) > 1}, key=len, reverse=True)
        roots = (re.escape(root.removesuffix(":")) for root in self._roots)
        account = rf"\b(?:{'|'.join(roots)}){_UNDER_ROOT}"
        return re.compile(f"({'|'.join([*folders, _OURS, account, _MASK.pattern, _NUL])})")

    @cached_property
    def _names(self) -> Names:
        return Names(self._config, self._holder)


def _is_number_key(key: str) -> bool:
    return key in ("number", "account_number")


@lru_cache(maxsize=1024)
def _is_prose(key: object) -> bool:
    return not (isinstance(key, str) and (_is_spared(key) or _is_number_key(key) or key.startswith("metadata")))


@lru_cache(maxsize=1024)
def _is_spared(key: str) -> bool:
    return bool(_VERBATIM.fullmatch(key) or _PLACES.fullmatch(key))
