"""Positions that a player sees through at a glance."""

import chess

from tests.uci.helpers import search


def test_depth_one_sees_that_a_check_can_be_blocked(host):
    board = chess.Board()
    for san in "e4", "d5":
        board.push_san(san)
    assert -50 < search(host, board, "depth 1").best.number("cp") < 150
