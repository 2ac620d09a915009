"""Asking an OpenAI-compatible vision model for the text of a page."""

import base64
import contextlib
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from oled_bean import endpoint
from oled_bean.errors import NotReady
from oled_bean.importers.statement import OcrSettings

if TYPE_CHECKING:
    from oled_bean.config import Config

PAGE_SECONDS = 300.0
_TOKENS = (4096, 16384)  # a dense page that overruns the first gets one more try
_CHECK = 'check it with `oled doctor`; `oled config --ocr-base-url ""` goes back to local OCR'
_SERVICE = endpoint.Service("OCR", "--ocr-api-key", _CHECK)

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


def settings_of(config: Config) -> OcrSettings | None:
    base_url = config.text("ocrBaseUrl")
    return OcrSettings(base_url, config.text("ocrModel"), config.text("ocrApiKey")) if base_url else None


def probe(settings: OcrSettings) -> Probe:
    """Raises NotReady if the endpoint does not list its models."""
    with connected(settings) as server:
        return server.probe()


@contextlib.contextmanager
def connected(settings: OcrSettings) -> Iterator[Endpoint]:
    with endpoint.connected(_SERVICE, settings.base_url, settings.api_key) as connection:
        yield Endpoint(connection, settings)


class Endpoint:
    def __init__(self, connection: endpoint.Connection, settings: OcrSettings) -> None:
        self._connection, self._settings = connection, settings

    def probe(self) -> Probe:
        models = self._connection.models()
        wanted = self._settings.model
        alike = (model for model in models if wanted.casefold() in model.casefold())
        return Probe(models, wanted if wanted in models else next(alike, None))

    def model(self) -> str:
        """Not every server lists its models, so the configured id is the last resort."""
        with contextlib.suppress(NotReady):
            return self.probe().model or self._settings.model
        return self._settings.model

    def transcribe(self, model: str, picture: bytes, media_type: str) -> str:
        """Raises Failed, or NotReady if no page would fare better."""
        sampling, prompt = (_TYPHOON, _TYPHOON_PROMPT) if "typhoon" in model.casefold() else (_PLAIN, _PLAIN_PROMPT)
        url = f"data:{media_type};base64,{base64.b64encode(picture).decode()}"
        parts = [{"type": "text", "text": prompt}, {"type": "image_url", "image_url": {"url": url}}]
        request = {"model": model, "stream": False, **sampling, "messages": [{"role": "user", "content": parts}]}
        for tokens in _TOKENS:
            reply = self._connection.persist("chat/completions", {**request, "max_tokens": tokens}, PAGE_SECONDS)
            if reply.ok:
                if (text := _whole_text(reply.body, tokens)) is not None:
                    return text
            elif tokens == _TOKENS[0]:  # later, it only means that the model has no room for more
                raise self._connection.refusal(reply)
        raise endpoint.Failed("the reply was cut off")


def _whole_text(body: bytes, tokens: int) -> str | None:
    """None if it was cut off. Not every server admits that, so the count and the markup are looked at too."""
    try:
        reply = json.loads(body)
        choice = reply["choices"][0]
        text = endpoint.text_of(choice["message"])
        ending = choice.get("finish_reason")
        used_up = not ending and ((reply.get("usage") or {}).get("completion_tokens") or 0) >= tokens
    except endpoint.MISSHAPEN:
        raise endpoint.Failed("the reply is not a chat completion") from None
    if used_up or ending in endpoint.ENDED_EARLY or text.lower().count("<table") > text.lower().count("</table"):
        return None
    text = text.rpartition("</think>")[2].strip()
    if not text:
        raise endpoint.Failed("the reply is empty")
    return text
