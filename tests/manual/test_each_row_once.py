"""However an agent sends, resends and renumbers its rows, each event is in the ledger once."""

import random
from decimal import Decimal

import pytest

from tests.manual.conftest import BANK, CARD, numbered, opening, row

COFFEE = row("03-03", "-4.50", "MOTH CAFE")


@pytest.mark.parametrize("place", [{"source_page": 1, "row_index": 4}, {}])
def test_a_row_resent_with_another_amount_is_corrected(agent, usd, place):
    file = agent.prepare()
    first = agent.commit(file, row("03-02", "-41.62", "OTTER POWER", **place), COFFEE).rows[0]
    result = agent.commit(file, row("03-02", "-32.62", "OTTER POWER", **place))
    assert (
        result.row.items() >= {"corrected": True, "duplicate": False, "transaction_id": first["transaction_id"]}.items()
    )
    assert (result.row["was"]["amount"], result.summary["corrected"]) == (Decimal("41.62"), 1)
    assert (usd(BANK), usd("Expenses")) == (Decimal("-37.12"), Decimal("37.12"))


def test_a_flipped_row_and_a_wrong_account_are_corrected(oled, agent):
    file = agent.prepare()
    agent.commit(file, *numbered(row("03-02", "60", "REFUND?"), row("03-03", "-5", "Gum", "Expenses:Toys")))
    result = agent.commit(file, *numbered(row("03-02", "-60", "REFUND?"), row("03-03", "-5", "Gum")))
    assert result.summary["corrected"] == 2
    assert oled.balances() == {(BANK, "USD"): -65, ("Expenses:Food", "USD"): 65}


def test_another_row_at_the_same_place_is_no_correction(agent, usd):
    file = agent.prepare()
    agent.commit(file, *numbered(COFFEE))
    assert "corrected" not in agent.commit(file, *numbered(row("03-03", "-9", "LUNA GRILL"))).row
    assert usd(BANK) == Decimal("-13.50")


def test_a_page_that_is_renumbered_and_resent_has_each_row_once(agent, usd):
    file, rows = agent.prepare(), [row("03-01", "-10", "A SHOP"), COFFEE, COFFEE, row("03-05", "-20", "B SHOP")]
    agent.commit(file, *numbered(*rows))
    result = agent.commit(file, *numbered(rows[0], row("03-02", "-7", "MISSED"), *rows[1:]))
    assert [line["duplicate"] for line in result.rows] == [True, False, True, True, True]
    assert agent.commit(file, row("03-05", "-21", "B SHOP", source_page=1, row_index=4)).row["corrected"]
    assert (usd(BANK), agent.questions()) == (-47, [])


def test_the_same_coffee_on_the_next_page_is_another(agent, usd):
    file = agent.prepare()
    agent.commit(file, *numbered(row("03-01", "-10", "A SHOP"), COFFEE))
    agent.commit(file, *numbered(COFFEE, row("03-05", "-20", "B SHOP"), page=2))
    assert (usd(BANK), agent.questions()) == (-39, [])
    agent.commit(file, *numbered(COFFEE, first=2))
    assert (usd(BANK), agent.questions()) == (Decimal("-43.50"), ["possible_duplicate"])


def test_any_history_of_slips_ends_right_once_the_pages_are_resent(agent, usd):
    rng, file, total = random.Random(5), agent.prepare(), Decimal(0)
    for page in range(1, 5):
        facts = [
            (f"03-{page * 2 + rng.randrange(3):02}", rng.choice(["-4.50", "-9.00"]), rng.choice("AB")) for _ in range(8)
        ]
        rows = [row(*fact) for fact in sorted(facts)]
        total -= sum(item["amount"] for item in rows)
        slipped = [
            item | {"amount": Decimal(77)} if rng.random() < 0.15 else item for item in rows if rng.random() < 0.8
        ]
        agent.commit(file, *numbered(*slipped, page=page))
        agent.commit(file, *numbered(*rows, page=page))
        assert usd(BANK) == total


def test_a_category_that_a_person_chose_outlasts_a_resend(oled, agent, usd):
    file = agent.prepare()
    id = agent.commit(file, *numbered(COFFEE)).row["transaction_id"]
    oled.append("2020-01-01 open Expenses:Treats\n")
    oled("transactions", "update", id, "--debit-account", "Expenses:Treats")
    again = agent.commit(file, *numbered(COFFEE)).row
    assert again["duplicate"] and again["sides"][0]["resolved"] == "Expenses:Treats"
    agent.commit(file, *numbered(COFFEE | {"amount": 5}))
    assert (usd("Expenses:Treats"), usd("Expenses:Food")) == (5, 0)


def test_a_row_deleted_while_its_file_is_open_can_be_sent_again(oled, agent, usd):
    file = agent.prepare()
    for closed in (False, True):
        id = agent.commit(file, *numbered(COFFEE)).row["transaction_id"]
        assert usd(BANK) == Decimal("-4.50")
        if closed:
            oled("ingest", "done", file)
        oled("transactions", "delete", id, "--yes")
    assert "stays deleted" in agent.commit(file, *numbered(COFFEE)).row["note"]
    assert usd(BANK) == 0


