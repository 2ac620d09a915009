"""One invented month, written in each exchange format."""

import datetime
from decimal import Decimal

from oled_bean.importers.read import read
from oled_bean.importers.statement import Hints

IBAN = "NL91ABNA0417164300"
OPENING = Decimal("1000.00")
ROWS = [
    (datetime.date(2026, 3, 2), Decimal("-4.50"), "Moth Cafe"),
    (datetime.date(2026, 3, 2), Decimal("-4.50"), "Moth Cafe"),
    (datetime.date(2026, 3, 14), Decimal("2150.00"), "Salary"),
    (datetime.date(2026, 3, 27), Decimal("-81.20"), "Otter Power"),
]


def reading(text, **hints):
    return read(text.encode() if isinstance(text, str) else text, "statement", Hints(**hints))


def only(text, **hints):
    (statement,) = reading(text, **hints).statements
    return statement


def figures(rows):
    return [(row[0], row[1]) for row in rows]


def closing_of(rows, opening=OPENING):
    return opening + sum(amount for _, amount, _ in rows)


def ofx_row(amount, date="20260302", type="OTHER", name="Moth Cafe", id="1", more=""):
    return (
        f"<STMTTRN>\n<TRNTYPE>{type}\n<DTPOSTED>{date}\n<TRNAMT>{amount}\n<FITID>{id}\n<NAME>{name}\n{more}</STMTTRN>\n"
    )


def ofx_account(listed, balance="3059.80", as_of="20260331", number=IBAN, card=False, period=("20260301", "20260331")):
    tag, owner = ("CCSTMTRS", "CCACCTFROM") if card else ("STMTRS", "BANKACCTFROM")
    return (
        f"<{tag}><CURDEF>EUR<{owner}><ACCTID>{number}</{owner}>\n"
        f"<BANKTRANLIST><DTSTART>{period[0]}<DTEND>{period[1]}\n{listed}</BANKTRANLIST>\n"
        f"<LEDGERBAL><BALAMT>{balance}<DTASOF>{as_of}</LEDGERBAL>"
        f"<AVAILBAL><BALAMT>7.00<DTASOF>{as_of}</AVAILBAL></{tag}>\n"
    )


def ofx_file(*accounts):
    head = "OFXHEADER:100\nDATA:OFXSGML\n\n<OFX><SIGNONMSGSRSV1><SONRS><FI><ORG>Kestrel</FI></SONRS></SIGNONMSGSRSV1>\n"
    return f"{head}<BANKMSGSRSV1>{''.join(accounts)}</BANKMSGSRSV1></OFX>\n"


def ofx(rows=ROWS, **account):
    listed = (
        ofx_row(amount, f"{date:%Y%m%d}", name=text, id=f"{date}-{at}") for at, (date, amount, text) in enumerate(rows)
    )
    return ofx_file(ofx_account("".join(listed), **account))


def qif(rows=ROWS, type="Bank"):
    return f"!Type:{type}\n" + "".join(f"D{date:%m/%d/%Y}\nT{amount:,}\nP{text}\n^\n" for date, amount, text in rows)


def _swift(number, between=""):
    return f"{'D' if number < 0 else 'C'}{between}{abs(number)}".replace(".", ",")


def mt940(rows=ROWS, opening=OPENING, number=IBAN, dates=("260228", "260331"), ends="FF"):
    lines = "".join(f":61:{date:%y%m%d%m%d}{_swift(amount)}NTRFNONREF\n:86:{text}\n" for date, amount, text in rows)
    return (
        f":20:STMT\n:25:{number}\n:28C:3/1\n:60{ends[0]}:{_swift(opening, dates[0] + 'EUR')}\n{lines}"
        f":62{ends[1]}:{_swift(closing_of(rows, opening), dates[1] + 'EUR')}\n-\n"
    )


def _iso(number, currency):
    return f'<Amt Ccy="{currency}">{abs(number)}</Amt><CdtDbtInd>{"DBIT" if number < 0 else "CRDT"}</CdtDbtInd>'


def camt_entry(date, amount, text, status="BOOK", more="", currency="EUR"):
    return (
        f"<Ntry>{_iso(amount, currency)}<Sts>{status}</Sts><BookgDt><Dt>{date}</Dt></BookgDt>{more}"
        f"<AddtlNtryInf>{text}</AddtlNtryInf></Ntry>\n"
    )


def camt_balance(code, number, date, currency="EUR"):
    kind = f"<Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp>"
    return f"<Bal>{kind}{_iso(Decimal(number), currency)}<Dt><Dt>{date}</Dt></Dt></Bal>\n"


def camt_file(*bodies):
    reports = "".join(f"<Stmt><Acct><Id><IBAN>{IBAN}</IBAN></Id></Acct>{body}</Stmt>" for body in bodies)
    space = "urn:iso:std:iso:20022:tech:xsd:camt.053.001.08"
    return f'<?xml version="1.0"?>\n<Document xmlns="{space}"><BkToCstmrStmt>{reports}</BkToCstmrStmt></Document>\n'


def camt(rows=ROWS, more=""):
    ends = camt_balance("OPBD", OPENING, "2026-03-01") + camt_balance("CLBD", closing_of(rows), "2026-03-31")
    return camt_file(ends + camt_balance("CLAV", 7, "2026-03-31") + "".join(camt_entry(*row) for row in rows) + more)


WRITERS = {"ofx": ofx, "qif": qif, "mt940": mt940, "camt": camt}
