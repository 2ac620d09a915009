"""Numbered journals are append-only, whichever command makes the change."""

from typing import TYPE_CHECKING

from oled_bean.errors import Invalid
from oled_bean.store import model
from oled_bean.store.model import Entry, Meta, Transaction

if TYPE_CHECKING:
    from oled_bean.store.change import Change

# A statement's row may vouch for a journal, and a question may stand on it.
_EVIDENCE = ("source", "ref", "question", "deferred")


def check(change: Change) -> None:
    touched = [edit.before for edit in change.edits if edit.before and "journal" in edit.before.meta]
    if not touched:
        return
    from oled_bean.plugins.records import CLOSES_PERIOD, number_of

    # Undo rewrites text, so it shows an altered entry as one removed and one added.
    kept = {number_of(edit.after): edit.after for edit in change.edits if edit.after}
    for entry in touched:
        number = number_of(entry)
        if number and isinstance(entry, Transaction) and _substance(kept.get(number)) != _substance(entry):
            hint = f"correct it with `oled journal reverse {number}`, and post it anew"
            if CLOSES_PERIOD in entry.meta:
                hint = "a company's period stays closed; post the correction in an open one"
            verb = "changed" if number in kept else "removed"
            raise Invalid(f"{number} is a numbered journal, which is never {verb}", hint, {"journal": number})


def _substance(entry: Entry | None) -> object:
    if not isinstance(entry, Transaction):
        return None
    postings = [posting._replace(meta=_own(posting.meta), line=0) for posting in entry.postings]
    return entry.date, entry.payee, entry.narration, entry.tags, entry.links, _own(entry.meta), postings


def _own(meta: Meta) -> Meta:
    return {key: value for key, value in meta.items() if model.series_name(key) not in _EVIDENCE}
