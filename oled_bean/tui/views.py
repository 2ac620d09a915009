"""What the terminal draws. Text from a model or a ledger is never read as markup."""

from collections.abc import Callable, Iterable, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from oled_bean.contract.company import JournalRow

COMMANDS = {
    "/branch [ID]": "List the branches, or choose the one for requests that name none",
    "/counterparties [TEXT]": "List or search customers and suppliers",
    "/recent": "The last five entries",
    "/help": "This list",
    "/quit": "Leave; a draft is discarded",
}
_KEYS = {
    "y, n": "Post the draft, or discard it",
    "anything else": 'A request, or a follow-up such as "redo that with 3,500"',
    "Esc": "Stop the model, or discard the draft",
    "↑ ↓, PgUp PgDn": "Earlier requests; scroll",
}
_FACTS = {"branch_id": "branch", "counterparty_id": "counterparty", "reverses": "reverses", "settles": "settles"}


class Views:
    def __init__(self, shown: Callable[[str], str]) -> None:
        self._shown = shown  # masks a text, and strips what could drive the terminal

    def text(self, text: str, style: str = "") -> Text:
        return Text("\n".join(map(self._shown, text.split("\n"))), style)

    def help(self) -> Table:
        return self.table((), {**_KEYS, **COMMANDS}.items())

    def table(self, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
        table = Table(*headings, box=None, show_header=bool(headings), pad_edge=False)
        for first, *rest in rows:
            table.add_row(self.text(first, "bold"), *map(self.text, rest))
        return table

    def entry(self, row: JournalRow) -> RenderableType:
        facts = [f"{label} {value}" for key, label in _FACTS.items() if (value := row.get(key))]
        facts += [f"{row['source']['kind']} {row['source']['number']}"] if row["source"] else []
        facts += [f"#{tag}" for tag in row["tags"]]
        has_memos = any(line["memo"] for line in row["lines"])
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        table.add_column("Account", overflow="fold")
        for heading in ("Debit", "Credit", ""):
            table.add_column(heading, justify="right", no_wrap=True)
        if has_memos:
            table.add_column("Memo", overflow="fold")
        for line in row["lines"]:
            sides = (f"{line['amount']:,f}" if line["side"] == side else "" for side in ("debit", "credit"))
            memo = [self.text(line["memo"] or "")] * has_memos
            table.add_row(self.text(line["account"]), *sides, self.text(line["currency"]), *memo)
        title = self.text(f"{row['id']}  {row['date']}  {row['description']}", "bold")
        return Group(title, *([self.text(" · ".join(facts), "dim")] if facts else []), table)
