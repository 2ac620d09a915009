from oled_bean.cli.command import Call, Command, argument, switch
from oled_bean.cli.output import cell
from oled_bean.contract.company import Closed


def _run(call: Call) -> None:
    from oled_bean.books.company import closing

    args = call.args
    if args.reopen:
        row = closing.reopen(call.books, args.period)
    else:
        row = closing.close(call.books, args.period, allow_empty=args.allow_empty)
    lines = [f"{row['period_id']} {'is now' if row['changed'] else 'was already'} {row['status']}."]
    if row["status"] == "closed" and row["net_income"]:
        lines.append(f"Net income: {cell(row['net_income'])}")
    if row["closing_entries"]:
        lines.append(f"Closing entries: {cell(row['closing_entries'])}")
    call.out.record(row, "\n".join(lines))


COMMANDS = [
    Command(
        "close",
        "Close a period into retained earnings, or lock a personal month",
        "oled close --period 2026-05",
        _run,
        [
            argument("--period", "the period's id; in a personal ledger, a month", required=True, metavar="ID"),
            switch("--allow-empty", "close a company's period that has no revenue or expenses"),
            switch("--reopen", "unlock a personal month"),
        ],
        [Closed],
        writes=True,
    )
]
