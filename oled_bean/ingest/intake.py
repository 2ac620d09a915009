"""From a path to a reading, with the help of what the ledger remembers about files like it."""

import datetime
from pathlib import Path
from typing import IO

from oled_bean import config as configs
from oled_bean.books import statements
from oled_bean.books.session import Books
from oled_bean.errors import Invalid, NotFound, Usage
from oled_bean.importers.limits import FILE_BYTES
from oled_bean.importers.read import read
from oled_bean.importers.statement import Hints, Reading
from oled_bean.ingest import documents, evidence
from oled_bean.store import landing, model
from oled_bean.store.change import Change
from oled_bean.store.create import TITLE_LINE
from oled_bean.store.index import Index
from oled_bean.store.model import Directive
from oled_bean.store.store import Store

LAYOUT_RECORD = "oled-layout"
_MOST_HOLDER_LINES = 40
_ANSWERS = ("date_order", "sign")


def content_of(path: Path) -> bytes:
    try:
        with open(path, "rb") as file:
            content = file.read(FILE_BYTES + 1)
    except FileNotFoundError:
        raise NotFound(f"there is no file {path}", "check the path") from None
    except OSError as error:
        raise Usage(f"cannot read {path}: {error.strerror}", "check the path and its permissions") from None
    _refuse_if_large(path.name, content)
    return content


def receive(config: configs.Config, name: str, stream: IO[bytes]) -> Path:
    """Save an upload in the data folder, where it can wait if it is held. No other file is overwritten."""
    content = stream.read(FILE_BYTES + 1)
    _refuse_if_large(name, content)
    configs.private_folder(config.data_dir)
    path = documents.free_name(config.data_dir, "", name, lambda path: landing.read(path) in (None, content))
    configs.write_private(path, content)
    return path


def informed(store: Store, content: bytes, name: str, hints: Hints, reading: Reading) -> Reading:
    """Settle the reading's doubts from earlier answers for its layout, else from the accounts' history."""
    for _ in _ANSWERS:
        details = (reading.doubt and reading.doubt.details) or {}
        ask, options = str(details.get("ask")), details.get("options")
        if ask not in _ANSWERS or not isinstance(options, list):
            break
        with store.read(partial=True) as index:
            record = index.custom(LAYOUT_RECORD, reading.layout)
            remembered = record and model.text(record.meta, ask)
            tried = {
                option: read(content, name, _with(hints, ask, option))
                for option in ([remembered] if remembered in options else options)
            }
            fitting = [option for option, other in tried.items() if len(tried) == 1 or _is_known(index, other)]
        if len(fitting) != 1:
            break
        hints, reading = _with(hints, ask, fitting[0]), tried[fitting[0]]
    return reading


def remember(change: Change, layout: str, hints: Hints) -> None:
    answers = model.present(**{name: getattr(hints, name) for name in _ANSWERS})
    if not answers or not layout:
        return
    if record := change.index.custom(LAYOUT_RECORD, layout):
        change.replace(record._replace(meta={**record.meta, **answers}))
    else:
        change.add(Directive("custom", datetime.date.today(), LAYOUT_RECORD, (layout,), answers))


def learn(books: Books, reading: Reading, currency: str) -> None:
    """What a posted statement tells the config: whose name to mask, and, if it is the first, the user's currency."""
    with books.store.locked():
        config = configs.load(books.config.path)
        holders = list(config.values.get("statementHolders", ()))
        news: dict[str, object] = {}
        if unknown := [line for line in reading.holder if line not in holders]:
            news["statementHolders"] = [*holders, *unknown][-_MOST_HOLDER_LINES:]
        if not config.currency:
            news |= {"firstStatementCurrency": currency, "firstStatementCountry": reading.statements[0].country}
        if news:
            configs.save(config, news)
        if not config.currency:
            _name_operating_currency(books, currency)


def _name_operating_currency(books: Books, currency: str) -> None:
    """Fava wants one. A ledger that we did not start is left as it is."""
    with books.store.change(f"Make {currency} the operating currency") as change:
        change.undoable = False
        text = change.read(change.main) or b""
        if text.startswith(TITLE_LINE.encode()) and b'"operating_currency"' not in text:
            option = f'{TITLE_LINE}option "operating_currency" "{currency}"\n'
            change.write({change.main: text.replace(TITLE_LINE.encode(), option.encode(), 1)})


def _refuse_if_large(name: str, content: bytes) -> None:
    if len(content) > FILE_BYTES:
        raise Invalid(f"{name} is larger than {FILE_BYTES >> 20} MiB", "export a shorter period")


def _with(hints: Hints, ask: str, option: object) -> Hints:
    return hints._replace(**{ask: option})  # type: ignore[arg-type]


def _is_known(index: Index, reading: Reading) -> bool:
    known = statements.accounts(index)
    return any(evidence.linked_accounts(index, statement, known) for statement in reading.statements)
