"""Asking an OpenAI-compatible vision model for the text of a page."""

from __future__ import annotations

import base64
import contextlib
import json
import re
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from oled_bean.errors import NotReady
from oled_bean.importers.statement import OcrSettings

if TYPE_CHECKING:
    import httpx

    from oled_bean.config import Config

PROBE_SECONDS = 5.0
PAGE_SECONDS = 300.0
PAUSES = (1.0, 4.0)  # before the second attempt, and the third
_LONGEST_PAUSE = 30.0  # that a Retry-After header may ask for
_LARGEST_REPLY = 8 * 2**20
_TOKENS = (4096, 16384)  # a dense page that overruns the first gets one more try
_ENDED_EARLY = ("length", "max_tokens", "content_filter", "error", "abort")
_CHECK = 'check it with `oled doctor`; `oled config --ocr-base-url ""` goes back to local OCR'

_PLAIN = {"temperature": 0, "top_p": 1}
_PLAIN_PROMPT = (
    "Transcribe this page as Markdown, with each table as a table. Copy every date, figure and sign exactly as"
    " printed, and keep empty cells empty. Do not correct, add or omit anything, and make no comment."
)
# Typhoon's models are tuned to these settings, and to being asked for these tags.
_TYPHOON = {"temperature": 0.1, "top_p": 0.6, "seed": 42}
_TYPHOON_PROMPT = (
    "Extract all the text on this page. Return only clean Markdown for the whole page, with no commentary.\n"
    "- Tables: HTML, in <table>...</table>.\n"
    "- Maths: LaTeX.\n"
    "- Pictures and charts: describe them in <figure>...</figure>.\n"
    "- Page numbers: in <page_number>...</page_number>.\n"
    "- Checkboxes: ☐ when empty, ☑ when ticked."
)


class Probe(NamedTuple):
    models: list[str]
    model: str | None  # the one that the configured id names


