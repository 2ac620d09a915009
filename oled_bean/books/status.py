"""The ledger at a glance. It reports what is wrong instead of failing, and creates nothing."""

import os
from collections import Counter
from pathlib import Path

from oled_bean import __version__, money
from oled_bean import config as configs
from oled_bean.books import files, merchants, questions, statements
from oled_bean.books.session import open_books
from oled_bean.config import Config
from oled_bean.contract import CONTRACT_VERSION
from oled_bean.contract.common import ByCurrency
from oled_bean.contract.ledger import NetWorth, StatusReport
from oled_bean.errors import IndexDiscarded, NotReady, OledError
from oled_bean.store.index import Index, Total


def status(config_path: str | Path | None) -> StatusReport:
    problem = None
    try:
        config = configs.load(config_path)
        report = _outline(config)
    except NotReady as error:
        config, problem = Config(configs.absolute(config_path or configs.DEFAULT_PATH), {}, False), error.message
        report = _outline(config)
    report["config_problem"] = problem
    if config.exists:
        try:
            with open_books(config) as books, books.store.read() as index:
                _fill(report, config, index)
        except IndexDiscarded:
            raise
        except OledError as error:
            report["db"]["error"] = error.message
    return report


def net_worth(index: Index) -> NetWorth:
    """Currencies are never added together. Debt is positive."""
    roots = index.roots
    assets, debts = (index.totals(under=root) for root in (roots.assets, roots.liabilities))
    owed = {currency: money.ZERO - number for currency, number in by_currency(debts).items()}
    return {"assets": by_currency(assets), "liabilities": owed, "net_worth": by_currency(assets + debts)}


def by_currency(totals: list[Total]) -> ByCurrency:
    currencies = sorted({part.currency for part in totals})
    return {
        code: money.padded(money.total(part.net for part in totals if part.currency == code), code)
        for code in currencies
    }


def _outline(config: Config) -> StatusReport:
    return {
        "type": "status",
        "contract_version": CONTRACT_VERSION,
        "version": __version__,
        "configured": config.exists,
        "config_path": _shown(config.path),
        "config_problem": None,
        "ledger_path": _shown(config.ledger_path),
        "data_dir": _shown(config.data_dir),
        "locale": config.locale,
        "currency": config.currency,
        "user_name": config.text("userName"),
        "db": {"path": _shown(config.index_path), "reachable": False, "error": None},
        "counts": None,
        "files": {"new": 0, "ingested": 0, "pending": 0, "failed": 0},
        "questions": None,
        "net_worth": None,
        "opening_unknown": [],
        "budget": None,
        "pending_decisions": 0,
    }


def _fill(report: StatusReport, config: Config, index: Index) -> None:
    known = files.known(index)
    by_status = Counter(file.status for file in known)
    report["db"]["reachable"] = True
    report["counts"] = {
        "accounts": index.count("open"),
        "transactions": index.count("transaction"),
        "merchants": merchants.count(index),
        "notes": index.count("custom", "oled-note"),
    }
    report["files"] = {
        "new": files.count_new(config, known),
        "ingested": by_status["ingested"],
        "pending": by_status["pending"],
        "failed": by_status["failed"],
    }
    report["questions"] = questions.counts(index)
    report["net_worth"] = net_worth(index)
    report["opening_unknown"] = statements.opening_unknown(index)
    if config.values.get("budget"):
        from oled_bean.books.budget.operations import summary

        report["budget"] = summary(index, config)
    if index.count("custom", "oled-decision"):
        from oled_bean.books.gate.operations import count_pending

        report["pending_decisions"] = count_pending(index, config)


def _shown(path: Path) -> str:
    home = os.path.expanduser("~")
    return "~" + str(path).removeprefix(home) if str(path).startswith(home + os.sep) else str(path)
