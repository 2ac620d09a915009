"""The tools and the intents, as JSON Schema that OpenAI's strict mode accepts: every key required, some nullable."""

from collections.abc import Sequence
from typing import Any

type Schema = dict[str, Any]

SUBMIT, REJECT = "submit", "reject"
MOST_ACTIONS = 10


def _object(**properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _of(kind: str | list[str], description: str = "") -> Schema:
    return {"type": kind, **({"description": description} if description else {})}


def _choice(*values: str) -> Schema:
    return {"type": "string", "enum": list(values)}


def _optional(schema: Schema) -> Schema:
    return {"anyOf": [schema, {"type": "null"}]}


_TEXT, _MAYBE = "string", ["string", "null"]
_LINE = _object(
    account_code=_of(_TEXT),
    side=_choice("debit", "credit"),
    amount=_of("number", "Major units, as people write them: 12.50"),
    counterparty_id=_of(_MAYBE, "On the receivable or payable line"),
    memo=_of(_MAYBE),
)
_LINES = {"type": "array", "items": _LINE}
INTENTS: dict[str, dict[str, Schema]] = {
    "post_journal": {
        "date": _of(_TEXT, "YYYY-MM-DD"),
        "description": _of(_TEXT),
        "currency": _of(_MAYBE, "ISO code; null for the books' own"),
        "branch_id": _of(_MAYBE),
        "lines": _LINES,
        "source": _optional(_object(kind=_choice("invoice", "bill", "receipt"), number=_of(_TEXT))),
        "tags": _optional({"type": "array", "items": _of(_TEXT)}),
    },
    "reverse_journal": {"entry_id": _of(_TEXT), "date": _of(_MAYBE, "null unless asked"), "description": _of(_MAYBE)},
    "settle": {
        "entry_id": _of(_TEXT, "The invoice or bill"),
        "date": _of(_TEXT, "YYYY-MM-DD"),
        "description": _of(_MAYBE),
        "account_code": _of(_MAYBE, "The bank or cash account; null with lines or payment_id"),
        "amount": _of(["number", "null"], "With account_code; null pays all that is open"),
        "lines": _optional(_LINES),
        "payment_id": _of(_MAYBE, "A statement's row (tx:...) that is this payment already"),
    },
    REJECT: {"reason": _of(_TEXT)},
}
_ACTION = {"anyOf": [_object(kind=_choice(kind), **fields) for kind, fields in INTENTS.items()]}

TOOLS: dict[str, tuple[str, Schema]] = {
    "find_accounts": ("Search the accounts by code, name or everyday wording", _object(query=_of(_TEXT))),
    "find_counterparties": ("Search customers and suppliers by name or tax id", _object(query=_of(_TEXT))),
    "recent_entries": ("The last five entries, the latest first", _object()),
    "get_entry": ("One entry, by an id such as JE-0001", _object(entry_id=_of(_TEXT))),
    "open_items": ("Unpaid invoices and bills", _object(counterparty_id=_of(_MAYBE))),
    SUBMIT: (
        "Propose every action that the request needs. They are checked, and land together or not at all",
        _object(reasoning=_of(_TEXT, "One or two sentences"), actions={"type": "array", "items": _ACTION}),
    ),
}


def one_call(names: Sequence[str]) -> Schema:
    """A whole reply, from a server that cannot call tools."""
    return {"anyOf": [_object(name=_choice(name), arguments=TOOLS[name][1]) for name in names]}
