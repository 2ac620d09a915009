from oled_bean.cli.command import Call, Command
from oled_bean.cli.output import Output
from oled_bean.contract.ledger import StatusReport


def _run(call: Call) -> None:
    from oled_bean.books.status import status

    report = status(call.args.config)
    if call.out.terminal:
        _draw(call.out, report)
    else:
        call.out.record(report)


def _draw(out: Output, report: StatusReport) -> None:
    counts, files, questions, worth = report["counts"], report["files"], report["questions"], report["net_worth"]
    if problem := report["config_problem"] or report["db"]["error"]:
        out.say(problem, "red")
        return
    if not counts or not questions or not worth:
        out.say("There is no ledger yet. Start one with: oled ingest run STATEMENT.pdf --init")
        return
    out.say(f"Ledger     {report['ledger_path']}")
    out.say(f"Entries    {counts['transactions']:,} transactions in {counts['accounts']:,} accounts")
    out.say("Files      " + (", ".join(f"{count} {state}" for state, count in files.items() if count) or "none"))
    out.say(
        f"Questions  {questions['open']:,} open" + f", {questions['deferred']} deferred" * bool(questions["deferred"])
    )
    if budget := report["budget"]:
        out.say(f"Cap        {budget['spent']:,f} of {budget['cap']:,f} {budget['currency']} spent")
        if budget["overrun"]:
            out.say(f"           over the cap by {budget['overrun']:,f} {budget['currency']}", "red")
    if report["pending_decisions"]:
        out.say(f"Decisions  {report['pending_decisions']} waiting: oled gate decisions", "yellow")
    if worth["net_worth"]:
        rows = [
            {"currency": code, "assets": worth["assets"].get(code), "debts": worth["liabilities"].get(code), "net": net}
            for code, net in worth["net_worth"].items()
        ]
        out.say("")
        out.table(rows, {"currency": "", "assets": "Assets", "debts": "Liabilities", "net": "Net worth"})
    for account in report["opening_unknown"]:
        out.say(f"Opening unknown: no statement of {account} prints a balance.", "yellow")
    if files["new"] or files["pending"]:
        out.say("\nNext: oled ingest run", "dim")
    elif questions["open"]:
        out.say("\nNext: oled questions list", "dim")
    elif not counts["transactions"]:
        out.say(f"\nNext: put statements in {report['data_dir']}, and run oled ingest run", "dim")


COMMANDS = [Command("status", "Show the ledger at a glance", "oled status", _run, (), [StatusReport])]
