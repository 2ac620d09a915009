import io
import re
import zipfile
from decimal import Decimal

import pytest

from oled_bean.errors import Invalid
from tests.formats.files import ROWS, camt, camt_balance, camt_entry, camt_file, figures, only, reading
from tests.support import day

PARTIES = "<RltdPties><Dbtr><Nm>Holder</Nm></Dbtr><Cdtr><Pty><Nm>{}</Nm></Pty></Cdtr></RltdPties>"


def row(amount, more):
    (found,) = only(camt_file(camt_entry("2026-03-02", Decimal(amount), "Card", more=more))).rows
    return found


def test_a_rows_details():
    details = '<AmtDtls><InstdAmt><Amt Ccy="USD">5.00</Amt></InstdAmt></AmtDtls><RmtInf><Ustrd>Tea</Ustrd></RmtInf>'
    more = "<ValDt><DtTm>2026-03-01T23:30:00-08:00</DtTm></ValDt><AcctSvcrRef>R1</AcctSvcrRef>"
    found = row("-4.50", f"{more}<NtryDtls><TxDtls>{PARTIES.format('Moth')}{details}</TxDtls></NtryDtls>")
    assert (found.date, found.posted, found.description) == (day("2026-03-01"), day("2026-03-02"), "Moth Tea Card")
    assert (found.counterparty, found.reference, found.foreign) == ("Moth", "R1", (Decimal("-5.00"), "USD"))


def test_a_reversal_keeps_its_direction_and_its_party():
    found = row("4.50", f"<RvslInd>true</RvslInd><NtryDtls><TxDtls>{PARTIES.format('Moth')}</TxDtls></NtryDtls>")
    assert (found.amount, found.counterparty) == (Decimal("4.50"), "Moth")


def test_a_batch_is_one_row():
    parts = "".join(f'<TxDtls><Amt Ccy="EUR">5.00</Amt>{PARTIES.format(name)}</TxDtls>' for name in ("Moth", "Otter"))
    found = row("-10.00", f"<NtryDtls>{parts}</NtryDtls>")
    assert (found.amount, found.description, found.counterparty) == (-10, "Moth Otter Card", None)


@pytest.mark.parametrize("status", ["PDNG", "<Cd>PDNG</Cd>", "INFO"])
def test_entries_not_booked_are_counted(status):
    statement = only(camt(more=camt_entry("2026-03-31", Decimal(-9), "Later", status)))
    assert (figures(statement.rows), statement.pending, statement.proof) == (figures(ROWS), 1, "tied")


def test_each_currency_is_a_statement():
    dollars = camt_balance("PRCD", 0, "2026-02-28", "USD") + camt_balance("CLBD", -9, "2026-03-31", "USD")
    found = reading(camt(more=dollars + camt_entry("2026-03-05", Decimal(-9), "Fee", currency="USD"))).statements
    assert [(item.currency, item.proof) for item in found] == [("EUR", "tied"), ("USD", "tied")]


def test_prefixed_tags_and_reports_read_alike():
    prefixed = re.sub(r"<(/?)(?=[A-Z])", r"<\1c:", camt()).replace("xmlns=", "xmlns:c=")
    report = camt().replace("BkToCstmrStmt", "BkToCstmrAcctRpt").replace("Stmt>", "Rpt>")
    assert only(prefixed) == only(report) == only(camt())


def test_entities_are_refused():
    with pytest.raises(Invalid, match="declares entities"):
        reading(camt().replace("\n", '\n<!DOCTYPE Document [<!ENTITY a "b">]>', 1))


def test_an_archive_of_daily_files_is_one_statement():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, date, opening in (("a.xml", "2026-03-03", 5), ("b.xml", "2026-03-02", 0)):
            ends = camt_balance("OPBD", opening, date) + camt_balance("CLBD", opening + 5, date)
            archive.writestr(name, camt_file(ends + camt_entry(date, Decimal(5), "Gift")))
    statement = only(packed.getvalue())
    assert (len(statement.rows), statement.opening, statement.closing, statement.proof) == (2, 0, 10, "tied")
