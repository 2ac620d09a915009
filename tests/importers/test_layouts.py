"""Layouts that banks really use, drawn from small sketches. Every name and figure is invented."""

from decimal import Decimal

import pymupdf
import pytest

from oled_bean.errors import Usage
from oled_bean.importers.read import objection, read

# A sketch's `|` moves to the next column. A line with `@` places the columns: negative is where the text ends.
LAYOUTS = {
    "summary box beside the table": (
        "-45.99 -12.50 1200.00",
        """@ 40 90 -330 360 -560
Heron Credit Card||Statement From 01 MAR 2025 to 28 MAR 2025
DATE|DESCRIPTION|AMOUNT(SGD)|Previous Statement Balance|1,300.00
14 Mar|MOTH|12.50|Purchases & Debits|58.49
17 Mar|PAYMENT VIA FAST|1,200.00CR|Payments & Credits|1,200.00CR
21 Mar|LUNA|45.99|Total Account Balance|158.49""",
    ),
    "sign on the line below its amount": (
        "-45.99 -12.50 1200.00",
        """@ 40 120 -560
Heron Credit Card|Statement date 28 March 2025
Previous Balance||£1,300.00
New Balance||£158.49
Date|Transaction Details|Amount £
Mar 17|HERON|1,200.00
||CR
Mar 14|MOTH|12.50
Mar 21|LUNA|45.99""",
    ),
    "card that hardly says so": (
        "-45.99 -12.50 1200.00",
        """@ 40 120 -560
Heron Credit Card|Feb 28, 2025 - Mar 28, 2025
Previous Balance||$1,300.00
New Balance||$158.49
Date|Description|Amount
Mar 14|MOTH|$12.50
Mar 17|HERON ATM PYMT|- $1,200.00
Mar 21|LUNA|$45.99""",
    ),
    "unsigned sections that open with their sums": (
        "-45.99 -12.50 1200.00",
        """@ 40 120 -560
Your statement|28 March 2025
Your previous balance||£1,300.00
Your new balance||£158.49
Payments towards your account||£1,200.00
17 Mar|Payment By Direct Debit|£1,200.00
How you've used your card||£58.49
14 Mar|Moth|£12.50
21 Mar|Luna|£45.99""",
    ),
    "card with no date heading": (
        "-160.00 -4.50 10.00 1200.00",
        """@ 40 100 300 -550
Heron Card|| Closing Date 03/20/25|Account Ending 1-23456
New Balance||$154.50
Minimum Payment Due||$35.00
Payment Due Date||04/14/25
Previous Balance||$1,200.00
Payments/Credits||-$1,210.00
New Charges||+$164.50

Payments and Credits
Summary|||Total
Payments|||-$1,200.00
Credits|||-$10.00
Total Payments and Credits|||-$1,210.00
Detail|*Indicates posting date
Payments|||Amount
03/14/25*|MOBILE PAYMENT - THANK YOU||-$1,200.00
Credits|||Amount
03/02/25|OTTER SHOP WITH POINTS CREDIT||-$10.00
New Charges
Detail
JOHN DOE
Card Ending 1-23456
|||Amount
02/25/25|MOTH CAFE|NEW YORK NY|$4.50 †
|RESTAURANT
03/13/25|LUNA GRILL|BOSTON MA|$160.00
Fees
Total Fees for this Period|||$0.00
Interest Charged
Total Interest Charged for this Period|||$0.00
Purchases|01/01/2020|19.24% (v)|$0.00""",
    ),
    "card with a stacked heading": (
        "-4.50 -1.10 1200.00",
        """@ 40 130 -550
ACCOUNT SUMMARY
Account Number: XXXX XXXX XXXX 1234
Previous Balance||$1,200.00
Payment, Credits||-$1,200.00
Purchases||+$4.50
Balance Transfers||$0.00
Interest Charged||+$1.10
New Balance||$5.60
Opening/Closing Date|12/04/24 - 01/03/25
Credit Access Line||$5,000
Minimum Payment Due||$5.60

ACCOUNT ACTIVITY
Date of
Transaction|Merchant Name or Transaction Description|$ Amount
PAYMENTS AND OTHER CREDITS
12/14|Payment Thank You-Mobile|-1,200.00
PURCHASE
01/02|MOTH CAFE 12.50 NY|4.50
|01/03 EURO
|4.10 X 1.0975 (EXCHG RATE)
INTEREST CHARGED
01/03|PURCHASE INTEREST CHARGE|1.10
|TOTAL INTEREST FOR THIS PERIOD|$1.10
2025 Totals Year-to-Date
Total fees charged in 2025||$0.00""",
    ),
    "no heading over the amounts": (
        "-4.50 1200.00",
        """@ 40 80 120 -560
Reiherbank eG|||erstellt am 31.03.2025
Bu-Tag|Wert|Vorgang
||alter Kontostand vom 28.02.2025|100,00 H
13.03.|13.03.|Kartenzahlung girocard|4,50 S
||Motte
14.03.|14.03.|Gutschrift|1.200,00 H
||neuer Kontostand vom 31.03.2025|1.295,50 H""",
    ),
    "second date on the next line": (
        "-4.50 1200.00",
        """@ 40 120 -560
Reiher AG|Datum|31.03.2025
|Alter Saldo|100,00 Euro
|Neuer Saldo|1.295,50 Euro
Buchung|Buchung / Verwendungszweck|Betrag (EUR)
Valuta
13.03.2025|Lastschrift Motte|-4,50
13.03.2025|Mandat 123
14.03.2025|Gehalt/Rente Dachs|1.200,00
14.03.2025|Lohn
|Neuer Saldo|1.295,50""",
    ),
    "balances in the debit and credit columns": (
        "-4.50 1200.00",
        """@ 40 90 330 -470 -560
RELEVE DE COMPTE du 28 février 2025 au 31 mars 2025
Date|Nature des opérations|Valeur|Débit|Crédit
|SOLDE DEBITEUR AU 28.02.2025||100,00
13.03|CB PHALENE 120325|13.03|4,50
14.03|VIR BLAIREAU|14.03||1 200,00
|TOTAL DES OPERATIONS||4,50|1 200,00
|SOLDE CREDITEUR AU 31.03.2025|||1 095,50""",
    ),
    "a day's total heads its rows": (
        "-4.50 -3.00 1200.00",
        """@ 40 110 260 -560
Garça|01 DE MARÇO DE 2025 a 31 DE MARÇO DE 2025||VALORES EM R$
Saldo inicial|||100,00
Total de entradas|||+1.200,00
Total de saídas|||-7,50
Saldo final do período|||1.292,50
Movimentações
13 MAR 2025|Total de saídas||- 7,50
|Compra no débito|Mariposa|4,50
|Transferência enviada pelo Pix|Ana|3,00
|Saldo do dia||92,50
14 MAR 2025|Total de entradas||+ 1.200,00
|Transferência recebida|Texugo|1.200,00
|Saldo do dia||1.292,50""",
    ),
    "date after the amounts": (
        "-4.50 1200.00",
        """@ 40 -260 -340 370 -560
Heron Trust|||FEB 28/25 - MAR 31/25
Description|Withdrawals|Deposits|Date|Balance
STARTING BALANCE|||FEB28|100.00
MOTH CAFE|4.50||MAR13|95.50
BADGER PAY||1,200.00|MAR14|1,295.50
|4.50|1,200.00""",
    ),
    "one column for both ways": (
        "-4.50 1200.00",
        """@ 40 85 115 -300 -380 400
Period 01/03/2025 - 31/03/2025
Date|Time|Descriptions|Withdrawal / Deposit|Outstanding Balance (THB)|Channel
01-03-25||Beginning Balance||100.00
13-03-25|08:10|Payment|4.50|95.50|App
14-03-25|09:00|Transfer Deposit|1,200.00|1,295.50|App""",
    ),
    "two cards": (
        "-4.50 -3.00 1200.00",
        """@ 40 100 -560
Credit Cards Statement of Account
STATEMENT DATE|CREDIT LIMIT|MINIMUM PAYMENT
15 Mar 2025|$5,000.00|$50.00
DATE|DESCRIPTION|AMOUNT (S$)
GOLD CARD NO.: 4119 1100 1234 5678
|PREVIOUS BALANCE|1,200.00
14 MAR|BILL PAYMENT - INTERNET|1,200.00 CR
NEW TRANSACTIONS JOHN
13 MAR|MOTH|4.50
|SUB-TOTAL:|4.50
|TOTAL:|4.50
BLUE CARD NO.: 5420 1100 1234 9999
|PREVIOUS BALANCE|0.00
NEW TRANSACTIONS JOHN
12 MAR|LUNA|3.00
|SUB-TOTAL:|3.00
|TOTAL:|3.00
|GRAND TOTAL FOR ALL CARD ACCOUNTS:|7.50""",
    ),
    "labels stacked above their figures": (
        "-4.50 1200.00",
        """@ 40 140 -450 -560
Credit Card Statement|Statement Date:20/03/2025
@ 40 140 240 340 440
Opening|Payment/|Purchase/|Finance|Total Dues
Balance|Credits|Debits|Charges
1,200.00|1,200.00|4.50|0.00|4.50
@ 40 140 -450 -560
Domestic Transactions
Date|Transaction Description|Feature Reward Points|Amount (in Rs.)
|JOHN DOE
13/03/2025 10:11:12|MOTH CAFE|4|4.50
14/03/2025|NETBANKING TRANSFER (Ref# 0001)||1,200.00 Cr""",
    ),
    "pending table and fee notes": (
        "-4.50 1200.00",
        """@ 40 120 330 410 -560
EUR Statement||Generated on the Apr 1, 2025
Balance summary
@ 40 240 330 410 -560
Product|Opening balance|Money out|Money in|Closing balance
Account (Current Account)|€100.00|€4.50|€1,200.00|€1,295.50
Total|€100.00|€4.50|€1,200.00|€1,295.50
@ 40 120 330 410 -560
Pending from March 1, 2025 to March 31, 2025
Start date|Description|Money out|Money in
Mar 30, 2025|Luna|€9.00
Account transactions from March 1, 2025 to March 31, 2025
Date|Description|Money out|Money in|Balance
Mar 13, 2025|Moth|€4.50||€95.50
|Fee: €0.04|€0.04
||$5.00
Mar 14, 2025|Badger||€1,200.00|€1,295.50""",
    ),
    "summary on the last page": (
        "-4.50 1200.00",
        """@ 40 400 -560
Bank Statement Nr. 03/2025
01.03.2025 until 31.03.2025
Description|Booking Date|Amount
Moth|13.03.2025|-4,50€
Bars
Value Date 13.03.2025
Badger|14.03.2025|+1.200,00€
Income
Value Date 14.03.2025
---
Overview
Previous balance||+100,00€
Outgoing transactions||-4,50€
Incoming transactions||+1.200,00€
Your new balance||+1.295,50€""",
    ),
    "amount before the description": (
        "-4.50 -3.00 1200.00",
        """@ 40 -140 160 260 -360
For the period 03/01/2025 to 03/31/2025
Balance Summary
@ -100 -200 -300 -400
Beginning|Deposits and|Checks and other|Ending
balance|other additions|deductions|balance
100.00|1,200.00|7.50|1,292.50
@ 40 -140 160 400
Deposits and Other Additions|||There was 1 Deposit totaling $1,200.00.
Date|Amount|Description
03/14|1,200.00|Direct Deposit - Badger
Banking/Debit Card Withdrawals and Purchases|||There were 1 other
Date|Amount|Description|deductions totaling $4.50.
03/13|4.50|1234 Debit Card Purchase Moth
Online and Electronic Banking Deductions
Date|Amount|Description
03/13|3.00|Web Pmt Luna
Daily Balance Detail
@ 40 -140 180 -280
Date|Balance|Date|Balance
03/13|92.50|03/14|1,292.50""",
    ),
    "accounts that open on a balance forward": (
        "-4.50 0.42 1200.00",
        """@ 40 90 -430 -530
Statement Period 03/01/25 thru 03/31/25
Date|Description|Amount|Balance
03/01|Balance Forward||500.00
03/31|Dividend|0.42|500.42
03/31|Ending Balance||500.42
Date|Description|Amount|Balance
03/01|Balance Forward||100.00
03/13|MOTH|4.50-|95.50
03/14|BADGER|1,200.00|1,295.50
03/31|Ending Balance||1,295.50""",
    ),
    "a balance forward in each currency": (
        "-20.00 -4.50 1200.00",
        """@ 40 110 -390 -470 -560
Heron Account||Account No. 120-000042-7
Date|Description|Withdrawal|Deposit|Balance
|Balance Brought Forward|||SGD 100.00
13/03/2025|MOTH|4.50||95.50
14/03/2025|BADGER||1,200.00|1,295.50
|Total Balance Carried Forward in SGD:|4.50|1,200.00|1,295.50
|Balance Brought Forward|||USD 50.00
17/03/2025|LUNA|20.00||30.00
|Total Balance Carried Forward in USD:|20.00|0.00|30.00""",
    ),
    "centred titles, and a day away from its month": (
        "-160.00 -4.50 1200.00",
        """@ 40 -68 80 260 -560
Period: Mar 1, 2025 through Mar 31, 2025
Beginning Balance||||100.00
Ending Balance||||1,135.50
|||DEPOSITS & CREDITS
Mar|4|Badger||1,200.00
|||WITHDRAWALS
Mar|3|Moth||4.50
|||CHECKS
@ 40 110 -240 320 390 -560
Date|Check No.|Amount|Date|Check No.|Amount
03/17|1001|160.00""",
    ),
    "titles that carry their totals": (
        "-160.00 -4.50 1200.00",
        """@ 40 -190 220 -560
Period: 3/1/2025 - 3/31/2025
Beginning Balance|$100.00
Ending Balance|$1,135.50
Check|||1 check totaling $160.00
* marks a gap in the sequence of numbers
@ 40 100 -220 -560
Number|Date Paid|Amount
1001 i|03/17|160.00
@ 40 -190 220 -560
Withdrawals|||1 item totaling $4.50
Date|Amount|Description
03/13|4.50|MOTH
Deposits|||1 item totaling $1,200.00
Date|Amount|Description
03/14|1,200.00|BADGER""",
    ),
    "value date alone, and labels over the currency": (
        "-4.50 1200.00",
        """@ 40 300 -450 -560
Kontoauszug vom 01.03.2025 bis 31.03.2025
|Alter Saldo
|EUR||+ 100,00

Angaben|Valuta|Soll|Haben
Motte|13.03|4,50-
Dachs|14.03||1.200,00

|Neuer Saldo
|EUR||+ 1.295,50""",
    ),
    "a day's two totals head its rows": (
        "-160.00 -4.50 1200.00",
        """@ 40 120 -560
01/03/2025 a 31/03/2025
|Saldo inicial|100,00
|Saldo final|1.135,50
13 MAR 2025|Total de saídas|- 4,50
|Mariposa|4,50
14 MAR 2025|Total de entradas|+ 1.200,00
|Texugo|1.200,00
|Total de saídas|- 160,00
|Luna|160,00""",
    ),
    "rupees drawn as a letter": (
        "-387.00 2000.00",
        """@ 40 140 -530
Credit Card Statement|21 Mar 2025 - 20 Apr 2025
Previous statement dues||C2,000.00
Total amount due||C387.00
Date|Description|Amount
21/03/2025|HERON|+ C 2,000.00
23/03/2025|MOTH|C 387.00""",
    ),
    "a row and a day that run on overleaf": (
        "-160.00 -4.50 -3.00 1200.00",
        """@ 40 95 -400 -480 -560
Date|Description|Debit|Credit|Balance
01/03/25|Opening balance|||100.00
13/03/25|MOTH|4.50||95.50
14/03/25|BADGER
---
Date|Description|Debit|Credit|Balance
|PAYROLL||1,200.00|1,295.50
17/03/25|LUNA|160.00||1,135.50
---
Date|Description|Debit|Credit|Balance
|OTTER|3.00||1,132.50
20/03/25|Closing balance|||1,132.50""",
    ),
    "summary box left of the table": (
        "-160.00 -4.50 1200.00",
        """@ 30 -170 200 250 -560
Heron Credit Card||Feb 21, 2025 - Mar 20, 2025
Previous balance|$1,200.00|Date|Description|Amount
Payments|-$1,200.00|03/13|MOTH|$4.50
Purchases|$164.50|03/14|PAYMENT THANK YOU|-$1,200.00
New balance|$164.50|03/15|LUNA|$160.00""",
    ),
    "rows that run on in the other half": (
        "-160.00 -12.00 -4.50 1200.00",
        """@ 40 80 -280 310 350 -560
Heron credit card statement 20 March 2025
Your previous balance||£1,200.00|18 Mar|Otter|£12.00
Payments towards your account||£1,200.00|Your new balance||£176.50
14 Mar|Payment By Direct Debit|£1,200.00
How you've used your card||£176.50
13 Mar|Moth|£4.50
15 Mar|Luna|£160.00""",
    ),
    "signs in a column of their own": (
        "-9.00 -4.50 1200.00",
        """@ 40 200 490 -560
Tarjeta de crédito|Periodo: 21-feb-2025 al 20-mar-2025
Saldo anterior|||$1,200.00
Saldo al corte|||$13.50
Fecha|Descripción||Monto
13-mar-2025|POLILLA|+|$4.50
13-mar-2025|LUNA|+|$9.00
14-mar-2025|SU ABONO GRACIAS|-|$1,200.00""",
    ),
    "a summary written as a sum": (
        "-4.50 1200.00",
        """@ 40 140 240 340
Heron credit card statement|||Statement date 20 March 2025
Previous Balance|New Credits|New Debits|Closing Balance
£1,200.00 -|£1,200.00 +|£4.50 =|£4.50
@ 40 135 -560
Date|Details|Amount
Mar 13|MOTH|4.50
Mar 14|HERON|1,200.00 CR""",
    ),
    "each date on a line of its own": (
        "-160.00 -4.50 1200.00",
        """@ 40 -560
Account statement 1 March 2025 - 31 March 2025
Opening balance|€100.00
Closing balance|€1,135.50
Thursday, 13 March 2025
Moth Cafe|-€4.50
Friday, 14 March 2025
Badger|+€1,200.00
Luna|-€160.00""",
    ),
    "no header, and a debit before any credit": (
        "-4.50 0.42 1200.00",
        """@ 40 135 -410 -490 -560
1 MAR 2025 TO 31 MAR 2025
|BALANCE B/F|||100.00
13 MAR|MOTH|4.50||95.50
14 MAR|SALARY||1,200.00|1,295.50
31 MAR|INTEREST||0.42|1,295.92
|BALANCE C/F|||1,295.92
|Total|4.50|1,200.42""",
    ),
    "year wraps": (
        "-4.50 1200.00",
        """@ 40 100 -380 -470 -560
Account Statement from 1 Mar 2025 to 31 Mar 2025
Balance as on 1 Mar 2025 : 100.00
Txn Date|Description|Debit|Credit|Balance
13-03-|TO TRANSFER|4.50||95.50
2025|MOTH
14-03-|BY TRANSFER||1,200.00|1,295.50
2025|BADGER""",
    ),
}


