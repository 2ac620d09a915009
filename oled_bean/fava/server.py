"""The real Fava on loopback, with our pages, and with other sites kept out of all of it."""

from collections.abc import Callable

from cheroot.wsgi import Server
from fava.application import create_app
from flask import Flask, Response

from oled_bean.config import Config
from oled_bean.errors import NotReady
from oled_bean.fava import origins
from oled_bean.fava.page import CONFIG_KEY

_LARGEST_REQUEST = 256 * 2**20


def application(config: Config, *, read_only: bool = False) -> Flask:
    app = create_app([config.ledger_path], read_only=read_only)
    app.config.update({CONFIG_KEY: config.path, "MAX_CONTENT_LENGTH": _LARGEST_REQUEST})
    app.before_request_funcs[None].insert(0, origins.refuse_foreign)

    @app.after_request
    def forbid_framing(response: Response) -> Response:
        response.headers["X-Frame-Options"] = "SAMEORIGIN"
        return response

    return app


def serve(config: Config, port: int, *, read_only: bool, on_ready: Callable[[str], None]) -> None:
    """Runs until it is interrupted. Port 0 takes any free one."""
    app = application(config, read_only=read_only)
    server = Server(("127.0.0.1", port), app)
    try:
        server.prepare()
    except OSError, OverflowError:
        cause = "another program, perhaps another Fava, has it, or it is reserved"
        cause = cause if 0 <= port < 2**16 else "ports go from 0 to 65535"
        raise NotReady(
            f"port {port} cannot be used: {cause}", "choose another with --port; 0 takes a free one"
        ) from None
    try:
        ledgers = app.config["LEDGERS"]
        page = "extension/Overview/" if ledgers.ledgers[0].extensions.get_extension("Overview") else ""
        on_ready(f"http://127.0.0.1:{server.bind_addr[1]}/{ledgers.first_slug()}/{page}")
        server.serve()
    finally:
        server.stop()
