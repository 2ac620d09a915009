import datetime
import json

import pytest

from oled_bean.books.company import clock

SCENARIO = """\
company: { id: lantern, name: 燈籠茶行, timezone: Asia/Taipei, retained_earnings_code: 3300 }
branches:
  - { id: hq, name: 總店 }
  - { id: no, name: North }
periods:
  - { id: 2026-04, start: 2026-04-01, end: 2026-04-30, status: closed }
  - { id: 2026-05, start: 2026-05-01, end: 2026-05-31, status: open }
  - { id: 2026-06, start: 2026-06-01, end: 2026-06-30 }
  - { id: 2026-07, start: 2026-07-01, end: 2026-07-31 }
accounts:
  - { code: 0100, name: Bank, type: asset, aliases: [活存] }
  - { code: 0200, name: North Bank, type: asset, branch_id: no }
  - { code: 1200, name: 應收帳款, type: asset }
  - { code: 2000, name: Accounts Payable, type: liability }
  - { code: 2200, name: Sales Tax Payable, type: liability }
  - { code: 3300, name: Retained earnings, type: equity }
  - { code: 4000, name: ยอดขาย, type: revenue }
  - { code: 6100, name: Rent, type: expense, description: Shops and storage }
  - { code: 6115, name: 交際費, type: expense }
  - { code: 6199, name: Old (unused), type: expense, active: false }
counterparties:
  - { id: C1, name: Moth Cafe, kind: customer, tax_id: 00412, aliases: [Moth] }
  - { id: C2, name: Luna Grill, kind: customer }
  - { id: S1, name: Otter Estates, kind: supplier }
  - { id: S9, name: Gone Ltd, kind: supplier, active: no }
"""
BANK, RENT, SALES = "Assets:0100-Bank", "Expenses:6100-Rent", "Income:4000-ยอดขาย"


def draft(date, debit, credit, amount, branch="hq", party=None, description="Entry", **more):
    about = {"amount": amount, "branch_id": branch, "counterparty_id": party}
    lines = [{"account_code": debit, "side": "debit", **about}, {"account_code": credit, "side": "credit", **about}]
    return {"date": date, "description": description, "lines": lines, **more}


def codes(result):
    return [violation["code"] for violation in result.error["details"]["violations"]]


def edit(oled, name, old, new):
    """By hand."""
    path = oled.folder / name
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


@pytest.fixture(autouse=True)
def set_clock(monkeypatch):
    def set_to(moment):
        monkeypatch.setattr(clock, "now", lambda: datetime.datetime.fromisoformat(moment))

    set_to("2026-07-15T03:00Z")
    return set_to


@pytest.fixture
def scenario(tmp_path):
    path = tmp_path / "lantern.yaml"
    path.write_text(SCENARIO, encoding="utf-8")
    return path


@pytest.fixture
def firm(bare, scenario):
    """The command line, on seeded company books."""
    bare("seed", scenario, "--currency", "USD")
    return bare


@pytest.fixture
def post(bare):
    def run(*arguments, code=0, **options):
        return bare("journal", "post", stdin=json.dumps(draft(*arguments, **options)), code=code)

    return run
