import datetime
import io
import random
import subprocess
from decimal import Decimal

import beanquery
import pytest
from beancount import loader
from beancount.scripts import example

from oled_bean import config
from tests.reports.conftest import by_currency, nonzero
from tests.reports.test_periods_and_formats import on_terminal
from tests.support import Oled

BANK = "Assets:Checking"
OPENS = "".join(
    f"2020-01-01 open {name}\n" for name in (BANK, "Equity:Start", "Expenses:Coffee", "Expenses:Rent", "Income:Gains")
)
HISTORY = f"""
2025-01-01 pad {BANK} Equity:Start
2025-01-02 balance {BANK} 2000.00 USD

2025-11-03 * "Moth Cafe" "espresso"   ; as always
  Expenses:Coffee  4.00 USD
  {BANK}

2025-12-03 * "Moth Cafe" "espresso"
  Expenses:Coffee  4.00 USD
  {BANK}

2026-01-02 * "Landlord" "January's rent"
  Expenses:Rent  900.00 USD
  {BANK}
"""
LOTS = """
2020-01-01 open Assets:Fund "FIFO"
2024-01-01 * "Buy"
  Assets:Fund  2 FUND {10.00 USD}
  Equity:Start
2024-06-01 * "Sell"
  Assets:Fund  -1 FUND {} @ 12.00 USD
  Equity:Start  12.00 USD
  Income:Gains
"""
PLAIN = 'option "operating_currency" "USD"\n' + OPENS + HISTORY
GERMAN = {"Assets": "Aktiva", "Equity": "Eigenkapital", "Expenses": "Ausgaben", "Income": "Einnahmen"}


def renamed(text):
    for usual, own in GERMAN.items():
        text = text.replace(f"{usual}:", f"{own}:")
    return "".join(f'option "name_{usual.lower()}" "{own}"\n' for usual, own in GERMAN.items()) + text


LEDGERS = {
    "one file": {"main.beancount": PLAIN + LOTS},
    "no last newline": {"main.beancount": PLAIN.rstrip()},
    "org-mode and CRLF": {"main.beancount": f"* Accounts\n{OPENS}* Bank\n** 2025{HISTORY}".replace("\n", "\r\n")},
    "renamed roots": {"main.beancount": renamed(PLAIN)},
    "plugins": {"main.beancount": 'plugin "beancount.plugins.auto_accounts"\n' + HISTORY},
    "own layout": {
        "main.beancount": 'include "accounts.beancount"\ninclude "years/*.bean"\n',
        "accounts.beancount": "; My chart\n" + OPENS,
        "years/all.bean": HISTORY,
    },
    "own documents": {
        "main.beancount": 'option "documents" "documents"\n' + PLAIN,
        "documents/Assets/Checking/2025-01-01.contract.txt": "mine",
    },
    "documents elsewhere": {"main.beancount": 'option "documents" "papers"\n' + PLAIN, "papers/read.me": "mine"},
    "documents ignored": {"main.beancount": PLAIN, ".gitignore": "/documents/\n"},
    "all else ignored": {"main.beancount": PLAIN, ".gitignore": "*\n!*/\n!*.beancount\n"},
    "old errors": {
        "main.beancount": PLAIN + '\n2021-01-01 balance Income:Gains 5 USD\n2021-01-02 * "x"\n  Assets:Gone 1 USD\n'
    },
}


def git(folder, *arguments):
    identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, encoding="utf-8")


def write(folder, files, repository=None):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    if repository:
        for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Mine"]):
            git(repository, *step)
    return folder / "main.beancount"


def keeps_lines(old, path):
    remaining = iter(path.read_bytes().decode().splitlines())
    return all(line in remaining for line in old.splitlines())


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "mine"


@pytest.fixture
def january(papers):
    return papers.bank(
        "01-01", "01-31", "1992.00", "01-03 -900.00 ACH ACME PROPERTIES", "01-09 -4.50 SQ *MOTH CAFE 0442"
    )


