"""A file that cannot be posted: it stays pending with the reason, and the user gets the exact next command."""

from pathlib import Path

from oled_bean.books import asking, files
from oled_bean.books.files import File
from oled_bean.books.session import Books, command_line
from oled_bean.config import Config
from oled_bean.errors import OledError
from oled_bean.importers.statement import Hints
from oled_bean.ingest.strays import Asked
from oled_bean.redact import Redactor


def record(books: Books, file: File, error: OledError) -> None:
    with books.store.change(f"Hold {Path(file.path).name}") as change:
        change.undoable = False  # it changes no figure, and would stand between the user and the change that did
        known = files.get(change.index, file.id) or file
        if known.status == "ingested":
            return
        files.save(change, known._replace(path=file.path, status="pending", error=error.message))
        if isinstance(error, Asked) and not change.index.custom(asking.RECORD, error.record.id):
            change.add(error.record)


def handle(config: Config, path: Path, file: File | None) -> str:
    """How a command should name the file: by its id, if the path would be masked on the way out."""
    return file.id if file and Redactor(config).text(str(path)) != str(path) else str(path)


def next_step(
    config: Config, path: str, account: str | None, currency: str | None, hints: Hints, error: OledError
) -> str | None:
    given = {"--account": account, "--currency": currency, "--date-order": hints.date_order, "--sign": hints.sign}
    given["--password"] = hints.password and "PASSWORD"

    def again(**more: str) -> str:
        flags = given | {"--" + name.replace("_", "-"): value for name, value in more.items()}
        words = [word for flag, value in flags.items() if value for word in (flag, value)]
        return command_line(config, "ingest", "run", path, *words)

    details = error.details or {}
    ask, options = str(details.get("ask")), details.get("options")
    choices = [str(option) for option in options] if isinstance(options, list) else []
    if ask in ("date_order", "sign", "account") and choices:
        others = [*choices[1:], *(["a new name"] if ask == "account" else [])]
        return f"run `{again(**{ask: choices[0]})}`, or the same with {' or '.join(others)}"
    if ask in ("password", "currency"):
        return f"run `{again(**{ask: 'PASSWORD' if ask == 'password' else 'CODE'})}`"
    if ask == "question":
        answer = command_line(config, "questions", "answer", str(details["question_id"]), "--answer", choices[0])
        return f"run `{answer}`{''.join(f' (or {other})' for other in choices[1:])}, then `{again()}`"
    if ask in ("failed", "unproved", "line"):
        prepare = command_line(config, "ingest", "prepare", path)
        return f"mend the rows with `{prepare}`, or post them as they are, marked unproven, with `{again()} --accept`"
    return error.hint
