"""The user's own beangulp importers, named in the config, as readers for `ingest run`."""

import contextlib
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from oled_bean.books.session import Books
from oled_bean.config import Config, absolute
from oled_bean.errors import Invalid, NotReady, OledError
from oled_bean.importers.statement import Reading
from oled_bean.ingest.posting import Given

CONFIG_KEY = "importers"


class Told(NamedTuple):
    """What an importer says of one statement, beyond its rows."""

    account: str | None = None
    given: Mapping[int, Given] = {}  # by the row's position; no row is zero


class Imported(NamedTuple):
    reading: Reading
    told: Sequence[Told]  # one for each statement


class _Script(NamedTuple):
    importers: Sequence[Any]
    hooks: Sequence[Any]


class UserImporters:
    """Make one for a run. With none in the config, it imports nothing and reads nothing."""

    def __init__(self, books: Books) -> None:
        self._existing = _Existing(books)
        self._scripts = [_load(path) for path in paths(books.config)]

    def read(self, path: Path) -> Imported | None:
        """By the first importer that claims the file; None leaves it to the general reader."""
        filepath = os.path.abspath(path)
        for script in self._scripts:
            for importer in script.importers:
                with _running(f"the importer {type(importer).__name__} failed on {path.name}", Invalid):
                    if importer.identify(filepath):
                        return self._extract(script, importer, filepath)
        return None

    def _extract(self, script: _Script, importer: Any, filepath: str) -> Imported:
        from oled_bean.ingest import beangulp_entries
        from oled_bean.ingest.beangulp_importer import StatementImporter

        if isinstance(importer, StatementImporter):  # its reading holds the proof, which its entries would lose
            reading, accounts = importer.whole(filepath)
            return Imported(reading, [Told(account) for account in accounts])
        account = importer.account(filepath)
        extracted = [(filepath, importer.extract(filepath, self._existing) or [], account, importer)]
        for hook in script.hooks:
            extracted = hook(extracted, self._existing)
        parts = beangulp_entries.statements([entry for item in extracted for entry in item[1]], account)
        if not parts:
            raise Invalid(
                f"the importer {type(importer).__name__} found no transactions", "check that the file is complete"
            )
        reading = Reading("importer", [part.statement for part in parts], importer.name)
        return Imported(reading, [Told(part.account, part.given) for part in parts])


def paths(config: Config) -> list[Path]:
    """A relative one starts from the config's folder."""
    named = config.values.get(CONFIG_KEY) or []
    named = [named] if isinstance(named, str) else named
    if not isinstance(named, list) or not all(isinstance(path, str) for path in named):
        raise NotReady(f"{CONFIG_KEY} in {config.path} must be a list of paths", "run `oled config --importers FILE`")
    return [absolute(config.path.parent / os.path.expanduser(path)) for path in named]


def _load(path: Path) -> _Script:
    import runpy

    import beangulp

    from oled_bean.ingest.beangulp_importer import StatementImporter

    if not path.is_file():
        raise NotReady(f"there is no importers file {path}", 'name another with `oled config --importers FILE`, or ""')
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))  # for the modules beside it, which it finds when run as a script
    with _running(f"cannot load {path}", NotReady):
        defined = runpy.run_path(str(path))
    listed = defined.get("CONFIG")
    if not isinstance(listed, list | tuple):
        raise NotReady(f"{path} has no CONFIG list", "list its importers at the top level: CONFIG = [MyImporter()]")
    importers = [beangulp.Adapter(item) if isinstance(item, beangulp.ImporterProtocol) else item for item in listed]
    if strangers := [item for item in importers if not isinstance(item, beangulp.Importer)]:
        raise NotReady(f"{strangers[0]!r} in {path} is not a beangulp importer", "put instances in CONFIG, not classes")
    # A general reader with no account of its own adds nothing here, and would hide the run's flags from the real one.
    own = [item for item in importers if not isinstance(item, StatementImporter) or item.wishes.account]
    return _Script(own, defined.get("HOOKS", ()))


@contextlib.contextmanager
def _running(failure: str, kind: type[OledError]) -> Iterator[None]:
    """Somebody else's code may print, raise or exit, and none of that may spoil our output."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except OledError:
        raise
    except SystemExit:
        raise kind(f"{failure}: it exits", 'keep its command line under `if __name__ == "__main__":`') from None
    except Exception as error:
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        last = next((frame for frame in reversed(frames) if not _is_library(frame.filename)), frames[-1])
        place = (error.filename, error.lineno) if isinstance(error, SyntaxError) else (last.filename, last.lineno)
        raise kind(f"{failure}: {type(error).__name__}: {error}", "look at {}, line {}".format(*place)) from None


def _is_library(filename: str) -> bool:
    return filename.startswith(("<", sys.prefix + os.sep + "lib", sys.base_prefix + os.sep + "lib"))


class _Existing(Sequence[Any]):
    """The ledger's entries, fetched only if an importer looks at them, as few do."""

    def __init__(self, books: Books) -> None:
        self._books = books

    @cached_property
    def _entries(self) -> list[Any]:
        from oled_bean.store import beans

        with self._books.store.read() as index:
            return [beans.theirs(entry) for entry in index.entries("ORDER BY e.date, e.file, e.line")]

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, position: Any) -> Any:
        return self._entries[position]
