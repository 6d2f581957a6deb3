"""The kernels of the textbook algorithms. Playing needs none of them."""

from coachwhip.board.conversion import SETUP_ENTRIES
from coachwhip.board.copy_make import copy_make
from coachwhip.board.movegen import list_legal_moves
from coachwhip.native.program import Program
from coachwhip.study.endings import costs
from coachwhip.study.endings.cost_minimax import cheapest_move
from coachwhip.study.endings.defence import most_stubborn_move, plies_left
from coachwhip.study.endings.montecarlo import most_tried_move
from coachwhip.study.endings.placements import place, placement_of, state_in_game, state_on_board
from coachwhip.study.trees.alphabeta import alpha_beta
from coachwhip.study.trees.estimate import guess_nodes
from coachwhip.study.trees.minimax import minimax
from coachwhip.study.trees.move_order import sort_moves

STUDY = Program(
    "study",
    *(*SETUP_ENTRIES, list_legal_moves, copy_make),
    *(minimax, alpha_beta, sort_moves, guess_nodes),
    *(place, placement_of, state_on_board, state_in_game),
    *(costs.breathing_space, costs.oxygen, costs.suffocation, costs.king_distance),
    *(costs.steps_to_edge, costs.mobility, costs.queen_distance, costs.queen_cost),
    *(cheapest_move, most_tried_move, most_stubborn_move, plies_left),
)
