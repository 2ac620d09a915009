"""Where entries begin and end in a file's text. Strings may span lines, so indentation alone does not tell."""

import re
import zlib
from collections.abc import Iterator

STRING = r'"(?:[^"\\]++|\\.)*+"'
_LINE = rf'(?:[^\n";]++|{STRING}|;[^\n]*+|")*+(?:\n|\Z)'
_LOGICAL_LINE = re.compile(rf"(?!\Z){_LINE}", re.DOTALL)
_ENTRY = re.compile(rf"{_LINE}(?:[ \t]++(?=\S){_LINE})*+", re.DOTALL)
_CHUNK = re.compile(rf"(?=\d|option\b|plugin\b|include\b){_ENTRY.pattern}|[^\n]*\n|[^\n]+", re.DOTALL)


def decode(content: bytes) -> str:
    """Text that encodes back to the same bytes, even where those are not UTF-8."""
    return content.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def fingerprint(content: bytes) -> int:
    """A quick 63-bit checksum, to notice edits."""
    return zlib.crc32(content) << 31 ^ zlib.adler32(content)


def chunks(text: str) -> list[str]:
    """The whole text, cut into directives and the single lines between them."""
    return _CHUNK.findall(text)


def numbered(text: str) -> Iterator[tuple[int, str]]:
    """Each chunk with the number of its first line."""
    line = 1
    for chunk in chunks(text):
        yield line, chunk
        line += chunk.count("\n")


def entry_at(text: str, offset: int) -> str:
    match = _ENTRY.match(text, offset)
    return match[0] if match else ""


def logical_lines(entry: str) -> list[str]:
    """An entry's lines, where a string with newlines in it stays on one."""
    return _LOGICAL_LINE.findall(entry)


def settings(text: str) -> str:
    """A file's option and plugin lines."""
    starts = re.finditer(r"\n(?=option\b|plugin\b)", "\n" + text)
    return "".join(entry_at(text, start.start()).rstrip() + "\n" for start in starts)


def pushes_context(text: str) -> bool:
    """Whether entries in this file can get tags or metadata from lines outside themselves."""
    return "pushtag" in text or "pushmeta" in text


def newline_of(text: str) -> str:
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"
