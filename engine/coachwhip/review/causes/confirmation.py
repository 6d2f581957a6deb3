"""The last test of a gain, before a sentence names it: a longer search must find it too.

The line that suggested the gain came from the position before, where the defence got only a part
of the nodes. This search starts after the first blow, so all of it goes to the defence.
"""

from dataclasses import replace

from coachwhip.review.causes.gains import Gain
from coachwhip.review.causes.inquiry import NEAR_PLIES, Inquiry
from coachwhip.review.material import LASTING_PLIES, after, held_gain, most_of, settled_gain
from coachwhip.review.verdicts import VISIBLE_MATE

# Another defence may put the loss off for so many plies. A pawn must be kept so much longer.
DELAY_PLIES, EXTRA_PAWN_PLIES = 4, 2
PIECE_PAWNS = 3


def confirmed(slip: Inquiry, gain: Gain) -> Gain | None:
    """For a gain by the reply or by the better move. If only a part is kept, it is not certain."""
    side, searcher = gain.board.turn, slip.searcher
    is_missed = side == slip.side
    start = gain.line[:1] if is_missed else (slip.move, gain.line[0])
    board = after(slip.board, *start)
    is_plain = gain.is_capture and gain.pawns >= PIECE_PAWNS
    defence = searcher.lines(board, searcher.long if is_plain else searcher.deep)[0]
    if (mate := defence.score_for(side).mate) is not None and mate <= VISIBLE_MATE:
        return gain if mate >= 0 else None

    latest = len(start) + len(gain.line) - 1 + DELAY_PLIES
    lasting = LASTING_PLIES + EXTRA_PAWN_PLIES * (gain.haul.value == 1)
    line = searcher.played_out(slip.board, (*start, *defence.line), latest + lasting)
    # Where all is lost a search has no reason to save a piece, so the first line counts too.
    own, other = slip.best_line, slip.played_line
    own, other = (own, other) if is_missed else (other, own)
    starts = range(len(start), latest + 1)
    kept = min(held_gain(slip.board, each, side, starts, lasting) for each in (line, own))
    # If the other move costs this side something, then it is the difference that counts.
    ahead = kept - min(settled_gain(slip.board, other, side, NEAR_PLIES), 0)
    if ahead <= 0 and not gain.is_capture and all(each.ply for each in gain.tactics):
        return None
    # A capture or a fork is there to be seen, even if what it takes is given back.
    is_clear = kept > 0 and (min(ahead, gain.pawns) > 1 or slip.costs_a_pawn)
    is_certain = gain.is_certain and kept >= most_of(gain.haul.value)
    return replace(gain, is_certain=is_certain, is_clear=is_clear)
