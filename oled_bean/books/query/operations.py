"""Running a read-only BQL statement, or one of the ledger's named queries."""

import re
from collections import Counter
from typing import TYPE_CHECKING, Any

from oled_bean.books.session import Books
from oled_bean.contract.common import page
from oled_bean.contract.reports import NamedQuery, QueryRow, QuerySummary
from oled_bean.errors import NotFound, Usage

if TYPE_CHECKING:
    from oled_bean.redact import Redactor
    from oled_bean.store.model import Directive

DEFAULT_LIMIT = 100
_LONGEST = 20_000  # characters
_EXAMPLE = 'for example: oled query "SELECT account, sum(position) GROUP BY account"'


def named_queries(books: Books) -> list[NamedQuery]:
    return [{"name": name, "query": " ".join(str(entry.values[0]).split())} for name, entry in _named(books).items()]


def query(
    books: Books, text: str, limit: int = DEFAULT_LIMIT, offset: int = 0, redactor: Redactor | None = None
) -> tuple[list[QueryRow], QuerySummary]:
    """`text` is a statement, or the name of a `query` directive.

    The masking is done here, because the query chooses the keys, and its functions can cut a name in two.
    """
    from oled_bean.store.sync import paused_collector

    statement = _statement(books, text)
    with paused_collector():
        return _page(books, statement, limit, offset, redactor)


def _page(
    books: Books, statement: Any, limit: int, offset: int, redactor: Redactor | None
) -> tuple[list[QueryRow], QuerySummary]:
    import beanquery

    from oled_bean.books.query import entries, masking, values

    loaded = entries.for_statement(books.store, statement)
    connection = beanquery.connect("beancount:", entries=loaded.entries, errors=[], options=loaded.options)
    try:
        compiler = masking.MaskingCompiler(connection, redactor) if redactor else connection
        description, found = compiler.compile(statement)()
    except (beanquery.Error, re.error, ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Usage(f"the query cannot be run: {str(error) or type(error).__name__}", _hint(error)) from None
    headings = [column.name for column in description]
    cells = [[values.plain(masking.shown(value)) for value in row] for row in found[offset : offset + limit]]
    if redactor:
        headings, cells = redactor.free(headings), redactor.free(cells)
    columns = _distinct(headings)
    rows = [dict(zip(columns, row, strict=True)) for row in cells]
    loaded.entries.clear()  # or the collector, once it is back on, would walk them all
    return rows, {**page(len(found), len(rows), limit, offset), "columns": columns}


def _hint(error: Exception) -> str:
    compares_date_with_text = re.search(r"\((?:date, str|str, date)", str(error))
    return "write a date without quotes: date >= 2026-03-01" if compares_date_with_text else _EXAMPLE


def _named(books: Books) -> dict[str, Directive]:
    """Of two with one name, the first counts."""
    with books.store.read(partial=True) as index:
        return dict(sorted({entry.subject: entry for entry in reversed(index.directives("query"))}.items()))


def _statement(books: Books, text: str) -> Any:
    from beanquery.parser import ast

    named = _named(books)
    name = text.strip()
    if name in named:
        statement = _parsed(str(named[name].values[0]))
        source = getattr(statement, "from_clause", None)
        # `bean-query` closes the books of a named query that has a FROM clause on the directive's date.
        if isinstance(statement, ast.Select) and isinstance(source, ast.From) and not source.close:
            source.close = named[name].date
        return statement
    if re.fullmatch(r"[\w.-]+", name) and name.upper() not in ("BALANCES", "JOURNAL", "PRINT", "SELECT"):
        raise NotFound(f"the ledger has no query named {name!r}", "`oled query` lists those that it has")
    return _parsed(text)


def _parsed(text: str) -> Any:
    from beanquery import parser
    from beanquery.parser import ast

    if not text.strip():
        raise Usage("the query is empty", _EXAMPLE)
    if len(text) > _LONGEST:
        raise Usage(f"the query is longer than {_LONGEST:,} characters", "shorten it")
    try:
        statement = parser.parse(text)
    except parser.ParseError as error:
        rest = text[error.parseinfo.pos :].strip()[:40]
        raise Usage(f"the query has a syntax error at {repr(rest) if rest else 'its end'}", _EXAMPLE) from None
    except RecursionError:
        raise Usage("the query is nested too deeply", "use fewer brackets") from None
    except ValueError as error:
        raise Usage(f"the query holds an impossible value: {error}", "write dates as 2026-03-31") from None
    # CREATE TABLE can read any file on this machine.
    if not isinstance(statement, ast.Select | ast.Balances | ast.Journal | ast.Print):
        raise Usage("only SELECT, BALANCES, JOURNAL and PRINT are allowed", _EXAMPLE)
    return statement


def _distinct(names: list[str]) -> list[str]:
    """Column names that can be keys."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in ("entry" if name == "ROW(*)" else name for name in names):
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return distinct