class PageFailed(Exception):
    """This page has no trustworthy text. Others may have."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status  # of the server's last answer, if that was an error
        self.is_outage = False  # every attempt failed before the model said anything


class _Reply(NamedTuple):
    status: int
    body: bytes
    retry_after: str


def settings_of(config: Config) -> OcrSettings | None:
    base_url = config.text("ocrBaseUrl")
    return OcrSettings(base_url, config.text("ocrModel"), config.text("ocrApiKey")) if base_url else None


def probe(settings: OcrSettings) -> Probe:
    """Raises NotReady if the endpoint does not list its models."""
    with connected(settings) as endpoint:
        return endpoint.probe()


@contextlib.contextmanager
def connected(settings: OcrSettings) -> Iterator[Endpoint]:
    import httpx

    if not re.fullmatch(r"[!-~]*", key := settings.api_key.strip()):
        raise NotReady(
            "the OCR key holds a space or a letter that no key has", "set it with `oled config --ocr-api-key`"
        )
    # With the environment's proxy, a statement meant for this machine would leave it.
    with httpx.Client(headers={"Authorization": f"Bearer {key}"} if key else {}, trust_env=False) as client:
        yield Endpoint(client, settings)


class Endpoint:
    def __init__(self, client: httpx.Client, settings: OcrSettings) -> None:
        self._client, self._settings = client, settings
        self._name = "the OCR endpoint " + re.sub(r"//[^/]*@", "//", settings.base_url)

    def probe(self) -> Probe:
        try:
            reply = self._send("models", None, PROBE_SECONDS)
            if not 200 <= reply.status < 300:
                raise self._refusal(reply)
            models = [str(item["id"]) for item in json.loads(reply.body)["data"]]
        except (PageFailed, ValueError, LookupError, TypeError, RecursionError):
            raise NotReady(f"{self._name} gives no list of models", "check the URL, which mostly ends in /v1") from None
        wanted = self._settings.model
        alike = (model for model in models if wanted.casefold() in model.casefold())
        return Probe(models, wanted if wanted in models else next(alike, None))

    def model(self) -> str:
        """Not every server lists its models, so the configured id is the last resort."""
        with contextlib.suppress(NotReady):
            return self.probe().model or self._settings.model
        return self._settings.model

    def transcribe(self, model: str, picture: bytes, media_type: str) -> str:
        """Raises PageFailed, or NotReady if no page would fare better."""
        sampling, prompt = (_TYPHOON, _TYPHOON_PROMPT) if "typhoon" in model.casefold() else (_PLAIN, _PLAIN_PROMPT)
        url = f"data:{media_type};base64,{base64.b64encode(picture).decode()}"
        parts = [{"type": "text", "text": prompt}, {"type": "image_url", "image_url": {"url": url}}]
        request = {"model": model, "stream": False, **sampling, "messages": [{"role": "user", "content": parts}]}
        for tokens in _TOKENS:
            reply = self._persist({**request, "max_tokens": tokens})
            if 200 <= reply.status < 300:
                if (text := _whole_text(reply.body, tokens)) is not None:
                    return text
            elif tokens == _TOKENS[0]:  # later, it only means that the model has no room for more
                raise self._refusal(reply)
        raise PageFailed("the reply was cut off")

    def _persist(self, request: dict[str, Any]) -> _Reply:
        pauses = iter(PAUSES)
        while True:
            asked = 0.0
            try:
                reply = self._send("chat/completions", request, PAGE_SECONDS)
                if reply.status not in (408, 429) and reply.status < 500:
                    return reply
                failure = PageFailed(self._refusal(reply).message, reply.status)
                asked = float(reply.retry_after) if reply.retry_after.isdecimal() else 0
            except PageFailed as error:
                failure = error
            if (pause := next(pauses, None)) is None:
                failure.is_outage = True
                raise failure
            time.sleep(min(max(pause, asked), _LONGEST_PAUSE))

    def _send(self, path: str, request: dict[str, Any] | None, seconds: float) -> _Reply:
        import httpx

        url, deadline = f"{self._settings.base_url.rstrip('/')}/{path}", time.monotonic() + seconds
        timeout = httpx.Timeout(seconds, connect=PROBE_SECONDS)
        body = bytearray()
        try:
            with self._client.stream("POST" if request else "GET", url, json=request, timeout=timeout) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > _LARGEST_REPLY or time.monotonic() > deadline:
                        raise PageFailed("the reply never ends")
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
            raise NotReady(f"cannot reach {self._name}: {error}", _CHECK) from None
        except httpx.TimeoutException:
            raise PageFailed(f"no reply came in {seconds:g} seconds") from None
        except httpx.HTTPError:
            raise PageFailed("the connection broke during the reply") from None
        return _Reply(response.status_code, bytes(body), response.headers.get("retry-after", ""))

    def _refusal(self, reply: _Reply) -> NotReady:
        said = reply.body[:2000].decode(errors="replace")
        if key := self._settings.api_key.strip():
            said = said.replace(key, "…")
        said = " ".join(said.split())[:200]
        hint = "set its key with `oled config --ocr-api-key KEY`" if reply.status in (401, 403) else _CHECK
        return NotReady(f"{self._name} answered {reply.status}" + (said and f": {said}"), hint)


def _whole_text(body: bytes, tokens: int) -> str | None:
    """None if it was cut off. Not every server admits that, so the count and the markup are looked at too."""
    try:
        reply = json.loads(body)
        choice = reply["choices"][0]
        content = choice["message"]["content"] or ""
        text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        ending = choice.get("finish_reason")
        used_up = not ending and ((reply.get("usage") or {}).get("completion_tokens") or 0) >= tokens
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise PageFailed("the reply is not a chat completion") from None
    if used_up or ending in _ENDED_EARLY or text.lower().count("<table") > text.lower().count("</table"):
        return None
    text = text.rpartition("</think>")[2].strip()
    if not text:
        raise PageFailed("the reply is empty")
    return text
