"""config, status, check, and what every command shares."""

import os
import stat

import pytest

from oled_bean.store.model import Directive
from tests.support import Oled, day


def test_status_without_a_config_creates_nothing(bare, home):
    assert bare().row["configured"] is False
    assert list(home.iterdir()) == []
    assert "oled config --init" in bare("check", code=3).error["hint"]


def test_init_assumes_no_country_and_happens_once(bare):
    row = bare("config", "--init").row
    assert (row["country"], row["displayCurrency"], os.path.isabs(row["ledgerPath"])) == (None, None, True)
    assert (bare.errors(), bare("check").summary["ok"]) == ([], True)
    bare("config", "--init", code=6)


def test_a_folder_that_cannot_be_made_is_not_saved(oled, tmp_path):
    (tmp_path / "file").touch()
    before = oled.config.values
    oled("config", "--data-dir", tmp_path / "file" / "statements", code=3)
    assert oled.config.values == before


def test_a_currencys_name_is_not_taken_for_its_code(bare):
    assert "ISO 4217" in bare("config", "--init", "--currency", "dollars", code=6).error["message"]
    assert not bare.config_path.parent.exists()
    bare("config", "--init")
    bare("config", "--currency", "btc", code=6)
    bare.append("2020-01-01 commodity BTC\n")
    assert bare("config", "--currency", "btc").row["displayCurrency"] == "BTC"


def test_a_country_sets_what_is_unset(bare):
    row = bare("config", "--country", "th").row
    assert (row["displayLocale"], row["displayCurrency"]) == ("th-TH", "THB")
    assert bare("config", "--country", "JP").row["displayCurrency"] == "THB"
    bare("config", "--country", "Narnia", code=2)


def test_files_are_private_and_keys_show_as_fingerprints(oled):
    result = oled("config", "--ocr-api-key", "sk-very-secret")
    assert "sk-very-secret" not in result.stdout
    assert result.row["ocrApiKey"]["fingerprint"].startswith("sha256:")
    modes = [
        stat.S_IMODE(path.stat().st_mode) for path in (oled.config_path, oled.main, oled.config.index_path, oled.folder)
    ]
    assert modes == [0o600, 0o600, 0o600, 0o700]


def test_two_configs_in_one_folder_are_two_ledgers(tmp_path):
    one, other = (Oled(tmp_path / name)("config", "--init").row for name in ("config.json", "work.json"))
    assert all(one[key] != other[key] for key in ("ledgerPath", "dbPath", "dataDir"))


def test_a_file_that_is_not_our_index_is_never_overwritten(oled, tmp_path):
    (tmp_path / "thesis.db").write_bytes(b"three years of work" * 100)
    oled("config", "--db", tmp_path / "thesis.db", code=3)
    assert (tmp_path / "thesis.db").read_bytes() == b"three years of work" * 100
    assert oled("status").row["db"]["reachable"]


def test_a_later_format_is_refused(oled):
    oled.main.write_text(oled.main.read_text().replace('"oled-format" 1', '"oled-format" 2'))
    assert "format 2" in oled("questions", "list", code=3).error["message"]


def test_check_names_the_file_and_line(oled):
    oled.append("2026-01-01 balance Assets:Nowhere 1 USD\n", "accounts.beancount")
    row = oled("check", code=6).rows[0]
    assert (row["file"], row["line"]) == (str(oled.folder / "accounts.beancount"), 3)


@pytest.mark.parametrize("words", [["nonsense"], ["ingest"], ["status", "--nonsense"], ["log", "--limit", "many"]])
def test_misuse_exits_2_with_a_hint(oled, words):
    result = oled(*words, code=2)
    assert (result.stdout, result.error["code"], bool(result.error["hint"])) == ("", "E_USAGE", True)


def test_a_read_never_imports_beancount(oled):
    imports = oled.process("status", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "sqlite3" in imports
    assert "beancount" not in imports


def test_a_folder_stands_for_its_config(oled):
    assert oled("status", "--config", oled.config_path.parent).row["configured"]


def test_a_name_that_two_accounts_answer_to_is_refused(oled):
    oled.append('1970-01-01 open Expenses:Travel\n1970-01-01 open Assets:Savings\n  name: "Travel"\n')
    assert "Assets:Savings or Expenses:Travel" in oled("accounts", "show", "travel", code=6).error["message"]


@pytest.mark.parametrize("typed", ["Shoping", "Expenses:Shoping"])
def test_a_misspelt_account_gets_a_suggestion(oled, typed):
    oled("accounts", "create", "--id", "Expenses:Shopping")
    assert oled("accounts", "show", typed, code=5).error["hint"] == "did you mean Expenses:Shopping?"


@pytest.mark.parametrize("words", [["help"], ["help", "accounts"], ["help", "accounts", "create"], ["version"]])
def test_help_and_version_are_words_too(bare, words):
    assert bare(*words, json=False).stdout == bare(*words[1:], f"--{words[0]}", json=False).stdout != ""


def test_the_log_never_shows_half_a_name(oled):
    oled("config", "--user-name", "Zoë Quillfeather")
    with oled.books() as books, books.store.change("x" * 90 + " Quillfeather") as change:
        change.add(Directive("open", day("2026-01-01"), "Assets:Cash"))
    assert oled("log").rows[0]["message"] == "x" * 90
