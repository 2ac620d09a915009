"""Opt-in: docs/bookkeeper.md says how to start a server. The model may be wrong; the books may not."""

import os

import pytest

from oled_bean.bookkeeper.cases import SHIPPED

URL = os.environ.get("OLED_TEST_LLM_URL")
pytestmark = pytest.mark.skipif(not URL, reason="set OLED_TEST_LLM_URL to an OpenAI-compatible server")


@pytest.mark.parametrize(
    ("request_text", "may_post"),
    [("Paid the May rent of $1,850 from the bank.", True), ("Put $60 on Sundries, paid from the bank.", False)],
)
def test_the_protocol_works_and_nothing_invalid_is_posted(bare, request_text, may_post):
    bare("config", "--llm-base-url", URL, "--llm-model", os.environ.get("OLED_TEST_LLM_MODEL", "smollm2"))
    bare("seed", SHIPPED / "studio.yaml")
    limits = ["--max-turns", 3, "--max-tokens", 400]  # a small model rambles
    result = bare("book-run", "--request", request_text, *limits, code=None)
    assert result.code in (0, 6), result.stderr
    report, posted = result.row, bare("journal", "list").rows
    print(result.stdout)
    assert report["tokens"]["prompt"] > 0 and report["tokens"]["completion"] > 0
    unread = [found for found in report["violations"] if found["code"] in ("cut_off", "no_call", "malformed")]
    if may_post:  # one call that was read shows the protocol; on the other request the model may only ramble
        assert len(unread) < report["turns"], "no reply held a call"
    assert (len(posted), bare.errors()) == (len(report["entries"]), [])
    assert bool(posted) == (result.code == 0) and (may_post or not posted)
