"""A bookkeeper at work on one ledger. It proposes; only `post` writes."""

import datetime
from collections.abc import Callable
from typing import Any

from oled_bean.bookkeeper import dates, facts, prompt
from oled_bean.bookkeeper.chat import Chat
from oled_bean.bookkeeper.evidence import Evidence
from oled_bean.bookkeeper.judge import Judge
from oled_bean.bookkeeper.loop import Loop, Proposal
from oled_bean.bookkeeper.masking import Masker
from oled_bean.bookkeeper.search import Embeddings
from oled_bean.bookkeeper.tools import Tools
from oled_bean.books.budget.permission import ApprovalNeeded
from oled_bean.books.company import journal, lookups
from oled_bean.books.gate import operations as gate
from oled_bean.books.session import Books, command_line
from oled_bean.contract.bookkeeper import BookReport, BookStep
from oled_bean.contract.company import BranchRow, JournalRow
from oled_bean.errors import Busy, Invalid, NotFound, Usage

TURNS = 8
LONGEST_REQUEST = 10_000
_REMEMBERED = 3  # requests, so that the prompt does not grow with the conversation


class Bookkeeper:
    def __init__(self, books: Books, chat: Chat, *, vector_search: bool = True) -> None:
        self.books, self.chat = books, chat
        self.branch: BranchRow | None = None
        self._embeddings = Embeddings(chat.connection) if vector_search else None
        self._earlier: list[BookReport] = []

    def use_branch(self, typed: str) -> BranchRow:
        """For requests that name none. It is chosen by id or by name."""
        branches = lookups.branches(self.books)
        for branch in branches:
            if typed.casefold() in (branch["id"].casefold(), branch["name"].casefold()):
                self.branch = branch
                return branch
        ids = ", ".join(branch["id"] for branch in branches)
        raise NotFound(f"there is no branch {typed!r}", f"the branches are {ids}" if ids else "this ledger has none")

    def propose(
        self,
        request: str,
        *,
        turns: int = TURNS,
        today: datetime.date | None = None,
        watch: Callable[[BookStep], None] = lambda step: None,
    ) -> Proposal:
        """`watch` sees each step as it happens. The ledger is not locked while the model thinks."""
        request = request.encode(errors="replace").decode().strip()
        if not request:
            raise Usage("the request is empty", "say what happened, and for how much")
        if len(request) > LONGEST_REQUEST:
            raise Invalid(f"the request is over {LONGEST_REQUEST:,} characters", "ask for one thing at a time")
        known, masker = facts.gather(self.books, today), Masker(self.books.config)
        dated = dates.read(request, known.today)
        evidence = Evidence(dated.rest, known.policy, known.currency)
        tools = Tools(self.books, known, evidence, masker, self._embeddings)
        earlier = []
        for report in self._earlier:
            evidence.recall_text(dates.read(report["request"], known.today).rest)
            earlier.append({"request": report["request"], **masker.out(_outcome(report, tools))})
        loop = Loop(request, self.chat, tools, Judge(self.books, known, request, dated, evidence), masker, watch)
        branch = self.branch["id"] if self.branch else None
        try:
            proposal = loop.run(prompt.system(known, masker), prompt.user(request, earlier, branch), turns)
        except ApprovalNeeded as refusal:
            # A proposal is judged by a dry run, which queues nothing, so the person would have nothing to answer.
            if refusal.details and not self.books.store.dry_run:
                gate.queue(self.books, str(refusal.details["question"]))
                answer = command_line(self.books.config, "gate", "answer", str(refusal.details["decision"]), "yes")
                refusal.hint = f"a person runs `{answer}`; then ask again"
            raise
        self._earlier = [*self._earlier, proposal.report][-_REMEMBERED:]
        return proposal

    def post(self, proposal: Proposal) -> BookReport:
        """Write what was previewed, or nothing."""
        report, store = proposal.report, self.books.store
        with store.change("Post journals"):
            rows = journal.apply(self.books, proposal.actions, open_accounts=True)
            if list(map(_substance, rows)) != list(map(_substance, report["entries"])):
                raise Busy("the books have changed since this was proposed", "nothing was written; ask again")
        report["entries"], report["status"] = rows, "previewed" if store.dry_run else "posted"
        return report


def _outcome(report: BookReport, tools: Tools) -> dict[str, Any]:
    entries = tools.recalled(report["entries"])
    if report["status"] == "posted":
        return {"outcome": "posted", "entries": entries}
    if report["status"] == "previewed":  # a draft's number will go to another entry
        return {"outcome": "drafted, never posted", "entries": [{**entry, "id": None} for entry in entries]}
    return {"outcome": report["status"], "reason": report["reason"]}


def _substance(row: JournalRow) -> object:
    return row["date"], row["lines"], row["reverses"], row["settles"]
