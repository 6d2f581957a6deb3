"""Random positions to start games from: standard, Chess960, lopsided, and endings."""

from typing import Annotated

from coachwhip.board.bitboards import (
    BACK_RANKS,
    NO_SQUARE,
    Square,
    contains,
    seen_by,
    without_lowest,
)
from coachwhip.board.copy_make import clear_board, copy_make, finish_setup, lift, put, put_all
from coachwhip.board.draws import lacks_mating_material
from coachwhip.board.movegen import has_legal_move, list_legal_moves
from coachwhip.board.moves import MoveList
from coachwhip.board.pieces import (
    BISHOP,
    BLACK,
    KING,
    KNIGHT,
    NO_KIND,
    NO_PIECE,
    PAWN,
    QUEEN,
    ROOK,
    WHITE,
    Colour,
    Kind,
    kind_of,
    piece_of,
)
from coachwhip.board.position import Position, is_attacked, king_square, occupancy
from coachwhip.board.random_numbers import Dice, roll
from coachwhip.board.see import see_at_least
from coachwhip.native.intrinsics import copy, local, popcount
from coachwhip.native.kernel import kernel, listed
from coachwhip.native.layout import U8, Array, Bool, Int, Record

# Shares of all games, in percent. The rest start from the standard position.
ENDING_SHARE, CHESS960_SHARE, LOPSIDED_SHARE = 26, 10, 16

STANDARD_RANK = listed(U8, [ROOK, KNIGHT, BISHOP, QUEEN, KING, BISHOP, KNIGHT, ROOK])
ENDING_PIECES = listed(U8, [KNIGHT, KNIGHT, BISHOP, BISHOP, ROOK, ROOK, ROOK, QUEEN])
BESIEGERS = listed(U8, [PAWN, KNIGHT, BISHOP, BISHOP, BISHOP, ROOK, QUEEN, QUEEN])


class BackRank(Record):
    kinds: Annotated[Array[U8], 8]


@kernel
def fill_gap(rank: BackRank, gap: Int, kind: Kind) -> None:
    for file in range(8):
        if rank.kinds[file] == NO_KIND:
            if gap == 0:
                rank.kinds[file] = kind
            gap -= 1


@kernel
def put_army(position: Position, dice: Dice, colour: Colour, is_shuffled: Bool) -> None:
    rank = local(BackRank)
    for file in range(8):
        rank.kinds[file] = NO_KIND if is_shuffled else STANDARD_RANK[file]
    if is_shuffled:
        rank.kinds[2 * roll(dice, 4)] = BISHOP
        rank.kinds[2 * roll(dice, 4) + 1] = BISHOP
        fill_gap(rank, roll(dice, 6), QUEEN)
        fill_gap(rank, roll(dice, 5), KNIGHT)
        fill_gap(rank, roll(dice, 4), KNIGHT)
        fill_gap(rank, 1, KING)
        fill_gap(rank, 0, ROOK)
        fill_gap(rank, 0, ROOK)
    for file in range(8):
        put(position, piece_of(colour, rank.kinds[file]), seen_by(colour, file))
        put(position, piece_of(colour, PAWN), seen_by(colour, 8 + file))


@kernel
def set_up_armies(position: Position, dice: Dice, is_shuffled: Bool, removals: Int) -> None:
    put_army(position, dice, WHITE, is_shuffled)
    put_army(position, dice, BLACK, is_shuffled)
    for removal in range(removals):
        square = seen_by(removal & 1 if removal else roll(dice, 2), roll(dice, 16))
        if kind_of(position.piece_on[square]) < KING:
            lift(position, position.piece_on[square], square)
    finish_setup(position, WHITE, position.by_kind[ROOK], NO_SQUARE)


@kernel
def scatter(position: Position, dice: Dice, colour: Colour, kind: Kind) -> None:
    while True:
        square = roll(dice, 64)
        if kind == PAWN:  # Most stay in their own half, as they do in games.
            square = 8 + min(roll(dice, 48), roll(dice, 48), roll(dice, 48))
        elif kind == KING:
            square = min(square, roll(dice, 64))
        if position.piece_on[seen_by(colour, square)] == NO_PIECE:
            put(position, piece_of(colour, kind), seen_by(colour, square))
            return


@kernel
def set_up_ending(position: Position, dice: Dice) -> None:
    """Much the same number of pieces each, but not the same kinds."""
    pawns, others = roll(dice, 7), roll(dice, 5)
    for colour in range(2):
        scatter(position, dice, colour, KING)
        for _ in range(pawns + roll(dice, 2)):
            scatter(position, dice, colour, PAWN)
        for _ in range(others + (roll(dice, 6) == 0)):
            scatter(position, dice, colour, ENDING_PIECES[roll(dice, len(ENDING_PIECES))])
    finish_setup(position, roll(dice, 2), 0, NO_SQUARE)


