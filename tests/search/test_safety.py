"""`material_at_stake` lists only forcing replies. python-chess looks at them all."""

import chess
import pytest

from coachwhip.board.conversion import SETUP_ENTRIES, encode_move, position_from
from coachwhip.board.see import immediate_gain, see_at_least
from coachwhip.native.program import Program
from coachwhip.search.safety import MATE_COST, STALEMATE_COST, material_at_stake
from tests.games import random_game

SAFETY = Program("safety-tests", *SETUP_ENTRIES, material_at_stake, see_at_least, immediate_gain)
RARE_ENDS = [
    "6k1/8/8/8/8/8/P4PPP/r1b3K1 w - - 0 1",  # Mate by uncovering a check,
    "6k1/8/8/8/8/8/Pp3PPP/6K1 w - - 0 1",  # by promoting,
    "4k2r/8/8/8/8/8/P3P1P1/4RKR1 w k - 0 1",  # and by castling.
    "7k/8/4Q1K1/8/8/8/8/8 w - - 0 1",  # Stalemate, or mate at once.
]


def by_every_reply(board, move):
    gain = SAFETY[immediate_gain](position_from(board, SAFETY), encode_move(board, move))
    board.push(move)
    child, costs = position_from(board, SAFETY), [STALEMATE_COST * board.is_stalemate()]
    is_mated = False
    for reply in list(board.legal_moves):
        code = encode_move(board, reply)
        if SAFETY[see_at_least](child, code, 1):
            costs.append(SAFETY[immediate_gain](child, code))
        board.push(reply)
        is_mated |= board.is_checkmate()
        board.pop()
    board.pop()
    return -MATE_COST if is_mated else gain - max(costs)


@pytest.mark.parametrize("seed", range(3))
def test_it_sees_what_a_look_at_every_reply_sees(seed):
    boards = [board.copy() for board in random_game(seed, 200) if board.ply() % 11 == 0]
    for board in boards + [chess.Board(fen) for fen in RARE_ENDS]:
        for move in list(board.legal_moves):
            found = SAFETY[material_at_stake](
                position_from(board, SAFETY), encode_move(board, move)
            )
            assert found == by_every_reply(board, move), (board.fen(), move)
