"""Exports in the shapes that banks around the world use. Every name and figure is invented."""
# ruff: noqa: E501

import datetime
import io
import zipfile
from decimal import Decimal

import openpyxl
import pytest

from oled_bean.errors import Invalid, Usage
from oled_bean.importers.read import objection, read
from oled_bean.importers.statement import Hints

# Each holds a purchase of 4.50 on 13 March 2025 and 1,200.00 coming in on the 14th.
SHAPES = {
    "plain": "Date,Description,Amount\n2025-03-13,Moth Cafe,-4.50\n2025-03-14,Badger,1200.00",
    "no header, starred": '"03/13/2025","-4.50","*","","MOTH CAFE"\n"03/14/2025","1200.00","*","","BADGER"',
    "no header, two columns": "13/03/2025,MOTH CAFE,4.50,,95.50\n14/03/2025,BADGER,,1200.00,1295.50",
    "no header, balances first": "123456789\tEUR\t20250313\t100,00\t95,50\t20250313\t-4,50\tMoth Cafe\n"
    "123456789\tEUR\t20250314\t95,50\t1295,50\t20250314\t1200,00\tBadger",
    "card, purchases positive": "Trans. Date,Post Date,Description,Amount,Category\n"
    "03/13/2025,03/13/2025,MOTH CAFE,4.50,Dining\n03/14/2025,03/14/2025,INTERNET PAYMENT - THANK YOU,-1200.00,Payments",
    "card, typed": "Transaction Date,Clearing Date,Description,Merchant,Type,Amount (USD)\n"
    "03/13/2025,03/14/2025,MOTH CAFE,Moth,Purchase,4.50\n03/14/2025,03/14/2025,ACH TRANSFER,Ach,Payment,-1200.00",
    "card, credits negative": "Status,Date,Description,Debit,Credit\nCleared,03/13/2025,MOTH,4.50,\n"
    "Cleared,03/14/2025,BADGER,,-1200.00\nPending,03/15/2025,LUNA GRILL,40.00,",
    "a card's number beside debits": "Transaction Date,Card No.,Description,Debit,Credit\n"
    "2025-03-13,4417,MOTH CAFE,4.50,\n2025-03-14,4417,BADGER,,1200.00",
    "whole numbers under a word for debits": "Date,Debit Terminal,Description,Debit,Credit\n"
    "2025-03-13,4417,MOTH CAFE,4.50,\n2025-03-14,4417,BADGER,,1200.00",
    "type names the side": "Account Number,Transaction Description,Transaction Date,Transaction Type,Transaction Amount\n"
    "0042,Badger,03/14/25,Credit,1200.00\n0042,Moth Cafe,03/13/25,Debit,4.50",
    "summary above": 'Description,,Summary Amt.\nBeginning balance as of 03/01/2025,,"100.00"\nTotal credits,,"1,200.00"\n'
    'Total debits,,"-4.50"\nEnding balance as of 03/31/2025,,"1,295.50"\n\nDate,Description,Amount,Running Bal.\n'
    '03/01/2025,Beginning balance as of 03/01/2025,,"100.00"\n03/13/2025,MOTH,"-4.50","95.50"\n'
    '03/14/2025,BADGER,"1,200.00","1,295.50"',
    "wallet": "Account Statement - (@finch) ,,,,,,,\n,ID,Datetime,Type,Status,Note,Amount (total),Beginning Balance\n"
    ",,,,,,,$0.00\n,41,2025-03-13T10:00:00,Payment,Complete,tea,- $4.50,\n"
    ',42,2025-03-14T23:59:00,Payment,Complete,rent,"+ $1,200.00",',
    "gross, fee and net": "Date,Time,TimeZone,Name,Type,Status,Currency,Gross,Fee,Net\n"
    "13/03/2025,10:00:00,GMT,Moth,Payment,Completed,GBP,-4.50,0.00,-4.50\n"
    '14/03/2025,10:00:00,GMT,Badger,Payment,Completed,GBP,"1,230.00",-30.00,"1,200.00"',
    "German": 'Kontostand vom 20.03.2025:;"1.295,50 €"\n\nBuchungsdatum;Wertstellung;Status;Zahlungspflichtige*r;'
    "Zahlungsempfänger*in;Verwendungszweck;Betrag (€)\n15.03.25;15.03.25;Vorgemerkt;Ich;Luna;;-40\n"
    "14.03.25;14.03.25;Gebucht;Dachs;Ich;Lohn;1.200\n13.03.25;13.03.25;Gebucht;Ich;Motte;Kaffee;-4,5",
    "German, status as info": "Auftragskonto;Buchungstag;Valutadatum;Buchungstext;Betrag;Waehrung;Info\n"
    "DE02120300000000202051;15.03.25;15.03.25;LUNA;-40,00;EUR;Umsatz vorgemerkt\n"
    "DE02120300000000202051;14.03.25;14.03.25;LOHN;1200,00;EUR;Umsatz gebucht\n"
    "DE02120300000000202051;13.03.25;13.03.25;MOTTE;-4,50;EUR;Umsatz gebucht",
    "Dutch": '"Datum","Naam / Omschrijving","Rekening","Tegenrekening","Code","Af Bij","Bedrag (EUR)"\n'
    '"20250313","Mot","NL20INGB0001234567","","BA","Af","4,50"\n"20250314","Das","NL20INGB0001234567","","OV","Bij","1200,00"',
    "French": "Date;Date de valeur;Débit;Crédit;Libellé;Solde\n13/03/2025;13/03/2025;-4,50;;CB PHALENE;95,50\n"
    "14/03/2025;14/03/2025;;1 200,00;VIR BLAIREAU;1 295,50",
    "Italian": "Data Operazione;Data Valuta;Entrate;Uscite;Descrizione\n13/03/2025;13/03/2025;;4,50;Falena\n"
    "14/03/2025;14/03/2025;1.200,00;;Tasso",
    "Romanian, running on": 'Data,,,Detalii tranzactie,,Debit,Credit\n13 martie 2025,,,Cumparare POS,,"4,50",\n'
    ',,,Terminal: Molie,,,\n14 martie 2025,,,Incasare,,,"1.200,00"',
    "Norwegian": '"Dato";"Forklaring";"Rentedato";"Ut fra konto";"Inn på konto"\n"13.03.2025";"Møll";"13.03.2025";4.5;""\n'
    '"14.03.2025";"Grevling";"14.03.2025";"";1200',
    "Lithuanian": "Sąskaitos Nr.,Data,Gavėjas,Paaiškinimai,Suma,Valiuta,D/K\nLT121000011101001000,2025-03-01,,Likutis pradžiai,100.00,EUR,K\n"
    "LT121000011101001000,2025-03-13,Kandis,x,4.50,EUR,D\nLT121000011101001000,2025-03-14,Barsukas,y,1200.00,EUR,K\n"
    "LT121000011101001000,2025-03-31,,Apyvarta,4.50,EUR,D\nLT121000011101001000,2025-03-31,,Apyvarta,1200.00,EUR,K\n"
    "LT121000011101001000,2025-03-31,,Likutis pabaigai,1295.50,EUR,K",
    "Indian": 'Tran Date,CHQNO,PARTICULARS,DR,CR,BAL,SOL\n13-03-2025,-,UPI/MOTH,4.50, ,"1,00,095.50",123\n'
    '14-03-2025,-,NEFT/BADGER, ,1200.00,"1,01,295.50",123',
    "Indian, Dr and Cr": "Sl. No.,Date,Description,Amount,Dr / Cr,Balance,Dr / Cr\n1,13/03/2025,MOTH,4.50,DR,4.50,DR\n"
    '2,14/03/2025,BADGER,"1,200.00",CR,"1,195.50",CR',
    "Indonesian": "Tanggal,Keterangan,Cabang,Jumlah,,Saldo\n'13/03/2025,NGENGAT,'0000,4.50,DB,95.50\n"
    "'14/03/2025,LUAK,'0000,1200.00,CR,1295.50",
    "Thai, Buddhist year": "วันที่,รายการ,ถอน,ฝาก,คงเหลือ\n13 มี.ค. 2568,กาแฟ,4.50,,95.50\n14 มี.ค. 2568,เงินเดือน,,1200.00,1295.50",
    "Thai, short year": "วันที่,รายการ,ถอน,ฝาก\n13/03/68,กาแฟ,4.50,\n14/03/68,เงินเดือน,,1200.00",
    "Japanese era": "日付,内容,出金金額,入金金額\n令和7年3月13日,カフェ,4.50,\nR7.3.14,給与,,1200.00",
    "Japanese, split date": "年,月,日,摘要,お引出し,お預入れ\n2025,3,13,カフェ,4.50,\n2025,3,14,給与,,1200.00",
    "Taiwanese year": "交易日期,摘要,支出,存入\n114/03/13,咖啡,4.50,\n114/03/14,薪資,,1200.00",
    "Chinese wallet": "交易时间,交易类型,交易对方,商品,收/支,金额(元),当前状态\n2025-03-13 08:00:00,商户消费,蛾,/,支出,¥4.50,支付成功\n"
    "2025-03-14 08:00:00,转账,獾,/,收入,¥1200.00,已收钱",
    "paid from a balance": "Date,Note,Paid from,Amount\n2025-03-13,Moth,Balance,-4.50\n2025-03-14,Badger,Balance,1200.00",
    "no header, balance before": "13-03-2025,Mot,EUR,100.00,EUR,-4.50\n14-03-2025,Das,EUR,95.50,EUR,1200.00",
    "reserved, with no balance": "Datum;Text;Typ;Belopp;Saldo\n2025-03-15;Luna;Reserverat Belopp;-9,00 kr;\n"
    "2025-03-14;B;Insättning;1 200,00 kr;1 295,50 kr\n2025-03-13;M;Korttransaktion;-4,50 kr;95,50 kr",
    "original beside billed": "Datum;Text;Betrag;Währung;Betrag in CHF\n13.03.2025;M;-5.00;USD;-4.50\n"
    "14.03.2025;B;1200.00;CHF;1200.00",
    "each line in quotes": '"Date,Description,Amount"\n"2025-03-13,""Moth, Cafe"",-4.50"\n"2025-03-14,B,1200.00"',
    "unknown language": "Tarehe;Maelezo;Kiasi;Salio\n13/03/2025;Nondo;-4.50;95.50\n14/03/2025;Nyegere;1200.00;1295.50",
    "two header lines": "Transaction,,Amount,Amount\nDate,Details,Debit,Credit\n13 Mar 2025,MOTH,4.50,\n14 Mar 2025,BADGER,,1200.00",
    "time zones": "Date,Description,Amount\n2025-03-13T23:30:00-08:00,Moth,-4.50\n2025-03-14T00:10:00+09:00,Badger,1200",
    "spelt out": 'Date,Description,Amount\n"Thursday, March 13, 2025",Moth,-$4.50\n"Fri, 14th Mar 2025",Badger,"$1,200.00"',
    "bare comma in a name": "Date,Description,Amount\n2025-03-13,Moth, Cafe,-4.50\n2025-03-14,Badger,1200.00",
    "total below": "Date,Description,Debit,Credit\n2025-03-13,TOTAL,4.50,\n2025-03-14,Badger,,1200.00\n,Total,4.50,1200.00",
    "padded": "Date        Description      Debit      Credit\n13/03/2025  Moth Cafe         4.50\n"
    "14/03/2025  Badger                    1,200.00",
    "a field a line": "From: 01/03/2025 to 31/03/2025\n\nDate: 14/03/2025\nDescription: BADGER\nAmount: 1200.00 GBP\n"
    "Balance: 1295.50 GBP\n\nDate: 13/03/2025\nDescription: MOTH\nAmount: -4.50 GBP\nBalance: 95.50 GBP\n",
    "Unix time": "id,timestamp,description,amount\n1,1741867200,Moth,-4.50\n2,1741953600000,Salary,1200.00",
    "colons in dates": "Date,Name,Amount\n2025:03:13,Moth,-4.50\n2025:03:14,Salary,1200.00",
    "a stop before the time": 'name,state,date,amount\nFalena,APPROVED,13 mar 2025. 08:00:00,"-4,50"\n'
    'Tasso,APPROVED,14 mar 2025. 08:00:00,"1200,00"\nLuna,NOT APPROVED,15 mar 2025. 08:00:00,"-9,00"',
    "tildes, credits marked": "Type~Date~Description~Amt~Debit / Credit\nDomestic~13/03/2025~MOTH~4.50~\n"
    "Domestic~14/03/2025~BADGER~1,200.00~Cr",
    "three decimals": "Date,Merchant,Amount,Currency,Exchange rate\n2025-03-13,Moth,-4.500,CHF,1.000000\n"
    "2025-03-14,Salary,1200.000,CHF,1.000000",
    "one side's heading unknown": "Date,Details,Credit,Zqx\n2025-03-13,Moth,0,4.50\n2025-03-14,Badger,1200,0",
    "marks outrank headings": "Date,Details,Credit,Debit\n2025-03-13,Moth,4.50Dr,\n2025-03-14,Badger,1200.00Cr,",
    "debits positive, and said so": "Date,Description,Type,Amount\n2025-03-13,Moth,Debit,4.50\n"
    "2025-03-14,Badger,Credit,-1200.00",
    "day of the receipt": "Wertstellung;Belegdatum;Beschreibung;Betrag (EUR)\n15.03.2025;13.03.2025;Motte;-4,50\n"
    "16.03.2025;14.03.2025;Gutschrift;1200,00",
    "blocked, with a balance": "Data transakcji;Data księgowania;Tytuł;Kwota;Blokada;Saldo\n2025-03-15;;Luna;;-9,00;1286,50\n"
    "2025-03-14;2025-03-14;Borsuk;1200,00;;1295,50\n2025-03-13;2025-03-13;Mol;-4,50;;95,50",
    "no header, account line first": "Compte courant;Livret;****0042;20/03/2025;;1 295,50\n13/03/2025;CB;CARTE;PHALENE;-4,50\n"
    "14/03/2025;VIREMENT;RECU;BLAIREAU;1 200,00",
    "dated total below": "Date,Description,Debit,Credit\n2025-03-13,Moth,4.50,\n2025-03-14,Badger,,1200.00\n"
    "2025-03-31,Total,4.50,1200.00",
    "pending, as a flag": "Date,Merchant,Amount,Pending\n2025-03-13,Moth,-4.50,false\n2025-03-14,Salary,1200.00,false\n"
    "2025-03-15,Luna,-9.00,true",
    "memos beside the balance": "Date,Name,Net,Balance,Balance Impact\n2025-03-13,Moth,-4.50,100.00,Memo\n"
    "2025-03-13,Moth,-4.50,95.50,Debit\n2025-03-14,Badger,1200.00,1295.50,Credit",
    "pending, but in the balance": "Date,Name,Status,Amount,Balance\n2025-03-13,Moth,Completed,-4.50,95.50\n"
    "2025-03-14,Badger,Pending,1200.00,1295.50\n2025-03-15,Luna,Completed,0.00,1295.50",
    "initials of the heading": "Tarih;Açıklama;Borç/Alacak;Tutar\n13.03.2025;Güve;B;4,50\n14.03.2025;Porsuk;A;1.200,00",
    "both signs under one side's heading": "年月日,内容,入金・利用額\n2025/03/13,カフェ,-4.50\n2025/03/14,チャージ,+1200.00",
    "programmers' times": "Date,Description,Amount\nThu Mar 13 2025 08:00:00 GMT-0400 (Eastern Daylight Time),Moth,-4.50\n"
    "Fri Mar 14 08:00:00 EDT 2025,Payroll,1200.00",
    "time first": "Date,Description,Amount\n08:00 13/03/2025,Moth,-4.50\n09:00:15 - 14/03/2025,Payroll,1200.00",
    "Norwegian, short year": "Dato;Forklaring;Ut fra konto;Inn på konto\n13.03.25;Møll;4,50;\n14.03.25;Grevling;;1200,00",
    "summary table below": "Date,Description,Debit,Credit\n2025-03-13,Moth,4.50,\n2025-03-14,Badger,,1200.00\n"
    "Code,Quantity,Total debits,Total credits\nCP,1,4.50,0.00\nTF,1,0.00,1200.00",
    "top-ups among the spending": "利用日,利用店舗,種別,利用額\n2025/03/13,カフェ,支払い,4.50\n2025/03/14,ルナ,チャージ,1200.00",
    "one column, and each row's side": "Date,Description,Type,Payment\n2025-03-13,Moth,Debit,4.50\n2025-03-14,Badger,Credit,1200.00",
    "HTML as .xls": "<html><p>Account</p><table><tr><th>Date<th colspan=2>Details<th>Amount<tr><td>13/03/2025<td>Moth<br>Cafe"
    "<td><td>-4.50<tr><td>14/03/2025<td>B &amp; Co<td><td>1,200.00</table></html>",
}
EXPECTED = [(datetime.date(2025, 3, 13), Decimal("-4.50")), (datetime.date(2025, 3, 14), Decimal(1200))]
HEAD = "Date,Description,Amount\n"


