import csv
import random
import re

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coachwhip.driver.reports import Score
from coachwhip.review.causes.order import _explain as explain
from coachwhip.review.findings import Finding, lengthened
from coachwhip.review.material import haul_of
from coachwhip.review.motifs import tactics_in
from coachwhip.review.verdicts import Choice
from tests.reference import reference_path
from tests.review.support import choice, finding, random_line

PAWNS = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9, "k": 0}

# The position, the better line, the move with its refutation, and White's scores.
CASES = {
    "Qg5 leaves the queen hanging to Nxg5.|hangingPiece": (
        "3qk3/8/8/8/8/5N2/P7/3QK3 b", "Qe7+", "Qg5 Nxg5 Ke7", (300, 1200)),
    "Ra8 allows Nc7+, which forks the king and the rook on a8, winning a rook.|fork": (
        "1r2k3/p7/8/3N4/8/8/P7/4K3 b", "Kd7", "Ra8 Nc7+ Kd7 Nxa8 Kc6", (-200, 400)),
    "a3 misses Nc7+, which forks the king and the rook on a8, winning a rook.|fork": (
        "r3k3/p7/8/3N4/8/8/P7/4K3 w", "Nc7+ Kd7 Nxa8 Kc6", "a3 Kd7", (400, -200)),
    "Ke4 allows Rh4+, which skewers the king and the rook on a4, winning a rook.|skewer": (
        "6k1/8/8/8/R7/4K3/8/7r w", "Ra3", "Ke4 Rh4+ Kd5 Rxa4 Kc5", (0, -900)),
    "Qe6 allows Re1, which pins the queen to the king, winning the queen for a rook.|pin": (
        "4k3/3q1p2/8/8/8/8/P4K2/R7 b", "Qd4+", "Qe6 Re1 Qxe1+ Kxe1 Kd7", (-600, 0)),
    "Qd6 allows Bxh7+, which uncovers an attack on the queen, winning the queen and a pawn for a"
    " bishop.|discoveredAttack": (
        "1q4k1/5ppp/8/8/8/3B4/5PPP/3R2K1 b", "g6", "Qd6 Bxh7+ Kxh7 Rxd6 g6", (-200, 700)),
    "Kf2 allows c4, which traps the bishop on b3, winning a bishop for a pawn.|trappedPiece": (
        "4k3/8/p7/1pp5/8/1B6/P1P5/4K3 w", "Bd5", "Kf2 c4 Bxc4 bxc4 Ke3", (200, -100)),
    "Ra2 allows a back-rank mate in 1 with Rd8#.|mate mateIn1 backRankMate": (
        "r5k1/5ppp/8/8/8/8/5PPP/3R2K1 b", "h6", "Ra2 Rd8#", (0, "#1")),
    "h3 misses a smothered mate in 1 with Nf7#.|mate mateIn1 smotheredMate": (
        "6rk/6pp/8/6N1/8/8/7P/7K w", "Nf7#", "h3 h6", ("#1", -300)),
    "Qf7 draws the game by stalemate.|": (
        "7k/8/8/8/8/8/5Q2/K7 w", "Qg3", "Qf7", ("#8", 0)),
    "e6 turns a winning position into a drawn pawn ending.|pawnEndgame": (
        "8/4k3/8/3KP3/8/8/8/8 w", "Ke4", "e6 Ke8", (600, 0)),
    # The pawn on e4 is only lent: this is the Open Ruy Lopez.
    "Ba4 misses Bxc6 dxc6 Nxe5, winning a pawn.|": (
        "r1bqkb1r/1ppp1ppp/p1n2n2/1B2p3/4P3/5N2/PPPP1PPP/RNBQ1RK1 w kq",
        "Bxc6 dxc6 Nxe5 Bc5 d3 Qe7 Nf3 Bg4", "Ba4 Nxe4 d4 b5 Bb3 d5 dxe5 Be6 Be3", (120, 20)),
    "Nxe4 leaves the knight on e4 hanging to Nxe4.|hangingPiece": (
        "3r1r1k/p1p2p2/2p2R2/1pP3n1/4P3/3P3P/P2N1PP1/6K1 b", "Rxd3 Nb3 Nxe4 Rxc6 Rd7 Ra6 Rd1+ Kh2",
        "Nxe4 Nxe4 Rxd3 f3 Ra3 Rxc6 b4 Rxc7 Rxa2 c6 a5 Nd6 Rc2 Nxf7+ Kg7", (-465, -148)),
    "g5 leaves the queen hanging to Nxd1, and gets only a knight in return.|": (
        "rnbq1rk1/p4pp1/1p2p2p/3pN2P/2pP1BP1/2n1P3/P1P1BP2/R2QK2R w KQ", "Qd2 Nxe2 Qxe2 f6",
        "g5 Nxd1 gxh6 gxh6 Bxd1 Nd7 Nc6 Qe8 c3", (-122, -446)),
    # The knight that the winner later drops is no price of the queen.
    "Qh4 leaves the queen hanging to Nxh4.|hangingPiece": (
        "rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq", "Nc6 d4 exd4 Nxd4",
        "Qh4 Nxh4 g5 a3 gxh4 d3 h6 Nc3", (-20, -1000)),
    # The better move gives up the queen too, but for a rook.
    "Qxg2+ leaves the queen hanging to Kxg2, and gets only a pawn in return.|hangingPiece": (
        "r5rk/1q2RB1n/p7/1p6/3p2bQ/8/PPP2PPP/R5K1 b",
        "Qxe7 Qxe7 Rg7 Qe5 Ng5 Bd5 Rd8 Kf1 d3 cxd3 Bf3 gxf3 Rf8", "Qxg2+ Kxg2 Rg5 Bd5", (394, 782)),
    # The knight will not get out again, so the score falls by far less than a rook.
    "Qg6 allows Nc7+, which forks the king and the rook on a8, winning a rook.|fork": (
        "rn2kbnr/pp3pp1/2pp1q2/3Np2p/B3P1b1/5N2/PPPP1PPP/R1BQ1RK1 b kq", "Qd8 Ne3 Nd7",
        "Qg6 Nc7+ Kd7 Nxa8 h4 d4 Kc8", (34, 194)),
    # Nxb3 uncovers an attack on a bishop, which is only traded.
    "d5 misses Nxb3 axb3 Bxe3 fxe3 Ng4 Nf3 Nxe3 Qd2 Nxf1, winning a rook and a pawn for a"
    " knight.|": (
        "r1bq1rk1/3p1ppp/p1p2n2/1pb1p1N1/3nP3/1B1PB3/PPP1NPPP/R2Q1RK1 b",
        "Nxb3 axb3 Bxe3 fxe3 Ng4 Nf3 Nxe3 Qd2 Nxf1 Rxf1 f6", "d5 Nxd4 exd4 Bd2", (-285, -4)),
    "Kd7 misses Rxd5, winning the queen for a rook, and allows a draw by repetition.|": (
        "7r/2p5/1p1rk1q1/3Qp1p1/2Pp1pP1/PR1P3P/2P1P1K1/7R b", "Rxd5 cxd5+ Kd7 c4",
        "Kd7 Qb5+ Rc6 Qd5+ Rd6", (-532, 0)),
    # The first capture only takes back.
    "exd5 allows Nxd5 Kf2 Nxb4, winning a pawn.|": (
        "4k3/8/5n2/3p4/1P2P3/8/8/4K3 w", "e5 Nd7", "exd5 Nxd5 Kf2 Nxb4 Ke3", (-100, -300)),
    "g3 turns a winning position into a drawn pawn ending.|pawnEndgame": (
        "8/8/8/8/6p1/7k/8/6K1 b", "Kg3 Kf1 Kh2 Ke1 g3 Kd2 g2 Kc3 g1=Q Kb4", "g3 Kh1", ("#-14", 0)),
    "After a3 and the reply e5, White goes from about level to worse.|": (
        chess.STARTING_FEN, "e4", "a3 e5", (20, -120)),
}  # fmt: skip