@pytest.mark.parametrize("kind", LEDGERS)
def test_a_ledger_is_adopted_as_it_is_and_takes_a_statement(bare, mine, january, kind, tmp_path):
    files = LEDGERS[kind]
    main = write(mine, files, mine)
    errors = [error.message for error in loader.load_file(str(main))[1]]
    added = bare("config", "--init", "--ledger", main, "--no-redact").row["adopted"]["added"]["main.beancount"]
    text = main.read_bytes().decode()
    assert text.startswith(files["main.beancount"])
    assert text.removeprefix(files["main.beancount"]).strip().splitlines() == added
    assert len(added) < 10

    name = (lambda account: renamed(account).split("\n")[-1]) if kind == "renamed roots" else str
    bare("ingest", "run", january, "--account", name(BANK), "--currency", "USD")
    balances = bare.balances()
    assert balances[name(BANK), "USD"] == Decimal("1087.50")
    assert balances[name("Expenses:Rent"), "USD"] == 900
    assert balances[name("Expenses:Coffee"), "USD"] == Decimal("12.50")
    assert "balancing" not in bare.text()
    assert bare("report", "--month", "2026-01").row["expenses"] == {"USD": Decimal("904.50")}
    assert "MOTH CAFE" in (mine / "2026/2026-01.beancount").read_text()
    assert bare.errors() == errors
    assert all(keeps_lines(old, mine / path) for path, old in files.items())
    if "CRLF" in kind:
        assert main.read_bytes().count(b"\n") == main.read_bytes().count(b"\r\n")

    assert git(mine, "status", "--porcelain") == ""
    assert len(list(mine.rglob("*.pdf"))) == 1
    git(tmp_path, "clone", "-q", mine, "copy")
    assert not list((tmp_path / "copy").rglob("*.pdf"))
    assert len(loader.load_file(str(tmp_path / "copy/main.beancount"))[1]) == len(errors)


def test_a_statement_finds_the_account_whose_balance_it_continues(bare, mine, january):
    bare("config", "--init", "--ledger", write(mine, {"main.beancount": PLAIN}))
    bare("ingest", "run", january)
    assert {key: number for key, number in bare.balances().items() if "Assets" in key[0]} == {(BANK, "USD"): 1087.5}


def test_a_statement_that_may_be_of_an_account_kept_by_hand_asks(bare, mine, january):
    bare("config", "--init", "--ledger", write(mine, {"main.beancount": PLAIN.replace("2000.00", "1990.00")}))
    assert bare("ingest", "run", january, code=4).error["details"]["options"] == [BANK]


def test_a_history_that_falls_short_gets_a_gap_and_no_second_opening(bare, mine, january):
    opening = f'2025-01-01 * "Start"\n  {BANK} 1990.00 USD\n  Equity:Start\n'
    text = OPENS + opening + HISTORY.partition("2000.00 USD")[2]
    bare("config", "--init", "--currency", "USD", "--ledger", write(mine, {"main.beancount": text}))
    bare("ingest", "run", january, "--account", BANK)
    assert (bare.balances()["Equity:Gap", "USD"], "Equity:Opening" in bare.text()) == (-10, False)


@pytest.mark.parametrize("date", ["2025-12-20", "2026-01-20"])
def test_a_pad_that_stands_for_the_statements_rows_is_named(bare, mine, january, date):
    pad = f"{date} pad {BANK} Expenses:Coffee\n"
    main = write(mine, {"main.beancount": f"{PLAIN}{pad}2026-02-01 balance {BANK} 1087.50 USD\n"})
    bare("config", "--init", "--ledger", main)
    assert f"{main}:" in bare("ingest", "run", january, "--account", BANK, code=6).error["hint"]
    main.write_text(main.read_text().replace(pad, ""))
    bare("ingest", "run", january, "--account", BANK)
    assert (bare.errors(), bare.balances()[BANK, "USD"], "balancing" in bare.text()) == ([], 1087.5, False)


def test_the_users_own_new_documents_still_reach_git(bare, mine):
    bare("config", "--init", "--ledger", write(mine, LEDGERS["own documents"], mine))
    write(mine, {"documents/Assets/Checking/2026-01-01.letter.txt": "mine"})
    assert "letter" in git(mine, "status", "--porcelain")


def test_a_repository_further_up_keeps_its_staged_and_dirty_files(bare, mine, january):
    write(mine, {"books/main.beancount": PLAIN, "books/todo.txt": "a", "diary.txt": "a"}, mine)
    write(mine, {"books/todo.txt": "b", "diary.txt": "b", "books/new.txt": "c"})
    git(mine, "add", "books/todo.txt")
    before = git(mine, "status", "--porcelain")
    bare("config", "--init", "--ledger", mine / "books")
    bare("ingest", "run", january, "--account", BANK)
    assert (git(mine, "status", "--porcelain"), (mine / "books/.git").exists()) == (before, False)
    bare("undo")
    bare("undo", code=None)
    assert "oled-format" in bare.text()
    assert "MOTH CAFE" not in bare.text()


