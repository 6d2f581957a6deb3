"""Games through a pipe that stays open, so that each move can answer the engine's."""

import json
import os
import subprocess
from contextlib import contextmanager

import chess
import pytest

from bench.processes.host import engine_command
from coachwhip import Engine, Limits
from tests.play.support import GIVEN_AWAY
from tests.support import HANG_SECONDS, SCHOLAR, coachwhip, games_in

LONGEST_GAME = 150


@contextmanager
def sitting_in(folder, *arguments):
    command = [*engine_command(), "play", "--json", *map(str, arguments)]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def position_after(process, line):
    """None if the game has ended instead."""
    process.stdin.write(f"{line}\nfen\n")
    process.stdin.flush()
    return next((chess.Board(said) for said in process.stderr if said.count("/") == 7), None)


def play_well(process, moves):
    with Engine() as engine:
        board = position_after(process, "")
        for _ in range(moves):
            move = engine.search(board, Limits(nodes=5000)).move
            if not (board := position_after(process, move.uci())):
                break
    return board


def test_a_game_on_the_clock_is_killed_resumed_played_to_mate_and_reviewed(tmp_path):
    path = tmp_path / "coachwhip-games.pgn"
    terms = ["--skill", 0, "--colour", "black", "--name", 'Zoë "Z"', "--clock", "10+2"]
    with sitting_in(tmp_path, *terms) as process:
        before_the_kill = play_well(process, 3)
    (unfinished,) = games_in(path.read_text(encoding="utf-8"))
    assert unfinished.end().board() == before_the_kill
    with path.open("a") as stream:
        stream.write(SCHOLAR)

    with sitting_in(tmp_path, "--resume", "--review") as process:
        assert play_well(process, LONGEST_GAME) is None
        report = json.loads(process.stdout.read())
    game, later = games_in(path.read_text(encoding="utf-8"))
    assert game.end().board().is_checkmate()
    assert (report["result"], report["reason"]) == ("0-1", "White is checkmated")
    assert [move.uci() for move in game.mainline_moves()] == report["moves"]
    assert (game.headers["White"], later.headers["White"]) == ("Coachwhip (level 0)", "A")
    assert game.headers["Black"] == unfinished.headers["Black"]
    assert game.headers["TimeControl"] == "600+2"
    clocks = [node.clock() for node in game.mainline()]
    assert clocks[:7] == [node.clock() for node in unfinished.mainline()]
    assert all(
        300 < now <= was + 2.01 for was, now in zip([600, 600, *clocks], clocks, strict=False)
    )

    page = tmp_path / report["review"]
    (reviewed,) = games_in(page.with_suffix(".pgn").read_text(encoding="utf-8"))
    assert page.is_file()
    assert reviewed.next().eval() is not None


@pytest.mark.parametrize(("flags", "reason"), [(["--resigns", "yes"], "Black resigns"), ([], None)])
def test_the_engine_resigns_to_a_pipe_only_if_asked(tmp_path, flags, reason):
    (tmp_path / "lost.pgn").write_text(f'[White "Al"]\n[Black "Coachwhip"]\n\n{GIVEN_AWAY} *\n')
    done = coachwhip("play", "--json", "--depth", 4, "--resume", "lost.pgn", *flags, cwd=tmp_path)
    assert json.loads(done.stdout)["reason"] == reason


@pytest.mark.skipif("sys.platform == 'win32'", reason="it notices only when a line comes")
def test_the_flag_falls_while_nothing_is_typed(tmp_path):
    with sitting_in(tmp_path, "--clock", "0.005") as process:
        report = json.loads(process.stdout.read())
    assert (report["result"], report["clocks"]) == ("0-1", {"white": 0, "black": 0.3})
    (game,) = games_in((tmp_path / report["output"]).read_text())
    assert game.headers["Termination"] == "time forfeit"


@pytest.mark.skipif("sys.platform == 'win32'", reason="it has no pseudo-terminals")
@pytest.mark.parametrize(
    ("flags", "answer", "pages"), [(["--review"], b"", 1), ([], b"y\n", 1), ([], b"No\n", 0)]
)
def test_at_a_terminal_a_review_is_offered_unless_it_was_asked_for(tmp_path, flags, answer, pages):
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"e4\nresign\n" + answer)
    command = [*engine_command(), "play", "--depth", "1", *flags]
    done = subprocess.run(
        command, stdin=terminal, capture_output=True, text=True, cwd=tmp_path, timeout=HANG_SECONDS
    )
    os.close(keyboard)
    os.close(terminal)
    assert done.stdout.count("Review the game?") == (not flags)
    assert len(list(tmp_path.glob("*.html"))) == pages


def test_the_tutor_gives_the_reason_and_the_move_is_taken_back_or_stands(tmp_path):
    fen = "rnbqkbnr/pppp1ppp/8/4p3/8/5P2/PPPPP1PP/RNBQKBNR w KQkq - 0 2"
    typed = "g4\nperhaps\nyes\ndraw\ng4\nno\n"
    done = coachwhip(
        "play", "--json", "--tutor", "--depth", 4, "--fen", fen, typed=typed, cwd=tmp_path
    )
    assert done.stderr.count("Tutor: that is a blunder. g4 allows mate in 1 with Qh4#.") == 2
    assert "Answer yes" in done.stderr
    assert "declines the draw" in done.stderr
    assert "Opening: Barnes Opening: Fool's Mate (A00)" in done.stderr
    report = json.loads(done.stdout)
    assert (report["moves"], report["opening"]["eco"]) == (["g2g4", "d8h4"], "A00")
