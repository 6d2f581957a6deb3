"""Chooses among the best lines of several threads."""

from collections import Counter

from coachwhip.search.scores import LEAST_MATE, is_decisive, is_loss
from coachwhip.search.state import Found
from coachwhip.search.transposition_table import EXACT

LEAST_VOTE = 14


def first_move(found: Found) -> int:
    return found.variation.moves[0]


def elect(found: list[Found]) -> Found:
    """Each thread votes for its move, with more weight for more depth and a higher value.

    The first line is the leading thread's, which stands if it has a proof.
    """
    if is_decisive(found[0].value):
        return found[0]
    if mates := [line for line in found if line.value >= LEAST_MATE and line.bound == EXACT]:
        return max(mates, key=lambda line: line.value)
    refuted = {first_move(line) for line in found if is_loss(line.value)}
    found = [line for line in found if first_move(line) not in refuted] or found
    lowest = min(line.value for line in found)
    votes: Counter[int] = Counter()
    for line in found:
        votes[first_move(line)] += (line.value - lowest + LEAST_VOTE) * line.depth
    return max(found, key=lambda line: (votes[first_move(line)], line.bound == EXACT, line.depth))
