"""The docs' examples run, each page's from top to bottom on a ledger of its own."""

import contextlib
import json
import re
import runpy
import shlex
import shutil
import sys
import textwrap
from pathlib import Path
from unittest import mock

import pytest
from beancount.parser import parser

from oled_bean.bookkeeper.cases import SHIPPED
from tests.bookkeeper.conftest import server  # noqa: F401
from tests.bookkeeper.scripted import pay, submit

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "importers" / "samples"
PAGES = {page.stem: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
del PAGES["agents"]  # tests/manual/test_skill.py runs it, on a held file
del PAGES["architecture"]  # its code is a fragment
# These wait for a person or serve until stopped. Tests of their own drive them through a terminal or a browser.
INTERACTIVE = ("oled fava", "oled tui", "oled questions review", "oled gate init")
EXITS = {"gate ask": 4}  # pending
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```|(?<=\n\n)((?: {4}[^\n]+\n)+)", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?:echo '([^']*)' \| )?((?:oled [a-z]|python importers/).*)", re.MULTILINE)


def blocks(page):
    """Each with its language. An indented one is taken for shell."""
    found = BLOCK.findall(PAGES[page].read_text(encoding="utf-8"))
    return [(language or "sh", fenced or textwrap.dedent(indented)) for language, fenced, indented in found]


def examples(page):
    """Each as its language, its text and its standard input."""
    for language, text in blocks(page):
        if language == "sh":
            commands = COMMAND.findall(text)
            yield from (("sh", line, stdin) for stdin, line in commands if not line.startswith(INTERACTIVE))
        elif language == "python" or (page, language) == ("categories", "yaml"):
            yield language, text, ""


class Reader:
    """A method named after a page makes what that page takes for granted."""

    def __init__(self, oled, request):
        self.oled, self.request, self.placeholders = oled, request, {}

    def run(self, language, text, stdin):
        if language == "python":
            Path("example.py").write_text(text, encoding="utf-8")
            self.script("example.py", "identify", SAMPLES)
        elif language == "yaml":
            (self.oled.folder / "rules.yaml").write_text(text, encoding="utf-8")
            self.oled("ingest", "run", SAMPLES / "heron-card-2026-01.pdf")
        else:
            program, *words = shlex.split(re.split(" (?:&&|>) ", text)[0], comments=True)
            words = [self.placeholders.get(word, word) for word in words]
            if program == "python":
                self.script(*words)
            else:
                result = self.oled(*words, stdin=stdin, json=False, code=EXITS.get(" ".join(words[:2]), 0))
                assert "warning" not in result.stderr

    def script(self, *words):
        with (
            mock.patch("sys.argv", list(map(str, words))),
            mock.patch("sys.path", [str(Path(words[0]).parent), *sys.path]),
        ):
            try:
                runpy.run_path(words[0], run_name="__main__")
            except SystemExit as stop:
                assert not stop.code

    def start(self):
        self.oled("config", "--init", "--currency", "USD")

    def README(self):
        shutil.copy(SAMPLES / "kestrel-bank-2026-01.pdf", "statement.pdf")

    reading = README

    def ingesting(self):
        self.start()
        shutil.copy(SAMPLES / "kestrel-bank-2026-03.pdf", "march.pdf")
        shutil.copytree(SAMPLES, "exports", ignore=shutil.ignore_patterns("kestrel*"))

    def reports(self):
        self.start()
        self.oled("ingest", "run", *SAMPLES.glob("*-03.pdf"))

    query = reports

    def questions(self):
        self.start()
        shops = ("QUUXLY WORKS", "ZORBLAT SUPPLY", "FROBNITZ HOUSE")
        Path("a.csv").write_text("Date,Description,Amount\n" + "".join(f"2026-03-14,{shop},-5\n" for shop in shops))
        self.oled("ingest", "run", "a.csv")
        first, *others = (row["id"] for row in self.oled("questions", "list").rows)
        Path("answers.ndjson").write_text(json.dumps({"id": first, "answer": "groceries"}))
        self.placeholders = {"ID": first, "ID,ID": ",".join(others)}

    def company(self):
        """`seed` makes the ledger."""

    def moving_in(self):
        Path("existing").mkdir()
        Path("existing/main.beancount").write_text("2020-01-01 open Assets:Cash\n")

    def beangulp(self):
        self.start()
        shutil.copytree(ROOT / "importers", "importers")

    def bookkeeper(self):
        model = self.request.getfixturevalue("server")
        model.script(submit(pay(1200)))
        self.placeholders = {"http://localhost:11434/v1": model.url}
        self.oled("seed", SHIPPED / "studio.yaml")
        # One case stands in for the shipped fifteen, which tests/bookkeeper/test_bench.py runs.
        shutil.copytree(SHIPPED, "bench", ignore=lambda _, names: set(names) - {"gift.case.yaml", "studio.yaml"})
        self.request.getfixturevalue("monkeypatch").setattr(
            "oled_bean.bookkeeper.cases.SHIPPED", Path("bench").resolve()
        )


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))])
def test_a_pages_examples_run_in_order(bare, page, request, tmp_path):
    reader = Reader(bare, request)
    with contextlib.chdir(tmp_path):
        getattr(reader, page.replace("-", "_"), reader.start)()
        for example in examples(page):
            reader.run(*example)
    assert not bare.config.exists or bare.errors() == []


@pytest.mark.parametrize("page", [page for page in PAGES if "beancount" in dict(blocks(page))])
def test_a_pages_ledger_text_parses(page):
    for text in (text for language, text in blocks(page) if language == "beancount"):
        entries, errors, _ = parser.parse_string(text)
        assert entries and errors == []
