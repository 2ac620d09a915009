"""Masking what has a shape: emails, phones, cards, accounts and national ids. Dates and amounts never match."""

import re
from functools import cache, lru_cache

_WORTH_A_LOOK = re.compile(r"@|\d{4}|\d\d\d[ .-]\d\d|\d\d[ .]\d\d[ .]\d\d[ .]")
_STAMP = re.compile(r"\d{4}-\d\d-\d\d(?:T[\d:.]{8,12}Z)?")
# Not the middle of a longer number, and not the whole part of an amount.
# No amount has eleven decimals after a comma, or sixteen digits, so there, as after a date, the mark parts fields.
_START = r"(?<!\d)(?:(?<!\d[.,])|(?<=,)(?=\d{11})|(?<=\d\d,)(?=\d{9})|(?<=-\d\d-\d\d[.,]))"
_END = r"(?!\d)(?:(?![.,]\d)|(?=[.,]\d+[.,/-]\d|,\d{4})|(?<=\d{16}))"
_GAP = r"[ \u00a0\u2009\u202f]"
_DATE = re.compile(
    r"^\d{4}-[0-3]\d-[0-3]\d$|(?:19|20|25)\d\d([-/. ]?)(?:0[1-9]|1[0-2])\1(?:[0-2]\d|3[01])"
    r"|[0-3]\d([-/.])[0-3]\d\2(?:19|20|25)\d\d|^(?:[0-2]\d|3[01])(?:[0-2]\d|3[01])20[0-4]\d$"
)
_LABEL = (
    r"(?i:\b(?:account|acct?|a/c|card|member(?:ship)?|customer|konto(?:nummer)?"
    r"|compte|cuenta|conta|rekening(?:nummer)?)"
    r"\b\.?(?: ?(?:number|num|no|nr|n°|#)\.?)?|\bnumber\d*: \""
    r"|口座番号|账号|帳號|卡号|계좌번호|เลขที่บัญชี)[ \t]*[:#：]?[ \t]*"
)
_SHAPES = {
    "EMAIL": r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+",
    "IBAN": r"\b[A-Za-z]{2}\d\d(?:[A-Z0-9]{11,30}|(?: [A-Z0-9]{4}){3,7}(?: \d{1,3}"
    + _END
    + r")?| \d{4} \d{4} \d{3})\b",
    "NATID": _START + r"(?:\d[ -]\d{4}[ -]\d{5}[ -]\d\d[ -]\d|\d{13}|\d{3}-\d\d-\d{4}|\d{17}[Xx]|\d{6}-[1-4]\d{6}"
    r"|\d{3}\.\d{3}\.\d{3}-\d\d|\b[STFG]\d{7}[A-Z]\b|\b[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]\b|\b[A-Z]{5}\d{4}[A-Z]\b)"
    + _END,
    "CARD": _START + r"(?:62\d\d(?: \d{4}){3} \d{3}|3\d{3}[ -]?\d{6}[ -]?\d{4,5}"
    rf"|\d{{4}}(?P<gap>{_GAP}{{0,2}}|[.-]| - )\d{{4}}(?P=gap)\d{{4}}(?P=gap)\d{{4}}"
    r"|\d{4}[ -]?(?:\d\d)?[Xx*•][Xx*• -]{3,12}\d{4})" + _END,
    "PHONE": r"(?<![\w.])(?<!\d[,/])(?:\+(?!\d+[.,]\d\d(?![.\d])|\d{1,3}(?: \d{3}){1,2}(?![ .-]?\d))"
    r"\d{1,3}(?:[ .-]?\(?\d{1,4}\)?){2,5}"
    r"|(?:1[ .-])?(?:\(\d{3}\) ?\d{3}[ .-]|\d{3}-\d{3}-|\d{3}\.\d{3}\.|(?<!\d )[2-9]\d\d \d{3} )\d{4}"
    r"|0[689]\d{8}|0\d{1,4}[ -]\d{3,4}[ -]?\d{3,4}|0[1-9](?: \d\d){4}|0[1-9](?:\.\d\d){4}"
    r"|1[3-9]\d \d{4} \d{4})" + _END,
    "LABELLED": rf"(?P<label>{_LABEL})\d(?:[ -]?\d){{5,22}}{_END}",
    "ACCT": _START + r"(?:\d{8,30}|\d{1,9}(?:-\d{1,12}){1,6}|\d{4}(?: \d{4}){2})" + _END,
}
# Currencies in which eight digits with no decimals are an everyday sum.
_WHOLE = r"\b(?:IDR|Rp\.?|VND|KRW|JPY|COP|CLP|HUF|ISK|PYG|UGX|TZS|XAF|XOF|IRR|LAK|KHR|MMK|UZS|LBP)"
_CURRENCY_AFTER, _CURRENCY_BEFORE = rf" ?(?:[円元원₫]|{_WHOLE}\b)", rf"(?:[$¥￥₩€£₫฿₹]|{_WHOLE}) ?$"


