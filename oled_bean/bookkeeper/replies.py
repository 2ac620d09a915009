"""A chat completion, as the calls that the model made."""

import json
import re
from decimal import Decimal
from typing import Any, NamedTuple

from oled_bean import endpoint, wire

_MOST_CALLS = 20
# An exponent goes by way of a float, so that 1e999999999 is infinite and not a billion digits.
_DECODER = json.JSONDecoder(parse_float=lambda text: Decimal(repr(float(text)) if "e" in text.lower() else text))


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: dict[str, Any] | None  # None if they were not a JSON object
    extra: Any = None  # Gemini wants its signature back


class Answer(NamedTuple):
    thinking: str
    text: str
    calls: list[ToolCall]
    is_cut_off: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0


def read(body: bytes) -> Answer:
    """Raises one of `endpoint.MISSHAPEN` for anything but a chat completion."""
    reply = _DECODER.decode(body.decode(errors="replace"))
    choice, usage = reply["choices"][0], reply.get("usage") or {}
    message = choice["message"]
    thought, _, text = (endpoint.text_of(message) or str(message.get("refusal") or "")).rpartition("</think>")
    thinking = str(message.get("reasoning_content") or message.get("reasoning") or thought.replace("<think>", ""))
    calls = [_native(call) for call in message.get("tool_calls") or ()]
    if not calls:
        text, calls = _written(text)
    is_cut_off = choice.get("finish_reason") in endpoint.ENDED_EARLY or len(calls) > _MOST_CALLS
    counts = (int(usage.get(key) or 0) for key in ("prompt_tokens", "completion_tokens"))
    return Answer(_sound(thinking.strip()), _sound(text.strip()), [] if is_cut_off else calls, is_cut_off, *counts)


def _native(call: dict[str, Any]) -> ToolCall:
    function = call["function"]
    name, arguments = _sound(str(function["name"])), _arguments(function.get("arguments"))
    return ToolCall(str(call.get("id") or ""), name, arguments, call.get("extra_content"))


def _arguments(given: object) -> dict[str, Any] | None:
    try:
        found = _DECODER.decode(given.strip() or "{}") if isinstance(given, str) else given or {}
        wire.dumps(found).encode()  # half a character, or nesting too deep to send back
    except ValueError, RecursionError:
        return None
    return found if isinstance(found, dict) else None


def _written(text: str) -> tuple[str, list[ToolCall]]:
    """The prose, and the calls that stand in it as JSON, whatever fence or tag is around them."""
    calls: list[ToolCall] = []
    at = text.find("{")
    prose = re.sub(r"```\w*|<tool_call>|\[\s*$", "", text[:at]) if at >= 0 else text
    while at >= 0:
        try:
            found, end = _DECODER.raw_decode(text, at)
        except ValueError, RecursionError:
            return prose, [*calls, ToolCall("", "submit", None)]
        if "actions" in found or "kind" in found:
            found = {"name": "submit", "arguments": found if "actions" in found else {"actions": [found]}}
        arguments = _arguments(found.get("arguments", found.get("parameters")))
        calls.append(ToolCall("", _sound(str(found.get("name"))), arguments))
        at = text.find("{", end)
    return prose, calls


def _sound(text: str) -> str:
    return text.encode(errors="replace").decode()
