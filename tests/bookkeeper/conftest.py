import datetime
import threading

import pytest

from oled_bean.bookkeeper.cases import SHIPPED
from tests.bookkeeper.scripted import Server


@pytest.fixture(autouse=True)
def late_in_may(monkeypatch):
    now = datetime.datetime(2026, 5, 28, 6, tzinfo=datetime.UTC)
    monkeypatch.setattr("oled_bean.books.company.clock.now", lambda: now)


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("oled_bean.endpoint.PAUSES", (0, 0))
    with Server() as served:
        threading.Thread(target=served.serve_forever, args=(0.01,)).start()
        yield served
        served.released.set()
        served.shutdown()


@pytest.fixture
def personal(bare, server):
    bare("config", "--currency", "USD", "--llm-base-url", server.url, "--llm-model", "scripted")
    return bare


@pytest.fixture
def studio(personal):
    personal("seed", SHIPPED / "studio.yaml")
    return personal


@pytest.fixture
def teashop(personal):
    personal("seed", SHIPPED / "teashop.yaml")
    return personal


@pytest.fixture
def run(personal, server):
    """The report of a request that the server answers so."""

    def run(request, *replies, code=0, flags=()):
        server.script(*replies)
        return personal("book-run", "--request", request, *flags, code=code).lines[0]

    return run
