"""Money as a locale writes it."""

from decimal import Decimal


def localized(locale: str | None, number: Decimal, currency: str | None) -> str:
    """Every digit that the amount has is kept."""
    from babel import Locale, numbers

    where = Locale.parse((locale or "en").replace("-", "_"))
    if currency in where.currencies:
        return numbers.format_currency(number, str(currency), locale=where, decimal_quantization=False)
    decimals = max(0, -int(number.as_tuple().exponent))
    pattern = "#,##0" + ("." + "0" * decimals if decimals else "")
    return f"{numbers.format_decimal(number, pattern, locale=where)} {currency or ''}".rstrip()
