from decimal import Decimal

import pytest

from oled_bean.errors import Invalid
from oled_bean.store import related
from tests.company.conftest import BANK, RENT, SALES, SCENARIO, codes, edit
from tests.support import spend

MAY = "2026/2026-05.beancount"


@pytest.fixture
def closed(firm, post):
    post("2026-05-04", "6100", "0100", 900)
    post("2026-05-09", "1200", "4000", 2500, "no", "C1")
    return firm("close", "--period", "2026-05").row


def test_closing_drains_each_branch_and_is_safe_to_repeat(firm, post, closed):
    assert (closed["closing_entries"], closed["net_income"]) == (["JE-0003", "JE-0004"], {"USD": 1600})
    north = firm("journal", "show", "JE-0004").row
    assert (north["branch_id"], north["date"], north["closes"]) == ("no", "2026-05-31", ["JE-0002"])
    assert firm("journal", "show", "JE-0002").row["closed_by"] == ["JE-0004"]
    balances, text = firm.balances(), firm.text()
    assert (balances["Equity:3300-Retained-Earnings", "USD"], (SALES, "USD") in balances) == (-1600, False)
    assert f'digest: "{closed["digest"]}"' in text
    assert firm("close", "--period", "2026-05").row == closed | {"changed": False}
    assert codes(post("2026-05-20", "6100", "0100", 1, code=6)) == ["closed_period"]
    assert "closing_entry" in codes(firm("journal", "reverse", "JE-0003", code=6))
    firm("undo", code=6)
    firm("close", "--period", "2026-05", "--reopen", code=6)
    assert (firm.text(), firm.errors()) == (text, [])
    assert firm("journal", "reverse", "JE-0001").row["date"] == "2026-07-15"


def test_a_period_closes_only_once_it_has_ended_where_the_company_is(firm, post, set_clock):
    post("2026-05-04", "6100", "0100", 900)
    set_clock("2026-05-31T15:59Z")
    assert "Asia/Taipei" in firm("close", "--period", "2026-05", code=6).error["message"]
    set_clock("2026-05-31T16:00Z")
    firm("close", "--period", "2026-05")


def test_closing_needs_a_period_activity_and_retained_earnings(bare, scenario, post):
    scenario.write_text(SCENARIO.replace(", retained_earnings_code: 3300", ""), encoding="utf-8")
    bare("seed", scenario, "--currency", "USD")
    bare("close", "--period", "2025-01", code=5)
    bare("close", "--period", "2026-06", code=6)
    assert bare("close", "--period", "2026-06", "--allow-empty").row["closing_entries"] == []
    post("2026-05-04", "6100", "0100", 900)
    assert "retained_earnings_code" in bare("close", "--period", "2026-05", code=3).error["hint"]


def test_closing_drains_every_currency_and_inactive_accounts(firm, scenario, post):
    post("2026-05-04", "6100", "0100", 900)
    post("2026-05-05", "6100", "0100", 500, currency="JPY")
    scenario.write_text(SCENARIO.replace("name: Rent,", "name: Rent, active: false,"), encoding="utf-8")
    firm("seed", scenario)
    assert firm("close", "--period", "2026-05").row["net_income"] == {"JPY": -500, "USD": -900}
    assert ([key for key in firm.balances() if key[0] == RENT], firm.errors()) == ([], [])


def test_hand_edits_of_a_closed_period_are_flagged(firm, closed):
    original = (firm.folder / MAY).read_text(encoding="utf-8")
    added = f'\n2026-05-20 * "Slipped in"\n  {RENT} 1 USD\n  {BANK}\n'
    for text, said in (
        (original + added, "“Slipped in” of 2026-05-20 was not in it"),
        (original.replace("900.00", "901.00"), "differs"),
        (original.replace("2026-05-04", "2026-05-05"), "differs"),
        (original.replace('"no"', '"hq"'), "differs"),
        (original.partition("\n\n")[2], "it had 4 entries then, not 3"),
    ):
        (firm.folder / MAY).write_text(text, encoding="utf-8")
        assert any("Period 2026-05 is closed" in error and said in error for error in firm.errors()), said
    (firm.folder / MAY).write_text(original.replace('"Entry"', '"Reworded"').replace("900.00", "900.0"), "utf-8")
    assert firm.errors() == []
    edit(firm, "company.beancount", '"closed"', '"open"')
    assert "cannot be reopened" in firm.errors()[0]


def test_hand_edits_of_journals_are_flagged(firm, post):
    post("2026-05-04", "6100", "2000", 900, party="S1")
    firm("journal", "settle", "JE-0001", "--account", "0100", "--amount", "850", "--date", "2026-05-05")
    post("2026-05-06", "6115", "0100", 70, "no")
    firm("journal", "reverse", "JE-0003")
    original = (firm.folder / MAY).read_text(encoding="utf-8")
    for text, said in (
        (original.replace(RENT, "Expenses:6199-Old-Unused"), "is inactive"),
        (original.replace('"no"', '"moon"'), "no branch 'moon'"),
        (original.replace('"no"', '"hq"', 1), "cannot mix branches"),
        (original.replace('    branch: "no"\n', ""), "branch is missing"),
        (original.replace('"S1"', '"S9"'), "S9 is inactive"),
        (original.replace("70.00", "71.00", 2), "not its exact mirror"),
        (original.replace("850.00", "950.00"), "only 900.00 open"),
        (original.replace('journal: "JE-0002"', 'journal: "JE-0001"'), "Two journals"),
        (original.partition("\n\n")[2], "JE-0001 is missing"),
        (original.replace("2026-05-06", "2026-09-06"), "no period holds"),
    ):
        (firm.folder / MAY).write_text(text, encoding="utf-8")
        assert any(said in error for error in firm.errors()), said


def test_a_write_reads_only_the_closed_periods_that_it_touches(firm, closed, monkeypatch):
    read, in_period = [], related.in_period
    monkeypatch.setattr(related, "in_period", lambda index, period: read.append(period.id) or in_period(index, period))
    firm("journal", "settle", "JE-0002", "--account", "0100")
    assert read == []
    with firm.books() as books, pytest.raises(Invalid, match="2026-05 is closed"), books.store.change("Add") as change:
        change.add(spend("2026-05-20", "1", debit=RENT, credit=BANK))
    assert read == ["2026-05"]


def test_a_personal_month_is_locked_and_reopened(oled, books):
    oled.append("2026-01-01 open Assets:Cash\n2026-01-01 open Expenses:Food\n2026-01-01 open Equity:Start")
    oled.append("2026-03-01 pad Assets:Cash Equity:Start\n2026-03-02 balance Assets:Cash 50 USD")

    def add(date):
        with books.store.change("Add") as change:
            return change.add(spend(date, "4.50")).id

    id = add("2026-03-04")
    oled("close", "--period", "2026-07", code=6)
    assert oled("close", "--period", "2026-03").row["closing_entries"] == []
    assert (oled.balances()["Expenses:Food", "USD"], oled.errors()) == (Decimal("4.50"), [])
    with pytest.raises(Invalid, match="--reopen"):
        add("2026-03-05")
    with pytest.raises(Invalid, match="closed"), books.store.change("Remove") as change:
        change.remove(change.index.transaction(id))
    with books.store.change("Reword") as change:
        change.replace(change.index.transaction(id)._replace(narration="Tea"))
    add("2026-04-01")
    assert oled("close", "--period", "2026-03", "--reopen").row["status"] == "open"
    add("2026-03-05")
    assert oled.errors() == []
