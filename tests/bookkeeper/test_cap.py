"""The spending cap holds for what a model proposes."""

import pytest

from tests.bookkeeper.scripted import pay, reject, reverse, submit
from tests.gate.conftest import Person, quick_keys  # noqa: F401


@pytest.fixture
def capped(studio, run):
    """With 600 of 1,000 spent."""
    studio("budget", "set", "1000")
    run("Paid rent of 600", submit(pay(600)))
    return studio


def spent(oled):
    return oled("budget", "status").row["spent"]


def test_a_cost_past_the_cap_goes_back_to_the_model_and_is_not_posted(capped, server, run):
    before = capped.text()
    report = run("Paid rent of 401", submit(pay(401)), submit(reject("It is over the cap.")), code=6)
    assert report["status"] == "rejected" and "would pass the cap" in server.told()
    report = run("Paid rent of 401", submit(pay(401)), code=6, flags=["--max-turns", "2"])
    assert report["status"] == "failed" and "would pass the cap" in report["reason"]
    assert (capped.text(), spent(capped)) == (before, 600)


def test_several_actions_count_together_and_a_preview_counts_for_nothing(capped, run):
    run("Paid 250 twice", submit(pay(250), pay(250, description="Again")), submit(reject()), code=6)
    assert run("Paid 400", submit(pay(400)), flags=["--dry-run"])["status"] == "previewed"
    assert spent(capped) == 600
    assert run("Paid 400", submit(pay(400)))["status"] == "posted"
    assert spent(capped) == 1000


def test_a_reversal_frees_room_only_once_a_person_approves(capped, server, run):
    person = Person(capped)
    person.make_key()
    server.script(submit(reverse("JE-0001")))
    capped("book-run", "--request", "Reverse JE-0001", "--dry-run", code=4)
    assert capped("gate", "decisions").rows == []
    refusal = capped("book-run", "--request", "Reverse JE-0001", code=4).error
    decision = capped("gate", "decisions").row["id"]
    assert decision in refusal["hint"] and spent(capped) == 600
    person.answer("yes", decision)
    assert run("Reverse JE-0001", submit(reverse("JE-0001")))["status"] == "posted"
    assert (spent(capped), capped.errors()) == (0, [])