@kernel
def put_if_free(position: Position, colour: Colour, kind: Kind, square: Square) -> None:
    if position.piece_on[square] == NO_PIECE and not (
        kind == PAWN and contains(BACK_RANKS, square)
    ):
        put(position, piece_of(colour, kind), square)


@kernel
def set_up_siege(position: Position, dice: Dice) -> None:
    """A king and a few pieces in a corner, against more. Games seldom reach such a fortress."""
    besieged = roll(dice, 2)
    corner, besieger = seen_by(besieged, 7 * roll(dice, 2)), besieged ^ 1
    reach = 2 + roll(dice, 4)
    put_if_free(position, besieged, KING, corner ^ 8 * roll(dice, reach) ^ roll(dice, reach))
    for _ in range(roll(dice, 4)):
        kind = PAWN if roll(dice, 2) else KNIGHT + roll(dice, 3)
        put_if_free(position, besieged, kind, corner ^ 8 * roll(dice, 3) ^ roll(dice, 4))
    scatter(position, dice, besieger, KING)
    scatter(position, dice, besieger, BESIEGERS[roll(dice, len(BESIEGERS))])
    files = 1 if roll(dice, 2) else 8  # Pawns on the corner's own file often cannot win.
    for _ in range(roll(dice, 3)):
        put_if_free(position, besieger, PAWN, corner ^ 8 * roll(dice, 7) ^ roll(dice, files))
    finish_setup(position, roll(dice, 2), 0, NO_SQUARE)


@kernel
def is_playable(position: Position) -> Bool:
    waiting_king = king_square(position, position.side ^ 1)
    return not is_attacked(position, waiting_king, position.side, occupancy(position))


@kernel
def random_siege(position: Position, dice: Dice) -> None:
    while True:
        clear_board(position)
        set_up_siege(position, dice)
        if is_playable(position):
            return


@kernel
def play_random_move(position: Position, dice: Dice) -> None:
    """One that gives no material away is preferred, so that most games start as a contest."""
    moves, parent = local(MoveList), local(Position)
    list_legal_moves(position, moves)
    if moves.count:
        move = moves.moves[roll(dice, moves.count)]
        if not see_at_least(position, move, 0):
            move = moves.moves[roll(dice, moves.count)]
        copy(parent, position)
        copy_make(parent, move, position)


@kernel
def give_odds(position: Position, dice: Dice) -> None:
    """Take some pieces from one side. Games stop long before a lead grows so large."""
    stripped, giver, kept = local(Position), roll(dice, 2), occupancy(position)
    for _ in range(1 + roll(dice, 8)):
        candidates = kept & position.by_colour[giver] & ~position.by_kind[KING]
        for _ in range(roll(dice, max(popcount(candidates), 1))):
            candidates = without_lowest(candidates)
        kept ^= candidates ^ without_lowest(candidates)
    clear_board(stripped)
    for kind in range(NO_KIND):
        put_all(stripped, kind, position.by_kind[kind] & kept, position.by_colour[BLACK])
    finish_setup(stripped, position.side, position.castling_rooks & kept, NO_SQUARE)
    if is_playable(stripped):
        copy(position, stripped)


@kernel
def natural_opening(position: Position, dice: Dice) -> None:
    """For a player whose own choices vary."""
    clear_board(position)
    set_up_armies(position, dice, False, 0)
    for _ in range(roll(dice, 3)):
        play_random_move(position, dice)


@kernel
def random_opening(position: Position, dice: Dice, allows_chess960: Bool) -> None:
    while True:
        clear_board(position)
        share = roll(dice, 100)
        if share < ENDING_SHARE:
            set_up_ending(position, dice)
            plies = 0
        elif share < ENDING_SHARE + LOPSIDED_SHARE:
            set_up_armies(position, dice, False, 1 + roll(dice, 14))
            plies = 4 + roll(dice, 4)
        elif share < ENDING_SHARE + LOPSIDED_SHARE + CHESS960_SHARE and allows_chess960:
            set_up_armies(position, dice, True, 0)
            plies = 2 + roll(dice, 4)
        else:
            set_up_armies(position, dice, False, 0)
            plies = 4 + roll(dice, 5)
        if is_playable(position):
            for _ in range(plies):
                play_random_move(position, dice)
            if has_legal_move(position) and not lacks_mating_material(position):
                return
