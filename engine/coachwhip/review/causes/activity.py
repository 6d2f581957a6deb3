"""A piece shut out, time lost, and the king's part in an ending."""

import chess

from coachwhip.review.causes.inquiry import Inquiry
from coachwhip.review.material import after, boards_along, is_en_prise, is_forcing
from coachwhip.review.pawn_structure import rank_of
from coachwhip.review.phases import phase_of
from coachwhip.review.phrases import piece_on
from coachwhip.review.reasons import Cause, Moves, Reason

# A piece is shut out with so few safe moves, if it had so many more.
FEW_MOVES, MOVES_LOST = 1, 3
KING_PLIES, KING_STEPS, ENEMY_HALF = 8, 2, 5
LEAST_PIECES_FOR_TEMPO = 5


def piece_shut_out(slip: Inquiry) -> Reason | None:
    """The move, or the reply, leaves a piece with next to no safe move, and it stays so."""
    board, line = slip.board, slip.played_line[:2]
    if len(line) < 2 or is_forcing(board, slip.move) or is_forcing(slip.later, line[1]):
        return None
    end, better = after(board, *line), after(board, *slip.best_line[:2])
    pieces = board.knights | board.bishops | board.rooks
    for start in chess.SquareSet(board.occupied_co[slip.side] & pieces):
        square, other = (_followed(start, each[0]) for each in (line, slip.best_line))
        if (
            not end.piece_at(square)
            or is_en_prise(end, square)
            or better.color_at(other) != slip.side
        ):
            continue
        moves = _safe_moves(end, square)
        had = min(_safe_moves(board, start), _safe_moves(better, other))
        if moves <= FEW_MOVES and had - moves >= MOVES_LOST and slip.is_own_fault:
            left = "only one safe move" if moves else "no safe move"
            piece = piece_on(end, square)
            sentence = f"{slip.played} shuts in {piece}, which after {slip.reply} has {left}."
            return Reason(sentence, Cause.PIECE_SHUT_OUT, line, "shutting a piece out")
    return None


def passive_retreat(slip: Inquiry) -> Reason | None:
    """A piece goes back to where it does much less, and it did not have to."""
    board, start, end = slip.board, slip.move.from_square, slip.move.to_square
    kind, is_back = board.piece_type_at(start), rank_of(end, slip.side) < rank_of(start, slip.side)
    if kind in (None, chess.PAWN, chess.KING) or not is_back or is_forcing(board, slip.move):
        return None
    moves = _safe_moves(after(slip.later, chess.Move.null()), end)
    if _safe_moves(board, start) - moves < MOVES_LOST or not slip.is_worse_than_passing:
        return None
    sentence = f"{slip.played} takes {piece_on(board, start)} back to a passive square."
    return Reason(sentence, Cause.PIECE_SHUT_OUT, (slip.move,), "a passive retreat")


def lost_opposition(slip: Inquiry) -> Reason | None:
    """In a pawn ending, one line has the kings face to face with the other side to move."""
    board = slip.board
    if board.occupied != board.kings | board.pawns or not slip.refutation:
        return None
    takes = _is_opposition(board, slip.best_line[0]) and not _is_opposition(board, slip.move)
    if takes and slip.is_missed_chance:
        sentence, line = f"misses {slip.better}, which takes the opposition", slip.best_line[:1]
    elif _is_opposition(slip.later, slip.refutation[0]) and slip.has_one_punishment:
        sentence, line = f"allows {slip.reply}, which takes the opposition", slip.played_line[:2]
    else:
        return None
    return Reason(f"{slip.played} {sentence}.", Cause.KING_ACTIVITY, line, "losing the opposition")


def lost_time(slip: Inquiry) -> Reason | None:
    """The piece has to move again at once, because it is chased, or does best to go back."""
    board, move, line = slip.board, slip.move, slip.played_line[:3]
    kind = board.piece_type_at(move.from_square)
    if len(line) < 3 or kind in (chess.PAWN, chess.KING) or board.is_capture(move):
        return None
    if (board.occupied & ~board.pawns & ~board.kings).bit_count() < LEAST_PIECES_FOR_TEMPO:
        return None
    if line[2].from_square != move.to_square or after(board, *line[:2]).is_capture(line[2]):
        return None
    chased, name = after(board, *line[:2]), chess.piece_name(kind or chess.PAWN)
    chaser = line[1].to_square
    is_chased = move.to_square in chased.attacks(chaser) and is_en_prise(chased, move.to_square)
    if is_chased and (slip.has_few_punishments or slip.is_own_fault):
        story = f"{slip.reply} attacks the {name}, and it has to move again"
    elif line[2].to_square == move.from_square and not chased.is_check() and slip.is_own_fault:
        story = f"after {slip.reply} the {name} does best to go back"
    else:
        return None
    return Reason(f"{slip.played} loses time, as {story}.", Cause.LOST_TIME, line, "losing time")


