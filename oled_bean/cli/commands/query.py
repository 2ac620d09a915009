import sys

from oled_bean.cli import tabular
from oled_bean.cli.command import Call, Command, argument, paging
from oled_bean.contract.common import Returned
from oled_bean.contract.reports import NamedQuery, QueryRow, QuerySummary

_USUAL_LIMIT, _MOST = 100, 10_000_000
_LIMIT, _OFFSET = paging(_USUAL_LIMIT, _MOST)


def _run(call: Call) -> None:
    from oled_bean.books.query.operations import named_queries, query

    args = call.args
    if args.query is None:
        named = named_queries(call.books)
        empty = 'The ledger names no queries. Try:\n  oled query "SELECT account, sum(position) GROUP BY account"'
        tabular.show(
            call, named, {"name": "Name", "query": "Query"}, Returned(type="summary", returned=len(named)), empty
        )
        return
    text = call.unmasked(sys.stdin.read()) if args.query == "-" else args.query
    limit = args.limit or (_MOST if args.csv else _USUAL_LIMIT)
    rows, summary = query(call.books, text, limit, args.offset, call.out.redactor)
    columns = {name: name for name in summary["columns"]}
    if list(columns) == ["entry"] and not (call.out.json or args.csv):
        call.out.say("\n\n".join(str(row["entry"]) for row in rows))
        tabular.point_to_more(call, summary)
    else:
        tabular.show(call, rows, columns, summary, "No rows.", priced=False)


COMMANDS = [
    Command(
        "query",
        "Run a bean-query statement, or one of the ledger's named queries",
        'oled query "SELECT account, sum(position) WHERE year = 2026 GROUP BY account"',
        _run,
        [
            argument("query", "a statement, a query's name, or - for stdin; leave it out to list the names", nargs="?"),
            _LIMIT._replace(
                options=_LIMIT.options | {"help": "rows to show (default 100; with --csv, all)", "default": None}
            ),
            _OFFSET,
            tabular.CSV,
        ],
        [QueryRow, QuerySummary, NamedQuery, Returned],
    )
]
