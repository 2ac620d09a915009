import http.server
import json
import os
import shutil
import subprocess
import sys
import threading
from collections import Counter

import pexpect
import pytest

from oled_bean import datasets


def checks(result):
    return {check["name"]: check for check in result.row["checks"]}


def test_notes_are_kept_in_the_ledger(oled):
    first = oled("notes", "add", "--content", 'Rent is "due"\non the 3rd').row
    assert oled("notes", "add", "--content", first["content"]).row == first
    second = oled("notes", "add", "--content", "Tips are dining", "--category", "rule").row
    assert (first["id"], first["category"], second["id"]) == (1, "fact", 2)
    assert oled("notes", "list").rows == [second, first]
    oled("notes", "add", "--content", " ", code=6)
    oled("notes", "rm", 1, code=4)
    assert oled("notes", "rm", 1, "--yes").lines == [first, {"type": "summary", "removed": 1}]
    oled("notes", "rm", 1, "--yes", code=5)
    assert (oled("status").row["counts"]["notes"], oled.errors()) == (1, [])


def test_a_removed_notes_id_never_goes_to_another_note(oled):
    for expected, content in enumerate(("Rent is due", "Tips are dining", "Gifts are private"), 1):
        assert oled("notes", "add", "--content", content).row["id"] == expected
        oled("notes", "rm", expected, "--yes")
    oled("notes", "add", "--content", "This one stays")
    oled("notes", "rm", 3, "--yes", code=5)
    assert [row["id"] for row in oled("notes", "list").rows] == [4]
    assert (oled("status").row["counts"]["notes"], oled.errors()) == (1, [])
    assert oled.text().count("oled-removed-note") == 1 and "Gifts" not in oled.text()


def test_doctor_says_what_is_missing_and_creates_nothing(bare):
    result = bare("doctor", code=3)
    assert " ".join(checks(result)) == (
        "config_exists config_readable db_open data_dir_writable mupdf_loads schema_tables_present"
        " skill_pack ocr_endpoint git ledger_readable local_ocr"
    )
    assert "oled config --init" in checks(result)["config_exists"]["detail"]
    assert not result.stderr
    assert not bare.config_path.parent.exists()


def test_doctor_fails_only_for_what_stops_every_command(oled, monkeypatch):
    assert checks(oled("doctor"))["git"]["ok"]
    monkeypatch.setenv("PATH", "")
    assert not checks(oled("doctor"))["git"]["ok"]
    oled.append('2026-01-01 * "Broken\n  Assets:Cash 1 USD\n')
    assert "main.beancount" in checks(oled("doctor", code=3))["ledger_readable"]["detail"]
    oled.config_path.write_text("{")
    assert not checks(oled("doctor", code=3))["config_readable"]["ok"]


def test_doctor_asks_the_ocr_endpoint_for_its_models(oled):
    class Models(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"data": [{"id": "typhoon-ocr1.5-2b"}]}).encode())

        def log_message(self, *_):
            pass

    with http.server.HTTPServer(("127.0.0.1", 0), Models) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        oled("config", "--ocr-base-url", f"http://127.0.0.1:{server.server_port}/v1")
        assert checks(oled("doctor"))["ocr_endpoint"] == {
            "name": "ocr_endpoint",
            "ok": True,
            "detail": "typhoon-ocr1.5-2b",
        }
        oled("config", "--ocr-model", "other")
        assert not checks(oled("doctor"))["ocr_endpoint"]["ok"]
        server.shutdown()