def reading(text, **hints):
    return read(text.encode() if isinstance(text, str) else text, "export", Hints(**hints))


def rows(found):
    return [(row.date, row.amount) for statement in found.statements for row in statement.rows]


def asked(text, **hints):
    problem = objection(reading(text, **hints))
    return problem and problem.details["ask"]


def workbook(table, hidden=None):
    book = openpyxl.Workbook()
    for row in table:
        book.active.append(row)
    if hidden:
        book.active.row_dimensions[hidden].hidden = True
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize("shape", SHAPES)
def test_shape_is_read_and_posts(shape):
    found = reading(SHAPES[shape])
    assert rows(found) == EXPECTED
    assert objection(found) is None


@pytest.mark.parametrize(
    "shape", ["summary above", "French", "Indian", "Lithuanian", "total below", "unknown language"]
)
def test_a_changed_digit_fails_the_proof(shape):
    assert reading(SHAPES[shape]).ties
    head, row = SHAPES[shape].rsplit("14", 1)
    problem = objection(reading(head + "14" + row.replace("200", "300", 1)))
    assert problem.exit == 6
    assert "100.00" in problem.message


def test_pending_rows_are_counted():
    assert reading(SHAPES["German"]).statements[0].pending == 1


def test_two_date_orders_ask_and_the_answer_fits_the_next_file():
    text = HEAD + "04/05/25,Moth,-4.50\n06/07/25,Luna,-9.00"
    problem = objection(reading(text))
    assert (problem.exit, problem.details["options"]) == (4, ["dmy", "mdy"])
    assert rows(reading(text, date_order="mdy"))[0][0] == datetime.date(2025, 4, 5)
    assert reading(text).layout == reading(SHAPES["plain"]).layout != reading(SHAPES["French"]).layout


