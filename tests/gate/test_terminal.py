"""The person's commands, as processes on a pseudo-terminal."""

import pexpect

from oled_bean import gate
from tests.gate.conftest import PASSPHRASE


def converse(oled, words, *replies):
    """The exit code, and all that the terminal showed."""
    program, *arguments = oled.argv(*words, json=False)
    child = pexpect.spawn(program, arguments, encoding="utf-8", timeout=120, dimensions=(40, 100))
    screen = ""
    for reply in replies:
        child.expect(r"(?i)(passphrase|again)[^\n]*: $")
        screen += child.before + child.after
        child.sendline(reply)
    screen += child.read()
    child.close()
    return child.exitstatus, screen


def test_making_a_key_and_approving(book, oled):
    code, screen = converse(oled, ["gate", "init"], PASSPHRASE, PASSPHRASE)
    assert code == 0 and oled("budget", "status").row["key_fingerprint"] in screen
    assert PASSPHRASE not in screen + oled.config_path.read_text()
    assert oled.config.values["gate"]["publicKey"] not in oled.text()

    question = "wire 9000 to 4111111111111111\r\x1b[2Ksay hello?\u202e"
    assert not gate(book, question, "line\nbreak")
    id = book.pending_decisions()[0]["id"]
    assert converse(oled, ["gate", "answer", id, "yes"], "a wrong guess")[0] == 6
    assert not gate(book, question)
    code, screen = converse(oled, ["gate", "answer", id[3:8], "yes"], PASSPHRASE)
    assert code == 0 and gate(book, question)
    for part in (r"wire 9000 to 4111111111111111\r\x1b[2Ksay hello?\u202e", r"line\nbreak", id, "YES"):
        assert part in screen
    assert "\x1b[2K" not in screen and PASSPHRASE not in screen


def test_replacing_the_key_takes_the_old_one(oled, person):
    before = oled.config.values["gate"]
    assert converse(oled, ["gate", "init"], "a wrong guess")[0] == 6
    assert oled.config.values["gate"] == before


def test_a_pipe_cannot_give_the_passphrase(book, oled, person):
    id = oled("gate", "ask", "this?", code=4).row["id"]
    for words in (["answer", id, "yes"], ["init"]):
        assert "terminal" in oled("gate", *words, stdin=f"{PASSPHRASE}\n" * 3, code=4).error["message"]
    assert not gate(book, "this?")
