"""The ledger's history. Without git, or outside a repository, there is none and everything else still works."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from oled_bean.errors import NotReady
from oled_bean.store import layout

CHANGE_TRAILER = "Oled-Change"
UNDO_TRAILER = "Oled-Undoes"
HAND_EDITS = "Save edits made by hand"
_FALLBACK_IDENTITY = ("-c", "user.name=oled", "-c", "user.email=oled@localhost")
# A git hook that runs oled has these pointing at some other repository.
_FOREIGN_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR")


class GitError(Exception):
    """Git ran and refused."""


class Commit(NamedTuple):
    id: str
    time: int
    subject: str
    change: str  # "undoable" or "final" for one of ours; empty for a person's
    undoes: str


class Git:
    def __init__(self, folder: Path, git_dir: Path) -> None:
        self.folder = folder
        self.git_dir = git_dir

    @classmethod
    def find(cls, main: Path) -> Git | None:
        """The ledger's repository. One further up counts only if it tracks the ledger: it may hold dotfiles."""
        folder = main.parent
        if not any((parent / ".git").exists() for parent in (folder, *folder.parents)) or not is_installed():
            return None
        git = cls(folder, folder / ".git")
        try:
            if not git.git_dir.exists():
                git.run("ls-files", "--error-unmatch", "--", main.name)
            if not git.git_dir.is_dir():
                git.git_dir = folder / os.fsdecode(git.run("rev-parse", "--git-dir")).strip()
        except GitError:
            return None
        return git

    @classmethod
    def start(cls, folder: Path) -> None:
        if is_installed():
            cls(folder, folder / ".git").run("-c", "init.defaultBranch=main", "init", "--quiet")

    def run(self, *arguments: str, input: bytes = b"") -> bytes:
        environment = {name: value for name, value in os.environ.items() if name not in _FOREIGN_VARIABLES}
        environment |= {"LC_ALL": "C", "GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0"}
        environment[layout.COMMITTING] = str(self.folder)
        done = subprocess.run(["git", *arguments], cwd=self.folder, env=environment, input=input, capture_output=True)
        if done.returncode:
            said = (done.stderr or done.stdout).decode(errors="replace").strip()
            raise GitError(said or f"git {arguments[0]} exited {done.returncode}")
        return done.stdout

    def refuse_if_mid_merge(self) -> None:
        for marker in ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply"):
            if (self.git_dir / marker).exists():
                hint = f"finish or abort it in {self.folder}, then run the command again"
                raise NotReady("a git merge or rebase is in progress in the ledger, so nothing was written", hint)

    def is_dirty(self, paths: Sequence[str]) -> bool:
        return bool(paths and self.run("status", "--porcelain", "--untracked-files=all", "--", *paths))

    def commit(self, message: str, paths: Sequence[str], untracked: Sequence[str]) -> None:
        """Commit these files alone, whatever else is staged."""
        if untracked:
            self.run("add", "--", *untracked)
        arguments = ("commit", "--quiet", "--file=-", "--", *paths)
        text = message.encode(errors="replace")
        try:
            self.run(*arguments, input=text)
        except GitError as error:
            if "user.email" not in str(error):
                raise
            self.run(*_FALLBACK_IDENTITY, *arguments, input=text)

    def log(self, limit: int, skip: int = 0) -> list[Commit]:
        """Commits that touch the ledger's folder, newest first."""
        trailers = "".join(f"%x1f%(trailers:key={key},valueonly)" for key in (CHANGE_TRAILER, UNDO_TRAILER))
        options = ("-z", "--no-show-signature", "--ignore-missing", f"--max-count={limit}", f"--skip={skip}")
        output = self.run("log", *options, f"--format=%H%x1f%ct%x1f%s{trailers}", "HEAD", "--", ".")
        records = (
            [field.strip() for field in record.split("\x1f")]
            for record in output.decode(errors="replace").split("\0")[:-1]
        )
        return [Commit(fields[0], int(fields[1]), fields[2], fields[-2], fields[-1]) for fields in records]

    def versions(self, commit: str) -> dict[str, tuple[bytes | None, bytes | None]]:
        """The files that a commit changed, each as it was before and after."""
        listing = self.run(
            "diff-tree", "-z", "-r", "--relative", "--no-commit-id", "--name-status", "--no-renames", commit
        )
        fields = os.fsdecode(listing).split("\0")[:-1]

        def content(revision: str, name: str) -> bytes:
            return self.run("cat-file", "--filters", f"{revision}:./{name}")

        return {
            str(self.folder / name): (
                None if status == "A" else content(f"{commit}^", name),
                None if status == "D" else content(commit, name),
            )
            for status, name in zip(fields[::2], fields[1::2], strict=True)
        }


def is_installed() -> bool:
    name = "git.exe" if os.name == "nt" else "git"
    return any(os.access(os.path.join(folder, name), os.X_OK) for folder in os.get_exec_path())