@pytest.mark.parametrize(
    "text",
    [
        "Date,Description,Amount (GBP)\n04/05/25,Moth,-4.50\n06/07/25,Luna,-9.00",
        "Fecha,Concepto,Importe\n04/05/25,Moth,-4.50\n06/07/25,Luna,-9.00",
        "Period,2025-05-01,2025-07-31\n" + HEAD + "04/05/25,Moth,-4.50\n06/07/25,Luna,-9.00",
        "Date,Posted date,Description,Amount\n04/05/25,06/05/25,Moth,-4.50",
    ],
)
def test_other_evidence_settles_the_date_order(text):
    assert asked(text) is None
    assert rows(reading(text))[0][0] == datetime.date(2025, 5, 4)


def test_a_cards_two_columns_with_no_header_ask_for_the_sign():
    text = "13 Mar 25,Moth,,4.50\n14 Mar 25,Payment By Direct Debit,-1200.00,"
    assert asked(text) == "sign"
    assert rows(reading(text, sign="reversed")) == EXPECTED


def test_one_large_negative_row_among_small_ones_may_be_a_cards_repayment():
    text = HEAD + "2025-03-13,Moth,4.50\n2025-03-14,{},-1200.00\n2025-03-15,Luna,9.00"
    assert asked(text.format("Direct debit")) == "sign"
    assert [amount for _, amount in rows(reading(text.format("Ihre Zahlung")))] == [Decimal("-4.50"), 1200, -9]


