"""The questions that a reading can leave open."""

import re
from collections.abc import Sequence

from oled_bean.errors import InputRequired
from oled_bean.importers.document import Line
from oled_bean.importers.statement import Row
from oled_bean.money import total
from oled_bean.redact import shortened

_PAGE_OF = re.compile(r"(?i)\b(?:page|seite|p[aá]gina|sida|หน้า) ?(\d{1,3}) ?(?:of|/|von|de|sur|di|van|av) ?(\d{1,3})\b")
PIN = "pin the columns in rules.yaml, or post the rows shown with --accept"


def about_line(line: Line, problem: str, count: int = 1) -> InputRequired:
    more = f" (and {count - 1} more)" if count > 1 else ""
    return InputRequired(
        f"{line.place}{more} {problem}: {shortened(line.text, 100)!r}",
        "check it against the rows shown; "
        + ("--accept posts them as they are" if line.page else "correct it, " + PIN),
        {"ask": "line", "where": line.place, "text": shortened(line.text, 200)},
    )


def about_file(problem: str, hint: str = PIN) -> InputRequired:
    return InputRequired(problem, hint, {"ask": "line"})


def about_missing_pages(lines: Sequence[Line]) -> InputRequired | None:
    """A running balance holds as far as it goes, so it cannot show that the last pages are gone."""
    counts = [found for line in lines if (found := _PAGE_OF.search(line.text))]
    if counts and max(int(found[1]) for found in counts) < (most := max(int(found[2]) for found in counts)):
        return about_file(
            f"the last of its {most} pages is missing, and no closing balance shows that the rows are complete",
            "download it again in full; --accept posts the rows shown",
        )
    return None


def about_sign(rows: Sequence[Row], reversed_: bool) -> InputRequired:
    turn = -1 if reversed_ else 1
    example = max(rows, key=lambda row: row.amount * turn > 0)
    printed, net = example.amount * turn, total(row.amount for row in rows) * turn
    name = shortened(example.description, 30)
    readings = {
        option: f"{name!r} is money {'in' if printed * way > 0 else 'out'}; net {net * way + 0:+,f}"
        for option, way in (("as-printed", 1), ("reversed", -1))
    }
    return InputRequired(
        f"nothing says whether {abs(printed):,f} for {name!r} is money in or money out",
        "add --sign reversed if positive amounts are money spent, as on most cards, or else --sign as-printed",
        {"ask": "sign", "options": list(readings), "readings": readings},
    )
