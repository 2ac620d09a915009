"""OFX, and Quicken's QFX and QBO. They print no opening balance, so their rows are seldom proved."""

import datetime
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from oled_bean.errors import InputRequired, Usage
from oled_bean.importers import amounts, currencies, limits, proof
from oled_bean.importers.exchange import fields, ofx_tree
from oled_bean.importers.exchange.ofx_tree import Node
from oled_bean.importers.statement import Hints, Reading, Row, Statement
from oled_bean.importers.tables import doubts
from oled_bean.importers.vocabulary import LABELS
from oled_bean.money import places
from oled_bean.redact import shortened

# The types that say which way money went. POS, ATM, XFER, INT and a card's PAYMENT can go either way.
_DIRECTIONS = {
    **dict.fromkeys(("DEBIT", "FEE", "SRVCHG", "CHECK", "CASH", "DIRECTDEBIT", "REPEATPMT"), -1),
    **dict.fromkeys(("CREDIT", "DEP", "DIRECTDEP", "DIV"), 1),
}
_PRODUCTS = {"CHECKING": "Checking", "SAVINGS": "Savings", "MONEYMRKT": "Money Market", "CREDITLINE": "Credit Line"}
_BALANCE_LABELS = {"opening", "closing", "balance"}


class _Item(NamedTuple):
    node: Node
    booked: datetime.date
    row: Row


def read(text: str, hints: Hints) -> Reading:
    root = ofx_tree.parse(text)
    nodes = list(root.all(*ofx_tree.STATEMENTS))
    if any(next(node.all(*ofx_tree.TRADES), None) for node in nodes):
        raise Usage(
            "this OFX file holds trades in securities, and only bank and card statements are read",
            "name a beangulp importer for your broker with `oled config --importers FILE`",
        )
    refusal = next((status for status in root.all("STATUS") if status["SEVERITY"].upper() == "ERROR"), None)
    if refusal and not nodes:
        said = refusal["MESSAGE"][:200] or f"code {refusal['CODE'][:20]}"
        raise Usage(f"the bank sent an error in place of a statement: {said}", "download it again")
    organisation = root.first("FI")["ORG"]
    made = fields.day(root.first("OFX")["DTSERVER"])
    # Many banks put a code there, such as "B1", which would make a poor name for an account.
    institution = organisation if re.search(r"[^\W\d_]{3}", organisation) else None
    accounts = [_Account(node, hints) for node in nodes]
    statements = [account.statement(made)._replace(institution=institution) for account in accounts]
    layout = fields.layout("ofx", organisation, *sorted({node.name + node["BANKID"] for node in nodes}))
    return Reading("ofx", statements, layout, next((account.doubt for account in accounts if account.doubt), None))


