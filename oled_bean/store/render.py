"""Entries as Beancount text. Every token is escaped or checked, so a user's text can never become a directive."""

import datetime
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from oled_bean.errors import Invalid
from oled_bean.store.model import AccountValue, Amount, Directive, Entry, Meta, Posting, Transaction, Value

NUMBER_ENDS_AT = 58
_ESCAPES = {
    **dict.fromkeys([*range(32), *range(0x7F, 0xA0), 0x2028, 0x2029], " "),
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
    **str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"}),
}
_PATTERNS = {
    "account": r"[^:]+(:[^:]+)+",
    "currency": r"/?[A-Z][A-Z0-9'._-]*",
    "flag": r"[*!?#&%A-Z]",
    "metadata key": r"(?!filename$|lineno$)[a-z][A-Za-z0-9_-]+",
    "tag or link": r"[A-Za-z0-9_/.-]+",
}


def entry(item: Entry) -> str:
    """The entry's lines, each ending in a newline."""
    if isinstance(item, Directive):
        return f"{directive_line(item)}\n{meta_lines(item.meta, 2)}"
    header = " ".join([item.date.isoformat(), token("flag", item.flag), *strings(item), *labels(item)])
    return f"{header}\n{meta_lines(item.meta, 2)}" + "".join(map(posting_lines, item.postings))


def strings(item: Transaction) -> list[str]:
    return [quoted(part) for part in ([item.narration] if item.payee is None else [item.payee, item.narration])]


def labels(item: Transaction) -> list[str]:
    marked = (("#", item.tags), ("^", item.links))
    return [sign + token("tag or link", name) for sign, names in marked for name in sorted(names)]


def directive_line(item: Directive) -> str:
    if item.kind == "open":
        words = [token("account", item.subject), ",".join(token("currency", str(code)) for code in item.values)]
    elif item.kind == "balance":
        tolerance = "" if item.values[1] is None else f" ~ {value(item.values[1])}"
        words = [token("account", item.subject), f" {item.amount.number:f}{tolerance}"]
        words.append(token("currency", item.amount.currency))
    elif item.kind in ("custom", "event", "query"):
        # Beancount would read `1 -2` as one subtraction.
        words = [quoted(item.subject), *(re.sub(r"^-[\d.]+", r"(\g<0>)", value(part)) for part in item.values)]
    else:
        subject = token("currency" if item.kind in ("price", "commodity") else "account", item.subject)
        words = [subject, *map(value, item.values)]
    return " ".join([item.date.isoformat(), item.kind, *words]).rstrip()


def posting_lines(posting: Posting) -> str:
    return f"{posting_line(posting)}\n{meta_lines(posting.meta, 4)}"


def posting_line(posting: Posting, indent: str = "  ") -> str:
    left = indent + (token("flag", posting.flag) + " " if posting.flag else "") + token("account", posting.account)
    units = f"{posting.number:f}"
    line = f"{left}{' ' * max(2, NUMBER_ENDS_AT - width(left) - len(units))}{units} "
    line += token("currency", posting.currency)
    if cost := posting.cost:
        parts = (Amount(cost.number, cost.currency), cost.date, cost.label)
        line += " {" + ", ".join(value(part) for part in parts if part) + "}"
    if posting.total:
        return f"{line} @@ {value(posting.total)}"
    return f"{line} @ {value(posting.price)}" if posting.price else line


def meta_lines(meta: Meta, indent: int) -> str:
    return "".join(f"{' ' * indent}{token('metadata key', key)}: {value(item)}\n" for key, item in meta.items())


def value(item: Value) -> str:
    if isinstance(item, str):
        return token("account", item) if isinstance(item, AccountValue) else quoted(item)
    if isinstance(item, bool):
        return "TRUE" if item else "FALSE"
    if isinstance(item, Decimal):
        return f"{item:f}"
    if isinstance(item, Amount):
        return f"{item.number:f} {token('currency', item.currency)}"
    return item.isoformat() if isinstance(item, datetime.date) else "NULL"


def quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


@lru_cache(maxsize=4096)
def token(kind: str, text: str) -> str:
    """Pass a bare word, if it can only be read as that one word."""
    plain = text.isprintable() and not re.search(r'[\s";,{}@~()]', text)
    if not plain or not re.fullmatch(_PATTERNS[kind], text):
        raise Invalid(f"{text!r} is not a valid Beancount {kind}", "use letters, digits and hyphens")
    return text


def width(text: str) -> int:
    """Columns that the text takes in an editor."""
    if text.isascii():
        return len(text)
    spacing = (char for char in text if unicodedata.category(char) != "Mn")
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)
