"""Which currency a statement is in, when it prints only `$`, or nothing."""

from collections.abc import Sequence

from oled_bean import money
from oled_bean.errors import InputRequired, Invalid
from oled_bean.importers.statement import Statement

_SHARED_SIGNS = {
    "$": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL DOP JMD TTD BBD BSD BMD BZD KYD XCD FJD BND NAD GYD SRD",
    "¥": "JPY CNY",
    "￥": "JPY CNY",
    "kr": "SEK NOK DKK ISK",
    "£": "GBP EGP GIP",
    "rs": "INR PKR LKR NPR MUR",
}


def settle(statement: Statement, asked: str | None, held_in: Sequence[str], usual: str | None) -> str:
    """`asked` is the flag, `held_in` the account's currencies, `usual` the config's."""
    if statement.currency and not statement.currency_sign:
        if asked and asked != statement.currency:
            raise Invalid(f"the statement is in {statement.currency}, not {asked}", "leave --currency out")
        return statement.currency
    if asked:
        if not fits(statement, asked):
            raise Invalid(f"the statement's amounts cannot be in {asked}", "give the currency that it is in")
        return asked
    own = [code for code in held_in if fits(statement, code)]
    if len(own) == 1:
        return own[0]
    if (code := local(statement) or usual) and fits(statement, code):
        return code
    printed = f"prints only “{statement.currency_sign}”" if statement.currency_sign else "names no currency"
    raise InputRequired(f"which currency is this in? The file {printed}", None, {"ask": "currency"})


def fits(statement: Statement, currency: str) -> bool:
    sharing = _SHARED_SIGNS.get((statement.currency_sign or "").casefold().rstrip("."))
    if sharing and currency not in sharing.split():
        return False
    return money.places(currency) > 0 or all(row.amount == row.amount.to_integral_value() for row in statement.rows)


def local(statement: Statement) -> str | None:
    """The currency that the file settles, else that of the country on its page."""
    if statement.currency or not statement.country:
        return statement.currency
    from babel.numbers import get_territory_currencies

    return next(iter(get_territory_currencies(statement.country)), None)
