"""What could reach a model is masked; dates, amounts and ids are not."""

import json
import re

import pytest

from oled_bean.redact import Redactor, is_masked, shortened


@pytest.fixture
def redactor(oled):
    oled("config", "--user-name", "Zoë Quillfeather")
    context = "## Family\n- Orrin Vask (husband)\n- สมหญิง (mother)\n- May (daughter)\n- ヤマダ タロウ (uncle)\n"
    context += "\n## Income\n- works at Northwind Labs since May\n- Employer: Acme Corp\n"
    oled.config.context_path.write_text(context, encoding="utf-8")
    return Redactor(oled.config).knowing(
        ["MR TOBIAS J WRENLEY", "14 Alder Row", "Portland, OR 97201", "Flat 4, 18 Larch Road"]
    )


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("ZOE QUILLFEATHER paid", "[USER] paid"),
        ("QUILLFEATHER, ZOË", "[USER]"),
        ("zoe_quillfeather_march.pdf", "[USER]_march.pdf"),
        ("to z quillfeather; thanks zoe", "to [USER]; thanks [USER_FIRST]"),
        ("Zelle to ORRIN", "Zelle to [PARTNER]"),
        ("โอนให้สมหญิงแล้ว", "โอนให้[PARTNER]แล้ว"),
        ("NORTHWIND LABS PAYROLL", "[EMPLOYER] PAYROLL"),
        ("Tobias Wrenley\n14 ALDER ROW\nPortland OR 97201", "[USER]\n[ADDRESS]\n[ADDRESS]"),
        ("mail a.b+c@example.org now", "mail [EMAIL] now"),
        ("DE89 3704 0044 0532 0130 00 12.50", "[IBAN 3000] 12.50"),
        ("NL91ABNA0417164300", "[IBAN 4300]"),
        ("3782 822463 10005", "[CARD 0005]"),
        ("378282246310005", "[CARD 0005]"),
        ("4111-1111-1111-1111 on 2026-03-04", "[CARD 1111] on 2026-03-04"),
        ("411111******1234", "[CARD 1234]"),
        ("call (503) 555-0142 or +44 20 7946 0958 or 0812345678", "call [PHONE] or [PHONE] or [PHONE]"),
        ("1-1037-00123-45-6 and 078-05-1120", "[NATID] and [NATID]"),
        ("Account No: 123 4567", "Account No: [ACCT 4567]"),
        ("to 000123456789, 123-4-56789-0 and 31926819", "to [ACCT 6789], [ACCT 7890] and [ACCT 6819]"),
        ("2026-01-02,4111111111111111,12.50", "2026-01-02,[CARD 1111],12.50"),
        ("12.50,000123456789,2026-01-02 x,555-123-4567", "12.50,[ACCT 6789],2026-01-02 x,[PHONE]"),
        ("4111111111111111.2026-01.pdf REF m:4111111111111111", "[CARD 1111].2026-01.pdf REF m:[CARD 1111]"),
        ("4111\xa01111\xa01111\xa01111, 4111  1111  1111  1111, 4111.1111.1111.1111", ", ".join(["[CARD 1111]"] * 3)),
        ("6222 0212 3456 7890 123", "[CARD 0123]"),
        ("tel 503 555 0142, tel 138 0013 8000", "tel [PHONE], tel [PHONE]"),
        ('  number: "1234567"', '  number: "[ACCT 4567]"'),
        ("ＯＲＲＩＮ　ＶＡＳＫ ﾌﾘｺﾐ ﾔﾏﾀﾞ ﾀﾛｳ", "[PARTNER] ﾌﾘｺﾐ [PARTNER]"),
        ("Zoe\u0308 paid", "[USER_FIRST] paid"),
        ("Acme Payroll", "[EMPLOYER] Payroll"),
        ("05 May 2026 ZELLE TO MAY 50.00", "05 May 2026 ZELLE TO [PARTNER] 50.00"),
        ("documents/2026-01-09.123456789012.pdf", "documents/2026-01-09.[ACCT 9012].pdf"),
        ("\0Zoe\0 tx:1 4111111111111111\0", "\0[USER_FIRST]\0 tx:1 [CARD 1111]\0"),
        ("GIFT FOR TOBIAS", "GIFT FOR [USER]"),
        ("COUNCIL TAX 18 LARCH ROAD", "COUNCIL TAX [ADDRESS]"),
        (
            "Account,1234567890\nDate,Text,Debit,Balance\n2026-01-13,SEWA 31926819,12500000,,12500000\n",
            "Account,[ACCT 7890]\nDate,Text,Debit,Balance\n2026-01-13,SEWA [ACCT 6819],12500000,,12500000\n",
        ),
        ("Date,To,Amount\n\n2026-01-13,31926819,-5.00\n", "Date,To,Amount\n\n2026-01-13,[ACCT 6819],-5.00\n"),
        ("ZoeSavings2026.pdf, GiftForOrrin", "[USER_FIRST]Savings2026.pdf, GiftFor[PARTNER]"),
        ("2026-01-02 MAY", "2026-01-02 [PARTNER]"),
    ],
)
def test_masks(redactor, text, masked):
    assert redactor.text(text) == masked
    assert is_masked(masked)
    assert redactor.text(masked) == masked


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04 04-03-2026 20260304 04.03.2026 2026-03-01-2026-03-31 2025-2026 2026-03-04T09:00:00.000Z",
        "1234567890.12 -12345678.00 1,234,567,890 1.234.567,89 +1234.56 10 662,91 0.123456789012",
        "-15000000 IDR 25000000 VND ₩120000000",
        "tx:1234567890123456 sf-123456789012 cn:123456789012 Assets:Bank:Giro-12345678",
        "Zoetrope Cinema, SQ *MOTH CAFE 0442, card ending 4417",
        "03/04 1000 2000.00 3000.00",
        "May 5, 2026; 12-May-26; 12MAY; 3. May; May 2026",
        "1792-01-01 9999-12-31T00:00:00.000Z '2026-13-04' 01022026",
        "01.02.26 12.30",
        "-20.000000000000000000000000 EUR",
        "Date  Text  Debit  Balance\n\n13/01  SEWA      12500000    112500000\n",
        "02/01 0123 456",
        "IDR 15000000; Rp 15000000; +12 345 678; 1,08345678",
        "  Assets:Bank  15000000 THB",
    ],
)
def test_spares(redactor, text):
    assert redactor.text(text) == text