def test_without_git_no_repository_is_started(bare, mine, january):
    text = on_terminal(bare, "config", "--init", "--ledger", write(mine, LEDGERS["one file"]))
    assert all(part in text for part in ('+ plugin "oled_bean.plugins.rules"', "git init", "6 transactions"))
    bare("ingest", "run", january, "--account", BANK)
    assert (bare.errors(), (mine / ".git").exists(), bare.config.currency) == ([], False, "USD")


@pytest.mark.parametrize(
    ("files", "given", "code"),
    [
        ({"main.beancount": PLAIN}, "mian.beancount", 5),
        ({"bank.csv": "Date,Amount\n2026-01-01,4.50\n"}, "bank.csv", 6),
        ({"2025.beancount": HISTORY}, "2025.beancount", 6),
        ({"main.beancount": PLAIN + 'include "gone.beancount"\n'}, "main.beancount", 6),
    ],
)
def test_the_wrong_file_is_left_alone(bare, mine, files, given, code):
    write(mine, files)
    assert bare("config", "--init", "--ledger", mine / given, code=code).error["hint"]
    assert {path.name: path.read_text() for path in mine.iterdir() if path.name != ".oled"} == files
    assert not bare.config.exists


def test_a_config_that_pins_a_cap_stays_with_its_ledger(oled, mine):
    config.save(oled.config, {"budget": {"cap": "10"}})
    main = write(mine, {"main.beancount": PLAIN})
    assert "stays with its ledger" in oled("config", "--ledger", main, code=6).error["message"]
    assert main.read_text() == PLAIN


def test_a_clone_is_restored_on_a_second_machine(oled, january, papers, tmp_path):
    oled("ingest", "run", january)
    git(tmp_path, "clone", "-q", oled.folder, "clone")
    second = Oled(tmp_path / "second" / "config.json")
    report = second("config", "--init", "--ledger", tmp_path / "clone/main.beancount").row
    assert (report["adopted"]["added"], report["displayCurrency"]) == ({}, "USD")
    for words in (["questions", "list"], ["report", "spending"], ["report", "coverage"], ["log"]):
        assert second(*words).lines == oled(*words).lines
    second("ingest", "run", january)
    assert (second.git("rev-parse", "HEAD"), second.git("status", "--porcelain")) == (oled.git("rev-parse", "HEAD"), "")
    second("ingest", "run", papers.bank("02-01", "02-28", "1087.50", "02-09 -4.50 MOTH CAFE"))
    assert (second.errors(), len(second("report", "coverage").rows)) == ([], 2)


def test_ten_years_of_bean_example(bare, mine, papers):
    random.seed(8)
    text, dates = io.StringIO(), [datetime.date(year, 1, 1) for year in (1980, 2016, 2026)]
    example.write_example_file(*dates, reformat=False, file=text)
    main = write(mine, {"main.beancount": text.getvalue()}, mine)
    entries, errors, options = loader.load_file(str(main))
    connection = beanquery.connect("beancount:", entries=entries, errors=errors, options=options)

    def total(where, value="sum(position)", **options):
        return by_currency(connection.execute(f"SELECT {value} WHERE {where}").fetchone()[0], **options)

    bare("config", "--init", "--ledger", main)
    report = bare("report", "--from", "2016-01-01", "--to", "2026-12-31").row
    assert nonzero(report["expenses"]) == total("account ~ '^Expenses'")
    assert nonzero(report["income"]) == total("account ~ '^Income'", sign=-1)
    worth = total("account ~ '^Assets' AND year < 2026", "convert(sum(position), 'USD', 2025-12-31)", rounded="USD")
    rows = bare("report", "networth", "--year", "2025", "--by", "year", "--convert", "USD").rows
    assert nonzero({row["currency"]: row["assets"] for row in rows}) == worth
    assert "RiverBank Properties" in [row["merchant"] for row in bare("report", "subscriptions").rows]

    checking = "Assets:US:BofA:Checking"
    opening = total(f"account = '{checking}'")["USD"]
    statement = papers.bank(
        "02-01", "02-28", opening, "02-04 -2400.00 RIVERBANK PROPERTIES", "02-09 -65.00 EDISON POWER"
    )
    bare("ingest", "run", statement, "--account", checking)
    spent = {row["name"]: row["amount"] for row in bare("report", "spending", "--month", "2026-02").rows}
    assert nonzero(spent) == {"Expenses:Home:Rent": 2400, "Expenses:Home:Electricity": 65}
    assert (bare.errors(), "balancing" in bare.text()) == ([], False)
    assert keeps_lines(text.getvalue(), main)
