from pathlib import Path

from oled_bean import wire
from oled_bean.cli.command import Call, Command, argument
from oled_bean.cli.commands.book_run import NO_VECTORS, TIMEOUT, TOKENS, count
from oled_bean.contract.bookkeeper import BenchRun, BenchScore
from oled_bean.errors import NotFound

_COLUMNS = {
    "case": "Case",
    "model": "Model",
    "runs": "Runs",
    "passed": "Passed",
    "kind_match": "Kind",
    "clean": "Clean",
    "mean_turns": "Turns",
    "mean_tokens": "Tokens",
    "mean_seconds": "Secs",
}


def _run(call: Call) -> None:
    from oled_bean.bookkeeper import bench, cases
    from oled_bean.bookkeeper.chat import Chat
    from oled_bean.bookkeeper.settings import settings_of

    args, out = call.args, call.out
    models = _listed(args.model)
    settings, found = settings_of(call.config, next(iter(models), None)), cases.find(_listed(args.suite))
    target = Path(args.out) if args.out else None
    if target and (target.is_dir() or not target.parent.is_dir()):
        raise NotFound(f"{target} cannot be written", "give --out a file in a folder that exists")
    done: list[BenchRun] = []
    try:
        with settings.connected() as connection:
            chats = [Chat(connection, model, args.timeout, args.max_tokens) for model in models or [settings.model]]
            for run in bench.runs(found, chats, args.repeats, vector_search=not args.no_vector_search):
                done.append(run)
                out.line(run)
                if out.terminal:
                    out.say(f"{'pass' if run['passed'] else 'FAIL'}  {run['case']}  {run['model']}", "dim")
    finally:  # runs that have been paid for outlive an interruption
        if target and done:
            target.write_text(wire.dumps({"runs": done, "scores": bench.scores(done)}) + "\n", encoding="utf-8")
    scores = bench.scores(done)
    out.table(scores if out.json else [{**score, "case": score["case"] or "all"} for score in scores], _COLUMNS)


def _listed(given: list[str] | None) -> list[str]:
    return list(dict.fromkeys(part.strip() for text in given or () for part in text.split(",") if part.strip()))


COMMANDS = [
    Command(
        "bench",
        "Score models on bookkeeping cases, in scratch ledgers",
        "oled bench --model qwen3:8b,llama3.1:8b --repeats 3 --out scores.json",
        _run,
        [
            argument("--suite", "case files (default: oled's own)", action="extend", nargs="+", metavar="GLOB"),
            argument("--model", "instead of the config's; repeat it, or use commas", action="append", metavar="ID"),
            argument("--repeats", "runs of each case (default 1)", type=count, default=1, metavar="N"),
            argument("--out", "write every run and score there, as JSON", metavar="FILE"),
            *(TIMEOUT, TOKENS, NO_VECTORS),
        ],
        prints=[BenchRun, BenchScore],
    )
]
