"""Rows that may have been counted twice: the question, and what a proved statement settles about it."""

from collections.abc import Sequence

from oled_bean.books import asking, questions, statements
from oled_bean.books.statements import DAY, Covered
from oled_bean.ingest import periods, wording
from oled_bean.ingest.candidates import DRIFT
from oled_bean.store.change import Change
from oled_bean.store.model import Transaction

KIND = "possible_duplicate"


def question(id: str, twin: Transaction) -> asking.Question:
    return asking.question(KIND, id, f"is this the same as “{twin.narration}” of {twin.date}, {twin.id}?")


def twin_of(change: Change, entry: Transaction) -> Transaction | None:
    """The entry that this one's question names, if it has such a question and that entry is still there."""
    id = next((questions.twin_id(asked) for asked in asking.questions_on(entry) if asked.kind == KIND), None)
    return change.index.transaction(id) if id else None


def fold_surplus(change: Change, proof: Covered, stray: Transaction, position: int, known: list[Covered]) -> bool:
    """An export's row that the statement lacks is a second copy, if that was suspected or the charge recurs."""
    from oled_bean.ingest.folding import Place, fold_entries

    own, suspect = stray.postings[position], twin_of(change, stray)
    exports, proved = statements.cited_files(own), _proved(known)
    likes = [
        (entry, at)
        for entry in [*statements.vouched_by(change.index, proof.file), *filter(None, [suspect])]
        for at, posting in enumerate(entry.postings)
        if posting[:3] == own[:3] and (entry is suspect or wording.alike(entry.narration, stray.narration))
    ]
    spare = [
        (entry, at)
        for entry, at in likes
        if (cited := statements.cited_files(entry.postings[at])) & proved and cited.isdisjoint(exports)
        if len(likes) > 1 or entry is suspect or _is_doubted(entry)
    ]
    if spare:
        twin, at = min(spare, key=lambda like: abs(like[0].date - stray.date))
        fold_entries(change, Place(stray.key, position), Place(twin.key, at), known)
    return bool(spare)


def close_questions(change: Change, proof: Covered, known: Sequence[Covered]) -> None:
    """Two entries that proved statements each have a row for are two events."""
    proved = _proved(known)
    near = "SELECT entry FROM postings WHERE account = ? AND date BETWEEN ? AND ?"
    asked = "SELECT entry FROM marks WHERE name = 'question' AND instr(value, ?)"
    days = str(proof.start - DAY * DRIFT), str(proof.end + DAY * DRIFT)
    for entry in change.index.transactions(f"e.key IN ({near} INTERSECT {asked})", proof.account, *days, KIND):
        twin = twin_of(change, entry)
        if twin and all(
            any(statements.cited_files(posting) & proved for posting in one.postings) for one in (entry, twin)
        ):
            change.replace(asking.without_questions(entry, KIND))


def _is_doubted(entry: Transaction) -> bool:
    return any(asked.kind == KIND for asked in asking.questions_on(entry))


def _proved(known: Sequence[Covered]) -> set[str]:
    return {covered.file for covered in known if periods.is_proved(covered)}
