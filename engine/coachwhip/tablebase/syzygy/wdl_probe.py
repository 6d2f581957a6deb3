"""Win, draw or loss from the Syzygy tables, just after a capture or a pawn move."""

from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import MoveList
from coachwhip.board.pieces import BLACK, KING, NO_KIND, PAWN, WHITE, Colour, Piece, piece_of
from coachwhip.board.position import Position, captured_kind, count_pieces, pieces
from coachwhip.native.intrinsics import local, multiply_high, popcount, unsigned
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import U8, Int, Record, Span
from coachwhip.tablebase.syzygy.decoder import Stream, decode
from coachwhip.tablebase.syzygy.position_index import (
    Numbering,
    edge_distance,
    leading_pawn,
    number_of,
)

# A cursed win or a blessed loss is one that the fifty-move rule turns into a draw.
LOSS, BLESSED_LOSS, LEVEL, CURSED_WIN, WIN = range(-2, 3)
NO_RESULT = 3

SCATTER = 0x9E37_79B9_7F4A_7C15  # Two to the 64th over the golden ratio.


class Section(Record):
    """The positions with one side to move and, if there are pawns, one file for the leader."""

    numbering: Numbering
    stream: Stream


class ResultTable(Record):
    """A slot of a hash table. Each file is in it twice, once for each colour."""

    material: Int  # Zero in a free slot.
    swap: Colour
    sides: Int  # Only White's turn is stored if both sides have the same pieces.
    file: Span[U8]
    sections: Span[Section]  # By the leader's file, and then by side.


@kernel
def material_unit(piece: Piece) -> Int:
    return 1 << 4 * piece


@kernel
def material_of(position: Position) -> Int:
    material = 0
    for kind in range(PAWN, KING + 1):
        for colour in range(WHITE, BLACK + 1):
            count = popcount(pieces(position, colour, kind))
            material += count * material_unit(piece_of(colour, kind))
    return material


@kernel
def slot_for(tables: Span[ResultTable], material: Int) -> Int:
    """The slot that has this material, or else a free one. There is always a free one."""
    slot = multiply_high(unsigned(unsigned(material) * SCATTER), len(tables))
    while tables[slot].material != 0 and tables[slot].material != material:
        slot = slot + 1 if slot + 1 < len(tables) else 0
    return slot


@kernel
def locate(table: ResultTable, position: Position) -> tuple[Int, Int]:
    """The position's section, and its index there."""
    swap = position.side if table.sides == 1 else table.swap
    section = position.side ^ swap
    if position.by_kind[PAWN]:
        leader = leading_pawn(position, table.sections[0].numbering.pieces[0], swap)
        section += table.sides * edge_distance(leader)
    return section, number_of(table.sections[section].numbering, position, swap)


@kernel
def stored_result(tables: Span[ResultTable], position: Position) -> Int:
    if count_pieces(position) == 2:
        return LEVEL
    table = tables[slot_for(tables, material_of(position))]
    if table.material == 0:
        return NO_RESULT
    section, index = locate(table, position)
    result = decode(table.file, table.sections[section].stream, index) + LOSS
    return result if LOSS <= result <= WIN else NO_RESULT


@kernel
def result_within(tables: Span[ResultTable], position: Position, alpha: Int, beta: Int) -> Int:
    """An alpha-beta search of the captures.

    To compress better, a table may understate a position in which a capture is best. It also
    knows nothing of en passant.
    """
    moves, child = local(MoveList), local(Position)
    list_legal_moves(position, moves)
    captures = 0
    for index in range(moves.count):
        if captured_kind(position, moves.moves[index]) != NO_KIND:
            captures += 1
            copy_make(position, moves.moves[index], child)
            reply = result_within(tables, child, -beta, -alpha)
            if reply == NO_RESULT:
                return NO_RESULT
            alpha = max(alpha, -reply)
            if alpha >= beta:
                return alpha
    if captures > 0 and captures == moves.count:
        return alpha
    return max(alpha, stored_result(tables, position))


@kernel
def result_of(tables: Span[ResultTable], position: Position) -> Int:
    """For up to seven pieces without castling rights. NO_RESULT if a file is missing or damaged."""
    return result_within(tables, position, LOSS, WIN)
