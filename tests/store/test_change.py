"""Writing: what reaches the files, and what is refused."""

from decimal import Decimal
from unittest import mock

import pytest

from oled_bean.errors import Busy, Invalid
from oled_bean.store import model, sync
from oled_bean.store.model import Amount, Directive
from tests.support import day, spend

HAND_WRITTEN = """\
; above
2026/03/04 txn   "Moth Cafe"  "two
lines" #trip ; after the header
  question: "cn:91be02c4 uncategorized: which account?"
  ; inside
\tAssets:Cash   -4.50 USD ; paid in coins
  Expenses:Rent       4.50 USD
; after
"""


def add(store, *entries):
    with store.change("Add") as change:
        return change.add_all(entries)


def assertion(date, number, account="Assets:Cash", **meta):
    return Directive("balance", day(date), account, (Amount(Decimal(number), "USD"), Decimal(0)), meta)


def recategorized(entry, account):
    return entry._replace(postings=(entry.postings[0], entry.postings[1]._replace(account=account)))


def test_entries_go_to_their_month_in_date_order(oled, store):
    add(store, spend("2026-03-09", "9", "late", meta={"id": "tx:9"}))
    add(store, spend("2026-03-01", "1.50", "early", meta={"id": "tx:1"}), spend("2026-01-05", "5"))
    assert (oled.folder / "2026/2026-03.beancount").read_text() == (
        '2026-03-01 * "early"\n  id: "tx:1"\n'
        "  Expenses:Food                                       1.50 USD\n"
        "  Assets:Cash                                        -1.50 USD\n\n"
        '2026-03-09 * "late"\n  id: "tx:9"\n'
        "  Expenses:Food                                          9 USD\n"
        "  Assets:Cash                                           -9 USD\n"
    )
    assert oled.main.read_text().endswith('include "2026/2026-01.beancount"\ninclude "2026/2026-03.beancount"\n')
    assert oled.errors() == []
    assert oled.git("status", "--porcelain") == " M accounts.beancount\n"  # the person's own edit, untouched


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_edit_changes_only_its_own_tokens(oled, store, newline):
    path = oled.folder / "old.beancount"
    path.write_bytes(HAND_WRITTEN.replace("\n", newline).encode())
    oled.append('include "old.beancount"\n')
    with store.change("Recategorize") as change:
        (entry,) = change.index.transactions()
        change.replace(
            recategorized(entry, "Expenses:Food")._replace(flag="!", meta=model.without(entry.meta, "question"))
        )
    expected = HAND_WRITTEN.replace("txn", "!").replace("Rent", "Food")
    expected = expected.replace('  question: "cn:91be02c4 uncategorized: which account?"\n', "")
    assert path.read_bytes() == expected.replace("\n", newline).encode()


def test_a_new_date_moves_the_entry_and_an_empty_month_goes(oled, store):
    add(store, spend("2026-03-09", "9"))
    with store.change("Redate") as change:
        change.replace(change.index.transactions()[0]._replace(date=day("2026-04-02")))
    assert [path.name for path in (oled.folder / "2026").iterdir()] == ["2026-04.beancount"]
    assert oled.errors() == []


def test_text_stays_text(oled, store):
    hostile = 'a "quote"\n2020-01-01 open Assets:X\\'
    note = Directive("custom", day("2026-03-01"), "oled-note", (hostile, Decimal(1), Decimal(-2)), {"by": hostile})
    add(store, spend("2026-03-01", "1", hostile, payee=hostile), note)
    assert oled.query("SELECT DISTINCT payee, narration") == [(hostile, hostile)]
    assert oled.query("SELECT account FROM #accounts WHERE account = 'Assets:X'") == []
    with store.read() as index:
        assert index.custom("oled-note", hostile)[:5] == note[:5]


@pytest.mark.parametrize(
    "entry",
    [
        spend("2026-03-01", "1", debit="Expenses:Unknown"),
        spend("2026-03-01", "1", debit="Expenses:Food 1 USD\n  Assets:Bank"),
        spend("2026-03-01", "1", debit="Expenses:食費"),
        spend("2026-03-01", "1", links=frozenset({"a\n2020-01-01 open Assets:X"})),
        spend("2026-03-01", "1", meta={"question": "what?"}),
        spend("2026-03-01", "1", meta={"id": "tx:taken"}),
        spend("2026-03-01", "1")._replace(postings=spend("2026-03-01", "1").postings[:1]),
        spend("2026-01-15", "0.01"),
        assertion("2026-03-01", "-5.01"),
    ],
)
def test_a_change_that_would_add_an_error_writes_nothing(oled, store, entry):
    add(store, spend("2026-01-05", "5.00", meta={"id": "tx:taken"}), assertion("2026-02-01", "-5.00"))
    before = oled.text()
    with pytest.raises(Invalid):
        add(store, spend("2026-05-01", "2"), entry)
    assert oled.text() == before
    with store.read() as index:
        assert index.count("transaction") == 1


def test_an_account_in_use_cannot_lose_its_open(store):
    add(store, spend("2026-01-05", "5.00"))
    with pytest.raises(Invalid, match="Expenses:Food"), store.change("Delete") as change:
        change.remove(change.index.opened("Expenses:Food"))