def sketched(sketch):
    document, font = pymupdf.open(), pymupdf.Font("helv")
    columns = []
    for text in sketch.split("\n---\n"):
        page = document.new_page()
        writer = pymupdf.TextWriter(page.rect)
        for at, line in enumerate(text.split("\n")):
            if line.startswith("@"):
                columns = [int(place) for place in line.split()[1:]]
                continue
            for x, cell in zip(columns, map(str.strip, line.split("|")), strict=False):
                writer.append((x if x > 0 else -x - font.text_length(cell, 8), 50 + 11 * at), cell, font, 8)
        writer.write_text(page)
    return document.tobytes()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_is_read_and_ties(layout):
    amounts, sketch = LAYOUTS[layout]
    reading = read(sketched(sketch), layout)
    found = sorted(row.amount for statement in reading.statements for row in statement.rows)
    assert found == [Decimal(amount) for amount in amounts.split()]
    assert objection(reading) is None


def days(sketch):
    return [row.date.isoformat() for row in read(sketched(sketch), "sketch").statements[0].rows]


MONTH = """@ 40 80 -420 -490 -560
Statement period {} to 20 Mar 2025
Date|Description|Paid out|Paid in|Balance
|Opening balance|||100.00
{}|MOTH|4.50||95.50
{}|BADGER||1,200.00|1,295.50
{}|LUNA|160.00||1,135.50"""


