"""Moving in with a ledger that exists already. It stays as it is, but for a few lines at the end of its main file."""

import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from oled_bean.books import statements
from oled_bean.books.session import Books
from oled_bean.config import private_folder
from oled_bean.contract.adoption import Adoption
from oled_bean.errors import Invalid, NotFound
from oled_bean.store import beans, blocks, create, layout, sources, sync
from oled_bean.store.git import Git, GitError
from oled_bean.store.index import Index

_SUFFIXES = (".beancount", ".bean")
_IGNORE_ALL = "# Original statements stay on this machine, since repositories get pushed.\n*\n"


def main_file(given: Path) -> Path:
    """The file that `--ledger` means. A slip in its name must not start a second ledger beside the first."""
    main = given / "main.beancount" if given.is_dir() else given
    if not main.exists() and main.parent.is_dir() and not (main.parent / layout.STATE / "journal").exists():
        others = sorted(path.name for path in main.parent.iterdir() if path.suffix in _SUFFIXES and path.is_file())
        if others:
            hint = f"name the main file, perhaps {' or '.join(others[:5])}; a new ledger needs a folder of its own"
            raise NotFound(f"there is no {main}, but its folder holds a ledger", hint)
    return main


def adopt(books: Books) -> Adoption:
    """A ledger that has our format record, as a clone does, needs nothing."""
    main, added = books.store.main, {}
    with books.store.read(partial=True) as index:
        is_ours = bool(index.count("custom", layout.FORMAT_RECORD))
        if not is_ours:
            _refuse_if_no_ledger(index, main)
        options, notes = _options(index, main), list(_notes(index, main))
        transactions, accounts = index.count("transaction"), index.count("open")
    if not is_ours:
        added = _add_lines(books, options)
    return {"transactions": transactions, "accounts": accounts, "added": added, "notes": notes}


def currency_settings(books: Books) -> dict[str, str]:
    """The main currency, as far as the ledger tells. Only a sole operating currency may settle what `$` means."""
    with books.store.read(partial=True) as index:
        operating = _options(index, books.store.main)["operating_currency"]
        seen = operating or [covered.currency for covered in statements.every(index)]
    return {"displayCurrency" if len(operating) == 1 else "firstStatementCurrency": seen[0]} if seen else {}


def _options(index: Index, main: Path) -> beans.Options:
    return sync.options_of(sources.known(index)[str(main)])


def _refuse_if_no_ledger(index: Index, main: Path) -> None:
    if index.count("open") or index.fact("foreign_plugins"):
        return
    if problems := index.problems():
        raise Invalid(f"{main} is not a Beancount ledger: {problems[0]}", "name the file that you give to bean-check")
    if index.count("transaction"):
        raise Invalid(f"{main} opens no account, so it is only part of a ledger", "name the file that includes it")


def _add_lines(books: Books, options: beans.Options) -> dict[str, list[str]]:
    """One commit, which is validated as any other. Returns the new lines of each file."""
    main, git = books.store.main, Git.find(books.store.main)
    documents = _documents_folder(main.parent, git)
    marker = f"{documents}/.gitignore"
    # The marker also keeps the folder in a clone, where Beancount would otherwise miss it.
    cloned = not _is_ignored(git, marker)
    ignoring = _IGNORE_ALL + "!.gitignore\n" * cloned
    with _folder(main.parent / documents), books.store.change("Move in") as change:
        if change.index.count("custom", layout.FORMAT_RECORD):  # another process was quicker
            return {}
        change.undoable = False
        old = blocks.decode(change.read(main) or b"")
        lines = _lines(old, options, documents, list_documents=cloned)
        gap = "\n" * (0 if not old else 1 if old.endswith("\n") else 2)
        change.write({marker: ignoring.encode()}, tracked=cloned)
        change.write({main: blocks.encode(old + (gap + lines).replace("\n", blocks.newline_of(old)))})
    return {main.name: lines.splitlines(), marker: ignoring.splitlines()}


def _lines(old: str, options: beans.Options, documents: str, *, list_documents: bool) -> str:
    # In an outline, they would otherwise fold away under somebody else's heading.
    lines = "* oled-bean\n\n" if re.search(r"^\* \S", old, re.MULTILINE) else "; For oled-bean\n"
    if list_documents and documents not in map(os.path.normpath, options["documents"]):
        lines += f'option "documents" "{documents}"\n'
    if "*" not in options["inferred_tolerance_default"]:
        lines += create.TOLERANCE_LINE
    if create.PLUGIN not in (name for name, _ in options["plugin"]):
        lines += create.PLUGIN_LINE
    return lines + create.records(documents)


def _documents_folder(folder: Path, git: Git | None) -> str:
    """All of it is hidden from git, so a folder that has the user's own documents in it will not do."""
    usual = folder / layout.DOCUMENTS
    taken = usual.is_symlink() or usual.is_file() or (usual.is_dir() and any(usual.iterdir()))
    return layout.SPARE_DOCUMENTS if taken or _is_ignored(git, f"{layout.DOCUMENTS}/.gitignore") else layout.DOCUMENTS


def _is_ignored(git: Git | None, name: str) -> bool:
    try:
        return bool(git and git.run("--no-literal-pathspecs", "check-ignore", "--", name))
    except GitError:  # which is how git says no
        return False


@contextlib.contextmanager
def _folder(path: Path) -> Iterator[None]:
    """Beancount looks for the documents folder on disk, so it has to be there before the change is judged."""
    existed = path.exists()
    private_folder(path)
    try:
        yield
    finally:
        if not existed and not any(path.iterdir()):
            path.rmdir()


def _notes(index: Index, main: Path) -> Iterator[str]:
    """What its owner should know before the first statement."""
    if not Git.find(main):
        yield "no git repository tracks this ledger, so there is no history and no `oled undo`; `git init` starts one"
    if problems := index.problems():
        yield f"Beancount cannot read all of it, and reports wait until it can: {problems[0]}; see `oled check`"
    if index.fact("foreign_plugins"):
        yield "it uses plugins, which may change any entry, so each change takes a full load"
    accounts = main.parent / layout.ACCOUNTS
    if accounts.exists() and str(accounts) not in sources.known(index):
        yield f"new accounts go to {accounts}, which the ledger does not include; include it, or move it away"