def test_shops_named_like_labels_are_never_dropped_in_silence():
    text = HEAD + "2025-03-13,Moth,-4.50\n2025-03-14,{},-60.00"
    assert len(rows(reading(text.format("CARTE TOTAL")))) == 2
    assert asked(text.format("NEW BALANCE 0231")) == "line"


def test_unsigned_amounts_ask_for_the_sign():
    text = HEAD + "2025-03-13,Moth,4.50\n2025-03-14,Luna,9.00"
    assert asked(text) == "sign"
    assert asked(text, sign="reversed") is None
    assert [amount for _, amount in rows(reading(text, sign="reversed"))] == [Decimal("-4.50"), Decimal(-9)]


@pytest.mark.parametrize(
    "line",
    [
        "2025-02-30,Luna,-9.00",
        "2025-03-15,Luna,-9.O0",
        ",Luna,-9.00",
        "2025-03-15,Luna,NaN",
        "2025-03-15,Luna,-1,234.00",
        "2025-03-15,Luna,-9,50",
    ],
)
def test_a_line_like_a_transaction_is_never_skipped(line):
    problem = objection(reading(f"{SHAPES['plain']}\n{line}"))
    assert problem.details["ask"] == "line"
    assert "line 4" in problem.message


@pytest.mark.parametrize("at, question", [(0, "line"), (2, None), (3, "line")])
@pytest.mark.parametrize("nothing", ["", "n/a"])
def test_a_line_with_no_amount_is_a_notice_only_between_running_balances(at, question, nothing):
    lines = ["2025-03-13,Moth,-4.50,95.50", "2025-03-13,Luna,-5.00,90.50", "2025-03-13,Badger,20.00,110.50"]
    lines.insert(at, f"2025-03-13,Otter,{nothing},")
    assert asked("\n".join(["Date,Description,Amount,Balance", *lines])) == question


