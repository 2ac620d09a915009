"""Revert our latest change that still stands, as a new commit, around whatever a person has edited since."""

import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from oled_bean.errors import Invalid, NotFound, NotReady
from oled_bean.store import blocks, landing, layout, merge, render, sources
from oled_bean.store.change import Change
from oled_bean.store.git import Commit, Git, is_installed
from oled_bean.store.model import Directive

_PAGE = 100


def repository(main: Path) -> Git:
    git = Git.find(main)
    if not git:
        hint = f"run `git init` in {main.parent}"
        raise NotReady("this ledger has no git history", hint if is_installed() else f"install git, and {hint}")
    return git


def history(git: Git) -> Iterator[tuple[Commit, bool]]:
    """Every commit, newest first, and whether it has been undone."""
    undone = set()
    for skip in itertools.count(0, _PAGE):
        page = git.log(_PAGE, skip)
        for commit in page:
            undone.add(commit.undoes)
            yield commit, commit.id in undone
        if len(page) < _PAGE:
            return


def undo(change: Change) -> Commit:
    git = repository(change.main)
    if unrecorded := landing.read(change.main.parent / layout.STATE / landing.UNRECORDED):
        hint = f"review it with `git -C {git.folder} diff`, and revert it there or with another command"
        raise Invalid(f"the last change ({unrecorded.decode()}) never reached git, so it cannot be undone", hint)
    commit = next((commit for commit, undone in history(git) if commit.change == "undoable" and not undone), None)
    if not commit:
        raise NotFound("there is nothing to undo", "`oled log` shows the history")
    opens = change.index.directives("open")
    change.write(_reverted(change, git, commit))
    _reopen_used(change, opens)
    change.message, change.undoable, change.undoes = f"Undo: {commit.subject}", False, commit.id
    change.reasons.add("undo")
    return commit


def _reverted(change: Change, git: Git, commit: Commit) -> dict[str | Path, bytes | None]:
    files: dict[str | Path, bytes | None] = {}
    outliving = []
    versions = git.versions(commit.id)
    for path, (before, after) in versions.items():
        try:
            content = merge.replay(after or b"", before or b"", change.read(path) or b"")
        except merge.Conflict as conflict:
            raise Invalid(
                f"“{commit.subject}” cannot be undone: {conflict} in {path} has been edited by hand since",
                "take back that edit first, or remove what you no longer want with `oled files drop` or an editor",
            ) from None
        files[path] = content if content.strip() or before is not None else None
        if before is None and files[path] and path in sources.known(change.index):
            outliving.append(path)
    main, folder = str(change.main), str(change.main.parent)
    # A file that the change started, and that somebody else has added to, stays included.
    for path in outliving if main in files else ():
        pattern = layout.include_pattern(folder, os.path.relpath(path, folder).replace(os.sep, "/"))
        line, text = f"include {render.quoted(pattern)}", blocks.decode(files[main] or b"")
        if line in blocks.decode(versions[main][1] or b"") and line not in text:
            files[main] = blocks.encode(text + line + blocks.newline_of(text))
    return files


def _reopen_used(change: Change, opens: list[Directive]) -> None:
    """An account that the change opened stays open if later entries use it."""
    for entry in opens:
        account, index = entry.subject, change.index
        if not index.opened(account):
            posted = index.sql("SELECT 1 FROM postings WHERE account = ? LIMIT 1", account)
            if posted or any(index.count(kind, account) for kind in ("balance", "note", "close")):
                change.add(entry)
