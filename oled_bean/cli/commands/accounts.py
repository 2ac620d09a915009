from collections.abc import Iterator
from typing import Any

from oled_bean.cli.command import YES, Call, Command, amount, argument, date, paging, switch
from oled_bean.contract import accounts as contract
from oled_bean.contract.common import Page
from oled_bean.errors import EXIT_PARTIAL, NotFound, Usage

_TYPES = ("asset", "liability", "income", "expense", "equity")
_ID = argument("id", "the account", metavar="ACCOUNT")
_OF_TYPE = argument("--type", "only accounts of this type", choices=_TYPES)
_DESCRIBING = [
    argument("--name", "what to call it, in any script", metavar="TEXT"),
    argument("--subtype", "such as savings or credit_card", metavar="TEXT"),
    argument("--bank", "the institution", metavar="NAME"),
    argument("--masked", "its number as statements print it, such as xxx-7652", metavar="NUMBER"),
    argument("--due-day", "the day of the month that payment is due", type=int, metavar="DAY"),
    argument("--statement-day", "the day of the month that statements close", type=int, metavar="DAY"),
    argument("--metadata", "anything else, as a JSON object", metavar="JSON"),
]
_FIELDS = ("name", "subtype", "bank", "masked", "due_day", "statement_day", "metadata")
_MOST_ITEMS = 10_000
_NONE_YET = "There are no accounts yet. `oled ingest run` opens them as needed, and so does `oled accounts create`."


def _given(call: Call, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(call.args, name)) is not None}


def _list(call: Call) -> None:
    from oled_bean.books.accounts.listing import list_accounts

    rows, summary = list_accounts(call.books, call.args.type, call.args.limit, call.args.offset)
    call.out.table(rows, {"id": "Account", "name": "Name", "balance": "Balance", "currency": ""}, summary, _NONE_YET)


def _tree(call: Call) -> None:
    from oled_bean.books.accounts.listing import tree

    roots, out = tree(call.books, call.args.type), call.out
    rows: list[Any] = roots if out.json else [row for root in roots for row in _branches(root, "", "")]
    columns = {"label" if out.terminal else "id": "Account", "total": "Balance", "currency": ""}
    out.table(rows, columns, contract.TreeSummary(type="summary", roots=len(roots)), _NONE_YET)


def _branches(node: contract.AccountNode, own: str, below: str) -> Iterator[dict[str, object]]:
    """A line for each currency. No-break spaces keep the table from wrapping a branch."""
    label, stem = own + node["id"].rpartition(":")[2], below + "│" * bool(node["children"])
    totals = node["rollup"] or {node["currency"]: node["balance"]}
    for position, (currency, total) in enumerate(totals.items()):
        shown = (stem if position else label).replace(" ", "\xa0")
        yield {"id": node["id"], "label": shown, "total": total, "currency": currency}
    for child in node["children"]:
        fork, rest = ("└─ ", "   ") if child is node["children"][-1] else ("├─ ", "│  ")
        yield from _branches(child, below + fork, below + rest)


def _show(call: Call) -> None:
    from oled_bean.books.accounts.listing import show

    row, out = show(call.books, call.args.id), call.out
    if not out.terminal:
        out.record(row)
        return
    own, rollup = (
        ", ".join(f"{number:,f} {code}" for code, number in totals.items())
        for totals in (row["balances"] or {row["currency"]: row["balance"]}, row["rollup"])
    )
    facts = {
        "Account": row["id"],
        "Name": row["name"],
        "Type": ", ".join(filter(None, (row["type"], row["subtype"]))),
        "Bank": row["bank_name"],
        "Number": row["account_number_masked"],
        "Statement day": row["statement_day"],
        "Due day": row["due_day"],
        "Metadata": row["metadata_json"],
        "Balance": own,
        "With children": row["children"] and rollup,
        "Children": ", ".join(child["id"] for child in row["children"]),
    }
    out.record({label: value for label, value in facts.items() if value})


def _create(call: Call) -> int:
    from oled_bean.books.accounts import editing

    item = _given(call, "id", "type", "parent", *_FIELDS)
    if call.args.input is None:
        if "id" not in item:
            raise Usage("--id is missing", "give --id Assets:Cash, or a batch with --input PATH")
        row = editing.create(call.books, item)
        call.out.record(row, f"Opened {row['id']}.")
        return 0
    if item:
        raise Usage("--input takes no other flags", "put each account's fields in its line of the file")
    rows, summary = editing.create_all(call.books, call.unmasked(_batch(call.args.input)))
    shown = [{**row, "result": row.get("message") or ("opened" if "created" in row else "exists")} for row in rows]
    call.out.table(rows if call.out.json else shown, {"index": "#", "id": "Account", "result": "Result"}, summary)
    return EXIT_PARTIAL if summary["failed"] else 0


def _batch(path: str) -> list[Any]:
    from oled_bean.ingest.manual import items

    try:
        with open(path, "rb") as file:
            batch = items.parse(file.read(items.MOST_BYTES + 1))
    except FileNotFoundError, IsADirectoryError:
        raise NotFound(f"there is no file {path}", "check the path given to --input") from None
    if not 0 < len(batch) <= _MOST_ITEMS:
        hint = f"""give 1 to {_MOST_ITEMS:,}, one a line, such as {{"id": "Assets:Cash"}}"""
        raise Usage(f"{path} has {len(batch)} accounts", hint)
    return batch


