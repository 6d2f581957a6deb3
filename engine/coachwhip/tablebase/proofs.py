"""Whether a mate in the tables can really be forced, under the rules that they ignore.

Mostly the count has room and nothing has been repeated. Otherwise a small search follows the
winner's quickest moves against every defence, until each line is clear of both rules.
"""

from typing import Annotated

from coachwhip.board.copy_make import copy_make
from coachwhip.board.draws import FIFTY_MOVES
from coachwhip.board.movegen import has_legal_move, list_legal_moves
from coachwhip.board.moves import Move, MoveList, append
from coachwhip.board.position import Position
from coachwhip.board.zobrist import Key
from coachwhip.native.intrinsics import copy, local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Array, Bool, Int, Record, Span
from coachwhip.tablebase.dtm import DistanceTable, value_of
from coachwhip.tablebase.probe import surely_fits, surely_runs_out
from coachwhip.tablebase.values import CHECKMATED, DRAW, NO_VALUE, Value, is_win, plies_to_mate

MEMO_SLOTS = 4096
CLOCK_MIXER = 0x1F2E_3D4C_5B6A_7988  # Makes the count part of a key. Its low bits are clear.


class Proof(Record):
    shelf: Span[DistanceTable]
    repeated: Span[Key]  # The positions that the game has had twice.
    safe_plies: Int
    nodes_left: Int
    hits: Int
    memo: Annotated[Array[Key], MEMO_SLOTS]  # Keys, with the answer in the lowest bit.


@kernel
def is_drawn_by_rule(proof: Proof, position: Position, value: Value) -> Bool:
    for index in range(len(proof.repeated)):
        if proof.repeated[index] == position.key:
            return True
    return position.halfmove_clock >= FIFTY_MOVES and value != CHECKMATED


@kernel
def value_after(proof: Proof, position: Position, move: Move, child: Position) -> Value:
    proof.hits += 1
    copy_make(position, move, child)
    return value_of(proof.shelf, child)


@kernel
def is_forced(proof: Proof, position: Position, value: Value) -> Bool:
    """For a won or lost position. False if the nodes run out."""
    plies = plies_to_mate(value)
    if plies == 0 or surely_fits(position, plies, proof.safe_plies):
        return True
    if is_drawn_by_rule(proof, position, value) or surely_runs_out(position, plies):
        return False
    key = (position.key ^ position.halfmove_clock * CLOCK_MIXER) & ~1
    slot = key // 2 % MEMO_SLOTS
    if proof.memo[slot] & ~1 == key:
        return proof.memo[slot] != key
    if proof.nodes_left <= 0:
        return False
    proof.nodes_left -= 1

    moves, child = local(MoveList), local(Position)
    list_legal_moves(position, moves)
    holds = not is_win(value)
    for index in range(moves.count):
        after = value_after(proof, position, moves.moves[index], child)
        if is_win(value):
            holds = after == value - 1 and is_forced(proof, child, after)
        else:
            holds = DRAW < after < value and is_forced(proof, child, after)
        if holds == is_win(value):  # One good move is enough, and so is one defence.
            break
    proof.memo[slot] = key | holds
    return holds


@kernel
def trace_mate(proof: Proof, start: Position, value: Value, line: MoveList) -> Bool:
    """Append the quickest attack against the longest defence. False if it cannot be followed."""
    position, child, moves = local(Position), local(Position), local(MoveList)
    copy(position, start)
    for wanted in range(value - 1 if value != NO_VALUE else DRAW, DRAW, -1):
        list_legal_moves(position, moves)
        for index in range(moves.count):
            after = value_after(proof, position, moves.moves[index], child)
            if after == wanted and is_forced(proof, child, after):
                append(line, moves.moves[index])
                break
        else:
            return False
        copy(position, child)
    return position.checkers != 0 and not has_legal_move(position)
