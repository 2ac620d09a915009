"""`ingest done` and `fail`, and what `files` shows of them."""

from decimal import Decimal

import pytest

from tests.manual.conftest import BANK, CARD, numbered, opening, row

ROWS = [row("02-03", "-41.62", "OTTER POWER"), row("02-10", "250", "PAYROLL", "Income:Pay"), row("02-20", "-8", "Gum")]


def test_a_closed_file_is_asserted_exactly_and_filed_away(oled, agent):
    file = agent.prepare()
    agent.commit(file, *numbered(opening("02-01", "100"), *ROWS))
    done = agent.done(file, "300.38", "--date", "2026-02-28").row
    figures = {"closing": Decimal("300.38"), "balance": Decimal("300.38"), "opening": 100, "rows": 3}
    assert done["reconciliation"] == {"account": BANK, "date": "2026-02-28", **figures}
    assert f"2026-03-01 balance {BANK}  300.38 ~ 0 USD" in oled.text()
    assert done["cache_removed"] == [str(oled.config.cache_dir / file)] and not (oled.config.cache_dir / file).exists()
    assert (oled.folder / "documents/Assets/Bank/Main/2026-02-28.slip-1.txt").is_file()
    text = oled.text()
    agent.done(file, "300.38")
    assert oled.text() == text


@pytest.mark.parametrize(
    ("closing", "difference", "cause"),
    [
        ("300.39", "0.01", "a row of 0.01 (money in) may be missing"),
        ("308.38", "8", "“Gum” 8.00"),
        ("316.38", "16", "debit and credit swapped"),
        ("327.38", "27", "may be 14.62, with two digits swapped"),
        ("228.38", "-72", "may be 80.00, with the decimal point misplaced"),
        ("-300.38", "-600.76", "the wrong sign"),
    ],
)
def test_a_figure_that_the_rows_do_not_give_is_refused_with_its_likely_cause(oled, agent, closing, difference, cause):
    file = agent.prepare()
    agent.commit(file, *numbered(opening("02-01", "100"), *ROWS))
    before = oled.text()
    error = agent.done(file, closing, code=6).error
    assert error["details"]["difference"] == Decimal(difference) and cause in error["details"]["causes"][0]
    assert oled.text() == before and oled("files", "show", file).row["status"] == "pending"


def test_a_missing_opening_is_never_made_up(agent):
    file = agent.prepare()
    agent.commit(file, *ROWS)
    assert "opening may be missing; if it is printed as 100.00" in agent.done(file, "300.38", code=6).error["hint"]
    agent.done(file, "300.38", "--opening-balance", "100")


@pytest.mark.parametrize("january", [True, False])
def test_february_after_march_is_checked_on_its_own_rows(oled, agent, usd, january):
    if january:
        agent.statement("01-31", "100", opening("01-01", "150"), row("01-09", "-50", "A SHOP"))
    agent.statement("03-31", "290.38", opening("03-01", "300.38"), row("03-09", "-10", "B SHOP"))
    assert agent.questions() == ["gap"] * january
    file, first = agent.prepare(), [] if january else [opening("02-01", "100")]
    agent.commit(file, *numbered(*first, *ROWS[:2]))
    assert usd(BANK) == Decimal("290.38")  # the gap or the opening has taken up the missing row
    assert agent.done(file, "300.38", "--date", "2026-02-28", code=6).error["details"]["difference"] == -8
    agent.commit(file, *numbered(ROWS[2], first=3))
    agent.done(file, "300.38", "--date", "2026-02-28")
    assert (usd(BANK), usd("Equity:Gap"), agent.questions()) == (Decimal("290.38"), 0, [])


def test_an_opening_sent_with_every_statement_counts_once_and_cannot_be_bent(agent, usd):
    agent.statement("01-31", "100", opening("01-01", "150"), row("01-09", "-50", "A SHOP"))
    file = agent.prepare()
    agent.commit(file, opening("01-31", "92"), *ROWS[:2])
    assert "closed Assets:Bank:Main at 100.00" in agent.done(file, "300.38", code=6).error["message"]
    assert agent.commit(file, opening("01-31", "100"), ROWS[2]).rows[0]["was"]["amount"] == 92
    agent.done(file, "300.38")
    assert usd("Equity") == -150


