import shlex
import sys

RULES = "- 客戶禮品 is advertising.\n\t- Even at New Year.\n"


def test_the_policy_is_set_printed_undone_and_cleared(oled, tmp_path):
    assert oled("policy", "get").row["text"] == ""
    (tmp_path / "rules.md").write_text(RULES, encoding="utf-8-sig")
    oled("policy", "set", "--file", tmp_path / "rules.md")
    assert oled("policy", "get", json=False).stdout == oled.git("show", "HEAD:policy.md") == RULES
    assert oled("policy", "set", stdin=RULES).row["changed"] is False
    oled("policy", "set", stdin="", code=2)
    oled("policy", "set", stdin=b"\xff\xfe", code=6)
    oled("policy", "set", "--clear")
    assert oled("policy", "get").row["text"] == ""
    oled("undo")
    assert oled("policy", "get").row["text"] == RULES


def test_masked_output_cannot_overwrite_the_policy(oled):
    oled("policy", "set", stdin="- Send queries to sam@example.com.\n")
    oled("policy", "set", stdin=oled("policy", "get", json=False).stdout, code=6)


def test_the_policy_is_edited_in_the_editor(oled, monkeypatch):
    def editor(code):
        monkeypatch.setenv("VISUAL", shlex.join([sys.executable, "-c", f"import sys; {code}"]))

    oled("policy", "set", stdin="- One.\n")
    editor("open(sys.argv[1], 'a').write('- Two.')")
    assert oled("policy", "edit").row["text"] == "- One.\n- Two."
    editor("open(sys.argv[1], 'w').write('Half'); sys.exit(1)")
    oled("policy", "edit", code=3)
    assert oled("policy", "get").row["text"] == "- One.\n- Two."
