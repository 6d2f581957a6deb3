"""`coachwhip analyse` as a player uses it. Any network judges these games alike."""

import json
import os
import signal

import chess
import pytest

from tests.reference import reference_path
from tests.support import SCHOLAR, assert_refused, coachwhip, games_in, start_coachwhip

QUICK = ("--nodes", 1500)
HUNG_QUEEN = r"""[White "B"]
[Black "The \"C\" <x>"]
[TimeControl "60"]
[Result "1-0"]

1. e4 e5 2. Nf3 Qg5 {[%clk 0:00:03]} 3. Nxg5 1-0
"""
MISSED_MATE = '[Black "B"]\n[FEN "r5k1/5ppp/8/8/8/8/1R3PPP/6K1 b - - 0 1"]\n\n1... Kf8 *\n'
REPEATED = '[FEN "7k/8/8/8/8/8/1R6/K5R1 w - - 0 1"]\n\n' + "1. Rg3 Kh7 Rg1 Kh8 Rg3 Kh7 Rg1 Kh8 *\n"
SHUFFLED = "qbnrbknr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq -"
MATE_IN_TWO = "7k/8/8/8/8/8/R7/1R4K1 w - - 0 1"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    games = "\n".join([SCHOLAR, HUNG_QUEEN, MISSED_MATE, REPEATED])
    flags = ["-o", "out.pgn", "--html", "--player", "b", "--puzzles", "puzzles.pgn", "--json"]
    done = coachwhip("analyse", "-", *QUICK, *flags, typed=games, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder, json.loads(done.stdout)


def test_a_hung_queen_is_a_blunder_with_its_reason_and_the_game_has_a_summary(run):
    game = run[1]["games"][1]
    slip = next(slip for slip in game["slips"] if slip["move"] == "2... Qg5")
    assert (slip["kind"], slip["motifs"], slip["seconds_left"]) == ("blunder", ["hangingPiece"], 3)
    assert slip["reason"].startswith("Qg5 leaves the queen hanging to Nxg5")
    assert slip["refutation"].startswith("3. Nxg5")
    assert game["accuracy"]["black"] < 70 < game["accuracy"]["white"]
    assert (game["opening"]["eco"], game["opening"]["left_at"]["move"]) == ("C40", "2... Qg5")
    assert game["turning_point"] == game["time_trouble"]["black"]["from"]
    assert game["time_trouble"]["white"] is None


def test_a_game_that_ends_by_repetition_ends_with_the_draws_score(run):
    last = games_in((run[0] / "out.pgn").read_text(encoding="utf-8"))[3].end()
    assert last.board().is_repetition()
    assert last.eval().white().score() == 0


def test_a_players_report_counts_only_that_players_games_and_moves(run):
    report = run[1]["player"]
    white, black = (report["colours"][side] for side in ("white", "black"))
    assert (white["games"], white["wins"], white["blunders"]) == (1, 1, 0)
    assert (black["games"], black["losses"], black["blunders"]) == (2, 1, 2)
    assert {"allowing mate", "missing mate"} <= {habit["name"] for habit in report["habits"]}
    assert f"{(run[0] / 'out.html').as_uri()}#1/6/black" in [m["link"] for m in report["costliest"]]


def test_puzzles_are_the_mistakes_with_one_answer(run):
    """The scholar's mate has several defences, and the queen was not this player's."""
    (puzzle,) = games_in((run[0] / "puzzles.pgn").read_text(encoding="utf-8"))
    assert not puzzle.errors
    assert [node.san() for node in puzzle.variations] == ["Ra1+", "Kf8"]
    assert puzzle.end().board().is_checkmate()


def test_standard_input_goes_to_standard_output_and_the_summary_aside(tmp_path):
    done = coachwhip("analyse", "-", *QUICK, "--player", "c x", typed=HUNG_QUEEN, cwd=tmp_path)
    (game,) = games_in(done.stdout)
    assert game.end().eval() is not None
    assert "2... Qg5??" in done.stderr
    assert "1  leaving a piece hanging, as in game 1, 2... Qg5" in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["games.pgn", "--player", "Tal"], "the players are 'A' (1), 'B' (1)"),
        (["games.pgn", "--puzzles", "games.pgn", "--force"], "is an input"),
        (["games.pgn", "--puzzles", "mine.pgn"], "--force"),
        (["games.pgn", "--puzzles", "games.annotated.pgn"], "another output"),
        (["games.pgn", "--mate", "2"], "only for a position"),
        (["-"], "no games in standard input"),
        (["startpos", "--player", "A"], "only for games"),
        (["startpos", "--searchmoves", "e5"], "not a legal move"),
        (["startpos", "--infinite", "--depth", "3"], "no other limit"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(tmp_path, arguments, cause):
    for name in ("games.pgn", "mine.pgn"):
        (tmp_path / name).write_text(SCHOLAR)
    assert_refused(coachwhip("analyse", *arguments, cwd=tmp_path), cause)
    assert [path.read_text() for path in tmp_path.iterdir()] == [SCHOLAR] * 2


def test_a_run_that_the_release_began_with_its_default_limit_resumes(tmp_path):
    limits = "Limits(depth=None, nodes=None, mate=None, movetime=0.25, white_clock=None)"
    heading = {"version": 1, "settings": f"1.0.0 {limits} [('move_overhead_ms', 0)]"}
    findings = [[25, None, 55, 9, "e2e4"], [-777, None, 0, 9, "e7e5"]]
    records = [heading, {"text": "1. a3 *", "number": 1, "findings": findings}]
    (tmp_path / "games.pgn").write_text("1. a3 *\n")
    journal = tmp_path / ".games.annotated.pgn.progress"
    journal.write_text("".join(json.dumps(record) + "\n" for record in records))
    done = coachwhip("analyse", "games.pgn", "--html", "--puzzles", "p.pgn", cwd=tmp_path)
    assert "resuming after game 1" in done.stderr
    assert "[%eval -7.77,9]" in (tmp_path / "games.annotated.pgn").read_text()


def lines_for(*arguments):
    return json.loads(coachwhip("analyse", *arguments, "--json").stdout)["lines"]


def test_only_the_moves_asked_for_are_searched():
    lines = lines_for("startpos", "--depth", 3, "--searchmoves", "a3", "g1h3")
    assert {line["moves"][0] for line in lines} == {"a2a3", "g1h3"}


def test_a_search_for_mate_ends_with_the_mate_or_says_that_it_found_none():
    assert lines_for(MATE_IN_TWO, "--mate", 2)[0]["score"]["mate"] == 2
    for limits, verdict in [
        (["--mate", 2], "there is no mate in 2"),
        (["--mate", 9, "--depth", 2], "no mate in 9 was found within the limit"),
    ]:
        assert coachwhip("analyse", "startpos", *limits).stderr == f"coachwhip: {verdict}\n"


def test_moves_after_a_fen_are_played_before_those_of_the_flag():
    lines = lines_for(f"{chess.STARTING_FEN} moves f2f3 e7e5", "--moves", "g4", "--depth", 3)
    assert lines[0]["moves"] == ["d8h4"]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot signal one process")
def test_an_infinite_search_gives_its_best_move_when_it_is_interrupted():
    with start_coachwhip("analyse", "startpos", "--infinite") as process:
        for _ in range(6):
            process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert "Best: " in process.stdout.read()


def test_chess960_castling_is_recognised_and_said_or_can_be_asked_for():
    done = coachwhip("analyse", SHUFFLED, "--depth", 1)
    assert "Chess960" in done.stderr
    fen = "4k3/8/8/8/8/8/8/4K1R1 w K - 0 1"
    (line,) = lines_for(fen, "--chess960", "--depth", 2, "--searchmoves", "O-O")
    assert chess.Board(fen, chess960=True).san(chess.Move.from_uci(line["moves"][0])) == "O-O"


def test_a_win_in_the_syzygy_tables_is_called_so():
    tables = f"SyzygyPath={reference_path('syzygy')}"
    done = coachwhip("analyse", "7k/8/8/8/8/8/P7/KN6 w", "--depth", 2, "--option", tables)
    assert "+tablebase win" in done.stdout
    assert "200.00" not in done.stdout
