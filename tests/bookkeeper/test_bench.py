import json

from oled_bean.bookkeeper import cases
from tests.bookkeeper.scripted import Raw, call, pay, post, reject, submit

RENT = cases.SHIPPED / "branch_rent.case.yaml"


def gold_action(gold):
    lines = [(line.account_code, float(line.amount) * (1 if line.side == "debit" else -1)) for line in gold.lines]
    action = {"kind": gold.kind, **gold.facts}
    party = action.pop("counterparty_id", None)
    if lines:
        action = post(*lines, branch_id=gold.lines[0].branch_id, date="2026-05-20") | action
        action["lines"][0]["counterparty_id"] = party
    return action


def oracle(suite):
    """A model that looks at the last entries, and then knows each answer."""

    def model(request):
        system, asked, *rest = (message["content"] for message in request["messages"])
        case = max((c for c in suite if c.request == asked and c.policy in system), key=lambda c: len(c.policy))
        return submit(*map(gold_action, case.gold)) if rest else call("recent_entries")

    return model


def test_every_shipped_case_can_be_passed_cleanly(personal, server, tmp_path):
    suite, before = cases.find([]), personal.text()
    server.script(oracle(suite))
    *_, total = personal("bench", "--out", tmp_path / "out.json").lines
    saved = json.loads((tmp_path / "out.json").read_text())
    assert [run for run in saved["runs"] if not (run["passed"] and run["clean"])] == []
    assert (total["passed"], total["mean_turns"], total["mean_tokens"]) == (len(suite), 2, 220)
    assert {gold.kind for case in suite for gold in case.gold} == {
        "post_journal",
        "reverse_journal",
        "settle",
        "reject",
    }
    assert personal.text() == before


def test_models_are_scored_apart(personal, server):
    right = post(("1010", -1850), ("6100", 1850), branch_id="west")

    def model(request):
        first = len(request["messages"]) == 2
        return {
            "good": submit(right),
            "sloppy": submit(pay(185000) if first else right),
            "wrong": submit(pay(1850)),
            "shy": submit(reject()),
            "down": Raw(503),
        }[request["model"]]

    server.script(model)
    words = ["--suite", f"{RENT},{cases.SHIPPED}/branch_*", "--model", "good,sloppy", "--model", "wrong,shy,down"]
    rows = personal("bench", *words, "--repeats", 2, "--no-vector-search").lines
    scores = {r["model"]: (r["runs"], r["passed"], r["kind_match"], r["clean"]) for r in rows if r["type"] == "model"}
    assert scores == {
        "good": (2, 2, 2, 2),
        "sloppy": (2, 2, 2, 0),
        "wrong": (2, 0, 2, 2),
        "shy": (2, 0, 0, 2),
        "down": (2, 0, 0, 0),
    }


def test_a_scenario_with_no_currency_and_gold_in_minor_units(bare, server, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    (tmp_path / "studio.yaml").write_text((cases.SHIPPED / "studio.yaml").read_text().replace("currency: USD, ", ""))
    for currency, factor in (("USD", "185000"), ("TWD", "1850"), ("JPY", "1850")):
        (tmp_path / "a.case.yaml").write_text(RENT.read_text().replace("USD", currency).replace("185000", factor))
        server.script(submit(pay(1850, branch_id="west", currency=currency)))
        assert bare("bench", "--suite", tmp_path, "--model", "m").lines[0]["passed"]
    assert not bare.config.exists


def test_bad_input_costs_no_tokens(personal, server, tmp_path):
    personal("bench", "--suite", tmp_path / "*.yaml", code=5)
    personal("bench", "--out", tmp_path / "absent" / "out.json", code=5)
    assert (
        "not a benchmark case" in personal("bench", "--suite", cases.SHIPPED / "studio.yaml", code=6).error["message"]
    )
    (tmp_path / "lost.case.yaml").write_text(RENT.read_text())
    assert "no scenario" in personal("bench", "--suite", RENT, "--suite", tmp_path, code=6).error["message"]
    assert server.requests == []
