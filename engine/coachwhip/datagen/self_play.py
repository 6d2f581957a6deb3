"""Quick games of the real search against itself, for the positions that it evaluates."""

from typing import Annotated

from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import MoveList
from coachwhip.board.position import Position, is_noisy
from coachwhip.board.random_numbers import Dice, roll
from coachwhip.board.zobrist import Key
from coachwhip.datagen.random_openings import natural_opening, random_opening, random_siege
from coachwhip.datagen.samples import Sample, unpack
from coachwhip.evaluation.network import PAWN_SCORE, Network
from coachwhip.native.intrinsics import copy, local, part
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import Array, Bool, Int, Record, Span
from coachwhip.native.memory import allocate, reserve, span_of
from coachwhip.search.iterative_deepening import MISSED_WINDOW, begin_depth, continue_depth
from coachwhip.search.root import ends_in_draw, set_root
from coachwhip.search.scores import MAX_DEPTH, is_decisive
from coachwhip.search.state import GAME_PLIES, Shared, Worker
from coachwhip.search.transposition_table import begin_search

# Shares of all games, in percent. Given starts come first, and the rest are natural openings.
GIVEN_SHARE, RANDOM_SHARE, SIEGE_SHARE = 30, 36, 4
# A natural opening varies because, for some plies, each search is offered only some quiet moves.
LEAST_LOOSE_PLIES, MOST_LOOSE_PLIES, OFFERED_ONE_IN = 4, 20, 3
MOST_GAME_PLIES = 300
# A decided game teaches little, so most stop early.
DECISIVE_VALUE, DECISIVE_PLIES, PLAYED_OUT_ONE_IN = 5 * PAWN_SCORE // 2, 4, 12
# A search begins no new depth once it has had its nodes, and stops at this many times as many.
OVERRUN = 3
TABLE_BYTES = 1 << 20


class SelfPlay(Record):
    worker: Worker  # First, so that it starts on a cache line.
    shared: Shared
    dice: Dice
    nodes: Int
    starts: Span[Sample]
    # The game that is being played.
    position: Position
    ply: Int
    loose_plies: Int
    decisive_plies: Int
    is_played_out: Bool
    keys: Annotated[Array[Key], MOST_GAME_PLIES + 1]


def new_self_play(network: Network, nodes: int, first_roll: int, starts: bytes = b"") -> SelfPlay:
    games = allocate(SelfPlay)
    games.shared.network, games.nodes, games.dice = network, nodes, Dice(state=first_roll)
    games.shared.table.buckets, games.starts = span_of(reserve(TABLE_BYTES)), span_of(starts)
    return games


@kernel
def begin_game(games: SelfPlay) -> None:
    dice, share = games.dice, roll(games.dice, 100)
    games.ply = games.loose_plies = games.decisive_plies = 0
    games.is_played_out = roll(dice, PLAYED_OUT_ONE_IN) == 0
    if len(games.starts) and roll(dice, 100) < GIVEN_SHARE:
        unpack(games.starts[roll(dice, len(games.starts))], games.position)
    elif share < RANDOM_SHARE:
        random_opening(games.position, dice, True)
    elif share < RANDOM_SHARE + SIEGE_SHARE:
        random_siege(games.position, dice)
    else:
        natural_opening(games.position, dice)
        games.loose_plies = LEAST_LOOSE_PLIES + roll(dice, MOST_LOOSE_PLIES - LEAST_LOOSE_PLIES)


@kernel
def withhold_quiet_moves(position: Position, moves: MoveList, dice: Dice) -> None:
    offered = 0
    for index in range(moves.count):
        move = moves.moves[index]
        if is_noisy(position, move) or position.checkers or roll(dice, OFFERED_ONE_IN) == 0:
            moves.moves[offered] = move
            offered += 1
    moves.count = offered if offered > 1 else min(moves.count, 1)


@kernel
def search_position(games: SelfPlay) -> Bool:
    """False if the game is over. Otherwise the worker holds the best line and the leaves."""
    worker, position, moves = games.worker, games.position, local(MoveList)
    list_legal_moves(position, moves)
    is_decided = games.decisive_plies >= DECISIVE_PLIES and not games.is_played_out
    is_drawn = ends_in_draw(position, part(games.keys, 0, games.ply + 1))
    if not moves.count or is_decided or is_drawn or games.ply == MOST_GAME_PLIES:
        return False
    if games.ply < games.loose_plies:
        withhold_quiet_moves(position, moves, games.dice)
    earlier = min(games.ply, position.halfmove_clock, GAME_PLIES)
    keys = part(games.keys, games.ply - earlier, earlier)
    begin_search(games.shared.table)
    set_root(worker, games.shared, position, keys, part(moves.moves, 0, moves.count))
    worker.node_limit = OVERRUN * games.nodes
    worker.line_count, worker.group_ends[0] = 1, moves.count
    for depth in range(1, MAX_DEPTH):
        begin_depth(worker, depth)
        while continue_depth(worker, games.shared) == MISSED_WINDOW:
            pass
        if worker.nodes >= games.nodes or is_decisive(worker.found[0].value):
            break
    return True


@kernel
def play_best_move(games: SelfPlay) -> None:
    best = games.worker.found[0]
    games.decisive_plies = games.decisive_plies + 1 if abs(best.value) >= DECISIVE_VALUE else 0
    copy_make(games.worker.line[0].position, best.variation.moves[0], games.position)
    games.ply += 1


@kernel
def follow_best_line(games: SelfPlay, end: Position) -> None:
    """Sets `end` to the position whose evaluation gave the search its value."""
    line, parent = games.worker.found[0].variation, local(Position)
    copy(end, games.position)
    for ply in range(line.length):
        copy(parent, end)
        copy_make(parent, line.moves[ply], end)
