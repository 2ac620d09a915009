"""The skill that teaches an agent the command line, and its installed copies."""

from pathlib import Path

from oled_bean import __version__
from oled_bean.contract.manual import Installed
from oled_bean.errors import Invalid

NAME = "oled"
FOLDERS = (".agents/skills", ".claude/skills", ".skills")


def text() -> str:
    return Path(__file__).with_name("SKILL.md").read_text(encoding="utf-8")


def install(folder: Path, *, force: bool = False, dry_run: bool = False) -> Installed:
    target = folder / NAME
    version, present = _read(target / "VERSION"), _read(target / "SKILL.md")
    if not force and (version not in (None, __version__) or present not in (None, text().strip())):
        what = "a skill that differs from this one" if version in (None, __version__) else f"version {version}"
        details = {"installed_version": version, "cli_version": __version__, "path": str(target)}
        raise Invalid(f"{target} holds {what}", "replace it with --force", details)
    if not dry_run:
        target.mkdir(parents=True, exist_ok=True)
        (target / "SKILL.md").write_text(text(), encoding="utf-8")
        (target / "VERSION").write_text(__version__ + "\n", encoding="utf-8")
    return {"installed": [{"path": str(target), "version": __version__}]}


def check() -> tuple[bool, str]:
    """For `oled doctor`. Only a copy of another version is a fault, since it teaches other commands."""
    for target in (base / folder / NAME for base in (Path.cwd(), Path.home()) for folder in FOLDERS):
        version = _read(target / "VERSION")
        if version == __version__:
            return True, f"version {version} in {target}"
        if version:
            return False, f"version {version} in {target}; run `oled setup --force --dir {target.parent}`"
    return True, "not installed; `oled setup` installs it"


def _read(path: Path) -> str | None:
    return path.read_text(encoding="utf-8", errors="replace").strip() if path.is_file() else None
