"""How alike an account's name and some text are, from 0 to 1."""

import re

from oled_bean.books.accounts import details
from oled_bean.books.names import Chart
from oled_bean.store import model

WORTH_LISTING, WORTH_ASKING = 0.5, 0.7
_CONTAINED, _SAME_NUMBER = 0.85, 0.9


def similarity(chart: Chart, account: str, text: str) -> float:
    from rapidfuzz.distance import Levenshtein

    name, wanted = details.name_of(chart, account).casefold(), text.strip().casefold()
    if not wanted:
        return 0
    score: float = Levenshtein.normalized_similarity(name, wanted)
    if wanted in name or name in wanted:
        score = max(score, _CONTAINED)
    own = details.shown_number(details.meta_of(chart, account)) or name
    return max(score, _SAME_NUMBER) if _keys(own) & _keys(wanted) else score


def lookalike(chart: Chart, account: str) -> str | None:
    """The open account of the same type that a new one is most likely another spelling of."""
    kind, words = chart.type_of(account), details.plain_name(account)
    currencies = details.declared_currencies(chart, account)
    scores = {
        other: similarity(chart, other, words)
        for other in chart.opens
        if chart.type_of(other) == kind and not model.is_within(other, account) and not model.is_within(account, other)
        if not currencies or any(details.accepts(chart, other, code) for code in currencies)
    }
    return max((other for other in scores if scores[other] >= WORTH_ASKING), key=scores.__getitem__, default=None)


def _keys(text: str) -> set[str]:
    """A number may or may not end in a check digit, so both readings count."""
    longest = max(re.findall(r"[0-9]+", text), key=len, default="")
    return {details.number_key(text, masked=False), longest[-4:]} - {""}
