"""What one depth has found, the next must keep, and at a cost that it can pay."""

import chess

from bench.tablebases import known_mates
from coachwhip.driver.iterations import Deepening
from coachwhip.driver.program import ENGINE
from coachwhip.driver.reporter import MOVES
from coachwhip.driver.vote import first_move
from coachwhip.search.iterative_deepening import FINISHED, begin_depth, continue_depth
from coachwhip.search.scores import MAX_DEPTH
from tests.reference import reference_path


def deepest_line(worker, shared, nodes):
    worker.node_limit = nodes
    search = Deepening(worker, shared)
    return [search.lines[0] for missed in search.passes(MAX_DEPTH) if not missed][-1]


def test_a_mate_in_the_table_is_followed_beyond_the_horizon(rooted):
    problems = known_mates(reference_path("mates/mates2000.epd"))
    kept = []
    for board in [board for board, moves in problems if abs(moves) in (4, 5)][:60]:
        worker, shared = rooted(board)
        if deepest_line(worker, shared, 20_000).ends_in_mate:
            worker.node_limit, worker.has_stopped = worker.nodes + 100_000, False
            ENGINE[begin_depth](worker, 20)
            worker.aspiration.depth = 1  # As if the whole line had been reduced.
            has_finished = ENGINE[continue_depth](worker, shared) == FINISHED
            kept.append(has_finished and worker.found[0].ends_in_mate)
    assert sum(kept) > len(kept) / 2 > 10


def test_a_pawn_ending_with_one_right_move_at_each_turn_keeps_deepening(rooted):
    """Lasker and Reichhelm, 1901: only Kb1 wins."""
    line = deepest_line(*rooted(chess.Board("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w")), 2_000_000)
    assert MOVES[False](first_move(line)).uci() == "a1b1"
    assert line.depth > 25
