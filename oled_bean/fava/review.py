"""The question queue as a keyboard inbox, with each row's own statement page beside it."""

from typing import Any

from flask import Response, request

from oled_bean import wire
from oled_bean.books import originals, questions
from oled_bean.books.session import Books
from oled_bean.errors import NotFound, Usage
from oled_bean.fava.page import Page, endpoint
from oled_bean.localized import localized

_INBOX = 200
_ENTRIES = 8


class Review(Page):
    report_title = "Review"
    has_js_module = True

    def content(self, books: Books) -> dict[str, Any]:
        rows, summary = questions.list_questions(books, _INBOX)
        with books.store.read() as index:
            closed = {entry.subject for entry in index.directives("close")} | {*questions.uncategorized_accounts(index)}
            accounts = sorted({entry.subject for entry in index.directives("open")} - closed)
        suggested = sorted({account for row in rows for account in row["suggestions"]} - {*accounts})
        return {"questions": rows, "total": summary["total"], "accounts": accounts + suggested, "json": wire.dumps}

    @endpoint("POST")
    def answer(self, books: Books) -> object:
        from oled_bean.ingest import answers

        id, text = _given("id", "answer")
        row = answers.answer(books, id, text)
        with books.store.read() as index:
            return {**row, "open": sorted(questions.open_ids(index))}

    @endpoint("POST")
    def defer(self, books: Books) -> object:
        return questions.defer(books, _given("id")[0])

    @endpoint("GET")
    def evidence(self, books: Books) -> object:
        if self.incognito:
            return {"entries": [], "more": 0, "missing": "Statements are hidden in incognito mode."}
        found = questions.entries_of(books, request.args.get("id", ""))
        entries = [
            {**row, "amount": localized(books.config.locale, row["amount"], row["currency"])}
            for row in found[:_ENTRIES]
        ]
        shown: dict[str, object] = {"entries": entries, "more": len(found) - len(entries)}
        try:
            return shown | originals.excerpt(books, request.args.get("transaction", ""))._asdict()
        except NotFound as error:
            return shown | {"missing": error.message}

    @endpoint("GET")
    def picture(self, books: Books) -> object:
        if self.incognito:
            raise NotFound("statements are hidden in incognito mode")
        content, mime = originals.picture(books, request.args.get("file", ""), request.args.get("page", 1, int))
        return Response(content, mimetype=mime, headers={"Cache-Control": "private, max-age=600"})


def _given(*names: str) -> list[str]:
    body = request.get_json(silent=True)
    if not isinstance(body, dict) or not all(isinstance(body.get(name), str) for name in names):
        raise Usage(f"send a JSON object with {' and '.join(names)}")
    return [body[name] for name in names]
