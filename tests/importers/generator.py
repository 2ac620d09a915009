"""Random statements that mix the layout traits of real ones, each with the rows that it must be read as."""

import csv
import datetime
import io
import random
from dataclasses import dataclass, field, replace
from decimal import Decimal

import pymupdf

SHOPS = [
    "MOTH CAFE 0442", "OTTER POWER", "LUNA GRILL", "TOTAL ENERGIES 17", "NEW BALANCE #88 BOSTON", "MAY FLOWERS LTD",
    "24 HOUR GYM", "HERON BOOKS 03/10", "7-ELEVEN 30412", "CREDIT KARMA STORE", "KESTREL AIR 0162345", "A1 TAXI",
]  # fmt: skip
PAYERS = ["BADGER WORKS", "J FINCH", "WREN & CO 0042"]
EXTRAS = ["REF 99120341", "USD 20.00 EXCHANGE RATE 1.0842", "CARD 4417 ON 03/04", "SPRINGFIELD"]
WORDS = {
    "en": ("Date", "Description", "Amount", "Withdrawals", "Deposits", "Balance", "Opening balance", "Closing balance"),
    "uk": ("Date", "Details", "Amount", "Paid out", "Paid in", "Balance", "Balance brought forward", "New balance"),
    "de": ("Buchungstag", "Vorgang", "Betrag", "Soll", "Haben", "Saldo", "Alter Kontostand", "Neuer Kontostand"),
    "fr": ("Date", "Libellé", "Montant", "Débit", "Crédit", "Solde", "Ancien solde", "Nouveau solde"),
    "es": ("Fecha", "Concepto", "Importe", "Cargos", "Abonos", "Saldo", "Saldo anterior", "Saldo final"),
}
DAY_FIRST = ["%d/%m/%Y", "%d.%m.%Y", "%d.%m.%y", "%d %b %Y", "%d-%b-%y", "%Y-%m-%d", "%d %b", "%d/%m", "%d.%m."]
MONTH_FIRST = ["%m/%d/%Y", "%m/%d/%y", "%m/%d", "%b %d"]


@dataclass(frozen=True)
class Item:
    date: datetime.date
    amount: Decimal
    text: str
    section: str = ""
    extra: str = ""
    balance: Decimal = Decimal(0)
    printed: Decimal | None = None  # what a corrupted copy shows for the amount
    dropped: bool = False

    @property
    def shown(self):
        return self.amount if self.printed is None else self.printed


@dataclass
class Sample:
    seed: int
    family: str  # "running", "sections", "card" or "export"
    start: datetime.date
    end: datetime.date
    opening: Decimal
    items: list[Item] = field(default_factory=list)

    @property
    def closing(self):
        return self.opening + sum(item.amount for item in self.items)

    @property
    def expected(self):
        return sorted((item.date, item.amount) for item in self.items)

    def content(self):
        """The same layout however the items are tampered with."""
        draw = {"running": _running, "sections": _sections, "card": _card, "export": _export}[self.family]
        return draw(self, random.Random(self.seed))

    def corrupted(self):
        """With one digit of one amount changed."""
        rng = random.Random(self.seed)
        at = rng.randrange(len(self.items))
        amount = self.items[at].amount
        digits = list(f"{abs(amount):.2f}")
        place = rng.choice([place for place, digit in enumerate(digits) if digit != "."])
        digits[place] = rng.choice([digit for digit in "123456789" if digit != digits[place]])
        return self._with(at, printed=Decimal("".join(digits)).copy_sign(amount))

    def shortened(self):
        """With one row missing."""
        return self._with(random.Random(self.seed).randrange(len(self.items)), dropped=True)

    def _with(self, at, **changes):
        return replace(self, items=[replace(item, **changes) if i == at else item for i, item in enumerate(self.items)])


