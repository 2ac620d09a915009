"""Which months of which accounts are proved, and a place to drop more statements."""

from pathlib import Path
from typing import Any, cast, get_args

from flask import Response, request

from oled_bean.books import files, originals
from oled_bean.books.reports import coverage, periods
from oled_bean.books.session import Books
from oled_bean.contract.reports import CoverageRow
from oled_bean.errors import NotFound, Usage
from oled_bean.fava.page import Page, endpoint
from oled_bean.importers.statement import DateOrder, Hints, Sign


class Statements(Page):
    report_title = "Statements"
    has_js_module = True

    def content(self, books: Books) -> dict[str, Any]:
        with books.store.read() as index:
            rows = coverage.coverage(books, periods.Asked(*periods.extent(index)))[0]
            held = [file for file in files.known(index) if file.status == "pending"]
        years: dict[str, dict[tuple[str, str], dict[int, CoverageRow]]] = {}
        for row in sorted(rows, key=lambda row: row["account"]):
            year, month = row["month"].split("-")
            years.setdefault(year, {}).setdefault((row["account"], row["currency"]), {})[int(month)] = row
        return {"years": sorted(years.items(), reverse=True), "held": held}

    @endpoint("POST")
    def ingest(self, books: Books) -> object:
        """Uploaded files, or the held one that `id` names, with the user's answers."""
        from oled_bean.ingest import intake, run

        form = {name: value.strip() for name, value in request.form.items() if value.strip()}
        paths: list[str | Path] = [
            intake.receive(books.config, upload.filename or "statement", upload.stream)
            for upload in request.files.getlist("file")
        ]
        with books.store.read(partial=True) as index:
            paths += [form["id"]] if files.get(index, form.get("id", "")) else []
        if not paths:
            raise Usage("no file was sent", "drop a statement on the page")
        order, sign = form.get("date_order"), form.get("sign")
        if order not in (None, *get_args(DateOrder.__value__)) or sign not in (None, *get_args(Sign.__value__)):
            raise Usage("that is no date order or sign", "choose one from the list")
        hints = Hints(request.form.get("password") or None, cast(DateOrder, order), cast(Sign, sign))
        outcome = run.run(books, paths, run.Options(form.get("account"), form.get("currency"), hints, "accept" in form))
        return {"rows": outcome.rows, "summary": outcome.summary}

    @endpoint("GET")
    def document(self, books: Books) -> object:
        if self.incognito:
            raise NotFound("statements are hidden in incognito mode")
        content = originals.content(books, request.args.get("file", ""))
        # A statement may be HTML under any name, and must never run as this site.
        return Response(content, mimetype=originals.mime_of(content))
