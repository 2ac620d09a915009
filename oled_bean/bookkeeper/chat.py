"""Asking a model for its next move, in the richest form that its server turns out to take."""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from oled_bean import endpoint, wire
from oled_bean.bookkeeper import replies, schemas
from oled_bean.bookkeeper.replies import Answer
from oled_bean.bookkeeper.settings import SERVICE
from oled_bean.errors import NotReady

SECONDS = 180.0
_TOKENS, _MOST_TOKENS = 4096, 16384
# What a server may lack, in the order that it is given up, and the words by which a refusal names it.
_FEATURES = {
    "max_tokens": r"max_(?:completion_)?tokens",
    "strict schemas": r"strict|anyOf|additionalProperties|grammar",
    "tool_choice": r"tool.choice",
    "tool calls": r"tool|function",
    "response_format": r"response.format|json.schema|grammar",
}
_NO_FEATURE = re.compile(
    r"context.(?:length|size|window)|model.{0,80}(?:not.found|not exist)|invalid model|api.key", re.I
)
_BY_TEXT = 'Reply with one JSON object and nothing else: {"name": TOOL, "arguments": {...}}. The tools:'


class Unavailable(NotReady):
    """The server kept failing. It may do better later."""


class Exchange(NamedTuple):
    answer: Answer
    results: list[str]  # one for each call; with no call, one remark


class Chat:
    """Remembers what the server has refused, so that only the first request pays for finding out."""

    def __init__(
        self, connection: endpoint.Connection, model: str, seconds: float | None = None, tokens: int | None = None
    ) -> None:
        self.connection, self.model, self._seconds = connection, model, seconds or SECONDS
        self._features = list(_FEATURES)
        self._tokens, self._most_tokens = tokens or _TOKENS, tokens or _MOST_TOKENS

    def ask(
        self, system: str, request: str, history: Sequence[Exchange], notice: Callable[[str], None], *, is_last: bool
    ) -> Answer:
        """On the last turn a look-up would come to nothing, so only `submit` is offered."""
        offered = [schemas.SUBMIT] if is_last else list(schemas.TOOLS)
        features = list(self._features)
        while True:
            try:
                reply = self.connection.persist(
                    "chat/completions", self._body(self.messages(system, request, history), offered), self._seconds
                )
                if reply.ok:
                    break
                error, status, said = self.connection.refusal(reply), reply.status, reply.body.decode(errors="replace")
            except endpoint.Failed as failure:
                error = Unavailable(str(failure), f"nothing was written; try again later, or {SERVICE.hint}")
                status, said = failure.status or 0, str(failure).partition(" answered ")[2]
            if not (feature := self._blamed(status, said)):
                self._features = features
                raise error
            self._features.remove(feature)
            notice(f"The server answered {status}; going on without {feature}.")
        try:
            answer = replies.read(reply.body)
        except endpoint.MISSHAPEN:
            notice("The server's reply is not a chat completion.")
            return Answer("", "", [], is_cut_off=True)
        if answer.is_cut_off and not answer.text:
            self._tokens = min(self._tokens * 2, self._most_tokens)
        elif not answer.calls and "tool calls" in self._features:
            # llama.cpp drops the tools without a word where the model's template has no place for them.
            self._features.remove("tool calls")
            notice("The model called no tool; asking for JSON in its text instead.")
        return answer

    def messages(self, system: str, request: str, history: Sequence[Exchange]) -> list[dict[str, Any]]:
        native = "tool calls" in self._features
        if not native:
            tools = (f"- {name}: {about}. {_sketch(schema)}" for name, (about, schema) in schemas.TOOLS.items())
            system = "\n".join([system, "", _BY_TEXT, *tools])
        messages: list[dict[str, Any]] = [{"role": "system", "content": system}, {"role": "user", "content": request}]
        for turn, exchange in enumerate(history):
            messages += _as_calls(exchange, turn) if native and exchange.answer.calls else _as_text(exchange)
        return messages

    def _body(self, messages: list[dict[str, Any]], offered: Sequence[str]) -> dict[str, Any]:
        has = self._features.__contains__
        body: dict[str, Any] = {"model": self.model, "messages": messages}
        body["max_tokens" if has("max_tokens") else "max_completion_tokens"] = self._tokens
        if has("tool calls"):
            strict = {"strict": True} if has("strict schemas") else {}
            body["tools"] = [
                {"type": "function", "function": {"name": name, "description": about, "parameters": schema, **strict}}
                for name, (about, schema) in schemas.TOOLS.items()
                if name in offered
            ]
            body |= {"tool_choice": "required"} if has("tool_choice") else {}
        elif has("response_format"):
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "call", "schema": schemas.one_call(offered)},
            }
        return body

    def _blamed(self, status: int, said: str) -> str | None:
        """The feature that a refusal names; where it names none, the next that a server is likely to lack."""
        if status not in (400, 404, 422, 500, 501) or _NO_FEATURE.search(said):
            return None
        sent = (
            ("strict schemas", "tool_choice", "tool calls") if "tool calls" in self._features else ("response_format",)
        )
        in_use = [feature for feature in self._features if feature in sent or feature == "max_tokens"]
        named = [feature for feature in in_use if re.search(_FEATURES[feature], said, re.IGNORECASE)]
        likely = [feature for feature in in_use if feature in sent and status in (400, 422)]
        return next(iter(named + likely), None)


def _as_calls(exchange: Exchange, turn: int) -> list[dict[str, Any]]:
    answer, calls, results = exchange.answer, [], []
    for at, (call, result) in enumerate(zip(answer.calls, exchange.results, strict=True)):
        id = call.id or f"call{turn:03}{at:02}"
        # Servers parse the arguments that they are sent back, so broken ones cannot go as they came.
        function = {"name": call.name, "arguments": wire.dumps(call.arguments or {})}
        extra = {"extra_content": json.loads(wire.dumps(call.extra))} if call.extra else {}
        calls.append({"id": id, "type": "function", "function": function, **extra})
        results.append({"role": "tool", "tool_call_id": id, "content": result})
    return [{"role": "assistant", "content": answer.text, "tool_calls": calls}, *results]


def _as_text(exchange: Exchange) -> list[dict[str, Any]]:
    calls = [wire.dumps({"name": call.name, "arguments": call.arguments}) for call in exchange.answer.calls]
    said = "\n".join(calls) or exchange.answer.text[:500] or "…"
    return [{"role": "assistant", "content": said}, {"role": "user", "content": "\n".join(exchange.results)}]


def _sketch(schema: schemas.Schema) -> str:
    """A schema in a fifth of its length."""
    if "anyOf" in schema:
        return " | ".join(map(_sketch, schema["anyOf"]))
    if "enum" in schema:
        return "|".join(map(json.dumps, schema["enum"]))
    if "properties" in schema:
        return "{" + ", ".join(f'"{key}": {_sketch(value)}' for key, value in schema["properties"].items()) + "}"
    if "items" in schema:
        return f"[{_sketch(schema['items'])}, ...]"
    kind = schema["type"] if isinstance(schema["type"], str) else "|".join(schema["type"])
    return f"{kind} ({schema['description']})" if "description" in schema else kind
