"""Every kernel that playing needs, as one program."""

from coachwhip.board.conversion import SETUP_ENTRIES
from coachwhip.board.making import make_move
from coachwhip.board.perft import count_leaves
from coachwhip.book.probing import ENTRIES as BOOK_ENTRIES
from coachwhip.native.program import Program
from coachwhip.search.root import (
    end_at_draw,
    guess_move,
    order_root_moves,
    reset_worker,
    search_root,
    set_root,
    sort_root_moves,
    static_evaluation,
)
from coachwhip.search.table import clear_buckets, fullness
from coachwhip.tablebase.endgames import ENTRIES as TABLEBASE_ENTRIES

ENGINE = Program(
    "engine",
    *SETUP_ENTRIES,
    *(make_move, count_leaves, static_evaluation, clear_buckets, fullness, reset_worker),
    *(set_root, order_root_moves, search_root, sort_root_moves, end_at_draw, guess_move),
    *BOOK_ENTRIES,
    *TABLEBASE_ENTRIES,
)
