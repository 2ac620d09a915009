"""One request's turns: the model looks things up and proposes, until the code accepts or refuses, or turns run out."""

import time
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple

from oled_bean import wire
from oled_bean.bookkeeper import schemas
from oled_bean.bookkeeper.chat import Chat, Exchange
from oled_bean.bookkeeper.judge import Judge, Verdict, violation
from oled_bean.bookkeeper.masking import Masker
from oled_bean.bookkeeper.replies import Answer, ToolCall
from oled_bean.bookkeeper.tools import Tools
from oled_bean.books.company.journal import Action
from oled_bean.contract.bookkeeper import BookReport, BookStep

_MOST_FEEDBACK = 20


class Proposal(NamedTuple):
    report: BookReport
    actions: Sequence[Action]  # empty unless the report's status is previewed
    messages: list[dict[str, Any]]  # the conversation, as the model saw it


class Loop:
    def __init__(
        self, request: str, chat: Chat, tools: Tools, judge: Judge, masker: Masker, watch: Callable[[BookStep], None]
    ) -> None:
        self._chat, self._tools, self._judge, self._masker, self._watch = chat, tools, judge, masker, watch
        self._report: BookReport = {
            "type": "book_run",
            "status": "failed",
            "request": request,
            "model": chat.model,
            "reason": None,
            "intents": [],
            "entries": [],
            "notes": [],
            "violations": [],
            "steps": [],
            "turns": 0,
            "tokens": {"prompt": 0, "completion": 0},
            "seconds": 0,
        }

    def run(self, system: str, user: str, most_turns: int) -> Proposal:
        report, started, verdict = self._report, time.monotonic(), Verdict()
        history: list[Exchange] = []
        while report["turns"] < most_turns and not verdict.actions and not verdict.refusal:
            report["turns"] += 1
            is_last = report["turns"] == most_turns
            answer = self._chat.ask(system, user, history, lambda text: self._step("notice", text), is_last=is_last)
            report["tokens"]["prompt"] += answer.prompt_tokens
            report["tokens"]["completion"] += answer.completion_tokens
            verdict, results = self._turn(answer)
            history.append(Exchange(answer, results))
        if verdict.actions:
            report["status"], report["entries"], report["notes"] = "previewed", [*verdict.rows], [*verdict.notes]
        elif verdict.refusal:
            report["status"], report["reason"], report["intents"] = "rejected", verdict.refusal, [schemas.REJECT]
        else:
            last = "".join(f"; the last fault: {found['message']}" for found in report["violations"][-1:])
            report["reason"], report["intents"] = f"the model made no valid proposal in {most_turns} turns{last}", []
        report["seconds"] = round(time.monotonic() - started, 3)
        return Proposal(report, verdict.actions, self._chat.messages(system, user, history))

    def _turn(self, answer: Answer) -> tuple[Verdict, list[str]]:
        for text in (answer.thinking, answer.text):
            self._step("reasoning", text)
        # Look-ups come first, so that what they recall counts for a proposal in the same reply.
        looked_up = [None if _proposes(call) else self._look_up(call) for call in answer.calls]
        verdict = self._verdict(answer)
        self._report["violations"] += verdict.violations
        for found in () if verdict.refusal else verdict.violations[:_MOST_FEEDBACK]:
            self._step("feedback", found["message"])
        feedback = {"accepted": bool(verdict.actions), "violations": verdict.violations[:_MOST_FEEDBACK]}
        return verdict, [wire.dumps(self._masker.out(result or feedback)) for result in looked_up or [None]]

    def _verdict(self, answer: Answer) -> Verdict:
        if answer.is_cut_off:
            return Verdict([violation("cut_off", "the reply was cut off, so none of it counts; be brief")])
        if not answer.calls:
            return Verdict([violation("no_call", "the reply called no tool; answer with submit, if only to reject")])
        if any(call.arguments is None for call in answer.calls):
            return Verdict(
                [violation("malformed", "the arguments were not a valid JSON object; send every call again")]
            )
        proposals: list[list[Any]] = []
        for call in filter(_proposes, answer.calls):
            arguments = self._masker.back(call.arguments)
            self._step("reasoning", str(arguments.pop("reasoning", "") or ""))
            actions = arguments.get("actions") if call.name == schemas.SUBMIT else {**arguments, "kind": call.name}
            proposals.append(actions if isinstance(actions, list) else [actions])
        if not proposals:
            return Verdict()
        if any(proposals.count(proposal) > 1 for proposal in proposals):
            return Verdict([violation("repeated", "the same call came twice; call submit once, with every action")])
        intents = [intent for proposal in proposals for intent in proposal]
        verdict = self._judge.verdict(intents)
        self._report["intents"] = [intent["kind"] for intent in intents if verdict.actions]
        return verdict

    def _look_up(self, call: ToolCall) -> dict[str, Any] | None:
        if call.arguments is None:
            return None
        result = self._tools.run(call.name, call.arguments)
        found = [" ".join(filter(None, map(row.get, ("code", "id", "name")))) for row in result.get("found", ())]
        asked = ", ".join(wire.dumps(value) for value in call.arguments.values() if value)
        self._step(
            "tool", f"{call.name}({asked}) → {result.get('error') or ', '.join(filter(None, found)) or 'nothing'}"
        )
        return result

    def _step(self, kind: Literal["reasoning", "tool", "feedback", "notice"], text: str) -> None:
        if text:
            step: BookStep = {"turn": self._report["turns"], "kind": kind, "text": text}
            self._report["steps"].append(step)
            self._watch(step)


def _proposes(call: ToolCall) -> bool:
    """Models often call an intent as if it were a tool."""
    return call.name == schemas.SUBMIT or call.name in schemas.INTENTS
