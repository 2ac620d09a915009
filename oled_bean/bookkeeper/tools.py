"""What a model may look up."""

from collections.abc import Mapping
from typing import Any

from oled_bean.bookkeeper import schemas, search
from oled_bean.bookkeeper.evidence import Evidence
from oled_bean.bookkeeper.facts import Facts
from oled_bean.bookkeeper.masking import Masker
from oled_bean.books.company import entries
from oled_bean.books.session import Books
from oled_bean.contract.company import ChartRow, JournalRow
from oled_bean.errors import NotFound

_MOST_FOUND, _MOST_ITEMS, _MOST_LINES, _LONGEST = 8, 30, 40, 300


class Tools:
    def __init__(
        self, books: Books, facts: Facts, evidence: Evidence, masker: Masker, embeddings: search.Embeddings | None
    ) -> None:
        self._books, self._facts, self._evidence = books, facts, evidence
        self._masker, self._embeddings = masker, embeddings

    def run(self, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The result, yet to be masked: `found`, or an `error`."""
        if name not in schemas.TOOLS:
            return {"error": f"there is no tool {name[:40]!r}; there are {', '.join(schemas.TOOLS)}"}
        key = next(iter(schemas.TOOLS[name][1]["properties"]), "")
        text = str(self._masker.back(arguments.get(key)) or "")[:_LONGEST]
        if not text and key in ("query", "entry_id"):
            return {"error": f"{key} is missing"}
        try:
            return {"found": getattr(self, name)(text)}
        except NotFound as error:
            return {"error": error.message}

    def find_accounts(self, query: str) -> list[dict[str, Any]]:
        rows = [row for row in self._facts.accounts if not row["system"]]
        return [account(row) for row in search.ranked(query, rows, _MOST_FOUND, self._nearest)]

    def find_counterparties(self, query: str) -> list[dict[str, Any]]:
        found = search.ranked(query, self._facts.counterparties, _MOST_FOUND)
        return [_brief(row, "id", "name", "kind", "active", "aliases", "description") for row in found]

    def recent_entries(self, _: str) -> list[dict[str, Any]]:
        return self.recalled(entries.recent(self._books))

    def get_entry(self, id: str) -> list[dict[str, Any]]:
        return self.recalled([entries.show(self._books, id)])

    def open_items(self, counterparty_id: str) -> list[dict[str, Any]]:
        found = entries.open_items(self._books, counterparty_id or None)
        shown = found[-_MOST_ITEMS:]
        self._evidence.recall(shown)
        left_out = [{"older_items_left_out": len(found) - len(shown)}] * (len(found) > len(shown))
        return [*(_brief(row, *row) for row in shown), *left_out]

    def recalled(self, rows: list[JournalRow]) -> list[dict[str, Any]]:
        """Entries as a model sees them. From now on their amounts may be used."""
        self._evidence.recall(rows)
        keys = ("id", "date", "description", "currency", "branch_id", "source", "tags", "open")
        links = ("reverses", "reversed_by", "settles", "settled_by")
        return [
            _brief(row, *keys, *links)
            | {
                "lines": [
                    _brief(line, "account", "side", "amount", "counterparty_id", "memo")
                    for line in row["lines"][:_MOST_LINES]
                ]
            }
            for row in rows
        ]

    def _nearest(self, query: str, texts: list[str]) -> list[int]:
        return self._embeddings.nearest(self._masker.out(query), self._masker.out(texts)) if self._embeddings else []


def account(row: ChartRow) -> dict[str, Any]:
    named = {"code": row["code"], "name": row["name"]} if row["code"] else {"code": row["account"]}
    return named | _brief(row, "type", "active", "description", "aliases")


def _brief(row: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: row[key] for key in keys if row[key] not in (None, [], "")}
