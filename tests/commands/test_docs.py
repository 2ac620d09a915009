import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["transactions.md", "accounts.md"])
def test_the_commands_on_a_page_run_in_order(oled, page):
    commands = [line for line in (DOCS / page).read_text(encoding="utf-8").splitlines() if line.startswith("    oled ")]
    assert commands
    for command in commands:
        assert oled(*shlex.split(command)[1:], json=False).stdout
    assert oled.errors() == []