def may_hold_one(text: str) -> bool:
    return bool(_WORTH_A_LOOK.search(text)) and not _STAMP.fullmatch(text)


def masked(text: str) -> str:
    return _pattern().sub(_mask, text) if may_hold_one(text) else text


def account_number(text: str) -> str:
    """A value that is known to be one, whatever its shape."""
    digits = re.sub(r"\D", "", text)
    return f"[ACCT {digits[-4:]}]" if len(digits) > 4 else text


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{shape})" for name, shape in _SHAPES.items()))


def _mask(match: re.Match[str]) -> str:
    kind, label = match.lastgroup, match["label"] or ""
    found = match[0].removeprefix(label)
    digits = re.sub(r"\D", "", found)
    if kind == "EMAIL":
        return "[EMAIL]"
    if len(digits) < (6 if label or kind == "CARD" else 4 if kind == "NATID" else 8) or _is_date_or_amount(
        match, found
    ):
        return match[0]
    if kind in ("PHONE", "NATID"):
        return f"[{kind}]"
    return f"{label}[{'ACCT' if label else kind} {digits[-4:]}]"


def _is_date_or_amount(match: re.Match[str], found: str) -> bool:
    before = match.string[max(match.start() - 2, 0) : match.start()]
    signed = before[-1:] in ("-", "−") and not before[:-1].strip() and found.isdigit() and len(found) < 13
    if found.isdigit() and (signed or (len(found) < 13 and _is_beside_currency(match))):
        return True
    if _is_whole_amount_in_table(match):
        return True
    if re.fullmatch(r"\+\d+(?:[.,]\d{1,3})?|(?:19|20)\d\d-(?:19|20)\d\d", found) and (
        len(found) < 11 or not found[1:].isdigit()
    ):
        return True
    # What is left beside the dates is too short to be anybody's number.
    rest = _DATE.sub("", found)
    return rest != found and len(re.sub(r"\D", "", rest)) < (1 if found.isdigit() else 5)


def _is_beside_currency(match: re.Match[str]) -> bool:
    before, after = match.string[max(match.start() - 6, 0) : match.start()], match.string[match.end() : match.end() + 6]
    return bool(re.search(_CURRENCY_BEFORE, before) or re.match(_CURRENCY_AFTER, after))


def _is_whole_amount_in_table(match: re.Match[str]) -> bool:
    """A cell of up to ten digits on a dated line, in a table with no decimals: rupiah, dong, won or yen."""
    text = match.string
    if not re.fullmatch(r"[1-9]\d{7,9}", match[0]) or not _is_table_without_decimals(text):
        return False
    before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
    after = text[match.end() : match.end() + 3]
    is_cell = re.search(r'(?:[,;\t|]|  ) ?"?[-+]?$', before) and re.match(r'"? ?(?:[,;\t|\r\n]|$)|  ', after)
    return bool(is_cell and re.search(r"\d[-/.]\d\d?\b|\d{8}[,;\t]", before))


@lru_cache(maxsize=1)
def _is_table_without_decimals(text: str) -> bool:
    return text.count("\n") > 1 and not re.search(r"(?<![\d./-])-?\d+(?:\.\d\d(?![\d./-])|,\d\d(?![\d.,/-]))", text)
