"""Where the ledger and a statement disagree about which postings there are."""

import datetime
from collections.abc import Sequence
from typing import cast

from oled_bean import money
from oled_bean.books import asking, statements
from oled_bean.books.company import hooks
from oled_bean.books.statements import DAY, Covered
from oled_bean.errors import InputRequired, Invalid
from oled_bean.importers.statement import Row
from oled_bean.ingest import dating, doubles, periods
from oled_bean.ingest.candidates import DRIFT
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.index import Index
from oled_bean.store.model import Directive, Entry, Posting, Transaction

_POSTING_TIME = 3 * DAY


class Asked(InputRequired):
    """Holds a file until a question is answered. The question is to be saved, though the file's entries are not."""

    def __init__(self, question: asking.Question, file: str, context: model.Meta, options: Sequence[str]) -> None:
        super().__init__(
            question.prompt, None, {"ask": "question", "question_id": question.id, "options": list(options)}
        )
        self.record: Directive = asking.standalone(question, file, context)


def clear(change: Change, new: Covered) -> None:
    """Leave every proved period that the statement touches with the postings of its own rows, and no others."""
    if periods.is_proved(new):
        _refuse_if_padded(change.index, new)
    known = statements.of_account(change.index, new.account, new.currency)
    for covered in known:
        if not covered.tied and covered.closing is not None and covered.overlaps(new, DAY * DRIFT):
            _move_late_postings(change, covered, known)
    for proof in [covered for covered in known if covered.overlaps(new) and periods.is_proved(covered)]:
        left = []
        for found, position in _unclaimed(change.index, proof):
            entry = cast(Transaction, change.index.entry(found.key))  # folding another may have closed its question
            posting = entry.postings[position]
            files = statements.cited_files(posting)
            own = [covered for covered in known if covered.file in files and covered.overlaps(proof, DAY * DRIFT)]
            if proof.key != new.key and new.file not in files:
                continue  # an older fault, and none of this file's doing
            date = _rightful_date(change.index, entry, posting, proof, own)
            if date and not any(_denies(covered, date, files) for covered in known if covered.file != new.file and own):
                dating.redate(change, entry, position, date)
            elif not _on_soft_edge(entry.date, proof):
                is_proved = any(map(periods.is_proved, own))
                if not own or is_proved or not doubles.fold_surplus(change, proof, entry, position, known):
                    left.append((entry, posting, is_proved))
        # Two proofs can both be right about rows that add up to nothing.
        disagree = money.total(posting.number for _, posting, _ in left) or not all(proved for *_, proved in left)
        if disagree and not _give_way(change, proof, left, known):
            raise _refusal(new, proof, left)
    if periods.is_proved(new):
        doubles.close_questions(change, new, known)


def _move_late_postings(change: Change, export: Covered, known: list[Covered]) -> None:
    """A balance that an export states leaves out what was bought before its end, and posted after."""
    proofs = [covered for covered in known if periods.is_proved(covered)]
    for entry, position in _unclaimed(change.index, export._replace(start=export.end - DAY * DRIFT)):
        cited = statements.sources(entry.postings[position].meta)
        posted = max([model.day(entry.meta, "posted") or entry.date, *(source.date for source in cited)])
        if posted > export.end and all(proof.holds(posted) == proof.holds(entry.date) for proof in proofs):
            dating.redate(change, entry, position, posted)


def _give_way(
    change: Change, stale: Covered, left: list[tuple[Transaction, Posting, bool]], known: list[Covered]
) -> bool:
    """An export proves nothing from the day of a row that the bank booked, backdated, after it was taken."""
    index, late = change.index, min(entry.date for entry, _, _ in left)
    if stale.firm_end or stale.opening is None or late <= stale.start:
        return False
    shared = {
        source.file
        for entry in statements.vouched_by(index, stale.file)
        for posting in entry.postings
        if posting.account == stale.account
        for source in statements.sources(posting.meta)
    }
    later = {other.file for other in known if periods.is_proved(other) and other.end > stale.end} & shared
    if any(later.isdisjoint(source.file for source in statements.sources(posting.meta)) for _, posting, _ in left):
        return False
    kept = (
        posting.number
        for entry in statements.vouched_by(index, stale.file)
        for posting in entry.postings
        if (posting.account, posting.currency) == stale[1:3] and stale.start <= entry.date < late
    )
    statements.save(change, stale._replace(end=late - DAY, closing=stale.opening + money.total(kept)))
    return True


def deleted_by_hand(index: Index, new: Covered, rows: Sequence[Row], matched: set[int]) -> set[int]:
    """The unmatched rows that fall just where an earlier export had a row that the ledger no longer has."""
    gone: set[int] = set()
    for old in statements.of_account(index, new.account, new.currency):
        if (
            new.tied
            or old.tied
            or not old.layout
            or not old.overlaps(new)
            or len(statements.of_file(index, old.file)) > 1
        ):
            continue
        query = "SELECT value FROM marks WHERE name = 'source' AND value > ? AND value < ?"
        cited = {f"source{at}": text for at, (text,) in enumerate(index.sql(query, old.file + " ", old.file + "!"))}
        dates = {source.row: source.date for source in statements.sources(cited)}
        for number in sorted(set(range(1, old.rows + 1)) - dates.keys()):
            first = max((date for row, date in dates.items() if row < number), default=old.start)
            last = min((date for row, date in dates.items() if row > number), default=old.end)
            missing = sum(first <= dates.get(row, first) and row not in dates for row in range(1, old.rows + 1))
            there = [at for at, row in enumerate(rows) if at not in matched and first <= row.date <= last]
            if len(there) <= missing:  # with more, some are late rows, and posting too much can at least be seen
                gone.update(there[:missing])
    return gone


