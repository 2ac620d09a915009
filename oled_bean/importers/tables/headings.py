"""What a column's heading says of its role."""

import re
from collections.abc import Sequence
from functools import lru_cache

from oled_bean.importers import currencies
from oled_bean.importers.vocabulary import HEADINGS

MONEY = ("amount", "debit", "credit", "balance", "foreign", "fee")
CHARGED = frozenset({"billed", "net", "posted"})  # of several amounts, the one that reached the account
_ASIDE = re.compile(r"[(（]うち.*")  # "(of which fees)"


def meanings(heading: str) -> frozenset[str]:
    return HEADINGS(_ASIDE.sub("", heading))


@lru_cache(maxsize=4096)
def role(heading: str) -> str:
    """The role that a heading suggests, or "". The column's content has the last word."""
    says = meanings(heading)
    unit = currencies.unit_in(heading)
    if "other" in says and not ("description" in says and "amount" not in says):
        return "other"
    if "date" in says and not says & {"amount", "balance"}:
        return "date"
    if "balance" in says and "currency" not in says:
        return "balance"
    if "currency" in says and not says & {"amount", "debit", "credit", "balance"}:
        return "foreign_currency" if "foreign" in says else "currency"
    if "direction" in says or says >= {"debit", "credit"}:
        return "amount" if "amount" in says and "direction" not in says else "direction"
    if "fee" in says and not says & {"debit", "credit"}:
        return "fee"
    if "foreign" in says and says & {"amount", "debit", "credit"}:
        return "foreign"
    if not says & {"account", "reference", "type", "party", "description"} or "amount" in says:
        for money in ("debit", "credit", "amount"):
            if money in says:
                return money
        if HEADINGS.find(heading).unknown <= bool(unit):
            if says == {"inward"}:
                return "credit"
            if says == {"payment"}:
                return "payment"
            if unit and says <= {"inward", "billed"}:
                return "amount"
    for other in ("status", "description", "card", "account", "cheque", "reference", "type", "party", "time"):
        if other in says:
            return "other" if other == "account" and "party" in says else other
    if "posted" in says and not HEADINGS.find(heading).unknown:
        return "date"
    return "description" if "transaction" in says else ""


def heads_a_table(texts: Sequence[str]) -> bool:
    roles = {role(text) for text in texts if 0 < len(text) < 80}
    money = roles & {"amount", "debit", "credit", "payment"} or roles >= {"foreign", "direction"}
    return bool(roles & {"date", "time"} and money)
