from collections.abc import Mapping, Sequence
from typing import Any

from oled_bean.cli.command import YES, Argument, Call, Command, amount, argument, date, paging, switch
from oled_bean.cli.output import Output
from oled_bean.contract import transactions as contract
from oled_bean.contract.common import Page

_ID = argument("id", "the transaction")
_COLUMNS = {
    "id": "Id",
    "date": "Date",
    "description": "Description",
    "debit_account_id": "Debit",
    "credit_account_id": "Credit",
    "amount": "Amount",
    "currency": "",
}
_ROOMY = 125  # columns that a terminal needs for two full account names beside the rest


def _list(call: Call) -> None:
    from oled_bean.books.transactions import listing

    args = call.args
    wanted = listing.Filter(*(getattr(args, field) for field in listing.Filter._fields))
    rows, summary = listing.list_transactions(call.books, wanted, args.limit, args.offset)
    if args.group and call.out.json:
        call.out.table(listing.grouped(rows), {}, summary)
        return
    extra = {
        key: title
        for key, title, on in (("group_id", "Group", args.group), ("void_of", "Void of", args.include_void))
        if on
    }
    ordered = [row for group in listing.grouped(rows) for row in group["transactions"]] if args.group else rows
    _table(call.out, ordered, _COLUMNS | extra, summary, "No transactions match.")


def _table(out: Output, rows: Sequence[Mapping[str, Any]], columns: dict[str, str], summary: Any, empty: str) -> None:
    """On a narrow terminal the accounts go by their names, in one column, so that ids and amounts stay whole."""
    if out.terminal:
        rows = [{**row, "description": _described(row)} for row in rows]
        if out.console.width < _ROOMY:
            rows = [{**row, "debit_account_id": _route(row)} for row in rows]
            columns = {key: title for key, title in columns.items() if key != "credit_account_id"}
            columns["debit_account_id"] = "From → to"
    out.table(rows, columns, summary, empty)


def _route(row: Mapping[str, Any]) -> str:
    key = "id" if row["credit_account_name"] == row["debit_account_name"] else "name"
    return f"{row[f'credit_account_{key}']} → {row[f'debit_account_{key}']}"


def _described(row: Mapping[str, Any]) -> str:
    text = (
        row["merchant_name"]
        if row["merchant_name"] and row["description"] == row["raw_descriptor"]
        else row["description"]
    )
    return f"{text} (split)" if len(row["postings"]) > 2 else str(text)


def _show(call: Call) -> None:
    from oled_bean.books.transactions.listing import show

    row, out = show(call.books, call.args.id), call.out
    if not out.terminal:
        out.record(row)
        return
    facts = {
        "Id": row["id"],
        "Date": row["date"],
        "Description": row["description"],
        "Merchant": row["merchant_name"],
        "Bank's text": row["raw_descriptor"] != row["description"] and row["raw_descriptor"],
        "Statement": row["source_file_id"]
        and row["source_file_id"] + f", page {row['source_page']}" * bool(row["source_page"]),
        "Linked to": ", ".join(other["id"] for other in row.get("group", []) if other["id"] != row["id"]),
        "Merged into": row["void_of"],
    }
    out.record({label: value for label, value in facts.items() if value})
    out.say("")
    postings = [{**posting, "at": at, "rate": _rate(posting)} for at, posting in enumerate(row["postings"])]
    out.table(postings, {"at": "#", "account_id": "Account", "amount": "Amount", "currency": "", "rate": ""})


def _rate(posting: Mapping[str, Any]) -> str:
    forms = {"cost": "{{{:f} {}}}", "price": "@ {:.8g} {}"}
    return " ".join(form.format(*posting[key].values()) for key, form in forms.items() if key in posting)


def _add(call: Call) -> None:
    from oled_bean.books.transactions import adding

    draft = adding.Draft(*(getattr(call.args, field) for field in adding.Draft._fields))
    if call.args.resolve:
        from oled_bean.ingest.manual.single import add_resolved

        row: Mapping[str, Any] = add_resolved(call.books, draft.as_item())
    else:
        row = adding.add(call.books, draft)
    asked = " See `oled questions list`." if row.get("raised_questions") else ""
    call.out.record(row, f"{'Already there as' if row['duplicate'] else 'Added'} {row['transaction_id']}.{asked}")


def _update(call: Call) -> None:
    from oled_bean.books.transactions.updating import Patch, update

    row = update(call.books, call.args.id, Patch(*(getattr(call.args, field) for field in Patch._fields)))
    call.out.record(row, f"Updated {row['transaction_id']}.")


def _delete(call: Call) -> None:
    from oled_bean.books.transactions.removing import delete

    call.confirm(f"delete {call.args.id}")
    row = delete(call.books, call.args.id)
    revived = f" Entries that had been merged into it are back: {row['unvoided']}." if row["unvoided"] else ""
    call.out.record(row, f"Deleted {row['transaction_id']}.{revived}")


def _recategorize(call: Call) -> None:
    from oled_bean.books.transactions.recategorizing import Selection, recategorize

    args = call.args
    selection = Selection(args.filter_account, args.transaction, args.merchant, not args.no_children)
    row = recategorize(call.books, selection, args.set_account)
    skipped = {
        "that would move money to itself": row["skipped_self_transaction"],
        "in another currency": row["skipped_currency_mismatch"],
        "with several categories": row["skipped_split"],
    }
    notes = "".join(f" Skipped {count} {why}." for why, count in skipped.items() if count)
    call.out.record(row, f"Entries moved: {row['affected']}.{notes}")


