"""What holds for every command: help, docs, the contract, and staying off the network."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from oled_bean.cli import parsing, registry
from oled_bean.contract import CONTRACT_VERSION

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = registry.commands()
each_command = pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)

# One digest for each version that there has been. A changed shape needs a new version, and a new line here.
SHAPES = {1: "ee7746ba45704e14"}


def oled_words(line):
    """The words that a shell would hand to each `oled` on the line."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    calls = [[]]
    for word in lexer:
        if re.fullmatch(r"[|&;<>()]+", word):
            calls.append([])
        else:
            calls[-1].append(word)
    return [words[1:] for words in calls if words[:1] == ["oled"]]


@each_command
def test_help_has_an_example_that_parses(bare, command):
    assert command.example in bare(*command.name.split(), "--help").stdout
    assert command.name in [parsing.parse(words)[0].name for words in oled_words(command.example)]


@each_command
def test_it_is_documented(command):
    assert any(command.name in page.read_text(encoding="utf-8") for page in PAGES)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_commands_parse_and_their_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for line in re.findall(r"^(?: {4})?(?:\$ )?(oled [a-z].*)", text.replace("\\\n", " "), re.MULTILINE):
        for words in oled_words(line):
            parsing.parse(words)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


def test_a_changed_shape_needs_a_new_contract_version(bare):
    def without_prose(node):
        if not isinstance(node, dict):
            return node
        return {
            key: without_prose(value)
            for key, value in node.items()
            if not (key == "description" and isinstance(value, str))
        }

    schema = json.loads(bare("schema").stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    digest = hashlib.sha256(json.dumps(without_prose(schema), sort_keys=True).encode()).hexdigest()[:16]
    assert SHAPES[CONTRACT_VERSION] == digest


def test_a_closed_pipe_is_quiet(oled):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(oled.argv("datasets", "institutions"), stdout=writing, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")


def test_with_no_endpoint_no_command_opens_a_socket_and_no_key_reaches_git(oled):
    oled("config", "--ocr-api-key", "sk-ocr-secret", "--llm-api-key", "sk-llm-secret")
    watched = """
import json, os, sys
from oled_bean.cli.main import main
uses = ("socket.connect", "socket.bind", "socket.getaddrinfo", "socket.sendto")
sys.addaudithook(lambda event, _: event in uses and os._exit(99))
print([main(words) for words in json.loads(sys.argv[1])], file=sys.stderr)
"""
    lines = [
        ["ingest", "run", str(ROOT / "importers" / "samples")],
        *(["status"], ["doctor"], ["check"], ["config"], ["log"], ["report"], ["questions", "list"], ["undo"]),
        *(["query", "SELECT account"], ["budget", "cost", "1", "tea"], ["book-run", "--request", "tea, 4"]),
    ]
    done = subprocess.run([sys.executable, "-c", watched, json.dumps(lines)], capture_output=True, text=True)
    assert done.stderr.splitlines()[-1] == str([0] * (len(lines) - 1) + [3])
    assert "-secret" not in done.stdout + done.stderr + oled.git("log", "--patch")