def test_output_is_masked_unless_asked_and_the_ledger_stays_verbatim(oled, redactor):
    path = oled.config.data_dir / "zoe quillfeather.csv"
    path.write_text("Date,Description,Amount\n2026-03-14,ZORBLAX ZOE QUILLFEATHER 4111111111111111,-5.00\n")
    commands = [["read", path], ["run", "--dry-run"], ["run"], ["run", path.with_suffix(".pdf")]]
    for words in [*(["ingest", *rest] for rest in commands), ["questions", "list"], ["log"], ["status"]]:
        for as_json in (True, False):
            result = oled(*words, code=None, json=as_json)
            shown = (result.stdout + result.stderr).casefold()
            assert "quillfeather" not in shown and "4111111111111111" not in shown, words
    assert "QUILLFEATHER 4111111111111111" in oled.text()
    assert "QUILLFEATHER 4111111111111111" in oled("ingest", "read", path, "--no-redact").stdout


def test_a_title_is_not_taken_for_the_first_name(oled):
    oled("config", "--user-name", "Dr. Zoë Quillfeather Jr.")
    assert Redactor(oled.config).text("Dr Pepper for Zoe; Quillfeather") == "Dr Pepper for [USER_FIRST]; [USER_LAST]"


def test_free_metadata_is_masked_whatever_its_keys_and_stays_json(oled, redactor):
    metadata = json.dumps({"card": 4111111111111111, "customer_id": "4111111111111111", "Orrin Vask": 1, "limit": 5000})
    oled("accounts", "create", "--id", "Assets:Bank", "--metadata", metadata)
    main = oled.config.ledger_path
    main.write_text(main.read_text() + '\n2020-01-01 open Assets:Old\n  customer_id: "4111111111111111"\n')
    for words in (
        ["accounts", "update", "Assets:Bank", "--points", "1"],
        ["query", "SELECT open_meta(account) FROM #accounts"],
        ["accounts", "show", "Assets:Bank"],
    ):
        shown = oled(*words).stdout
        assert "4111111111111111" not in shown and "Orrin" not in shown, words
    assert json.loads(json.loads(shown)["metadata_json"])["limit"] == 5000


