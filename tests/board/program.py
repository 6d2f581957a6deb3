from coachwhip.board.conversion import SETUP_ENTRIES, position_from
from coachwhip.board.draws import is_fifty_move_draw, is_repetition, lacks_mating_material
from coachwhip.board.exchange import exchange_wins
from coachwhip.board.generation import add_noisy_moves, add_quiet_moves, list_legal_moves
from coachwhip.board.legality import is_legal
from coachwhip.board.making import make_move
from coachwhip.board.moves import MoveList, append
from coachwhip.board.perft import count_leaves
from coachwhip.board.position import Position
from coachwhip.native.kernel import kernel
from coachwhip.native.program import Program


@kernel
def add_accepted_words(position: Position, moves: MoveList) -> None:
    for word in range(1 << 16):
        if is_legal(position, word):
            append(moves, word)


BOARD = Program(
    "board-tests",
    *SETUP_ENTRIES,
    *(list_legal_moves, add_noisy_moves, add_quiet_moves, add_accepted_words, make_move),
    *(count_leaves, exchange_wins, is_fifty_move_draw, is_repetition, lacks_mating_material),
)


def listed_by(generator, board):
    moves = MoveList()
    BOARD[generator](position_from(board, BOARD), moves)
    return sorted(moves.moves[: moves.count])
