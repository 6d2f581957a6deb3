import chess
import pytest

from coachwhip.board.conversion import decode_move, position_from
from coachwhip.study.endings.lessons import LESSONS
from coachwhip.study.endings.placements import CHECKMATE
from coachwhip.study.endings.players import MinimaxPlayer, MonteCarloPlayer, PerfectDefence
from coachwhip.study.endings.playouts import Playout
from coachwhip.study.program import STUDY
from tests.reference import peer_program
from tests.study.support import (
    children,
    minimax_cost,
    played,
    plies_to_mate,
    random_endings,
    report_of,
    terms_of,
    text_of,
)

both_endings = pytest.mark.parametrize("ending", LESSONS)


def after_move_of(player, board):
    move = player(Playout(position_from(board, STUDY)))
    return played(board, [decode_move(move, False).uci()])


@both_endings
@pytest.mark.parametrize("turn", chess.COLORS)
def test_the_terms_are_as_defined(ending, turn):
    for board in random_endings(ending, 200, turn):
        assert LESSONS[ending].terms_of(position_from(board, STUDY)) == terms_of(board)


@pytest.mark.parametrize(
    ("fen", "oxygen"),
    [
        ("7k/8/5R2/4K3/8/8/8/8 w", 3),  # A box of two squares by two.
        ("R3k3/8/4K3/8/8/8/8/8 b", 0),  # The rook attacks f8 through the king.
        ("k7/1R6/2K5/8/8/8/8/8 w", 0),
    ],
)
def test_oxygen_counted_by_eye(fen, oxygen):
    assert LESSONS["krk"].terms_of(position_from(chess.Board(fen), STUDY))["oxygen"] == oxygen


@both_endings
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_the_move_is_one_that_plain_minimax_would_choose(ending, depth):
    player = MinimaxPlayer(depth, avoids_repeats=False)
    for board in random_endings(ending, 18 // depth**2):
        assert minimax_cost(after_move_of(player, board), depth - 1) == minimax_cost(board, depth)


@both_endings
def test_a_mate_within_the_depth_is_the_nearest(ending):
    player = MinimaxPlayer(9, avoids_repeats=False)
    near = [board for board in random_endings(ending, 300) if plies_to_mate(board) <= 9][:12]
    assert len({plies_to_mate(board) for board in near}) > 2
    for board in near:
        assert plies_to_mate(after_move_of(player, board)) == plies_to_mate(board) - 1
        assert 2 * player.moves_to_mate() - 1 == plies_to_mate(board)


@both_endings
def test_the_memo_changes_no_choice(ending):
    remembering, forgetting = MinimaxPlayer(6, False), MinimaxPlayer(6, False)
    for board in random_endings(ending, 60):
        forgetting.forget()
        assert after_move_of(remembering, board) == after_move_of(forgetting, board)
        assert remembering.search.value == forgetting.search.value


@both_endings
def test_the_defence_is_gaviotas(ending):
    defence = PerfectDefence()
    for board in random_endings(ending, 60, chess.BLACK):
        if not board.is_game_over():
            longest = max(map(plies_to_mate, children(board)))
            assert plies_to_mate(after_move_of(defence, board)) == longest


def test_monte_carlo_finds_a_mate_in_one_and_keeps_to_its_nodes():
    board, player = chess.Board("7k/8/6K1/8/8/8/8/R7 w"), MonteCarloPlayer(20_000, seed=1)
    assert after_move_of(player, board).is_checkmate()
    assert player._tree.nodes_left == 0


def test_the_rook_mates_with_its_default_settings():
    lesson, defence = LESSONS["krk"], PerfectDefence()
    white = MinimaxPlayer(lesson.depth, lesson.avoids_repeats)
    for placement in lesson.won_placements(50, seed=2):
        game = Playout(lesson.position_at(placement))
        assert len(list(game.play(white, defence))) < 100 and game.state == CHECKMATE


@both_endings
def test_the_command_plays_to_mate_and_shows_each_moves_terms(capsys, ending):
    report = report_of(capsys, ending)
    board = chess.Board(report["fen"])
    assert 2 * report["shortest"] - 1 == plies_to_mate(board)
    for move, terms in zip(report["moves"], report["terms"], strict=True):
        board.push_uci(move)
        assert terms == terms_of(board)
    assert board.is_checkmate() and report["result"] == "1-0"


@pytest.mark.parametrize(
    ("arguments", "reason", "is_so"),
    [
        (["krk", "--depth", "2", "--repeats", "allow"], "threefold repetition", "is_repetition"),
        (["krk", "--fen", "8/8/8/4k3/8/8/8/R3K3 w Q - 95 60"], "fifty moves", "is_fifty_moves"),
        (["krk", "--fen", "8/8/8/8/8/8/1k6/R3K3 b"], "bare kings", "is_insufficient_material"),
        (["kqk", "--fen", "7k/6Q1/8/8/8/8/8/K7 b"], "bare kings", "is_insufficient_material"),
        (["kqk", "--fen", "7k/5Q2/6K1/8/8/8/8/8 b"], "stalemate", "is_stalemate"),
        (["kqk", "--fen", "7k/6Q1/6K1/8/8/8/8/8 b"], "mate", "is_checkmate"),
        (["krk", "--fen", "7k/8/6K1/8/8/8/8/R7 w - - 99 60"], "mate", "is_checkmate"),
    ],
)
def test_every_way_for_a_game_to_end(capsys, arguments, reason, is_so):
    report = report_of(capsys, *arguments)
    end = played(chess.Board(report["fen"]), report["moves"])
    assert getattr(end, is_so)() and report["reason"] == reason
    assert report["result"] == end.result(claim_draw=True)
    assert f"{report['result']}, {reason}." in text_of(capsys, *arguments)


def test_a_path_ends_in_mate_and_is_left_at_blacks_first_mistake(capsys):
    departures = 0
    for board in [*random_endings("kqk", 8), chess.Board("7k/8/5K2/8/8/8/8/1Q6 w")]:
        report = report_of(capsys, "kqk", "--fen", board.fen(), "--depth", "1")
        path, departure = report["path"], report["departure"]
        assert played(board, path).is_checkmate()
        mistakes = [
            ply
            for ply in range(1, len(path), 2)
            if plies_to_mate(played(board, path[: ply + 1]))
            < max(map(plies_to_mate, children(played(board, path[:ply]))))
        ]
        assert mistakes[:1] == ([departure["ply"]] if departure else [])
        departures += bool(departure)
    assert departures


def test_an_engine_can_defend(capsys):
    engine = ["--engine", peer_program("stockfish"), "--option", "Hash=1", "--movetime", "5ms"]
    report = report_of(capsys, "krk", "--fen", "8/7k/8/5K2/8/8/8/6R1 b", *engine)
    assert played(chess.Board(report["fen"]), report["moves"]).is_checkmate()
