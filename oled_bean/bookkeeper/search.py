"""Ranking accounts and counterparties by their wording, in any script, and by meaning where a server can embed."""

import json
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from rapidfuzz import fuzz

from oled_bean import endpoint
from oled_bean.errors import NotReady
from oled_bean.importers.vocabulary import fold

UNSPACED = r"\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_KEYS = ("code", "id", "tax_id", "account")
_EMBEDS = re.compile(r"embed|minilm|mpnet|\b(?:bge|e5|gte)\b", re.IGNORECASE)
_BATCH, _SECONDS, _FUSION = 64, 30.0, 60


class Embeddings:
    """Nothing is asked of the server before the first search. One that fails is not asked again."""

    def __init__(self, connection: endpoint.Connection) -> None:
        self._connection = connection
        self._model: str | None = None
        self._vectors: dict[str, list[float]] = {}

    def nearest(self, query: str, texts: Sequence[str]) -> list[int]:
        """Positions in `texts`, the nearest first. Empty if the server has no embedding model."""
        try:
            if self._model is None:
                offered = [id for id in self._connection.models() if _EMBEDS.search(id) and "rerank" not in id.lower()]
                self._model = min(offered, key=lambda id: id != "text-embedding-3-small", default="")
            if not self._model:
                return []
            missing = [text for text in dict.fromkeys([query, *texts]) if text not in self._vectors]
            for start in range(0, len(missing), _BATCH):
                self._embed(missing[start : start + _BATCH])
            wanted = self._vectors[query]
            likeness = [sum(a * b for a, b in zip(wanted, self._vectors[text], strict=True)) for text in texts]
        except (NotReady, endpoint.Failed, *endpoint.MISSHAPEN):
            self._model = ""
            return []
        return sorted(range(len(texts)), key=lambda at: -likeness[at])

    def _embed(self, texts: list[str]) -> None:
        reply = self._connection.persist("embeddings", {"model": self._model, "input": texts}, _SECONDS)
        items = sorted(json.loads(reply.body)["data"], key=lambda item: item.get("index", 0))
        for text, item in zip(texts, items, strict=True):
            length = math.hypot(*item["embedding"]) or 1
            self._vectors[text] = [part / length for part in item["embedding"]]


def ranked[Row: Mapping[str, Any]](
    query: str, rows: Sequence[Row], most: int, nearest: Callable[[str, list[str]], list[int]] | None = None
) -> list[Row]:
    """The two rankings are fused by reciprocal rank. What the query names exactly comes first regardless."""
    scores: defaultdict[int, float] = defaultdict(float)
    by_meaning = nearest(query, [_wording(row) for row in rows])[:most] if nearest and query.strip() else []
    for ranking in (_by_wording(query, rows), by_meaning):
        for rank, at in enumerate(ranking):
            scores[at] += 1 / (_FUSION + rank)
    wanted = fold(query.strip())
    for at, row in enumerate(rows):
        if wanted in (fold(row.get(key) or "") for key in (*_KEYS, "name")) and wanted:
            scores[at] += 2
        elif wanted in map(fold, row["aliases"]):
            scores[at] += 1
    return [rows[at] for at in sorted(scores, key=lambda at: -scores[at])[:most]]


def _by_wording[Row: Mapping[str, Any]](query: str, rows: Sequence[Row]) -> list[int]:
    """A term counts for more the fewer rows have it, and the more that its field says of the row."""
    weighted = [_weighted_terms(row) for row in rows]
    spread = Counter(term for terms in weighted for term in terms)
    scores = [0.0] * len(rows)
    for asked in _terms(query):
        alike = {term: likeness for term in spread if (likeness := _likeness(asked, term))}
        for at, terms in enumerate(weighted):
            found = (
                alike[term] * terms[term] * math.log(1 + len(rows) / spread[term]) for term in alike.keys() & terms
            )
            scores[at] += max(found, default=0)
    return sorted((at for at, score in enumerate(scores) if score), key=lambda at: (-scores[at], len(rows[at]["name"])))


def _likeness(asked: str, term: str) -> float:
    if asked == term:
        return 1 if len(term) > 1 else 0.2
    if min(len(asked), len(term)) >= 3 and (term.startswith(asked) or (asked.startswith(term) and term.isalpha())):
        return 0.6
    return 0.5 if len(asked) > 4 and asked.isalpha() and fuzz.ratio(asked, term) >= 80 else 0


def _weighted_terms(row: Mapping[str, Any]) -> dict[str, float]:
    fields = [(row["description"], 1), *((alias, 2.5) for alias in row["aliases"]), (row["name"], 3)]
    fields += [(row.get(key), 3) for key in _KEYS if key != "account"]
    return {term: weight for text, weight in fields for term in _terms(text or "")}


def _terms(text: str) -> set[str]:
    """Words; and where a script has no spaces, each character and each pair."""
    terms = set()
    for run, word in re.findall(rf"([{UNSPACED}]+)|([^\s!-/:-@\[-`{{-~、。，（）{UNSPACED}]+)", fold(text)):
        terms |= {word} if word else {*run, *(run[at : at + 2] for at in range(len(run) - 1))}
    return terms


def _wording(row: Mapping[str, Any]) -> str:
    return "; ".join(filter(None, [row["name"], *row["aliases"], row["description"]]))
