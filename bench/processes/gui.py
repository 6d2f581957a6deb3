"""Starts `coachwhip gui`, and talks to it as its page does."""

import itertools
import json
import subprocess
import time
import urllib.error
import urllib.request
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

from bench.processes.host import HANG_SECONDS, engine_command

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class PageError(Exception):
    """What the page would show as a message."""


class GuiServer:
    """It works in `folder`, and keeps its data in a folder there."""

    def __init__(self, folder: Path, *arguments: object) -> None:
        command = [*engine_command(), "gui", "--no-browser", "--data", "data", *map(str, arguments)]
        self.folder, self._log = folder, folder / "gui.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=folder, stdout=subprocess.PIPE, stderr=log, text=True
            )
        assert self.process.stdout
        with self.process.stdout:
            self.address = self.process.stdout.readline().strip()
        if not self.address:
            raise RuntimeError(f"the server did not start: {self.errors}")

    @property
    def errors(self) -> str:
        return self._log.read_text(errors="replace")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    @contextmanager
    def tab(self) -> Iterator["Caller"]:
        address = self.address.replace("http", "ws", 1) + "socket"
        with connect(
            address, max_size=None, max_queue=None, proxy=None, open_timeout=HANG_SECONDS
        ) as socket:
            caller = Caller(socket)
            caller.call("hello")
            yield caller

    def page(self) -> str:
        with _DIRECT.open(self.address, timeout=HANG_SECONDS) as response:
            return str(response.read().decode())

    def upload(self, content: bytes) -> Any:
        try:
            with _DIRECT.open(self.address + "games", content, HANG_SECONDS) as response:
                return json.load(response)
        except urllib.error.HTTPError as refusal:
            with refusal:
                raise PageError(json.load(refusal)["error"]) from None


class Caller:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self._ids = socket, itertools.count(1)
        self._events: deque[dict[str, Any]] = deque()

    def send(self, name: str, *arguments: object) -> int:
        number = next(self._ids)
        self.socket.send(json.dumps([number, name, arguments]))
        return number

    def call(self, name: str, *arguments: object) -> Any:
        number = self.send(name, *arguments)
        while (message := json.loads(self.socket.recv(HANG_SECONDS))).get("id") != number:
            self._events.append(message)
        if "error" in message:
            raise PageError(message["error"])
        return message["result"]

    def forget_events(self) -> None:
        self._events.clear()

    def event(self, name: str, is_wanted: Callable[[Any], object] = lambda _: True) -> Any:
        """The next of that name that is wanted. All before it are dropped."""
        deadline = time.monotonic() + HANG_SECONDS
        while True:
            if not self._events:
                self._events.append(json.loads(self.socket.recv(deadline - time.monotonic())))
            message = self._events.popleft()
            if message.get("event") == name and is_wanted(message["data"]):
                return message["data"]


@contextmanager
def started_gui(folder: Path, *arguments: object) -> Iterator[GuiServer]:
    server = GuiServer(folder, *arguments)
    try:
        yield server
    finally:
        server.kill()
