"""Catching a valid proposal that dodges what was asked for: another account for a retired one, or another month."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from oled_bean.bookkeeper import numerals
from oled_bean.bookkeeper.dates import Dated, Span
from oled_bean.bookkeeper.facts import Facts
from oled_bean.bookkeeper.search import UNSPACED
from oled_bean.contract.company import JournalRow, ViolationRow
from oled_bean.importers.vocabulary import fold

_LETTER = rf"[^\W{UNSPACED}]"


def found(
    request: str, dated: Dated, facts: Facts, rows: Sequence[JournalRow], answered: Sequence[str]
) -> list[ViolationRow]:
    """`answered` holds the dates of the entries that the rows reverse or settle."""
    faults = list(_closed_periods(request, dated, facts, rows, answered))
    if any(not row["reverses"] for row in rows):
        amounts = {line["amount"] for row in rows for line in row["lines"]} | {row["amount"] for row in rows}
        text = fold(dated.rest)
        for account in _retired(text, facts.accounts, amounts):
            faults.append(("inactive_account", f"the request names {account['account']}, which is inactive"))
        for party in _retired(text, facts.counterparties, amounts):
            faults.append(
                ("inactive_counterparty", f"the request names {party['name']} ({party['id']}), which is inactive")
            )
    return [{"code": code, "message": message, "action": None, "line": None} for code, message in faults]


def _closed_periods(
    request: str, dated: Dated, facts: Facts, rows: Sequence[JournalRow], answered: Sequence[str]
) -> Iterator[tuple[str, str]]:
    day = datetime.date.fromisoformat
    named = [p for p in facts.periods if not p["id"].isdigit() and _places(p["id"], fold(request))]
    spans = [*dated.spans, *(Span(day(period["start"]), day(period["end"])) for period in named)]
    reversed_on = {row["date"] for row in rows if row["reverses"]}
    for row in rows:
        if any(span.start <= day(row["date"]) <= span.end for span in spans):
            continue  # "April's rent, paid on 3 May"
        # "The April invoice" says which entry is meant, and not when it is paid or corrected.
        is_answer = row["reverses"] or row["settles"] or row["date"] in reversed_on
        for span in spans:
            periods = [period for period in map(facts.period_of, span) if period and period["status"] == "closed"]
            if len(periods) == 2 and not (is_answer and (span.start != span.end or str(span.start) in answered)):
                problem = f"the request names period {periods[0]['id']}, which is closed"
                yield "closed_period", f"{problem}; to book it on {row['date']} instead, give that date"
                return


def _retired(text: str, rows: Sequence[Mapping[str, Any]], amounts: set[Decimal]) -> list[Mapping[str, Any]]:
    """The inactive ones that the text names, unless those words are also, or are part of, an active one's name."""
    mentioned = [(row, places) for row in rows if not row["active"] and (places := _mentions(text, row, amounts))]
    taken = [place for row in rows if mentioned and row["active"] for place in _mentions(text, row, amounts)]
    return [
        row
        for row, places in mentioned
        if any(not any(first <= start and end <= last for first, last in taken) for start, end in places)
    ]


def _mentions(text: str, row: Mapping[str, Any], amounts: set[Decimal]) -> list[tuple[int, int]]:
    names = [row["name"], re.split(r"[(（]", row["name"])[0], row["name"].rpartition(":")[2], *row["aliases"]]
    code = row.get("code") or row.get("id") or ""
    if not (code.isdigit() and amounts.intersection(numerals.figures(code))):
        names.append(code)
    return [place for name in set(names) for place in _places(name, text)]


def _places(name: str, text: str) -> list[tuple[int, int]]:
    """Where the name stands as whole words, and not as part of an amount."""
    words = re.findall(r"[^\s:(),（），-]+", fold(name))
    if len("".join(words)) < 2 or words[0] not in text:
        return []
    before = rf"(?<!{_LETTER})(?<![$€£¥])(?<!\d[.,])" if re.match(_LETTER, words[0]) else ""
    after = rf"(?!{_LETTER}|[.,]\d| ?[元円])" if re.match(_LETTER, words[-1][-1]) else ""
    return [match.span() for match in re.finditer(before + r"\W{0,3}".join(map(re.escape, words)) + after, text)]
