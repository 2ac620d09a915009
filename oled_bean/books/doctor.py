"""Whether everything that the product relies on is in place, and what to do where it is not."""

import contextlib
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from oled_bean import config as configs
from oled_bean.books.session import init_command, open_books
from oled_bean.contract.tools import DoctorCheck, DoctorReport
from oled_bean.errors import IndexDiscarded, NotReady, OledError
from oled_bean.store import database, git

# Without these no command works. The rest each cost one feature.
DECISIVE = ("db_open", "schema_tables_present", "ledger_readable")


def diagnose(config_path: str | Path | None, skill_check: Callable[[], tuple[bool, str]]) -> DoctorReport:
    """Nothing is created or changed, apart from the disposable index."""
    probes = _Probes(config_path, skill_check)
    checks = [
        _run(probe)
        for probe in (
            probes.config_exists,
            probes.config_readable,
            probes.db_open,
            probes.data_dir_writable,
            probes.mupdf_loads,
            probes.schema_tables_present,
            probes.skill_pack,
            probes.ocr_endpoint,
            probes.git,
            probes.ledger_readable,
            probes.local_ocr,
        )
    ]
    return {"checks": checks, "ok": all(check["ok"] for check in checks if check["name"] in DECISIVE)}


def _run(probe: Callable[[], str]) -> DoctorCheck:
    try:
        ok, detail = True, probe()
    except IndexDiscarded:
        raise
    except OledError as error:
        ok, detail = False, "; ".join(filter(None, (error.message, error.hint)))
    except (OSError, ImportError, git.GitError) as error:
        ok, detail = False, str(error)
    check: DoctorCheck = {"name": probe.__name__, "ok": ok}
    return {**check, "detail": detail} if detail else check


class _Probes:
    """Each returns what it found, or raises the error that a command would meet."""

    def __init__(self, config_path: str | Path | None, skill_check: Callable[[], tuple[bool, str]]) -> None:
        self._path = configs.absolute(config_path or configs.DEFAULT_PATH)
        self._skill_check = skill_check

    @cached_property
    def _config(self) -> configs.Config:
        return configs.load(self._path)

    def config_exists(self) -> str:
        if not self._path.exists():
            raise NotReady(f"there is no config at {self._path}", f"run `{init_command(self._config)}`")
        return str(self._path)

    def config_readable(self) -> str:
        if not self._config.exists:
            raise NotReady("there is no config to read")
        return ""

    def db_open(self) -> str:
        with open_books(self._config) as books, books.store.read(partial=True):
            return str(self._config.index_path)

    def data_dir_writable(self) -> str:
        folder = self._config.data_dir
        if not folder.is_dir():
            raise NotReady(f"there is no folder {folder}", f"run `{init_command(self._config)}`")
        with tempfile.TemporaryFile(dir=folder):
            return str(folder)

    def mupdf_loads(self) -> str:
        import pymupdf

        return f"PyMuPDF {pymupdf.__version__}"

    def schema_tables_present(self) -> str:
        with open_books(self._config) as books, books.store.read(partial=True) as index:
            there = {name for (name,) in index.sql("SELECT name FROM sqlite_master WHERE type = 'table'")}
        if missing := sorted(database.TABLES.keys() - there):
            hint = f"delete {self._config.index_path}; the next command rebuilds it"
            raise NotReady(f"the index lacks {', '.join(missing)}", hint)
        return ""

    def skill_pack(self) -> str:
        ok, detail = self._skill_check()
        if not ok:
            raise NotReady(detail)
        return detail

    def ocr_endpoint(self) -> str:
        if not self._config.text("ocrBaseUrl"):
            return "off"
        from oled_bean.importers.ocr import endpoint

        settings = endpoint.settings_of(self._config)
        assert settings
        served = endpoint.probe(settings)
        if not served.model:
            hint = f"choose one with `oled config --ocr-model ID`: {', '.join(served.models[:10]) or 'it serves none'}"
            raise NotReady(f"the endpoint serves no model like {self._config.text('ocrModel')!r}", hint)
        return served.model

    def git(self) -> str:
        if not git.is_installed():
            raise NotReady("git is not installed, so changes have no history and no undo", "install git")
        main = self._config.ledger_path
        if not main.is_file():
            return "installed"
        if not (repository := git.Git.find(main)):
            raise NotReady(
                "the ledger is in no git repository, so there is no undo", f"run `git init` in {main.parent}"
            )
        repository.refuse_if_mid_merge()
        if (lock := repository.git_dir / "index.lock").exists():
            raise NotReady(f"{lock} keeps git from committing", "delete it if no git command is running")
        repository.run("status", "--porcelain", "--", main.name)
        return repository.run("--version").decode(errors="replace").strip()

    def ledger_readable(self) -> str:
        with open_books(self._config) as books, books.store.read() as index:
            return f"{index.count('transaction'):,} transactions; `oled check` tests every rule"

    def local_ocr(self) -> str:
        from oled_bean.importers.ocr import languages

        if installed := languages.installed():
            return "Tesseract: " + ", ".join(installed)
        with contextlib.suppress(NotReady):
            if self._config.text("ocrBaseUrl"):
                return "none; scans go to the endpoint"
        raise NotReady(
            "no Tesseract language is installed, so scans and photos cannot be read", languages.HOW_TO_INSTALL
        )