def test_a_typed_entry_that_the_statement_lacks_is_asked_about(oled, agent):
    file = agent.prepare()
    agent.commit(file, opening("02-01", "100"), *ROWS)
    agent.commit(None, row("02-15", "-70", "A cheque"))
    question = agent.done(file, "300.38", code=4).error["details"]["question_id"]
    oled("questions", "answer", question, "--answer", "move")
    agent.done(file, "300.38")


def test_a_statement_of_nothing_but_a_transfer_is_put_on_the_right_account(oled, agent):
    file = agent.prepare()
    agent.commit(file, row("03-10", "300", "PAYMENT", BANK, CARD))
    agent.done(file, "0", "--opening-balance", "300", account=CARD)
    assert [item["account"] for item in oled("files", "show", file).row["statements"]] == [CARD]


def test_one_file_can_prove_two_accounts(oled, agent):
    file, savings = agent.prepare(), "Assets:Bank:Savings"
    moved, interest = row("02-21", "-50", "TO SAVER", savings), row("02-27", "1", "Interest", "Income:Pay", savings)
    agent.commit(file, *numbered(opening("02-01", "100"), *ROWS, moved, opening("02-01", "10", savings), interest))
    assert agent.done(file, "250.38").row["proof"] == "none"
    assert agent.done(file, "61", account=savings).row["proof"] == "tied"
    assert oled("files", "drop", file, "--yes").row["removed_transactions"] == 5
    assert oled.balances() == {}


def test_done_says_what_is_wrong_with_its_flags(oled, agent):
    file = agent.prepare()
    assert "--date" in agent.done(file, "5", "--opening-balance", "5", "--currency", "USD", code=4).error["hint"]
    agent.commit(file, *ROWS)
    oled("ingest", "done", file, "--account", BANK, code=2)
    oled("ingest", "done", "sf-0", code=5)
    agent.done(file, "1", account="Assets:Nowhere", code=5)
    assert "1.005" in agent.done(file, "1.005", code=6).error["message"]
    assert "rows are later" in agent.done(file, "200.38", "--date", "2026-02-15", code=6).error["message"]
    assert "cannot have statements" in agent.done(file, "49.62", account="Expenses:Food", code=2).error["message"]
    agent.done(file, "200.38", "--dry-run")
    assert oled("files", "show", file).row["status"] == "pending" and (oled.config.cache_dir / file).exists()


def test_files_are_listed_failed_and_dropped(oled, agent, usd):
    assert "hint" in oled("files", "list").summary
    unproven, broken = agent.prepare(), agent.prepare()
    agent.commit(unproven, *ROWS)
    agent.commit(broken, row("05-01", "-1", "QUUXLY", "?"))
    assert oled("ingest", "done", unproven).row["proof"] == "none"
    assert "unproven" in oled("files", "list", json=False).stdout
    oled("ingest", "fail", broken, code=2)
    assert oled("ingest", "fail", broken, "--error", "torn").row["status"] == "failed"
    failed = oled("files", "list", "--status", "failed")
    assert (failed.row["error"], failed.row["source"], failed.summary["total"]) == ("torn", "external", 2)
    assert oled("files", "list", "--limit", "1").summary["has_more"]
    assert oled("files", "show", broken).row.items() >= {"transaction_count": 1, "open_question_count": 1}.items()
    oled("files", "drop", broken, code=4)
    assert (
        oled("files", "drop", broken, "--yes").row.items()
        >= {"removed_transactions": 1, "removed_questions": 1}.items()
    )
    oled("files", "show", broken, code=5)
    assert usd(BANK) == Decimal("200.38")
    assert oled("ingest", "list").summary.items() >= {"new": 1, "ingested": 1, "total": 2}.items()