@pytest.mark.parametrize(("expected", "case"), CASES.items())
def test_a_slip_is_explained(expected, case):
    reason = explain(choice(*case))
    assert f"{reason.sentence}|{' '.join(reason.motifs)}" == expected


@pytest.mark.parametrize(
    "case",
    [
        # A fork that the line does not profit by.
        ("1r2k3/pp6/8/3N4/8/8/PP6/R3K2R b", "Kd7", "Ra8 Nc7+ Kd7 Nd5 Kc6", (300, 600)),
        # A trade is no loss.
        ("3qk3/8/8/8/8/8/PPP5/3QK3 b", "Qh4+", "Qxd1+ Kxd1 Kd7", (150, 1100)),
        # A piece that is lost after the better move too.
        ("n3k3/8/8/8/8/8/6B1/1R2K3 b", "Kd7 Bxa8 Kc7", "Kf7 Bxa8 Ke6", (500, 900)),
        # A pawn that the move wins too, though it loses another.
        (
            "8/8/2pk4/5Rp1/2Pp1pP1/5K1R/2r5/8 w",
            "c5+ Ke7 Rh7+ Ke8 Rxg5 Kf8 Rd7 Rd2",
            "Rxg5 Rc3+ Kg2 Rc2+ Kf1 Rxc4 Rf5 c5 Rh6+ Kd7 Rxf4 Rc1+",
            (681, 428),
        ),
        # A pawn that is lost after the better move too, but much later.
        (
            "8/8/2pk4/5Rp1/2Pp1pP1/5K1R/2P1r3/8 b",
            "Re3+ Kg2 Re2+ Kf1 Rxc2 c5+ Ke7 Rh7+ Ke6 Rh6+ Ke7 Rd6 Rxc5 Rxc5 Kxd6 Rxg5",
            "Rxc2 c5+ Ke7 Rh7+ Ke8 Rxg5 Kf8 Rd7 Rd2 Kxf4 Rd1 Rd8+ Kf7 Rd6 Kf8 Rf5+ Kg8",
            (414, 681),
        ),
    ],
)
def test_what_the_lines_do_not_bear_out_is_not_said(case):
    reason = explain(choice(*case))
    assert (reason.sentence.split()[0], reason.motifs) == ("After", ())


