"""Labelled positions with no other process: a student plays, and Stockfish's network scores."""

import threading
from dataclasses import dataclass

from coachwhip.board.position import Position
from coachwhip.datagen.held_out import leaves_of_game
from coachwhip.datagen.labels import Labels
from coachwhip.datagen.self_play import MOST_GAME_PLIES, OVERRUN, new_self_play
from coachwhip.datagen.shards import SAMPLE_BYTES, Origin
from coachwhip.datagen.stockfish.nnue_eval import final_value, network_value
from coachwhip.datagen.walks import SEARCH_NODES, WALK_SAMPLES, Walks, take_walks
from coachwhip.evaluation.accumulator import clear_refresh_cache
from coachwhip.evaluation.network import PAWN_SCORE, Network
from coachwhip.evaluation.network_file import BUILT_IN, read_weights
from coachwhip.native.layout import Span, size_of
from coachwhip.native.memory import allocate, reserve, span_of
from coachwhip.native.program import Program
from coachwhip.tablebase.dtm import DistanceTable

# A shard with these labels has this as its limit.
STATIC = "static"
# Under a second's work, so that Ctrl-C is soon obeyed.
WALKS_AT_ONCE = 500

DISTILLING = Program(
    "distilling", take_walks, leaves_of_game, clear_refresh_cache, network_value, final_value
)


def even_chance_for(limits: set[str]) -> int:
    """The score that wins half of all games, for a network that learnt from shards of these limits.

    The built-in network learnt from static labels, and its scale was fitted to its games. A UCI
    teacher's labels are taken to be on the usual scale already.
    """
    return read_weights(BUILT_IN).even_chance if limits == {STATIC} else PAWN_SCORE


@dataclass(frozen=True)
class Distiller:
    """Threads may share one."""

    teacher: Network
    student: Network
    starts: bytes
    shelf: Span[DistanceTable]

    def label_games(self, origin: Origin, stopping: threading.Event) -> bytes | None:
        """A shard's samples, or None if told to stop first. Each walk counts as a game."""
        games = new_self_play(self.student, SEARCH_NODES, origin.first_roll, self.starts)
        walks, memory = allocate(Walks), reserve(origin.games * WALK_SAMPLES * SAMPLE_BYTES)
        walks.labels.teacher, walks.labels.shelf = self.teacher, self.shelf
        walks.student.network, walks.samples = self.student, span_of(memory)
        for taken in range(0, origin.games, WALKS_AT_ONCE):
            if stopping.is_set():
                return None
            DISTILLING[take_walks](walks, games, min(WALKS_AT_ONCE, origin.games - taken))
        return bytes(memory[: walks.count * SAMPLE_BYTES])

    def label_leaves(self, game_count: int, nodes: int, first_roll: int) -> bytes:
        """Samples to measure networks on, from games with so many nodes a move."""
        games = new_self_play(self.student, nodes, first_roll, self.starts)
        games.worker.leaves = span_of(reserve(OVERRUN * nodes * size_of(Position)))
        labels, memory = allocate(Labels), reserve(2 * MOST_GAME_PLIES * SAMPLE_BYTES)
        labels.teacher, labels.shelf = self.teacher, self.shelf
        samples = bytearray()
        for _ in range(game_count):
            count = DISTILLING[leaves_of_game](games, labels, span_of(memory))
            samples += memory[: count * SAMPLE_BYTES]
        return bytes(samples)
