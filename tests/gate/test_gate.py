import json
import os
import sqlite3
import subprocess

import pytest

from oled_bean import Ledger, gate
from oled_bean.books.gate import keys, text
from oled_bean.errors import Invalid, NotReady
from tests.gate.conftest import Person, edit, paragraph
from tests.support import Oled

QUESTION, CONTEXT = "email these 200 leads?", "draft in outbox/leads.md"
DECISIONS = "decisions.beancount"


def reported(oled):
    return " | ".join(row["message"] for row in oled("check", code=6).rows)


@pytest.fixture
def approved(book, person):
    assert not gate(book, QUESTION, CONTEXT)
    id = person.answer()["id"]
    assert gate(book, QUESTION, CONTEXT)
    return id


def test_exit_codes_and_asking_again(oled, person):
    for question, verdict, code in (("this?", "yes", 0), ("This?", "no", 6)):
        assert oled("gate", "ask", question, code=4).row == oled("gate", "ask", question, code=4).row
        person.answer(verdict)
        oled("gate", "ask", question, code=code)
        oled("gate", "ask", question, code=code)
    assert [row["status"] for row in oled("gate", "decisions", "--all").rows] == ["approved", "denied"]
    assert oled("gate", "decisions", "--all", "--offset", "1", "--limit", "1").row["status"] == "denied"
    oled("check")


def test_nothing_but_an_approval_exits_0(oled):
    oled("gate", "ask", "this?", "--dry-run", code=2)
    assert oled.process("gate", "ask", " ", code=6).error["message"] == "the question is empty"
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run(oled.argv("gate", "ask", "this?"), stdout=writer).returncode == 4
    os.close(writer)
    for question in ("--version", "--help"):
        assert subprocess.run([*oled.argv("gate", "ask"), "--", question], capture_output=True).returncode == 4


def test_any_text_is_kept_exactly(book, oled, person):
    odd = 'pay "A"\n2020-01-01 open Assets:X\x1b[2K\u202e\\n \udc80 ค่าน้ำ?'
    assert text.original(text.visible(odd)) == odd and text.visible(odd).isprintable()
    gate(book, odd, odd)
    (row,) = book.pending_decisions()
    assert (row["question"], row["context"]) == (odd, odd)
    person.answer(id=row["id"])
    assert gate(book, odd) and not gate(book, odd.replace("\x1b", " "))
    assert oled.errors() == []


def test_nothing_can_be_approved_without_a_key(book, oled):
    gate(book, QUESTION)
    with pytest.raises(NotReady, match="no key"):
        Person(oled).answer()


@pytest.mark.parametrize("signature", ["", '  signature: "AAAA"\n', f'  signature: "{"A" * 86}=="\n'])
def test_a_typed_approval_is_ignored_and_reported(book, oled, person, signature):
    id = oled("gate", "ask", QUESTION, code=4).row["id"]
    oled.append(f'2026-01-01 custom "oled-answer" "{id}" "yes"\n{signature}', DECISIONS)
    assert not gate(book, QUESTION)
    assert f"the approval of {id} is ignored" in reported(oled)
    person.answer()
    assert gate(book, QUESTION)


def test_an_approval_copied_to_another_decision(book, oled, approved):
    other = oled("gate", "ask", "email 5000 leads?", "--context", CONTEXT, code=4).row["id"]
    oled.append(paragraph(oled, "oled-answer").replace(approved, other), DECISIONS)
    assert not gate(book, "email 5000 leads?")
    assert f"the approval of {other} is ignored" in reported(oled)


def test_an_approval_copied_to_another_ledger_with_the_same_key(oled, approved, tmp_path):
    book, other = Ledger(tmp_path / "other"), Oled(tmp_path / "other" / "config.json")
    assert Person(other).make_key()["public_key"] == oled.config.values["gate"]["publicKey"]
    gate(book, QUESTION, CONTEXT)
    other.append(paragraph(oled, "oled-answer"), DECISIONS)
    assert not gate(book, QUESTION, CONTEXT)
    assert "did not sign" in reported(other)
    edit(other, other.config.values["gate"]["ledger"], oled.config.values["gate"]["ledger"])
    assert not gate(book, QUESTION, CONTEXT)
    assert "another identity" in reported(other)


@pytest.mark.parametrize(("old", "new"), [("200", "5000"), ("outbox", "secrets")])
def test_an_altered_decision(book, oled, approved, old, new):
    edit(oled, f" {old}", f" {new}")
    assert "ignored" in reported(oled)
    assert not gate(book, QUESTION.replace(old, new), CONTEXT.replace(old, new))


