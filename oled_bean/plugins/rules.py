"""The plugin: `plugin "oled_bean.plugins.rules"`. The write path runs the same functions on what it touches."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from beancount.core import data
from beancount.ops import balance, pad

from oled_bean.plugins.company import journals_and_periods, unbroken_history
from oled_bean.plugins.violation import Violation, violation

__plugins__ = ("check",)

Entries = list[Any]
Options = dict[str, Any]
_QUESTION = re.compile(r"cn:[0-9a-f]{8,} [a-z_]+: \S.*", re.DOTALL)


def check(entries: Entries, options: Options) -> tuple[Entries, list[Violation]]:
    rules = (*ENTRY_RULES, exact_assertions, unbroken_history)
    return entries, [found for rule in rules for found in rule(entries, options)]


def unique_ids(entries: Entries, _: Options) -> Iterator[Violation]:
    seen = set()
    for entry in entries:
        id = entry.meta.get("id")
        if isinstance(id, str) and id.startswith("tx:"):
            if id in seen:
                yield violation(entry, f"Duplicate id {id}: remove the id line from the copy")
            seen.add(id)


def well_formed_questions(entries: Entries, _: Options) -> Iterator[Violation]:
    for entry in entries:
        for key, value in entry.meta.items():
            is_question = key.startswith("question") and key.rstrip("0123456789") == "question"
            if not is_question or (isinstance(value, str) and _QUESTION.fullmatch(value)):
                continue
            # An adopted ledger may use the same key for notes of its own.
            if str(value).startswith("cn:") or _is_ours(entry):
                yield violation(entry, f'Malformed {key}: write "cn:ID kind: text", or remove the line')


def _is_ours(entry: Any) -> bool:
    return str(entry.meta.get("id")).startswith("tx:") or (
        type(entry) is data.Custom and entry.type.startswith("oled-")
    )


def exact_assertions(entries: Entries, options: Options) -> Iterator[Violation]:
    """A statement's balance holds to the last digit, even where an editor has dropped its `~ 0`."""
    loose = {id(e.meta) for e in entries if type(e) is data.Balance and e.tolerance != 0 and _is_statements(e)}
    if not loose:
        return
    padded = pad.pad(entries, options)[0]  # plugins run before Beancount pads
    already_reported = {id(error.source) for error in balance.check(padded, options)[1]}
    strict = [entry._replace(tolerance=Decimal(0)) if id(entry.meta) in loose else entry for entry in padded]
    for error in balance.check(strict, options)[1]:
        if id(error.source) not in already_reported:
            yield violation(error.entry, f"{error.message}; a statement's balance must hold exactly")


def _is_statements(assertion: data.Balance) -> bool:
    return str(assertion.meta.get("source")).startswith("sf-")


# Rules that can judge a slice of the ledger; `store/context.py` gathers what they need to see.
ENTRY_RULES: tuple[Callable[[Entries, Options], Iterator[Violation]], ...] = (
    unique_ids,
    well_formed_questions,
    journals_and_periods,
)
