"""Which server, model and key the bookkeeper uses."""

import contextlib
import os
from typing import NamedTuple

from oled_bean import endpoint
from oled_bean.config import Config
from oled_bean.errors import NotReady

OPENAI = "https://api.openai.com/v1"
SERVICE = endpoint.Service(
    "model", "--llm-api-key", "check the server, and --llm-base-url and --llm-model in `oled config`"
)
_SET_UP = (
    "run `oled config --llm-base-url URL --llm-model ID`, adding `--llm-api-key KEY` if the server wants one;"
    " for OpenAI, leave the URL out"
)


class Settings(NamedTuple):
    base_url: str
    model: str
    api_key: str

    def connected(self) -> contextlib.AbstractContextManager[endpoint.Connection]:
        # A proxy can read nothing of HTTPS, and may be the only way out.
        is_secure = self.base_url.startswith("https://")
        return endpoint.connected(SERVICE, self.base_url, self.api_key, proxied=is_secure)


def settings_of(config: Config, model: str | None = None) -> Settings:
    """A key in the environment turns nothing on: somebody has to name a model."""
    model = model or config.text("llmModel")
    if not model:
        raise NotReady("the bookkeeper is off, since no model is set", _SET_UP)
    inherited = _bare(os.environ.get("OPENAI_BASE_URL", ""))
    base_url = _bare(config.text("llmBaseUrl")) or inherited or OPENAI
    key = config.text("llmApiKey")
    if not key and base_url in (inherited, OPENAI):
        key = os.environ.get("OPENAI_API_KEY", "")
    if base_url == OPENAI and not key.strip():
        raise NotReady("the bookkeeper has neither a server of its own nor a key for OpenAI", _SET_UP)
    return Settings(base_url, model, key)


def _bare(url: str) -> str:
    return url.strip().rstrip("/")
