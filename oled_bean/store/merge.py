"""Repeat a change on a file that has been edited since. It goes entry by entry, so neighbours do not conflict."""

import difflib

from oled_bean.store import blocks


class Conflict(Exception):
    """A part that the change alters is no longer as the change knew it."""


def replay(old: bytes, new: bytes, current: bytes) -> bytes:
    """`current`, with what turned `old` into `new` done to it as well."""
    if current == old:
        return new
    base, wanted, edited = (_parts(content) for content in (old, new, current))
    position = {
        start + offset: at + offset
        for start, at, length in _matcher(base, edited).get_matching_blocks()
        for offset in range(length)
    }
    # A person may have moved an entry without changing it.
    unmatched = {edited[at][0]: at for at in set(range(len(edited))) - set(position.values())}
    dropped: set[int] = set()
    added: dict[int, list[tuple[str, str]]] = {}
    for action, start, end, first, last in _matcher(base, wanted).get_opcodes():
        if action == "equal":
            continue
        for part in range(start, end):
            at = position.get(part, unmatched.pop(base[part][0], None))
            if at is None:
                raise Conflict(base[part][0].partition("\n")[0])
            dropped.add(at)
        anchor = next((position[part] + 1 for part in range(end - 1, -1, -1) if part in position), 0)
        added.setdefault(anchor, []).extend(wanted[first:last])
    result = added.get(0, [])
    for at, kept in enumerate(edited):
        result += ([] if at in dropped else [kept]) + added.get(at + 1, [])
    newline = blocks.newline_of(blocks.decode(current))
    text = "".join((gap if number else "") + part + newline for number, (part, gap) in enumerate(result))
    return blocks.encode(text)


def _parts(content: bytes) -> list[tuple[str, str]]:
    """Each directive or other line, with the blank lines above it."""
    parts: list[tuple[str, str]] = []
    text, gap = blocks.decode(content), ""
    for chunk in blocks.chunks(text):
        if chunk.strip():
            # The first entry has nothing above it, but needs a blank line if another comes before it.
            first_entry = not parts and not gap and chunk[0].isdigit()
            parts.append((chunk.removesuffix("\n").removesuffix("\r"), blocks.newline_of(text) if first_entry else gap))
            gap = ""
        else:
            gap += chunk
    return parts


def _matcher(one: list[tuple[str, str]], other: list[tuple[str, str]]) -> difflib.SequenceMatcher[str]:
    """Spacing does not count, since editors re-align whole files."""
    texts = ([" ".join(text.split()) for text, _ in parts] for parts in (one, other))
    return difflib.SequenceMatcher(None, next(texts), next(texts), autojunk=False)
