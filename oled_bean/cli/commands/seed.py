import sys

from oled_bean import config as configs
from oled_bean.cli.command import Call, Command, argument, switch
from oled_bean.contract.company import Seeded
from oled_bean.errors import Usage

_KINDS = ("accounts", "branches", "periods", "counterparties")


def _run(call: Call) -> None:
    from oled_bean.books.company import clock, scenario, seeding

    args, years = call.args, call.args.year or []
    if args.template:
        sys.stdout.write(scenario.STARTER.read_text(encoding="utf-8"))
        return
    if (args.path and args.starter) or not (args.path or args.starter or years):
        raise Usage("name one scenario", "run `oled seed FILE`, or `oled seed --starter` for a ready-made one")
    path = scenario.STARTER if args.starter else configs.absolute(args.path) if args.path else None
    wanted = scenario.read(path) if path else scenario.Scenario()
    if args.starter and not years:
        this_year = clock.today_in(None).year
        years = [this_year - 1, this_year]
    if wanted.company and not (call.config.exists and call.config.ledger_path.exists()):
        from oled_bean.books.settings import configure

        if args.dry_run:
            raise Usage("--dry-run needs a ledger to compare with", "create an empty one with `oled config --init`")
        currency = args.currency or wanted.company.currency
        configure(call.config, {"displayCurrency": currency} if currency else {})
        call.config = configs.load(args.config)
    row = seeding.seed(call.books, wanted, currency=args.currency, years=years)
    call.out.record(row, _told(row))


def _told(row: Seeded) -> str:
    company = row["company"]
    lines = [f"{company['name']}: {'seeded' if row['changed'] else 'nothing to change'}."]
    for kind, tally in zip(
        _KINDS, (row["accounts"], row["branches"], row["periods"], row["counterparties"]), strict=True
    ):
        if counts := ", ".join(f"{count} {what}" for what, count in tally.items() if count):
            lines.append(f"  {kind:16}{counts}")
    if row["kept_closed"]:
        lines.append(f"Closed since, and staying so: {', '.join(row['kept_closed'])}.")
    if not company["currency"]:
        lines.append("No default currency is set: add --currency, or name one in each journal.")
    return "\n".join(lines)


COMMANDS = [
    Command(
        "seed",
        "Set up company books from a scenario: chart, branches, periods, counterparties",
        "oled seed --starter --currency USD",
        _run,
        [
            argument("path", "a YAML or JSON scenario, or a folder of them", nargs="?", metavar="FILE|DIR"),
            switch("--starter", "use the built-in scenario, with last year's and this year's months"),
            switch("--template", "print the built-in scenario, to adapt"),
            argument("--year", "add that year's months as periods (may repeat)", type=int, action="append"),
            argument("--currency", "what a journal is in unless it says otherwise", metavar="CODE"),
        ],
        [Seeded],
        writes=True,
    )
]
