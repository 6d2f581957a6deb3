"""A program written against the first release. It must go on working as it stands."""

import threading
from pathlib import Path

import chess
import pytest

import coachwhip
from coachwhip import CoachwhipError, Control, Engine, Limits, Line, Progress, Result, Score

SETTINGS = {
    **{"hash_mb": 16, "threads": 1, "multipv": 1, "move_overhead_ms": 10, "ponder": False},
    **{"eval_file": "", "own_book": False, "book_file": "", "book_depth": 40},
    **{"book_selection": "weighted", "tablebase_path": "", "syzygy_path": ""},
    **{"syzygy_probe_limit": 7, "syzygy_probe_depth": 1, "syzygy_fifty_move_rule": True},
    **{"skill_level": 20, "limit_strength": False, "elo": 1500},
}
MATE_IN_ONE = "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1"
MATE = chess.Move.from_uci("d1d8")


def test_the_engine_and_its_settings(tmp_path):
    notices = []
    with Engine() as usual, Engine(on_notice=notices.append, **SETTINGS) as engine:
        assert {name: getattr(usual.settings, name) for name in SETTINGS} == SETTINGS
        assert engine.settings == usual.settings
        engine.configure(tablebase_path=Path(tmp_path), hash_mb=2)
        assert engine.settings.tablebase_path == str(tmp_path)
        assert notices
        engine.new_game()
        assert isinstance(engine.evaluate(board=chess.Board()).centipawns, int)
        assert sum(engine.perft(board=chess.Board(), depth=2, control=Control()).values()) == 400
        for bad in (lambda: engine.configure(threads=0), lambda: engine.search(chess.Board(None))):
            with pytest.raises(CoachwhipError) as caught:
                bad()
            assert isinstance(caught.value, ValueError)
    engine.close()
    assert engine.settings.hash_mb == 2
    assert coachwhip.__version__[0].isdigit()


def test_a_search_and_its_reports():
    limits = Limits(
        **{"depth": 3, "nodes": 10**6, "mate": 1, "movetime": 60.0, "moves_to_go": 9},
        **{"white_clock": 600, "black_clock": 600, "white_increment": 1, "black_increment": 1},
        **{"root_moves": [MATE], "infinite": False, "ponder": False},
    )
    reports = []
    with Engine() as engine:
        board = chess.Board(MATE_IN_ONE)
        result = engine.search(
            board=board, limits=limits, on_progress=reports.append, control=Control()
        )
    line = Line((MATE,), Score(None, 1), 1, 1, (1000, 0, 0), "exact")
    effort = {"nodes": result.nodes, "seconds": result.seconds}
    assert result == Result(move=MATE, ponder_move=None, lines=(line,), source="search", **effort)
    assert (str(result.score), result.score.centipawns, result.score.mate) == ("#1", None, 1)
    assert (str(Score(centipawns=-35)), repr(Score(5))) == (
        "-0.35",
        "Score(centipawns=5, mate=None)",
    )
    last = reports[-1]
    assert last == Progress(
        **{"lines": (line,), "depth": 1, "nodes": last.nodes, "seconds": last.seconds},
        **{"hashfull": last.hashfull, "tablebase_hits": 0},
        **{"current_move": None, "current_move_number": 0},
    )
    assert last.nodes_per_second > 0


@pytest.mark.parametrize(
    ("limits", "ending"), [(Limits(infinite=True), "stop"), (Limits(ponder=True), "ponderhit")]
)
def test_a_control(limits, ending):
    control = Control()
    threading.Timer(0.02, getattr(control, ending)).start()
    with Engine() as engine:
        assert engine.search(chess.Board(MATE_IN_ONE), limits, None, control).move == MATE
