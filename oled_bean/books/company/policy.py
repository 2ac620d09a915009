"""The bookkeeping policy: free text, kept in the ledger's repository, that a model is given word for word."""

from oled_bean.books.session import Books
from oled_bean.contract.company import Policy
from oled_bean.errors import Busy, Invalid

FILE = "policy.md"
LARGEST = 200_000  # bytes


def text(books: Books) -> str:
    """Empty if none has been set."""
    try:
        return decoded((books.store.folder / FILE).read_bytes())
    except FileNotFoundError:
        return ""


def get(books: Books) -> Policy:
    return {"type": "policy", "text": text(books)}


def replace(books: Books, new: str, *, was: str | None = None) -> Policy:
    """Empty text removes it. With `was`, this refuses if somebody else has changed it since that was read."""
    from oled_bean.redact import is_masked

    content = new.encode(errors="replace") if new.strip() else None
    if len(content or b"") > LARGEST:
        raise Invalid(f"the policy is over {LARGEST:,} bytes", "keep it to the rules that a bookkeeper could not guess")
    with books.store.change("Set the policy") as change:
        old = decoded(change.read(FILE) or b"")
        if was is not None and old != was:
            raise Busy("the policy was changed by somebody else meanwhile", "run the command again")
        if old and any(is_masked(line) and line not in old for line in new.splitlines()):
            hint = "start from `oled policy get --no-redact`, or use `oled policy edit`"
            raise Invalid("the text has masks in it, which would replace the real names or numbers", hint)
        kept = new if content else ""
        if kept != old:
            change.write({FILE: content})
    return {"type": "policy", "text": kept, "changed": kept != old}


def decoded(content: bytes) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Invalid("the policy is not UTF-8 text", "save it as UTF-8, and try again") from None
