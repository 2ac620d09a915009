"""Money between one's own accounts counts once, and nothing else is taken for it."""

import pytest

from tests.ingest.test_each_event_once import dropped, questions

CHECKING, SAVINGS, CARD, EURO = (
    "Assets:Bank:Checking-0042",
    "Assets:Bank:Savings",
    "Liabilities:Card:H",
    "Assets:Bank:Euro",
)
either_order = pytest.mark.parametrize("order", [1, -1], ids=["sender first", "receiver first"])


@pytest.fixture
def both(papers, ingest):
    def run(order, leaving, arriving, receiver=SAVINGS):
        flags = ["--sign", "as-printed", "--currency", "EUR" if receiver == EURO else "USD"]
        steps = [(papers.csv(leaving), CHECKING), (papers.csv(arriving), receiver, *flags)]
        return [ingest(*step) for step in steps[::order]][::order]

    return run


def nothing_earned_or_spent(oled):
    return {account.split(":")[0] for account, _ in oled.balances()} <= {"Assets", "Liabilities"}


@either_order
@pytest.mark.parametrize(
    ("leaving", "arriving", "receiver"),
    [
        ("TO SAVER", "INCOMING 0042", SAVINGS),
        ("ONLINE TRANSFER REF #IB0XK2 TO SAVINGS", "ONLINE TRANSFER FROM CHECKING", SAVINGS),
        ("Umbuchung Tagesgeld", "Übertrag", SAVINGS),
        ("振替", "振込", SAVINGS),
        ("HERON CARD AUTOPAY", "PAYMENT - THANK YOU", CARD),
        ("CHASE CREDIT CRD EPAY", "Payment Thank You-Mobile", CARD),
        ("HERON EPAYMENT ACH PMT M4412", "ONLINE PAYMENT - HERON", CARD),
        ("HERON E-PAYMENT 4417", "DIRECTPAY HERON FULL BALANCE", CARD),
        ("サギカードサービス", "お支払い", CARD),
    ],
)
def test_two_rows_of_one_day_are_one_entry(oled, both, usd, order, leaving, arriving, receiver):
    both(order, f"03-14 -500.00 {leaving}", f"03-14 500.00 {arriving}", receiver)
    assert oled.balances() == {(CHECKING, "USD"): -500, (receiver, "USD"): 500}
    assert (oled("status").row["counts"]["transactions"], oled("questions", "list").rows) == (1, [])


@either_order
def test_across_a_month_end_each_bank_keeps_its_date_and_net_worth_never_dips(oled, papers, ingest, order):
    january = papers.bank("01-01", "01-31", "1000.00", "01-30 -300.00 TRANSFER TO SAVINGS")
    february = papers.bank("02-01", "02-28", "50.00", "02-02 300.00 TRANSFER FROM CHECKING", number="000987650042")
    for path in [january, february][::order]:
        ingest(path)
    bql = "SELECT date, sum(number) WHERE account ~ '^Assets' AND NOT 'opening' IN tags GROUP BY date"
    assert [(str(date), moved) for date, moved in oled.query(bql)] == [("2026-01-30", 0), ("2026-02-02", 0)]


@either_order
def test_equal_amounts_alone_are_no_transfer(oled, papers, ingest, usd, order):
    card = papers.card("03-01", "03-31", "0.00", "03-14 -50.00 ZORBLAX SHOP")
    for step in [(card,), (papers.csv("03-14 50.00 TRANSFER FROM AUNT GIFT"), CHECKING)][::order]:
        ingest(*step)
    assert (usd("Expenses"), usd("Income"), questions(oled, "possible_transfer")) == (50, -50, [])


@either_order
@pytest.mark.parametrize(("answer", "spent"), [("yes", 0), ("no", 500)])
def test_transfers_that_name_strangers_are_a_question(oled, both, usd, order, answer, spent):
    both(order, "03-14 -500.00 TRANSFER TO ZORBLAX", "03-15 500.00 TRANSFER FROM QUILLON")
    assert usd("Expenses") == 500
    (question,) = questions(oled, "possible_transfer")
    oled("questions", "answer", question["id"], "--answer", answer)
    assert (usd("Expenses"), questions(oled, "possible_transfer"), oled.errors()) == (spent, [], [])


@either_order
def test_a_known_merchants_bill_that_equals_a_cards_payment_is_a_question(oled, both, usd, order):
    both(order, "03-14 -100.00 ZORBLAX INSURANCE PAYMENT", "03-15 100.00 PAYMENT - THANK YOU", CARD)
    assert (usd("Expenses:Insurance"), len(questions(oled, "possible_transfer"))) == (100, 1)


def test_a_lone_card_payment_waits_and_any_other_transfer_may_be_the_rent(oled, papers, ingest, usd):
    rows = [
        "03-13 -200.00 HERON CREDIT CARD PAYMENT",
        "03-14 -900.00 TRANSFER TO ZORBLAX",
        "03-15 -9.00 CARD PAYMENT TO QUILLON",
    ]
    ingest(papers.csv(*rows), CHECKING)
    assert (usd("Assets:Transfers"), usd("Expenses"), len(questions(oled, "lone_transfer"))) == (200, 909, 1)


@either_order
@pytest.mark.parametrize("arrival", ["03-14", "03-16"])
def test_a_conversion_is_a_priced_entry(oled, both, order, arrival):
    both(order, "03-14 -540.00 TRANSFER TO EUR ACCOUNT", f"{arrival} 497.13 INCOMING TRANSFER", EURO)
    assert nothing_earned_or_spent(oled)
    assert ("@@ 540.00 USD" in oled.text(), ("Assets:Transfers", "USD") in oled.balances()) == (True, False)


