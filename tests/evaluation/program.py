from coachwhip.board.conversion import SETUP_ENTRIES
from coachwhip.board.making import make_move
from coachwhip.evaluation.accumulator import forget_snapshots, pop_move, push_move, start_from
from coachwhip.evaluation.inference import evaluate
from coachwhip.native.program import Program

NETWORK = Program(
    "network-tests",
    *SETUP_ENTRIES,
    *(make_move, forget_snapshots, start_from, push_move, pop_move, evaluate),
)