def test_old_errors_do_not_block_unrelated_work(oled, store):
    oled.append('2026-02-01 balance Assets:Cash 99 USD\n\n2026-01-01 * "lopsided"\n  Assets:Bank 1 USD\n\nscribble\n')
    add(store, spend("2026-01-05", "5.00"))
    assert len(oled.errors()) == 3


def test_a_syntax_error_stops_reads_and_related_writes(oled, store):
    oled.append('2026-01-01 * "typo"\n  Assets:Bank 1 usd\n  Expenses:Rent\n')
    with pytest.raises(Invalid, match=r"main\.beancount:\d+"), store.read():
        pass
    with pytest.raises(Invalid, match="cannot be read"):
        add(store, spend("2026-01-05", "5", credit="Assets:Bank"))
    add(store, spend("2026-01-05", "5"))


def test_an_edit_made_during_a_change_is_not_overwritten(oled, store):
    add(store, spend("2026-01-05", "5"))
    with pytest.raises(Busy), store.change("Add") as change:
        change.add(spend("2026-01-06", "6"))
        oled.append("; saved just now\n", "2026/2026-01.beancount")
    assert "saved just now" in oled.text()
    assert "2026-01-06" not in oled.text()


def test_a_failed_inner_change_leaves_the_outer_one_standing(oled, store):
    with store.change("Outer") as change:
        change.add(spend("2026-01-05", "5"))
        with pytest.raises(Invalid), store.change("Inner") as inner:
            inner.add(spend("2026-01-06", "6"))
            raise Invalid("no")
        assert change.index.balance("Expenses", "USD") == 5
    assert oled.balances()["Expenses:Food", "USD"] == 5


def test_dry_runs_see_each_other_and_write_nothing(oled, store):
    before = oled.text()
    with oled.books(dry_run=True) as books:
        add(books.store, spend("2026-01-05", "5"))
        with pytest.raises(Invalid):
            add(books.store, assertion("2026-01-31", "-6"))
        add(books.store, assertion("2026-01-31", "-5"))
        assert b"balance Assets:Cash" in books.store.previews[str(oled.folder / "2026/2026-01.beancount")][1]
    assert oled.text() == before
    with store.read() as index:
        assert index.count("transaction") == 0


def test_a_statement_balance_is_exact_without_its_tolerance(oled, store):
    add(store, spend("2026-01-05", "5.00"))
    oled.append('2026-02-01 balance Assets:Cash -5.00 USD\n  source: "sf-0123456789ab"\n')
    with pytest.raises(Invalid, match="sf-0123456789ab"):
        add(store, spend("2026-01-06", "0.01"))
    oled.append('2026-01-06 * "cent"\n  Assets:Cash -0.01 USD\n  Expenses:Food\n')
    assert "must hold exactly" in oled.errors()[0]
    assert oled("check", code=6).row["line"] > 0


def test_undo_walks_back_and_keeps_hand_edits(oled, store):
    add(store, spend("2026-01-05", "5"))
    oled.append('2026-01-06 * "mine"\n  Assets:Cash -6 USD\n  Expenses:Rent\n', "2026/2026-01.beancount")
    add(store, spend("2026-01-07", "7"))
    oled.append('2026-01-08 * "mine too"\n  Assets:Cash -8 USD\n  Expenses:Rent\n', "2026/2026-01.beancount")
    oled("undo")
    assert oled.balances()["Expenses:Food", "USD"] == 5
    oled("undo")
    assert oled.balances() == {("Assets:Cash", "USD"): -14, ("Expenses:Rent", "USD"): 14}
    assert oled.errors() == []
    oled("undo", code=5)
    assert [row["undone"] for row in oled("log").rows if row["message"] == "Add"] == [True, True]


def test_undo_refuses_to_eat_an_edit_of_its_own_entry(oled, store):
    add(store, spend("2026-01-05", "5"))
    path = oled.folder / "2026/2026-01.beancount"
    path.write_text(path.read_text().replace("Coffee", "Tea"))
    assert "edited by hand" in oled("undo", code=6).error["message"]
    assert "Tea" in path.read_text()


def test_undo_survives_an_editor_that_realigns_the_file(oled, store):
    add(store, spend("2026-01-05", "5"))
    add(store, spend("2026-01-06", "6"))
    path = oled.folder / "2026/2026-01.beancount"
    path.write_text(path.read_text().replace("      ", " "))
    oled("undo")
    assert oled.balances()["Expenses:Food", "USD"] == 5


def test_only_what_feeds_a_lot_or_a_pad_takes_a_full_load(oled, store):
    oled.append('2026-01-01 * "buy"\n  Assets:Broker 2 ACME {3 USD}\n  Assets:Cash\n')
    oled.append("2026-01-01 pad Assets:Bank Equity:Start\n2026-02-01 balance Assets:Bank 100 USD\n")
    add(store, spend("2026-03-01", "1"))
    with mock.patch.object(sync, "load", wraps=sync.load) as load:
        add(store, spend("2026-01-15", "1"), spend("2026-02-15", "1", credit="Assets:Bank"))
        oled.append('2026-01-20 * "by hand"\n  Assets:Cash -1 USD\n  Expenses:Food\n')
        oled("status")
        assert load.call_count == 0
        add(store, spend("2026-01-15", "7", credit="Assets:Bank"))
        assert load.call_count == 1
    with store.read() as index:
        assert index.balance("Equity:Start", "USD") == -107
