"""The OCR endpoint, as a real HTTP server on this machine."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from oled_bean.errors import NotReady
from oled_bean.importers.ocr import endpoint
from oled_bean.importers.ocr.text import page_texts
from oled_bean.importers.read import objection
from oled_bean.importers.statement import OcrSettings
from tests.formats.files import ROWS, figures, reading
from tests.formats.pictures import HEADING, PREAMBLE, photo, scanned_pdf, table

PHOTO = photo()
TWO_PAGES = scanned_pdf(PHOTO, PHOTO)


def markdown(lines):
    rows = [[f"**{heading}**" for heading in HEADING], [":--"] * 5, *lines]
    return "```markdown\n# " + "\n".join([*PREAMBLE, *(f"| {' | '.join(row)} |" for row in rows)]) + "\n```"


def html(lines):
    rows = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in [HEADING, *lines])
    return "\n".join([*PREAMBLE, f"<table>{rows}</table>", "<page_number>1</page_number>"])


def said(text, ending="stop"):
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": ending}]}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(*((200, {"data": [{"id": id} for id in self.server.models]}) if self.server.models else (404, "")))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append({**request, "path": self.path, "key": self.headers["authorization"]})
        reply = self.server.replies.pop(0) if len(self.server.replies) > 1 else self.server.replies[0]
        if reply == "hang":
            self.server.finished.wait()
        elif reply != "drop":
            self.answer(*reply)

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("oled_bean.endpoint.PAUSES", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.models, served.requests, served.finished = ["other", "scb/Typhoon-OCR1.5-2b"], [], threading.Event()
        served.settings = OcrSettings(f"http://127.0.0.1:{served.server_port}/v1/", "typhoon-ocr1.5", "")
        threading.Thread(target=served.serve_forever, args=(0.01,)).start()
        yield served
        served.finished.set()
        served.shutdown()


@pytest.mark.parametrize("form", [markdown, html])
def test_a_photo_is_ingested_through_the_endpoint(oled, server, tmp_path, form):
    server.replies = [said(form(table()))]
    (tmp_path / "march.png").write_bytes(PHOTO)
    oled("config", "--ocr-base-url", server.settings.base_url, "--ocr-api-key", "k-123")
    row = oled("ingest", "run", tmp_path / "march.png").row
    assert (row["posted"], row["proof"], row["currency"], oled.errors()) == (4, "tied", "EUR", [])
    (request,) = server.requests
    assert (request["path"], request["key"]) == ("/v1/chat/completions", "Bearer k-123")
    assert (request["model"], request["seed"], request["max_tokens"]) == ("scb/Typhoon-OCR1.5-2b", 42, 4096)
    url = request["messages"][0]["content"][1]["image_url"]["url"]
    assert url == "data:image/png;base64," + base64.b64encode(PHOTO).decode()


def test_a_server_that_lists_no_models_gets_the_configured_id(server):
    assert endpoint.probe(server.settings._replace(model="absent")) == (server.models, None)
    server.models, server.replies = [], [said("Text")]
    with pytest.raises(NotReady, match="404"):
        endpoint.probe(server.settings)
    assert page_texts(PHOTO, None, server.settings._replace(model="llava")).model == "llava"
    assert (server.requests[0]["temperature"], server.requests[0]["key"]) == (0, None)


def test_a_misread_figure_fails_the_proof(server):
    server.replies = [said(markdown(table()).replace("81.20", "31.20"))]
    assert "disagree" in objection(reading(PHOTO, ocr=server.settings)).message


@pytest.mark.parametrize("trouble", [[(429, ""), (503, "")], ["drop"], [said("| Date", "length")]])
def test_passing_trouble_is_retried(server, trouble):
    server.replies = [*trouble, said(html(table()))]
    assert figures(reading(PHOTO, ocr=server.settings).statements[0].rows) == figures(ROWS)


@pytest.mark.parametrize(
    ("reply", "reason", "attempts"),
    [
        (said(markdown(table()[3:]), "length"), "cut off", 2),
        (said(html(table()[3:]).partition("</table>")[0]), "cut off", 2),
        (said(""), "empty", 1),
        ((200, {"choices": []}), "not a chat completion", 1),
        ((500, "overloaded"), "500", 3),
        ("hang", "no reply", 3),
    ],
)
def test_a_failed_page_holds_a_file_whose_other_pages_tie(server, monkeypatch, reply, reason, attempts):
    monkeypatch.setattr(endpoint, "PAGE_SECONDS", 0.7 if reply == "hang" else 30)
    server.replies = [said(markdown(table()[:3])), reply]
    found = reading(TWO_PAGES, ocr=server.settings)
    assert reason in objection(found).message and objection(found).details["failed_pages"] == [2]
    assert (len(found.statements[0].rows), len(server.requests)) == (2, 1 + attempts)


def test_the_pages_after_a_failed_one_are_still_read(server):
    server.replies = [(200, "nonsense"), said("Second")]
    transcript = page_texts(TWO_PAGES, None, server.settings)
    assert ([page.text for page in transcript.pages], transcript.failed_pages) == (
        ["[page 1: OCR failed]", "Second"],
        [1],
    )


def test_a_refusal_stops_at_once_and_never_shows_the_key(server):
    server.replies = [(401, "bad key k-123")]
    with pytest.raises(NotReady, match="401") as raised:
        page_texts(TWO_PAGES, None, server.settings._replace(api_key="k-123"))
    assert len(server.requests) == 1 and "k-123" not in raised.value.message and "--ocr-api-key" in raised.value.hint


def test_an_endpoint_that_stays_down_is_given_up_on(server):
    server.replies = [(503, "")]
    with pytest.raises(NotReady, match="503"):
        page_texts(scanned_pdf(*[PHOTO] * 5), None, server.settings)
    assert len(server.requests) == 9


def test_an_endpoint_that_is_gone_is_not_ready(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(NotReady, match="cannot reach"):
        reading(PHOTO, ocr=server.settings)