def test_two_columns_of_debits_are_a_question():
    text = "Date,Description,Debit,Withdrawal,Credit\n2025-03-13,Moth,4.50,4.90,\n2025-03-14,Badger,,,1200.00"
    assert asked(text) == "line"


def test_a_shop_called_a_depot_is_no_deposit():
    text = "Date,Description,Amount\n2025-03-13,HOME DEPOT,54.61\n2025-03-14,MOTH,4.50\n2025-03-15,LUNA,-11.20"
    assert asked(text) == "sign"


def test_an_open_quote_does_not_swallow_rows():
    with pytest.raises(Invalid, match="never closed"):
        reading(HEAD + '2025-03-12,"Luna,-9.00\n2025-03-13,Moth",-4.50\n2025-03-14,Badger,1200.00')


def test_whole_numbers_may_be_cents_until_pinned():
    text = HEAD + "2025-03-13,Moth,-450\n2025-03-14,Badger,120000\n2025-03-15,Luna,-1999"
    assert asked(text) == "line"
    assert rows(reading(text, columns={"cents": "Amount"}))[:2] == EXPECTED
    assert asked(text, currency="JPY") is None


def test_pinned_columns_settle_an_export_that_defeats_the_reader():
    text = "a;b;c;d\n13.03.2025;Moth;7.00;-4.50\n14.03.2025;Badger;3.00;1200.00"
    assert asked(text) is not None
    for pins in ({"date": "a", "amount": "d"}, {"amount": "4"}):
        found = reading(text, columns=pins)
        assert (rows(found), objection(found)) == (EXPECTED, None)
    with pytest.raises(Usage, match="not a role"):
        reading(text, columns={"amonut": "d"})


