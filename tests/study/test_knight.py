import itertools

import chess

from coachwhip.study.astar import a_star, breadth_first
from coachwhip.study.knight import route_by_a_star, route_by_breadth_first
from tests.study.support import report_of


def test_every_path_is_made_of_leaps_and_is_the_shortest():
    for start, goal in itertools.product(chess.SQUARES, repeat=2):
        informed, blind = route_by_a_star(start, goal), route_by_breadth_first(start, goal)
        for path in (informed.path, blind.path):
            assert (path[0], path[-1]) == (start, goal)
            assert len(path) - 1 == chess.square_knight_distance(start, goal)
            assert all(chess.BB_KNIGHT_ATTACKS[a] >> b & 1 for a, b in itertools.pairwise(path))
        assert len(informed.expanded) <= len(blind.expanded)


def test_json_has_both_ends(capsys):
    assert report_of(capsys, "knight", "G1", "f3")["path"] == ["g1", "f3"]
    assert report_of(capsys, "knight", "d4", "d4")["path"] == ["d4"]


def test_a_goal_out_of_reach_gives_no_path():
    graph = (0, lambda state: state == 9, lambda state: [(state + 1) % 3])
    for route in (a_star(*graph, lambda _: 0), breadth_first(*graph)):
        assert (route.path, route.expanded) == ([], [0, 1, 2])