def _update(call: Call) -> None:
    from oled_bean.books.accounts.editing import update

    row = update(call.books, call.args.id, _given(call, "points", *_FIELDS))
    call.out.record(row, f"Updated {row['id']}.")


def _merge(call: Call) -> None:
    from oled_bean.ingest.account_merge import merge

    call.confirm(f"move everything in {call.args.source} to {call.args.to}, and delete {call.args.source}")
    row = merge(call.books, call.args.source, call.args.to, create=call.args.create)
    counts = {
        "moved": row["moved"],
        "in both, now counted once": row["folded_duplicates"],
        "between the two, deleted": row["deleted_self_transactions"],
    }
    said = "; ".join(f"{count} {what}" for what, count in counts.items() if count) or "none"
    call.out.record(row, f"Merged {row['from']} into {row['to']}. Transactions: {said}.")


def _delete(call: Call) -> None:
    from oled_bean.books.accounts.editing import delete

    call.confirm(f"delete {call.args.id}")
    row = delete(call.books, call.args.id)
    call.out.record(row, f"Deleted {row['id']}.")


def _adjust(call: Call) -> None:
    from oled_bean.books.accounts.adjusting import adjust

    args = call.args
    row = adjust(call.books, args.id, args.to, args.reason, args.date, args.currency)
    done = f"Adjusted by {row['delta']:+,f} with {row['transaction_id']}."
    call.out.record(row, done if row["transaction_id"] else "That is its balance already.")


def _match(call: Call) -> None:
    from oled_bean.books.accounts.listing import match

    rows, summary = match(call.books, call.args.query, call.args.limit, call.args.offset)
    shown = [{**row["account"], "similarity": row["similarity"]} for row in rows]
    columns = {"id": "Account", "name": "Name", "account_number_masked": "Number", "similarity": "Similarity"}
    call.out.table(rows if call.out.json else shown, columns, summary, "No account is like that.")


COMMANDS = [
    Command(
        "accounts list",
        "List accounts with their balances",
        "oled accounts list --type asset",
        _list,
        [_OF_TYPE, *paging(1000, 10000)],
        [contract.AccountBalance, Page],
    ),
    Command(
        "accounts tree",
        "Show the accounts as a tree, each with the total under it",
        "oled accounts tree --type expense",
        _tree,
        [_OF_TYPE],
        [contract.AccountNode, contract.TreeSummary],
    ),
    Command(
        "accounts show", "Show an account", "oled accounts show Expenses:Food", _show, [_ID], [contract.AccountDetail]
    ),
    Command(
        "accounts create",
        "Open an account, or a batch of them",
        "oled accounts create --id Assets:Cash",
        _create,
        [
            argument("--id", "its full name: Assets:Cash, or usd:asset:cash to give it a currency", metavar="ACCOUNT"),
            argument("--type", "checked against the name", choices=_TYPES),
            argument("--parent", "an account that must exist, and be its parent", metavar="ACCOUNT"),
            *_DESCRIBING,
            argument("--input", "a JSON array or JSON lines of accounts", metavar="PATH"),
        ],
        [contract.AccountCreated, contract.AccountResult, contract.AccountBatchSummary],
        writes=True,
    ),
    Command(
        "accounts update",
        "Change what is recorded about an account",
        'oled accounts update Assets:Cash --name "Wallet"',
        _update,
        [_ID, *_DESCRIBING, argument("--points", "its reward points", type=amount, metavar="N")],
        [contract.AccountUpdated],
        writes=True,
    ),
    Command(
        "accounts merge",
        "Make two accounts one, or rename an account",
        "oled accounts merge --from Expenses:Eating-Out --to Expenses:Food --yes",
        _merge,
        [
            argument("--from", "the account that goes", dest="source", required=True, metavar="ACCOUNT"),
            argument("--to", "the account that stays", required=True, metavar="ACCOUNT"),
            switch("--create", "--to may be new, which renames the account"),
            YES,
        ],
        [contract.AccountsMerged],
        writes=True,
    ),
    Command(
        "accounts delete",
        "Delete an account that has no postings",
        "oled accounts delete Expenses:Unused --yes",
        _delete,
        [_ID, YES],
        [contract.AccountDeleted],
        writes=True,
    ),
    Command(
        "accounts adjust",
        "Post whatever brings an account to a balance",
        'oled accounts adjust Assets:Cash --to 80.00 --reason "Counted the wallet"',
        _adjust,
        [
            _ID,
            argument(
                "--to", "the balance that it should have; debt is positive", type=amount, required=True, metavar="N"
            ),
            argument("--reason", "the adjustment's description", required=True, metavar="TEXT"),
            argument("--date", "YYYY-MM-DD (default today, in UTC)", type=date, metavar="DATE"),
            argument("--currency", "where the account leaves it open", metavar="CCY"),
        ],
        [contract.AccountAdjusted],
        writes=True,
    ),
    Command(
        "accounts match",
        "Find accounts by a name or number that is like theirs",
        "oled accounts match --query 4417",
        _match,
        [argument("--query", "a name, or part of a number", required=True, metavar="TEXT"), *paging(1000, 10000)],
        [contract.AccountMatch, Page],
    ),
]