def test_each_currency_is_a_statement_and_rows_keep_their_details():
    euros, pounds = reading(
        "Date,Payee,Memo,Transaction ID,Amount,Currency,Original amount,Original currency\n"
        "2025-03-13,Moth,tea,T1,-4.50,EUR,-5.00,USD\n2025-03-14,Badger,pay,T2,1200.00,GBP,,"
    ).statements
    assert (euros.currency, pounds.currency) == ("EUR", "GBP")
    (row,) = euros.rows
    assert (row.description, row.counterparty, row.reference, row.foreign) == ("Moth tea", "Moth", "T1", (-5, "USD"))


def test_a_days_rows_in_any_order_still_tie():
    text = (
        "Date,Description,Amount,Balance\n2025-03-13,B,-2.00,97.00\n2025-03-13,A,-1.00,99.00\n2025-03-13,C,-4.00,93.00"
    )
    (statement,) = reading(text).statements
    assert (statement.proof, statement.opening, statement.closing) == ("tied", 100, 93)


def test_a_row_called_carried_forward_is_still_a_row():
    assert rows(reading(HEAD + "2025-03-14,Übertrag,1200.00")) == EXPECTED[1:]


def test_a_workbook_keeps_typed_dates_and_exact_amounts():
    table = [["Date", "Details", "Amount"], [datetime.datetime(2025, 3, 4, 23, 59), "Moth", -(0.1 + 0.2)]]
    found = reading(workbook([*table, [datetime.date(2025, 3, 5), "Souk", -1.234]]))
    assert rows(found) == [
        (datetime.date(2025, 3, 4), Decimal("-0.30")),
        (datetime.date(2025, 3, 5), Decimal("-1.234")),
    ]


