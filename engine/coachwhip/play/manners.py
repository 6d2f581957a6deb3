"""When the engine resigns, offers a draw and accepts one."""

import chess

from coachwhip.play.adviser import Adviser
from coachwhip.review.phases import phase_of

DRAWN_CENTIPAWNS, BETTER_CENTIPAWNS, WINNING_CENTIPAWNS, CRUSHING_CENTIPAWNS = 35, 110, 350, 900
HOPELESS_TURNS = 3
SHORT_MATE = 3
EARLIEST_LEVEL_DRAW = 30  # The move's number.
IDLE_PLIES = 20


def should_resign(adviser: Adviser, board: chess.Board) -> bool:
    """With the engine to move. It leaves the person a short mate to play, and plays out a game
    that was set up as won, since that is practice."""
    side, earlier = board.turn, board.copy()
    if len(board.move_stack) < 2 * HOPELESS_TURNS:
        return False
    now = adviser.finding(board)
    if -SHORT_MATE <= (now.score_for(side).mate or 1) < 0:
        return False
    if now.centipawns_for(side, side) > -CRUSHING_CENTIPAWNS:
        return False
    for _ in range(HOPELESS_TURNS - 1):
        earlier.pop()
        earlier.pop()
        if adviser.centipawns(earlier, side) > -CRUSHING_CENTIPAWNS:
            return False
    return adviser.centipawns(board.root(), side) > -WINNING_CENTIPAWNS


def reason_to_play_on(adviser: Adviser, board: chess.Board, side: chess.Color) -> str | None:
    """Why the engine, which has that side, declines a draw. None if it accepts."""
    lead = adviser.centipawns(board, side)
    if lead > DRAWN_CENTIPAWNS:
        return "it likes its position"
    is_early = board.fullmove_number < EARLIEST_LEVEL_DRAW and phase_of(board) != "endgame"
    return "it is too early" if is_early and lead > -BETTER_CENTIPAWNS else None


def should_offer_draw(adviser: Adviser, board: chess.Board) -> bool:
    """After its move in a level ending, once in every ten moves with no capture or pawn move."""
    stretches, plies = divmod(board.halfmove_clock, IDLE_PLIES)
    if not stretches or plies > 1 or phase_of(board) != "endgame":
        return False
    return abs(adviser.centipawns(board, board.turn)) <= DRAWN_CENTIPAWNS
