"""Keeping the originals."""

import itertools
import re
from collections.abc import Callable
from pathlib import Path

from oled_bean.store import layout
from oled_bean.store.change import Change


def file_away(change: Change, account: str, date: str, name: str, content: bytes) -> str:
    """Copy the original to where Beancount and Fava look for an account's documents."""
    folder = Path(layout.documents(change.index), *account.split(":"))
    path = free_name(folder, f"{date}.", name, lambda path: change.read(path) in (None, content))
    change.write({path: content}, tracked=False)
    return path.as_posix()


def free_name(folder: Path, prefix: str, name: str, is_free: Callable[[Path], bool]) -> Path:
    """The name, made safe on every system, and numbered if it is taken."""
    safe = Path(re.sub(r'[\x00-\x1f<>:"/\\|?*\ud800-\udfff]', "_", name).lstrip(". ") or "statement")
    stems = (prefix + safe.stem[:60] + (f"-{copy}" if copy > 1 else "") for copy in itertools.count(1))
    return next(path for stem in stems if is_free(path := folder / (stem + safe.suffix[:10])))
