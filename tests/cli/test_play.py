import json

import chess
import pytest

from tests.support import SCHOLAR, assert_refused, coachwhip, games_in

BACK_RANK = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"


def play(folder, typed, *arguments):
    done = coachwhip("play", "--depth", 4, "--json", *arguments, typed=typed, cwd=folder)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    games = games_in((folder / report["output"]).read_text(encoding="utf-8"))
    assert not games[-1].errors
    assert [move.uci() for move in games[-1].mainline_moves()] == report["moves"]
    assert games[-1].headers["Result"] == report["result"]
    return report, done.stderr, games


def test_moves_in_either_notation_with_undo_and_mistakes(tmp_path):
    typed = "undo\nKe2\n[/b]\nd4\nundo\ng1f3\nnc3\nflip\nhelp\nmoves\nquit\na3\n"
    report, said, games = play(tmp_path, typed, "--elo", 900)
    assert (report["moves"][::2], len(report["moves"])) == (["g1f3", "b1c3"], 4)
    assert "no move of yours" in said
    assert "'[/b]' is not a legal move" in said
    assert "\x1b" not in said
    assert (len(games), games[0].headers["Black"]) == (1, "Coachwhip (Elo 900)")


def test_the_hint_is_at_full_strength_and_mate_ends_the_game(tmp_path):
    report, said, games = play(tmp_path, "hint\nRa8\n", "--fen", BACK_RANK, "--skill", 0)
    assert "Hint: Ra8#" in said
    assert (report["result"], games[0].board().fen()) == ("1-0", BACK_RANK)


def test_an_option_outranks_the_strength_of_a_resumed_game(tmp_path):
    play(tmp_path, "e4\n", "--elo", 1400)
    _, _, (game,) = play(tmp_path, "a3\n", "--resume", "--option", "Skill Level=3")
    assert game.headers["Black"] == "Coachwhip (level 3)"


def test_the_engine_opens_when_it_has_the_move(tmp_path):
    report, said, _ = play(tmp_path, "", "--fen", BACK_RANK, "--colour", "black")
    assert report["moves"] == ["a1a8"]
    assert "Black is checkmated" in said


@pytest.mark.parametrize(
    ("fen", "typed", "reason"),
    [
        ("7k/8/8/6Q1/8/8/8/K7 w", "Qg6", "stalemate"),
        ("7k/8/8/8/8/8/r7/K7 w", "Kxa2", "insufficient material"),
        ("7k/8/8/8/8/8/R7/K7 w - - 99 80", "Rb2", "fifty-move rule"),
    ],
)
def test_draws(tmp_path, fen, typed, reason):
    report, said, _ = play(tmp_path, typed, "--fen", fen)
    assert report["result"] == "1/2-1/2"
    assert reason in said


def test_an_ambiguous_move_is_explained_and_a_bare_promotion_is_a_queen(tmp_path):
    report, said, _ = play(tmp_path, "Nd2\na8\n", "--fen", "8/P6k/8/8/8/8/8/KN3N2 w")
    assert "could be Nbd2 or Nfd2" in said
    assert report["moves"][0] == "a7a8q"


def test_a_bishops_move_is_never_played_by_the_b_pawn(tmp_path):
    report, said, _ = play(tmp_path, "Bb4\nBxc3\nbb3\n", "--fen", "7k/7p/8/8/8/2p5/1P6/K2B4 w")
    assert "'Bb4' is not a legal move" in said
    assert "'Bxc3' is not a legal move" in said
    assert report["moves"][0] == "d1b3"


def test_a_game_is_added_after_those_in_the_file(tmp_path):
    path = tmp_path / "mine.pgn"
    path.write_bytes(SCHOLAR.strip().encode())
    arguments = ["-o", path, "--chess960", "--name", '[b]"Al" & Co']
    report, said, games = play(tmp_path, "a3\nresign\n", *arguments)
    assert path.read_bytes().startswith(SCHOLAR.encode())
    assert r'[White "[b]\"Al\" & Co"]' in path.read_text()
    assert '[b]"Al" & Co plays 1. a3' in said
    assert (len(games), report["result"]) == (2, "0-1")
    assert games[1].board().chess960
    assert games[1].board().piece_type_at(chess.A2) == chess.PAWN


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--fen", "8/8/8/8/8/8/8/8 w"], "king"),
        (["--elo", "99"], "from 400"),
        (["-o", "nowhere/game.pgn"], "cannot write"),
        (["-o", "."], "cannot add"),
        (["--clock", "300+3"], "up to 180 minutes"),
        (["--resume", "--clock", "5"], "only for a new game"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, arguments, cause):
    assert_refused(coachwhip("play", *arguments, cwd=tmp_path), cause)
