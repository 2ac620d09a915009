"""A reading as the rows of the wire format."""

from decimal import Decimal

from oled_bean.contract.reading import ReadRow, ReadStatement, ReadSummary
from oled_bean.importers.statement import Reading, Row, Statement
from oled_bean.money import padded


def statement_row(statement: Statement) -> ReadStatement:
    line: ReadStatement = {
        "type": "statement",
        "kind": statement.kind,
        "currency": statement.currency,
        "from": statement.start.isoformat() if statement.start else None,
        "to": statement.end.isoformat() if statement.end else None,
        "opening": None if statement.opening is None else _balance(statement.opening, statement),
        "closing": None if statement.closing is None else _balance(statement.closing, statement),
        "proof": statement.proof,
        "rows": len(statement.rows),
        "pending": statement.pending,
        "institution": statement.institution,
        "number": statement.number,
        "product": statement.product,
        "country": statement.country,
    }
    if statement.failure:
        line["failure"] = statement.failure
    return line


def transaction_row(row: Row, statement: Statement) -> ReadRow:
    line: ReadRow = {
        "type": "row",
        "date": row.date.isoformat(),
        "posted": row.posted.isoformat() if row.posted else None,
        "amount": _amount(row.amount, statement),
        "description": row.description,
    }
    if row.balance is not None:
        line["balance"] = _balance(row.balance, statement)
    if row.counterparty:
        line["counterparty"] = row.counterparty
    if row.reference:
        line["reference"] = row.reference
    if row.page:
        line["page"] = row.page
    if row.foreign:
        line["foreign"] = {"amount": row.foreign[0], "currency": row.foreign[1]}
    return line


def summary_row(reading: Reading, postable: bool) -> ReadSummary:
    return {
        "type": "summary",
        "format": reading.format,
        "layout": reading.layout,
        "statements": len(reading.statements),
        "rows": sum(len(statement.rows) for statement in reading.statements),
        "pending": sum(statement.pending for statement in reading.statements),
        "postable": postable,
    }


def _amount(number: Decimal, statement: Statement) -> Decimal:
    return padded(number, statement.currency) if statement.currency else number


def _balance(number: Decimal, statement: Statement) -> Decimal:
    return _amount(-number if statement.kind == "card" else +number, statement)
