"""An OpenAI-compatible server on loopback that says what a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Raw(NamedTuple):
    status: int
    body: object = ""
    headers: dict = {}


def said(text=None, *calls, ending="stop", **message):
    tool_calls = [
        {"id": f"c{at}", "type": "function", "function": {"name": name, "arguments": _text(arguments)}}
        for at, (name, arguments) in enumerate(calls)
    ]
    choice = {"message": {"content": text, "tool_calls": tool_calls or None, **message}, "finish_reason": ending}
    return Raw(200, {"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


def call(name, **arguments):
    return said(None, (name, arguments))


def submit(*actions, reasoning="It is plain."):
    return call("submit", reasoning=reasoning, actions=actions)


def post(*lines, date="2026-05-12", description="An entry", branch_id="hq", **fields):
    """Each line is a code and an amount, negative for a credit, and perhaps more fields."""
    drafts = [
        {"account_code": code, "side": "debit" if amount > 0 else "credit", "amount": abs(amount), **dict(*more)}
        for code, amount, *more in lines
    ]
    head = {"kind": "post_journal", "date": date, "description": description, "branch_id": branch_id}
    return {**head, "lines": drafts, "currency": None, "source": None, "tags": None, **fields}


def pay(amount, account="6100", **fields):
    return post((account, amount), ("1010", -amount), **fields)


def reverse(id):
    return {"kind": "reverse_journal", "entry_id": id, "date": None, "description": None}


def reject(reason="It cannot be done."):
    return {"kind": "reject", "reason": reason}


def _text(value):
    return value if isinstance(value, str) else json.dumps(value)


class Server(ThreadingHTTPServer):
    """`replies` are used in turn, and the last for ever. One may be a function of the request, "hang" or "drop"."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.requests, self.keys, self.embedded = [], [], [], []
        self.models, self.embed = ["scripted"], None
        self.released = threading.Event()

    def script(self, *replies):
        self.replies, self.requests = list(replies), []

    def told(self, at=-1):
        """The last message of a request."""
        return self.requests[at]["messages"][-1]["content"]

    @property
    def system(self):
        return self.requests[-1]["messages"][0]["content"]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(Raw(200, {"data": [{"id": id} for id in self.server.models]}))

    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["content-length"])))
        if self.path == "/v1/embeddings":
            server.embedded += request["input"]
            vectors = [{"embedding": server.embed(text)} for text in request["input"]] if server.embed else None
            return self.answer(Raw(200 if vectors else 400, {"data": vectors}))
        server.requests.append(request)
        server.keys.append(self.headers["authorization"])
        reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        reply = reply(request) if callable(reply) else reply
        if reply == "hang":
            return server.released.wait()
        return None if reply == "drop" else self.answer(reply)

    def answer(self, reply):
        self.send_response(reply.status)
        for header in reply.headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(_text(reply.body).encode())

    def log_message(self, *_):
        pass
