from coachwhip.board.conversion import SETUP_ENTRIES
from coachwhip.board.copy_make import copy_make
from coachwhip.evaluation.accumulator import clear_refresh_cache, pop_move, push_move, start_from
from coachwhip.evaluation.inference import evaluate
from coachwhip.native.program import Program

NETWORK = Program(
    "network-tests",
    *SETUP_ENTRIES,
    *(copy_make, clear_refresh_cache, start_from, push_move, pop_move, evaluate),
)
