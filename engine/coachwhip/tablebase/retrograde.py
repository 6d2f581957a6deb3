"""Retrograde analysis: from the mates, work backwards a ply at a time.

A table is solved in slices, one for each placing of the pawns, the most advanced first. Captures
and pawn moves are then exits: they leave the slice, for a position whose value is known already.
Only the other moves need to be taken back.
"""

from coachwhip.board.attacks import piece_attacks
from coachwhip.board.bitboards import bit, contains, without_lowest
from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import Move, MoveList, origin_of
from coachwhip.board.pieces import PAWN, colour_of, kind_of
from coachwhip.board.position import Position, is_noisy
from coachwhip.native.intrinsics import local, lowest_bit, part
from coachwhip.native.kernel import inline_kernel, kernel
from coachwhip.native.layout import U8, Bool, Int, Record, Span
from coachwhip.tablebase.dtm import DistanceTable, value_of, with_en_passant
from coachwhip.tablebase.index import (
    Lineup,
    Placing,
    digit_shift,
    find_placing,
    index_of,
    set_up,
    turned_index,
)
from coachwhip.tablebase.packed_table import ROW
from coachwhip.tablebase.symmetry import TRANSPOSE, above_diagonal, turn_for
from coachwhip.tablebase.values import (
    CHECKMATED,
    DRAW,
    NO_VALUE,
    Value,
    a_ply_earlier,
    better_of,
    is_win,
    merit,
)


class Analysis(Record):
    """One table in the making. The three spans of bytes have an element for each index."""

    lineup: Lineup
    shelf: Span[DistanceTable]
    values: Span[U8]  # DRAW until something better or worse is shown.
    hopes: Span[U8]  # The moves that are not yet known to lose.
    best_exits: Span[U8]
    deepest: Value  # The highest value given out in this slice.


@kernel
def exit_value(analysis: Analysis, position: Position, move: Move) -> Value:
    child = local(Position)
    copy_make(position, move, child)
    if is_noisy(position, move):
        return a_ply_earlier(value_of(analysis.shelf, child))
    stored = analysis.values[index_of(analysis.lineup, child, 0)]
    return a_ply_earlier(with_en_passant(analysis.shelf, child, stored))


@kernel
def assign(analysis: Analysis, index: Int, value: Value) -> None:
    analysis.values[index] = value
    analysis.deepest = max(analysis.deepest, value)


@kernel
def seed(analysis: Analysis, start: Int, count: Int) -> None:
    """Mark illegal positions and mates, look every exit up, and count the other moves."""
    position, moves = local(Position), local(MoveList)
    for index in range(start, start + count):
        if not set_up(analysis.lineup, index, position):
            analysis.values[index] = NO_VALUE
            continue
        list_legal_moves(position, moves)
        best = DRAW if moves.count == 0 and not position.checkers else CHECKMATED
        hopes = 0
        for number in range(moves.count):
            move = moves.moves[number]
            if is_noisy(position, move) or contains(position.by_kind[PAWN], origin_of(move)):
                best = better_of(best, exit_value(analysis, position, move))
            else:
                hopes += 1
        analysis.best_exits[index] = best
        # An exit that does not lose is a hope that is never dashed.
        analysis.hopes[index] = hopes + (merit(best) >= 0)
        if hopes == 0 or is_win(best):
            assign(analysis, index, best)


@inline_kernel
def learn_move(analysis: Analysis, index: Int, value: Value) -> None:
    """One of this position's moves has turned out to have this value."""
    if analysis.hopes[index] == 0:  # Illegal, as a position with a move to learn has hope.
        return
    if not is_win(value):
        analysis.hopes[index] -= 1
        if analysis.hopes[index] == 0:
            assign(analysis, index, max(value, analysis.best_exits[index]))
    elif analysis.values[index] == DRAW or analysis.values[index] > value:
        assign(analysis, index, value)


@kernel
def learn_anchor_move(
    analysis: Analysis, earlier: Placing, to_diagonal: Bool, value: Value
) -> None:
    """Each move must be learnt exactly once, or the count of hopes goes wrong.

    With its anchor on the diagonal, a position is stored twice: as it is, and transposed. So a
    move from the diagonal belongs to both twins, and a move onto it is found from both.
    """
    turn = turn_for(earlier.squares[0], False)
    from_diagonal = above_diagonal(earlier.squares[0] ^ (turn & 63)) == 0
    if not (to_diagonal and turn & TRANSPOSE):
        learn_move(analysis, turned_index(analysis.lineup, earlier, turn), value)
    if from_diagonal and not to_diagonal:
        learn_move(analysis, turned_index(analysis.lineup, earlier, turn | TRANSPOSE), value)


@kernel
def take_moves_back(analysis: Analysis, index: Int, value: Value) -> None:
    """Tell each position that is a move before this one what that move is worth."""
    lineup, placing = analysis.lineup, local(Placing)
    find_placing(lineup, index, placing)
    placing.side ^= 1
    other_side = index + (lineup.side_size if placing.side else -lineup.side_size)
    occupied = 0
    for slot in range(lineup.count):
        occupied |= bit(placing.squares[slot])
    for slot in range(lineup.count - 1, lineup.pawns - 1, -1):  # The anchor last, as it is moved.
        if colour_of(lineup.pieces[slot]) != placing.side:
            continue
        target, shift = placing.squares[slot], digit_shift(lineup, slot)
        origins = piece_attacks(kind_of(lineup.pieces[slot]), target, occupied) & ~occupied
        while origins:
            if slot > 0:
                learn_move(analysis, other_side + (lowest_bit(origins) - target << shift), value)
            else:
                placing.squares[0] = lowest_bit(origins)
                learn_anchor_move(analysis, placing, above_diagonal(target) == 0, value)
            origins = without_lowest(origins)


@kernel
def spread(analysis: Analysis, start: Int, count: Int, value: Value) -> None:
    """Work back from each position of this value. Every lower value has been spread."""
    for first in range(start, start + count, ROW):
        row = part(analysis.values, first, ROW)
        is_present = False
        for square in range(ROW):  # Becomes a few vector instructions, and passes most rows by.
            is_present |= row[square] == value & 255
        for square in range(ROW if is_present else 0):
            if row[square] == value:
                take_moves_back(analysis, first + square, a_ply_earlier(value))
