import itertools

import chess
import pytest

from bench.tablebases import known_mates, random_boards
from coachwhip.board.situation import Situation
from coachwhip.tablebase.outcomes import DRAWN, LOSING, MATED, MATING, UNKNOWN, WINNING
from tests.reference import reference_path
from tests.tablebase.support import PROBING, endgames_with, played, probed, verdict_of

MATE_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - - 0 1"  # 1. Kb6 Kb8 2. Rh8, or 1. Kc7 Ka7 2. Ra1.
PAWN_MATES_IN_28 = "8/8/8/1k6/8/8/K5P1/8 w - - 0 1"


@pytest.fixture(scope="module")
def endgames(generated_folder):
    return endgames_with(tablebase_path=generated_folder)


def counted(fen, halfmove_clock):
    board = chess.Board(fen)
    board.halfmove_clock = halfmove_clock
    return board


def assert_mates(start, mate):
    board = start.copy()
    for ply, move in enumerate(mate.line):
        assert not (ply and (board.halfmove_clock >= 100 or board.is_repetition()))
        assert board.is_legal(move)
        board.push(move)
    assert board.is_checkmate() and len(mate.line) == mate.plies


def test_rook_mates_have_their_known_distances(endgames):
    for board, moves in known_mates(reference_path("mates/KRvK1000.epd")):
        verdict, plies = verdict_of(endgames, board), 2 * moves - 1 if moves > 0 else -2 * moves
        assert verdict.outcome == (WINNING if moves > 0 else LOSING)
        assert verdict.mates[0].plies == plies
        assert probed(endgames.tables, board) == (MATING if moves > 0 else MATED, plies)


@pytest.mark.parametrize("name", ["KPK", "KRK", "KQKR"])
def test_every_line_reaches_its_mate_within_the_count(endgames, name):
    lines = 0
    for number, board in enumerate(itertools.islice(random_boards(name), 100)):
        board.halfmove_clock = number
        if verdict := verdict_of(endgames, board, 3):
            assert sorted(map(str, verdict.outcomes)) == sorted(map(str, board.legal_moves))
            best_first = verdict.moves + verdict.other_moves
            assert tuple(mate.line[0] for mate in verdict.mates) == best_first[: len(verdict.mates)]
            plies = [mate.plies for mate in verdict.mates]
            assert plies == sorted(plies, reverse=verdict.outcome == LOSING)
            for mate in verdict.mates:
                lines += 1
                assert_mates(board, mate)
    assert lines > 100


def test_mate_on_the_hundredth_half_move_counts_and_one_later_does_not(endgames):
    assert probed(endgames.tables, counted(MATE_IN_TWO, 97)) == (MATING, 3)
    assert verdict_of(endgames, counted(MATE_IN_TWO, 97)).mates[0].plies == 3
    assert probed(endgames.tables, counted(MATE_IN_TWO, 98)) == (DRAWN, 0)
    late = verdict_of(endgames, counted(MATE_IN_TWO, 98))
    assert (late.outcome, late.mates) == (DRAWN, ())


def test_a_mate_that_comes_too_late_is_still_pursued_the_quickest_way(endgames):
    board = counted("8/8/8/4k3/8/8/3R4/4K3 w - - 0 1", 90)
    verdict = verdict_of(endgames, board)
    assert not {board.san(move) for move in verdict.moves} & {"Rd4", "Rd5+", "Rd6"}
    quickest = verdict_of(endgames, counted(board.fen(), 0))
    assert (verdict.outcome, set(verdict.moves)) == (DRAWN, set(quickest.moves))
    assert verdict.tables.most_pieces == 0


def test_pawn_moves_let_a_long_mate_fit(endgames):
    board = counted(PAWN_MATES_IN_28, 60)
    assert probed(endgames.tables, board) == (UNKNOWN, 0)
    assert verdict_of(endgames, board).mates[0].plies == 55
    too_late = verdict_of(endgames, counted(PAWN_MATES_IN_28, 95))
    assert too_late.outcome == UNKNOWN and not too_late.mates
    assert too_late.moves == (chess.Move.from_uci("a2b3"),)


def test_a_hurried_proof_probes_less_and_claims_no_more(endgames):
    board = chess.Board("8/8/3K4/5Q2/8/1kr5/8/8 w - - 57 134")
    full, hurried = (verdict_of(endgames, board, 1, stop) for stop in (lambda: False, lambda: True))
    assert hurried.hits < full.hits / 3
    assert all(hurried.outcomes[move] in (UNKNOWN, full.outcomes[move]) for move in full.outcomes)


def test_the_winner_avoids_a_third_occurrence(endgames):
    board = played(MATE_IN_TWO, "Kb6 Kb8 Kc6 Ka8 Kb6 Kb8 Kc6 Ka8")
    verdict = verdict_of(endgames, board)
    assert verdict.outcomes[board.parse_san("Kb6")] == DRAWN
    assert board.variation_san(verdict.mates[0].line) == "5. Kc7 Ka7 6. Ra1#"


def test_a_repetition_deep_in_the_line_spoils_a_mate(endgames):
    start = "1k6/8/1K6/8/8/8/8/7R w - - 0 1"  # Seen twice, and where 1. Kb6 Kb8 leads.
    board = played(start, "Kc6 Ka8 Kb6 Kb8 Kc6 Ka7 Rh2 Ka8")
    spoilt = played(start, "Kc6 Ka8 Kb6 Kb8 Kc6 Ka8")
    assert verdict_of(endgames, board).outcomes[board.parse_san("Kb6")] == WINNING
    verdict = verdict_of(endgames, spoilt)
    assert verdict.outcomes[spoilt.parse_san("Kb6")] == UNKNOWN
    spoilt.push_san("Kb6")
    assert probed(verdict.tables, spoilt) == (UNKNOWN, 0)
    assert verdict_of(endgames, spoilt).outcome == DRAWN


def test_a_drawn_root_keeps_only_the_moves_that_draw(endgames):
    board = chess.Board("4k3/8/4P3/4K3/8/8/8/8 b - - 0 1")
    verdict = verdict_of(endgames, board)
    assert verdict.outcome == DRAWN and not verdict.mates
    assert [board.san(move) for move in verdict.moves] == ["Ke7"]
    assert all(verdict.outcomes[move] == LOSING for move in verdict.other_moves)


def test_only_the_moves_given_are_judged(endgames):
    board = chess.Board(MATE_IN_TWO)
    verdict = endgames.judge_root(
        Situation(board, PROBING), [board.parse_san("Rb1")], 5, lambda: False
    )
    assert [mate.line[0] for mate in verdict.mates] == [board.parse_san("Rb1")]


def test_nothing_is_judged_while_castling_is_possible(endgames):
    assert verdict_of(endgames, chess.Board("4k3/8/8/8/8/8/8/4K2R w K - 0 1")) is None
    assert verdict_of(endgames, chess.Board("4k3/8/8/8/8/8/8/4K2R w Q - 0 1")).mates
