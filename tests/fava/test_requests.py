"""What the pages show, and which requests they refuse, under plain Fava and under `oled fava`."""

import shutil
import socket

import pytest
from fava.application import create_app

from oled_bean.fava.server import application
from tests.fava.conftest import SAMPLES

PAGES = "/ledger/extension/"
FOREIGN = [
    {"Origin": "https://example.com"},
    {"Origin": "null"},
    {"Origin": "http://localhost:8080"},
    {"Host": "example.com"},
    {"Sec-Fetch-Site": "cross-site"},
]


def plain(oled, **options):
    return create_app([oled.main], poll_watcher=True, **options).test_client()


@pytest.fixture
def answer(oled):
    oled("ingest", "run", SAMPLES / "heron-card-2026-01.pdf")
    question = next(row for row in oled("questions", "list").rows if row["kind"] == "lone_transfer")
    return {"id": question["id"], "answer": "Assets:Wallet"}


def test_an_empty_ledger_says_what_to_do(oled):
    client = plain(oled)
    for page, advice in (("Overview", "No transactions yet"), ("Review", "Nothing to review"), ("Statements", "Drop")):
        assert advice in client.get(f"{PAGES}{page}/").text


def test_the_overview_has_the_reports_figures_the_cap_and_decisions(oled):
    oled("budget", "set", "100")
    oled("gate", "ask", "<b>send it?</b>", code=4)
    oled("ingest", "run", SAMPLES)
    oled.append('2026-01-01 custom "budget" Expenses:Food "monthly" 310.00 USD\n')
    client = plain(oled)
    text = client.get(PAGES + "Overview/").text
    assert f"${oled('status').row['net_worth']['net_worth']['USD']:,}" in text
    assert f"${oled('report', '--month', '2026-03').row['expenses']['USD']:,}" in text
    assert all(part in text for part in ("$310.00", "Netflix", "over the cap", "&lt;b&gt;send it?"))
    assert "Spending, January 2026" in client.get(PAGES + "Overview/?time=2026-01").text
    assert "$310.00" not in plain(oled, incognito=True).get(PAGES + "Overview/").text


def test_the_overview_leads_with_ones_own_currency_and_says_which_filter_applies(oled):
    oled.append("2020-01-01 open Assets:Cash\n2020-01-01 open Expenses:Food\n")
    for shop, amount in (("Own Shop", "7.00 USD"), *((f"Abroad {number}", "1.00 EUR") for number in range(9))):
        oled.append(f'2026-03-04 * "{shop}" ""\n  Expenses:Food {amount}\n  Assets:Cash\n')
    client = plain(oled)
    text = client.get(PAGES + "Overview/").text
    assert (
        "Own Shop" in text and text.index("$7.00") < text.index("€9.00") and text.index(">USD<") < text.index(">EUR<")
    )
    assert "whole ledger" not in text and "whole ledger" in client.get(PAGES + "Overview/?account=Food").text


def test_a_ledger_with_no_config_works_too(oled, answer, tmp_path):
    main = shutil.copytree(oled.folder, tmp_path / "clone", ignore=shutil.ignore_patterns("*.pdf")) / "main.beancount"
    client = create_app([main], poll_watcher=True).test_client()
    assert client.post(PAGES + "Review/answer", json=answer).json["changed"] == 1
    assert "Assets:Wallet" not in oled.text()


def test_a_port_that_is_taken_is_explained(oled):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another program" in oled("fava", "--port", taken.getsockname()[1], code=3).error["message"]


def test_other_sites_are_refused(oled, answer):
    client, whole = plain(oled), application(oled.config).test_client()
    for headers in FOREIGN:
        assert client.post(PAGES + "Review/answer", json=answer, headers=headers).status_code == 403
        assert client.get(PAGES + "Overview/", headers=headers).status_code == 403
        assert whole.get("/ledger/api/source", headers=headers).status_code == 403
    assert "Assets:Wallet" not in oled.text()
    assert client.post(PAGES + "Review/answer", json=answer, headers={"Origin": "http://localhost"}).status_code == 200


def test_read_only_means_it(oled, answer):
    client = plain(oled, read_only=True)
    assert client.post(PAGES + "Review/answer", json=answer).status_code == 401
    assert "oled-file" not in client.get(PAGES + "Statements/").text


def test_the_ledgers_text_cannot_name_another_file_as_a_statement(oled, answer):
    file = oled("files", "list").row["id"]
    records = oled.folder / "files.beancount"
    records.write_text(records.read_text().replace('document: "', 'document: "../config.json" ; "'))
    assert plain(oled).get(f"{PAGES}Statements/document?file={file}").status_code == 404