def test_hidden_rows_are_a_question():
    table = [line.split(",") for line in SHAPES["plain"].split("\n")]
    assert asked(workbook(table)) is None
    assert asked(workbook(table, hidden=2)) == "line"


def test_a_workbook_past_the_limits_is_refused():
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", '<c r="A1"/><c r="XFD1048576"/>')
    with pytest.raises(Invalid, match="limit"):
        reading(saved.getvalue())


def moves(found):
    return sorted((statement.currency, row.amount) for statement in found.statements for row in statement.rows)


LEGS = (
    "ID,Status,Direction,Created on,Source fee amount,Source fee currency,Source name,Source amount (after fees),"
    "Source currency,Target name,Target amount (after fees),Target currency\n"
)


def test_a_transfer_with_two_legs_posts_the_holders_own():
    text = (
        LEGS + "1,COMPLETED,OUT,2025-03-13,0.05,GBP,Finch,4.45,GBP,Moth,5.30,EUR\n"
        "2,COMPLETED,IN,2025-03-14,0.00,USD,Badger,1500.00,USD,Finch,1200.0,GBP\n"
        "3,COMPLETED,NEUTRAL,2025-03-15,1.00,GBP,Finch,99.00,GBP,Finch,118.00,EUR\n"
        "4,CANCELLED,OUT,2025-03-16,,,Finch,9.00,GBP,Luna,9.00,GBP"
    )
    found = reading(text)
    assert moves(found) == [("EUR", 118), ("GBP", -100), ("GBP", Decimal("-4.50")), ("GBP", 1200)]
    first = found.statements[0].rows[0]
    assert (first.counterparty, first.foreign) == ("Moth", (Decimal("-5.30"), "EUR"))
    assert objection(found) is None


@pytest.mark.parametrize("row", ["SIDEWAYS,2025-03-14,0.00,GBP", "OUT,2025-03-14,0.50,USD"])
def test_a_leg_whose_direction_or_fee_makes_no_sense_is_asked_about(row):
    good = "1,COMPLETED,OUT,2025-03-13,0.00,GBP,Finch,4.50,GBP,Moth,4.50,GBP\n"
    assert asked(f"{LEGS}{good}2,COMPLETED,{row},Finch,9.00,GBP,Luna,9.00,GBP") == "line"


def test_each_currency_may_have_its_own_column():
    found = reading("Date,Description,CAD$,USD$\n2025-03-13,Moth,-4.50,\n2025-03-14,Luna,,-20.00")
    assert moves(found) == [("CAD", Decimal("-4.50")), ("USD", -20)]


def test_whole_yen_outrank_instalments_and_a_foreign_amount():
    text = "2025/03/13,カフェ,1回払い,1,1450,1450,,\n2025/03/14,ルナ,1回払い,1,1280,1280,,\n2025/03/15,MOTH,1回払い,1,3301,3301,22.00,USD"
    found = reading(text)
    assert moves(found) == [(None, -3301), (None, -1450), (None, -1280)]
    assert objection(found) is None