def deleted_but_proved(covered: Covered, row: Row, tombstone: Entry | None) -> Asked:
    prompt = f"“{row.description}” of {row.date}, {row.amount}, was deleted, but this statement's balance needs it"
    question = asking.question("deleted_row", f"{covered.file}|{row}", prompt + "; restore it?")
    cited = model.series(tombstone.meta, "source") if tombstone else []
    return Asked(question, covered.file, model.present(row=cited[0] if cited else None), ["restore"])


def _refuse_if_padded(index: Index, new: Covered) -> None:
    """A pad that fills up to an assertion past the statement's start stands for rows that are now arriving."""
    pads = [pad for pad in index.directives("pad", new.account) if pad.date <= new.end]
    assertions = index.directives("balance", new.account) if pads else []
    dates = [found.date for found in assertions if found.amount.currency == new.currency]
    for pad in pads:
        until = next((date for date in dates if date > pad.date), None)
        if until and until > new.start:
            place = ":".join(map(str, index.location(pad) or [pad.date]))
            raise Invalid(
                f"the pad of {pad.date} fills {new.account} up to {until}, so this statement's rows would count twice",
                f"delete that pad line ({place}), then run the command again",
            )


def _unclaimed(index: Index, proof: Covered) -> list[tuple[Transaction, int]]:
    posted = "SELECT entry FROM postings WHERE account = ? AND currency = ? AND date BETWEEN ? AND ?"
    cited = "SELECT entry FROM marks WHERE name = 'source' AND value > ? AND value < ?"
    parameters = (*proof[1:3], str(proof.start), str(proof.end), proof.file + " ", proof.file + "!")
    found = [
        (entry, position)
        for entry in index.transactions(f"e.key IN ({posted} EXCEPT {cited})", *parameters)
        for position, posting in enumerate(entry.postings)
        if (posting.account, posting.currency) == proof[1:3] and "balancing" not in entry.meta
    ]
    cancelled = hooks.cancelled(found)
    return [(entry, position) for entry, position in found if (entry.key, position) not in cancelled]


def _rightful_date(
    index: Index, entry: Transaction, posting: Posting, proof: Covered, own: list[Covered]
) -> datetime.date | None:
    """The day outside the period that a posting must really belong to, where the evidence says so."""
    is_opening = any(model.is_within(other.account, index.roots.equity) for other in entry.postings)
    if is_opening and posting.number == proof.opening:
        return proof.start - DAY
    posted = model.day(entry.meta, "posted")
    if not own or any(covered.end <= proof.end for covered in own if covered.tied or not proof.firm_end):
        return None
    if posted and posted > proof.end:
        return posted
    # Bought in the last days of the period, and posted after it.
    late = (proof.end - entry.date).days < DRIFT and not _on_soft_edge(entry.date, proof)
    other_format = all(covered.layout != proof.layout for covered in own)
    goes_on = any(covered.end > proof.end for covered in own) or proof.end - entry.date <= _POSTING_TIME
    return proof.end + DAY if late and other_format and goes_on else None


def _denies(covered: Covered, date: datetime.date, files: set[str]) -> bool:
    """Whether a statement proves that day, and lacks the posting that those files cite."""
    return periods.is_proved(covered) and covered.holds(date) and covered.file not in files and covered.firm_end


def _on_soft_edge(date: datetime.date, proof: Covered) -> bool:
    return (date == proof.start and not proof.firm_start) or (date == proof.end and not proof.firm_end)


def _refusal(new: Covered, proof: Covered, left: list[tuple[Transaction, Posting, bool]]) -> Exception:
    listed = "; ".join(f"{entry.date} “{entry.narration}” {posting.number}" for entry, posting, _ in left[:3])
    listed += f"; and {len(left) - 3} more" if len(left) > 3 else ""
    period = f"{proof.account} from {proof.start} to {proof.end}"
    if proof.key != new.key:
        return Invalid(
            f"statement {proof.file} proves {period}, and has no such rows as {listed}",
            "check that this file is of that account, and name the right one with --account",
        )
    if any(proved for *_, proved in left):
        return Invalid(
            f"another statement proves rows of {period} that this one lacks: {listed}",
            "check that both are of that account, and name the right one with --account",
        )
    prompt = f"the statement of {period} lacks what the ledger has: {listed}. Move that to after it, or delete it?"
    ids = [entry.id for entry, _, _ in left]
    context = model.with_series({"statement": proof.account, "until": proof.end}, "entry", ids)
    return Asked(asking.question("unclaimed", f"{new.file}|{period}", prompt), new.file, context, ["move", "delete"])
