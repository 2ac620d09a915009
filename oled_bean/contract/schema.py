"""The contract as JSON Schema."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from oled_bean.contract import CONTRACT_VERSION, EXIT
from oled_bean.contract.common import ErrorEnvelope

Schema = TypedDict(
    "Schema",
    {
        "$schema": str,
        "contract_version": int,
        "exit": dict[str, int],
        "error": dict[str, Any],
        "commands": dict[str, dict[str, Any]],
        "$defs": dict[str, Any],
    },
)


def schema(lines_by_command: Mapping[str, Sequence[Any]]) -> Schema:
    """Each command's entry describes any one line of its output."""
    import msgspec

    types = list(dict.fromkeys([ErrorEnvelope, *(line for lines in lines_by_command.values() for line in lines)]))
    references, definitions = msgspec.json.schema_components(types)
    reference = dict(zip(types, references, strict=True))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "contract_version": CONTRACT_VERSION,
        "exit": EXIT,
        "error": reference[ErrorEnvelope],
        "commands": {
            name: {"anyOf": [reference[line] for line in lines]} for name, lines in lines_by_command.items() if lines
        },
        "$defs": {
            name: _as_printed(definition) | {"additionalProperties": False} for name, definition in definitions.items()
        },
    }


def _as_printed(node: Any) -> Any:
    """msgspec describes a Decimal as the string that it would write; ours are numbers."""
    if isinstance(node, list):
        return [_as_printed(item) for item in node]
    if not isinstance(node, dict):
        return node
    if node.get("format") == "decimal":
        return {"type": "number"}
    return {key: _as_printed(value) for key, value in node.items()}
