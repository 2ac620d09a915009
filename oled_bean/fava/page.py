"""What the three pages share: finding the books, guarding requests, and showing money and errors."""

import contextlib
import functools
import os
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from fava.ext import FavaExtensionBase
from flask import Response, current_app
from werkzeug.exceptions import HTTPException

from oled_bean import config as configs
from oled_bean import wire
from oled_bean.books.session import Books, open_books
from oled_bean.config import Config
from oled_bean.errors import NotReady, OledError
from oled_bean.fava import origins
from oled_bean.localized import localized
from oled_bean.store import layout

CONFIG_KEY = "OLED_CONFIG"  # in the Flask app's config, when `oled fava` started it
_STATUS = {2: 400, 3: 503, 4: 409, 5: 404, 6: 422, 8: 503}


class Page(FavaExtensionBase):
    """It has no hooks, so Fava's other pages do no work for it."""

    def content(self, books: Books) -> dict[str, Any]:
        raise NotImplementedError

    def view(self) -> dict[str, Any]:
        """What the template shows."""
        try:
            with self.books() as books:
                money = functools.partial(self._money, books.config.locale)
                return {"money": money, "read_only": self.read_only, **self.content(books)}
        except OledError as error:
            return {"error": error}

    @contextlib.contextmanager
    def books(self) -> Iterator[Books]:
        origins.refuse_foreign(self.config.get("hosts", ()) if isinstance(self.config, dict) else ())
        named = current_app.config.get(CONFIG_KEY)
        with open_books(configs.load(named) if named else _config_of(Path(self.ledger.beancount_file_path))) as books:
            yield books

    @property
    def read_only(self) -> bool:
        """Fava keeps no flag for it, only the hook with which it refuses every write, ours included."""
        return any(hook.__name__ == "_read_only" for hook in current_app.before_request_funcs[None])

    @property
    def incognito(self) -> bool:
        return bool(current_app.config["INCOGNITO"])

    def _money(self, locale: str | None, number: Decimal, currency: str | None) -> str:
        return str(current_app.jinja_env.filters["incognito"](localized(locale, number, currency)))


def endpoint[P: Page](method: str) -> Callable[[Callable[[P, Books], object]], Callable[[P], Response]]:
    """Serve a method that takes the books, and returns a response or something to send as JSON."""

    def decorate(handler: Callable[[P, Books], object]) -> Callable[[P], Response]:
        def serve(page: P) -> Response:
            try:
                with page.books() as books:
                    result, status = handler(page, books), 200
            except HTTPException as refusal:  # Fava would report it as a crash
                result, status = {"error": {"message": refusal.description}}, refusal.code or 500
            except OledError as error:
                result, status = {"error": wire.error_body(error)}, _STATUS.get(error.exit, 500)
            if method != "GET":
                # The watcher would notice a moment later, and not at all for a new file that a glob includes.
                page.ledger.watcher.notify(Path(page.ledger.beancount_file_path).parent / layout.STATE)
            if not isinstance(result, Response):
                result = Response(wire.dumps(result), status, mimetype="application/json")
            result.headers["X-Content-Type-Options"] = "nosniff"
            return result

        serve.endpoint_key = (handler.__name__, [method])  # type: ignore[attr-defined]
        return serve

    return decorate


def _config_of(main: Path) -> Config:
    """Plain `fava main.beancount` names no config, so look where the ledger's own would be."""
    nearby = [path for folder in (main.parent.parent, main.parent) for path in sorted(folder.glob("*.json"))]
    for path in (Path(configs.DEFAULT_PATH), *nearby):
        with contextlib.suppress(NotReady, OSError):
            config = configs.load(path)
            if config.exists and os.path.samefile(config.ledger_path, main):
                return config
    return Config(main.parent / layout.STATE / "config.json", {"ledgerPath": str(main)}, exists=True)
