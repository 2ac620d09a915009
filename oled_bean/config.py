"""The config file: where a ledger lives, and the settings that stay outside git."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from oled_bean.errors import NotReady

DEFAULT_PATH = "~/.oled/config.json"
INDEX_NAME = "index.sqlite"
_TEXT_DEFAULTS = {"userName": "User", "ocrModel": "typhoon-ocr1.5"}


class Config(NamedTuple):
    """A config file's path and content. `values` holds only what was set; defaults lie beside the file."""

    path: Path
    values: Mapping[str, Any]
    exists: bool

    def text(self, key: str) -> str:
        """A setting that is text; empty when it is unset and has no default."""
        value = self.values.get(key)
        if value is not None and not isinstance(value, str):
            raise NotReady(f"{key} in {self.path} must be text", "correct it in an editor")
        return value or _TEXT_DEFAULTS.get(key, "")

    @property
    def is_default(self) -> bool:
        return self.path == absolute(DEFAULT_PATH)

    @property
    def currency(self) -> str | None:
        """For display. Only `displayCurrency`, which the user set, may settle what a statement leaves open."""
        return self.text("displayCurrency") or self.text("firstStatementCurrency") or None

    @property
    def country(self) -> str | None:
        return self.text("country") or self.text("firstStatementCountry") or None

    @property
    def locale(self) -> str | None:
        return self.text("displayLocale") or None

    @property
    def ledger_path(self) -> Path:
        return self._path("ledgerPath", self._beside("ledger") / "main.beancount")

    @property
    def data_dir(self) -> Path:
        return self._path("dataDir", self._beside("data"))

    @property
    def cache_dir(self) -> Path:
        return self._path("cacheDir", self._beside("cache"))

    @property
    def index_path(self) -> Path:
        return self._path("dbPath", self.cache_dir / INDEX_NAME)

    @property
    def context_path(self) -> Path:
        return self.path.parent / "context.md"

    def _path(self, key: str, default: Path) -> Path:
        value = self.text(key)
        return absolute(self.path.parent / os.path.expanduser(value)) if value else default

    def _beside(self, name: str) -> Path:
        # A second config in one folder gets folders of its own.
        prefix = "" if self.path.name == "config.json" else self.path.name.removesuffix(".json") + "-"
        return self.path.parent / (prefix + name)


def absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))


def load(path: str | Path | None = None) -> Config:
    """Read a config file. A folder stands for its `config.json`; a missing file is an empty config."""
    location = absolute(path or DEFAULT_PATH)
    if location.is_dir():
        location /= "config.json"
    try:
        values = json.loads(location.read_bytes())
    except FileNotFoundError:
        return Config(location, {}, exists=False)
    except (OSError, ValueError) as error:
        raise NotReady(f"cannot read {location}: {error}", "repair that JSON file, or name another one") from None
    if not isinstance(values, dict):
        raise NotReady(f"{location} is not a JSON object", "repair that JSON file, or name another one")
    return Config(location, values, exists=True)


def save(config: Config, changes: Mapping[str, Any]) -> Config:
    """Write the settings atomically, readable by their owner alone."""
    private_folder(config.path.parent)
    target = config.path.resolve()  # a symbolic link stays one
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}")
    with _exclusive(target.parent):
        # Read again, since a stale copy would roll back the spending and the used approvals that are pinned here.
        values = {**load(config.path).values, **changes}
        write_private(draft, (json.dumps(values, indent=2) + "\n").encode())
        draft.replace(target)
    return Config(config.path, values, exists=True)


@contextlib.contextmanager
def _exclusive(folder: Path) -> Iterator[None]:
    if os.name != "posix":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def private_folder(path: Path) -> None:
    """Create a folder and its missing parents, each closed to other users."""
    if not path.is_dir():
        private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)


def write_private(path: Path, content: bytes, *, sync: bool = True) -> None:
    """Create a file that is closed to other users from its first byte."""
    with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        if sync:
            file.flush()
            os.fsync(file.fileno())