def sample(seed, family, count=None):
    rng = random.Random(seed)
    start = datetime.date(2024, 1, 1) + datetime.timedelta(rng.randrange(700))
    end = start + datetime.timedelta(30)
    opening = Decimal(rng.randrange(1, 900_000)).scaleb(-2) * (-1 if family == "card" else 1)
    made = Sample(seed, family, start, end, opening)
    days = sorted(start + datetime.timedelta(rng.randrange(31)) for _ in range(count or rng.choice([4, 9, 25, 70])))
    balance = opening
    for position, day in enumerate(days):
        size = Decimal(rng.randrange(1, 10 ** rng.choice([3, 4, 4, 5, 6]))).scaleb(-2)
        if position == 1 or rng.random() < 0.15:
            item = Item(day, size, "PAYMENT - THANK YOU" if family == "card" else rng.choice(PAYERS), "in")
        else:
            section = rng.choice(["out", "out", "out", "other", "fees"])
            item = Item(day, -size, rng.choice(SHOPS), section, rng.choice(EXTRAS) if rng.random() < 0.2 else "")
        balance += item.amount
        made.items.append(replace(item, balance=balance))
    return made


class Sheet:
    """Writes lines down pages, with a running header and a footer."""

    def __init__(self, rng):
        self.document = pymupdf.open()
        self.size = rng.choice([7, 8, 9])
        self.font = pymupdf.Font(rng.choice(["helv", "tiro", "cour"]))
        self.leading = self.size * rng.choice([1.25, 1.5, 2])
        self.doubled = rng.random() < 0.15
        self.watermark = rng.random() < 0.2
        self.header = None
        self.repeats = rng.random() < 0.7
        self.writers = []
        self._page()

    def line(self, *cells, gap=0):
        """Each cell is (x, text); a negative x is where the text ends."""
        self.y += gap * self.leading
        if self.y > 770:
            self._page()
            if self.header and self.repeats:
                self.line(*self.header)
        for x, text in cells:
            left = x if x >= 0 else -x - self.font.text_length(text, self.size)
            for shift in (0, 0.3)[: 1 + (self.doubled and cells == self.header)] if text else ():
                self.writers[-1].append((left + shift, self.y), text, self.font, self.size)
        self.y += self.leading

    def head(self, *cells):
        self.header = cells
        self.line(*cells)

    def finish(self):
        for number, writer in enumerate(self.writers, 1):
            page = self.document.new_page()
            writer.append((480, 815), f"Page {number} of {len(self.writers)}", self.font, 7)
            writer.write_text(page)
            if self.watermark:
                page.insert_text((150, 500), "COPY", fontsize=70, morph=(pymupdf.Point(150, 500), pymupdf.Matrix(30)))
                page.insert_text((20, 400), "000123 4567 12.50", fontsize=6, rotate=90)
        return self.document.tobytes()

    def _page(self):
        self.writers.append(pymupdf.TextWriter(pymupdf.paper_rect("a4")))
        self.y = 40
        self.line((40, "Heron Bank"))
        self.y += 20


def _figure(number, marks=",."):
    return f"{abs(number):,.2f}".translate(str.maketrans(",.", marks))


def _signed(number, style, marks=",."):
    down, up = {
        "minus": ("-{}", "{}"),
        "plus": ("-{}", "+{}"),
        "trailing": ("{}-", "{}"),
        "brackets": ("({})", "{}"),
        "both": ("{} DR", "{} CR"),
        "credit": ("{}", "{} CR"),
        "debt": ("{} CR", "{}"),
        "dollar": ("-${}", "${}"),
    }[style]
    return (down if number < 0 else up).format(_figure(number, marks))


def _summary(sheet, rng, pairs):
    if rng.random() < 0.3:
        sheet.line(*((40 + 135 * at, label) for at, (label, _) in enumerate(pairs)), gap=1)
        sheet.line(*((40 + 135 * at, value) for at, (_, value) in enumerate(pairs)))
    else:
        for label, value in pairs:
            sheet.line((40, label), (-300, value))


