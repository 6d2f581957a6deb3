"""Labelled positions with no other process: a student plays, and Stockfish's network scores."""

import threading
from dataclasses import dataclass

from coachwhip.board.pieces import KING, KNIGHT
from coachwhip.board.position import Position, pieces
from coachwhip.board.random_numbers import Dice
from coachwhip.board.see import EXCHANGE_VALUES
from coachwhip.datagen.rollouts import MOST_SAMPLES_A_GAME, Rollouts, play_games
from coachwhip.datagen.samples import Sample, unpack
from coachwhip.datagen.shards import MAX_SAMPLES, SAMPLE_BYTES, Origin
from coachwhip.datagen.stockfish.nnue_eval import final_value, network_value
from coachwhip.evaluation.accumulator import Accumulators, clear_refresh_cache
from coachwhip.evaluation.network import PAWN_SCORE, Network
from coachwhip.native.intrinsics import divide, local, popcount
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Int, Span
from coachwhip.native.memory import allocate, reserve, span_of
from coachwhip.native.program import Program
from coachwhip.tablebase.dtm import DistanceTable, value_of
from coachwhip.tablebase.values import DRAW, NO_VALUE, is_win, plies_to_mate

# The teacher's units in one pawn of a shard.
UNITS_PER_PAWN = 435
# A shard with these labels has this as its limit.
STATIC = "static"
# The score that wins half of all games, for a network that learnt from them.
EVEN_CHANCE = 134
# What an ending that the tables call won scores at least, less a centipawn for each ply to mate.
WON_ENDING = 500
# From the first of these scores to the second, spare material begins to count.
DECIDED, WHOLLY_DECIDED = 300, 450
# The teacher's scores level off sooner when the loser is to move.
LOSERS_SHIFT = 80
# Under a second's work, so that Ctrl-C is soon obeyed.
GAMES_AT_ONCE = 250


def even_chance_for(limit: str) -> int:
    """A UCI teacher's labels are taken to be on the usual scale already."""
    return EVEN_CHANCE if limit == STATIC else PAWN_SCORE


@kernel
def corrected(score: Int, shelf: Span[DistanceTable], position: Position) -> Int:
    exact = NO_VALUE if position.castling_rooks else value_of(shelf, position)
    if exact == NO_VALUE:
        return score
    if exact == DRAW:
        return 0
    least = WON_ENDING - plies_to_mate(exact)
    return max(score, least) if is_win(exact) else min(score, -least)


@kernel
def with_surplus(score: Int, position: Position) -> Int:
    """The teacher learnt chances of winning, to which a spare knight is as good as a queen."""
    leader, surplus = position.side ^ (score < 0), -EXCHANGE_VALUES[KNIGHT]
    for kind in range(KING):
        surplus += EXCHANGE_VALUES[kind] * popcount(pieces(position, leader, kind))
        surplus -= EXCHANGE_VALUES[kind] * popcount(pieces(position, leader ^ 1, kind))
    lead = score if score > 0 else LOSERS_SHIFT - score
    sureness = max(0, min(lead, WHOLLY_DECIDED) - DECIDED)
    bonus = max(surplus, 0) * sureness // (WHOLLY_DECIDED - DECIDED)
    return score + bonus if score > 0 else score - bonus


@kernel
def label(
    accumulators: Accumulators, teacher: Network, shelf: Span[DistanceTable], samples: Span[Sample]
) -> None:
    """Apart from the playing, so that each network has the processor's cache to itself."""
    clear_refresh_cache(accumulators, teacher)
    position = local(Position)
    for index in range(len(samples)):
        unpack(samples[index], position)
        score = divide(100 * final_value(accumulators, teacher, position), UNITS_PER_PAWN)
        samples[index].score = with_surplus(corrected(score, shelf, position), position)


DISTILLING = Program(
    "distilling", play_games, label, clear_refresh_cache, network_value, final_value
)


@dataclass(frozen=True)
class Distiller:
    """Threads may share one."""

    teacher: Network
    student: Network
    starts: bytes
    shelf: Span[DistanceTable]

    def label_games(self, origin: Origin, stopping: threading.Event) -> bytes | None:
        """A shard's samples, or None if told to stop first."""
        games, accumulators = allocate(Rollouts), allocate(Accumulators)
        memory = reserve(min(origin.games * MOST_SAMPLES_A_GAME, MAX_SAMPLES) * SAMPLE_BYTES)
        games.student.network, games.dice = self.student, Dice(state=origin.first_roll)
        games.starts, games.samples = span_of(self.starts), span_of(memory)
        for played in range(0, origin.games, GAMES_AT_ONCE):
            if stopping.is_set():
                return None
            first = games.count
            DISTILLING[play_games](games, min(GAMES_AT_ONCE, origin.games - played))
            new = memory[first * SAMPLE_BYTES : games.count * SAMPLE_BYTES]
            DISTILLING[label](accumulators, self.teacher, self.shelf, span_of(new))
        return bytes(memory[: games.count * SAMPLE_BYTES])
