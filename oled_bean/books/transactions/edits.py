"""What every change of a transaction has to see to, besides the change itself."""

from oled_bean import redact
from oled_bean.books import asking, names, questions, statements
from oled_bean.books.accounts import details
from oled_bean.books.names import Chart
from oled_bean.books.transactions import rows
from oled_bean.errors import Invalid
from oled_bean.store import model
from oled_bean.store.change import Change
from oled_bean.store.index import Index
from oled_bean.store.model import Amount, Directive, Posting, Transaction

LONE_TRANSFER = "lone_transfer"


def typed_text(what: str, text: str) -> str:
    if not text.strip():
        raise Invalid(f"{what} is blank", "give some text, or leave it out")
    redact.refuse_masked(what, text)
    return text.strip()


def moved(change: Change, chart: Chart, entry: Transaction, positions: list[int], account: str) -> Transaction:
    """The entry with those postings on another account, and without the doubts that this settles."""
    lines = {entry.postings[at].line for at in positions} - {0}  # a sale of two lots is two postings on one line
    positions = [at for at, posting in enumerate(entry.postings) if at in positions or posting.line in lines]
    left = {entry.postings[at].account for at in positions} - {account}
    if not left:
        return entry
    for at in positions:
        details.require_currency(chart, account, entry.postings[at].currency)
        entry = entry.with_posting(at, entry.postings[at]._replace(account=account))
    chart.open(change, account, entry.date)
    unknown, accounts = questions.uncategorized_accounts(change.index), model.accounts_of(entry)
    entry, settled = without_doubt_about(entry, left), []
    if accounts.isdisjoint(unknown):
        settled.append("uncategorized")
        if not left.isdisjoint(unknown) and entry.flag == "!" and not asking.questions_on(entry):
            entry = entry._replace(flag="*")
    if chart.system(names.TRANSFERS) in left - accounts:
        settled.append(LONE_TRANSFER)
        entry = part_from_twin(change, entry)
    if not all(details.holds_money(chart, name) for name in left):
        entry = entry._replace(meta=model.without(entry.meta, "by"))
    return asking.without_questions(entry, *settled)


def without_doubt_about(entry: Transaction, accounts: set[str]) -> Transaction:
    """Without the questions that ask whether one of these accounts is the same as another."""
    asked = [item for item in asking.questions_on(entry) if item.kind == "similar_accounts"]
    settled = [item.id for item in asked if accounts.intersection(item.prompt.rstrip("?").split())]
    if settled and len(settled) == len(asked):
        meta = {key: value for key, value in entry.meta.items() if model.series_name(key) not in ("similar", "created")}
        entry = entry._replace(meta=meta)
    return asking.without_questions(entry, *settled)


def is_to_itself(entry: Transaction) -> bool:
    return len({(posting.account, posting.currency) for posting in entry.postings}) == 1


def save(change: Change, before: Transaction, after: Transaction) -> Transaction:
    """Store an edit so that it stands when the entry's statement rows come again."""
    for old, new in zip(before.postings, after.postings, strict=True):
        if old[:3] != new[:3] and statements.sources(old.meta):
            _remember_row(change, before, old, new)
    return change.replace(after)


def part_from_twin(change: Change, entry: Transaction) -> Transaction:
    """The entry stops being one day of a transfer, so the other day's money waits, with a question."""
    links = frozenset(rows.transfer_links(entry))
    for twin in {other.key: other for link in links for other in change.index.marked("^", link)}.values():
        if isinstance(twin, Transaction) and twin.key != entry.key:
            sides = rows.sides(twin)
            prompt = f"which account is the other side of this transfer of {sides.amount} {sides.currency}?"
            asked = asking.question(LONE_TRANSFER, twin.id, prompt)
            change.replace(asking.with_question(twin._replace(links=twin.links - links), asked))
    return entry._replace(links=entry.links - links)


def withdraw_pair_questions(change: Change, entry: Transaction) -> None:
    """The entry is going, and with it the questions on others that ask whether they are its twin."""
    shared = {asked.id for asked in asking.questions_on(entry) if asked.kind == "possible_transfer"}
    query = (
        "SELECT value FROM marks WHERE name = 'question' AND instr(value, ' possible_duplicate: ') AND instr(value, ?)"
    )
    shared |= {asking.parse(text).id for (text,) in change.index.sql(query, entry.id + "?")}
    for id in shared:
        for other in asking.carriers(change.index, id):
            if isinstance(other, Transaction) and other.key != entry.key:
                change.replace(asking.without_questions(other, id))


def tombstones_of(index: Index, posting: Posting) -> list[Directive]:
    found = {e.key: e for source in statements.sources(posting.meta) for e in index.marked("source", str(source))}
    return [entry for entry in found.values() if isinstance(entry, Directive) and entry.subject == statements.DELETED]


def _remember_row(change: Change, entry: Transaction, old: Posting, new: Posting) -> None:
    """A row finds its posting by account and amount. While those differ from the bank's, a tombstone stands in."""
    standing = tombstones_of(change.index, old)
    for record in standing:
        if (record.meta.get("account"), record.values[-1]) == (new.account, Amount(new.number, new.currency)):
            change.remove(record)
    if not standing:
        change.add_all(statements.tombstones(entry._replace(postings=(old,))))
