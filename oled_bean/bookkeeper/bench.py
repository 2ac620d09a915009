"""Running cases in scratch ledgers, and scoring what each model proposes."""

import contextlib
import datetime
import itertools
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from oled_bean import config as configs
from oled_bean.bookkeeper import schemas
from oled_bean.bookkeeper.cases import Case, Gold, GoldLine
from oled_bean.bookkeeper.chat import Chat, Unavailable
from oled_bean.bookkeeper.session import Bookkeeper
from oled_bean.books import settings
from oled_bean.books.company import journal, lookups, policy, scenario, seeding
from oled_bean.books.session import Books, open_books
from oled_bean.contract.bookkeeper import BenchRun, BenchScore
from oled_bean.contract.company import JournalRow
from oled_bean.errors import Invalid, NotFound


def runs(cases: Sequence[Case], chats: Sequence[Chat], repeats: int, *, vector_search: bool) -> Iterator[BenchRun]:
    """A proposal passes every check but is not written, so each run meets the same books."""
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="oled-bench-")))
        # All are set up first, so that a broken case costs no tokens.
        ledgers: dict[str, configs.Config] = {}
        for case in cases:
            if _setting(case) not in ledgers:
                ledgers[_setting(case)] = _scratch(case, folder / str(len(ledgers)))
        for case in cases:
            with open_books(ledgers[_setting(case)]) as books:
                for chat, repeat in itertools.product(chats, range(1, repeats + 1)):
                    yield _run(case, Bookkeeper(books, chat, vector_search=vector_search), repeat)


def scores(done: Sequence[BenchRun]) -> list[BenchScore]:
    """For each case and model, and then for each model."""
    groups: defaultdict[tuple[str | None, str], list[BenchRun]] = defaultdict(list)
    for case, run in [*((run["case"], run) for run in done), *((None, run) for run in done)]:
        groups[case, run["model"]].append(run)
    return [
        {
            "type": "case" if case else "model",
            "case": case,
            "model": model,
            "runs": len(group),
            "passed": sum(run["passed"] for run in group),
            "kind_match": sum(run["kind_match"] for run in group),
            "payload_match": sum(run["payload_match"] for run in group),
            "clean": sum(run["clean"] for run in group),
            "mean_turns": round(statistics.fmean(run["turns"] for run in group), 2),
            "mean_tokens": round(
                statistics.fmean(run["tokens"]["prompt"] + run["tokens"]["completion"] for run in group), 1
            ),
            "mean_seconds": round(statistics.fmean(run["seconds"] for run in group), 2),
        }
        for (case, model), group in groups.items()
    ]


def _setting(case: Case) -> str:
    return repr((case.scenario, case.policy, case.setup))


def _scratch(case: Case, folder: Path) -> configs.Config:
    path = folder / "config.json"
    settings.configure(configs.load(path), {})
    with open_books(configs.load(path)) as books:
        try:
            seeding.seed(books, scenario.read(case.scenario))
            if case.policy:
                policy.replace(books, case.policy)
            if case.setup:
                journal.apply(books, [journal.Action("post", draft) for draft in case.setup])
        except (Invalid, NotFound) as error:
            raise Invalid(f"case {case.name}: {error.message}", "correct the case or its scenario") from None
        return books.config


def _today(books: Books) -> datetime.date | None:
    """The end of the first open period, so that a score does not depend on the day that it was taken."""
    ends = [period["end"] for period in lookups.periods(books) if period["status"] == "open"]
    return datetime.date.fromisoformat(min(ends)) if ends else None


def _run(case: Case, keeper: Bookkeeper, repeat: int) -> BenchRun:
    started = time.monotonic()
    run: BenchRun = {
        "type": "run",
        "case": case.name,
        "model": keeper.chat.model,
        "repeat": repeat,
        "passed": False,
        "kind_match": False,
        "payload_match": False,
        "clean": False,
        "intents": [],
        "reason": None,
        "turns": 0,
        "tokens": {"prompt": 0, "completion": 0},
        "seconds": 0,
    }
    try:
        report = keeper.propose(case.request, turns=case.turns, today=case.today or _today(keeper.books)).report
    except Unavailable as error:
        return {**run, "reason": error.message, "seconds": round(time.monotonic() - started, 3)}
    kind_match = report["intents"] == [gold.kind for gold in case.gold]
    is_refusal = report["intents"] == [schemas.REJECT]
    payload_match = kind_match and (is_refusal or all(map(_matches, case.gold, report["entries"], strict=False)))
    return {
        **run,
        "passed": payload_match,
        "kind_match": kind_match,
        "payload_match": payload_match,
        "clean": not report["violations"] and report["status"] != "failed",
        "intents": report["intents"],
        "reason": report["reason"],
        "turns": report["turns"],
        "tokens": report["tokens"],
        "seconds": report["seconds"],
    }


def _matches(gold: Gold, row: JournalRow) -> bool:
    facts = {**row, "entry_id": row["reverses"] or row["settles"]}
    by_branch = any(line.branch_id for line in gold.lines)
    lines = Counter(
        GoldLine(line["account_code"], line["side"], line["amount"], line["branch_id"] if by_branch else None)
        for line in row["lines"]
    )
    return all(facts[key] == value for key, value in gold.facts.items()) and (
        not gold.lines or lines == Counter(gold.lines)
    )
