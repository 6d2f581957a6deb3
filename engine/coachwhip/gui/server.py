"""The web server. Its three addresses are behind the secret: the page, its socket and uploads."""

import base64
import hashlib
import re
import secrets
import socket
import sys
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.websockets import WebSocket
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from coachwhip.errors import CoachwhipError, SettingError
from coachwhip.gui.guard import LOOPBACK, Guard
from coachwhip.gui.imports import MAX_BYTES, TOO_LARGE, import_file
from coachwhip.gui.services import Services
from coachwhip.gui.tabs import Tab
from coachwhip.review.page_parts import assembled_page

WEB_FOLDER = Path(__file__).with_name("web")
MAX_MESSAGE_BYTES = 1 << 20
BAD_REQUEST, LENGTH_REQUIRED, CONTENT_TOO_LARGE = 400, 411, 413
SWITCH_SECONDS = 0.0002
"""How long a thread may keep Python's lock from another. A search takes it back dozens of times
before its first line, and at the usual 5 ms a review in the background would be felt."""


class Server:
    def __init__(self, port: int) -> None:
        """It listens from now on. Port 0 takes a free one."""
        try:
            self._listener = socket.create_server((LOOPBACK, port))
        except OSError as error:
            cause = f"cannot listen on port {port}: {(error.strerror or '').partition(' (')[0]}"
            raise SettingError(f"{cause}; --port 0 takes a free one") from error
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._port, self._secret = self._listener.getsockname()[1], secrets.token_urlsafe(18)
        self.address = f"http://{LOOPBACK}:{self._port}/{self._secret}/"

    def serve(self, services: Services) -> None:
        """Until Ctrl-C."""
        app = Starlette(routes=[Mount(f"/{self._secret}", routes=_routes(services))])
        config = uvicorn.Config(
            Guard(app, self._port, self._secret),
            # Named, so that the executable finds them and leaves the other choices out.
            http=H11Protocol,
            ws=WebSocketsSansIOProtocol,
            loop="none",
            lifespan="off",
            ws_max_size=MAX_MESSAGE_BYTES,
            ws_per_message_deflate=False,
            proxy_headers=False,
            log_config=None,
            log_level="error",
            timeout_graceful_shutdown=5,
        )
        sys.setswitchinterval(SWITCH_SECONDS)
        uvicorn.Server(config).run([self._listener])


def live_page() -> str:
    return assembled_page(WEB_FOLDER / "index.html", WEB_FOLDER / "main.js", WEB_FOLDER / "gui.css")


def _routes(services: Services) -> list[Route | WebSocketRoute]:
    page = live_page()
    headers = _headers_for(page)

    async def show_page(_request: Request) -> Response:
        return HTMLResponse(page, headers=headers)

    async def talk(socket: WebSocket) -> None:
        await Tab(socket, services).serve()

    async def upload(request: Request) -> Response:
        if (
            not (length := request.headers.get("content-length"))
            or "transfer-encoding" in request.headers
        ):
            return JSONResponse({"error": "its length is not given"}, LENGTH_REQUIRED)
        if int(length) > MAX_BYTES:
            return JSONResponse({"error": TOO_LARGE}, CONTENT_TOO_LARGE, {"connection": "close"})
        try:
            return await run_in_threadpool(_import, services, await request.body())
        except ClientDisconnect:
            return Response(status_code=BAD_REQUEST)

    return [
        Route("/", show_page),
        WebSocketRoute("/socket", talk),
        Route("/games", upload, methods=["POST"]),
    ]


def _import(services: Services, content: bytes) -> Response:
    with TemporaryDirectory(prefix="coachwhip-") as scratch:
        path = Path(scratch, "upload")
        path.write_bytes(content)
        try:
            done = import_file(services.library, path)
        except CoachwhipError as error:
            return JSONResponse({"error": str(error).replace(str(path), "the file")}, BAD_REQUEST)
    done.remarks = [remark.replace(str(path), "the file") for remark in done.remarks]
    services.announce("library", {})
    services.reviews.wake()
    return JSONResponse(asdict(done))


def _headers_for(page: str) -> dict[str, str]:
    """The page may run its one script and talk to us. Its address is told to nobody."""
    script = re.split("</?script[^>]*>", page)[1]
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline';"
        " img-src data:; connect-src 'self'; base-uri 'none'; form-action 'none';"
        " frame-ancestors 'none'"
    )
    return {
        "content-security-policy": policy,
        "referrer-policy": "same-origin",
        "cache-control": "no-store",
    }
