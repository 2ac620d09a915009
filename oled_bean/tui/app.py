"""A conversation with the bookkeeper. Nothing is written until the person says so."""

import contextlib
import threading
from collections.abc import Callable, Iterator
from functools import partial

from rich.console import Group, RenderableType
from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.suggester import SuggestFromList
from textual.widgets import Button, Footer, Input, Static

from oled_bean.bookkeeper import search
from oled_bean.bookkeeper.loop import Proposal
from oled_bean.bookkeeper.session import TURNS, Bookkeeper
from oled_bean.books.company import entries, lookups
from oled_bean.contract.bookkeeper import BookStep
from oled_bean.errors import OledError
from oled_bean.tui import views

_MARKS = {"reasoning": "", "tool": "⚙ ", "feedback": "✗ ", "notice": "· "}
_MOST_ROWS = 50
_ASK, _REVISE = "Say what happened, or /help", "y posts it, n discards it, or say what to change"


class _Stopped(Exception):
    """Ends the turns of a request that nobody waits for."""


class BookkeeperApp(App[None]):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "Input"
    BINDINGS = [
        Binding("escape", "stop", "Stop or discard"),
        Binding("ctrl+q", "quit", "Quit", priority=True),
        Binding("up", "recall(-1)", show=False),
        Binding("down", "recall(1)", show=False),
        Binding("pageup", "page(-1)", show=False, priority=True),
        Binding("pagedown", "page(1)", show=False, priority=True),
    ]

    def __init__(self, keeper: Bookkeeper, shown: Callable[[str], str], turns: int = TURNS) -> None:
        super().__init__()
        self.draft: Proposal | None = None
        self.asking: threading.Event | None = None  # set to stop the request that is under way
        self._keeper, self._views, self._turns = keeper, views.Views(shown), turns
        self._company = lookups.company(keeper.books)
        self._card = Static()
        self._typed: list[str] = []
        self._recalled = 0

    def compose(self) -> ComposeResult:
        yield Static(id="title")
        yield VerticalScroll(id="log", can_focus=False)
        yield Static(id="working")
        with Horizontal(id="choice"):
            yield Button("Post (y)", "success", id="post", compact=True)
            yield Button("Discard (n)", "error", id="discard", compact=True)
        yield Input(
            suggester=SuggestFromList([command.split()[0] for command in views.COMMANDS]), select_on_focus=False
        )
        yield Footer()

    def on_mount(self) -> None:
        self._say(
            'Describe an entry, such as "Paid the May rent of 1,200 from the bank". You confirm it first.', "notice"
        )
        self._refresh_state()

    def on_input_submitted(self, event: Input.Submitted) -> None:
        text = event.value.strip()
        if not text or (self.asking and not text.startswith("/")):
            return
        event.input.clear()
        with self._explained():
            if text.lower() in ("y", "yes", "n", "no"):
                self._decide(post=text[0] in "yY")
            elif text.startswith("/"):
                self._command(*text.partition(" ")[::2])
            else:
                self._ask(text)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        with self._explained():
            self._decide(post=event.button.id == "post")

    def action_stop(self) -> None:
        if self.asking:
            self.asking.set()
            self.asking = None
            self._say("Stopped. Nothing was written.", "notice")
        elif self.draft:
            self._decide(post=False)
        self._refresh_state()

    def action_recall(self, step: int) -> None:
        self._recalled = min(max(self._recalled + step, 0), len(self._typed))
        box = self.query_one(Input)
        box.value = [*self._typed, ""][self._recalled]
        box.action_end()

    def action_page(self, direction: int) -> None:
        log = self.query_one("#log")
        log.scroll_relative(y=direction * (log.size.height - 2), animate=False)

    def _ask(self, request: str) -> None:
        if self.draft:
            self._close_draft("Replaced", "discarded")
        self._typed.append(request)
        self._recalled = len(self._typed)
        self._say(request, "request")
        self.asking = threading.Event()
        # A daemon, so that quitting does not wait for a slow server.
        threading.Thread(target=self._work, args=(request, self.asking), daemon=True).start()

    def _work(self, request: str, stopped: threading.Event) -> None:
        def hand_over(action: Callable[[], object]) -> None:
            if stopped.is_set() or not self.is_running:
                raise _Stopped
            self.call_from_thread(lambda: stopped.is_set() or action())

        def watch(step: BookStep) -> None:
            hand_over(partial(self._say, _MARKS[step["kind"]] + step["text"], step["kind"]))

        with contextlib.suppress(_Stopped):
            try:
                outcome: Proposal | Exception = self._keeper.propose(request, turns=self._turns, watch=watch)
            except Exception as error:
                outcome = error
            hand_over(partial(self._answered, outcome))

    def _answered(self, outcome: Proposal | Exception) -> None:
        self.asking = None
        with self._explained():
            if isinstance(outcome, Exception):
                raise outcome
            if not outcome.actions:
                self._say(f"{outcome.report['status'].capitalize()}: {outcome.report['reason']}", "error")
                return
            self.draft, self._card = outcome, self._show(self._drawn(outcome), "entry draft")
            self._card.border_title = "Checked, not posted"

    def _decide(self, *, post: bool) -> None:
        if not (draft := self.draft):
            self._say("There is no draft to post or discard.", "notice")
        elif post:
            ids = ", ".join(row["id"] for row in self._keeper.post(draft)["entries"])
            self._card.update(self._drawn(draft))
            self._close_draft(f"Posted {ids}", "posted")
            while warnings := self._keeper.books.store.warnings:
                self._say(warnings.pop(0), "feedback")
        else:
            self._close_draft("Discarded", "discarded")

    def _close_draft(self, title: str, state: str) -> None:
        self.draft, self._card.border_title = None, title
        self._card.set_classes(f"entry {state}")

    def _command(self, name: str, rest: str) -> None:
        books, table, rest = self._keeper.books, self._views.table, rest.strip()
        self._say(f"{name} {rest}", "request")
        if name == "/quit":
            self.exit()
        elif name == "/help":
            self._show(self._views.help())
        elif name == "/recent":
            recent = [self._show(self._views.entry(row), "entry") for row in reversed(entries.recent(books))]
            if not recent:
                self._say("There are no entries yet.", "notice")
        elif name not in ("/branch", "/counterparties"):
            self._say(f"There is no command {name}; /help lists them.", "error")
        elif not self._company:
            self._say("A personal ledger has no branches or counterparties.", "notice")
        elif name == "/branch" and rest:
            self._say(f"Requests that name no branch now go to {self._keeper.use_branch(rest)['name']}.", "notice")
        elif name == "/branch":
            self._show(table(("Id", "Name"), [(row["id"], row["name"]) for row in lookups.branches(books)]))
            self._say("Choose one with /branch ID.", "notice")
        else:
            found = lookups.counterparties(books)
            found = search.ranked(rest, found, _MOST_ROWS) if rest else found
            rows = [(p["id"], p["name"], p["kind"], "" if p["active"] else "inactive") for p in found[:_MOST_ROWS]]
            self._show(table(("Id", "Name", "Kind", ""), rows) if rows else "None found.")
            if len(found) > len(rows):
                self._say(f"{len(rows)} of {len(found)}; search with /counterparties TEXT.", "notice")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OledError as error:
            self._say("\n".join(filter(None, [error.message, error.hint])), "error")
        except Exception as error:  # the conversation, and any draft, outlive it
            self._say(f"{type(error).__name__}: {error}", "error")
        self._refresh_state()

    def _drawn(self, proposal: Proposal) -> RenderableType:
        parts = [part for row in proposal.report["entries"] for part in ("", self._views.entry(row))][1:]
        return Group(*parts, *(self._views.text(note, "yellow") for note in proposal.report["notes"]))

    def _say(self, text: str, kind: str) -> None:
        self._show(self._views.text(text), kind)

    def _show(self, content: RenderableType, classes: str = "") -> Static:
        widget, log = Static(content, classes=classes, markup=False), self.query_one("#log")
        log.mount(widget)
        log.scroll_end(animate=False)
        return widget

    def _refresh_state(self) -> None:
        keeper, company = self._keeper, self._company
        branch = keeper.branch["id"] if keeper.branch else company and company["default_branch_id"]
        parts = [company["name"] if company else "Personal ledger", branch and f"branch {branch}", keeper.chat.model]
        self.query_one("#title", Static).update(self._views.text("  ·  ".join(filter(None, parts))))
        self.query_one("#working", Static).update("Working… Esc stops it." if self.asking else "")
        self.query_one("#choice").display = bool(self.draft)
        box = self.query_one(Input)
        box.placeholder = _REVISE if self.draft else _ASK
        box.focus()
        self.query_one("#log").scroll_end(animate=False)
