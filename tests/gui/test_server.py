"""The command, and what its server lets through."""

import gzip
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from bench.processes.gui import PageError
from bench.processes.host import HANG_SECONDS
from coachwhip.gui.imports import MAX_BYTES
from tests.support import BROKEN, OPERA, SCHOLAR, assert_refused, coachwhip, start_coachwhip
from tests.uci.helpers import needs_proc


def respond(server, path="", method="GET", **headers):
    """`path` follows the secret, unless it starts with a slash. No body is sent."""
    address = urlsplit(server.address)
    with closing(HTTPConnection(address.netloc, timeout=HANG_SECONDS)) as connection:
        target = path if path.startswith("/") else address.path + path
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, target, headers=named)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers


def test_the_page_is_one_response_that_may_fetch_nothing_from_elsewhere(server):
    status, text, headers = respond(server)
    assert status == 200 and "Play Coachwhip" in text
    assert "default-src 'none'; script-src 'sha256-" in headers["content-security-policy"]
    assert "connect-src 'self'" in headers["content-security-policy"]


@needs_proc
def test_it_listens_on_loopback_alone(server):
    port = f"{urlsplit(server.address).port:04X}"
    with open("/proc/net/tcp") as table:  # noqa: PTH123
        rows = [line.split() for line in table]
    assert [row[1] for row in rows if row[1].endswith(port) and row[3] == "0A"] == [
        f"0100007F:{port}"
    ]


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"path": "/"}, "whole address"),
        ({"path": "/wrong/"}, "whole address"),
        ({"path": "/%C3%A9/games", "method": "POST"}, "whole address"),
        ({"Host": "chess.example"}, "Host"),
        ({"Host": "127.0.0.1"}, "Host"),
        ({"Origin": "http://chess.example"}, "Origin"),
        ({"Origin": "null", "path": "games", "method": "POST"}, "Origin"),
    ],
)
def test_a_request_without_the_secret_or_from_elsewhere_is_refused(server, request_, cause):
    status, text, _ = respond(server, **request_)
    assert status == 403 and cause in text
    assert urlsplit(server.address).path not in text


def test_the_socket_is_guarded_too(server):
    address = urlsplit(server.address)
    for path, origin in [("/", None), (address.path, "http://chess.example")]:
        with pytest.raises(InvalidStatus, match="403"):
            connect(f"ws://{address.netloc}{path}socket", origin=origin, proxy=None)


@pytest.mark.parametrize("path", ["main.js", "../data/practice.sqlite3", "..%2Fgui.log"])
def test_no_address_names_a_file(server, path):
    assert respond(server, path)[0] == 404


def test_a_pasted_path_is_not_read(server):
    (server.folder / "private.pgn").write_text(SCHOLAR)
    with pytest.raises(PageError, match="no game of PGN, and no FEN"):
        server.upload(b"private.pgn")


def test_too_large_an_upload_is_refused_before_any_of_it_is_sent(server):
    status, text, _ = respond(server, "games", "POST", Content_Length=str(MAX_BYTES + 1))
    assert status == 413 and "16 MB" in text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no game of PGN, and no FEN"),
        (BROKEN.encode(), "'2. Ke3' cannot be played"),
        (b"8/8/8/8/8/8/8/K7 w - - 0 1", "king"),
        (b"4k3/8/8/8/8/8/4K3 w - - 0 1", "ranks"),
        (2 * b"4k3/8/8/8/8/8/8/4K3 w - - 0 1\n\n", "one position at a time"),
        (b'[Variant "Atomic"]\n\n1. e4 *', "not chess"),
        (b"1. e4 *\n\n" * 10_001, "10,001 games"),
        (gzip.compress((b"1. e4 {" + b"a" * (1 << 20) + b"} *\n\n") * 17), "16 MB"),
    ],
    ids=range(8),
)
def test_a_bad_upload_is_refused_with_its_cause_and_adds_nothing(server, tab, content, cause):
    before = tab.call("games")
    with pytest.raises(PageError, match=cause):
        server.upload(content)
    assert tab.call("games") == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved_and_a_broken_game_is_named(server, tab, encoding):
    done = server.upload(f"{BROKEN}\n{OPERA}".replace("\n", "\r\n").encode(encoding))
    assert any("game 1 could not be read" in remark for remark in done["remarks"])
    assert tab.call("open_game", *done["numbers"])["tags"]["Black"] == "[bold]Müller [/x]"


@pytest.mark.parametrize("message", ["", "{", "[1, 2]", '[1, "close", []]', "[" * 100_000], ids=len)
def test_a_message_that_is_no_call_gets_a_notice_and_the_tab_goes_on(tab, message):
    tab.socket.send(message)
    assert "does not know" in tab.event("notice")["text"]
    assert tab.call("new_board")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script and a signal")
def test_it_opens_the_browser_on_the_given_game_and_ends_at_ctrl_c(tmp_path, monkeypatch):
    browser, opened = tmp_path / "browser", tmp_path / "opened"
    os.mkfifo(opened)
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}\n')
    browser.chmod(0o700)
    (tmp_path / "game.pgn").write_text(SCHOLAR)
    monkeypatch.setenv("BROWSER", str(browser))
    with start_coachwhip("gui", tmp_path / "game.pgn", "--data", tmp_path / "data") as process:
        try:
            address = process.stdout.readline().strip()
            assert opened.read_text().strip() == address
            with connect(address.replace("http", "ws") + "socket", proxy=None) as tab:
                tab.send('[1, "hello", []]')
                assert '"firstScreen":"analyse/1"' in tab.recv(HANG_SECONDS)
                tab.send('[2, "look", [["startpos", false, []], 1]]')
                tab.recv(HANG_SECONDS)
                process.send_signal(signal.SIGINT)
                assert process.wait(HANG_SECONDS) == 130
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()


def test_what_cannot_be_started_is_refused_in_one_line(tmp_path):
    def start(*arguments):
        return coachwhip("gui", "--no-browser", "--data", tmp_path, *arguments, cwd=tmp_path)

    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_refused(start("--port", taken.getsockname()[1]), "cannot listen on port")
    assert_refused(start("missing.pgn"), "missing.pgn")
    assert_refused(start("--option", "UCI_Elo=900"), "takes only")


def test_the_engine_starts_without_the_server():
    command = [sys.executable, "-X", "importtime", "-m", "coachwhip", "uci", "isready", "quit"]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "coachwhip.uci" in imported
    for name in ("coachwhip.gui", "starlette", "uvicorn", "websockets", "fsrs", "sqlite3"):
        assert name not in imported
