"""A tree of moves, held to python-chess's reading of the same PGN."""

import chess
import chess.pgn
from hypothesis import given, settings
from hypothesis import strategies as st

from coachwhip.pgn.games import read_game
from coachwhip.pgn.move_tree import tree_of, with_tree
from tests.support import comment_of, games_in

# Each line is its choices among the first legal moves, so that lines often share a start.
LINES = st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=4), min_size=1, max_size=6)


def pgn_with(lines):
    game = chess.pgn.Game()
    for line in lines:
        node = game
        for choice in line:
            move = list(node.board().legal_moves)[choice]
            comment = f"on {move}" if choice == 1 else ""
            known = [each for each in node.variations if each.move == move]
            node = known[0] if known else node.add_variation(move, comment=comment)
    return str(game)


def outline(node):
    return [(each.move, comment_of(each), outline(each)) for each in node.variations]


@settings(max_examples=40)
@given(LINES, LINES)
def test_two_merged_trees_are_written_as_the_game_that_has_the_lines_of_both(lines, others):
    game = read_game(pgn_with(lines))
    root = tree_of(game)
    root.merge(tree_of(read_game(pgn_with(others))))
    (merged,), (expected,) = (
        games_in(with_tree(game, root).text()),
        games_in(pgn_with(lines + others)),
    )
    assert outline(merged) == outline(expected)
