"""One tab's WebSocket.

The page sends `[id, call, arguments]`, and gets `{id, result}` or `{id, error}`. At any time it may
also get `{event, data}`.
"""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, get_args

from starlette.websockets import WebSocket, WebSocketDisconnect

from coachwhip.gui.calls import LANES, Calls, Lane
from coachwhip.gui.faults import message_for
from coachwhip.gui.services import Services
from coachwhip.review.page_records import Record


class Tab:
    def __init__(self, socket: WebSocket, services: Services) -> None:
        self._socket, self._calls = socket, Calls(services, self)
        self._loop = asyncio.get_running_loop()
        self._outbox: asyncio.Queue[str] = asyncio.Queue()
        self._lanes = {lane: ThreadPoolExecutor(1) for lane in get_args(Lane)}
        self._has_gone = False

    async def serve(self) -> None:
        await self._socket.accept()
        sender = asyncio.create_task(self._send_all())
        try:
            async for text in self._socket.iter_text():
                self._receive(text)
        finally:
            self._has_gone = True
            sender.cancel()
            await asyncio.to_thread(self._close)

    def tell(self, event: str, data: Record) -> None:
        """From any thread."""
        self._send({"event": event, "data": data})

    def _receive(self, text: str) -> None:
        with suppress(ValueError, RecursionError):
            match json.loads(text):
                case [int(number), str(name), list(arguments)] if name in LANES:
                    self._lanes[LANES[name]].submit(self._answer, number, name, arguments)
                    return
        self.tell("notice", {"text": "the page sent a message that Coachwhip does not know"})

    def _answer(self, number: int, name: str, arguments: list[Any]) -> None:
        try:
            self._send({"id": number, "result": getattr(self._calls, name)(*arguments)})
        except Exception as error:
            if not self._has_gone:  # A question fails if its searches are cut short.
                self._send({"id": number, "error": message_for(error)})

    def _send(self, message: Record) -> None:
        if not self._has_gone:
            text = json.dumps(message, separators=(",", ":"))
            self._loop.call_soon_threadsafe(self._outbox.put_nowait, text)

    async def _send_all(self) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # The tab has just gone.
            while True:
                await self._socket.send_text(await self._outbox.get())

    def _close(self) -> None:
        """Moves and answers that are still waiting are stored. All else is dropped."""
        for name, lane in self._lanes.items():
            lane.shutdown(wait=False, cancel_futures=name != "store")
        self._calls.stop_searching()
        for name in ("board", "store"):
            self._lanes[name].shutdown()
        self._calls.close()