@pytest.mark.parametrize("printed", [("25", "03", "15"), ("02 25", "03 03", "03 15")])
def test_bare_numbers_under_a_date_heading_are_dates(printed):
    assert days(MONTH.format("21 Feb 2025", *printed)) == ["2025-02-25", "2025-03-03", "2025-03-15"]


@pytest.mark.parametrize(
    "printed",
    [("21 Jan 2025", "25", "03", "15"), ("20 Feb 2025", "20", "03", "15"), ("21 Feb 2025", "19", "25", "15")],
    ids=["two months", "a day that falls twice", "a day before the period"],
)
def test_a_day_is_not_given_a_month_by_guessing(printed):
    with pytest.raises(Usage, match="no transactions"):
        days(MONTH.format(*printed))


def test_a_row_keeps_its_date_across_a_page():
    sketch = LAYOUTS["a row and a day that run on overleaf"][1]
    assert days(sketch) == ["2025-03-13", "2025-03-14", "2025-03-17", "2025-03-17"]


def test_a_foreign_amount_under_a_row_does_not_name_the_accounts_currency():
    sketch = """@ 40 120 -560
Toronto ON M5J 0A0
Heron Credit Card|Feb 21, 2025 - Mar 20, 2025
Previous Balance||$0.00
New Balance||$160.00
Date|Description|Amount
Mar 15|LUNA|$160.00
|Foreign Currency-USD 110.00 Exchange rate-1.454545"""
    assert read(sketched(sketch), "sketch").statements[0].currency == "CAD"


