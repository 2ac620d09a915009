"""The ledger's files: which ones the main file includes, and which have changed since they were indexed."""

import contextlib
import json
import os
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from oled_bean.store import blocks
from oled_bean.store.index import Index
from oled_bean.store.model import Problem

# An edit inside the file system's clock tick can leave size and times unchanged. FAT's tick is the longest.
_LONGEST_TICK_NS = 2_000_000_000

type Overlay = dict[str, bytes | None]  # content that a change has not written yet; None deletes the file


class Source(NamedTuple):
    """What the index remembers of one file."""

    id: int
    path: str
    stamp: str
    digest: int
    racy: bool  # it was read so soon after a write that the stamp proves nothing
    includes: Sequence[str]
    settings: str
    problems: Sequence[Problem]


class Snapshot(NamedTuple):
    content: bytes
    stamp: str
    racy: bool


def known(index: Index) -> dict[str, Source]:
    found = {}
    for id, name, stamp, digest, racy, includes, settings, problems in index.db.execute("SELECT * FROM files"):
        path = os.fsdecode(name)
        broken = [Problem(*fields) for fields in _list(problems)]
        found[path] = Source(id, path, stamp, digest, bool(racy), _list(includes), blocks.decode(settings), broken)
    return found


def remember(index: Index, source: Source) -> None:
    row = (source.id, os.fsencode(source.path), source.stamp, source.digest, source.racy, json.dumps(source.includes))
    rest = (blocks.encode(source.settings), json.dumps(source.problems))
    index.db.execute("REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*row, *rest))


def forget(index: Index, source: Source) -> None:
    index.db.execute("DELETE FROM files WHERE id = ?", (source.id,))


def stamp_of(path: str) -> tuple[str, bool]:
    """The file's stamp, and whether it is too fresh to trust."""
    stat = os.stat(path)
    racy = abs(time.time_ns() - stat.st_ctime_ns) < _LONGEST_TICK_NS
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns} {stat.st_ino}", racy


def snapshot(path: str, overlay: Mapping[str, bytes | None]) -> Snapshot:
    if (pending := overlay.get(path)) is not None:
        return Snapshot(pending, "", True)
    stamp, racy = stamp_of(path)  # before the read, so that an edit in between shows next time
    with open(path, "rb") as file:
        return Snapshot(file.read(), stamp, racy)


def recheck(source: Source, overlay: Mapping[str, bytes | None]) -> Source | None:
    """The record with its stamp brought up to date, or None if the content differs."""
    if not source.racy and source.path not in overlay and stamp_of(source.path)[0] == source.stamp:
        return source
    content, stamp, racy = snapshot(source.path, overlay)
    return source._replace(stamp=stamp, racy=racy) if blocks.fingerprint(content) == source.digest else None


def walk(
    main: str, includes_of: Callable[[str], Sequence[str]], overlay: Mapping[str, bytes | None]
) -> tuple[list[str], list[Problem]]:
    """The included files in Beancount's order, and the includes that lead nowhere or lead somewhere twice."""
    paths, seen, problems = [main], {main}, []
    for path in paths:
        for pattern in includes_of(path):
            matches = _expand(os.path.dirname(path), pattern, overlay)
            if not matches:
                problems.append(Problem(path, 0, f'File glob "{pattern}" does not match any files', ["*"]))
            for match in matches:
                if match in seen:
                    problems.append(Problem(path, 0, f'Duplicate filename parsed: "{match}"', []))
                else:
                    seen.add(match)
                    paths.append(match)
    return paths, problems


def unchanged(index: Index, main: str) -> list[Source] | None:
    """None if the index is behind the files. Otherwise the records whose stamps are worth saving anew."""
    records, settled = known(index), []

    def includes_of(path: str) -> Sequence[str]:
        current = recheck(records[path], {})
        if current is None:
            raise KeyError(path)
        if current != records[path] and not current.racy:
            settled.append(current)
        return current.includes

    with contextlib.suppress(KeyError, FileNotFoundError):
        paths, problems = walk(main, includes_of, {})
        same_problems = [list(problem) for problem in problems] == index.fact("missing")
        if len(paths) == len(records) and same_problems and index.fact("main") == main:
            return settled
    return None


def covers(folder: str, pattern: str, path: str) -> bool:
    """Whether an include in that folder would match a file at `path`."""
    import fnmatch

    def matches(patterns: list[str], parts: list[str]) -> bool:
        if patterns[:1] == ["**"]:
            return any(matches(patterns[1:], parts[skipped:]) for skipped in range(len(parts) + 1))
        if not patterns or not parts:
            return patterns == parts
        return fnmatch.fnmatch(parts[0], patterns[0]) and matches(patterns[1:], parts[1:])

    target = path if os.path.isabs(pattern) else os.path.relpath(path, folder)
    return matches(os.path.normpath(pattern).split(os.sep), target.split(os.sep))


def _expand(folder: str, pattern: str, overlay: Mapping[str, bytes | None]) -> list[str]:
    pattern = os.fsdecode(blocks.encode(pattern))  # the ledger is UTF-8, whatever the locale
    if "*" in pattern or "?" in pattern or "[" in pattern:
        import glob

        names = glob.glob(pattern, root_dir=folder, recursive=True)
        names += [path for path in overlay if covers(folder, pattern, path)]
    else:
        names = [pattern]
    paths = sorted({os.path.normpath(os.path.join(folder, name)) for name in names})
    return [path for path in paths if (overlay[path] is not None if path in overlay else os.path.isfile(path))]


def _list(text: str) -> list:  # type: ignore[type-arg]
    return [] if text == "[]" else list(json.loads(text))
