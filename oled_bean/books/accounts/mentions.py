"""Every place where the ledger names an account, and how each reads under another name."""

from oled_bean.errors import Invalid
from oled_bean.store.change import Change
from oled_bean.store.model import AccountValue, Directive, Entry, Meta, Transaction


def naming(change: Change, account: str) -> list[Entry]:
    """Written entries that post to it, are about it, or hold it as a value. What a pad or plugin makes will follow."""
    index = change.index
    keys = "SELECT entry FROM postings WHERE account = ? UNION SELECT entry FROM marks WHERE value = ?"
    found = {entry.key: entry for entry in index.entries(f"WHERE e.key IN ({keys})", account, account)}
    kinds = "'open', 'close', 'balance', 'pad', 'note', 'document', 'custom'"
    for entry in index.entries(f"WHERE e.kind IN ({kinds})"):
        if isinstance(entry, Directive) and account in (entry.subject, *entry.values):
            found[entry.key] = entry
    written = (entry for entry in found.values() if _is_written(change, entry))
    return sorted(written, key=lambda entry: (entry.date, entry.key))


def _is_written(change: Change, entry: Entry) -> bool:
    """The index gives no place to what this change has edited either, so the change itself is asked."""
    try:
        change.replace(entry)  # type: ignore[type-var]
    except Invalid:
        return False
    return True


def is_default_of_merchant(entry: Entry, account: str) -> bool:
    return isinstance(entry, Directive) and entry.subject == "oled-merchant" and entry.meta.get("default") == account


def renamed[E: (Transaction, Directive)](entry: E, old: str, new: str) -> E:
    def swapped(meta: Meta) -> Meta:
        return {key: AccountValue(new) if value == old else value for key, value in meta.items()}

    if isinstance(entry, Transaction):
        postings = tuple(
            posting._replace(account=new if posting.account == old else posting.account, meta=swapped(posting.meta))
            for posting in entry.postings
        )
        return entry._replace(postings=postings, meta=swapped(entry.meta))
    values = tuple(type(value)(new) if isinstance(value, str) and value == old else value for value in entry.values)
    subject = new if entry.subject == old else entry.subject
    return entry._replace(subject=subject, values=values, meta=swapped(entry.meta))