PART_TIES = {
    "one account of two": """@ 40 90 -560
Statement Period 03/01/25 thru 03/31/25
Checking Account Number 1000042
Beginning Balance||100.00
Ending Balance||95.50
Date|Description|Amount
03/13|MOTH|-4.50
Savings Account Number 1000077
Beginning Balance||500.00
Ending Balance||600.42
Date|Description|Amount
03/31|Interest|0.42""",
    "a subtotal, on a card paid in full": """@ 40 90 -560
Heron Credit Card|Feb 21, 2025 - Mar 20, 2025
Previous balance||$1,200.00
Total balance||$176.84
Payments
Date|Description|Amount
Mar 14|PAYMENT THANK YOU|1,200.00
Interest charged
Date|Description|Amount
Mar 20|INTEREST|12.34
Total interest||$12.34
Purchases
Date|Description|Amount
Mar 13|MOTH|164.53
Total purchases||$164.50""",
    "one column of two": """@ 40 100 -490 -560
Tarjeta de crédito, cierre 20 Mar 2025
|Saldo anterior|1.200,00|0,00
05-03-25|SU PAGO|-1.200,00
13-03-25|POLILLA|45,00
14-03-25|NUTRIA|5,00
15-03-25|LUNA||10,00
|Total a pagar|50,00|10,00""",
}


@pytest.mark.parametrize("case", PART_TIES)
def test_a_part_that_ties_does_not_prove_the_page(case):
    assert objection(read(sketched(PART_TIES[case]), case))