def _running(made, rng):
    """One table, in one of five languages, with a balance on each row or at each day's end."""
    language = rng.choice(list(WORDS))
    date, description, amount, debit, credit, balance, opening, closing = WORDS[language]
    marks = ",." if language in ("en", "uk") else rng.choice([".,", " ,", "'."])
    form = rng.choice(DAY_FIRST + MONTH_FIRST * (language == "en"))
    style = rng.choice(["columns", "columns", "minus", "plus", "trailing", "brackets", "both", "credit", "none"])
    once, daily, trailing = (rng.random() < 0.3 for _ in range(3))
    daily &= style != "none"
    newest = not (once or daily) and rng.random() < 0.2
    flush = rng.choice([-1, -1, 1])
    sheet = Sheet(rng)
    sheet.line((40, "Account number: 12-3456-7890123"))
    sheet.line((40, f"{made.start:%d %b %Y} - {made.end:%d %b %Y}"))
    _summary(
        sheet, rng, [(opening, _signed(made.opening, "minus", marks)), (closing, _signed(made.closing, "minus", marks))]
    )
    x = [flush * at for at in ((400, 475, 560) if flush < 0 else (335, 410, 490))]
    money = [(x[0], debit), (x[1], credit)] if style == "columns" else [(x[1], amount)]
    sheet.y += 20
    sheet.head((40, date), (115, description), *money, (x[2], balance))
    items = [item for item in made.items if not item.dropped][:: -1 if newest else 1]
    for at, item in enumerate(items):
        day = "" if once and at and items[at - 1].date == item.date else item.date.strftime(form)
        ends_day = at + 1 == len(items) or items[at + 1].date != item.date
        text = _figure(item.shown, marks) if style in ("columns", "none") else _signed(item.shown, style, marks)
        figures = [(x[0] if style == "columns" and item.amount < 0 else x[1], text)]
        figures += [(x[2], _signed(item.balance, "minus", marks))] * (ends_day or not daily)
        sheet.line((40, day), (115, item.text), *([] if item.extra and trailing else figures))
        if item.extra:
            sheet.line((115, item.extra), *(figures if trailing else []))
    return sheet.finish()


def _sections(made, rng):
    """American: unsigned sections, cheques side by side, and daily balances that are not rows."""
    form, sheet = rng.choice(MONTH_FIRST), Sheet(rng)
    style = rng.choice(["none", "minus"])
    sheet.line((40, "Springfield, IL 62704"), (330, f"{made.start:%B %d, %Y} through {made.end:%B %d, %Y}"))
    sheet.line((40, "Everyday Checking"), (330, "Account Number: 000012345678"))
    ends = [("Beginning Balance", _signed(made.opening, "dollar")), ("Ending Balance", _signed(made.closing, "dollar"))]
    _summary(sheet, rng, ends)
    titles = {"in": "Deposits and Additions", "out": "Electronic Withdrawals", "fees": "Service Fees"}
    for section, title in titles.items():
        if every := [item for item in made.items if item.section == section]:
            sheet.header = None
            sheet.line((40, title), gap=1)
            sheet.head((40, "Date"), (115, "Description"), (-560, "Amount"))
            for item in (item for item in every if not item.dropped):
                text = _figure(item.shown) if style == "none" else _signed(item.shown, style)
                sheet.line((40, item.date.strftime(form)), (115, item.text), (-560, text))
                if item.extra:
                    sheet.line((115, item.extra))
            sheet.line((40, f"Total {title}"), (-560, "$" + _figure(sum(item.amount for item in every))))
    cheques = [item for item in made.items if item.section == "other" and not item.dropped]
    rows = [(str(1001 + at), item.date.strftime(form), _figure(item.shown)) for at, item in enumerate(cheques)]
    _panes(sheet, "Checks Paid", ("Check No.", "Date", "Amount"), rows, rng.choice([1, 2]))
    days = {item.date.strftime(form): _signed(item.balance, "minus") for item in made.items}
    _panes(sheet, "Daily Ending Balance", ("Date", rng.choice(["Amount", "Balance"])), list(days.items()), 3)
    return sheet.finish()


