"""What the text around an account's rows says of it: whose it is, its currency and its period."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oled_bean.importers import currencies
from oled_bean.importers.date_order import Clues
from oled_bean.importers.document import Document
from oled_bean.importers.statement import Hints, Statement
from oled_bean.importers.tables import identity, period
from oled_bean.importers.tables.accounts import Part
from oled_bean.importers.tables.columns import Columns
from oled_bean.importers.tables.figures import Figure
from oled_bean.importers.tables.identity import Mention
from oled_bean.importers.tables.period import Period

_MOST_CONTEXT = 600


class File(NamedTuple):
    """What all the statements of a file share."""

    document: Document
    columns: Mapping[int, Columns]  # by table
    hints: Hints
    context: Sequence[int]  # the lines that are not rows
    figures: Sequence[Figure]
    numbers: Sequence[Mention]
    periods: Sequence[tuple[int, Period]]
    language: str
    mark: str

    def texts(self, lines: Sequence[int]) -> list[str]:
        return [cell.text for at in lines[:_MOST_CONTEXT] for cell in self.document.lines[at].cells]


def describe(file: File, part: Part, context: Sequence[int], figures: Sequence[Figure]) -> Statement:
    lines = file.document.lines
    first = part.entries[0].line if part.entries else len(lines)
    near, everywhere = file.texts(context), file.texts(file.context)
    # A printed statement with no running balance is as likely a card's as a bank's.
    leniently = file.document.is_page and bool(part.entries) and not any(entry.balance for entry in part.entries)
    kind = identity.kind(near, False) or identity.kind(everywhere, leniently)
    before = [mention for mention in file.numbers if mention.line < first and mention.line in part.lines]
    mentions = before[-1:] if part.lines.start or len(part.lines) < len(lines) else before[:1]
    mentions += [mention for mention in file.numbers if mention.line in part.lines]
    column = part.entries[0].account if part.entries else None
    number = column if column and sum(map(str.isdigit, column)) >= 4 else None
    number = number or (mentions[0].value if mentions else identity.unlabelled_number(near, kind))
    country = identity.country([lines[at].text for at in file.context[:_MOST_CONTEXT]], number)
    units = [entry.unit for entry in part.entries if entry.unit]
    if not set(units) & currencies.CODES:
        labelled = [figure.amount.unit or currencies.unit_in(figure.label) for figure in figures]
        units += filter(None, [identity.stated_unit(lines, context[:_MOST_CONTEXT]), *labelled])
    ranked = [unit for unit, _ in Counter(units).most_common()]
    sign = next((unit for unit in ranked if unit not in currencies.CODES), None)
    code = next((unit for unit in ranked if unit in currencies.CODES), None)
    currency = code or (currencies.in_country(sign, country) if sign else None)
    summary = max((f.line for f in figures if f.role == "opening" and f.line < first), default=first)
    heading = [at for at in context if at < first]
    nearest = file.texts([at for at in heading[::-1] if at < summary] if len(part.lines) < len(lines) else heading)
    institution = identity.institution(
        tuple(file.texts([at for at in file.context[:60] if at < first])), tuple(everywhere)
    )
    product = None if kind == "card" else identity.product([column or "", *nearest])
    return Statement(
        [],
        "none",
        kind,
        currency,
        None if code else sign,
        country,
        institution,
        number,
        product,
    )


def date_clues(file: File, part: Part, context: Sequence[int], described: Statement) -> Clues:
    lines = file.document.lines
    labelled = period.labelled(lines, context[:_MOST_CONTEXT])
    if part.lines.start:
        labelled += period.labelled(lines, file.context[:80])
    own_first = sorted(file.periods, key=lambda item: item[0] not in part.lines)
    stamps = [entry.stamp for entry in part.entries if entry.stamp]
    return period.clues(
        [found for _, found in own_first], labelled, file.texts(file.context), stamps, file.document.is_page
    )._replace(
        second=[(entry.stamp, entry.posted) for entry in part.entries if entry.stamp and entry.posted],
        language=file.language,
        country=described.country,
        currency=described.currency or described.currency_sign,
        one_period=file.document.is_page,
    )
