from oled_bean.cli.command import Call, Command
from oled_bean.contract.tools import DoctorReport
from oled_bean.errors import NotReady


def _run(call: Call) -> int:
    from oled_bean import skill
    from oled_bean.books.doctor import DECISIVE, diagnose

    report, out = diagnose(call.args.config, skill.check), call.out
    out.line(report)
    if not out.json:
        rows = [
            {**check, "ok": "ok" if check["ok"] else "FAIL" if check["name"] in DECISIVE else "warn"}
            for check in report["checks"]
        ]
        out.table(rows, {"name": "Check", "ok": "", "detail": "Detail"})
    if out.terminal:
        out.say(*(("\nReady.", "green") if report["ok"] else ("\nNot ready: see what is marked FAIL.", "red")))
    return 0 if report["ok"] else NotReady.exit


COMMANDS = [Command("doctor", "Check that everything is in place", "oled doctor", _run, (), [DoctorReport])]
