"""Completion scripts, written out from the command registry so that a Tab starts no program but to list accounts."""

import shlex
from collections.abc import Callable, Iterator
from typing import NamedTuple

from oled_bean.cli import parsing, registry
from oled_bean.cli.command import Argument, switch

ACCOUNTS, FILES = "@accounts", "@files"
_LIST_ACCOUNTS = "accounts list --limit 10000"


class _Place(NamedTuple):
    """What can follow some command words."""

    words: dict[str, str]  # subcommands and flags, each with its summary
    values: dict[str, str]  # by flag, and "" for a bare argument: ACCOUNTS, FILES, choices, or "" for free text


def script(shell: str) -> str:
    return SHELLS[shell](_places())


def _places() -> dict[str, _Place]:
    places = {"": _Place({"--version": "print the version"}, {})}
    for command in registry.commands():
        first, _, second = command.name.partition(" ")
        summary = command.summary.splitlines()[0]
        places[""].words.setdefault(first, registry.GROUPS.get(first, summary))
        if second:
            places.setdefault(first, _Place({}, {})).words[second] = summary
        place = places.setdefault(command.name, _Place({}, {}))
        for argument in (*command.arguments, *([parsing.DRY_RUN] if command.writes else [])):
            _add(place, argument)
    for place in places.values():
        for argument in (*parsing.GLOBAL, switch("--help", "show help")):
            _add(place, argument)
    return places


def _add(place: _Place, argument: Argument) -> None:
    name, options = argument
    flag = name if name.startswith("-") else ""
    if flag:
        place.words[flag] = options["help"]
    if options.get("action") in ("store_true", "store_false"):
        return
    kind = str(options.get("metavar", name)).upper()
    if "choices" in options:
        place.values[flag] = " ".join(map(str, options["choices"]))
    elif "ACCOUNT" in kind or flag.endswith("account"):
        place.values[flag] = ACCOUNTS
    else:
        place.values[flag] = FILES if any(word in kind for word in ("PATH", "DIR", "FILE")) else ""


def _cases(places: dict[str, _Place]) -> str:
    """A function for bash and zsh: given the words before the cursor, it sets `offer` and `config`."""

    def lines() -> Iterator[str]:
        for name, place in places.items():
            for flag, values in place.values.items():
                if flag:
                    yield f"{shlex.quote(f'{name}/{flag}')}) offer={shlex.quote(values)} ;;"
            flags = " ".join(word for word in place.words if word.startswith("-"))
            bare = " ".join(word for word in place.words if not word.startswith("-")) or place.values.get("", "")
            yield f"{shlex.quote(name + '/')}*) offer={shlex.quote(bare)} flags={shlex.quote(flags)} ;;"

    names = "|".join(shlex.quote(name) for name in places if name)
    cases = "\n        ".join(lines())
    return f"""\
_oled_offer() {{
    local current=$1 command= previous= word flags=
    shift
    for word in "$@"; do
        if [[ $previous == --config ]]; then
            config=${{word/#\\~/$HOME}}
        else
            case "${{command:+$command }}$word" in {names}) command="${{command:+$command }}$word" ;; esac
        fi
        previous=$word
    done
    case "$command/$previous" in
        {cases}
    esac
    if [[ -n $flags && ( $current == -* || -z $offer ) ]]; then offer=$flags; fi
}}
"""


def _bash(places: dict[str, _Place]) -> str:
    return f"""\
{_cases(places)}
_oled() {{
    # Bash splits words at colons, which account names are full of, so the line is split here.
    local line=${{COMP_LINE:0:COMP_POINT}} offer= config= current= words word
    read -ra words <<<"$line"
    if [[ $line != *[[:space:]] ]]; then
        current=${{words[${{#words[@]}}-1]}}
        unset "words[${{#words[@]}}-1]"
    fi
    _oled_offer "$current" "${{words[@]:1}}"
    COMPREPLY=()
    case $offer in
        {FILES}) compopt -o default 2>/dev/null; return 0 ;;
        {ACCOUNTS}) offer=$(oled {_LIST_ACCOUNTS} ${{config:+--config "$config"}} 2>/dev/null | cut -f1) ;;
    esac
    local typed=
    if [[ $current == *:* && $COMP_WORDBREAKS == *:* ]]; then typed=${{current%:*}}:; fi
    for word in $offer; do
        if [[ $word == "$current"* ]]; then COMPREPLY+=("${{word#"$typed"}}"); fi
    done
}}
complete -F _oled oled
"""


def _zsh(places: dict[str, _Place]) -> str:
    return f"""\
{_cases(places)}
_oled() {{
    local offer= config=
    _oled_offer "$words[CURRENT]" "${{(@Q)words[2,CURRENT-1]}}"
    case $offer in
        {FILES}) _files; return ;;
        {ACCOUNTS}) offer=$(oled {_LIST_ACCOUNTS} ${{config:+--config=$config}} 2>/dev/null | cut -f1) ;;
    esac
    compadd -- ${{=offer}}
}}
(( $+functions[compdef] )) || {{ autoload -Uz compinit && compinit; }}
compdef _oled oled
"""


def _fish(places: dict[str, _Place]) -> str:
    def quoted(text: str) -> str:
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"

    def offer(values: str) -> str:
        return "-F" if values == FILES else f"-f -a {quoted('(__oled_accounts)' if values == ACCOUNTS else values)}"

    lines = []
    for name, place in places.items():
        start = f"complete -c oled -n {quoted(f'__oled_at {name}')}"
        for word, summary in place.words.items():
            what = f"-l {word[2:]}" if word.startswith("--") else f"-a {word}"
            value = f" -r {offer(place.values[word])}" if word in place.values else ""
            lines.append(f"{start} {what}{value} -d {quoted(summary)}")
        if place.values.get(""):
            lines.append(f"{start} {offer(place.values[''])}")
    rules = "\n".join(lines)
    return f"""\
function __oled_at
    set -l found
    for word in (commandline -opc)[2..-1]
        contains -- (string join -- ' ' $found $word) {" ".join(map(quoted, filter(None, places)))}
        and set -a found $word
    end
    test "$found" = "$argv"
end
function __oled_accounts
    set -l words (commandline -opc)
    set -l config
    set -l at (contains -i -- --config $words); and set config --config=$words[(math $at + 1)]
    oled {_LIST_ACCOUNTS} $config 2>/dev/null | cut -f1
end
complete -c oled -f
{rules}
"""


SHELLS: dict[str, Callable[[dict[str, _Place]], str]] = {"bash": _bash, "zsh": _zsh, "fish": _fish}
