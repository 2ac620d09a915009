import json

import pytest

from oled_bean.books.company import lookups
from tests.company.conftest import RENT, SCENARIO, codes


def test_seeding_creates_the_ledger_and_repeats_without_a_change(bare, scenario):
    first = bare("seed", scenario, "--currency", "twd").row
    assert (first["accounts"]["added"], first["periods"]["added"], first["company"]["currency"]) == (10, 4, "TWD")
    bare("policy", "set", stdin="- Gifts are advertising.\n")
    text, head = bare.text(), bare.git("rev-parse", "HEAD")
    assert bare("seed", scenario).row["changed"] is False
    assert (bare.text(), bare.git("rev-parse", "HEAD"), bare.errors()) == (text, head, [])
    assert bare("policy", "get").row["text"] == "- Gifts are advertising.\n"


def test_names_in_any_script_and_unquoted_scalars_are_read_as_written(firm):
    with firm.books() as books:
        accounts = {row["code"]: row for row in lookups.accounts(books)}
        assert [branch["id"] for branch in lookups.branches(books)] == ["hq", "no"]
        assert lookups.counterparties(books)[0]["tax_id"] == "00412"
        assert [period["status"] for period in lookups.periods(books)] == ["closed", "open", "open", "open"]
    assert accounts["6115"]["account"] == "Expenses:6115-交際費"
    assert (accounts["0100"]["aliases"], accounts["6199"]["active"]) == (["活存"], False)
    assert [code for code, row in accounts.items() if row["open_items"]] == ["1200", "2000"]


def test_seeding_converges_and_leaves_history_standing(firm, scenario, post):
    post("2026-05-04", "6100", "2000", 900, party="S1")
    firm("close", "--period", "2026-05")
    changed = SCENARIO.replace("name: Rent,", "name: Premises, active: false,").replace("交際費", "Gifts")
    scenario.write_text(changed.replace("kind: supplier }", "kind: supplier, active: false }"), encoding="utf-8")
    row = firm("seed", scenario).row
    assert (row["accounts"]["updated"], row["counterparties"]["updated"], row["kept_closed"]) == (2, 1, ["2026-05"])
    with firm.books() as books:
        names = {row["name"]: row["account"] for row in lookups.accounts(books)}
    assert (names["Premises"], names["Gifts"], firm.errors()) == (RENT, "Expenses:6115-Gifts", [])
    refused = post("2026-06-01", "6100", "2000", 5, party="S1", code=6)
    assert set(codes(refused)) == {"inactive_account", "inactive_counterparty"}


def test_a_period_that_the_scenario_closes_has_its_income_drained(firm, scenario, post):
    post("2026-05-04", "6100", "0100", 900)
    scenario.write_text(SCENARIO.replace("status: open", "status: closed"), encoding="utf-8")
    firm("seed", scenario)
    assert firm.balances()["Equity:3300-Retained-Earnings", "USD"] == 900


def test_a_folder_is_one_scenario_and_json_is_read_too(bare, tmp_path):
    company = {"company": {"id": "a"}, "branches": [{"id": "hq"}]}
    (tmp_path / "2.json").write_text(json.dumps(company), encoding="utf-16")
    (tmp_path / "1.json").write_text(json.dumps({"accounts": [{"code": 10, "name": "Cash", "type": "Asset"}]}))
    assert bare("seed", tmp_path).row["accounts"]["added"] == 1
    assert "open Assets:10-Cash" in bare.text()


def test_the_starter_can_be_printed_seeded_and_given_more_years(bare, post):
    assert "retained_earnings_code" in bare("seed", "--template", json=False).stdout
    assert bare("seed", "--starter", "--currency", "EUR").row["periods"]["added"] == 24
    assert bare("seed", "--year", "2026", "--year", "2027").row["periods"]["added"] == 12
    assert post("2027-01-04", "Rent", "checking", 10, branch=None).row["branch_id"] == "hq"
    assert bare.errors() == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Asia/Taipei", "Taipei", "not a time zone"),
        ("type: revenue", "type: sales", "type must be"),
        ("active: false", "activ: false", "'activ' is not a field"),
        ("code: 6115", "code: 6100", "6100 is there twice"),
        ("end: 2026-06-30", "end: 2026-06-31", "not a real date"),
        ("start: 2026-07-01", "start: 2026-06-30", "overlap"),
        ("end: 2026-04-30", "end: 2026-04-29", "2026-04 is closed"),
        ("code: 3300 }", "code: 6100 }", "not the code of an equity account"),
        ("branch_id: no", "branch_id: south", "'south'"),
        ("id: lantern", "id: other", "holds company lantern"),
        ("branches:", "branches: [", "line"),
    ],
)
def test_a_bad_scenario_is_refused_by_name(firm, scenario, old, new, said):
    text = firm.text()
    scenario.write_text(SCENARIO.replace(old, new), encoding="utf-8")
    assert said in firm("seed", scenario, code=6).error["message"]
    assert firm.text() == text


def test_a_missing_scenario_creates_nothing_and_a_seed_can_be_undone(bare, scenario):
    bare("seed", scenario.with_name("absent.yaml"), code=5)
    assert not bare.config_path.exists()
    bare("seed", scenario)
    bare("undo")
    assert "oled-company" not in bare.text()
    assert bare.errors() == []