def _panes(sheet, title, headings, rows, count):
    def cells(group):
        for pane, row in enumerate(group):
            left, width = 40 + pane * 540 // count, 500 // count
            yield from ((left + at * width // len(row), text) for at, text in enumerate(row[:-1]))
            yield -(left + width), row[-1]

    if rows:
        sheet.header = None
        sheet.line((40, title), gap=1)
        sheet.head(*cells([headings] * count))
        for at in range(0, len(rows), count):
            sheet.line(*cells(rows[at : at + count]))


def _card(made, rng):
    """A summary box, two cardholders, and sections for payments and fees."""
    american = rng.random() < 0.5
    form, sheet = rng.choice(MONTH_FIRST if american else DAY_FIRST), Sheet(rng)
    style = rng.choice(["minus", "trailing", "brackets", "debt", "dollar", "none"])
    two_dates, headed = rng.random() < 0.5, rng.random() < 0.8
    sheet.line((40, "Credit Card Statement"), (330, "Card number: 4417 XXXX XXXX 9113"))
    sheet.line((40, f"Statement date: {made.end:%b %d, %Y}"), (330, "Credit limit: $90,000.00"))
    sheet.line((40, "Payment due date"), (200, f"{made.end + datetime.timedelta(25):%b %d, %Y}"), (-560, "25.00"))
    owed = "minus" if style == "none" else style
    pairs = [("Previous Balance", _signed(-made.opening, owed)), ("New Balance", _signed(-made.closing, owed))]
    _summary(sheet, rng, [*pairs, ("Minimum Payment", "25.00")])
    titles = {
        "in": "Payments and Other Credits",
        "out": "Purchases for card ending 9113",
        "other": "Purchases for card ending 2204",
        "fees": "Fees Charged",
    }
    sheet.y += 20
    if headed:
        sheet.head((40, "Trans Date"), (110, "Post Date" * two_dates), (180, "Description"), (-560, "Amount"))
    for section, title in titles.items():
        if every := [item for item in made.items if item.section == section]:
            sheet.line((40, title), gap=0.5)
            for item in (item for item in every if not item.dropped):
                day = item.date.strftime(form)
                text = _figure(item.shown) if style == "none" else _signed(-item.shown, style)
                sheet.line((40, day), (110, day * two_dates), (180, item.text), (-560, text))
                if item.extra:
                    sheet.line((180, item.extra))
            sheet.line((180, "Total for this period"), (-560, _figure(sum(item.amount for item in every))))
    sheet.header = None
    sheet.line((40, "Total fees charged in the year to date"), (-560, "$131.00"), gap=1)
    sheet.line((40, "Purchases"), (200, "24.99%"), (-450, "$1,204.10"), (-560, "$0.00"))
    return sheet.finish()


def _export(made, rng):
    language = rng.choice(list(WORDS))
    date, description, amount, debit, credit, balance, opening, closing = WORDS[language]
    marks = rng.choice([",.", ".,", " ,", "'."])
    form = rng.choice(DAY_FIRST[:6] + MONTH_FIRST[:2] * (language == "en"))
    style = rng.choice(["columns", "minus", "plus", "trailing", "brackets", "both", "direction"])
    running = rng.random() < 0.6
    money = {"columns": [debit, credit], "direction": [amount, "D/C"]}.get(style, [amount])
    rows = [
        ["Heron Bank"],
        ["Period", f"{made.start:%Y-%m-%d}", f"{made.end:%Y-%m-%d}"],
        [opening, _signed(made.opening, "minus", marks)],
        [closing, _signed(made.closing, "minus", marks)],
        [],
        [date, description, *money, *[balance] * running],
    ]
    for item in [item for item in made.items if not item.dropped][:: rng.choice([1, -1])]:
        size = _figure(item.shown, marks)
        cells = {"columns": [size, ""][:: 1 if item.amount < 0 else -1], "direction": [size, "CD"[item.amount < 0]]}
        figures = cells.get(style) or [_signed(item.shown, style, marks)]
        after = [_signed(item.balance, "minus", marks)] * running
        rows.append([item.date.strftime(form), f"{item.text} {item.extra}".strip(), *figures, *after])
    text = io.StringIO()
    csv.writer(text, delimiter=rng.choice(",;\t|")).writerows(rows)
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
