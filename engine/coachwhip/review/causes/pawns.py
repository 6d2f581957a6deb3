"""Passed pawns, lasting weaknesses, and breaks."""

import chess

from coachwhip.review.causes.inquiry import Inquiry
from coachwhip.review.material import after, boards_along, origin_of
from coachwhip.review.pawn_structure import break_target, is_passed, rank_of, weak_pawns
from coachwhip.review.phases import phase_of
from coachwhip.review.phrases import MOST_QUOTED_PLIES, pawn_of_file, piece_on, quoted
from coachwhip.review.reasons import Cause, Moves, Reason

RUN_PLIES = 12
# A run must start within so many plies, and reach this rank, or the one before it in an ending.
LATEST_START, DANGEROUS_RANK = 4, 7


def allowed_passed_pawn(slip: Inquiry) -> Reason | None:
    """A passed pawn runs far in this line, and gets less far after the better move."""
    pawn = _longer_run(slip.board, slip.played_line, slip.best_line, not slip.side)
    if pawn is None or not _is_about(slip, pawn):
        return None
    sentence = f"{slip.played} lets the {pawn_of_file(pawn)} through, starting with {slip.reply}."
    return Reason(sentence, Cause.PASSED_PAWN, slip.played_line[:2], "letting a passed pawn run")


def missed_passed_pawn(slip: Inquiry) -> Reason | None:
    pawn = _longer_run(slip.board, slip.best_line, slip.played_line, slip.side)
    if pawn is None or slip.is_worse_than_passing:
        return None
    is_pawns_move = slip.best_line[0].from_square == pawn
    if not (slip.is_missed_chance if is_pawns_move else _is_about(slip, pawn)):
        return None
    sentence = f"{slip.played} misses {slip.better}, which gets the {pawn_of_file(pawn)} running."
    habit = "holding back a passed pawn"
    return Reason(sentence, Cause.MISSED_PASSED_PAWN, slip.best_line[:1], habit)


def mating_promotion(slip: Inquiry) -> Reason | None:
    """A distant mate that comes by a new queen. What a player can see of it is the pawn."""
    is_allowed = bool(slip.choice.allowed_mate)
    if not is_allowed and not slip.choice.missed_mate:
        return None
    line = slip.played_line if is_allowed else slip.best_line
    promotions = (ply for ply in range(is_allowed, len(line), 2) if line[ply].promotion)
    if (ply := next(promotions, None)) is None:
        return None
    pawn = pawn_of_file(origin_of(line[ply].from_square, line[:ply]))
    if is_allowed:
        sentence = f"{slip.played} lets the {pawn} through in the end, starting with {slip.reply}."
        return Reason(sentence, Cause.PASSED_PAWN, line[:2], "letting a passed pawn run")
    sentence = f"{slip.played} misses {slip.better}, which gets the {pawn} through in the end."
    return Reason(sentence, Cause.MISSED_PASSED_PAWN, line[:1], "holding back a passed pawn")


def weakened_pawns(slip: Inquiry) -> Reason | None:
    """A capture doubles or isolates a pawn for good, and with that pawn back all is well."""
    line = slip.played_line[: min(slip.settled_plies, MOST_QUOTED_PLIES)]
    boards = boards_along(slip.board, line)
    ends = [
        weak_pawns(after(slip.board, *each[:RUN_PLIES]), slip.side)
        for each in (slip.played_line, slip.best_line)
    ]
    for ply in range(0, len(line), 2):
        if boards[ply].piece_type_at(line[ply].from_square) != chess.PAWN:
            continue
        was, now = (weak_pawns(each, slip.side) for each in boards[ply : ply + 2])
        for kind in now:
            is_lasting = len(now[kind]) > len(was[kind]) and len(ends[0][kind]) > len(ends[1][kind])
            if is_lasting and slip.is_cured_by_undoing(line[ply], line):
                file = chess.FILE_NAMES[chess.square_file((now[kind] - was[kind]).pop())]
                fault = f"doubled {file}-pawns" if kind == "doubled" else f"an isolated {file}-pawn"
                moves = f" allows {quoted(slip.later, line[1 : ply + 1])}, which" if ply else ""
                sentence = f"{slip.played}{moves} leaves {slip.us} with {fault}."
                return Reason(sentence, Cause.WEAK_PAWNS, line[: ply + 1], "weakening the pawns")
    return None


def allowed_break(slip: Inquiry, has_rivals: bool = False) -> Reason | None:
    target = break_target(slip.later, slip.refutation[0]) if slip.refutation else None
    if target is None or slip.later.is_check() or not (has_rivals or slip.has_one_punishment):
        return None
    pawn = piece_on(slip.later, target)
    sentence = f"{slip.played} allows the pawn break {slip.reply}, which strikes at {pawn}."
    return Reason(sentence, Cause.ALLOWED_BREAK, slip.played_line[:2], "allowing a pawn break")


def missed_break(slip: Inquiry) -> Reason | None:
    target = break_target(slip.board, slip.best_line[0])
    if target is None or slip.board.is_check() or not slip.is_missed_chance:
        return None
    pawn = piece_on(slip.board, target)
    sentence = f"{slip.played} misses the pawn break {slip.better}, which strikes at {pawn}."
    return Reason(sentence, Cause.MISSED_BREAK, slip.best_line[:1], "missing a pawn break")


def _is_about(slip: Inquiry, pawn: chess.Square) -> bool:
    """Whether the two moves would be much alike if that pawn were not there."""
    board = slip.board.copy()
    board.remove_piece_at(pawn)
    board.ep_square = None
    if not board.is_valid() or not board.is_legal(slip.move):
        return False
    if slip.best_line[0].to_square == pawn:  # The better move takes it.
        return True
    return board.is_legal(slip.best_line[0]) and slip.is_harmless_on(board)


def _runs(board: chess.Board, line: Moves, side: chess.Color) -> dict[chess.Square, int]:
    """By where each started, the rank that passed pawns of `side` advance to in the line."""
    line, runs = line[:RUN_PLIES], {}
    boards = boards_along(board, line)
    for ply, move in enumerate(line):
        is_ours = boards[ply].piece_at(move.from_square) == chess.Piece(chess.PAWN, side)
        is_taken = ply + 1 < len(line) and line[ply + 1].to_square == move.to_square
        gets_there = move.promotion or not is_taken
        if is_ours and gets_there and is_passed(boards[ply + 1], move.to_square, side):
            runs[origin_of(move.from_square, line[:ply])] = rank_of(move.to_square, side)
    return runs


def _longer_run(
    board: chess.Board, line: Moves, other: Moves, side: chess.Color
) -> chess.Square | None:
    """The pawn that soon starts to run in `line`, and gets further than any does in `other`."""
    runs, others = _runs(board, line, side), _runs(board, other, side)
    least = max(
        DANGEROUS_RANK - (phase_of(board) == "endgame"), max(others.values(), default=0) + 1
    )
    started = {move.from_square for move in line[:LATEST_START]}
    if phase_of(board) != "endgame":  # There a pawn may get far just by taking pieces.
        started = {pawn for pawn in started if is_passed(board, pawn, side)}
    pawns = [pawn for pawn, rank in runs.items() if rank >= least and pawn in started]
    return max(pawns, key=runs.__getitem__, default=None)
