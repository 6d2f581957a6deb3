import random

import chess
import pytest

from coachwhip.client import position_command
from tests.games import KIWIPETE, random_game
from tests.uci.helpers import CASTLES, MATE_IN_ONE, board_after, search, shown_fen

ROOK_ENDING = "4k3/8/8/8/8/8/8/R3K3"
SHUFFLED = "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1"


@pytest.mark.parametrize(
    "tail",
    ["w - -", "w - - 0 0", 'w - - bm Ra8+; id "x";', "w - - 0 1 moves", "w", "w - - 0"],
)
def test_a_fen_may_lack_counters_or_have_a_tail(host, tail):
    assert shown_fen(host, f"position fen {ROOK_ENDING} {tail}") == f"{ROOK_ENDING} w - - 0 1"
    host.answer("go depth 2").check(chess.Board(f"{ROOK_ENDING} w - - 0 1"))


@pytest.mark.parametrize(
    ("placement", "kept"),
    [
        ("4k3/8/8/8/8/8/8/4K3", "-"),
        ("1r2k1r1/8/8/8/8/8/8/1R2K1R1", "-"),
        ("r3k1r1/8/8/8/8/8/8/R2K3R", "q"),
        ("R1n1k2r/8/8/8/8/8/8/4K2R", "Kk"),
    ],
)
def test_castling_rights_without_their_pieces_are_dropped(host, placement, kept):
    expected = chess.Board(f"{placement} w {kept} - 0 1")
    assert shown_fen(host, f"position fen {placement} w KQkq -") == expected.fen()
    host.send("go perft 2")
    leaves = sum(
        board_after(expected.fen(), move.uci()).legal_moves.count() for move in expected.legal_moves
    )
    assert host.read_until("Nodes")[-1] == f"Nodes searched: {leaves}"


@pytest.mark.parametrize("fifth_rank", ["3P4", "3Pn3", "3PP3"])
def test_an_en_passant_square_with_no_pawn_to_take_is_dropped(host, fifth_rank):
    placement = f"4k3/8/8/{fifth_rank}/8/8/8/4K3"
    assert shown_fen(host, f"position fen {placement} w - e6 0 1") == f"{placement} w - - 0 1"
    host.send("go perft 1")
    assert "d5e6: 1" not in host.read_until("Nodes")


def test_a_real_en_passant_square_is_kept(host):
    host.send("position fen 4k3/8/8/3Pp3/8/8/8/4K3 w - e6 0 1", "go perft 1")
    assert "d5e6: 1" in host.read_until("Nodes")


@pytest.mark.parametrize("rights", ["KQkq", "GBgb"])
def test_x_fen_and_shredder_fen_are_read(host, rights):
    host.send("setoption name UCI_Chess960 value true")
    expected = board_after(f"{SHUFFLED} w GBgb - 0 1", "e1g1 e8b8", chess960=True)
    assert (
        shown_fen(host, f"position fen {SHUFFLED} w {rights} - moves e1g1 e8b8") == expected.fen()
    )


@pytest.mark.parametrize("chess960", [False, True])
@pytest.mark.parametrize("rights", ["KQkq", "HAha"])
@pytest.mark.parametrize(("short", "long"), [("e1g1", "e8c8"), ("e1h1", "e8a8")])
def test_castling_is_read_either_way_and_written_as_asked(host, chess960, rights, short, long):
    position = f"position fen {CASTLES.replace('KQkq', rights)}"
    host.send(f"setoption name UCI_Chess960 value {chess960}")
    castled = board_after(CASTLES, "e1g1 e8c8").fen()
    assert shown_fen(host, f"{position} moves {short} {long}") == castled
    answer = host.answer(position, f"go depth 2 searchmoves {short}")
    assert answer.check(chess.Board(CASTLES, chess960=chess960)).move == (
        "e1h1" if chess960 else "e1g1"
    )


def test_chess960_may_be_chosen_after_the_position(host):
    host.send(f"position fen {CASTLES}", "setoption name UCI_Chess960 value true")
    assert host.answer("go depth 1 searchmoves e1g1").move == "e1h1"


