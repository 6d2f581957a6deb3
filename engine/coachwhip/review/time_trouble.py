"""The clock readings in a game's comments, and who ran short of time."""

import re

import chess

from coachwhip.pgn.games import Game, Ply

# Time trouble is less than a tenth of the starting time, and less than five minutes.
TROUBLE_SHARE, MOST_TROUBLE_SECONDS = 0.1, 300

_CLOCK = re.compile(r"\[%clk\s+(?:(\d{1,4}):)?(\d{1,3}):(\d{1,2}(?:\.\d{1,9})?)\s*\]")
_FIRST_PERIOD = re.compile(r"(?:\d{1,3}/)?(\d{1,7})(?:[+:].*)?")


def seconds_left(ply: Ply) -> float | None:
    """On the mover's clock, after the move."""
    for note in ply.notes:
        if found := _CLOCK.search(note[0]):
            return 3600 * int(found[1] or 0) + 60 * int(found[2]) + float(found[3])
    return None


def plies_in_time_trouble(game: Game) -> set[int]:
    """The indices of the moves that were made with little time left."""
    clocks = [seconds_left(ply) for ply in game.plies]
    period = _FIRST_PERIOD.fullmatch(game.tags.get("TimeControl", "").strip())
    trouble = set()
    for side in chess.COLORS:
        own = {
            index: clock
            for index, clock in enumerate(clocks)
            if clock is not None and game.plies[index].colour == side
        }
        # Some people write the tag in minutes, and then the first reading is the larger.
        start = max(int(period[1]) if period else 0, next(iter(own.values()), 0))
        least = min(TROUBLE_SHARE * start, MOST_TROUBLE_SECONDS)
        trouble |= {index for index, clock in own.items() if clock < least}
    return trouble
