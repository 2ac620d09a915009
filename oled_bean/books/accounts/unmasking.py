"""Giving an operation the real account where a front was sent a masked one."""

from typing import Any

from oled_bean import redact_accounts
from oled_bean.books.session import Books
from oled_bean.redact_names import Names


def unmasked[T](books: Books, value: T) -> T:
    """Arguments or parsed JSON. The ledger is read only if they hold such a mask."""
    if not redact_accounts.MASK.search(repr(value)):
        return value
    with books.store.read(partial=True) as index:
        accounts = [entry.subject for entry in index.directives("open")]
    names, known = Names(books.config, ()), dict[str, str]()

    def restored(item: Any) -> Any:
        if isinstance(item, str):
            return known.get(item) or known.setdefault(item, redact_accounts.restored(item, accounts, names))
        if isinstance(item, dict):
            return {key: restored(part) for key, part in item.items()}
        return list(map(restored, item)) if isinstance(item, list) else item

    return restored(value)  # type: ignore[no-any-return]
