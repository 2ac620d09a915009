"""The user's `rules.yaml`: what to do with rows that match, and which column is which in files that need telling."""

import io
import re
from collections.abc import Mapping
from decimal import Decimal
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from oled_bean.books.categories import text
from oled_bean.books.names import Chart
from oled_bean.errors import NotReady, OledError
from oled_bean.store import model

if TYPE_CHECKING:
    from oled_bean.store.change import Change

FILE = "rules.yaml"
LARGEST = 2**20
_FIGURE = r"\d+(?:\.\d+)?"


class Rule(NamedTuple):
    phrases: tuple[str, ...]  # any one of them
    pattern: re.Pattern[str] | None
    least: Decimal | None
    most: Decimal | None
    direction: str | None
    within: str | None  # the statement's account, or an ancestor
    payee: str | None
    account: str | None
    tags: frozenset[str]

    def matches(self, raw: str, phrase: str, amount: Decimal, account: str) -> bool:
        """`phrase` is `text.phrase` of the row's text and of its clean payee."""
        return (
            (not self.phrases or any(text.contains(phrase, wanted) for wanted in self.phrases))
            and (self.least is None or abs(amount) >= self.least)
            and (self.most is None or abs(amount) <= self.most)
            and self.direction in (None, "in" if amount > 0 else "out")
            and (self.within is None or model.is_within(account, self.within))
            and (self.pattern is None or bool(self.pattern.search(raw)))
        )


def load(change: Change, chart: Chart) -> list[Rule]:
    listed = _parsed(change.read(FILE) or b"").get("rules") or []
    if not isinstance(listed, list):
        raise _fault("`rules` must be a list, each rule beginning with a dash")
    rules = []
    for number, fields in enumerate(listed, 1):
        try:
            rules.append(_rule(fields, chart))
        except (OledError, ValueError, re.error) as error:
            raise _fault(f"rule {number}: {error}") from None
    return rules


def pinned_columns(folder: Path, file_name: str) -> Mapping[str, str]:
    """Role → heading or column number, from the first pattern under `columns` that the file's name fits."""
    path = folder / FILE
    pins = (_parsed(path.read_bytes()).get("columns") if path.is_file() else None) or {}
    if not isinstance(pins, dict) or not all(isinstance(roles, dict) for roles in pins.values()):
        raise _fault("`columns` must map a pattern of file names to roles, as in `'bank-*.csv': {date: Booked}`")
    for pattern, roles in pins.items():
        if pattern == file_name or fnmatchcase(file_name.casefold(), str(pattern).casefold()):
            if not all(isinstance(column, str) and column for column in roles.values()):
                raise _fault(f"each role under {pattern!r} takes one heading or column number")
            return dict(roles)
    return {}


def rename_account(change: Change, old: str, new: str) -> None:
    """Keep the rules pointing at an account that has been merged or renamed. Comments and quoting stay."""
    content = change.read(FILE)
    if not content or not _parsed(content).get("rules"):
        return
    from ruamel.yaml import YAML

    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, LARGEST
    dash = re.search(rb"^( *)- ", content, re.MULTILINE)
    offset = len(dash[1]) if dash else 0
    yaml.indent(mapping=2, sequence=offset + 2, offset=offset)
    document, chart, renamed = yaml.load(content), Chart(change.index), False
    load(change, chart)
    for part in (part for rule in document["rules"] for part in rule.values() if isinstance(part, dict)):
        if "account" in part and chart.name(str(part["account"])).account == old:
            part["account"], renamed = new, True
    if renamed:
        yaml.dump(document, written := io.BytesIO())
        change.write({FILE: written.getvalue()})


