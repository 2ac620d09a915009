"""Talking to an OpenAI-compatible server: limits on size and time, retries, and errors that never show the key."""

import contextlib
import json
import re
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from oled_bean.errors import NotReady

if TYPE_CHECKING:
    import httpx

PROBE_SECONDS = 5.0
PAUSES = (1.0, 4.0)  # before the second attempt, and the third
LONGEST_PAUSE = 60.0  # that a Retry-After header may ask for
ENDED_EARLY = ("length", "max_tokens", "content_filter", "error", "abort")
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, RecursionError)  # from reading a reply's JSON
_LARGEST_REPLY = 16 * 2**20


class Service(NamedTuple):
    """How errors speak of a server."""

    name: str
    key_flag: str
    hint: str


class Reply(NamedTuple):
    status: int
    body: bytes
    retry_after: str

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300


class Failed(Exception):
    """This request got no usable answer. Another may."""

    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status  # of the server's last answer, if that was an error
        self.is_outage = False  # every attempt failed before the model said anything


@contextlib.contextmanager
def connected(service: Service, base_url: str, api_key: str, *, proxied: bool = False) -> Iterator[Connection]:
    """Unless `proxied`, the environment's proxy is ignored: text meant for this machine would leave it."""
    import httpx

    if not re.fullmatch(r"[!-~]*", key := api_key.strip()):
        problem = f"the {service.name} key holds a space or a letter that no key has"
        raise NotReady(problem, f"set it with `oled config {service.key_flag}`")
    with httpx.Client(headers={"Authorization": f"Bearer {key}"} if key else {}, trust_env=proxied) as client:
        yield Connection(client, service, base_url, key)


class Connection:
    def __init__(self, client: httpx.Client, service: Service, base_url: str, key: str) -> None:
        self._client, self._service, self._base_url, self._key = client, service, base_url.rstrip("/"), key
        self.name = f"the {service.name} endpoint " + re.sub(r"//[^/]*@", "//", base_url)

    def models(self) -> list[str]:
        """Raises NotReady if the server does not list them."""
        try:
            reply = self.send("models", None, PROBE_SECONDS)
            if not reply.ok:
                raise self.refusal(reply)
            return [str(item["id"]) for item in json.loads(reply.body)["data"]]
        except (Failed, *MISSHAPEN):
            raise NotReady(f"{self.name} gives no list of models", "check the URL, which mostly ends in /v1") from None

    def persist(self, path: str, request: dict[str, Any], seconds: float) -> Reply:
        """Send until the trouble passes. An error that would only come again is returned as the reply."""
        pauses = iter(PAUSES)
        while True:
            asked = 0.0
            try:
                reply = self.send(path, request, seconds)
                if reply.status not in (408, 429) and reply.status < 500:
                    return reply
                failure, asked = Failed(self.refusal(reply).message, reply.status), _delay(reply.retry_after)
            except Failed as error:
                failure = error
            if asked > LONGEST_PAUSE:  # to come back sooner than asked would only be refused again
                failure = Failed(f"{failure}; it asks for a wait of {asked:.0f} seconds", failure.status)
            if asked > LONGEST_PAUSE or (pause := next(pauses, None)) is None:
                failure.is_outage = True
                raise failure
            time.sleep(max(pause, asked))

    def send(self, path: str, request: dict[str, Any] | None, seconds: float) -> Reply:
        import httpx

        url, deadline = f"{self._base_url}/{path}", time.monotonic() + seconds
        timeout = httpx.Timeout(seconds, connect=PROBE_SECONDS)
        body = bytearray()
        try:
            with self._client.stream("POST" if request else "GET", url, json=request, timeout=timeout) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > _LARGEST_REPLY or time.monotonic() > deadline:
                        raise Failed("the reply never ends")
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.InvalidURL, httpx.UnsupportedProtocol) as error:
            raise NotReady(f"cannot reach {self.name}: {error}", self._service.hint) from None
        except httpx.TimeoutException:
            raise Failed(f"no reply came in {seconds:g} seconds") from None
        except httpx.HTTPError:
            raise Failed("the connection broke during the reply") from None
        return Reply(response.status_code, bytes(body), response.headers.get("retry-after", ""))

    def refusal(self, reply: Reply) -> NotReady:
        said = reply.body[:2000].decode(errors="replace")
        said = " ".join((said.replace(self._key, "…") if self._key else said).split())[:200]
        wants_key = reply.status in (401, 403)
        hint = f"set its key with `oled config {self._service.key_flag} KEY`" if wants_key else self._service.hint
        return NotReady(f"{self.name} answered {reply.status}" + (said and f": {said}"), hint)


def text_of(message: dict[str, Any]) -> str:
    """A chat message's content, which may come in parts."""
    content = message.get("content") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def _delay(retry_after: str) -> float:
    """The header holds seconds or a date."""
    from email.utils import parsedate_to_datetime

    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", retry_after):
        return float(retry_after)
    try:
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    except ValueError:
        return 0