def test_takings_net_of_fees_are_not_turned_round():
    text = (
        "created,currency,gross,fee,net,description\n2025-03-13,gbp,50.00,1.00,49.00,Charge\n"
        "2025-03-14,gbp,20.00,1.00,19.00,Charge\n2025-03-15,gbp,-20.00,0.00,-20.00,Refund"
    )
    assert moves(reading(text)) == [("GBP", -20), ("GBP", 19), ("GBP", 49)]


def test_pending_rows_in_another_currency_make_no_statement():
    found = reading(
        "Date,Text,Currency,Amount,Status\n2025-03-14,Luna,EUR,-9.00,Pending\n2025-03-13,Moth,CHF,-4.50,Posted"
    )
    assert [(statement.currency, statement.pending) for statement in found.statements] == [("CHF", 1)]


DOUBTFUL = {
    "thousands or thousandths": ("line", HEAD + "2025-03-13,Moth,-4.500\n2025-03-14,Luna,-12.250"),
    "reversed": ("line", "Date,Text,Amount,Status\n2025-03-13,Moth,-4.50,Booked\n2025-03-14,Luna,-9.00,Reversed"),
    "unknown status": ("line", "Date,Text,Amount,Status\n2025-03-13,Moth,-4.50,Success\n2025-03-14,Luna,-9.00,Zqx"),
    "purchases and a refund": (
        "sign",
        "Datum;Omschrijving;Bedrag\n13-03-2025;Mot;45,00\n14-03-2025;Luna;92,00\n15-03-2025;Das;18,00\n16-03-2025;Luna;-20,00",
    ),
    "failed, among other words": ("line", "Date,Amount,Status\n2025-03-13,-4.50,Failed for lack of funds"),
    "an instalment beside the price": (
        "line",
        "Data;Descrição;Valor;Valor da parcela\n13/03/2025;Loja;-45,90;-45,90\n14/03/2025;Luna;-300,00;-100,00",
    ),
    "unlabelled balance last": ("line", "13/03/2025;-4,5;Carte\n14/03/2025;-30;Carte\n31/03/2025;65,5;;0042 77X"),
    "rows above the header": ("line", "Zqx,Wvu,Kjh\n2025-03-12,Luna,-9.00\n" + HEAD + "2025-03-13,Moth,-4.50"),
    "billed under an unknown heading": (
        "line",
        "Date,Text,Amount,Zqx\n2025-03-13,Moth,-4.50,-4.50\n2025-03-14,Luna,-10.00,-9.20\n2025-03-15,Otter,-1.00,-1.00",
    ),
    "fee on the one row that no balance checks": (
        "line",
        "Date,Text,Amount,Fee,Balance\n2025-03-13,Moth,-4.50,0.50,95.00\n2025-03-14,Luna,-5.00,0.00,90.00",
    ),
    "a repayment alone": ("sign", HEAD + "2025-03-13,PAYMENT RECEIVED - THANK YOU,-50.00"),
    "one stray word": (
        "sign",
        "13.03.2025;Dachs;58,00\n14.03.2025;Luna;49,00\n15.03.2025;ChargeWorks;30,00\n16.03.2025;Motte;-16,00\n"
        "17.03.2025;Otter;101,00",
    ),
}


@pytest.mark.parametrize("case", DOUBTFUL)
def test_what_could_be_misread_is_asked_about(case):
    question, text = DOUBTFUL[case]
    assert asked(text) == question


def test_an_open_document_sheet_is_read():
    def row(day, text, amount):
        return (
            f'<table:table-row><table:table-cell office:value-type="date" office:date-value="{day}"/>'
            f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
            f'<table:table-cell office:value-type="float" office:value="{amount}"/></table:table-row>'
        )

    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="One">'
            f"{row('2025-03-13', 'Moth', -4.5)}{row('2025-03-14', 'Salary', 1200)}"
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    assert rows(reading(saved.getvalue())) == EXPECTED