def idle_check(slip: Inquiry) -> Reason | None:
    """The check is blocked by a piece that wanted to come out."""
    reply = slip.refutation[0] if slip.refutation else None
    if not reply or not slip.later.is_check() or slip.board.is_capture(slip.move):
        return None
    if slip.later.is_capture(reply) or not develops(slip.later, reply) or slip.material_cost > 0:
        return None
    sentence = f"{slip.played} loses time, as {slip.reply} meets the check and develops a piece."
    return Reason(sentence, Cause.LOST_TIME, slip.played_line[:2], "losing time")


def neglected_development(slip: Inquiry) -> Reason | None:
    """In the opening, the move brings out nothing, and a move that does avoids the fall."""
    board = slip.board
    if phase_of(board) != "opening" or develops(board, slip.move) or board.is_check():
        return None
    if board.is_capture(slip.move) or not develops(board, slip.best_line[0]):
        return None
    if slip.material_cost > 0:
        return None
    if sum(develops(board, move) for move in slip.sound_moves) < 2:
        return None
    sentence = f"{slip.played} loses time, when {slip.us} should develop with {slip.better}."
    return Reason(sentence, Cause.LOST_TIME, slip.best_line[:1], "neglecting development")


def passive_king(slip: Inquiry) -> Reason | None:
    """In an ending, one line marches a king into the other side's half, and the other does not."""
    if phase_of(slip.board) != "endgame" or slip.board.queens:
        return None
    for side in (not slip.side, slip.side):
        line, other = slip.played_line, slip.best_line
        line, other = (line, other) if side != slip.side else (other, line)
        first = line[side != slip.side :][:1]
        if not first or first[0].from_square != slip.board.king(side):
            continue
        boards = boards_along(slip.board, line[:KING_PLIES])
        furthest = max(rank_of(each.king(side) or 0, side) for each in boards)
        if furthest < ENEMY_HALF or is_forcing(boards[side != slip.side], first[0]):
            continue
        steps = [_march(slip.board, each, side) for each in (line, other)]
        is_vital = slip.is_missed_chance if side == slip.side else slip.has_few_punishments
        if steps[0] < 1 or steps[0] - steps[1] < KING_STEPS - is_vital:
            continue
        if side == slip.side:
            sentence = f"{slip.played} misses {slip.better}, which brings the king into play."
        else:
            sentence = f"{slip.played} lets {slip.them}'s king in, starting with {slip.reply}."
        return Reason(sentence, Cause.KING_ACTIVITY, line[:2], "a passive king in the ending")
    return None


def _is_opposition(board: chess.Board, move: chess.Move) -> bool:
    square, enemy = move.to_square, board.king(not board.turn) or 0
    distances = {
        chess.square_distance(square, enemy),
        chess.square_manhattan_distance(square, enemy),
    }
    is_step = move.from_square == board.king(board.turn) and not board.is_capture(move)
    return is_step and distances == {2}


def _followed(square: chess.Square, move: chess.Move) -> chess.Square:
    return move.to_square if move.from_square == square else square


def _safe_moves(board: chess.Board, square: chess.Square) -> int:
    moves = board.generate_pseudo_legal_moves(chess.BB_SQUARES[square])
    return sum(not is_en_prise(after(board, move), move.to_square) for move in moves)


def develops(board: chess.Board, move: chess.Move) -> bool:
    is_minor = chess.BB_SQUARES[move.from_square] & (board.knights | board.bishops)
    home = chess.BB_RANK_1 if board.turn == chess.WHITE else chess.BB_RANK_8
    return bool(is_minor & home) or board.is_castling(move)


def _march(board: chess.Board, line: Moves, side: chess.Color) -> int:
    """How many ranks forward the king ends up."""
    start, end = (each.king(side) or 0 for each in (board, after(board, *line[:KING_PLIES])))
    return (chess.square_rank(end) - chess.square_rank(start)) * (1 if side == chess.WHITE else -1)