def _dedupe(call: Call) -> None:
    from oled_bean.books.transactions.duplicates import dedupe

    rows, summary = dedupe(call.books, call.args.auto_merge, call.args.limit, call.args.offset)
    if call.out.terminal and "auto_merged" in summary:
        call.out.say(f"Copies merged: {summary['auto_merged']}.")
    columns = {key: title for key, title in _COLUMNS.items() if not call.out.terminal or "account" not in key}
    call.out.table(rows, {"group": "#", **columns, "verdict": "Verdict"}, summary, "No look-alikes.")
    if call.out.terminal and "hint" in summary:
        call.out.say(f"Next: {summary['hint']}", "dim")


def _merge(call: Call) -> None:
    from oled_bean.books.transactions.removing import merge

    call.confirm(f"void {call.args.source}")
    row = merge(call.books, call.args.source, call.args.to)
    call.out.record(
        row, f"Merged {row['from']} into {row['to']}." if row["voided"] else f"{row['from']} is void already."
    )


def _account(flag: str, help: str, **options: Any) -> Argument:
    return argument(flag, help, metavar="ACCOUNT", **options)


def _date(flag: str, help: str, **options: Any) -> Argument:
    return argument(flag, help, type=date, metavar="DATE", **options)


COMMANDS = [
    Command(
        "transactions list",
        "List transactions, newest first",
        "oled transactions list --account Expenses:Food --from 2026-03-01",
        _list,
        [
            _account("--account", "with a posting on this account or one under it"),
            _date("--from", "on or after this day", dest="start"),
            _date("--to", "on or before this day", dest="end"),
            argument("--query", "with this in the description, bank text, merchant or an account", metavar="TEXT"),
            argument(
                "--amount", "with a posting of this size; needs --account or --currency", type=amount, metavar="N"
            ),
            argument("--currency", "in this currency", metavar="CCY"),
            switch("--group", "put linked transactions together"),
            switch("--include-void", "also those that were merged into another"),
            *paging(50, 500),
        ],
        [contract.TransactionRow, contract.TransactionGroup, Page],
    ),
    Command(
        "transactions show",
        "Show a transaction and its postings",
        "oled transactions show tx:5f0c2a9e41b7d3a8",
        _show,
        [_ID],
        [contract.TransactionDetail],
    ),
    Command(
        "transactions add",
        "Add a transaction",
        "oled transactions add --debit-account Expenses:Food --credit-account Assets:Cash --amount 4.50",
        _add,
        [
            _account("--debit-account", "where the money goes", required=True),
            _account("--credit-account", "where it comes from", required=True),
            argument("--amount", "above zero; never rounded", type=amount, required=True, metavar="N"),
            _date("--date", "YYYY-MM-DD (default today, in UTC)"),
            argument("--description", "what it was (default the merchant's name)", metavar="TEXT"),
            argument("--merchant-name", "who was paid, or who paid", metavar="NAME"),
            argument("--currency", "where the accounts leave it open", metavar="CCY"),
            switch("--resolve", "create unknown accounts and ask about doubts, as `ingest commit` does"),
        ],
        [contract.TransactionAdded],
        writes=True,
    ),
    Command(
        "transactions update",
        "Change a transaction's date, words, amount or accounts",
        "oled transactions update tx:5f0c2a9e41b7d3a8 --amount 5.40",
        _update,
        [
            _ID,
            _date("--date", "the new date"),
            argument("--description", "the new description", metavar="TEXT"),
            argument("--merchant", "the new merchant, by id or name", metavar="ID"),
            argument("--amount", "the new amount", type=amount, metavar="N"),
            _account("--debit-account", "the new debit account"),
            _account("--credit-account", "the new credit account"),
            argument("--posting", "the posting that --amount and --account are for, from 0", type=int, metavar="N"),
            _account("--account", "that posting's new account"),
            argument("--against", "the posting that takes the difference", type=int, metavar="N"),
        ],
        [contract.TransactionUpdated],
        writes=True,
    ),
    Command(
        "transactions delete",
        "Delete a transaction",
        "oled transactions delete tx:5f0c2a9e41b7d3a8 --yes",
        _delete,
        [_ID, YES],
        [contract.TransactionDeleted],
        writes=True,
    ),
    Command(
        "transactions recategorize",
        "Move the postings of an account, a merchant or one transaction",
        'oled transactions recategorize --merchant "Moth Cafe" --set-account Expenses:Food',
        _recategorize,
        [
            _account("--set-account", "where they go", required=True),
            _account("--filter-account", "those on this account and under it"),
            switch("--no-children", "leave the accounts under --filter-account alone"),
            argument("--merchant", "those of this merchant, by id or name", metavar="ID"),
            argument("--transaction", "those of this transaction", metavar="ID"),
        ],
        [contract.Recategorized],
        writes=True,
    ),
    Command(
        "transactions dedupe",
        "Find transactions that may have been entered twice",
        "oled transactions dedupe",
        _dedupe,
        [switch("--auto-merge", "void those that a statement shows to be copies"), *paging(200, 1000)],
        [contract.DuplicateRow, contract.DuplicatesSummary],
        writes=True,
    ),
    Command(
        "transactions merge",
        "Void a transaction that is the same event as another",
        "oled transactions merge --from tx:5f0c2a9e41b7d3a8 --to tx:77d1c0b2e95a4f36 --yes",
        _merge,
        [
            argument("--from", "the one that becomes void", dest="source", required=True, metavar="ID"),
            argument("--to", "the one that stays", required=True, metavar="ID"),
            YES,
        ],
        [contract.TransactionsMerged],
        writes=True,
    ),
]
