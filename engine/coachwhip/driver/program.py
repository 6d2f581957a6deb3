"""Every kernel that playing needs, as one program."""

from coachwhip.board.conversion import SETUP_ENTRIES
from coachwhip.board.copy_make import copy_make
from coachwhip.board.fen import read_fens
from coachwhip.board.perft import count_leaves
from coachwhip.board.situation import replay_moves
from coachwhip.book.book_moves import ENTRIES as BOOK_ENTRIES
from coachwhip.evaluation.threat_rows import arrange_threats
from coachwhip.native.program import Program
from coachwhip.search.bulk import evaluate_all, search_all, start_afresh
from coachwhip.search.history_updates import fade_histories
from coachwhip.search.iterative_deepening import begin_depth, continue_depth, describe
from coachwhip.search.prover import successful_move
from coachwhip.search.root import (
    guess_reply,
    order_root_moves,
    reset_worker,
    set_root,
    static_evaluation,
)
from coachwhip.search.transposition_table import begin_search, clear_buckets, fullness
from coachwhip.tablebase.endgames import ENTRIES as TABLEBASE_ENTRIES

ENGINE = Program(
    "engine",
    *SETUP_ENTRIES,
    *(copy_make, count_leaves, static_evaluation, clear_buckets, fullness, reset_worker),
    *(arrange_threats, fade_histories, replay_moves),
    *(begin_search, set_root, order_root_moves, begin_depth, continue_depth, describe, guess_reply),
    *(read_fens, evaluate_all, search_all, start_afresh, successful_move),
    *BOOK_ENTRIES,
    *TABLEBASE_ENTRIES,
)
