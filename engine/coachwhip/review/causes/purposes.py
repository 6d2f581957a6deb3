"""Where no cause is proved: what the better move does, which can be seen on the board."""

import chess

from coachwhip.review.causes.activity import develops
from coachwhip.review.causes.inquiry import Inquiry
from coachwhip.review.causes.scores import fall_in_words, standings
from coachwhip.review.causes.threats import point_of
from coachwhip.review.material import after, exchange_plies, is_en_prise, value_at
from coachwhip.review.pawn_structure import break_target, is_passed
from coachwhip.review.phases import phase_of
from coachwhip.review.phrases import pawn_of_file, piece_on
from coachwhip.review.reasons import Reason


def unproved(slip: Inquiry) -> Reason:
    if not (deed := _purpose(slip)):
        return fall_in_words(slip.choice)
    sentence = f"After {slip.played} {standings(slip.choice)}, while {slip.better} {deed}."
    return Reason(sentence, line=slip.best_line[:1])


def _purpose(slip: Inquiry) -> str | None:
    board, move = slip.board, slip.best_line[0]
    if board.is_castling(move):
        return "takes the king to safety"
    if point := point_of(board, slip.choice.before, slip.searcher):
        return point.deed
    if board.piece_at(move.to_square) and move.to_square != slip.move.to_square:
        is_trade = exchange_plies(slip.best_line) > 1
        is_trade &= value_at(board, move.from_square) == value_at(board, move.to_square)
        return f"{'trades off' if is_trade else 'captures'} {piece_on(board, move.to_square)}"
    is_positional = slip.material_cost <= 0 and not slip.is_worse_than_passing
    return _defence(slip) or (_improvement(board, move) if is_positional else None)


def _defence(slip: Inquiry) -> str | None:
    board, move = slip.board, slip.best_line[0]
    better = after(board, move)
    if board.is_check():
        return "is the safer way out of check"
    for square in chess.SquareSet(board.occupied_co[slip.side] & ~board.kings):
        is_left = slip.later.piece_at(square) and is_en_prise(slip.later, square)
        if not is_left or not is_en_prise(board, square):
            continue
        if square == move.from_square and not is_en_prise(better, move.to_square):
            return f"moves {piece_on(board, square)} out of attack"
        if square != move.from_square and not is_en_prise(better, square):
            return f"looks after {piece_on(board, square)}"
    return f"prevents {slip.reply}" if slip.stops_the_reply else None


def _improvement(board: chess.Board, move: chess.Move) -> str | None:
    kind, start, end = board.piece_type_at(move.from_square), move.from_square, move.to_square
    if develops(board, move) and phase_of(board) != "endgame":
        return f"develops the {chess.piece_name(kind or chess.PAWN)}"
    if (target := break_target(board, move)) is not None:
        return f"strikes at {piece_on(board, target)}"
    if kind == chess.PAWN and is_passed(board, end, board.turn):
        return f"advances the passed {pawn_of_file(end)}"
    if board.gives_check(move):
        return "keeps the initiative with a check"
    if kind != chess.PAWN and _off_centre(end) < _off_centre(start) and _off_centre(end) <= 1:
        return f"brings the {chess.piece_name(kind or chess.PAWN)} towards the centre"
    return None


def _off_centre(square: chess.Square) -> int:
    return min(chess.square_distance(square, each) for each in chess.SquareSet(chess.BB_CENTER))
