"""Making two accounts one. Everything that names the first moves over, and a row that both hold counts once."""

from oled_bean.books import asking, files, names, questions, rules, statements
from oled_bean.books.accounts import details, mentions
from oled_bean.books.names import Chart, Named
from oled_bean.books.session import Books
from oled_bean.books.statements import Covered
from oled_bean.books.transactions import edits
from oled_bean.contract.accounts import AccountsMerged
from oled_bean.errors import Invalid, OledError
from oled_bean.ingest import account_overlap, balances, dating, folding, periods, strays
from oled_bean.store import layout, model
from oled_bean.store.change import Change
from oled_bean.store.index import Index
from oled_bean.store.model import Directive


def merge(books: Books, source: str, target: str, *, create: bool = False) -> AccountsMerged:
    """With `create`, the target may be new, which renames the account."""
    with books.store.change("Merge two accounts") as change:
        chart = Chart(change.index)
        old = details.known(chart, source)
        new = chart.name(target) if create else details.known(chart, target)
        _refuse_other_currency(change.index, old, new)
        change.message = f"Merge {old.account} into {new.account}"
        return merge_accounts(change, old.account, new.account)


def merge_accounts(change: Change, source: str, target: str) -> AccountsMerged:
    """Both are Beancount names. The target is opened if it is not open yet."""
    index, chart = change.index, Chart(change.index)
    _refuse_unfit(index, chart, source, target)
    try:
        arriving, folded = account_overlap.fold(change, source, target)
        rules.rename_account(change, source, target)
        _merge_opens(change, Chart(index), source, target)
        moved, to_itself, defaults = _move(change, source, target)
        _prove(change, arriving, target)
    except strays.Asked as asked:
        listed = asked.message.partition(". Move that")[0]
        hint = "if they are one account, delete or re-date those entries first"
        raise Invalid(f"{source} and {target} cannot be one account as they stand: {listed}", hint) from None
    except OledError as error:
        if "--account" in (error.hint or ""):  # worded for ingestion
            error.hint = f"{source} and {target} look like two accounts; if a file is wrong, use `oled files drop`"
        raise
    _file_documents(change, arriving, source, target)
    return {
        "from": source,
        "to": target,
        "moved": moved,
        "deleted_self_transactions": to_itself,
        "moved_merchant_defaults": defaults,
        "folded_duplicates": folded,
    }


def _refuse_other_currency(index: Index, old: Named, new: Named) -> None:
    typed = {named.currency for named in (old, new) if named.currency}
    if typed and len(codes := typed | {*details.held_currencies(index, old.account)}) > 1:
        hint = "a merge moves every currency that the account holds; to do that, give names without a currency"
        raise Invalid(f"the merge would mix {' and '.join(sorted(codes))}", hint)


def _refuse_unfit(index: Index, chart: Chart, source: str, target: str) -> None:
    if source == target:
        raise Invalid(f"{source} cannot be merged into itself", "name two different accounts")
    if below := details.children(chart, source):
        raise Invalid(f"{source} has sub-accounts, such as {below[0]}", "merge or delete those first")
    if source in (chart.system(names.TRANSFERS), chart.system(names.GAP)):
        raise Invalid(f"{source} is kept by ingestion", "answer its questions instead: `oled questions list`")
    for currency in details.held_currencies(index, source):
        if not details.accepts(chart, target, currency):
            held = " and ".join(details.declared_currencies(chart, target))
            raise Invalid(f"{source} holds {currency}, but {target} holds {held}", "merge accounts of one currency")
    if statements.of_account(index, source):
        if not details.holds_money(chart, target):
            raise Invalid(f"{source} has statements, and {target} cannot have any", "name an asset or a liability")
        if below := [other for other in details.children(chart, target) if other != source]:
            hint = "name an account that has none under it"
            raise Invalid(
                f"{target} has sub-accounts such as {below[0]}, which statements' balances would include", hint
            )


def _merge_opens(change: Change, chart: Chart, source: str, target: str) -> None:
    """The target keeps what it says about itself, and gains the rest."""
    old = chart.opens.get(source) or Directive("open", layout.BEGINNING, source)
    if target not in chart.opens and source in chart.opens:
        renamed = change.replace(old._replace(subject=target))
        chart.opens[target] = renamed
        return
    chart.open(change, target, old.date)
    new = chart.opens[target]
    meta = {**new.meta, **model.without(old.meta, "name", "code", *new.meta)}
    for name in ("number", "alias", "currency"):
        values = [*model.series(new.meta, name), *model.series(old.meta, name)]
        values += [text for key in ("name", "code") if name == "alias" and (text := model.text(old.meta, key))]
        meta = dict(model.with_series(meta, name, list(dict.fromkeys(values))))
    chart.opens[target] = change.replace(new._replace(meta=meta))
    for directive in (*change.index.directives("open", source), *change.index.directives("close", source)):
        change.remove(directive)


def _move(change: Change, source: str, target: str) -> tuple[int, int, int]:
    """How many transactions moved, how many were between the two and went, and how many merchants' defaults moved."""
    moved = to_itself = defaults = 0
    unknown = questions.uncategorized_accounts(change.index)
    for entry in mentions.naming(change, source):
        if isinstance(entry, Directive):
            defaults += mentions.is_default_of_merchant(entry, source)
            if entry.kind == "balance" and (model.text(entry.meta, "source") or "").startswith("sf-"):
                change.remove(entry)  # written again below, from the statements of both
            else:
                change.replace(mentions.renamed(entry, source, target))
            continue
        after = mentions.renamed(edits.without_doubt_about(entry, {source}), source, target)
        if source not in model.accounts_of(entry):
            change.replace(after)
        elif edits.is_to_itself(after):
            change.remove(entry)
            change.add_all(statements.tombstones(after))
            to_itself += 1
        else:
            if after.meta.get("balancing") == target:  # its id is free again, should the old name come back
                kind = "gap" if "gap" in after.tags else "opening"
                id = dating.derived_id(kind, target, after.postings[0].currency, after.date)
                after = after._replace(meta={**after.meta, "id": id})
            else:
                moved += 1
            is_sorted = model.accounts_of(after).isdisjoint(unknown)
            change.replace(asking.without_questions(after, "uncategorized") if is_sorted else after)
    return moved, to_itself, defaults


def _prove(change: Change, arriving: list[Covered], target: str) -> None:
    """Hold each statement that moved against the one account, and redo its assertions, opening and gaps."""
    for covered in arriving:
        statements.save(change, covered)
        for place in account_overlap.rows_of(change.index, covered) if periods.is_proved(covered) else ():
            if (entry := folding.entry_at(change.index, place)).date < covered.start:
                dating.redate(change, entry, place.position, covered.start)
    for covered in arriving:
        strays.clear(change, covered)
    own = {covered.currency: covered for covered in statements.of_account(change.index, target)}
    for covered in (*arriving, *own.values()):
        balances.settle(change, target, covered.currency, covered)


def _file_documents(change: Change, arriving: list[Covered], source: str, target: str) -> None:
    """Beancount finds an account's statements by their folder. They are copied, so that an undo finds them too."""
    old, new = ("/".join([layout.DOCUMENTS, *account.split(":"), ""]) for account in (source, target))
    for id in {covered.file for covered in arriving}:
        file = files.get(change.index, id)
        if file and file.document and file.document.startswith(old) and (content := change.read(file.document)):
            path = new + file.document.removeprefix(old)
            if change.read(path) in (None, content):
                change.write({path: content}, tracked=False)
                files.save(change, file._replace(document=path))
