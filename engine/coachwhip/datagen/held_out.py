"""The leaves that networks are measured on: two from each search of some whole games."""

from pathlib import Path

from coachwhip.board.movegen import has_legal_move
from coachwhip.board.position import Position, count_pieces
from coachwhip.board.random_numbers import roll
from coachwhip.datagen.labels import Labels, label
from coachwhip.datagen.samples import ENDS_BEST_LINE, HAS_HINTS, Sample
from coachwhip.datagen.self_play import (
    SelfPlay,
    begin_game,
    follow_best_line,
    play_best_move,
    search_position,
)
from coachwhip.native.intrinsics import clear, local
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int, Span

HELD_OUT_LEAVES = Path(__file__).with_name("leaves.cwd")
# With fewer, a label depends on which tablebases were at hand.
LEAST_PIECES = 5


@kernel
def add_leaf(labels: Labels, position: Position, flags: Int, sample: Sample) -> Int:
    """Returns how many samples that took."""
    if count_pieces(position) < LEAST_PIECES:
        return 0
    label(labels, position, sample)
    sample.flags ^= HAS_HINTS | flags
    clear(sample.hints)  # They would double the file, and the measure has no use for them.
    return 1


@kernel
def leaves_of_game(games: SelfPlay, labels: Labels, samples: Span[Sample]) -> Int:
    """One leaf drawn evenly from all that a search evaluated, and the end of its best line.

    Returns how many there are.
    """
    worker, end, count = games.worker, local(Position), 0
    begin_game(games)
    while search_position(games):
        if worker.leaf_count:
            leaf = worker.leaves[roll(games.dice, worker.leaf_count)]
            count += add_leaf(labels, leaf, 0, samples[count])
        follow_best_line(games, end)
        if not end.checkers and has_legal_move(end):
            count += add_leaf(labels, end, ENDS_BEST_LINE, samples[count])
        play_best_move(games)
    return count
