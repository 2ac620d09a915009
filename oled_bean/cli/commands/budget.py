from typing import Literal

from oled_bean.cli.command import Call, Command, amount, argument, switch
from oled_bean.contract.budget import BudgetEntry, BudgetStatus
from oled_bean.errors import Usage


def _record(call: Call, kind: Literal["cost", "revenue"]) -> None:
    from oled_bean.books.budget.entries import record

    args = call.args
    row = record(
        call.books, kind, args.amount, args.description, source=args.source, category=args.category, key=args.key
    )
    done = "Already recorded" if row["duplicate"] else "Recorded"
    call.out.record(row, f"{done}: {kind} of {row['amount']:,f} {row['currency']}, {row['description']} ({row['id']})")


def _status(call: Call) -> None:
    from oled_bean.books.budget.operations import status

    row, out = status(call.books), call.out
    if not out.terminal:
        out.record(row)
        return
    figures = {"Cap": row["cap"], "Spent": row["spent"], "Remaining": row["remaining"]}
    figures |= {"Revenue": row["revenue"], "Balance": row["balance"]}
    shown = {name: f"{number:,f} {row['currency']}" for name, number in figures.items() if number is not None}
    if row["cap"] is None:
        out.say("Cap        none; set one with: oled budget set AMOUNT")
    for name, figure in shown.items():
        out.say(f"{name:11}{figure:>{max(map(len, shown.values()))}}")
    out.say(f"Account    {row['account']}")
    out.say(f"Key        {row['key_fingerprint'] or 'none, so nothing can be approved; make one with: oled gate init'}")
    if row["overrun"]:
        out.say(f"Over the cap by {row['overrun']:,f} {row['currency']}.", "red")
    if row["withheld"]:
        withheld = f"{row['withheld']:,f} {row['currency']}"
        out.say(f"{withheld} was refunded or edited out, and counts until approved: oled budget release", "yellow")
    for code, number in row["unpriced"].items():
        out.say(f"{number:,f} {code} of costs has no price in {row['currency']}, and is not counted.", "yellow")
    if row["pending_decisions"]:
        out.say(f"Decisions waiting: {row['pending_decisions']}. See them with: oled gate decisions", "yellow")


def _set(call: Call) -> None:
    from oled_bean.books.budget import operations

    args = call.args
    if args.amount is not None and args.remove:
        raise Usage("give an amount or --remove, not both", "see `oled budget set --help`")
    if args.amount is None and (args.currency or not (args.remove or args.account)):
        raise Usage("the cap's amount is missing", "for example `oled budget set 5000`")
    if args.account:
        operations.set_account(call.books, args.account)
    if args.amount is not None or args.remove:
        operations.set_cap(call.books, args.amount, args.currency)
    _status(call)


def _release(call: Call) -> None:
    from oled_bean.books.budget.operations import release

    release(call.books)
    _status(call)


_ENTRY = [
    argument("amount", "such as 19.99, in the cap's currency", type=amount),
    argument("description", "what it was for"),
    argument("--source", "who paid, or was paid", metavar="NAME"),
    argument("--category", "the account to book it under (default Expenses:Agent or Income:Agent)", metavar="ACCOUNT"),
    argument("--idempotency-key", "a retry with the same key counts once", dest="key", metavar="KEY"),
]

COMMANDS = [
    Command(
        "budget status", "Show the cap, what is spent, and the key", "oled budget status", _status, (), [BudgetStatus]
    ),
    Command(
        "budget cost",
        "Record a cost, unless it would pass the cap",
        'oled budget cost 5 "domain renewal"',
        lambda call: _record(call, "cost"),
        _ENTRY,
        [BudgetEntry],
        writes=True,
    ),
    Command(
        "budget revenue",
        "Record money earned",
        'oled budget revenue 19.99 "first sale" --source stripe',
        lambda call: _record(call, "revenue"),
        _ENTRY,
        [BudgetEntry],
        writes=True,
    ),
    Command(
        "budget set",
        "Set the lifetime cap on costs; raising it takes a person's approval",
        "oled budget set 5000",
        _set,
        [
            argument("amount", "the cap, such as 5000", type=amount, nargs="?"),
            argument("--currency", "the cap's currency (default: the ledger's, or USD)", metavar="CCY"),
            argument("--account", "the bank account or card that costs and revenue post against", metavar="ACCOUNT"),
            switch("--remove", "have no cap; this takes an approval too"),
        ],
        [BudgetStatus],
        writes=True,
    ),
    Command(
        "budget release",
        "Ask to free what was refunded or edited out of the ledger",
        "oled budget release",
        _release,
        (),
        [BudgetStatus],
        writes=True,
    ),
]
