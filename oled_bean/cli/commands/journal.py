from typing import Any

from oled_bean import wire
from oled_bean.cli.command import Call, Command, amount, argument, date, paging, switch
from oled_bean.cli.journals import BRANCH, FROM, PERIOD, TO, scope_from, show_journal
from oled_bean.contract.common import Page
from oled_bean.contract.company import JournalRow
from oled_bean.errors import Usage

_LARGEST_INPUT = 10_000_000
_ID = argument("id", "a journal's number, such as JE-0001, or a transaction's id", metavar="ID")
_DESCRIPTION = argument("--description", "what the entry says", metavar="TEXT")
_COLUMNS = {
    "id": "Journal",
    "date": "Date",
    "description": "Description",
    "amount": "Amount",
    "currency": "",
    "branch_id": "Branch",
    "note": "",
}


def _json(call: Call) -> Any:
    from oled_bean.cli import given

    content = given.content(call.args.input, "--input", _LARGEST_INPUT)
    try:
        draft = wire.loads(content)
    except (ValueError, RecursionError) as error:
        problem = f"the input is not JSON: {error}" if content.strip() else "the input is empty"
        raise Usage(problem, "`oled journal post --help` shows an example") from None
    return call.unmasked(draft)


def _post(call: Call) -> None:
    from oled_bean.books.company.journal import Action, apply

    books, drafts = call.books, _json(call)
    actions = [Action("post", draft) for draft in (drafts if isinstance(drafts, list) and drafts else [drafts])]
    for at, row in enumerate(apply(books, actions, open_accounts=call.args.open_accounts)):
        if at:
            call.out.say("")
        show_journal(call.out, row)


def _reverse(call: Call) -> None:
    from oled_bean.books.company import entries, journal

    args, id = call.args, entries.show(call.books, call.args.id)["id"]
    row = journal.reverse(
        call.books, {"entry_id": id, "date": args.date and str(args.date), "description": args.description}
    )
    show_journal(call.out, row)


def _settle(call: Call) -> None:
    from oled_bean.books.company import entries, journal

    args = call.args
    if sum(way is not None for way in (args.account, args.payment, args.input)) != 1:
        raise Usage("say how it was paid", "give one of --account, --payment and --input")
    id, draft = entries.show(call.books, args.id)["id"], _json(call) if args.input is not None else {}
    if not isinstance(draft, dict):
        raise Usage("the input must be one journal", "`oled journal post --help` shows an example")
    flags = {"account_code": args.account, "amount": args.amount, "payment_id": args.payment, "entry_id": id}
    flags |= {"date": args.date, "description": args.description}
    draft |= {key: value for key, value in flags.items() if value is not None}
    show_journal(call.out, journal.apply(call.books, [journal.Action("settle", draft)])[0])
    if not call.out.json:
        item = entries.show(call.books, id)
        call.out.say(
            f"Still open on {id}: {item['open']:,f} {item['currency']}" if item["open"] else f"{id} is settled."
        )


def _show(call: Call) -> None:
    from oled_bean.books.company.entries import show

    show_journal(call.out, show(call.books, call.args.id))


def _list(call: Call) -> None:
    from oled_bean.books.company.entries import listing

    args = call.args
    filters = {"account": args.account, "counterparty": args.counterparty, "only_open": args.open}
    rows, summary = listing(call.books, scope_from(call), limit=args.limit, offset=args.offset, **filters)
    shown = rows if call.out.json else [{**row, "note": _note(row)} for row in rows]
    call.out.table(shown, _COLUMNS, summary, "No journals.")


def _note(row: JournalRow) -> str:
    if row["reversed_by"]:
        return f"reversed by {row['reversed_by']}"
    if row["open"] is not None:
        return f"{row['open']:,f} open" if row["open"] else "settled"
    return next((f"{relation} {row.get(relation)}" for relation in ("reverses", "settles") if row.get(relation)), "")


COMMANDS = [
    Command(
        "journal post",
        "Post a journal, or a list of them all or nothing, from JSON",
        """echo '{"date": "2026-05-04", "description": "May rent", "lines": [
    {"account_code": "6100", "side": "debit", "amount": 1200, "branch_id": "hq"},
    {"account_code": "1010", "side": "credit", "amount": 1200, "branch_id": "hq"}]}' | oled journal post""",
        _post,
        [
            argument("--input", "a JSON file (default: standard input)", metavar="PATH"),
            switch("--open-accounts", "in a personal ledger, open the accounts that are new"),
        ],
        [JournalRow],
        writes=True,
    ),
    Command(
        "journal reverse",
        "Cancel an entry with its exact mirror",
        "oled journal reverse JE-0001",
        _reverse,
        [
            _ID,
            argument("--date", "default: the entry's own while its period is open, else today", type=date),
            _DESCRIPTION,
        ],
        [JournalRow],
        writes=True,
    ),
    Command(
        "journal settle",
        "Record a payment, whole or partial, of an invoice or a bill",
        "oled journal settle JE-0002 --account 1010 --amount 500 --date 2026-05-20",
        _settle,
        [
            _ID,
            argument("--account", "where the money came or went", metavar="NAME"),
            argument("--amount", "with --account (default: all that is open)", type=amount, metavar="N"),
            argument("--payment", "a statement's row that is the payment", metavar="ID"),
            argument("--input", "a journal in JSON, for fees or withholding; - is standard input", metavar="PATH"),
            argument("--date", "the day of payment (default: today)", type=date),
            _DESCRIPTION,
        ],
        [JournalRow],
        writes=True,
    ),
    Command("journal show", "Show a journal and its links", "oled journal show JE-0001", _show, [_ID], [JournalRow]),
    Command(
        "journal list",
        "List journals, the latest first",
        "oled journal list --period 2026-05",
        _list,
        [
            PERIOD,
            FROM,
            TO,
            BRANCH,
            argument("--account", "those that post to this account", metavar="NAME"),
            argument("--counterparty", "those with this counterparty", metavar="ID"),
            switch("--open", "invoices and bills that are not paid in full"),
            *paging(50, 1000),
        ],
        [JournalRow, Page],
    ),
]
