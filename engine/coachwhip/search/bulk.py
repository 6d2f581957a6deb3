"""Many positions in one call, so that Python's cost is paid once a batch."""

from coachwhip.board.fen import Setup
from coachwhip.board.movegen import list_legal_moves
from coachwhip.board.moves import (
    CASTLING,
    EN_PASSANT,
    Move,
    MoveList,
    flag_of,
    origin_of,
    target_of,
)
from coachwhip.board.pieces import KING, PAWN, WHITE, kind_of
from coachwhip.board.position import Position, count_pieces
from coachwhip.native.intrinsics import clear, copy, local, part
from coachwhip.native.kernel import kernel
from coachwhip.native.layout import I32, Bool, Int, Record, Span
from coachwhip.search.iterative_deepening import MISSED_WINDOW, begin_depth, continue_depth
from coachwhip.search.leads import as_centipawns
from coachwhip.search.root import (
    Ranks,
    guess_reply,
    order_root_moves,
    set_root,
    sort_descending,
    static_evaluation,
)
from coachwhip.search.scores import NO_VALUE
from coachwhip.search.state import Found, Shared, Worker
from coachwhip.search.transposition_table import begin_search, undo_writes
from coachwhip.tablebase.endings import MOST_PIECES

EVASION, PIECE_MOVE, CASTLE, PAWN_CAPTURE, PAWN_STEP, PAWN_LEAP, PASSING_CAPTURE = range(6, -1, -1)


class Order(Record):
    """What is asked of every position."""

    depth: Int
    nodes: Int
    lines: Int


class BulkResult(Record):
    """All that Python needs, besides the lines, to report one search."""

    is_searched: Bool
    line_count: Int
    nodes: Int
    # Only for a best line of one move.
    likely_reply: Move
    pieces: Int
    is_white: Bool
    is_check: Bool
    is_chess960: Bool


@kernel
def evaluate_all(worker: Worker, shared: Shared, setups: Span[Setup], scores: Span[I32]) -> None:
    """In centipawns."""
    for index in range(len(setups)):
        if setups[index].is_playable:
            value = static_evaluation(worker, shared, setups[index].position)
            scores[index] = as_centipawns(value, shared.network.even_chance)


@kernel
def place_in_python_chess(position: Position, move: Move) -> Int:
    """Higher for a move that python-chess lists earlier."""
    origin, target = origin_of(move), target_of(move)
    kind = kind_of(position.piece_on[origin])
    if flag_of(move) == CASTLING:
        group = CASTLE
    elif kind != PAWN:
        group = EVASION if kind == KING and position.checkers else PIECE_MOVE
    elif (origin ^ target) & 7:
        group = PASSING_CAPTURE if flag_of(move) == EN_PASSANT else PAWN_CAPTURE
    else:
        group = PAWN_LEAP if origin ^ target == 16 else PAWN_STEP
    return ((group * 64 + origin) * 64 + target) * 16 + flag_of(move)


@kernel
def list_root_moves(position: Position, moves: MoveList) -> None:
    """In the order that a single search is given them, because the order settles ties."""
    ranks = local(Ranks)
    list_legal_moves(position, moves)
    for index in range(moves.count):
        ranks.of[index] = place_in_python_chess(position, moves.moves[index]) << 16
        ranks.of[index] |= moves.moves[index]
    sort_descending(part(ranks.of, 0, moves.count))
    for index in range(moves.count):
        moves.moves[index] = ranks.of[index] & 0xFFFF


@kernel
def start_afresh(worker: Worker, shared: Shared) -> None:
    """A new game, at a cost that follows the size of the last search."""
    undo_writes(shared.table)
    worker.found[0].value = NO_VALUE
    if not worker.is_glancing:
        clear(worker.histories)
        clear(shared.corrections)


@kernel
def search_one(worker: Worker, shared: Shared, order: Order, setup: Setup, moves: MoveList) -> None:
    start_afresh(worker, shared)
    begin_search(shared.table)
    set_root(worker, shared, setup.position, setup.earlier_keys, part(moves.moves, 0, moves.count))
    order_root_moves(worker, 0, moves.count)
    worker.node_limit, worker.line_count = order.nodes, min(order.lines, moves.count)
    worker.is_glancing = order.depth == 1 and worker.line_count == 1
    for line in range(worker.line_count):
        worker.group_ends[line] = moves.count
    for depth in range(1, order.depth + 1):
        begin_depth(worker, depth)
        while continue_depth(worker, shared) == MISSED_WINDOW:
            pass
        if worker.has_stopped:
            return


@kernel
def search_all(
    worker: Worker,
    shared: Shared,
    order: Order,
    setups: Span[Setup],
    answers: Span[BulkResult],
    lines: Span[Found],
) -> Int:
    """Each setup has `order.lines` of `lines`. One that the tablebases cover is left to Python.

    Returns the nodes searched.
    """
    moves, nodes = local(MoveList), 0
    for index in range(len(setups)):
        setup, answer = setups[index], answers[index]
        position = setup.position
        is_ending = count_pieces(position) <= max(shared.tablebases.most_pieces, MOST_PIECES)
        if shared.stop or is_ending or not setup.is_playable:
            continue
        answer.is_searched, answer.is_chess960 = True, setup.is_chess960
        answer.pieces, answer.is_white = count_pieces(position), position.side == WHITE
        answer.is_check = position.checkers != 0
        list_root_moves(position, moves)
        if moves.count:
            search_one(worker, shared, order, setup, moves)
            answer.line_count, answer.nodes = worker.line_count, worker.nodes
            nodes += worker.nodes
            for line in range(worker.line_count):
                copy(lines[index * order.lines + line], worker.found[line])
            best = worker.found[0].variation
            if best.length == 1:
                keys = part(worker.keys, 0, worker.root_index + 2)
                answer.likely_reply = guess_reply(shared, position, best.moves[0], keys)
    return nodes
