"""Turn one entry's text into that of its new version, touching only the tokens that differ."""

import re
from collections.abc import Sequence

from oled_bean.errors import Invalid
from oled_bean.store import blocks, render
from oled_bean.store.blocks import STRING
from oled_bean.store.model import Directive, Entry, Meta, Posting, Transaction

_HEADER = re.compile(rf'([\d/-]+)([ \t]+)(txn|[^\s"])((?:[ \t]*{STRING})*)(.*)', re.DOTALL)
_META = re.compile(r"([ \t]+)([a-z][\w-]+):[ \t]*", re.ASCII)
_CODE = re.compile(rf'(?:[ \t]*+(?:[^\s";]++|{STRING}))*+', re.DOTALL)


def rewrite(text: str, old: Entry, new: Entry) -> str:
    newline = blocks.newline_of(text)
    lines = blocks.logical_lines(text if text.endswith("\n") else text + newline)
    if isinstance(old, Directive) and isinstance(new, Directive):
        lines[0] = _directive_line(lines[0], old, new)
        return "".join(_with_meta(lines, old.meta, new.meta, 2, newline))
    assert isinstance(old, Transaction) and isinstance(new, Transaction)
    sections = _sections(lines, {posting.line for posting in old.postings})
    head = _with_meta(_header(sections.pop(0), old, new), old.meta, new.meta, 2, newline)
    for line, section in sections.items():
        were, are = ([posting for posting in entry.postings if posting.line == line] for entry in (old, new))
        head += _posting_section(section, were, are, newline)
    added = (render.posting_lines(posting) for posting in new.postings if posting.line not in sections)
    return "".join(head) + "".join(added).replace("\n", newline)


def _sections(lines: list[str], starts: set[int]) -> dict[int, list[str]]:
    """The header's lines and each posting's, by their offset in the entry."""
    sections: dict[int, list[str]] = {}
    offset = current = 0
    for line in lines:
        current = offset if offset in starts else current
        sections.setdefault(current, []).append(line)
        offset += line.count("\n")
    return sections


def _tail(line: str) -> str:
    """What follows the line's code: its comment, if any, and its line ending."""
    code = _CODE.match(line)
    return line[code.end() :] if code else line


def _only_comment(line: str) -> list[str]:
    """What remains of a line when its code goes."""
    tail = _tail(line).lstrip(" \t")
    return [line[: len(line) - len(line.lstrip())] + tail] if tail.startswith(";") else []


def _directive_line(line: str, old: Directive, new: Directive) -> str:
    if old.values != new.values:
        booking = re.search(rf"[ \t]+{STRING}", line.removesuffix(_tail(line))) if old.kind == "open" else None
        return render.directive_line(new) + (booking[0] if booking else "") + _tail(line)
    if old.subject != new.subject:
        line = line.replace(old.subject, render.directive_line(new).split()[2].strip('"'), 1)
    return line if old.date == new.date else re.sub(r"[\d/-]+", new.date.isoformat(), line, count=1)


def _header(lines: list[str], old: Transaction, new: Transaction) -> list[str]:
    match = _HEADER.match(lines[0])
    assert match
    date, space, flag, strings, rest = match.groups()
    if old.date != new.date:
        date = new.date.isoformat()
    if old.flag != new.flag:
        flag = render.token("flag", new.flag)
    if (old.payee, old.narration) != (new.payee, new.narration):
        strings = " " + " ".join(render.strings(new))
    were, are = render.labels(old), render.labels(new)
    lines = [rest, *lines[1:]]
    for label in set(were) - set(are):
        pattern = re.compile(rf"[ \t]*{re.escape(label)}(?![\w/.-])")
        lines = [line if _META.match(line) else pattern.sub("", line, count=1) for line in lines]
    tail = _tail(lines[0])
    rest = lines[0].removesuffix(tail) + "".join(f" {label}" for label in are if label not in were) + tail
    return [date + space + flag + strings + rest, *(line for line in lines[1:] if line.strip())]


def _with_meta(lines: list[str], old: Meta, new: Meta, indent: int, newline: str) -> list[str]:
    """Update the metadata under `lines[0]`."""
    result, end = lines[:1], 1
    for line in lines[1:]:
        match = _META.match(line)
        key = match[2] if match else ""
        if not match or key not in old or (key in new and new[key] == old[key]):
            result.append(line)
        elif key in new:
            result.append(f"{match[1]}{key}: {render.value(new[key])}{_tail(line)}")
        else:
            result += _only_comment(line)
        end = len(result) if match else end
    added = {key: value for key, value in new.items() if key not in old}
    result.insert(end, render.meta_lines(added, indent).replace("\n", newline))
    return result


def _posting_section(lines: list[str], were: Sequence[Posting], are: Sequence[Posting], newline: str) -> list[str]:
    """Booking can make several postings of one line: a sale of two lots, or an amount left out."""
    if were == are:
        return lines
    old, new = were[0], are[0] if are else None
    if new and list(are) == [posting._replace(account=new.account, meta=new.meta) for posting in were]:
        first = _with_account(lines[0], old.account, new.account)
    elif any(posting.cost for posting in were) and len(were) > 1:
        raise Invalid(f"the posting to {old.account} spans several lots", "change it in an editor")
    elif new:
        indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
        first = render.posting_line(new, indent) + _tail(lines[0])
        lines = [*lines, *(render.posting_lines(extra).replace("\n", newline) for extra in are[1:])]
    else:
        return [comment for line in lines for comment in _only_comment(line)]
    return _with_meta([first, *lines[1:]], old.meta, new.meta, 4, newline)


def _with_account(line: str, old: str, new: str) -> str:
    """Swap the account, and keep the amount in its column."""
    before, _, after = line.partition(old)
    if old != new and after.startswith("  ") and _CODE.match(after + "\n").end():  # type: ignore[union-attr]
        gap = len(after) - len(after.lstrip(" "))
        after = " " * max(2, gap + render.width(old) - render.width(new)) + after.lstrip(" ")
    return before + render.token("account", new) + after
