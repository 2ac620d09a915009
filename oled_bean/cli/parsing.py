"""From the words typed to a command and its arguments, and the help that explains them."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from oled_bean import __version__
from oled_bean.cli import registry
from oled_bean.cli.command import Command, argument, switch
from oled_bean.errors import Usage

GLOBAL = (
    argument("--config", "the config file (default ~/.oled/config.json)", metavar="PATH"),
    switch("--json", "print one JSON object a line"),
    switch("--no-color", "print without colour"),
    switch("--no-redact", "do not mask names and numbers"),
)
DRY_RUN = switch("--dry-run", "show the diff, and write nothing")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Usage(message, f"see `{self.prog} --help`")


def parse(words: Sequence[str]) -> tuple[Command, argparse.Namespace]:
    """Help and the version are printed here, and end the process."""
    positions = _command_words(words)
    typed = [words[position] for position in positions]
    if typed[:1] in (["help"], ["version"]):
        return parse([f"--{word}" if at == positions[0] else word for at, word in enumerate(words)])
    flags = words[: words.index("--")] if "--" in words else words
    if "--version" in flags:
        _print_and_exit(__version__)
    wants_help = "--help" in flags or "-h" in flags
    if not typed and wants_help:
        _print_and_exit(_overview("oled", registry.commands()))
    family = registry.commands(typed[0] if typed else "status")
    by_name = {command.name: command for command in family}
    command = by_name.get(" ".join(typed)) or by_name.get(typed[0] if typed else "status")
    if not command:
        if family and wants_help:
            _print_and_exit(_overview(f"oled {typed[0]}", family))
        raise _unknown(typed, family)
    if len(family) > 1 and len(command.name.split()) < len(typed):
        raise _unknown(typed, [other for other in family if other != command])
    used = positions[: len(command.name.split())]
    rest = [word for position, word in enumerate(words) if position not in used]
    parser = parser_of(command, family)
    # Intermixed parsing forgets a `--`, and would take the text after it for flags.
    return command, parser.parse_args(rest) if "--" in rest else parser.parse_intermixed_args(rest)


def parser_of(command: Command, family: Sequence[Command] = ()) -> argparse.ArgumentParser:
    children = [other for other in family if other.name.startswith(command.name + " ")]
    parser = _Parser(
        prog=f"oled {command.name}",
        description=command.summary,
        epilog=f"example:\n  {command.example}" + (f"\n\n{_listing(children, 1)}" if children else ""),
        formatter_class=_formatter,
        allow_abbrev=False,
        add_help=False,
        color=False,  # as the overview is
    )
    # Added to the parser itself, each argument is tried on a formatter, whose colour themes take 10 ms to import.
    positional, optional = parser.add_argument_group("arguments"), parser.add_argument_group("options")
    optional.add_argument("-h", "--help", action="help", help="show this help")
    for name, options in (*command.arguments, *([DRY_RUN] if command.writes else [])):
        (optional if name.startswith("-") else positional).add_argument(name, **options)
    everywhere = parser.add_argument_group("on every command")
    for name, options in GLOBAL:
        everywhere.add_argument(name, **options)
    return parser


def _formatter(prog: str) -> argparse.HelpFormatter:
    width = os.get_terminal_size().columns if sys.stdout.isatty() else 0
    return argparse.RawDescriptionHelpFormatter(prog, max_help_position=30, width=min(width or 100, 120) - 2)


def _command_words(words: Sequence[str]) -> list[int]:
    """Where the first two words stand. Only global flags may come before them."""
    positions: list[int] = []
    flags = {name for name, _ in GLOBAL} | {"--help", "-h"}
    for position, word in enumerate(words):
        if position and words[position - 1] == "--config":
            continue
        if not word.startswith("-"):
            positions.append(position)
        elif word.partition("=")[0] not in flags:
            break
    return positions[:2]


def _unknown(typed: Sequence[str], family: Sequence[Command]) -> Usage:
    import difflib

    if not family:
        close = difflib.get_close_matches(typed[0], {command.name.split()[0] for command in registry.commands()}, 1)
        return Usage(
            f"unknown command {typed[0]!r}", f"did you mean `oled {close[0]}`?" if close else "see `oled --help`"
        )
    problem = f"unknown subcommand {typed[1]!r}" if len(typed) > 1 else "a subcommand is missing"
    return Usage(problem, f"`oled {typed[0]}` takes " + ", ".join(command.name.split()[-1] for command in family))


def _overview(prog: str, commands: Sequence[Command]) -> str:
    depth = len(prog.split()) - 1
    about = registry.GROUPS[prog.split()[1]] if depth else "Bank and card statements in, a proven Beancount ledger out"
    example = commands[0].example if depth else "oled ingest run statement.pdf --init"
    flags = "\n".join(f"  {name + ' ' + options.get('metavar', ''):16}{options['help']}" for name, options in GLOBAL)
    head = [f"usage: {prog} COMMAND [options]", about, _listing(commands, depth)]
    return "\n\n".join([*head, f"on every command:\n{flags}", f"example:\n  {example}"])


def _listing(commands: Sequence[Command], depth: int) -> str:
    summaries: dict[str, str] = {}
    for command in commands:
        word = command.name.split()[depth]
        summaries.setdefault(word, command.summary if depth else registry.GROUPS.get(word, command.summary))
    width = max(16, *(len(word) + 2 for word in summaries))
    return "commands:\n" + "\n".join(
        f"  {word:{width}}{summary.splitlines()[0]}" for word, summary in summaries.items()
    )


def _print_and_exit(text: str) -> NoReturn:
    print(text)
    sys.exit(0)
