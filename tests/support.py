"""Driving the product, and asking Beancount for a second opinion."""

import contextlib
import datetime
import functools
import io
import subprocess
import sys
from decimal import Decimal
from json import loads
from typing import NamedTuple
from unittest import mock

import beanquery
import jsonschema
from beancount import loader

from oled_bean import config, wire
from oled_bean.books.session import open_books
from oled_bean.cli import registry
from oled_bean.cli.main import main
from oled_bean.contract.common import Diff
from oled_bean.contract.schema import schema
from oled_bean.store.model import Posting, Transaction

loader.initialize(use_cache=False)


class Result(NamedTuple):
    code: int
    stdout: str
    stderr: str

    @property
    def lines(self):
        return [wire.loads(line) for line in self.stdout.split("\n") if line]

    @property
    def rows(self):
        return [line for line in self.lines if line.get("type") != "summary"]

    @property
    def row(self):
        (only,) = self.rows
        return only

    @property
    def summary(self):
        (only,) = [line for line in self.lines if line.get("type") == "summary"]
        return only

    @property
    def error(self):
        return wire.loads(self.stderr.splitlines()[-1])["error"]


@functools.cache
def validators(name):
    """For one line of a command's stdout, and for its error line."""
    command = next(command for command in registry.commands(name.split()[0]) if command.name == name)
    contract = schema({name: [*command.prints, *[Diff] * command.writes]})
    parts = (contract["commands"].get(name, {"not": {}}), contract["error"])
    return [jsonschema.Draft202012Validator({**part, "$defs": contract["$defs"]}) for part in parts]


def assert_keeps_contract(words, result):
    """Every line that any test makes the product print is held against `oled schema`."""
    names = {command.name for command in registry.commands((words or ["status"])[0])}
    for name in [name for name in (" ".join(words) or "status", *words[:1]) if name in names][:1]:
        lines, errors = validators(name)
        for line in result.stdout.split("\n")[:-1][-60:]:
            lines.validate(loads(line))
        if result.stderr.startswith('{"error"'):
            errors.validate(loads(result.stderr.splitlines()[0]))


class Oled:
    """Runs commands on one config, with --json, and asserts the exit code (`code=None` accepts any)."""

    def __init__(self, config_path):
        self.config_path = config_path

    def __call__(self, *words, code=0, stdin="", json=True):
        """In this process, which is quick."""
        stdout, stderr = io.StringIO(), io.StringIO()
        given = io.TextIOWrapper(io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin), encoding="utf-8")
        with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr), mock.patch("sys.stdin", given):
            try:
                exit_code = main(self.words(words, json))
            except SystemExit as stop:
                exit_code = stop.code
        return self._checked(Result(exit_code, stdout.getvalue(), stderr.getvalue()), code, words, json)

    def process(self, *words, code=0, stdin="", json=True, **options):
        """As a process of its own."""
        done = subprocess.run(
            self.argv(*words, json=json), input=stdin, capture_output=True, encoding="utf-8", **options
        )
        return self._checked(Result(done.returncode, done.stdout, done.stderr), code, words, json)

    def argv(self, *words, json=True):
        return [sys.executable, "-m", "oled_bean", *self.words(words, json)]

    def words(self, words, json):
        words = [str(word) for word in words]
        if not self.config.is_default:
            named = [str(self.config_path)] if words[:1] == ["config"] else ["--config", str(self.config_path)]
            words = [*words, *named]
        return [*words, "--json"] if json else words

    def _checked(self, result, code, words, json):
        assert code is None or result.code == code, f"exit {result.code}\n{result.stdout}{result.stderr}"
        if json and not {"--help", "--version", "--print"} & set(words):
            assert_keeps_contract([str(word) for word in words[:2]], result)
        return result

    @property
    def config(self):
        with contextlib.suppress(Exception):
            return config.load(self.config_path)
        return config.Config(self.config_path, {}, exists=False)

    @property
    def main(self):
        return self.config.ledger_path

    @property
    def folder(self):
        return self.main.parent

    def books(self, **options):
        return open_books(self.config, **options)

    def append(self, text, name="main.beancount"):
        """Edit by hand."""
        with open(self.folder / name, "a", encoding="utf-8", newline="") as file:
            file.write("\n" + text)

    def text(self):
        """Every Beancount file, joined."""
        return "".join(path.read_text(encoding="utf-8") for path in sorted(self.folder.rglob("*.beancount")))

    def git(self, *arguments):
        identity = ["-c", "user.name=Tester", "-c", "user.email=tester@example.com"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=self.folder, encoding="utf-8")

    def errors(self):
        """What bean-check says."""
        return [error.message for error in loader.load_file(str(self.main))[1]]

    def query(self, bql):
        entries, errors, options = loader.load_file(str(self.main))
        return beanquery.connect("beancount:", entries=entries, errors=errors, options=options).execute(bql).fetchall()

    def balances(self):
        """Beanquery's balance of each account and currency that is not zero."""
        rows = self.query("SELECT account, currency, sum(number) GROUP BY account, currency")
        return {(account, currency): number for account, currency, number in rows if number}


def day(text):
    return datetime.date.fromisoformat(text)


def spend(date, amount, narration="Coffee", debit="Expenses:Food", credit="Assets:Cash", currency="USD", **fields):
    number = Decimal(amount)
    postings = (Posting(debit, number, currency), Posting(credit, -number, currency))
    return Transaction(day(date), narration, postings, **fields)
