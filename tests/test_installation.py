"""Installed away from the checkout, the package has all that the main job needs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(*argv, **options):
    done = subprocess.run([str(word) for word in argv], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_main_job_runs_from_an_installed_copy(tmp_path, origin):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "oled_bean", source / "oled_bean", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    pip, offline = [sys.executable, "-m", "pip", "--quiet"], ["--no-deps", "--no-index", "--no-build-isolation"]
    if origin == "wheel":
        run(*pip, "wheel", *offline, "--wheel-dir", tmp_path, source)
        (package,) = tmp_path.glob("*.whl")
    else:
        git = ["git", "-C", source, "-c", "user.name=Tester", "-c", "user.email=tester@example.com"]
        for words in (["init"], ["add", "."], ["commit", "--message=Source"]):
            run(*git, *words)
        package = f"git+{source.as_uri()}"
    run(*pip, "install", *offline, "--no-compile", "--target", site, package)

    def data_files(folder):
        found = (path.relative_to(folder) for path in (folder / "oled_bean").rglob("*") if path.is_file())
        return sorted(path for path in found if path.suffix != ".pyc")

    assert data_files(site) == data_files(source)
    there = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    assert str(site) in run(sys.executable, "-c", "import oled_bean; print(oled_bean.__file__)", **there)
    output = run(site / "bin" / "oled", "ingest", "run", ROOT / "importers" / "samples", "--init", "--json", **there)
    assert output.count('"proof":"tied"') == 6
