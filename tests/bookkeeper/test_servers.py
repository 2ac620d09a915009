"""Settings, and what real servers do."""

import email.utils
import json
import time

import jsonschema
import pytest

from oled_bean.bookkeeper import schemas
from oled_bean.bookkeeper.settings import OPENAI, settings_of
from oled_bean.config import Config
from oled_bean.errors import NotReady
from tests.bookkeeper.scripted import Raw, call, pay, reject, said, submit

RENT = {"reasoning": "", "actions": [pay(50)]}
GOOD = submit(pay(50))
HERE, THERE = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"


@pytest.mark.parametrize("words", [["book-run", "--request", "Rent 5"], ["tui"], ["bench"]])
def test_it_is_off_until_configured(oled, server, monkeypatch, words):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", "k-env")
    assert "--llm-model" in oled(*words, code=3).error["hint"] and server.requests == []


@pytest.mark.parametrize(
    ("values", "inherited", "url", "key"),
    [
        ({}, "", OPENAI, "k-env"),
        ({}, HERE, HERE, "k-env"),
        ({"llmBaseUrl": HERE + "/"}, HERE, HERE, "k-env"),
        ({"llmBaseUrl": THERE}, HERE, THERE, ""),
        ({"llmBaseUrl": THERE}, "", THERE, ""),
        ({"llmBaseUrl": THERE, "llmApiKey": "k-own"}, HERE, THERE, "k-own"),
    ],
)
def test_the_environments_key_goes_only_where_it_belongs(tmp_path, monkeypatch, values, inherited, url, key):
    monkeypatch.setenv("OPENAI_BASE_URL", inherited)
    monkeypatch.setenv("OPENAI_API_KEY", "k-env")
    assert settings_of(Config(tmp_path, values, True), "m") == (url, "m", key)


def test_a_model_alone_is_not_enough(tmp_path):
    with pytest.raises(NotReady, match="key"):
        settings_of(Config(tmp_path, {"llmModel": "m"}, True))


def test_a_refused_key_is_not_retried_or_shown(studio, server):
    studio("config", "--llm-api-key", "k-123")
    server.script(Raw(401, "bad key k-123"))
    result = studio("book-run", "--request", "Rent 50", code=3)
    assert server.keys == ["Bearer k-123"] and "k-123" not in result.stderr and "--llm-api-key" in result.error["hint"]


def test_retry_after_is_obeyed(studio, server, run, monkeypatch):
    pauses, later = [], email.utils.formatdate(time.time() + 50, usegmt=True)
    monkeypatch.setattr("oled_bean.endpoint.time", type("Time", (), {**vars(time), "sleep": pauses.append}))
    run("Rent 50", Raw(429, "", {"Retry-After": "7"}), Raw(503, "", {"Retry-After": later}), GOOD)
    assert pauses[0] == 7 and 0 < pauses[1] <= 50
    server.script(Raw(429, "", {"Retry-After": "3600"}))
    assert "3600 seconds" in studio("book-run", "--request", "Rent 50", code=3).error["message"]
    assert len(server.requests) == 1


def test_passing_trouble_is_retried_and_lasting_trouble_is_named(studio, server, run):
    assert run("Rent 50", "drop", "hang", GOOD, flags=["--timeout", "1"])["turns"] == 1
    for reply, attempts in [
        (Raw(502, "gateway"), 3),
        (Raw(404, "model x not found"), 1),
        (Raw(400, "context size"), 1),
    ]:
        server.script(reply)
        assert reply.body in studio("book-run", "--request", "Rent 50", code=3).error["message"]
        assert len(server.requests) == attempts
    server.shutdown()
    server.server_close()
    assert "cannot reach" in studio("book-run", "--request", "Rent 50", code=3).error["message"]


def test_a_broken_reply_is_never_acted_on(studio, server, run):
    for reply, code in [
        (said(None, ("submit", RENT), ending="length"), "cut_off"),
        (Raw(200, '{"choices": [{"mess'), "cut_off"),
        (Raw(200, {"choices": []}), "cut_off"),
        (said(None, ("submit", json.dumps(RENT)[:-9])), "malformed"),
        (said(None, ("submit", RENT), ("submit", "{")), "malformed"),
        (said(None, ("submit", '{"actions": "\\ud83d"}')), "malformed"),
        (said(None, ("submit", RENT), ("submit", RENT)), "repeated"),
        (said(json.dumps(RENT) + json.dumps(RENT)[:30]), "malformed"),
        (said("I have posted it."), "no_call"),
        (submit({"kind": "close_period"}), "bad_kind"),
        (call("submit"), "bad_kind"),
        (submit({**pay(50), "lines": "rent"}), "bad_lines"),
        (said(None, ("submit", json.dumps(RENT).replace(": 50", ": 1e999999999"))), "bad_amount"),
    ]:
        report = run("Rent 50", reply, submit(reject()), code=6)
        assert (report["status"], report["violations"][0]["code"]) == ("rejected", code)
        for sent in server.requests[1]["messages"][2].get("tool_calls", ()):
            assert isinstance(json.loads(sent["function"]["arguments"]), dict)
    assert studio("journal", "list").rows == []


