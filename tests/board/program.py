from coachwhip.board.conversion import SETUP_ENTRIES, position_from
from coachwhip.board.copy_make import copy_make
from coachwhip.board.draws import (
    holds_the_corner,
    is_fifty_move_draw,
    is_repetition,
    lacks_mating_material,
)
from coachwhip.board.legality import is_legal
from coachwhip.board.movegen import add_noisy_moves, add_quiet_moves, list_legal_moves
from coachwhip.board.moves import MoveList, append
from coachwhip.board.perft import StopSignal, count_leaves
from coachwhip.board.position import Position, checks_directly
from coachwhip.board.see import see_at_least
from coachwhip.native.intrinsics import local, multiply_high
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U64, Int, Record, Span
from coachwhip.native.program import Program


@kernel
def add_accepted_words(position: Position, moves: MoveList) -> None:
    for word in range(1 << 16):
        if is_legal(position, word):
            append(moves, word)


class Count(Record):
    key: U64
    leaves: Int


@kernel
def count_leaves_once(position: Position, depth: Int, known: Span[Count]) -> Int:
    """Counts a transposition only once, which is quicker and tests the keys as well."""
    if depth < 2:
        return count_leaves(position, depth, local(StopSignal))
    key = position.key + depth
    count = known[multiply_high(key, len(known))]
    if count.key != key:
        moves, child, leaves = local(MoveList), local(Position), 0
        list_legal_moves(position, moves)
        for index in range(moves.count):
            copy_make(position, moves.moves[index], child)
            leaves += count_leaves_once(child, depth - 1, known)
        count.key, count.leaves = key, leaves
    return count.leaves


BOARD = Program(
    "board-tests",
    *SETUP_ENTRIES,
    *(list_legal_moves, add_noisy_moves, add_quiet_moves, add_accepted_words, copy_make),
    *(count_leaves_once, checks_directly, holds_the_corner),
    *(count_leaves, see_at_least, is_fifty_move_draw, is_repetition, lacks_mating_material),
)


def listed_by(generator, board, *more):
    moves = MoveList()
    BOARD[generator](position_from(board, BOARD), moves, *more)
    return sorted(moves.moves[: moves.count])
