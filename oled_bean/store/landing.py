"""Replace a set of files and commit them, so that a crash at any point leaves all of the change or none.

New contents are written beside their targets and synced. Renaming the journal into place is the moment at which the
change happens: whoever finds a journal finishes what it lists.
"""

import contextlib
import json
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from oled_bean.config import private_folder, write_private
from oled_bean.errors import Busy, NotReady
from oled_bean.store import blocks, layout
from oled_bean.store.git import HAND_EDITS, Git, GitError

JOURNAL = "journal"
UNRECORDED = "unrecorded"  # exists while the latest change is missing from git


class Step(NamedTuple):
    path: str
    old: int | None  # fingerprints; None where there is no file
    new: int | None
    tracked: bool


def edited_meanwhile(path: str) -> Busy:
    return Busy(f"{path} was edited while this command ran, so nothing was written", "run the command again")


def land(
    main: Path, files: Mapping[str, tuple[bytes | None, bytes | None]], untracked: set[str], message: str
) -> str | None:
    """Turn each file from its old content into its new one. Returns a warning if git would not record that."""
    state, git = main.parent / layout.STATE, Git.find(main)
    steps = [Step(path, _print(old), _print(new), path not in untracked) for path, (old, new) in files.items()]
    if git:
        git.refuse_if_mid_merge()
    draft = state / f"{JOURNAL}.draft"
    try:
        # The draft comes first, so that a crash during the next steps leaves a list of what to tidy.
        write_private(draft, json.dumps({"message": message, "steps": steps}).encode())
        _save_hand_edits(git, steps)
        for number, (path, (old, new)) in enumerate(files.items()):
            if new is not None:
                _stage(path, new)
            if old is not None and len(steps) > 1:
                write_private(state / f"old-{number}", old, sync=False)
        for step in steps:
            if _print(read(step.path)) != step.old:
                raise edited_meanwhile(step.path)
        draft.replace(state / JOURNAL)
        _sync_folders([state])
    except BaseException:
        if not (state / JOURNAL).exists():
            _tidy(state, steps)
        raise
    for step in steps:
        _swap(step)
    _sync_folders(_target(step.path).parent for step in steps)
    warning = _record(git, state, message, steps)
    _tidy(state, steps)
    return warning


def recover(main: Path) -> None:
    """Finish or forget the change of a process that died. The caller holds the lock."""
    state = main.parent / layout.STATE
    journal = read(state / JOURNAL)
    try:
        written = json.loads(journal or read(state / f"{JOURNAL}.draft") or b"")
    except ValueError:
        return
    steps, git = [Step(*fields) for fields in written["steps"]], Git.find(main)
    tracked = [step.path for step in steps if step.tracked]
    if git:
        _mend_git(git, tracked)
    if journal:
        as_planned = [_finish(step, state / f"old-{number}") for number, step in enumerate(steps)]
        _sync_folders(_target(step.path).parent for step in steps)
        with contextlib.suppress(GitError):
            if git and git.is_dirty(tracked):
                # Undo must not take a person's edit for part of our change.
                message = written["message"] if all(as_planned) else written["message"].partition("\n")[0]
                _record(git, state, message, steps)
    _tidy(state, steps)


def read(path: str | Path) -> bytes | None:
    try:
        return Path(path).read_bytes()
    except FileNotFoundError:
        return None


def _finish(step: Step, old_copy: Path) -> bool:
    """Complete one step after a crash. Returns False if somebody edited the file in the meantime."""
    current, staged = read(step.path), read(_staged(step.path))
    if _print(current) == step.old and (staged is not None or step.new is None):
        _swap(step)
    elif staged is not None and _print(current) != step.new:
        from oled_bean.store import merge

        old = b"" if step.old is None else read(old_copy)
        if old is None:  # a change of one file, which never began
            return False
        try:
            _stage(step.path, merge.replay(old, staged, current or b""))
        except merge.Conflict as conflict:
            hint = f"copy what is missing from {_staged(step.path)} into it, then delete that file"
            raise NotReady(
                f"an interrupted change clashes with a later edit of {step.path}: {conflict}", hint
            ) from None
        _swap(step)
    return _print(read(step.path)) == step.new


def _save_hand_edits(git: Git | None, steps: Sequence[Step]) -> None:
    """A person's edits get a commit of their own, so that undo cannot take them."""
    paths = [step.path for step in steps if step.tracked and step.old is not None]
    with contextlib.suppress(GitError):  # the change's own commit will fail likewise, and say why
        if git and git.is_dirty(paths):
            git.commit(HAND_EDITS, paths, paths)


def _record(git: Git | None, state: Path, message: str, steps: Sequence[Step]) -> str | None:
    tracked = [step for step in steps if step.tracked]
    if not git or not tracked:
        return None
    try:
        git.commit(message, [step.path for step in tracked], [step.path for step in tracked if step.old is None])
    except GitError as error:
        with contextlib.suppress(OSError):
            write_private(state / UNRECORDED, message.partition("\n")[0].encode(errors="replace"), sync=False)
        return f"the change is in the ledger, but git did not commit it: {str(error).splitlines()[0]}"
    (state / UNRECORDED).unlink(missing_ok=True)
    return None


def _mend_git(git: Git, paths: Sequence[str]) -> None:
    """The dead process's git may still be finishing. If it died too, its locks would block every later commit."""
    deadline = time.monotonic() + 2
    while locks := [*git.git_dir.glob("*.lock"), *git.git_dir.glob("refs/heads/**/*.lock")]:
        if time.monotonic() > deadline:
            for lock in locks:
                lock.unlink(missing_ok=True)
        time.sleep(0.02)
    if paths:
        with contextlib.suppress(GitError):  # git moves the branch first, and may have died before its index followed
            git.run("reset", "--quiet", "--", *paths)


def _target(path: str) -> Path:
    return Path(os.path.realpath(path))  # a symbolic link stays one


def _staged(path: str) -> Path:
    target = _target(path)
    return target.with_name(f".{target.name}.oled-new")  # globs in includes skip dotfiles


def _stage(path: str, content: bytes) -> None:
    private_folder(_target(path).parent)
    write_private(_staged(path), content)
    with contextlib.suppress(FileNotFoundError):
        _staged(path).chmod(os.stat(path).st_mode)


def _swap(step: Step) -> None:
    if step.new is None:
        Path(step.path).unlink(missing_ok=True)
    else:
        _staged(step.path).replace(_target(step.path))


def _tidy(state: Path, steps: Iterable[Step]) -> None:
    (state / JOURNAL).unlink(missing_ok=True)
    for number, step in enumerate(steps):
        for leftover in (_staged(step.path), state / f"old-{number}"):
            with contextlib.suppress(OSError):
                leftover.unlink()
    (state / f"{JOURNAL}.draft").unlink(missing_ok=True)


def _sync_folders(folders: Iterable[Path]) -> None:
    for folder in set(folders) if os.name == "posix" else ():
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _print(content: bytes | None) -> int | None:
    return None if content is None else blocks.fingerprint(content)
