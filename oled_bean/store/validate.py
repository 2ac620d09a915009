"""Would a change add an error to bean-check's verdict? Beancount and our plugin decide, on a slice of the ledger."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

from beancount.core import data
from beancount.ops import balance

from oled_bean.errors import Invalid
from oled_bean.money import total
from oled_bean.plugins import rules
from oled_bean.store import beans, context, model
from oled_bean.store.index import Index
from oled_bean.store.model import Directive, Edit, Posting, Transaction


def check_slice(
    index: Index, edits: Mapping[int, Edit], booked: Mapping[int, beans.Bean], options: beans.Options
) -> None:
    """Raise unless the edits, which the index shows already, leave no more errors than they found."""
    around = [beans.theirs(entry) for entry in context.around(index, list(edits.values())) if entry.key not in edits]
    after = [booked.get(key) or beans.theirs(edit.after) for key, edit in edits.items() if edit.after]
    if errors := _errors(around + after, options):
        before = [beans.theirs(edit.before) for edit in edits.values() if edit.before]
        refuse_new(errors, _errors(around + before, options))
    for assertion, moved_by, is_new in _affected_assertions(index, edits):
        actual = index.balance(assertion.subject, assertion.amount.currency, assertion.date)
        errors = _assertion_errors(index, assertion, actual, options)
        if errors and (is_new or not _assertion_errors(index, assertion, actual - moved_by, options)):
            raise _refusal(errors)


def refuse_new(after: Sequence[Any], before: Sequence[Any]) -> None:
    """Errors that were there before do not block a change."""
    allowed = Counter(map(_identity, before))
    new = []
    for error in after:
        allowed[_identity(error)] -= 1
        if allowed[_identity(error)] < 0:
            new.append(error)
    if new:
        raise _refusal(new)


def _identity(error: Any) -> object:
    entry = error.entry
    if isinstance(entry, data.Balance):  # its message holds the difference, which may move
        return entry.account, entry.date, entry.amount
    return error.message


def _refusal(errors: Sequence[Any]) -> Invalid:
    messages = list(dict.fromkeys(str(error.message).strip() for error in errors))
    details = {"errors": messages[:20]}
    entry = errors[0].entry
    if not isinstance(entry, data.Balance):
        return Invalid(
            f"the ledger would not pass bean-check: {'; '.join(messages[:3])}", "nothing was written", details
        )
    if source := model.text(entry.meta, "source"):
        file_id = source.split()[0]
        return Invalid(
            f"this would break the balance that statement {file_id} proves for {entry.date}: {messages[0]}",
            f"the bank's figures stand; if that file is wrong, run `oled files drop {file_id} --yes`",
            details,
        )
    hint = "correct the change, or that `balance` line"
    return Invalid(f"this would break the balance assertion of {entry.date}: {messages[0]}", hint, details)


def _errors(entries: list[beans.Bean], options: beans.Options) -> list[Any]:
    entries.sort(key=data.entry_sortkey)
    # A slice lacks the history that assertions need; they are checked one by one against the index.
    return beans.validate(entries, options) + [error for rule in rules.ENTRY_RULES for error in rule(entries, options)]


def _affected_assertions(index: Index, edits: Mapping[int, Edit]) -> Iterator[tuple[Directive, Decimal, bool]]:
    """Assertions that are new or whose total moves: each with how far it moves, and whether it is new."""
    moves: dict[tuple[str, str], dict[datetime.date, list[Decimal]]] = defaultdict(lambda: defaultdict(list))
    accounts = set()
    for before, after in edits.values():
        for entry, sign in ((before, -1), (after, 1)):
            if isinstance(entry, Transaction):
                for posting in entry.postings:
                    moves[posting.account, posting.currency][entry.date].append(posting.number * sign)
            elif entry and entry.kind == "balance":
                accounts.add(entry.subject)
    accounts.update(ancestor for account, _ in moves for ancestor in model.lineage(account))
    for account in sorted(accounts):
        inside = [(currency, days) for (name, currency), days in moves.items() if model.is_within(name, account)]
        daily = [(date, currency, total(numbers)) for currency, days in inside for date, numbers in days.items()]
        for assertion in index.directives("balance", account):
            currency, edit = assertion.amount.currency, edits.get(assertion.key)
            moved_by = total(number for date, code, number in daily if code == currency and date < assertion.date)
            is_new = bool(edit and (not edit.before or edit.before[:4] != assertion[:4]))
            if moved_by or is_new:
                yield assertion, moved_by, is_new


def _assertion_errors(index: Index, assertion: Directive, actual: Decimal, options: beans.Options) -> list[Any]:
    carried = Transaction(assertion.date, "", (Posting(assertion.subject, actual, assertion.amount.currency),))
    entries = [
        *map(beans.theirs, index.directives("open", assertion.subject)),
        beans.theirs(carried),
        beans.theirs(assertion),
    ]
    return [*balance.check(entries, options)[1], *rules.exact_assertions(entries, options)]
