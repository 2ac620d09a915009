"""The skill, `oled setup`, and the commands that the skill and the agents' page show."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from oled_bean import __version__, skill
from tests.manual.conftest import misprinted_card

ROOT = Path(__file__).parents[2]
SKILL = ROOT / "skills" / "oled" / "SKILL.md"


def test_the_skill_and_the_plugin_follow_their_formats():
    front = YAML(typ="safe").load(SKILL.read_text(encoding="utf-8").split("---\n")[1])
    assert front["name"] == SKILL.parent.name and len(front["description"]) <= 1024
    assert json.loads((ROOT / "plugin.json").read_text())["version"] == __version__
    assert json.loads((ROOT / "mcp.json").read_text())["mcpServers"]["oled"]["args"] == ["mcp"]


def test_setup_installs_the_skill_and_overwrites_no_other(bare, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    target = tmp_path / ".agents" / "skills" / "oled"
    bare("setup", "--dry-run")
    assert not target.exists()
    for _ in range(2):
        assert bare("setup").row == {"installed": [{"path": str(target), "version": __version__}]}
    assert (target / "SKILL.md").read_text() == SKILL.read_text() == bare("setup", "--print", json=False).stdout
    (target / "VERSION").write_text("0.0.1\n")
    assert bare("setup", code=6).error["details"]["installed_version"] == "0.0.1" and not skill.check()[0]
    bare("setup", "--force")
    assert skill.check()[0]
    (target / "SKILL.md").write_text("My own words")
    bare("setup", code=6)
    bare("setup", "--global")
    bare("setup", "--dir", ".claude/skills")
    assert (home / ".agents/skills/oled/VERSION").is_file() and (tmp_path / ".claude/skills/oled/SKILL.md").is_file()
    bare("setup", "--global", "--dir", "x", code=2)


@pytest.mark.parametrize("page", [SKILL, ROOT / "docs" / "agents.md"], ids=["skill", "docs"])
def test_every_command_shown_runs_in_order(oled, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "importers" / "samples" / "kestrel-bank-2026-01.pdf", oled.config.data_dir)
    (oled.config.data_dir / "april.pdf").write_bytes(misprinted_card())
    known, card = {}, "Liabilities:Card:Heron-Card-4417"
    script = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))
    for command, rows in re.findall(r"^oled (.*?)(?: <<'ROWS'\n((?s:.*?))\nROWS)?$", script, re.MULTILINE):
        words = [known.get(word, word) for word in shlex.split(command, comments=True) if word != "--json"]
        rows = rows.replace(card, known.get(card, card))
        for line in oled(*words, stdin=rows, code=7 if words[:2] == ["ingest", "run"] else 0).lines:
            if line.get("status") == "held":
                known["FILE_ID"] = line["file_id"]
            if "draft" in line:
                known[card] = line["statements"][0]["account"]
            if line.get("kind") == "uncategorized":
                known["QUESTION_ID"] = line["id"]
            known |= {key.upper(): line[key] for key in ("draft", "transaction_id") if line.get(key)}
    assert [file["proof"] for file in oled("files", "list").rows] == ["tied", "tied"]
    assert oled.errors() == []