@lru_cache(maxsize=2)
def _parsed(content: bytes) -> dict[str, Any]:
    if len(content) > LARGEST:
        raise _fault(f"it is larger than {LARGEST // 2**20} MiB")
    if not re.search(rb"^\s*[^#\s]", content, re.MULTILINE):
        return {}
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        # Every value stays text: 4.50 is no float, and `no` is no boolean.
        document = YAML(typ="base", pure=True).load(content) or {}
        return _fields(document, "the file", ("rules", "columns"))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise _fault(f"line {mark.line + 1}: {vars(error)['problem']}" if mark else str(error)) from None
    except RecursionError:
        raise _fault("it is nested too deeply") from None
    except ValueError as error:
        raise _fault(str(error)) from None


def _rule(fields: object, chart: Chart) -> Rule:
    rule = _fields(fields, "a rule", ("match", "set"))
    given = rule.get("match") or {}
    match = {"text": given} if isinstance(given, str | list) else given
    match = _fields(match, "`match`", ("text", "regex", "amount", "direction", "account"))
    effect = _fields(rule.get("set") or {}, "`set`", ("payee", "account", "tags"))
    if not match or not effect:
        raise ValueError("it needs both `match` and `set`")
    phrases = tuple(map(text.phrase, _several(match, "text")))
    if not all(phrases):
        raise ValueError("`text` has no letters or digits; use `regex` to match signs")
    regex, amount, direction, within = (_one(match, name) for name in ("regex", "amount", "direction", "account"))
    if direction not in (None, "in", "out"):
        raise ValueError("`direction` is `in` or `out`")
    least, most = _bounds(amount.lstrip("+-")) if amount else (None, None)
    tags = frozenset(
        tag.removeprefix("#") for entry in _several(effect, "tags") for tag in entry.replace(",", " ").split()
    )
    if bad := [tag for tag in tags if not re.fullmatch(r"[A-Za-z0-9_/.-]+", tag)]:
        raise ValueError(f"the tag {bad[0]!r} may have only ASCII letters, digits and - _ / .")
    account = _one(effect, "account")
    if account and ":" not in (account := chart.name(account).account):
        raise ValueError(f"{account} is a root; name an account under it")
    return Rule(
        phrases,
        re.compile(regex, re.IGNORECASE) if regex else None,
        least,
        most,
        direction or {"-": "out", "+": "in"}.get((amount or " ")[0]),
        within and chart.name(within).account,
        _one(effect, "payee"),
        account,
        tags,
    )


def _bounds(amount: str) -> tuple[Decimal | None, Decimal | None]:
    if re.fullmatch(_FIGURE, amount):
        return Decimal(amount), Decimal(amount)
    span = re.fullmatch(rf"({_FIGURE})? *\.\. *({_FIGURE})?", amount)
    least, most = (Decimal(end) if end else None for end in span.groups()) if span else (None, None)
    if (least is None and most is None) or (least is not None and most is not None and least > most):
        raise ValueError(f"`amount` is a figure such as 12.99, or a range such as 10..20 or 500.., not {amount!r}")
    return least, most


def _fields(value: object, what: str, allowed: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{what} must hold {' or '.join(f'`{name}:`' for name in allowed)}")
    if unknown := [name for name in value if name not in allowed]:
        raise ValueError(f"{what} has no `{unknown[0]}`; it takes {', '.join(allowed)}")
    return value


def _several(fields: dict[str, Any], name: str) -> list[str]:
    value = fields.get(name, [])
    values = value if isinstance(value, list) else [value]
    if (name in fields and not values) or not all(isinstance(item, str) and item.strip() for item in values):
        raise ValueError(f"`{name}` needs text; put quotes round any that has a # or a colon and a space")
    return [item.strip() for item in values]


def _one(fields: dict[str, Any], name: str) -> str | None:
    if isinstance(fields.get(name), list):
        raise ValueError(f"`{name}` takes one value; put quotes round one that begins with [")
    return next(iter(_several(fields, name)), None)


def _fault(problem: str) -> NotReady:
    return NotReady(f"{FILE} cannot be used: {problem}", f"correct {FILE}, in the ledger's folder, and try again")
