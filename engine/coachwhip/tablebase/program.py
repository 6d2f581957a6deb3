"""The kernels that make and examine tables. Playing needs none of them."""

from coachwhip.board.conversion import SETUP_ENTRIES
from coachwhip.native.program import Program
from coachwhip.tablebase.dtm import value_of
from coachwhip.tablebase.index import set_up
from coachwhip.tablebase.packed_table import pack
from coachwhip.tablebase.retrograde import seed, spread
from coachwhip.tablebase.survey import count_values, find_contradiction

TABLEBASE = Program(
    "tablebase",
    *SETUP_ENTRIES,
    *(seed, spread, pack),
    *(set_up, value_of, count_values, find_contradiction),
)