class _Account:
    def __init__(self, node: Node, hints: Hints) -> None:
        self.doubt: InputRequired | None = None
        self._node, self._hints = node, hints
        self._listed = list(node.all("STMTTRN"))
        limits.check(len(self._listed), limits.ROWS, "rows")
        own = (item.first("CURRENCY")["CURSYM"] for item in self._listed)
        self._currency = _code(node["CURDEF"]) or _code(next(own, ""))
        figures = [node.first("LEDGERBAL")["BALAMT"], *(item["TRNAMT"] for item in self._listed)]
        self._mark = amounts.decimal_mark(figures)

    def statement(self, made: datetime.date | None) -> Statement:
        node = self._node
        cleared = [item for item in self._listed if item["TRNTYPE"].upper() != "HOLD"]
        current = self._corrected(cleared)
        balances = self._balances_among(current)
        items = [self._item(item) for item in current if item not in balances and not _is_notice(item)]
        rows = fields.oldest_first(zip((item.booked for item in items), self._signed(items), strict=True))
        last = max((item.booked for item in items), default=datetime.date.min)
        period = next(node.all("BANKTRANLIST"), node)
        start, end = fields.day(period["DTSTART"]), fields.day(period["DTEND"])
        if end and made and max(last, start or last) <= made < end:  # asked for up to a day still to come
            end = made
        if start and (start.year <= 1970 or (end and start > end)):
            start = None
        card = node.name == "CCSTMTRS" or node["ACCTTYPE"].upper() in ("CREDITLINE", "CREDITCARD")
        statement = Statement(
            rows,
            "none",
            "card" if card else "bank",
            self._currency,
            number=node["ACCTID"] or None,
            product=_PRODUCTS.get(node["ACCTTYPE"].upper()),
            start=start,
            end=end,
            closing=self._closing(max(last, start or last), end, card),
            pending=len(self._listed) - len(cleared) + len(list(node.all("STMTTRNP"))),
        )
        return self._with_listed_balances(statement, balances) if balances else statement

    def _closing(self, first: datetime.date, last: datetime.date | None, card: bool) -> Decimal | None:
        """The ledger balance is often that of the day of the download, whatever period was asked for."""
        balance = self._node.first("LEDGERBAL")
        date, figure = fields.day(balance["DTASOF"]), amounts.parse(balance["BALAMT"], self._mark or ".")
        if not (date and figure and last and first <= date <= last) or (figure.unsure and not self._mark):
            return None
        # Card debt should be negative, but many issuers print it positive, which cannot be told from a credit.
        if card and figure.number > 0:
            return None
        return figure.number or None  # banks that have no balance to give fill the field with zero

    def _balances_among(self, listed: Sequence[Node]) -> dict[Node, frozenset[str]]:
        """Some banks list "previous balance" and each day's balance as transactions. But New Balance is a shop."""
        labelled = {item: labels for item in listed if (labels := _balance_labels(item))}
        if any("opening" in labels for labels in labelled.values()):
            return labelled
        if item := next((item for item, labels in labelled.items() if "balance" in labels), None):
            self._ask(f"{_name(item)} may be a balance")
        return {}

    def _with_listed_balances(self, statement: Statement, balances: dict[Node, frozenset[str]]) -> Statement:
        opening = next(item for item in balances if "opening" in balances[item])
        others = [self._number(item) for item in balances if item is not opening]
        ledger = amounts.parse(self._node.first("LEDGERBAL")["BALAMT"], self._mark or ".")
        for closing in (*others[-1:], *others[:1], *([ledger.number] if ledger else [])):
            verdict = proof.prove(statement.rows, self._number(opening), closing)
            if verdict.proof == "tied":
                return statement._replace(proof="tied", opening=verdict.opening, closing=verdict.closing)
        self._ask(f"{_wording(opening)!r} looks like a balance and is left out, but no arithmetic confirms that")
        return statement

    def _corrected(self, listed: list[Node]) -> list[Node]:
        corrections = [item for item in listed if item["CORRECTFITID"] and item["CORRECTACTION"]]
        withdrawn = {item["CORRECTFITID"] for item in corrections}
        if elsewhere := withdrawn - {item["FITID"] for item in listed}:
            self._ask(f"the bank corrects transaction {min(elsewhere)[:40]} of an earlier file; delete that entry")
        return [
            item
            for item in listed
            if item["CORRECTACTION"].upper() != "DELETE"
            and (item["FITID"] not in withdrawn or item["FITID"] == item["CORRECTFITID"])
        ]

    def _item(self, node: Node) -> _Item:
        made = fields.day(node["DTUSER"])
        booked = fields.day(node["DTPOSTED"]) if node["DTPOSTED"] else made
        if not booked:
            raise fields.damaged(_name(node), "has no real date", node["DTPOSTED"])
        # Under CURRENCY an amount is still to be converted; under ORIGCURRENCY it has been.
        if (code := _code(node.first("CURRENCY")["CURSYM"])) and code != self._currency:
            self._ask(f"{_name(node)} is marked as {code}, but the account is in {self._currency}")
        date, posted = fields.two_dates(booked, made if made and made < booked else None)
        cheque = fields.reference(node["CHECKNUM"]) if node["TRNTYPE"].upper() == "CHECK" else None
        description = fields.sentence(_wording(node) or node["TRNTYPE"].title(), cheque)
        payee = node.first("PAYEE")["NAME"] or None  # NAME alone is a card terminal's text, cut at 32 letters
        row = Row(date, self._number(node), description, posted, None, payee, fields.reference(node["FITID"]))
        return _Item(node, booked, row)

    def _number(self, node: Node) -> Decimal:
        text = node["TRNAMT"]
        figure = amounts.parse(text, self._mark or ("," if "," in text else "."))
        if not figure:
            raise fields.damaged(_name(node), "has no readable amount", text)
        if figure.unsure and not self._mark and places(self._currency or "") != 3 and "," in text:
            self._ask(f"the comma in {text} may mark decimals or thousands")
        return figure.held(1)

    def _signed(self, items: Sequence[_Item]) -> list[Row]:
        """An amount's own sign rules, unless the types show that the bank gives none, or turns them all round."""
        rows = [item.row for item in items]
        ways = [_DIRECTIONS.get(item.node["TRNTYPE"].upper(), 0) if item.row.amount else 0 for item in items]
        agreeing = [row.amount * way > 0 for row, way in zip(rows, ways, strict=True) if way]
        if {1, -1} <= set(ways) and all(row.amount >= 0 for row in rows):
            if unsigned := next((row for row, way in zip(rows, ways, strict=True) if row.amount and not way), None):
                self._ask(f"the amounts have no signs, and nothing says which way {proof.name(unsigned)} went")
            return [row._replace(amount=row.amount * (way or 1)) for row, way in zip(rows, ways, strict=True)]
        if any(agreeing):
            return rows
        if self._hints.sign == "reversed":
            return [row._replace(amount=-row.amount) for row in rows]
        # Some banks call every row CREDIT or DEBIT, whichever way it went; then the signs are all there is.
        careless = len(set(ways) - {0}) == 1 and all(row.amount <= 0 for row in rows)
        if agreeing and not careless and not self._hints.sign:
            self.doubt = self.doubt or doubts.about_sign(rows, False)
        return rows

    def _ask(self, problem: str) -> None:
        self.doubt = self.doubt or doubts.about_file(problem, fields.ACCEPT)


def _wording(node: Node) -> str:
    return fields.sentence(node["NAME"] or node.first("PAYEE")["NAME"], node["EXTDNAME"], node["MEMO"])


def _name(node: Node) -> str:
    return f"the transaction {shortened(_wording(node) or node['FITID'], 40)!r}"


def _balance_labels(node: Node) -> frozenset[str]:
    text = _wording(node)
    return LABELS.whole(text) & _BALANCE_LABELS if len(text) < 40 else frozenset()


def _is_notice(node: Node) -> bool:
    """A message to the customer, dressed as a transaction of nothing."""
    return bool(re.fullmatch(r"[-+]?0*[.,]?0+", node["TRNAMT"])) and not fields.day(node["DTPOSTED"])


def _code(text: str) -> str | None:
    code = currencies.unit(text.upper())
    return code if code in currencies.CODES else None
