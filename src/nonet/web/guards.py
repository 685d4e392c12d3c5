"""Keeps other sites and other host names away from the server."""

from __future__ import annotations

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # After an upgrade, old scripts must not talk to the new server.
}


class Guarded:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        reason = _refusal(Headers(scope=scope))
        await (PlainTextResponse(reason, 403) if reason else self._app)(scope, receive, send_with_headers)


def _refusal(headers: Headers) -> str | None:
    # Another site can point its own name at this machine, and the browser then takes us for that site.
    # Any port will do, since a tunnel may change it.
    host = headers.get("host", "")
    if not re.fullmatch(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", host):
        return "nonet answers only as 127.0.0.1 or localhost"
    is_own_origin = headers.get("origin") in (None, f"http://{host}")
    if not is_own_origin or headers.get("sec-fetch-site") not in (None, "same-origin", "none"):
        return "nonet answers only its own page; type or paste its address into the address bar"
    return None
