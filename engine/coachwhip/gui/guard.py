"""Lets through only the requests of our own page.

Any site that the user visits can send requests to this machine, and can even give its own name
this machine's address. It cannot know the secret, nor choose the `Host` and `Origin` headers.
"""

from hmac import compare_digest

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOOPBACK = "127.0.0.1"
FORBIDDEN = 403


class Guard:
    def __init__(self, app: ASGIApp, port: int, secret: str) -> None:
        self._app, self._secret = app, secret.encode()
        suffix = "" if port == 80 else f":{port}"
        self._hosts = {LOOPBACK + suffix, "localhost" + suffix}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not (cause := self._objection(scope)):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse(f"Refused: {cause}.\n", FORBIDDEN)(scope, receive, send)

    def _objection(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        if (host := headers.get("host")) not in self._hosts:
            return "the Host header names another machine"
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return "the Origin header names another site"
        given = scope["raw_path"].removeprefix(b"/").partition(b"/")[0]
        if not compare_digest(given, self._secret):
            return "open the whole address that `coachwhip gui` printed, which is new at each start"
        return None
