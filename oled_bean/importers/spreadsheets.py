"""XLS, XLSX and ODS workbooks."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from decimal import Decimal

import python_calamine

from oled_bean.errors import InputRequired, Invalid, Usage
from oled_bean.importers import delimited, grid, limits
from oled_bean.importers.grid import Grid
from oled_bean.importers.statement import Hints, Reading
from oled_bean.importers.tables import doubts
from oled_bean.importers.tables.interpret import interpret

_HIDDEN_ROW = re.compile(
    rb"<(?:\w+:)?row [^>]*\bhidden=\"(?:1|true)\"[^>]*(?<!/)>(?:(?!</(?:\w+:)?row>).){0,4000}?<(?:\w+:)?(?:v|t)\b"
)
_PLACE = re.compile(rb" r=\"([A-Z]{1,3})(\d{1,7})\"")


def read(content: bytes, hints: Hints) -> Reading:
    zipped = content.startswith(b"PK")
    hidden = zipped and _inspect(content)
    reading = interpret(grid.document("xlsx" if zipped else "xls", _sheets(content), hints.columns), hints)
    if hidden and not reading.doubt and any(statement.proof == "none" for statement in reading.statements):
        problem = "the sheet has hidden rows, and no balance shows whether they count"
        return reading._replace(doubt=doubts.about_file(problem, "unhide or delete them; --accept posts them too"))
    return reading


def grids(content: bytes) -> list[Grid]:
    """Each sheet's cells as text."""
    if content.startswith(b"PK"):
        _inspect(content)
    return list(_sheets(content))


def _inspect(content: bytes) -> bool:
    """Refuses what would not fit in memory, and says whether any row is hidden."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            limits.check(
                sum(member.file_size for member in archive.infolist()), limits.UNPACKED_BYTES, "bytes unpacked"
            )
            names = archive.namelist()
            if not any(name.startswith("xl/") or name == "content.xml" for name in names):
                raise Usage("this is an archive or a document, not a spreadsheet", "unpack it, and give the statement")
            hidden = False
            for sheet in (archive.read(name) for name in names if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)):
                # Two cells far apart would be read as everything between them.
                places = _PLACE.findall(sheet)
                width = 26 ** max((len(letters) for letters, _ in places), default=1) // 26
                limits.check(width * max((int(row) for _, row in places), default=0), limits.CELLS, "cells")
                hidden |= b"hidden=" in sheet and bool(_HIDDEN_ROW.search(sheet))
            return hidden
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError) as error:
        raise Invalid(f"the spreadsheet is damaged or cut short: {error}", "download it again") from None


def _sheets(content: bytes) -> Iterator[Grid]:
    try:
        workbook = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = []
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            limits.check(sheet.height * sheet.width, limits.CELLS, "cells")
            sheets.append(sheet.to_python(skip_empty_area=False))
    except python_calamine.PasswordError:
        raise InputRequired("the spreadsheet is locked", "open it and save a copy with no password") from None
    except BaseException as error:
        if not isinstance(error, python_calamine.CalamineError | OSError | ValueError | OverflowError) and (
            type(error).__name__ != "PanicException"
        ):
            raise
        raise Invalid(f"the spreadsheet is damaged or cut short: {error}", "download it again") from None
    for values in sheets:
        rows = [[_text(value) for value in row] for row in values]
        # A CSV file opened with the wrong delimiter and saved again has each line in one cell.
        packed = all(not any(row[1:]) for row in rows)
        yield delimited.grid("\n".join("".join(row) for row in rows)) if packed else Grid(rows)


def _text(value: object) -> str:
    if isinstance(value, float) and abs(value) < 1e20:
        text = f"{Decimal(f'{value:.15g}'):f}"
        return text + "0" if re.search(r"\.(\d|\d{3})$", text) else text  # 1.234 must not pass for a thousand
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    return str(value)