def test_a_promotion_may_be_a_capital(host):
    fen = shown_fen(host, "position fen 8/4P3/8/8/8/k7/8/4K3 w - - moves e7e8Q")
    assert fen == "4Q3/8/8/8/8/k7/8/4K3 b - - 0 1"


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ("fen 8/8/8/8/8/8/8/4K3 w - -", "Black has no kings"),
        ("fen 4k3/8/8/8/8/8/8/2K1K3 w - -", "White has 2 kings"),
        ("fen 4k3/8/8/8/8/N7/PPPPPPPP/RNBQKBNR w - -", "17 pieces"),
        ("fen P3k3/8/8/8/8/8/8/4K3 w - -", "back rank"),
        ("fen 4k3/8/8/8/8/8/8/K3R3 w - -", "not to move is in check"),
        ("fen 4k3/8/8/8/8/8/4K3 w - -", "8 ranks"),
        ("fen 4k4/8/8/8/8/8/8/4K3 w - -", "9 squares"),
        ("fen 4k3/8/8/3x4/8/8/8/4K3 w - -", "'x'"),
        ("fen 4k3/8/8/8/8/8/8/4K3 white - -", "side to move"),
        ("fen 4k3/8/8/8/8/8/8/4K3 w XYZ -", "castling"),
        ("fen 4k3/8/8/8/8/8/8/4K3 w - e9", "en passant"),
        ("fen", "empty"),
        ("", "empty"),
        ("startpos moves e2e4 e7e5 e4e5", "'e4e5' is not a legal move"),
        ("startpos moves e2e4 0000", "'0000' is not a legal move"),
        ("fen 8/4P3/8/8/8/k7/8/4K3 w - - moves e7e8", "'e7e8' is not a legal move"),
    ],
)
def test_a_bad_position_is_named_and_no_older_one_is_searched(host, position, cause):
    (notice,) = host.ask("position startpos moves e2e4", f"position {position}")
    assert notice.startswith("info string ") and cause in notice
    assert host.answer("go depth 1").lines == [notice, "bestmove 0000"]
    search(host, board_after(moves="e2e4 e7e5"), "depth 1")


@pytest.mark.parametrize(
    "fen",
    [
        "4k3/8/3N1N2/8/8/8/8/4K3 b - - 0 1",
        "4k3/8/3N1N2/1B6/8/8/4R3/4K3 b - - 0 1",
        "qqqqkqqq/3qq3/8/8/8/8/3QQ3/QQQQKQQQ w - - 0 1",
        "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
    ],
)
def test_a_composed_position_is_searched(host, fen):
    assert search(host, chess.Board(fen), "depth 2").move != "0000"


@pytest.mark.parametrize(
    ("fen", "score"),
    [("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1", "mate 0"), ("7k/5Q2/8/8/8/8/8/4K3 b - - 0 1", "cp 0")],
)
def test_a_finished_game_has_a_score_and_no_move(host, fen, score):
    answer = search(host, chess.Board(fen))
    assert answer.lines == [f"info depth 0 score {score}", "bestmove 0000"]


@pytest.mark.parametrize(
    "board",
    [
        board_after(MATE_IN_ONE, "e1e2 g8h8 e2e1 h8g8 " * 2),
        board_after(MATE_IN_ONE.replace("0 1", "120 90")),
    ],
)
def test_a_draw_that_is_not_claimed_does_not_hide_a_mate(host, board):
    assert board.can_claim_draw()
    assert search(host, board).move == "a1a8"


@pytest.mark.parametrize("clock", [100, 130])
def test_past_fifty_moves_a_hanging_queen_is_still_saved(host, clock):
    board = chess.Board(f"6k1/5ppp/2r5/3p4/2Q5/8/5PPP/6K1 w - - {clock} 90")
    assert search(host, board, "depth 5").move == "c4c6"


def test_bare_kings_still_move(host):
    answer = search(host, chess.Board("4k3/8/8/8/8/8/8/4K3 w - - 0 1"))
    assert answer.move != "0000" and answer.best.number("cp") == 0


def test_a_game_of_thousands_of_plies_is_searched_and_repetitions_seen(host):
    # A queen down, Black draws by repeating. Pawn moves keep the fifty-move rule out of it.
    start = "1n2k3/pppppppp/8/8/8/8/PPPPPPPP/1N1QK3 w - - 0 1"
    shuffle = "b1c3 b8c6 c3b1 c6b8 "
    board = board_after(start, shuffle * 800 + "h2h3 h7h6 " + shuffle * 2 + "b1c3 b8c6 c3b1")
    answer = search(host, board, "depth 5")
    assert answer.move == "c6b8" and abs(answer.best.number("cp")) < 10


def test_mate_on_the_hundredth_half_move_is_mate(host):
    answer = search(host, chess.Board(MATE_IN_ONE.replace("0 1", "99 90")))
    assert (answer.move, answer.best.mate) == ("a1a8", 1)


def test_an_en_passant_square_with_no_legal_capture_does_not_hide_a_repetition(host):
    # The pawn on e5 is pinned, so it cannot take on d6. White is lost, but for the repetition.
    start = "1n2r1k1/q2p1ppp/8/4P3/8/8/8/4K2N b - - 0 1"
    board = board_after(start, "d7d5 h1g3 b8c6 g3h1 c6b8 h1g3 b8c6 g3h1")
    assert board_after(start, "d7d5").has_pseudo_legal_en_passant()
    drawn = search(host, board, "depth 4 searchmoves c6b8")
    board.push_uci("c6b8")
    assert board.is_repetition() and abs(drawn.best.number("cp")) < 10


def test_positions_that_extend_shorten_or_leave_the_last_one(host):
    chooser = random.Random(1)
    boards = [board.copy() for seed in (0, 2) for board in random_game(seed, 40)]
    boards += [board_after(KIWIPETE, moves) for moves in ("e1g1 e8c8", "e1g1 e8g8", "e1c1", "")]
    for board in boards + chooser.sample(boards, 30):
        assert shown_fen(host, position_command(board)) == board.fen()