def test_an_impossible_rate_is_no_conversion(oled, both):
    both(1, "03-14 -540.00 TRANSFER TO EUR ACCOUNT", "03-14 40.00 INCOMING TRANSFER", EURO)
    assert ("@@" in oled.text(), questions(oled, "possible_transfer")) == (False, [])


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("arrival", ["03-14", "03-16"])
def test_dropping_one_side_leaves_the_other_as_a_lone_row(oled, books, both, ingest, papers, usd, side, arrival):
    results = both(1, "03-14 -500.00 TO SAVER", f"{arrival} 500.00 INCOMING 0042")
    dropped(books, results[side])
    assert (usd(CHECKING), usd(SAVINGS), oled.errors()) == ([(0, 500), (-500, 0)][side] + ([],))
    assert len(oled("questions", "list").rows) == 1
    ingest(papers.folder / results[side].row["file"], results[side].row["account"])
    assert oled.balances() == {(CHECKING, "USD"): -500, (SAVINGS, "USD"): 500}


def test_a_typed_transfer_is_split_when_its_banks_date_it_in_different_months(oled, papers, ingest):
    opens = f"2026-01-01 open {CHECKING}\n2026-01-01 open {SAVINGS}\n"
    oled.append(f'{opens}\n2026-01-30 * "Put by"\n  {CHECKING} -300.00 USD\n  {SAVINGS}\n')
    ingest(papers.bank("01-01", "01-31", "300.00", "01-30 -300.00 TRANSFER"), CHECKING)
    ingest(papers.bank("02-01", "02-28", "0.00", "02-02 300.00 TRANSFER", number="000987650042"), SAVINGS)
    assert oled.balances() == {(SAVINGS, "USD"): 300, ("Equity:Opening", "USD"): -300}


@pytest.mark.parametrize("text", ["DD *DOORDASH LUNA", "APPLE PAY ZORBLAX", "AMAZON PAYMENTS EUROPE"])
def test_a_refund_through_a_wallet_is_not_the_cards_payment(papers, ingest, usd, text):
    ingest(papers.card("03-01", "03-31", "0.00", f"03-13 -50.00 {text}", f"03-16 20.00 {text}"))
    assert (usd("Assets:Transfers"), usd("Expenses") + usd("Income")) == (0, 30)


@pytest.mark.parametrize("second", ["03-17", "03-18"])
def test_like_transfers_paired_crosswise_are_paired_anew(oled, papers, ingest, second):
    ingest(papers.csv("03-13 -100.00 TRANSFER TO SAVINGS", f"{second} -100.00 TRANSFER TO SAVINGS"), CHECKING)
    for date in ("03-17", "03-22"):
        ingest(papers.csv(f"{date} 100.00 TRANSFER FROM CHECKING"), SAVINGS)
    assert oled.balances() == {(CHECKING, "USD"): -200, (SAVINGS, "USD"): 200}


def test_a_side_whose_twin_is_dropped_finds_another(oled, books, papers, ingest):
    ingest(papers.csv("03-13 -100.00 TRANSFER TO SAVINGS"), CHECKING)
    first, _ = (ingest(papers.csv(f"{day} 100.00 TRANSFER FROM CHECKING"), SAVINGS) for day in ("03-14", "03-15"))
    dropped(books, first)
    assert oled.balances() == {(CHECKING, "USD"): -100, (SAVINGS, "USD"): 100}


@pytest.mark.parametrize("text", ["CARD PAYMENT TO QUILLON", "VENMO PAYMENT", "CREDIT CARD LATE PAYMENT FEE"])
def test_a_purchase_or_a_fee_is_not_taken_for_a_cards_bill_of_the_same_amount(both, usd, text):
    both(1, f"03-14 -50.00 {text}", "03-15 50.00 PAYMENT - THANK YOU", CARD)
    assert usd("Expenses") == 50


def test_a_transfer_to_another_number_is_not_the_conversion_that_arrives(oled, papers, ingest):
    ingest(papers.csv("03-14 -100.00 TRANSFER TO SAV ...7788"), CHECKING)
    ingest(papers.csv("03-15 90.00 INCOMING TRANSFER USD"), "Assets:Bank:Euro-3000", "--currency", "EUR")
    assert "@@" not in oled.text()


def test_a_pair_is_not_parted_for_a_row_of_another_amount(papers, ingest, usd):
    ingest(papers.csv("03-13 -100.00 TRANSFER TO SAVINGS"), CHECKING)
    ingest(papers.csv("03-14 100.00 TRANSFER FROM CHECKING", "03-15 100.00 TRANSFER FROM CHECKING"), SAVINGS)
    ingest(papers.csv("03-14 -170.00 TRANSFER TO SAVINGS"), CHECKING)
    assert (usd(CHECKING), usd(SAVINGS)) == (-270, 200)


@pytest.mark.parametrize("text", ["TRANSFER TO SAVINGS", "TRANSFER TO EUR ACCOUNT"])
def test_money_sent_elsewhere_does_not_pay_the_card(oled, both, text):
    both(1, f"03-14 -100.00 {text}", "03-15 100.00 PAYMENT - THANK YOU", CARD)
    assert len(questions(oled, "lone_transfer")) == 1


def test_a_later_export_does_not_change_what_the_other_bank_received(papers, ingest, usd):
    ingest(papers.csv("03-13 -1.00 MOTH", "03-20 -100.00 TRANSFER TO SAVINGS"), CHECKING)
    ingest(papers.csv("03-20 100.00 TRANSFER FROM CHECKING"), SAVINGS)
    ingest(papers.csv("03-13 -1.00 MOTH", "03-20 -130.00 TRANSFER TO SAVINGS", "03-25 -2.00 MOTH"), CHECKING)
    assert usd(SAVINGS) == 100
