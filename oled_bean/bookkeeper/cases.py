"""Benchmark cases: a scenario, a request and the right answer. FlareX Accounting's load as they are."""

import datetime
import glob
import os
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from oled_bean import money
from oled_bean.bookkeeper import schemas
from oled_bean.bookkeeper.session import TURNS
from oled_bean.books.company import scenario
from oled_bean.books.company.fields import Fields
from oled_bean.errors import Invalid, NotFound
from oled_bean.plugins.records import Fault

SHIPPED = Path(__file__).with_name("suite")
_KEYS = ("name", "description", "scenario", "request", "gold", "options", "policy", "setup")
_FACTS = ("period_id", "date", "currency", "entry_id", "counterparty_id")
_LINE_KEYS = ("account_code", "side", "amount", "branch_id", "counterparty_id", "memo")
_MOST = 1000


class GoldLine(NamedTuple):
    account_code: str | None
    side: str | None
    amount: Decimal  # in major units
    branch_id: str | None


class Gold(NamedTuple):
    """One action. What it leaves out is not scored."""

    kind: str
    facts: dict[str, str]
    lines: list[GoldLine]


class Case(NamedTuple):
    name: str
    scenario: Path
    request: str
    gold: list[Gold]
    turns: int
    today: datetime.date | None
    policy: str
    setup: list[Any]  # journals that are in the books beforehand


def find(suites: Sequence[str]) -> list[Case]:
    """Each is a file, a folder or a pattern. With none, the cases that come with oled."""
    paths: list[Path] = []
    for suite in map(os.path.expanduser, suites or [str(SHIPPED)]):
        if os.path.isdir(suite):
            found = sorted(Path(suite).glob("*.case.*"))
        else:
            found = [
                Path(path) for path in ([suite] if os.path.isfile(suite) else sorted(glob.glob(suite, recursive=True)))
            ]
        if not (found := [path for path in found if path.is_file()]):
            raise NotFound(
                f"no case file matches {suite}", "give a file, a folder or a pattern such as 'bench/*.case.yaml'"
            )
        paths += found
    return [read(path) for path in dict.fromkeys(path.resolve() for path in paths)]


def read(path: Path) -> Case:
    faults: list[Fault] = []
    top = Fields(scenario.document(path), _KEYS, faults)
    options = Fields(top.get("options") or {}, ("max_turns", "today"), faults, "options")
    gold = top.get("gold", required=True)
    case = Case(
        top.text("name") or path.name.partition(".")[0],
        path.parent / (top.text("scenario", required=True) or ""),
        top.text("request", required=True) or "",
        [_gold(item, faults) for item in (gold if isinstance(gold, list) else [gold] * bool(gold))],
        int(options.amount("max_turns") or TURNS),
        options.date("today"),
        top.text("policy") or "",
        top.items("setup", _MOST),
    )
    if faults:
        listed = "; ".join(fault.message for fault in faults[:5])
        raise Invalid(f"{path} is not a benchmark case: {listed}", "correct the file, or narrow --suite")
    return case


def _gold(given: object, faults: list[Fault]) -> Gold:
    outer = Fields(given, ("kind", *schemas.INTENTS), faults, "gold")
    kind = outer.choice("kind", list(schemas.INTENTS), required=True) or ""
    fields = Fields(outer.get(kind) or {}, (*_FACTS, "lines", "reason", "description"), faults, "gold")
    facts = {key: value for key in _FACTS if (value := fields.text(key))}
    lines = []
    for item in fields.items("lines", _MOST):
        line = Fields(item, _LINE_KEYS, faults, "gold")
        currency = fields.text("currency", required=True) or ""
        # The format's amounts are minor units, of which it takes the Taiwan dollar to have none.
        amount = (line.amount("amount", required=True) or money.ZERO).scaleb(
            -money.places(currency) * (currency != "TWD")
        )
        side = line.choice("side", ("debit", "credit"), required=True)
        lines.append(GoldLine(line.text("account_code", required=True), side, amount, line.text("branch_id")))
        facts |= {"counterparty_id": party} if (party := line.text("counterparty_id")) else {}
    return Gold(kind, facts, lines)
