import chess
import pytest

from coachwhip.board.conversion import position_from
from coachwhip.board.pieces import BLACK, WHITE
from coachwhip.native.program import Program
from coachwhip.search import tunables as tune
from coachwhip.search.danger import has_runner, is_cornered
from tests.board.program import BOARD
from tests.games import random_game

DANGER = Program("danger-tests", has_runner, is_cornered)
COLOURS = {chess.WHITE: WHITE, chess.BLACK: BLACK}


def cornered_square_by_square(board, colour):
    around = board.attacks(board.king(colour))
    attacked = {square for square in around if board.is_attacked_by(not colour, square)}
    flights = {square for square in around if board.color_at(square) != colour} - attacked
    return len(attacked) >= tune.CORNERED_MIN_ATTACKED and len(flights) <= tune.CORNERED_MAX_FLIGHTS


def runner_square_by_square(board, colour):
    board = board if colour == chess.WHITE else board.mirror()
    return any(
        chess.square_rank(pawn) >= 5
        and not any(
            chess.square_rank(guard) > chess.square_rank(pawn)
            and abs(chess.square_file(guard) - chess.square_file(pawn)) <= 1
            for guard in board.pieces(chess.PAWN, chess.BLACK)
        )
        for pawn in board.pieces(chess.PAWN, chess.WHITE)
    )


@pytest.mark.parametrize(
    ("rule", "definition"),
    [(is_cornered, cornered_square_by_square), (has_runner, runner_square_by_square)],
    ids=["cornered", "runner"],
)
def test_each_sign_of_danger_agrees_with_its_definition(rule, definition):
    seen = set()
    for seed in range(12):
        for board in random_game(seed):
            position = position_from(board, BOARD)
            for colour, side in COLOURS.items():
                expected = definition(board, colour)
                assert DANGER[rule](position, side) == expected, (board.fen(), colour)
                seen.add((colour, expected))
    assert len(seen) == 4