def test_a_masked_value_is_never_stored(oled, redactor, tmp_path):
    oled("accounts", "create", "--id", "usd:asset:bank", "--metadata", '{"iban": "NL91ABNA0417164300"}')
    oled("accounts", "create", "--id", "Expenses:Gifts")
    lines = [{"account_code": a, "side": s, "amount": 5} for a, s in (("Gifts", "debit"), ("Assets:Bank", "credit"))]
    journal = tmp_path / "journal.json"
    journal.write_text(json.dumps({"date": "2026-01-05", "description": "[USER]", "currency": "USD", "lines": lines}))
    before = oled.text(), oled.config.values
    for words in (
        ["config", "--user-name", "[USER]"],
        ["accounts", "update", "Assets:Bank", "--metadata", '{"iban": "[IBAN 4300]"}'],
        ["notes", "add", "--content", "[PARTNER] pays the rent"],
        ["merchants", "upsert", "--name", "Zelle", "--alias", "ZELLE TO [USER]"],
        ["questions", "answer", "cn:0123456789ab", "--answer", "a gift from [PARTNER]"],
        ["budget", "cost", "5", "for [USER]"],
        ["gate", "ask", "write to [EMAIL]?"],
        ["journal", "post", "--input", journal],
    ):
        assert "masked value" in oled(*words, code=6).stderr, words
    assert (oled.text(), oled.config.values) == before


def test_accounts_under_renamed_roots_come_back_whole(bare, tmp_path):
    main = tmp_path / "old" / "main.beancount"
    main.parent.mkdir()
    main.write_text('option "name_assets" "Aktiva"\n2020-01-01 open Aktiva:Max:Giro-12345678\n')
    bare("config", "--init", "--ledger", main, "--user-name", "Max Muster")
    account = bare("query", "SELECT account FROM #accounts").row["account"]
    assert re.fullmatch(r"Aktiva:USER_\w{5}:Giro-12345678", account)
    assert bare("accounts", "show", account, "--no-redact").row["id"] == "Aktiva:Max:Giro-12345678"


@pytest.mark.parametrize(
    "target",
    [
        "substr(narration, 0, 14)",
        "substr(upper(narration), 10, 30) + '…'",
        "'…' + substr(narration, 30, 40)",
        "subst('E', '3', narration)",
        "splitcomp(narration, 'F', 0)",
        "splitcomp(narration, ' ', 7)",
        "grep('QUILL.', narration)",
        "max(substr(narration, 0, 20))",
        "substr(str(entry), 0, 9999)",
        "maxwidth(narration, 42)",
    ],
)
def test_a_query_cannot_cut_a_name_or_a_number_out_of_its_mask(oled, redactor, target):
    narration = "ZELLE TO QUILLFEATHER CARD 4111 1111 1111 9876 THANKS A LOT"
    oled.append(f'2020-01-01 open Assets:Cash\n2026-01-05 * "{narration}"\n  Assets:Cash 0 USD\n')
    shown = str(oled("query", f"SELECT {target} AS text").row["text"])
    assert "QUILL" not in shown and "111" not in shown
    assert oled("query", f"SELECT {target} AS text", "--no-redact").row["text"] != shown


def test_a_query_filters_and_groups_by_the_real_text_and_masks_its_headings(oled, redactor):
    entries = [("Orrin Vask", 1), ("Orrin Vask", 2), ("Vask Orrin", 4), ("Moth Cafe", 8)]
    oled.append("2020-01-01 open Assets:Cash\n2020-01-01 open Income:Gifts\n")
    for payee, amount in entries:
        oled.append(f'2026-01-05 * "{payee}" ""\n  Assets:Cash {amount} USD\n  Income:Gifts\n')
    where = "WHERE upper(payee) ~ 'ORRIN' AND number > 0"
    rows = oled("query", f"SELECT lower(payee) AS who, sum(number) AS got {where} GROUP BY lower(payee)").rows
    assert rows == [{"who": "[PARTNER]", "got": 3}, {"who": "[PARTNER]", "got": 4}]
    for heading, masked in (("payee", "[PARTNER]"), ("substr(payee, 0, 3)", "[PA")):
        pivot = oled("query", f"SELECT year, {heading} AS who, sum(number) {where} GROUP BY 1, 2 PIVOT BY 1, 2")
        assert pivot.row == {"year/who": 2026, masked: 3, f"{masked} #2": 4}


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("Rent for March", "Rent for March"),
        ("A long gift for Quillfeather", "A long gift for"),
        ("Paid by 4111 1111 1111 1111", "Paid by"),
        ("Invoice 12 of 2026 supplies", "Invoice 12 of 2026"),
        ("ก" * 30, "ก" * 22),
    ],
)
def test_shortening_leaves_no_half_of_a_word_or_a_number(text, short):
    assert shortened(text, 22) == short
