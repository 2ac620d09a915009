"""Fava has no check against other sites' requests. Any page in the user's browser could otherwise read or write."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit

from flask import abort, request


def refuse_foreign(hosts: Collection[str] = ()) -> None:
    """`hosts` are names that the user serves Fava under, besides localhost."""
    name = urlsplit(f"//{request.host}").hostname or ""
    # A name that somebody else controls can be pointed at this machine; a bare address cannot.
    if not (name == "localhost" or name.endswith(".localhost") or name in hosts or _is_address(name)):
        abort(403, "This host name is not allowed. Open Fava as localhost, or list the name in the extension's line.")
    origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site", "none")
    follows_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    if (origin and urlsplit(origin).netloc != request.host) or (
        site not in ("same-origin", "none") and not follows_link
    ):
        abort(403, "Requests from other sites are refused.")


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