def material(board, side):
    men = board.piece_map().values()
    return sum(PAWNS[man.symbol().lower()] * (1 if man.color == side else -1) for man in men)


@settings(max_examples=150)
@given(st.integers(0, 10**6))
def test_any_lines_get_one_sentence_and_what_is_won_is_on_the_board(seed):
    chooser, board = random.Random(seed), chess.Board.from_chess960_pos(seed % 960)
    for move in random_line(board, chooser, chooser.randrange(70)):
        board.push(move)
    best, played = (random_line(board, chooser, chooser.randint(1, 12)) for _ in range(2))
    if not best:
        return
    lead = 400 if board.turn else -400
    before, after = Finding(Score(lead), 5, best), Finding(Score(-lead), 5, played[1:])
    assert re.fullmatch(
        r"[^.:{}]{10,400}\.", explain(Choice(board, played[0], before, after)).sentence
    )

    haul, end = haul_of(board, best, board.turn), board.copy()
    for move in best[: haul.plies]:
        end.push(move)
    assert material(end, board.turn) - material(board, board.turn) == haul.value


@pytest.mark.parametrize("theme", ["fork", "skewer", "discoveredAttack"])
def test_the_tactics_in_lichesss_own_solutions_are_named_as_it_names_them(theme):
    with reference_path("tactics/lichess-puzzles.csv").open(encoding="utf-8") as stream:
        puzzles = [each for each in csv.DictReader(stream) if "mate" not in each["Themes"].split()]
    named = []
    for puzzle in puzzles[::2]:
        board = chess.Board(puzzle["FEN"])
        mistake, *solution = map(chess.Move.from_uci, puzzle["Moves"].split())
        board.push(mistake)
        if any(each.theme == theme for each in tactics_in(board, solution)):
            named.append(theme in puzzle["Themes"].split())
    assert len(named) >= 10
    assert sum(named) >= 0.8 * len(named)


@pytest.mark.parametrize(("score", "expected"), [(400, "Nc7+ Kd7 Nxa8"), (0, "Nc7+")])
def test_a_line_that_was_cut_short_is_continued_unless_it_is_a_draw(score, expected):
    board = chess.Board("r3k3/p7/8/3N4/8/8/P7/4K3 w")
    short = finding(board, score, "Nc7+")
    whole = lengthened(short, board, lambda end: finding(end, 1, "Kd7 Nxa8"))
    assert whole == finding(board, score, expected)


def test_a_piece_for_two_pawns_is_not_counted_as_a_pawn():
    fen = "rn1q1rk1/5pp1/1pp4p/3p1B2/pQ1P1B2/4P3/PP1K1PPP/R6R b"
    slip = choice(fen, "c5 dxc5 Qf6 cxb6 Qxf5 Rhc1 Na6 Qd4", "Ra5 Qd6 Qh4", (150, 300))
    assert explain(slip).habit == "not winning material"
