import random
from array import array

import chess
import pytest

from coachwhip.board.conversion import decode_move, encode_move, position_from
from coachwhip.driver.program import ENGINE
from coachwhip.native.memory import span_of
from coachwhip.search.quiescence import WITH_CHECKS
from coachwhip.search.root import static_evaluation
from coachwhip.search.scores import DRAW, INFINITY, MATE, MAX_PLY, is_decisive
from tests.games import random_game
from tests.search.program import PARTS, quiesce_after


def quiesced(rooted, board, plies=0, after=()):
    worker, shared = rooted(board)
    value = PARTS[quiesce_after](
        worker, shared, span_of(array("H", after)), -INFINITY, INFINITY, plies
    )
    line = worker.line[len(after)].variation
    return value, [decode_move(move, board.chess960) for move in line.moves[: line.length]]


@pytest.mark.parametrize(
    ("fen", "line"),
    [
        ("4k3/pp6/8/3q4/4P3/8/PP6/4K3 w - - 0 1", "e4d5"),  # A queen for nothing.
        ("4k3/pp6/2p5/3p4/8/8/PP1Q4/4K3 w - - 0 1", ""),  # Not a pawn for a queen.
        ("4k3/pp6/2p5/3q4/8/8/PPP5/3RK3 w - - 0 1", "d1d5 c6d5"),  # The recapture is counted.
        ("8/P6k/7p/8/8/7P/8/4K3 w - - 0 1", "a7a8q"),
    ],
)
def test_it_plays_out_what_wins_material_and_no_more(rooted, fen, line):
    assert " ".join(map(str, quiesced(rooted, chess.Board(fen))[1])) == line


def test_a_mate_by_a_quiet_check_is_seen_only_when_checks_are_asked_for(rooted, pool):
    board = chess.Board("6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1")
    assert not is_decisive(quiesced(rooted, board)[0])
    pool.forget()
    assert quiesced(rooted, board, WITH_CHECKS) == (MATE - 1, [chess.Move.from_uci("a1a8")])


def test_a_quiet_block_saves_a_side_from_mate(rooted):
    value, line = quiesced(rooted, chess.Board("R5k1/4bppp/8/8/8/8/8/4K3 b - - 0 1"))
    assert not is_decisive(value) and line[0].to_square in (chess.D8, chess.F8)


@pytest.mark.parametrize("fen", ["7k/8/8/8/8/8/8/KN6 w - - 0 1", "7k/8/8/8/8/8/8/KQ6 w - - 100 90"])
def test_a_draw_by_rule_is_level(rooted, fen):
    assert quiesced(rooted, chess.Board(fen)) == (DRAW, [])


def test_a_lead_still_counts_at_the_deepest_ply(rooted):
    board = chess.Board("1n2k3/8/8/8/8/8/PPPPPPPP/RN2K1NR w - - 0 1")
    root, chooser, codes = board.copy(), random.Random(1), []
    while len(codes) < MAX_PLY:
        quiet = [move for move in board.legal_moves if not board.is_capture(move)]
        move = chooser.choice([move for move in quiet if not board.gives_check(move)])
        codes.append(encode_move(board, move))
        board.push(move)
    assert not board.is_game_over(claim_draw=True) and not board.is_repetition(2)
    value, _ = quiesced(rooted, root, after=codes)
    assert value == ENGINE[static_evaluation](*rooted(board), position_from(board, ENGINE)) > 500


def test_out_of_check_the_value_is_never_below_standing_pat(rooted, pool):
    for board in random_game(2, 80):
        if board.halfmove_clock == 0 and not board.is_check() and not board.is_game_over():
            pool.forget()
            value, line = quiesced(rooted, board)
            static = ENGINE[static_evaluation](*rooted(board), position_from(board, ENGINE))
            assert value > static if line else value == static, board.fen()
