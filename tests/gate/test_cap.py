import datetime
import json
import shutil
import sqlite3
from decimal import Decimal

import pytest

from oled_bean import ApprovalNeeded, BudgetExceeded, Ledger, config
from oled_bean.books.budget.operations import free_refund
from oled_bean.books.names import Chart
from oled_bean.errors import Invalid, NotReady
from oled_bean.store import model
from oled_bean.store.model import Amount, Posting
from tests.gate.conftest import edit, paragraph
from tests.support import spend

TODAY = str(datetime.date.today())


def add(oled, *entries):
    with oled.books() as books, books.store.change("Add") as change:
        chart = Chart(change.index)
        for entry in entries:
            for account in model.accounts_of(entry):
                chart.open(change, account, entry.date)
            change.add(entry)


def alter(oled, id, account=None):
    """Move a cost to another account, or delete it."""
    with oled.books() as books, books.store.change("Alter") as change:
        entry = change.index.transaction(id)
        if account:
            Chart(change.index).open(change, account, entry.date)
            change.replace(entry.with_posting(0, entry.postings[0]._replace(account=account)))
        else:
            change.remove(entry)


def assert_full(book):
    with pytest.raises(BudgetExceeded):
        book.cost(1, "one more cent")


def test_commands(oled):
    oled("budget", "revenue", "19.99", "first sale", "--source", "stripe")
    oled("budget", "cost", "5", "domain", "--dry-run")
    oled("budget", "cost", "5", "domain")
    assert oled("budget", "cost", "96", "too much", code=6).error["details"]["remaining"] == 95
    status = oled("budget", "status").row
    assert (status["spent"], status["balance"], status["key_fingerprint"]) == (5, Decimal("14.99"), None)


def test_other_commands_are_held_to_the_cap(book, oled):
    id = book.cost(99_00, "server")["id"]
    sides = {"debit_account": "Expenses:Agent", "credit_account": "Assets:Agent"}
    adding = ("transactions", "add", "--debit-account", "Expenses:Agent", "--credit-account", "Assets:Agent")
    assert "pass the cap" in oled(*adding, "--amount", "2", "--description", "more", code=6).error["message"]
    row = json.dumps({"date": TODAY, "description": "more", "amount": 2, **sides})
    assert "pass the cap" in oled("ingest", "commit", stdin=row, code=7).row["message"]
    oled("transactions", "delete", id, "--yes", code=4)
    assert (book.spent_cents(), len(book.pending_decisions())) == (99_00, 1)


def test_a_journal_is_held_to_the_cap(oled):
    sides = {"Expenses:Agent": "debit", "Assets:Agent": "credit"}
    lines = [{"account_code": account, "side": side, "amount": 101} for account, side in sides.items()]
    journal = json.dumps({"date": TODAY, "description": "rent", "lines": lines})
    assert "pass the cap" in oled("journal", "post", "--open-accounts", stdin=journal, code=6).error["message"]


def test_raising_takes_an_approval_that_is_good_once(book, oled, person):
    folder = oled.config_path.parent
    with pytest.raises(ApprovalNeeded):
        Ledger(folder, budget_cents=200_00)
    oled("budget", "set", "200", code=4)
    person.answer()
    assert Ledger(folder, budget_cents=200_00).remaining_cents() == 200_00
    oled("budget", "set", "100")
    oled("budget", "set", "200", code=4)
    oled("budget", "set", "--remove", code=4)
    oled("budget", "set", "100", "--currency", "BTC", code=6)
    assert book.remaining_cents() == 100_00


def test_an_approval_for_the_cap_is_spent_however_it_was_asked(oled, person):
    oled("gate", "ask", "Raise the spending cap from 100.00 USD to 200.00 USD?", code=4)
    person.answer()
    for cap, code in (("200", 0), ("100", 0), ("200", 4)):
        oled("budget", "set", cap, code=code)


def test_a_process_that_began_before_the_cap_is_held_to_it(tmp_path):
    early = Ledger(tmp_path)
    early.cost(40, "before")
    stale = config.load(tmp_path / "config.json")
    Ledger(tmp_path, budget_cents=50).cost(10, "after")
    config.save(stale, {"userName": "Kim"})
    assert_full(early)


@pytest.mark.parametrize(
    "free",
    [
        lambda oled, id: alter(oled, id),
        lambda oled, id: alter(oled, id, "Assets:Prepaid"),
        lambda oled, id: add(oled, spend(TODAY, "-100", "refund")),
    ],
    ids=["delete", "recategorize", "refund"],
)
def test_freeing_room_takes_an_approval(book, oled, person, free):
    id = book.cost(100_00, "server")["id"]
    for _ in range(2):
        with pytest.raises(ApprovalNeeded, match=r"Free 100\.00 USD"):
            free(oled, id)
    assert_full(book)
    person.answer()
    free(oled, id)
    assert book.spent_cents() == 0
    oled("undo")
    assert book.spent_cents() == 100_00
    with pytest.raises(ApprovalNeeded):
        free(oled, id)
    assert oled.text().count("oled-use") == 1


def test_undoing_a_cost_takes_an_approval(book, oled, person):
    book.cost(100_00, "server")
    oled("undo", "--dry-run", code=4)
    assert book.pending_decisions() == []
    oled("undo", code=4)
    person.answer()
    oled("undo")
    assert book.spent_cents() == 0
    assert [row["status"] for row in book.decisions()] == ["used"]
    assert oled.errors() == []


def test_moving_between_expenses_is_free_and_so_is_undoing_that(book, oled):
    alter(oled, book.cost(100_00, "server")["id"], "Expenses:Hosting")
    oled("undo")
    assert (book.spent_cents(), book.decisions()) == (100_00, [])


