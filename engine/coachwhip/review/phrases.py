"""Moves, pieces and material, in the words of a player."""

from collections import Counter
from collections.abc import Sequence

import chess

from coachwhip.review.material import Haul

MOST_QUOTED_PLIES = 5
NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five"}
MINOR_PIECES = (chess.KNIGHT, chess.BISHOP)
BETTER_CHANCES, WINNING_CHANCES = 58, 74
STANDINGS = ("lost", "worse", "about level", "better", "winning")


def quoted(board: chess.Board, line: Sequence[chess.Move]) -> str:
    board = board.copy(stack=False)
    return " ".join(map(board.san_and_push, line))


def side_name(side: chess.Color) -> str:
    return chess.COLOR_NAMES[side].capitalize()


def piece_on(board: chess.Board, square: chess.Square) -> str:
    """Such as "the queen" or "the knight on f3"."""
    kind = board.piece_type_at(square) or chess.PAWN
    place = "" if kind >= chess.QUEEN else f" on {chess.square_name(square)}"
    return f"the {chess.piece_name(kind)}{place}"


def pawn_of_file(square: chess.Square) -> str:
    return f"{chess.FILE_NAMES[chess.square_file(square)]}-pawn"


def listed(kinds: Sequence[chess.PieceType]) -> str:
    """Such as "the queen, a rook and two pawns"."""
    names = [
        f"{NUMBERS.get(count, count)} {chess.piece_name(kind)}s"
        if count > 1
        else f"{'the' if kind == chess.QUEEN else 'a'} {chess.piece_name(kind)}"
        for kind, count in Counter(kinds).items()
    ]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def spoils(haul: Haul) -> str:
    """Such as "winning the queen for a knight"."""
    if haul.taken == (chess.ROOK,) and len(haul.given) == 1 and haul.given[0] in MINOR_PIECES:
        gains = ["winning the exchange"]
    else:
        price = f" for {listed(haul.given)}" if haul.given else ""
        gains = [f"winning {listed(haul.taken)}{price}"] if haul.taken else []
    return " and ".join(gains + ["promoting a pawn"] * haul.promotes)


def standing_of(chances: float) -> str:
    lead = max(chances, 100 - chances)
    steps = (lead >= BETTER_CHANCES) + (lead >= WINNING_CHANCES)
    return STANDINGS[2 + (steps if chances > 100 - chances else -steps)]
