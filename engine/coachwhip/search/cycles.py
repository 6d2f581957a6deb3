"""Sees a repetition one move early (Marcel van Kervinck's method).

If two positions differ by one reversible move, their keys differ by a number that depends on that
move alone. All such numbers fit in a small cuckoo hash table.
"""

from functools import cache
from itertools import combinations

from coachwhip.board.attacks import BETWEEN, BISHOP_RAYS, KING_ATTACKS, KNIGHT_ATTACKS, ROOK_RAYS
from coachwhip.board.bitboards import Bitboard, contains
from coachwhip.board.pieces import BISHOP, KING, KNIGHT, PIECES, QUEEN, ROOK, kind_of
from coachwhip.board.position import occupancy
from coachwhip.board.zobrist import BLACK_TO_MOVE_KEY, PIECE_KEYS, Key
from coachwhip.native.intrinsics import signed
from coachwhip.native.kernel import kernel, table
from coachwhip.native.layout import Bool, Int
from coachwhip.search.state import Node, Worker

SLOTS = 8192


@kernel
def slot_for(difference: Key, choice: Int) -> Int:
    return signed((difference >> (16 * choice)) & (SLOTS - 1))


@cache
def _reversible_moves() -> list[tuple[int, int]]:
    """By slot: the difference of keys, and the squares that must be empty for the move."""
    slots = [(0, 0)] * SLOTS
    queen_rays = [a | b for a, b in zip(BISHOP_RAYS, ROOK_RAYS, strict=True)]
    reach = {KNIGHT: list(KNIGHT_ATTACKS), BISHOP: list(BISHOP_RAYS), ROOK: list(ROOK_RAYS)}
    reach |= {QUEEN: queen_rays, KING: list(KING_ATTACKS)}
    for piece in range(2 * KNIGHT, PIECES):
        for start, end in combinations(range(64), 2):
            if contains(reach[kind_of(piece)][start], end):
                difference = PIECE_KEYS[piece][start] ^ PIECE_KEYS[piece][end] ^ BLACK_TO_MOVE_KEY
                homeless, slot = (difference, BETWEEN[start][end]), slot_for(difference, 0)
                while homeless[0]:  # Whoever is evicted moves to its other slot.
                    slots[slot], homeless = homeless, slots[slot]
                    slot = slot_for(homeless[0], slot == slot_for(homeless[0], 0))
    return slots


DIFFERENCES = table(Key, SLOTS, lambda slot: _reversible_moves()[slot][0])
PATHS = table(Bitboard, SLOTS, lambda slot: _reversible_moves()[slot][1])


@kernel
def has_upcoming_repetition(worker: Worker, node: Node) -> Bool:
    """Whether the side to move can return to a position of the line being searched."""
    keys, now = worker.keys, worker.root_index + node.ply
    # The opponent's moves must have cancelled out, or the one move would be theirs to make.
    their_changes = keys[now] ^ keys[max(now - 1, 0)] ^ BLACK_TO_MOVE_KEY
    for distance in range(3, min(node.reversible_plies, node.ply - 1) + 1, 2):
        then = now - distance
        their_changes ^= keys[then + 1] ^ keys[then] ^ BLACK_TO_MOVE_KEY
        if not their_changes:
            for choice in range(2):
                slot = slot_for(keys[now] ^ keys[then], choice)
                is_one_move = DIFFERENCES[slot] == keys[now] ^ keys[then]
                if is_one_move and not PATHS[slot] & occupancy(node.position):
                    return True
    return False
