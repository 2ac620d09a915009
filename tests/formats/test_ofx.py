import re
from decimal import Decimal

import pytest

from oled_bean.errors import Invalid, Usage
from oled_bean.importers.read import objection, read
from tests.formats.files import ROWS, ofx, ofx_account, ofx_file, ofx_row, only, reading
from tests.support import day


def listing(*rows, **account):
    return ofx_file(ofx_account("".join(rows), **account))


def amounts(text, **hints):
    return [str(row.amount) for row in only(text, **hints).rows]


def test_xml_and_sgml_agree():
    body = re.sub(r"<(\w+)>([^<\n]+)", r"<\1>\2</\1>", ofx().partition("\n\n")[2])
    assert only('<?xml version="1.0"?><?OFX OFXHEADER="200"?>' + body.replace("\n", "")) == only(ofx())


@pytest.mark.parametrize("stamp", ["20260331233000[-8:PST]", "20260331000100.000[+13:NZDT]", "20260331"])
def test_a_date_stays_as_printed(stamp):
    assert only(listing(ofx_row("-1.00", stamp))).rows[0].date == day("2026-03-31")


def test_a_rows_fields():
    more = "<DTUSER>20260228\n<CHECKNUM>\n<PAYEE><NAME>Moth Ltd</PAYEE><MEMO><![CDATA[B&Q <b>two]]>\n"
    (row,) = only(listing(ofx_row("-4,5", name="AT&amp;T", id="A7", more=more))).rows
    assert row[:4] == (day("2026-02-28"), Decimal("-4.5"), "AT&T B&Q <b>two", day("2026-03-02"))
    assert (row.counterparty, row.reference) == ("Moth Ltd", "A7")


@pytest.mark.parametrize(
    ("as_of", "closing"), [("20260331", Decimal("3059.80")), ("20260409", None), ("20260320", None), ("", None)]
)
def test_a_balance_is_a_closing_only_between_the_last_row_and_the_end(as_of, closing):
    assert only(ofx(as_of=as_of)).closing == closing


def test_several_accounts_and_pending_rows():
    waiting = "</BANKTRANLIST><BANKTRANLISTP><STMTTRNP><TRNAMT>-9.00</STMTTRNP></BANKTRANLISTP>"
    card = ofx_account(ofx_row("-3.00") + ofx_row("-8.00", type="HOLD") + waiting, "-3.00", number="4417", card=True)
    bank, card = reading(ofx_file(ofx_account(ofx_row("5.00")), card)).statements
    assert (bank.kind, len(bank.rows), bank.pending) == ("bank", 1, 0)
    assert (card.kind, card.number, len(card.rows), card.pending, card.closing) == ("card", "4417", 1, 2, -3)


def test_a_positive_card_balance_is_not_believed():
    assert only(ofx(ROWS[:1], card=True, balance="4.50")).closing is None


def test_types_sign_the_amounts_only_where_the_bank_does_not():
    assert amounts(listing(ofx_row("4.50", type="DEBIT"), ofx_row("9.00", type="CREDIT"))) == ["-4.50", "9.00"]
    assert amounts(listing(ofx_row("-4.50", type="DEBIT"), ofx_row("4.50", type="DEBIT"))) == ["-4.50", "4.50"]
    turned = listing(ofx_row("4.50", type="DEBIT"), ofx_row("-9.00", type="CREDIT"))
    assert reading(turned).doubt.details["ask"] == "sign"
    assert amounts(turned, sign="reversed") == ["-4.50", "9.00"]


def test_balances_listed_as_rows_prove_the_others():
    rows = ofx_row("100.00", name="SALDO ANTERIOR"), ofx_row("-4.50"), ofx_row("95.50", "00021130", name="Saldo do dia")
    statement = only(listing(*rows))
    assert (len(statement.rows), statement.proof, statement.closing) == (1, "tied", Decimal("95.50"))
    assert "looks like a balance" in objection(reading(listing(*rows[:2]))).message


def test_corrections_replace_their_rows():
    correction = ofx_row("-48.00", id="2", more="<CORRECTFITID>1<CORRECTACTION>REPLACE")
    assert amounts(listing(ofx_row("-40.00"), correction)) == ["-48.00"]
    assert "earlier file" in objection(reading(listing(correction))).message


def test_an_unconverted_amount_is_held():
    foreign = "<CURRENCY><CURRATE>0.9<CURSYM>USD</CURRENCY>"
    assert "USD" in objection(reading(listing(ofx_row("-4.50", more=foreign)))).message
    assert not objection(reading(listing(ofx_row("-4.50", more=foreign.replace("CURRENCY", "ORIGCURRENCY")))))


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        (listing(ofx_row("")), Invalid, "no readable amount"),
        (listing(ofx_row("-1.00", "20260230")), Invalid, "no real date"),
        (ofx().replace("<STMTTRN>", "", 1), Invalid, "belongs to no transaction"),
        ("<OFX><STATUS><SEVERITY>ERROR<MESSAGE>Signon invalid</STATUS></OFX>", Usage, "Signon invalid"),
        ("<OFX><INVSTMTRS><BUYSTOCK><INVTRAN></INVTRAN></BUYSTOCK></INVSTMTRS></OFX>", Usage, "securities"),
    ],
)
def test_what_cannot_be_read_is_named(text, kind, cause):
    with pytest.raises(kind, match=cause):
        reading(text)


def test_a_shop_named_like_a_balance_is_a_row():
    found = reading(listing(ofx_row("-89.00", name="NEW BALANCE #12")))
    assert (len(found.statements[0].rows), objection(found)) == (1, None)


@pytest.mark.parametrize("name", ["Virement à: Renée", "Café Phalène", "Mühle"])
def test_one_accent_among_the_markup_is_not_taken_for_a_mainframe_encoding(name):
    text = "\n".join(["OFXHEADER:100", "CHARSET:1252", listing(ofx_row("-4.50", name=name)).partition("\n\n")[2]])
    assert [str(row.amount) for row in read(text.encode("cp1252"), "bank.ofx").statements[0].rows] == ["-4.50"]