def test_open_hands_the_data_folder_to_the_file_manager(oled, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "spawn_error" in oled("open").row
    for name in ("xdg-open", "open"):
        (tmp_path / name).write_text(f'#!/bin/sh\nprintf %s "$1" > "{tmp_path}/seen"\n')
        (tmp_path / name).chmod(0o700)
    assert oled("open").row == {"path": (tmp_path / "seen").read_text()} == {"path": str(oled.config.data_dir)}


def test_datasets_need_no_ledger(bare):
    assert [row["name"] for row in bare("datasets").rows] == ["institutions", "defaults", "noise"]
    everything = bare("datasets", "institutions").rows
    assert min(Counter(row["country"] for row in everything).values()) > 40
    assert len({(row["country"], row["code"]) for row in everything}) == len(everything)
    assert {row["kind"] for row in everything} == set(datasets.KINDS)
    banks = bare("datasets", "institutions", "--country", "th", "--kind", "bank").rows
    assert {(row["country"], row["kind"]) for row in banks} == {("TH", "bank")}
    assert bare("datasets", "defaults", "--country", "JP").row == {
        "locale": "ja-JP",
        "currency": "JPY",
        "country": "JP",
    }
    assert {"token": "bkk", "country": "TH"} in bare("datasets", "noise").rows
    bare("datasets", "nothing", code=5)
    bare("datasets", "noise", "--kind", "bank", code=2)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("JPMorgan Chase Bank, N.A.", "Chase"),
        ("Questions? Visit www.wellsfargo.com", "Wells Fargo"),
        ("บมจ.ธนาคารกสิกรไทย สาขาสีลม", "KBank"),
        ("株式会社三菱ＵＦＪ銀行", "MUFG"),
        ("PayPay銀行 普通預金", "PayPay Bank"),
        ("Industrial and Commercial Bank of China", "ICBC"),
        ("中国工商银行借记卡明细", "ICBC"),
        ("First Citizens Bank", "First Citizens"),
        ("Purchase: discover our regions, citizens", None),
        ("Campus Bank", None),
    ],
)
def test_an_institution_is_found_by_its_name_in_any_script(text, name):
    found = datasets.find_institution(text)
    assert (found and found.name) == name


@pytest.fixture
def shell_environment(home_books, tmp_path):
    """With `oled` on the path, and a statement in the working folder."""
    (tmp_path / "oled").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m oled_bean "$@"\n')
    (tmp_path / "oled").chmod(0o700)
    (tmp_path / "march.pdf").touch()
    return {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "TERM": "dumb"}


COMPLETIONS = {
    "transa\trec\t--set-a\tExpenses:Food:D\t": "transactions recategorize --set-account Expenses:Food:Dining",
    "--json accounts list --type li\t--no-c\t": "--json accounts list --type liability --no-color",
    "ingest run mar\t": "ingest run march.pdf",
}


@pytest.mark.parametrize("shell", ["bash --norc", "zsh -f"])
def test_tab_completes_in_a_real_shell(home_books, shell_environment, tmp_path, shell):
    name = shell.split()[0]
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    (tmp_path / "script").write_text(home_books("completion", name, json=False).stdout)
    child = pexpect.spawn(shell, env=shell_environment, cwd=tmp_path, encoding="utf-8", dimensions=(24, 200))
    child.sendline("""source ./script; oled() { [[ $* == *10000* ]] && command oled "$@" || echo "<$*>"; }""")
    for keys, expected in COMPLETIONS.items():
        child.sendline(f"oled {keys}")
        child.expect_exact(f"<{expected}>")
    child.close()


@pytest.mark.skipif(not shutil.which("fish"), reason="fish is not installed")
def test_fish_completes(home_books, shell_environment, tmp_path):
    (tmp_path / "script").write_text(home_books("completion", "fish", json=False).stdout)
    lines = ["transa", "transactions rec", "accounts show Expenses:Food:D", "accounts list --type li", "ingest run mar"]
    script = "source script; " + "; ".join(f"complete -C 'oled {line}'" for line in lines)
    offered = subprocess.check_output(["fish", "-c", script], env=shell_environment, cwd=tmp_path, text=True)
    words = [line.split("\t")[0] for line in offered.splitlines()]
    assert words == ["transactions", "recategorize", "Expenses:Food:Dining", "liability", "march.pdf"]
