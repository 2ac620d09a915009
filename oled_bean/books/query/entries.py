"""The entries that a statement runs on: built from the index where that gives the same rows, else loaded in full."""

import datetime
import itertools
import re
from collections.abc import Iterator
from typing import Any

from beancount.core import data
from beanquery.parser import ast

from oled_bean.store import beans, codec, sources, sync
from oled_bean.store.index import Index
from oled_bean.store.store import Store

# The index keeps what entries say, but not where they stand, nor the notes that Beancount leaves in their metadata.
_POSITIONAL = {"id", "filename", "lineno", "location", "meta", "entry"}
_META_KEY_AT = {"meta": 0, "entry_meta": 0, "any_meta": 0, "open_meta": 1, "commodity_meta": 1, "currency_meta": 1}
_COMPARISONS = {ast.Equal: "=", ast.Less: "<", ast.LessEq: "<=", ast.Greater: ">", ast.GreaterEq: ">="}


def for_statement(store: Store, statement: Any) -> beans.Loaded:
    with store.read() as index:
        if not index.fact("foreign_plugins") and _reads_content_only(statement):
            return _from_index(index, str(store.main), statement)
    with store.locked():
        return sync.load(str(store.main), {}, checked=True).loaded


def _reads_content_only(statement: Any) -> bool:
    """Whether it reads postings, and nothing of them that the index lacks."""
    for node in statement.walk():
        if isinstance(node, ast.Print) or (isinstance(node, ast.Table) and node.name != "postings"):
            return False
        if isinstance(node, ast.From) and isinstance(node.expression, ast.Column):  # a table's name
            return False
        if isinstance(node, ast.Column) and node.name.lower() in _POSITIONAL:
            return False
        if isinstance(node, ast.Function) and (position := _META_KEY_AT.get(node.fname.lower())) is not None:
            key = next(iter(node.operands[position:]), None)
            if not isinstance(key, ast.Constant) or key.value in _POSITIONAL - {"id"} or str(key.value)[:1] == "_":
                return False
    return True


def _from_index(index: Index, main: str, statement: Any) -> beans.Loaded:
    files = sources.known(index)
    paths, _ = sources.walk(main, lambda path: files[path].includes, {})
    rank = {files[path].id: position for position, path in enumerate(paths)}
    narrowing = list(_narrowing(index, statement))
    wanted = " AND ".join(["e.kind = 'transaction'", *(condition for condition, _ in narrowing)])
    parameters = [value for _, values in narrowing for value in values]
    select = "SELECT line, file, key, kind, date, '', body FROM entries e WHERE"
    # Pads come first here, so that their padding can take its place from them.
    rows = itertools.chain(
        index.db.execute(f"{select} kind IN ('open', 'close', 'commodity', 'price', 'pad')"),
        index.db.execute(f"{select} {wanted}", parameters),
    )
    keyed, pads = [], {}
    for line, file, *stored in rows:
        bean = beans.theirs(codec.load(*stored))
        if type(bean) is data.Pad:
            pads[bean.date, bean.account] = line, file
        elif not file:
            line, file = pads[bean.date, bean.postings[0].account]
            bean = bean._replace(postings=[posting._replace(meta=None) for posting in bean.postings])
        bean.meta["lineno"] = line
        # Entries of one day come in the order of their lines, and then of their files.
        keyed.append((data.entry_sortkey(bean), rank[file], stored[0], bean))
    keyed.sort()
    return beans.Loaded([item[-1] for item in keyed], [], sync.options_of(files[main]))


def _narrowing(index: Index, statement: Any) -> Iterator[tuple[str, list[str]]]:
    """SQL conditions that leave out transactions which the WHERE clause would reject anyway."""
    where = getattr(statement, "where_clause", None)
    # A FROM clause, a subquery and a running balance can all see the rejected ones.
    if (
        where is None
        or statement.from_clause
        or any(isinstance(n, ast.Select) for n in statement.walk() if n is not statement)
    ):
        return
    if any(isinstance(node, ast.Column) and node.name.lower() == "balance" for node in where.walk()):
        return
    for term in where.args if isinstance(where, ast.And) else [where]:
        left, right = getattr(term, "left", None), getattr(term, "right", None)
        if not isinstance(left, ast.Column) or not isinstance(right, ast.Constant):
            continue
        operator, value = _COMPARISONS.get(type(term)), right.value
        if operator and left.name == "date" and type(value) is datetime.date:
            yield f"e.date {operator} ?", [value.isoformat()]
        elif operator and left.name == "year" and type(value) is int and 0 <= value <= 9999:
            yield f"substr(e.date, 1, 4) {operator} ?", [f"{value:04}"]
        elif left.name == "account" and isinstance(value, str) and type(term) in (ast.Equal, ast.Match):
            try:
                pattern = re.compile(value if type(term) is ast.Match else re.escape(value), re.IGNORECASE)
            except re.error:
                continue  # running the query reports it
            accounts = [name for (name,) in index.sql("SELECT DISTINCT account FROM totals") if pattern.search(name)]
            yield (
                f"+e.key IN (SELECT entry FROM postings WHERE account IN ({', '.join('?' * len(accounts))}))",
                accounts,
            )