def test_a_second_decision_with_the_same_id(book, oled, approved):
    oled.append(f'2000-01-01 custom "oled-decision" "{approved}" "wire it all?"\n', DECISIONS)
    oled.append(f'2000-01-01 custom "oled-decision" "{approved}" "{QUESTION}"\n  context: "other"\n', DECISIONS)
    assert not gate(book, "wire it all?")
    assert oled("gate", "ask", QUESTION).row["context"] == CONTEXT
    assert len(oled("check", code=6).rows) == 2


def test_a_denial_stands_when_altered_or_deleted(book, oled, person):
    gate(book, QUESTION)
    id = person.answer("no")["id"]
    edit(oled, '"no"', '"yes"')
    oled.append(f'2026-01-01 custom "oled-use" "{id}"\n', DECISIONS)
    oled("gate", "ask", QUESTION, code=6)
    assert "ignored" in reported(oled)
    (oled.folder / DECISIONS).write_text("")
    oled("gate", "ask", QUESTION, code=6)
    assert book.pending_decisions() == []


def test_a_withdrawn_approval_stays_withdrawn(book, oled, person, approved):
    before = (oled.folder / DECISIONS).read_text()
    person.answer("no", approved)
    (oled.folder / DECISIONS).write_text(before)
    assert not gate(book, QUESTION)


def test_one_use_survives_deletion_replay_and_the_index(book, oled, person):
    gate(book, QUESTION, once=True)
    first = person.answer()["id"]
    unused, answer = (oled.folder / DECISIONS).read_text(), paragraph(oled, "oled-answer")
    assert gate(book, QUESTION)
    with sqlite3.connect(oled.config.index_path) as index:
        assert index.execute("DELETE FROM entries WHERE subject = 'oled-use'").rowcount == 1
    assert not gate(book, QUESTION)
    (oled.folder / DECISIONS).write_text(unused)
    second = oled("gate", "ask", QUESTION, "--once", code=4).row["id"]
    oled.append(answer.replace(first, second), DECISIONS)
    assert not gate(book, QUESTION, once=True)
    person.answer()
    assert [gate(book, QUESTION, once=True) for _ in range(2)] == [True, False]


def test_one_use_cannot_be_edited_into_many(book, oled, person):
    gate(book, QUESTION, once=True)
    person.answer()
    edit(oled, "  once: TRUE\n", "")
    assert not gate(book, QUESTION)


def test_a_decision_swapped_while_the_person_reads(book, oled, person):
    gate(book, QUESTION, CONTEXT)
    with pytest.raises(Invalid, match="changed while you read"):
        person.answer(reading=lambda: edit(oled, "outbox", "secrets"))
    assert not gate(book, QUESTION)


def test_undo_passes_over_decisions(book, oled, person):
    book.revenue(100, "sale")
    gate(book, QUESTION, once=True)
    person.answer()
    assert gate(book, QUESTION)
    before = (oled.folder / DECISIONS).read_text()
    assert oled("undo").row["message"] == "Revenue: sale"
    oled("undo", code=5)
    assert (oled.folder / DECISIONS).read_text() == before
    assert [row["status"] for row in book.decisions()] == ["used"]


def test_a_new_key_retires_the_old_ones_approvals(book, oled, person, approved):
    assert person.make_key("another passphrase")["replaced"]
    assert not gate(book, QUESTION)
    oled("check")


def test_a_key_pinned_by_the_program_outranks_the_config(book, oled, person):
    theirs = keys.generate("another passphrase")[0]
    pinned = Ledger(oled.config_path.parent, public_key=theirs)
    gate(pinned, QUESTION)
    person.answer()
    assert gate(book, QUESTION) and not gate(pinned, QUESTION)
    oled("gate", "ask", QUESTION, "--public-key", theirs, code=4)
    with pytest.raises(NotReady, match="pins"):
        pinned.cost(1, "x")


def test_a_plugin_added_after_the_key_does_not_run_until_pinned(book, oled, person):
    ran = oled.folder / "ran"
    (oled.folder / "late_plugin.py").write_text(f"open({str(ran)!r}, 'w').close()\n__plugins__ = []\n")
    oled.append('option "insert_pythonpath" "TRUE"\nplugin "late_plugin"\n')
    assert "late_plugin" in oled("gate", "ask", QUESTION, code=6).error["message"]
    assert not ran.exists()
    values = oled.config.values
    values["gate"]["plugins"] = ["late_plugin", "insert_pythonpath"]
    oled.config_path.write_text(json.dumps(values))
    oled("gate", "ask", QUESTION, code=4)
    assert ran.exists()
