"""`oled questions review`: one question at a time, one key for each answer. Each answer is saved as it is given."""

import contextlib
import sys

import click

from oled_bean.books import history, questions
from oled_bean.books.accounts.unmasking import unmasked
from oled_bean.books.categories.chart import Categories
from oled_bean.books.names import Chart
from oled_bean.books.session import Books
from oled_bean.cli.output import Output
from oled_bean.cli.questioning import outcome_of, total_of
from oled_bean.contract.questions import QuestionRow
from oled_bean.errors import InputRequired, OledError
from oled_bean.ingest import answers

_SHOWN = 4  # entries of one question


def review(books: Books, out: Output, *, include_deferred: bool = False) -> None:
    if not out.terminal or not sys.stdin.isatty():
        hint = "from a program, use `oled questions list` and `oled questions answer`"
        raise InputRequired("`questions review` needs a terminal", hint)
    walk = _Walk(books, out, include_deferred)
    with contextlib.suppress(KeyboardInterrupt, EOFError):
        while (found := walk.next()) and walk.ask(*found):
            pass
    with books.store.read() as index:
        left = questions.counts(index)["open"]
    done = f"Answered {walk.answered}. " if walk.answered else ""
    out.say(f"\n{done}{f'Still open: {left}.' if left else 'No open questions.'}", "bold")


class _Walk:
    def __init__(self, books: Books, out: Output, include_deferred: bool) -> None:
        self._books, self._out, self._include_deferred = books, out, include_deferred
        self._passed: set[str] = set()
        self._done: list[tuple[str, bool, str | None]] = []  # question, whether it was answered, and the commit

    @property
    def answered(self) -> int:
        return sum(was_answered for _, was_answered, _ in self._done)

    def next(self) -> tuple[QuestionRow, int] | None:
        """The queue is read afresh, since an answer can settle other questions and changes the suggestions."""
        rows, page = questions.list_questions(
            self._books, len(self._passed) + 1, include_deferred=self._include_deferred
        )
        at = next((at for at, row in enumerate(rows) if row["id"] not in self._passed), None)
        return None if at is None else (rows[at], page["total"] - at)

    def ask(self, row: QuestionRow, left: int) -> bool:
        """False to stop."""
        choices = row["options"] or row["suggestions"]
        takes_account = row["account_id"] is not None and not row["options"]
        self._show(row, left, choices, takes_account)
        while (key := click.getchar()[:1].lower()) != "q":
            try:
                if self._respond(row["id"], key, choices, takes_account):
                    return True
            except OledError as error:
                self._out.say(f"  {error.message}" + (f"; {error.hint}" if error.hint else ""), "red")
        return False

    def _show(self, row: QuestionRow, left: int, choices: list[str], takes_account: bool) -> None:
        out, prompt = self._out, row["prompt"]
        out.say(f"\n{prompt[:1].upper()}{prompt[1:]}", "bold")
        where = row["file"] and row["file"] + (f", page {row['page']}" if row["page"] else "")
        out.say("  " + " · ".join(filter(None, [f"{left} to go", total_of(row), where])), "dim")
        entries = questions.entries_of(self._books, row["id"])
        for entry in entries[:_SHOWN]:
            description = out.clean(entry["description"])[:48]
            out.say(f"  {entry['date']} {entry['amount']:>12,f} {entry['currency']}  {description}")
        if len(entries) > _SHOWN:
            out.say(f"  and {len(entries) - _SHOWN} more", "dim")
        for number, choice in enumerate(choices, 1):
            out.say(f"  [{number}] {choice}", "cyan")
        keys = ["[a]ccount"] * takes_account + ["[n]ote", "[s]kip", "[d]efer"] + ["[u]ndo"] * bool(self._done)
        out.say("  " + "  ".join([*keys, "[q]uit"]), "dim")

    def _respond(self, id: str, key: str, choices: list[str], takes_account: bool) -> bool:
        """True once the question has been dealt with."""
        text = dict(zip("123", choices, strict=False)).get(key)
        if key == "a" and takes_account:
            text = self._typed_account()
        elif key == "n":
            text = input("  Note: ").strip()
        elif key in ("s", " "):
            self._passed.add(id)
            return True
        elif key == "d":
            self._out.say(f"  Deferred until {questions.defer(self._books, id)['until']}.", "yellow")
            self._passed.add(id)
            self._done.append((id, False, self._head()))
            return True
        elif key == "u" and self._done:
            return self._undo()
        if text:
            self._out.say("  " + outcome_of(answers.answer(self._books, id, text)), "green")
            self._done.append((id, True, self._head()))
        return bool(text)

    def _undo(self) -> bool:
        id, _, commit = self._done[-1]
        # Another program may have written since, and its change is not ours to take back.
        latest = (entry for entry in history.log(self._books, 2 * len(self._done) + 200, 0) if not entry["undone"])
        ours = next((entry for entry in latest if not entry["message"].startswith("Undo")), None)
        if not ours or ours["commit"] != commit:
            raise InputRequired("the ledger has changed since that answer", "see `oled log`, and use `oled undo`")
        self._out.say(f"  Undone: {history.undo(self._books)['message']}", "yellow")
        self._done.pop()
        self._passed.discard(id)
        return True

    def _head(self) -> str | None:
        with contextlib.suppress(OledError):  # a ledger may have no git
            return next((entry["commit"] for entry in history.log(self._books, 1, 0)), None)
        return None

    def _typed_account(self) -> str | None:
        with self._books.store.read() as index:
            known = Categories(index, Chart(index)).offered()
        with contextlib.suppress(ImportError):  # Windows has no readline
            import readline

            def complete(typed: str, state: int) -> str | None:
                return [*(name for name in known if typed.casefold() in name.casefold()), None][state]

            readline.set_completer(complete)
            readline.set_completer_delims("")
            readline.parse_and_bind("bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete")
        if not (typed := unmasked(self._books, input("  Account (Tab completes): ").strip())):
            return None
        with self._books.store.read() as index:
            account = Categories(index, Chart(index)).typed(typed)
        if account not in known:
            self._out.say(f"  Open the new account {account}? [y/n]", "yellow")
            return account if click.getchar() in ("y", "Y", "\r") else self._typed_account()
        return account
