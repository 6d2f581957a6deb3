"""The search's memory: a `Worker` for each thread, and one `Shared`."""

from typing import Annotated

from coachwhip.board.bitboards import Bitboard
from coachwhip.board.draws import FIFTY_MOVES
from coachwhip.board.moves import MAX_MOVES, Move
from coachwhip.board.pieces import PIECES
from coachwhip.board.position import Position
from coachwhip.board.zobrist import Key
from coachwhip.evaluation.accumulator import Accumulators
from coachwhip.evaluation.network import Network
from coachwhip.native.layout import I16, U64, Array, AtomicInt, Bool, Int, Record, Span
from coachwhip.search.scores import MAX_PLY, Value
from coachwhip.search.transposition_table import TranspositionTable
from coachwhip.tablebase.probe import TableSet

# An arrival is a piece and the square that it moved to. The last stands for no move at all.
ARRIVALS = PIECES * 64
NO_ARRIVAL = ARRIVALS
ARRIVAL_BITS, KEPT_ARRIVALS = 10, 6
NO_ARRIVALS = sum(NO_ARRIVAL << ARRIVAL_BITS * ply for ply in range(KEPT_ARRIVALS))
CORRECTION_SLOTS = 1 << 14
STRUCTURE_SLOTS = 256
# Earlier positions of the game that are kept. Beyond fifty moves the game is drawn anyway.
GAME_PLIES = FIFTY_MOVES
MAX_LINES = 256


class Variation(Record):
    length: Int
    moves: Annotated[Array[Move], MAX_PLY]


class Node(Record):
    """What the search knows at one ply of the line that it is on."""

    position: Position
    ply: Int
    # The last few arrivals, the latest in the lowest bits.
    arrivals: U64
    # How far back a repetition could lie: a null move ends that, as a capture does.
    reversible_plies: Int
    # The network's score with corrections, or NO_VALUE in check.
    static_eval: Value
    correction: Int
    faded_correction: Int  # The part that a high half-move clock kept out of it.
    # The squares that the opponent attacks.
    threats: Bitboard
    # How many plies less than usual the parent gave this node.
    reduced_by: Int
    cutoffs: Int
    # The move being searched from here, and its place in the order, from 1.
    move: Move
    move_count: Int
    is_move_quiet: Bool
    # A singular search asks how good the position is without this move.
    excluded: Move
    is_pv: Bool
    tt_pv: Bool
    # Whether it is on the best line of the last iteration.
    follows_pv: Bool
    is_improving: Bool
    variation: Variation


class RootMove(Record):
    move: Move
    # -INFINITY if the last pass only showed that another move is at least as good.
    value: Value
    bound: Int
    selective_depth: Int
    nodes: Int
    variation: Variation


class Found(Record):
    """One of the best lines."""

    value: Value
    bound: Int
    depth: Int
    selective_depth: Int
    ends_in_mate: Bool
    variation: Variation


class Aspiration(Record):
    """The window of the next pass over the root moves, and which of the best lines it is for."""

    line: Int
    alpha: Value
    beta: Value
    margin: Int
    depth: Int


class Histories(Record):
    """How well moves have done before, and how wrong the evaluation has been after them."""

    # By side, whether origin and target are attacked, and origin and target.
    quiet: Annotated[Array[Array[Array[I16]]], 2, 4, 4096]
    # By the same attacks, and arrival.
    piece_to: Annotated[Array[Array[I16]], 4, ARRIVALS]
    # By an earlier arrival and this one.
    continuation: Annotated[Array[Array[I16]], ARRIVALS + 1, ARRIVALS]
    # By a hash of the pawns, and arrival.
    structure: Annotated[Array[Array[I16]], STRUCTURE_SLOTS, ARRIVALS]
    # By arrival and the kind taken.
    noisy: Annotated[Array[Array[I16]], ARRIVALS, 8]
    # By a hash of the last arrival with the one that it answered, and with its side's last.
    reply_correction: Annotated[Array[I16], 4 * CORRECTION_SLOTS]
    plan_correction: Annotated[Array[I16], 4 * CORRECTION_SLOTS]
    # By the last arrival alone. Its size keeps what follows on a cache line.
    move_correction: Annotated[Array[I16], 1 << ARRIVAL_BITS]


class Corrections(Record):
    """How wrong the evaluation has been in like positions, by slot and side to move.

    Threads do not lock it: a lost update does no harm.
    """

    pawn: Annotated[Array[Array[I16]], CORRECTION_SLOTS, 2]
    minor: Annotated[Array[Array[I16]], CORRECTION_SLOTS, 2]
    # By the pieces' colour first.
    non_pawn: Annotated[Array[Array[Array[I16]]], 2, CORRECTION_SLOTS, 2]


class Worker(Record):
    # These two come first, so that each starts on a cache line.
    histories: Histories
    accumulators: Accumulators
    nodes: Int
    node_limit: Int
    # Depth 1 is always finished, so that there is a move to play.
    may_stop: Bool
    has_stopped: Bool
    # The whole search is one pass at depth 1. Only the root would write to the histories, and by
    # not doing so it saves clearing them, which takes longer than such a search.
    is_glancing: Bool
    tablebase_hits: Int
    root_depth: Int
    selective_depth: Int
    # Null moves are off above this ply while one is being verified.
    first_null_move_ply: Int
    # The key of each position of the game, and then of the line being searched.
    root_index: Int
    keys: Annotated[Array[Key], GAME_PLIES + MAX_PLY + 1]
    line: Annotated[Array[Node], MAX_PLY + 3]
    root_move_count: Int
    current_root_move: Int
    root_moves: Annotated[Array[RootMove], MAX_MOVES]
    # Each line is chosen from the root moves before its group's end.
    line_count: Int
    group_ends: Annotated[Array[Int], MAX_LINES]
    aspiration: Aspiration
    # Each line's value over the last few depths, on which its window is centred.
    averages: Annotated[Array[Value], MAX_LINES]
    # For the clock: how often this depth has changed its best move, and the value of the search
    # before this one, or NO_VALUE.
    changes_of_mind: Int
    former_value: Value
    # The best that is known, even after a stop in the middle of a depth, once `may_stop` is set.
    found: Annotated[Array[Found], MAX_LINES]
    # The positions that the network was asked about. Only datagen gives them any room.
    leaves: Span[Position]
    leaf_count: Int


class Shared(Record):
    """Python changes this only while no thread is searching, bar `stop`."""

    # First, so that writing it does not disturb the cache lines of the rest.
    corrections: Corrections
    stop: AtomicInt
    table: TranspositionTable
    network: Network
    tablebases: TableSet
