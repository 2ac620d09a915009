from oled_bean.cli.command import YES, Call, Command, argument, paging, switch
from oled_bean.contract.common import Page
from oled_bean.contract.merchants import DefaultSet, MerchantRow, MerchantsMerged, MerchantUpdated, Resolved, Upserted
from oled_bean.errors import Usage


def _list(call: Call) -> None:
    from oled_bean.books.merchants_operations import list_merchants

    rows, summary = list_merchants(call.books, call.args.limit, call.args.offset)
    columns = {"id": "Id", "canonical_name": "Name", "default_account_id": "Default account", "alias_count": "Aliases"}
    call.out.table(rows, columns, summary, empty="No merchants yet.")


def _resolve(call: Call) -> None:
    from oled_bean.books.merchants_operations import resolve

    row = resolve(call.books, call.args.descriptor)
    if row["found"]:
        message = f"{row['canonical_name']} ({row['merchant_id']}); default: {row['default_account_id'] or 'none'}"
    else:
        message = f"No merchant yet; it would be called {row['payee']}." if row["payee"] else "That text names nobody."
    call.out.record(row, message)


def _upsert(call: Call) -> None:
    from oled_bean.books.merchants_operations import upsert

    row = upsert(call.books, call.args.name, call.args.alias, call.args.default_account)
    call.out.record(row, f"Saved {row['canonical_name']} as {row['id']}.{_besides(row)}")


def _update(call: Call) -> None:
    from oled_bean.books.merchants_operations import update

    row = update(call.books, call.args.merchant, call.args.name, call.args.alias, call.args.default_account)
    call.out.record(row, f"Updated {row.get('after', call.args.merchant)}.{_besides(row)}")


def _set_default(call: Call) -> None:
    from oled_bean.books.merchants_operations import set_default

    if call.args.clear == (call.args.account is not None):
        raise Usage("give either --account or --clear", "see `oled merchants set-default --help`")
    row = set_default(call.books, call.args.merchant, call.args.account)
    call.out.record(
        row, f"The default is now {row['after'] or 'none'}; it was {row['before'] or 'none'}.{_besides(row)}"
    )


def _merge(call: Call) -> None:
    from oled_bean.books.merchants_operations import merge

    source = getattr(call.args, "from")
    call.confirm(f"give every transaction of {source} to {call.args.to}")
    row = merge(call.books, source, call.args.to)
    call.out.record(row, f"Merged; transactions moved: {row['moved_transactions']}.{_besides(row)}")


def _besides(row: Upserted | MerchantUpdated | DefaultSet | MerchantsMerged) -> str:
    said = f" Waiting entries categorized: {row['categorized']}." if row.get("categorized") else ""
    conflict = dict(row).get("alias_conflict")
    return said + (f" The alias stays with {conflict['held_by']}." if isinstance(conflict, dict) else "")


_MERCHANT = argument("--merchant", "its id or name", required=True)
_ALIAS = argument("--alias", "the text that a bank prints for it", metavar="TEXT")
_DEFAULT = argument("--default-account", "where its rows go", metavar="ACCOUNT")

COMMANDS = [
    Command(
        "merchants list", "List merchants by name", "oled merchants list", _list, paging(200, 1000), [MerchantRow, Page]
    ),
    Command(
        "merchants resolve",
        "Show which merchant a bank's text means",
        'oled merchants resolve --descriptor "SQ *MOTH CAFE 0442"',
        _resolve,
        [argument("--descriptor", "the text on the statement", required=True, metavar="TEXT")],
        [Resolved],
    ),
    Command(
        "merchants upsert",
        "Add a merchant, or add to the one of that name",
        'oled merchants upsert --name "Moth Cafe" --alias "MTH CF 0442" --default-account Expenses:Food:Dining',
        _upsert,
        [argument("--name", "its name", required=True), _ALIAS, _DEFAULT],
        [Upserted],
        writes=True,
    ),
    Command(
        "merchants update",
        "Rename a merchant, or give it an alias or a default",
        'oled merchants update --merchant "Moth Cafe" --name "The Moth"',
        _update,
        [_MERCHANT, argument("--name", "its new name; the old one becomes an alias"), _ALIAS, _DEFAULT],
        [MerchantUpdated],
        writes=True,
    ),
    Command(
        "merchants set-default",
        "Set or clear the account that a merchant's rows go to",
        'oled merchants set-default --merchant "Moth Cafe" --account Expenses:Food:Dining',
        _set_default,
        [_MERCHANT, argument("--account", "the account"), switch("--clear", "have no default")],
        [DefaultSet],
        writes=True,
    ),
    Command(
        "merchants merge",
        "Make two merchants one",
        'oled merchants merge --from "Moth Coffee" --to "Moth Cafe" --yes',
        _merge,
        [
            argument("--from", "the one that goes", required=True, metavar="MERCHANT"),
            argument("--to", "the one that stays", required=True, metavar="MERCHANT"),
            YES,
        ],
        [MerchantsMerged],
        writes=True,
    ),
]
