import random

import chess
import chess.syzygy
import pytest

from coachwhip import Engine, Limits, Score
from coachwhip.board.conversion import position_from
from coachwhip.board.draws import holds_the_corner
from coachwhip.board.pieces import BLACK, WHITE
from tests.board.program import BOARD
from tests.reference import reference_path


@pytest.mark.parametrize("symbols", ["kKPB", "kKPP", "Kkpb", "Kkp"])
def test_a_corner_that_is_held_is_a_draw_by_the_tables(symbols):
    chooser, board, held = random.Random(symbols), chess.Board(None), 0
    pieces = list(map(chess.Piece.from_symbol, symbols))
    defender = WHITE if pieces[0].color else BLACK
    with chess.syzygy.open_tablebase(reference_path("syzygy")) as tables:
        while held < 40:
            board.set_piece_map(
                dict(zip(chooser.sample(range(64), len(symbols)), pieces, strict=True))
            )
            board.turn = chooser.random() < 0.5
            if not board.pawns & ~(chess.BB_FILE_A | chess.BB_FILE_H) and board.is_valid():
                is_held = BOARD[holds_the_corner](position_from(board, BOARD), defender)
                assert not is_held or tables.probe_wdl(board) == 0, board.fen()
                held += is_held


def test_the_wrong_bishop_is_a_draw_and_worth_a_piece_to_reach():
    limits = Limits(nodes=300_000)
    with Engine() as engine:
        for fen in ("7k/8/8/5K1P/8/3B4/8/8 w", "k7/8/P7/P2K4/8/8/3B4/8 w"):
            assert abs(engine.search(fen, limits).score.centipawns) <= 50
        assert engine.search("7k/8/8/5K1P/8/4B3/8/8 w", limits).score.white() > Score(200)
        assert engine.search("8/8/2B1b3/8/8/2k5/6PP/5K2 b", limits).move.uci() == "e6h3"


def test_a_rook_and_pawn_fortress_stays_near_a_draw():
    with Engine() as engine:
        found = engine.search("6k1/6p1/5r2/8/8/8/3Q4/4K3 w", Limits(nodes=3_000_000))
    assert abs(found.score.centipawns) < 35
