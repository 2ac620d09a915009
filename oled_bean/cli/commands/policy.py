import os
import sys

from oled_bean.cli.command import Call, Command, argument, switch
from oled_bean.contract.company import Policy
from oled_bean.errors import NotReady, OledError, Usage


def _get(call: Call) -> None:
    from oled_bean.books.company import policy

    row = policy.get(call.books)
    call.out.line(row)
    if call.out.terminal:
        call.out.say(row["text"].rstrip() or "No policy is set. Write one with `oled policy edit`.")
    elif not call.out.json:
        sys.stdout.write(call.out.clean(row["text"]))


def _set(call: Call) -> None:
    from oled_bean.books.company import policy
    from oled_bean.cli import given

    books, text = call.books, ""
    if call.args.clear and call.args.file:
        raise Usage("--clear and --file exclude each other", "give only one of them")
    if not call.args.clear:
        text = policy.decoded(given.content(call.args.file, "--file", policy.LARGEST))
        if not text.strip():
            raise Usage("the new policy is empty", "to remove the policy, run `oled policy set --clear`")
    _saved(call, policy.replace(books, text))


def _edit(call: Call) -> None:
    import shlex
    import subprocess
    import tempfile

    from oled_bean.books.company import policy

    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not editor and not sys.stdin.isatty():
        raise NotReady("no editor is set", "set $EDITOR, or run `oled policy set --file FILE`")
    old = policy.text(call.books)
    with tempfile.NamedTemporaryFile(prefix="oled-policy-", suffix=".md", delete=False) as draft:
        draft.write(old.encode())
    try:
        words = shlex.split(editor or ("notepad" if os.name == "nt" else "vi"), posix=os.name != "nt")
        subprocess.run([*words, draft.name], check=True)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        os.unlink(draft.name)
        raise NotReady(f"the editor failed, so the policy is as it was: {error}", "check $EDITOR") from None
    try:
        with open(draft.name, "rb") as file:
            row = policy.replace(call.books, policy.decoded(file.read()), was=old)
    except OledError as error:
        error.hint = f"your text is kept in {draft.name}; {error.hint}"
        raise
    os.unlink(draft.name)
    _saved(call, row)


def _saved(call: Call, row: Policy) -> None:
    call.out.line(row)
    call.out.say(f"The policy is {'unchanged' if not row['changed'] else 'saved' if row['text'] else 'removed'}.")


COMMANDS = [
    Command("policy get", "Print the policy", "oled policy get", _get, (), [Policy]),
    Command(
        "policy set",
        "Replace the policy with a file, or with standard input",
        "oled policy set --file policy.md",
        _set,
        [argument("--file", "the new policy, as text", metavar="PATH"), switch("--clear", "remove the policy")],
        [Policy],
        writes=True,
    ),
    Command("policy edit", "Change the policy in $EDITOR", "oled policy edit", _edit, (), [Policy], writes=True),
]