def test_a_refund_cannot_pay_for_a_cost_in_the_same_change(book, oled):
    book.cost(100_00, "server")
    with pytest.raises(ApprovalNeeded):
        add(oled, spend(TODAY, "-50", "refund"), spend(TODAY, "50"))


def test_closing_entries_are_set_aside_but_the_tag_hides_no_payment(book, oled):
    book.cost(100_00, "server")
    closing = frozenset({"closing"})
    add(oled, spend(TODAY, "-100", debit="Expenses:Agent", credit="Equity:Earnings", tags=closing))
    assert (book.spent_cents(), book.status()["withheld"]) == (100_00, 0)
    with pytest.raises(BudgetExceeded):
        add(oled, spend(TODAY, "5", tags=closing))


def test_another_currency_needs_a_price(book, oled):
    euros = spend(TODAY, "10", currency="EUR")
    with pytest.raises(BudgetExceeded, match="no price"):
        add(oled, euros)
    paid = Posting("Expenses:Food", Decimal(3), "EUR", total=Amount(Decimal(5), "USD"))
    add(oled, euros._replace(postings=(paid, Posting("Assets:Cash", Decimal(-5), "USD"))))
    assert book.spent_cents() == 5_00
    oled.append("2020-01-01 price EUR 1.101 USD\n")
    add(oled, euros)
    assert book.spent_cents() == 16_01
    with pytest.raises(BudgetExceeded, match="would pass"):
        add(oled, spend(TODAY, "80", currency="EUR"))


def test_foreign_costs_follow_edits_of_entries_and_prices(book, oled):
    oled.append("2020-01-01 price USD 0.5 EUR\n")
    add(oled, spend("2021-01-05", "10", currency="EUR"), spend("2021-02-05", "1", currency="EUR"))
    assert book.spent_cents() == 22_00
    edit(oled, "10 EUR", "12 EUR")
    book.cost(1_00, "server")
    assert book.spent_cents() == 27_00
    edit(oled, "0.5 EUR", "0.25 EUR")
    assert book.spent_cents() == 53_00


def test_statement_rows_always_post_and_their_refunds_wait(book, oled, person):
    with oled.books() as books, books.store.change("Ingest") as change:
        change.reasons.add("statement")
        for account in ("Expenses:Food", "Assets:Cash"):
            Chart(change.index).open(change, account, datetime.date.today())
        change.add_all([spend(TODAY, "130"), spend(TODAY, "-40", "refund")])
    assert (book.status()["overrun"], book.status()["withheld"]) == (30, 40)
    assert_full(book)
    with oled.books() as books:
        free_refund(books, person.answer()["question"])
    assert (book.remaining_cents(), book.status()["withheld"]) == (10_00, 0)


def test_status_shows_a_statements_overrun(book, oled, tmp_path):
    export = tmp_path / "bank.csv"
    export.write_text("Date,Description,Amount\n2026-01-13,SERVERS,-90.00\n2026-01-14,MORE SERVERS,-35.00\n")
    oled("ingest", "run", export, "--account", "Assets:Bank")
    assert oled("status").row["budget"]["overrun"] == 25
    assert_full(book)


def _delete_by_hand(oled):
    edit(oled, paragraph(oled, '"server"'), "")


def _edit_the_index(oled):
    with sqlite3.connect(oled.config.index_path) as index:
        index.execute("UPDATE totals SET debits = '0'")
        index.execute("DELETE FROM postings")


def _start_again(oled):
    shutil.rmtree(oled.folder)
    Ledger(oled.config_path.parent).close()


@pytest.mark.parametrize(
    "tamper",
    [
        _delete_by_hand,
        lambda oled: edit(oled, "100.00 USD", "1.00 USD"),
        lambda oled: oled.append(f'{TODAY} * "refund"\n  Expenses:Agent  -100.00 USD\n  Assets:Agent\n'),
        lambda oled: oled.git("reset", "--hard", "HEAD~"),
        _edit_the_index,
        _start_again,
    ],
    ids=["delete", "shrink", "refund", "reset", "index", "new ledger"],
)
def test_no_edit_by_hand_frees_room(book, oled, tamper):
    book.cost(100_00, "server")
    tamper(oled)
    assert_full(book)
    assert book.spent_cents() == 100_00 and book.status()["withheld"] >= 99


def test_a_capped_config_stays_with_its_ledger(oled, tmp_path):
    main = oled.main
    assert "pins" in oled("config", "--ledger", tmp_path / "other" / "main.beancount", code=6).error["message"]
    assert oled.main == main


def test_a_person_releases_what_was_edited_out(book, oled, person):
    book.cost(100_00, "server")
    _delete_by_hand(oled)
    oled("budget", "release", code=4)
    person.answer()
    assert oled("budget", "release").row["remaining"] == 100


def test_a_cost_typed_by_hand_counts(book, oled):
    book.cost(1_00, "server")
    oled.append(f'{TODAY} * "typed"\n  Expenses:Agent  99.00 USD\n  Assets:Agent\n')
    assert_full(book)


def test_renaming_the_root_hides_nothing(book, oled):
    for name in ("main.beancount", "accounts.beancount"):
        oled.append('option "name_expenses" "Outgoings"\n', name)
    with pytest.raises(Invalid, match="root accounts"):
        book.cost(500_00, "server")


def test_a_change_that_fails_to_land_is_not_counted(book, oled):
    merging = oled.folder / ".git" / "MERGE_HEAD"
    merging.touch()
    with pytest.raises(NotReady):
        book.cost(60_00, "server")
    merging.unlink()
    assert book.spent_cents() == 0
