"""The edge between python-chess and the kernels. Kernels check nothing, so all is checked here."""

import chess

from coachwhip.board import moves
from coachwhip.board.bitboards import NO_SQUARE
from coachwhip.board.copy_make import clear_board, finish_setup, put_all
from coachwhip.board.draws import FIFTY_MOVES
from coachwhip.board.pieces import BLACK, NO_PIECE, WHITE, colour_of, kind_of
from coachwhip.board.position import MAX_HALFMOVE_CLOCK, MAX_PIECES_A_SIDE, Position
from coachwhip.errors import PositionError
from coachwhip.native.program import Program

# A program that uses `position_from` lists these among its entry points.
SETUP_ENTRIES = (clear_board, put_all, finish_setup)


def check_playable(board: chess.Board) -> None:
    """Raise PositionError unless the kernels can play it. No game need be able to reach it."""
    if type(board).uci_variant != "chess":
        raise PositionError(f"{type(board).uci_variant} is not standard chess or Chess960")
    for colour in chess.COLORS:
        name = "White" if colour else "Black"
        if (kings := (board.kings & board.occupied_co[colour]).bit_count()) != 1:
            raise PositionError(f"{name} has {kings or 'no'} kings, and needs exactly one king")
        if (count := board.occupied_co[colour].bit_count()) > MAX_PIECES_A_SIDE:
            raise PositionError(
                f"{name} has {count} pieces, and may have {MAX_PIECES_A_SIDE} at most"
            )
    if stranded := board.pawns & chess.BB_BACKRANKS:
        raise PositionError(
            f"a pawn is on a back rank, at {chess.square_name(chess.lsb(stranded))}"
        )
    if board.was_into_check():
        raise PositionError("the side that is not to move is in check")


def passed_square(board: chess.Board) -> int | None:
    """The en passant square, if a pawn can just have passed over it."""
    square = board.ep_square
    if square is None or chess.square_rank(square) != (5 if board.turn else 2):
        return None
    step = 8 if board.turn else -8
    is_clear = not board.occupied & (chess.BB_SQUARES[square] | chess.BB_SQUARES[square + step])
    has_pawn = board.piece_at(square - step) == chess.Piece(chess.PAWN, not board.turn)
    return square if is_clear and has_pawn else None


def castling_rooks(board: chess.Board) -> int:
    """python-chess trusts the rights once a board has moves, so they are cleaned without them."""
    if not board.castling_rights:
        return chess.BB_EMPTY
    bare = board.copy(stack=False)
    bare.promoted = chess.BB_EMPTY
    return bare.clean_castling_rights()


def tidied(board: chess.Board) -> chess.Board:
    """A playable copy on which python-chess and the kernels agree, with the recent moves."""
    check_playable(board)
    tidy = board.copy(stack=max(2, min(board.halfmove_clock, FIFTY_MOVES)))
    tidy.castling_rights, tidy.ep_square = castling_rooks(board), passed_square(board)
    tidy.promoted = chess.BB_EMPTY
    return tidy


def position_from(board: chess.Board, program: Program) -> Position:
    check_playable(board)
    position = Position()
    program[clear_board](position)
    by_kind = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    for kind, squares in enumerate(by_kind):
        program[put_all](position, kind, squares, board.occupied_co[chess.BLACK])
    side = WHITE if board.turn else BLACK
    program[finish_setup](position, side, castling_rooks(board), passed_square(board) or NO_SQUARE)
    position.halfmove_clock = max(0, min(board.halfmove_clock, MAX_HALFMOVE_CLOCK))
    return position


def board_from(position: Position, chess960: bool = False) -> chess.Board:
    board = chess.Board(None, chess960=chess960)
    for square, piece in enumerate(position.piece_on):
        if piece != NO_PIECE:
            board.set_piece_at(square, chess.Piece(kind_of(piece) + 1, colour_of(piece) == WHITE))
    board.turn = position.side == WHITE
    board.castling_rights = position.castling_rooks
    board.ep_square = None if position.en_passant == NO_SQUARE else position.en_passant
    board.halfmove_clock = position.halfmove_clock
    return board


def decode_move(move: int, chess960: bool) -> chess.Move:
    """Castling is king takes rook in Chess960, and the king's two steps otherwise."""
    origin, target = moves.origin_of(move), moves.target_of(move)
    if moves.flag_of(move) == moves.CASTLING and not chess960:
        target = origin + (2 if target > origin else -2)
    promotion = moves.promoted_kind(move) + 1 if moves.is_promotion(move) else None
    return chess.Move(origin, target, promotion)


def encode_move(board: chess.Board, move: chess.Move) -> int:
    """A move that is legal on the board, with castling written either way."""
    origin, target, flag = move.from_square, move.to_square, moves.NORMAL
    if move.promotion:
        flag = moves.PROMOTION + move.promotion - 1
    elif board.is_en_passant(move):
        flag = moves.EN_PASSANT
    elif board.is_castling(move):
        flag = moves.CASTLING
        if not board.rooks & chess.BB_SQUARES[target]:
            target = origin + (3 if target > origin else -4)
    return moves.move_of(origin, target, flag)
