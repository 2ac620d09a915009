"""Ledger text is masked on its way to a model, and made whole again if the model quotes it."""

from collections.abc import Mapping
from typing import Any

from oled_bean.config import Config
from oled_bean.redact import Redactor, is_masked


class Masker:
    def __init__(self, config: Config) -> None:
        self._redactor = Redactor(config)
        self._originals: dict[str, set[str]] = {}

    def out[T](self, value: T) -> T:
        masked = self._redactor.value(value)
        self._note(value, masked)
        return masked

    def back(self, value: Any) -> Any:
        """A mask that stood for several texts stays as it is."""
        if isinstance(value, Mapping):
            return {key: self.back(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.back(item) for item in value]
        if isinstance(value, str) and is_masked(value):
            for masked in sorted(self._originals, key=len, reverse=True):
                if len(self._originals[masked]) == 1:
                    value = value.replace(masked, min(self._originals[masked]))
        return value

    def _note(self, value: Any, masked: Any) -> None:
        if isinstance(value, Mapping):
            self._note(list(value.values()), list(masked.values()))
        elif isinstance(value, list | tuple):
            for pair in zip(value, masked, strict=True):
                self._note(*pair)
        elif isinstance(value, str) and value != masked:
            self._originals.setdefault(masked, set()).add(value)
