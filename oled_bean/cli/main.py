"""The `oled` program."""

import contextlib
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from oled_bean import config as configs
from oled_bean.cli import parsing
from oled_bean.cli.command import Call, Command
from oled_bean.cli.output import Output
from oled_bean.errors import IndexDiscarded, NotReady, OledError
from oled_bean.redact import Redactor

INTERRUPTED = 130


def run() -> NoReturn:
    gc.set_threshold(50_000)  # most commands end before a collection could pay for itself
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace", write_through=False)
    try:
        code = main(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(0)
    gc.freeze()  # spares a last collection of everything that was imported
    sys.exit(code)


def main(words: Sequence[str]) -> int:
    out = Output(json="--json" in words, color="--no-color" not in words)
    try:
        out.redactor = None if "--no-redact" in words else _redactor(None)  # a usage error echoes what was typed
        command, args = parsing.parse(words)
        if out.redactor:
            out.redactor = _redactor(args.path if command.name == "config" else args.config)
        return _execute(command, Call(args, out))
    except OledError as error:
        failure = error
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        raise
    except OSError as error:
        failure = NotReady(str(error), "check that path, its permissions and the free disk space, then try again")
    except Exception as error:
        if sys.flags.dev_mode:
            raise
        hint = "this is a bug in oled-bean; PYTHONDEVMODE=1 shows where"
        failure = OledError(f"{type(error).__name__}: {error}", hint)
    with contextlib.suppress(BrokenPipeError):  # a failure must not exit 0 because its reader has gone
        out.error(failure)
    return failure.exit


def _redactor(config_path: str | None) -> Redactor:
    try:
        return Redactor(configs.load(config_path))
    except NotReady:  # the command will say so, and shapes can be masked without a config
        return Redactor(configs.Config(configs.absolute(config_path or configs.DEFAULT_PATH), {}, exists=False))


def _execute(command: Command, call: Call) -> int:
    try:
        try:
            code = command.run(call)
        except IndexDiscarded:
            code = command.run(call)
        if call.opened_books and call.opened_books.store.dry_run:
            from oled_bean.cli.preview import show_previews

            show_previews(call.out, call.opened_books.store)
        return code or 0
    finally:
        if call.opened_books:
            call.opened_books.store.close()
            for warning in call.opened_books.store.warnings:
                call.out.warning(warning)
