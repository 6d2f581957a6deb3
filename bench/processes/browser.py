"""Drives Chromium or Firefox with a mouse, a keyboard or a finger, by WebDriver BiDi.

That standard is what the system's own Firefox speaks. Playwright needs a patched Firefox for touch,
and Selenium a geckodriver, which Debian lacks.
"""

import base64
import itertools
import json
import os
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from websockets.sync.client import ClientConnection, connect

PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox-esr",)}
PATIENCE_SECONDS, POLL_SECONDS = 20, 0.02
CHROMIUM_FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *(
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-smooth-scrolling",
    ),
]
# Firefox turns off updates and telemetry itself when it is driven.
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "general.smoothScroll": False,
    "dom.w3c_touch_events.enabled": 1,
}
LEFT_PAGE = "was interrupted while the page was loading."  # Firefox, of a socket that was open.
KEYS = {
    **{"Tab": "\ue004", "Enter": "\ue006", "Escape": "\ue00c", "Space": " ", "PageDown": "\ue00f"},
    **{"End": "\ue010", "Home": "\ue011", "Left": "\ue012", "Up": "\ue013", "Right": "\ue014"},
    "Down": "\ue015",
}

Point = tuple[float, float]


class Browser:
    def __init__(self, socket: ClientConnection, capabilities: dict[str, Any]) -> None:
        self.errors: list[str] = []
        """What the pages' scripts have thrown, or logged as errors."""
        self._socket, self._ids = socket, itertools.count()
        self.call("session.new", capabilities={"alwaysMatch": capabilities})
        self.call("session.subscribe", events=["log.entryAdded"])

    def call(self, method: str, **parameters: object) -> Any:
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (message := json.loads(self._socket.recv(PATIENCE_SECONDS))).get("id") != number:
            entry = message.get("params", {})
            if entry.get("level") == "error" and not entry["text"].endswith(LEFT_PAGE):
                self.errors.append(entry["text"])
        if message["type"] == "error":
            raise RuntimeError(f"{method}: {message['message']}")
        return message["result"]

    def new_tab(self) -> "Tab":
        """In a window of its own, since a browser slows a tab that is behind another."""
        return Tab(self, self.call("browsingContext.create", type="window")["context"])


class Tab:
    def __init__(self, browser: Browser, context: str) -> None:
        self.browser, self._context = browser, context

    def open(self, address: str) -> None:
        self._call("browsingContext.navigate", url=address, wait="complete")

    def reload(self) -> None:
        self._call("browsingContext.reload", wait="complete")

    def close(self) -> None:
        self._call("browsingContext.close")

    def resize(self, width: int, height: int) -> None:
        self._call("browsingContext.setViewport", viewport={"width": width, "height": height})

    def save_picture(self, path: Path) -> None:
        path.write_bytes(base64.b64decode(self._call("browsingContext.captureScreenshot")["data"]))

    def run(self, function: str, *arguments: object) -> Any:
        """Calls a JavaScript function. What goes in and comes out is JSON."""
        call = f"({function})(...{json.dumps(arguments)})"
        value = self._evaluate(f"(async () => JSON.stringify((await {call}) ?? null))()")
        return json.loads(value["value"])

    def wait_for(self, function: str, *arguments: object) -> Any:
        """Until the function returns something true, which is then returned."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := self.run(function, *arguments)):
            if time.monotonic() > deadline or self.browser.errors:
                text = self.run("() => document.body.innerText")
                cause = f"{function} {arguments} never held. {self.browser.errors}"
                raise TimeoutError(f"{cause} The page says:\n{text}")
            time.sleep(POLL_SECONDS)
        return value

    def point(self, kind: str, *strokes: Sequence[Point], button: int = 0) -> None:
        """With a "mouse" or a "touch". A stroke goes down at its first point and up at its last."""
        actions: list[dict[str, object]] = []
        for stroke in strokes:
            first, *rest = (
                {"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in stroke
            )
            actions += [first, {"type": "pointerDown", "button": button}, *rest]
            actions.append({"type": "pointerUp", "button": button})
        device = {"type": "pointer", "id": kind, "parameters": {"pointerType": kind}}
        self._call("input.performActions", actions=[device | {"actions": actions}])

    def press(self, *keys: str) -> None:
        """Each is a letter, or a name in KEYS."""
        actions = [
            {"type": kind, "value": KEYS.get(key, key)}
            for key in keys
            for kind in ("keyDown", "keyUp")
        ]
        self._call("input.performActions", actions=[{"type": "key", "id": "k", "actions": actions}])

    def choose_file(self, selector: str, path: Path) -> None:
        element = self._evaluate(f"document.querySelector({json.dumps(selector)})")
        self._call("input.setFiles", element={"sharedId": element["sharedId"]}, files=[str(path)])

    def _evaluate(self, expression: str) -> Any:
        target = {"context": self._context}
        outcome = self.browser.call(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        if outcome["type"] == "exception":
            raise RuntimeError(f"{expression}: {outcome['exceptionDetails']['text']}")
        return outcome["result"]

    def _call(self, method: str, **parameters: object) -> Any:
        return self.browser.call(method, context=self._context, **parameters)


@contextmanager
def started_browser(name: str, programs: Sequence[str]) -> Iterator[Browser]:
    """`programs` are the paths of those that PROGRAMS lists for it."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        launcher = _chromium if name == "chromium" else _firefox
        command, capabilities = launcher(folder, *programs)
        log = stack.enter_context((folder / "log").open("wb"))
        process = stack.enter_context(subprocess.Popen(command, stdout=log, stderr=log))
        stack.callback(process.terminate)
        address = f"ws://127.0.0.1:{_port_in(folder / 'log', process)}/session"
        socket = connect(
            address, max_size=None, max_queue=None, proxy=None, open_timeout=PATIENCE_SECONDS
        )
        browser = Browser(stack.enter_context(socket), capabilities)
        stack.callback(browser.call, "session.end")  # Or Chromium would outlive its driver.
        yield browser


def _chromium(folder: Path, browser: str, driver: str) -> tuple[list[str], dict[str, Any]]:
    flags = [*CHROMIUM_FLAGS, f"--user-data-dir={folder / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # It will not start as root otherwise.
    return [driver, "--port=0"], {"goog:chromeOptions": {"binary": browser, "args": flags}}


def _firefox(folder: Path, browser: str) -> tuple[list[str], dict[str, Any]]:
    pairs = FIREFOX_PREFERENCES.items()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in pairs)
    (folder / "user.js").write_text("".join(lines), encoding="utf-8")
    flags = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", str(folder)]
    return [browser, *flags], {}


def _port_in(log: Path, process: "subprocess.Popen[bytes]") -> int:
    deadline = time.monotonic() + PATIENCE_SECONDS
    pattern = re.compile(rb"(?:successfully on port |BiDi listening on ws://[^:]+:)([0-9]+)\D")
    while not (found := pattern.search(log.read_bytes())):
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"the browser did not start: {log.read_text(errors='replace')}")
        time.sleep(POLL_SECONDS)
    return int(found[1])