def test_rows_claim_what_an_export_or_a_person_put_there(oled, agent, ingest, papers, usd):
    ingest(papers.csv("03-02 -81.20 ZORBLAT WORKS 7", "03-04 -3.00 KIOSK"), BANK)
    oled.append(f'2020-01-01 open Expenses:Rent\n2026-03-05 * "Rent"\n  Expenses:Rent 900 USD\n  {BANK}\n')
    rows = [row("03-02", "-81.20", "Zorblat"), row("03-04", "-3", "Kiosk"), row("03-06", "-900", "MAPLE COURT")]
    file = agent.prepare()
    for _ in range(2):
        assert agent.commit(file, *numbered(*rows)).summary["duplicates"] == 3
    assert usd("Expenses:Rent") == 900 and usd("Expenses:Uncategorized") == 0
    agent.done(file, "15.80", "--opening-balance", "1000")


@pytest.mark.parametrize("with_file", [True, False])
def test_a_row_inside_a_proved_period_claims_a_posting_or_is_refused(agent, usd, with_file):
    proof = agent.statement("03-31", "95.50", opening("03-01", "100"), COFFEE)
    rows = [row("03-03", "-4.50", "Coffee at Moth"), row("03-15", "-8", "Invented"), row("04-02", "-1", "Gum")]
    claimed, refused, later = agent.commit(agent.prepare() if with_file else None, *rows, code=7).rows
    assert claimed["duplicate"] and proof in refused["message"] and later["ok"]
    assert usd(BANK) == Decimal("94.50")
    assert proof in agent.commit(proof, *numbered(COFFEE | {"amount": 5}, first=1), code=7).row["message"]


def test_a_purchase_from_the_end_of_last_period_is_dated_inside_this_one(oled, agent):
    agent.statement("01-28", "10", row("01-10", "-10", "A SHOP", account=CARD), account=CARD)
    late = [
        row("01-27", "-5", "LATE", account=CARD),
        row("02-10", "-1", "B", account=CARD),
        row("02-12", "-1", "C", account=CARD),
    ]
    agent.statement("02-28", "17", *late, account=CARD)
    assert '2026-01-29 * "LATE"' in oled.text() and "purchased: 2026-01-27" in oled.text()


def test_the_balances_tell_two_like_rows_on_neighbouring_statements_apart(agent, usd):
    coffee = row("01-28", "-4.50", "MOTH CAFE", account=CARD)
    agent.statement("01-28", "4.50", coffee, account=CARD)
    agent.statement("02-28", "10", coffee, row("02-10", "-1", "B SHOP", account=CARD), account=CARD)
    assert usd("Expenses") == 10


@pytest.mark.parametrize("card_day", ["03-10", "03-12", "04-02"])
@pytest.mark.parametrize("card_first", [True, False])
def test_a_payment_on_two_statements_counts_once(agent, usd, card_day, card_first):
    bank_day = "03-30" if card_day > "04" else "03-10"
    payment = row(card_day, "300", "PAYMENT THANK YOU", BANK, CARD)

    def card():
        in_march = [payment] if card_day < "04" else []
        rows = [opening("03-01", "-300", CARD), row("03-05", "-5", "A SHOP", account=CARD), *in_march]
        agent.statement("03-31", "5" if in_march else "305", *rows, account=CARD)
        if not in_march:
            agent.statement("04-30", "6", payment, row("04-09", "-1", "B SHOP", account=CARD), account=CARD)

    def bank():
        rows = [opening("03-01", "1000"), row(bank_day, "-300", "HERON AUTOPAY", CARD), row("03-20", "-2", "Gum")]
        agent.statement("03-31", "698", *rows)

    if card_day > "04" and not card_first:
        bank(), card()
    else:
        (card(), bank()) if card_first else (bank(), card())
    assert (usd(BANK), usd("Assets:Transfers"), agent.questions()) == (698, 0, [])


def test_a_payment_meets_the_side_that_the_reader_posted(agent, ingest, papers, usd):
    ingest(papers.card("03-01", "03-31", "300.00", "03-12 300.00 PAYMENT - THANK YOU"), CARD)
    agent.statement(
        "03-31", "698", opening("03-01", "1000"), row("03-10", "-300", "BILL 88", CARD), row("03-20", "-2", "Gum")
    )
    assert (usd(CARD), usd("Assets:Transfers"), agent.questions()) == (0, 0, [])


def test_rows_with_no_file_are_known_by_their_id_or_asked_about(agent, usd):
    named = COFFEE | {"id": "tx:mine-1"}
    assert [line["duplicate"] for line in agent.commit(None, named, named).rows] == [False, True]
    assert agent.commit(None, named).row["duplicate"]
    assert agent.commit(None, named | {"amount": 5}).row["corrected"]
    assert "different" in agent.commit(None, named | {"description": "Rent"}, code=7).row["message"]
    assert usd(BANK) == -5
    gum = row("03-09", "-1", "Gum")
    assert agent.commit(None, gum, gum).summary["raised_questions"] == 0
    assert agent.commit(None, gum).row["raised_questions"] == 1
    assert "possible_duplicate" in agent.questions()
