import re
from xml.etree import ElementTree

import chess
import pytest

from coachwhip.board.moves import NO_MOVE
from coachwhip.board.position import Position
from coachwhip.study.trees import comparison
from coachwhip.study.trees.alphabeta import likely_move
from coachwhip.study.trees.comparison import Comparison, expected_nodes
from coachwhip.study.trees.sketch import sketch_tree
from coachwhip.study.trees.state import TreeSearch
from tests.games import KIWIPETE, random_game
from tests.study.support import leaf_score, negamax, played, report_of, text_of

POISONED_PAWN = "4k3/8/2p5/3p4/8/8/3Q4/4K3 w - - 0 1"
MATE_IN_TWO = "7k/8/5K2/8/8/8/8/R7 w - - 0 1"


def random_board(seed):
    *_, board = random_game(seed, plies=5 + 7 * seed % 180)
    return board


def searches_of(board, depth):
    return list(Comparison(board, depth, lambda _: None).searches())


@pytest.mark.parametrize(
    ("board", "depth"),
    [(random_board(seed), 2) for seed in range(8)] + [(chess.Board(MATE_IN_TWO), 4)],
)
def test_minimax_equals_one_written_on_python_chess(board, depth):
    first = searches_of(board, depth)[0]
    assert (first.value, first.nodes) == negamax(board, depth)


def test_the_values_agree_and_each_line_leads_to_its_value():
    endgames = [(chess.Board(MATE_IN_TWO), 7), (chess.Board("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w"), 8)]
    for board, depth in [(random_board(seed), 3) for seed in range(40)] + endgames:
        searches = searches_of(board, depth)
        assert len({search.value for search in searches}) == 1
        for search in searches:
            end, plies = played(board, map(str, search.line)), len(search.line)
            assert plies == depth or not any(end.legal_moves)
            assert search.value == (-1) ** plies * leaf_score(end, depth - plies)


def test_kiwipete_needs_under_a_tenth_of_the_nodes(capsys):
    searches = report_of(capsys, "pruning", "--fen", KIWIPETE, "--depth", "3")["searches"]
    assert len(searches) == 5 and searches[0]["name"] == "minimax"
    assert searches[0]["nodes"] == 1 + 48 + 2039 + 97862  # The published perft counts.
    assert searches[-1]["nodes"] < searches[0]["nodes"] / 10


def test_the_table_saves_nodes_where_lines_transpose():
    *_, deepening, table = searches_of(chess.Board("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w"), 8)
    assert table.nodes < deepening.nodes / 2


def test_without_an_earlier_iteration_no_move_is_likely():
    search = TreeSearch()
    search.last_line.moves[:] = [1234] * len(search.last_line.moves)
    assert likely_move(search, Position(), 3) == NO_MOVE


def test_quiescence_sees_the_recapture(capsys):
    report = report_of(capsys, "pruning", "--fen", POISONED_PAWN, "--depth", "1")
    assert (report["searches"][0]["value"], report["searches"][0]["line"]) == (9 - 1, ["d2d5"])
    assert report["quiescence"]["value"] == 9 - 2


def test_endless_captures_do_not_hold_the_rest_up(capsys, monkeypatch):
    monkeypatch.setattr(comparison, "QUIESCENCE_NODES", 1000)
    queens = "rnbqkbnr/qqqqqqqq/8/8/8/8/QQQQQQQQ/RNBQKBNR w"
    report = report_of(capsys, "pruning", "--fen", queens, "--depth", "1")
    assert report["quiescence"] is None and len(report["searches"]) == 5


@pytest.mark.parametrize(
    ("fen", "value"),
    [
        (MATE_IN_TWO, "mate in 2"),
        ("7k/8/6K1/8/8/8/8/R7 b", "mated in 1"),
        ("R6k/8/6K1/8/8/8/8/8 b", "mated in 0"),
        ("7k/5Q2/6K1/8/8/8/8/8 b", "0"),
    ],
)
def test_mates_are_counted_in_moves(capsys, tmp_path, fen, value):
    text = text_of(capsys, "pruning", "--fen", fen, "--svg", str(tmp_path / "tree.svg"))
    assert re.search(rf"^minimax +{value} ", text, re.MULTILINE)


def test_the_estimate_is_near_the_published_count():
    assert expected_nodes(chess.Board(), 6) == pytest.approx(124_132_537, rel=0.15)


def test_the_sketch_accounts_for_every_move_and_its_bounds_are_true():
    def check(node, board, depth):
        value = negamax(board, depth)[0]
        assert max(node.alpha, min(value, node.beta)) == max(node.alpha, min(node.value, node.beta))
        assert not node.cut_off or value >= node.beta
        if not node.is_leaf:
            assert len(node.children) + node.not_shown + node.cut_off == board.legal_moves.count()
            assert node.value in [-child.value for child in node.children]
        return node.cut_off + sum(
            check(child, played(board, [board.parse_san(child.san).uci()]), depth - 1)
            for child in node.children
        )

    board = chess.Board(POISONED_PAWN)
    assert check(sketch_tree(board, 3), board, 3) > 0


def test_the_picture_shows_cut_offs(capsys, tmp_path):
    text_of(capsys, "pruning", "--fen", KIWIPETE, "--depth", "3", "--svg", str(tmp_path / "t.svg"))
    texts = list(ElementTree.parse(tmp_path / "t.svg").getroot().itertext())
    assert "Bxa6" in texts and any(re.fullmatch(r"\d+ cut off", text) for text in texts)
