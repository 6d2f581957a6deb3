"""Sample games, and python-chess's view of a PGN, to compare what goes in with what comes out."""

import io
import signal
import subprocess
import sys
import time
import traceback

import chess.pgn

from bench.processes.host import engine_command

HANG_SECONDS = 180
THREAD_END_SECONDS = 30

OPERA = r"""[Event "Opera </script><img src=x onerror=alert(1)>"]
[White "<b>O'Neil & Co"]
[Black "[bold]Müller [/x]"]
[Result "1-0"]
[MyTag "mine"]

{Played in a box.} 1. e4 e5 2. Nf3 d6 3. d4 Bg4?! {Weak <i>already</i> [%clk 0:03:00]}
(3... exd4 4. Nxd4 (4. Qxd4 $1 {also}) 4... Nf6) 4. dxe5 Bxf3 5. Qxf3 dxe5 6. Bc4 Nf6 7. Qb3 Qe7
8. Nc3 c6 9. Bg5 b5 10. Nxb5 cxb5 11. Bxb5+ Nbd7 12. O-O-O Rd8 13. Rxd7 Rxd7 14. Rd1 Qe6
15. Bxd7+ Nxd7 16. Qb8+ $3 Nxb8 17. Rd8# 1-0
"""
SCHOLAR = (
    '[White "A"]\n[Black "B"]\n[Result "1-0"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n'
)
BROKEN = '[Event "broken"]\n\n1. e4   e5 {kept}\n2. Ke3 *\n'


def running_threads():
    """Each by its outermost frame: `threading` lists no bare thread, and ids are used again."""
    return {[*traceback.walk_stack(frame)][-1][0] for frame in sys._current_frames().values()}


def all_end(threads):
    deadline = time.monotonic() + THREAD_END_SECONDS
    while threads & running_threads() and time.monotonic() < deadline:
        time.sleep(0.01)
    return not threads & running_threads()


def result_between(white, black, fen, limits):
    board = chess.Board(fen)
    while not board.is_game_over(claim_draw=True):
        board.push((white if board.turn else black).search(board, limits).move)
    return board.result()


def coachwhip(*arguments, typed="", cwd=None):
    return subprocess.run(
        [*engine_command(), *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        cwd=cwd,
        timeout=HANG_SECONDS,
    )


def start_coachwhip(*arguments):
    """A background job ignores Ctrl-C, and its children would inherit that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return subprocess.Popen(
            [*engine_command(), *map(str, arguments)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
    finally:
        signal.signal(signal.SIGINT, before)


def assert_refused(done, cause):
    assert done.returncode in (1, 2)
    assert len(done.stderr.splitlines()) == 1
    assert cause in done.stderr


def games_in(text):
    stream = io.StringIO(text)
    return list(iter(lambda: chess.pgn.read_game(stream), None))


def comment_of(node):
    """python-chess 2 keeps a list, and version 1 a string."""
    return " ".join(node.comments) if hasattr(node, "comments") else node.comment


def assert_nothing_lost(original, annotated):
    assert not annotated.errors
    assert dict(original.headers).items() <= dict(annotated.headers).items()
    pairs = [(original, annotated)]
    for old, new in pairs:
        assert old.move == new.move
        assert old.nags <= new.nags
        assert " ".join(comment_of(old).split()) in " ".join(comment_of(new).split())
        assert len(old.variations) <= len(new.variations)
        pairs += zip(old.variations, new.variations, strict=False)