def test_a_reply_that_was_cut_off_gets_more_room_unless_that_is_limited(studio, server, run):
    for flags, limits in [([], [4096, 8192]), (["--max-tokens", "300"], [300, 300])]:
        run("Rent 50", said(ending="length"), GOOD, flags=flags)
        assert [request["max_tokens"] for request in server.requests] == limits


def test_each_of_several_calls_gets_its_answer(studio, server, run):
    calls = [("find_accounts", {"query": "lease"}), ("get_entry", {"entry_id": "JE-9"}), ("shell", {})]
    intents = said(None, ("post_journal", pay(50)), ("post_journal", pay(20)), reasoning_content="Two payments.")
    report = run("Rents of 50 and 20", said(None, *calls), intents)
    answers = {message["tool_call_id"]: message["content"] for message in server.requests[1]["messages"][3:]}
    assert "6100" in answers["c0"] and "no entry" in answers["c1"] and "no tool" in answers["c2"]
    assert (len(report["entries"]), report["steps"][-1]["text"]) == (2, "Two payments.")


@pytest.mark.parametrize(
    ("refusals", "status", "message"),
    [
        (['"strict"'], 400, "unknown field strict"),
        (['"tool_choice"'], 400, "tool_choice required is not supported"),
        (['"max_tokens"'], 400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        (['"tools"'], 500, "tools param requires --jinja flag"),
        (['"tools"', '"response_format"'], 422, "bad request"),
    ],
)
def test_what_a_server_lacks_is_done_without(studio, server, run, refusals, status, message):
    moves = [("recent_entries", {}), ("submit", RENT)]

    def model(request):
        if any(word in json.dumps(request) for word in refusals):
            return Raw(status, message)
        name, arguments = moves.pop(0)
        written = f"<think>Hm {{</think>Here:\n```json\n{json.dumps({'name': name, 'arguments': arguments})}\n```"
        return said(None, (name, arguments)) if "tools" in request else said(written)

    report = run("Rent 50", model)
    assert (report["turns"], report["violations"]) == (2, [])
    assert server.requests[-1].keys() == server.requests[-2].keys()


def test_a_server_that_drops_the_tools_silently_is_asked_for_json(studio, server, run):
    run("Rent 50", said("Rent is a cost."), said(json.dumps({"name": "submit", "arguments": RENT})))
    assert "tools" not in server.requests[1] and "response_format" in server.requests[1]
    assert "find_accounts:" in server.system


def test_the_schemas_are_strict_and_take_a_real_proposal():
    def objects(schema):
        children = [
            *schema.get("properties", {}).values(),
            *schema.get("anyOf", ()),
            *filter(None, [schema.get("items")]),
        ]
        return [schema] * (schema.get("type") == "object") + [found for child in children for found in objects(child)]

    assert all(
        not o["additionalProperties"] and o["required"] == list(o["properties"])
        for o in objects(schemas.one_call(schemas.TOOLS))
    )
    action = pay(50)
    action["lines"] = [{**line, "memo": None, "counterparty_id": None} for line in action["lines"]]
    jsonschema.validate(
        {"name": "submit", "arguments": {"reasoning": "", "actions": [action]}}, schemas.one_call(schemas.TOOLS)
    )


def test_embeddings_are_fused_in_where_they_are_offered(studio, server, run):
    def found(*flags):
        run("Billboard", call("find_accounts", query="billboard"), submit(reject()), code=6, flags=flags)
        return [row["code"] for row in json.loads(server.told())["found"]][:1]

    assert (found(), server.embedded) == ([], [])
    server.models = ["scripted", "nomic-embed-text"]
    assert found() == [] and server.embedded  # it is listed, but it fails
    server.embed = lambda text: [1, 0.1] if text == "billboard" or "Advertising" in text else [0, 1]
    assert (found(), found("--no-vector-search")) == (["6300"], [])
