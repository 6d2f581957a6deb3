"""Who ran short of time in a game."""

import chess

from coachwhip.pgn.clocks import DAY, starting_seconds
from coachwhip.pgn.games import Game

# Time trouble is less than a tenth of the starting time, and less than five minutes.
TROUBLE_SHARE, MOST_TROUBLE_SECONDS = 0.1, 300


def plies_in_time_trouble(game: Game) -> set[int]:
    """The indices of the moves that were made with little time left."""
    tagged = starting_seconds(game.tags) or 0
    if tagged >= DAY:  # In daily chess, some servers' readings are not the time that is left.
        return set()
    trouble = set()
    for side in chess.COLORS:
        own = {
            index: ply.clock
            for index, ply in enumerate(game.plies)
            if ply.clock is not None and ply.colour == side
        }
        # Some people write the tag in minutes, and then the first reading is the larger.
        start = max(tagged, next(iter(own.values()), 0))
        least = min(TROUBLE_SHARE * start, MOST_TROUBLE_SECONDS)
        trouble |= {index for index, clock in own.items() if clock < least}
    return trouble
